"""Backing a workspace up while it is in use, and restoring it."""

import os
import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sketchdesk.core.errors import InputError, WorkspaceError
from sketchdesk.core.files import printable, replacing
from sketchdesk.core.places import default_workspace
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.services.expungement import Expungement, Receipt, read_receipts
from sketchdesk.services.matcher import Matcher
from sketchdesk.services.verification import Verification, verify
from sketchdesk.store.archive import extract_archive, write_archive
from sketchdesk.store.folder import Store


@dataclass(frozen=True)
class Restoration:
    expungements_applied: int
    verification: Verification


def back_up(store: Store, path: Path, progress: Progress) -> int:
    store.check_outside(path)
    before = store.expungements()
    with replacing(path) as file:
        try:
            write_archive(store, file, progress)
        finally:
            if store.expungements() != before:
                raise WorkspaceError("someone was expunged during the backup: make it again")
        store.note_copy("backup", path, last_photo=store.photos.last_key())
    return int(store.db.value("SELECT count(*) FROM photos WHERE linked AND state != 'undone'"))


def restore(
    backup: str | Path,
    folder: str | Path | None = None,
    *,
    expungements: Sequence[str | Path] = (),
    progress: Progress = SILENT,
) -> Restoration:
    """Restore into an empty folder, which gets nothing until the whole is checked.

    `expungements` are the current workspace, or receipts: those made since the backup are repeated.
    """
    folder = Path(folder or default_workspace()).resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise WorkspaceError(
            f"{printable(folder)} is not empty: a backup is restored only into an empty folder"
        )
    receipts = [receipt for source in expungements for receipt in _receipts_in(Path(source))]
    staging = folder.with_name(f".{folder.name}.restoring")
    shutil.rmtree(staging, ignore_errors=True)
    staging.mkdir(mode=0o700, parents=True)
    try:
        extract_archive(Path(backup), staging, progress)
        with closing(Store(staging, create=False)) as store:
            matcher = Matcher(store)
            store.audit.add("restore backup", printable(Path(backup).absolute()))
            applied = Expungement(store, matcher.identity).apply(receipts)
            store.note_copy("backup", Path(backup), last_photo=store.photos.last_key())
            restoration = Restoration(applied, verify(store, matcher, progress))
        if folder.exists():
            folder.rmdir()
        os.rename(staging, folder)
    finally:
        shutil.rmtree(staging, ignore_errors=True)
    return restoration


def _receipts_in(source: Path) -> list[Receipt]:
    if not source.exists():
        raise InputError(f"there is no workspace or receipt at {printable(source)}")
    if source.is_file():
        return read_receipts(source)
    with closing(Store(source, create=False)) as store:
        return Expungement(store, Matcher(store).identity).receipts()
