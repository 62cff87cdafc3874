"""A backup: one uncompressed ZIP file that holds a consistent copy of a workspace."""

import os
import re
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind, head_of, printable
from sketchdesk.core.progress import Progress
from sketchdesk.store.folder import DATABASE, Store

_MEMBER = re.compile(
    rf"{re.escape(DATABASE)}|thumbnails\.bin|originals/([0-9a-f]{{2}}|set-aside)/[0-9a-f]{{64}}"
    r"|templates/[a-z0-9-]+/(templates|codes)\.bin|models/[a-z0-9-]+\.onnx",
    re.ASCII,
)
_CHUNK = 1 << 22


def _is_backup(path: Path) -> bool:
    """A ZIP file whose first member is the database. Its index may be huge, so it is not read."""
    head = head_of(path)
    return head.startswith(b"PK\3\4") and head.startswith(DATABASE.encode(), 30)


BACKUP = FileKind("backup", _is_backup)


def _members(folder: Path) -> Iterator[str]:
    for pattern in ("thumbnails.bin", "templates/*/*", "models/*", "originals/*/*"):
        names = (path.relative_to(folder).as_posix() for path in folder.glob(pattern))
        yield from filter(_MEMBER.fullmatch, names)


def write_archive(store: Store, file: BinaryIO, progress: Progress) -> None:
    """The database is copied first. Files only grow, so they then cover all that it names."""
    with zipfile.ZipFile(file, "w") as archive:
        archive.comment = os.fsencode(store.folder)  # where `restore` asks for later expungements
        with store.scratch() as scratch:
            progress.report("Copying the database")
            store.db.copy_to(scratch / DATABASE)
            archive.write(scratch / DATABASE, DATABASE)
        total = store.photos.last_key()
        for done, name in enumerate(_members(store.folder)):
            progress.report("Backing up", min(done, total), total)
            with (
                open(store.folder / name, "rb") as source,
                archive.open(name, "w", force_zip64=True) as target,
            ):
                while chunk := source.read(_CHUNK):
                    target.write(chunk)
                    progress.report("Backing up", min(done, total), total)


def linked_photos(store: Store) -> int:
    """Their originals are in no backup."""
    return int(store.db.value("SELECT count(*) FROM photos WHERE linked AND state != 'undone'"))


def extract_archive(path: Path, folder: Path, progress: Progress) -> Path | None:
    """Returns the folder of the workspace that made it, which format 1 did not record."""
    with open(path, "rb") as file:
        try:
            archive = zipfile.ZipFile(file)
            _extract(archive, path.stat().st_size, folder, progress)
            return Path(os.fsdecode(archive.comment)) if archive.comment else None
        except (
            zipfile.BadZipFile,
            ValueError,
            EOFError,
            NotImplementedError,
            RuntimeError,
            OverflowError,
            zlib.error,
        ) as error:
            raise InputError(
                f"{printable(path)} is damaged, or is not a SketchDesk backup: {error}"
            ) from error


def _extract(archive: zipfile.ZipFile, size: int, folder: Path, progress: Progress) -> None:
    members = archive.infolist()
    for member in members:
        # Nothing is compressed, so a backup can never unpack to more than its own size.
        if (
            not _MEMBER.fullmatch(member.filename)
            or member.compress_type != zipfile.ZIP_STORED
            or member.header_offset < 0
        ):
            raise ValueError(f"it holds {member.filename[:80]!r}")
    if DATABASE not in archive.namelist() or sum(member.file_size for member in members) > size:
        raise ValueError("it has no database, or claims more than it holds")
    if not archive.getinfo(DATABASE).file_size:
        raise ValueError("its database is empty")
    if shutil.disk_usage(folder).free < size:
        raise InputError(f"restoring needs {size // 10**6:,} MB, more than the disk has free")
    for done, member in enumerate(members):
        progress.report("Restoring", done, len(members))
        archive.extract(member, folder)
