"""Untouched image files, each stored once under its SHA-256."""

import hashlib
import os
import re
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

from sketchdesk.core.files import replacing, sync_folder


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def read_if_intact(path: Path, digest: str) -> bytes | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    return data if sha256(data) == digest else None


class Originals:
    """An import stages files from many threads, and admits them under the write lock."""

    def __init__(self, workspace: Path) -> None:
        self.folder = workspace / "originals"
        self.aside = self.folder / "set-aside"
        self._incoming = workspace / "incoming"
        self._announced = self._incoming / "announced"
        self._unsynced: set[Path] = set()

    def path(self, digest: str) -> Path:
        return self.folder / digest[:2] / digest

    def read(self, digest: str) -> bytes | None:
        return read_if_intact(self.path(digest), digest)

    def put(self, digest: str, data: bytes) -> None:
        path = self.path(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(data)

    def discard(self, digest: str) -> None:
        """With any half-written copy of it that a crash left."""
        path = self.path(digest)
        for file in (path, self.aside / digest, *path.parent.glob(".*.partial")):
            file.unlink(missing_ok=True)

    def set_aside(self, digest: str) -> None:
        """For a file that the database does not know: it may be the only copy."""
        self.aside.mkdir(exist_ok=True)
        os.replace(self.path(digest), self.aside / digest)

    def stage(self, data: bytes) -> Path:
        self._incoming.mkdir(exist_ok=True)
        path = self._incoming / secrets.token_hex(8)
        with open(path, "xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        return path

    def announce(self, digests: Iterable[str]) -> None:
        """List what is about to be admitted, so that it can be found if the commit never comes."""
        if listed := "\n".join(digests):
            self._announced.write_text(listed, encoding="ascii")

    def announced(self) -> list[str]:
        try:
            return re.findall("[0-9a-f]{64}", self._announced.read_text("ascii", "replace"))
        except FileNotFoundError:
            return []

    def admit(self, digest: str, staged: Path) -> None:
        path = self.path(digest)
        path.parent.mkdir(parents=True, exist_ok=True)
        os.replace(staged, path)
        self._unsynced.add(path.parent)

    def sync(self) -> None:
        """Before the commit that names what was admitted."""
        while self._unsynced:
            sync_folder(self._unsynced.pop())
        sync_folder(self.folder)

    def clear_staged(self) -> None:
        shutil.rmtree(self._incoming, ignore_errors=True)

    def digests(self) -> Iterator[str]:
        names = (path.name for path in self.folder.glob("??/*"))
        return (name for name in names if re.fullmatch("[0-9a-f]{64}", name))
