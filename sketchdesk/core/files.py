"""Write files so that a failure leaves the old one, or nothing."""

import os
import secrets
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.errors import InputError

PRIVATE = 0o600
_OWNER_ONLY = "D:P(A;OICI;FA;;;SY)(A;OICI;FA;;;BA)(A;OICI;FA;;;OW)"
"""Windows' rights for the system, administrators and the owner, as Python's mkdir(0o700) gives."""
_ACCESS_LIST = 4  # DACL_SECURITY_INFORMATION
_HEAD_BYTES = 4096


def printable(path: str | Path) -> str:
    r"""A path as text that can be stored and shown: bytes that are not UTF-8 become \xNN."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def is_same_file(path: Path, other: str | Path) -> bool:
    """Whatever their spelling. False if either is not there."""
    try:
        return path.samefile(other)
    except (OSError, ValueError):
        return False


def head_of(path: Path) -> bytes:
    with open(path, "rb") as file:
        return file.read(_HEAD_BYTES)


@dataclass(frozen=True)
class FileKind:
    """A kind of file that SketchDesk writes for the user. Only such a file is ever replaced."""

    name: str
    recognises: Callable[[Path], bool]

    @classmethod
    def starting_with(cls, name: str, start: str) -> "FileKind":
        """A text file, with or without a byte order mark."""
        return cls(
            name, lambda path: head_of(path).decode("utf-8-sig", "replace").startswith(start)
        )

    def check_place(self, path: Path) -> None:
        if not path.absolute().parent.is_dir():
            raise InputError(
                f"there is no folder {printable(path.parent)} to write {printable(path.name)} in"
            )
        if path.is_dir():
            raise InputError(f"{printable(path)} is a folder: name a file")
        if path.exists() and not (path.is_file() and (not head_of(path) or self.recognises(path))):
            raise InputError(
                f"{printable(path)} exists, and is not an earlier {self.name} file of "
                "SketchDesk's: choose another name"
            )


def private_folder(folder: Path) -> None:
    """Make it, or take it over, so that only its owner can read what is put in it."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)
    _shut_out_other_accounts(folder)


def _shut_out_other_accounts(path: str | Path) -> None:
    """Windows ignores modes. A FAT drive has no rights to set, so a failure is no error."""
    if sys.platform == "win32":
        import ctypes

        security, rights = ctypes.windll.advapi32, ctypes.c_void_p()
        security.ConvertStringSecurityDescriptorToSecurityDescriptorW(
            _OWNER_ONLY, 1, ctypes.byref(rights), None
        )
        security.SetFileSecurityW(str(path), _ACCESS_LIST, rights)
        ctypes.windll.kernel32.LocalFree(rights)


def sync_folder(folder: Path) -> None:
    """A rename outlasts a power cut only after this. Windows and some drives do not offer it."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def partial_name(path: Path) -> Path:
    return path.with_name(f".{secrets.token_hex(8)}.partial")


@contextmanager
def replacing(path: Path, partial: Path | None = None) -> Iterator[BinaryIO]:
    """A private file that takes the place of `path` only once it is complete and on disk.

    Until then it is `partial`. On Linux it has no name at all, so even a kill leaves nothing.
    """
    partial = partial or partial_name(path)
    try:
        with open(partial, "x+b", opener=_open_unnamed) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
            if not partial.exists():
                os.link(f"/proc/self/fd/{file.fileno()}", partial, src_dir_fd=file.fileno())
        os.replace(partial, path)
        sync_folder(path.parent)
    except OSError as error:
        if error.filename not in (None, str(partial)):
            raise
        cause = error.strerror or str(error)
        if sys.platform == "win32" and isinstance(error, PermissionError) and path.exists():
            cause = "it is open in another program, or read-only: close it and try again"
        raise OSError(error.errno, cause, str(path)) from error
    finally:
        if partial.exists():
            partial.unlink()


def _open_unnamed(name: str, flags: int) -> int:
    if sys.platform == "linux" and os.path.isdir("/proc/self/fd"):
        with suppress(OSError):  # FAT and network drives have no such files
            return os.open(Path(name).parent, os.O_TMPFILE | os.O_RDWR, PRIVATE)
    descriptor = os.open(name, flags, PRIVATE)
    _shut_out_other_accounts(name)
    return descriptor
