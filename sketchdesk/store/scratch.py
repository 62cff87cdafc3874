"""Folders for work in progress, as private as the workspace and cleared after a kill."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

SCRATCH = ".scratch"
_LOCK = "owner.lock"
_OUTSIDE = "outside"


@contextmanager
def scratch_folder(workspace: Path, *, outside: Path | None = None) -> Iterator[Path]:
    """`outside` is a half-written file elsewhere, which goes too if this program is killed."""
    folder = workspace / f"{SCRATCH}-{secrets.token_hex(8)}"
    lock = FileLock(folder / _LOCK)
    with _listing(workspace):
        folder.mkdir()
        lock.acquire()
    try:
        if outside:
            (folder / _OUTSIDE).write_bytes(os.fsencode(outside.absolute()))
        yield folder
    finally:
        lock.release()
        shutil.rmtree(folder, ignore_errors=True)


def clear_abandoned(workspace: Path) -> None:
    """The system frees the lock of a program that dies."""
    for folder in workspace.glob(f"{SCRATCH}*"):
        with suppress(Timeout, OSError), _listing(workspace):
            with FileLock(folder / _LOCK, timeout=0):
                if (folder / _OUTSIDE).exists():
                    outside = Path(os.fsdecode((folder / _OUTSIDE).read_bytes()))
                    if outside.match(".*.partial"):
                        outside.unlink(missing_ok=True)
            shutil.rmtree(folder)


def _listing(workspace: Path) -> FileLock:
    """Held while a folder has no owner yet."""
    return FileLock(workspace / ".create.lock")
