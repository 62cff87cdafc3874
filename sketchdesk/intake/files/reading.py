"""Open a user's file, with the system's refusals as input errors."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from sketchdesk.core.errors import InputError
from sketchdesk.intake.files.archives import archive_of


def reason_for(error: OSError) -> str:
    """In the same words on every system."""
    return os.strerror(error.errno or errno.EIO).lower()


@contextmanager
def opened(path: Path) -> Iterator[tuple[IO[bytes], int]]:
    """The open file and its size. It may lie in a ZIP file."""
    try:
        if inside := archive_of(path.parent):
            archive, folder = inside
            with archive.opened((*folder, path.name)) as member:
                yield member
            return
        status = os.stat(path)
        # Opening a pipe would wait for ever.
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise InputError(f"this is {kind}, not a file")
        with open(path, "rb") as file:
            yield file, status.st_size
    except OSError as error:
        raise InputError(f"cannot be read: {reason_for(error)}") from error
