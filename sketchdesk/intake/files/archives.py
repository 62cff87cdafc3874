"""See a ZIP file as a folder: photos.zip/2019/a.jpg is the path of a file in it."""

import io
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from sketchdesk.core.errors import InputError

MOST_DIRECTORY_BYTES = 100_000_000
"""About a million files."""
MOST_DEPTH = 100
MOST_EXPANSION = 100
"""Photos pack to a half at best and scans to a tenth; a ZIP bomb packs to a thousandth."""
ALWAYS_UNPACKED_BYTES = 1_000_000_000

_OWN_FILES = {"workspace.sqlite": "backup", "audit.json": "disclosure bundle"}
_UNIX, _UTF8_NAME, _ENCRYPTED = 3, 0x800, 0x1


class Archive:
    def __init__(self, path: Path, size: int) -> None:
        file = _Reopened(path, size)
        with _refusing_damage():
            self._zip = ZipFile(file)
        file.most_bytes = size
        members = [one for one in self._zip.infolist() if not one.filename.endswith(("/", "\\"))]
        unpacked = sum(member.file_size for member in members)
        if unpacked > max(ALWAYS_UNPACKED_BYTES, MOST_EXPANSION * size):
            raise InputError(f"the ZIP file unpacks to over {MOST_EXPANSION} times its size")
        self.folders: dict[tuple[str, ...], dict[str, bool]] = {(): {}}
        """The names in each folder, and whether each is a folder too."""
        self._members: dict[tuple[str, ...], ZipInfo | None] = {}
        for member in members:
            parts = _parts(member)
            if len(parts) > MOST_DEPTH:
                raise InputError(f"the ZIP file has folders more than {MOST_DEPTH} deep")
            self._members[parts] = None if parts in self._members else member
            for depth, name in enumerate(parts):
                self.folders.setdefault(parts[:depth], {})[name] = depth + 1 < len(parts)
        for name in _OWN_FILES.keys() & self.folders[()]:
            raise InputError(f"this is a SketchDesk {_OWN_FILES[name]}, not a ZIP file of photos")

    @contextmanager
    def opened(self, parts: tuple[str, ...]) -> Iterator[tuple[IO[bytes], int]]:
        if (member := self._members.get(parts)) is None:
            count = "several files" if parts in self._members else "no file"
            raise InputError(f"the ZIP file holds {count} of this name")
        if member.flag_bits & _ENCRYPTED:
            raise InputError("the ZIP file is protected by a password: unpack it first")
        # Python unpacks the other methods without a limit on their size.
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise InputError("the ZIP file uses an unusual compression method: unpack it first")
        with _refusing_damage():
            file = self._zip.open(member)
        try:
            with file:
                yield file, member.file_size
        except (BadZipFile, zlib.error, EOFError) as error:
            raise _damaged() from error


def is_archive(path: Path) -> bool:
    """By its suffix, since workbooks and documents are ZIP files too."""
    return path.name.lower().endswith(".zip") and os.path.isfile(path)


def archive_of(path: Path) -> tuple[Archive, tuple[str, ...]] | None:
    """The ZIP file at or above a path, and the rest of the path."""
    if ".zip" in str(path).lower():
        for above in filter(is_archive, (path, *path.parents)):
            status = above.stat()
            archive = _archive(above.absolute(), status.st_size, status.st_mtime_ns)
            return archive, path.relative_to(above).parts
    return None


@lru_cache(maxsize=4)
def _archive(path: Path, size: int, _changed: int) -> Archive:
    return Archive(path, size)


def _parts(member: ZipInfo) -> tuple[str, ...]:
    """No name leads out of the ZIP file, by dots or by a drive's letter."""
    name = member.filename
    if member.create_system == _UNIX and not member.flag_bits & _UTF8_NAME:  # As macOS writes it.
        name = name.encode("cp437", "backslashreplace").decode("utf-8", "backslashreplace")
    parts = re.split(r"[/\\](?:[A-Za-z]:)*", f"/{name}")
    return tuple(part for part in parts if part not in ("", ".", ".."))


def _damaged() -> InputError:
    return InputError("the ZIP file is damaged or incomplete")


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (BadZipFile, ValueError, NotImplementedError, OverflowError) as error:
        raise _damaged() from error


class _Reopened(io.RawIOBase):
    """Holds no file open between reads, so that Windows lets the user move or delete it."""

    def __init__(self, path: Path, size: int) -> None:
        self._path, self._size, self._position = path, size, 0
        self.most_bytes = MOST_DIRECTORY_BYTES

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._position = max(0, offset + (0, self._position, self._size)[whence])
        return self._position

    def read(self, size: int = -1) -> bytes:
        left = max(0, self._size - self._position)
        size = left if size < 0 else min(size, left)
        if size > self.most_bytes:
            raise InputError("the ZIP file holds over about a million files: unpack it first")
        with open(self._path, "rb") as file:
            file.seek(self._position)
            data = file.read(size)
        self._position += len(data)
        return data
