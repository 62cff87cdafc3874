"""Backing a workspace up while it is in use, and restoring it."""

import os
import shutil
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from sketchdesk.core.errors import InputError, WorkspaceError
from sketchdesk.core.files import printable
from sketchdesk.core.places import default_workspace
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.services.admin.expungement import Expungement, Receipt, read_receipts
from sketchdesk.services.admin.verification import Verification, verify
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.store.admin.archive import BACKUP, extract_archive, write_archive
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.folder import DATABASE, Store, contents, is_workspace
from sketchdesk.store.scratch import SCRATCH

_PARTS = {"originals", "templates", "models", "thumbnails.bin", "import.lock"}


@dataclass(frozen=True)
class Restoration:
    expungements_applied: int
    verification: Verification


def back_up(store: Store, path: Path, progress: Progress) -> int:
    guard = store.guard()
    if store.db.row("SELECT 1 FROM expungements WHERE pending IS NOT NULL"):
        raise WorkspaceError("someone is being expunged: make the backup when that is done")
    with store.outputs.write(path, BACKUP, Contents(gallery=True), guard) as file:
        write_archive(store, file, progress)
    return int(store.db.value("SELECT count(*) FROM photos WHERE linked AND state != 'undone'"))


def restore(
    backup: str | Path,
    folder: str | Path | None = None,
    *,
    expungements: Sequence[str | Path] = (),
    progress: Progress = SILENT,
) -> Restoration:
    """Restore into an empty folder, which gets nothing until the whole is checked.

    `expungements` are the current workspace, or receipts: those since the backup are repeated.
    """
    folder = Path(folder or default_workspace()).expanduser().resolve()
    if any(map(is_workspace, folder.parents)):
        raise WorkspaceError(f"{printable(folder)} is inside a workspace: choose a folder outside")
    receipts = [receipt for source in expungements for receipt in _receipts_in(Path(source))]
    # Inside the folder, which may be the only encrypted or writable place there is.
    staging = folder / f"{SCRATCH}-restore"
    if staging.is_dir() and not is_workspace(folder):
        _take_back(folder, staging)
    if folder.exists() and (not folder.is_dir() or contents(folder)):
        raise WorkspaceError(
            f"{printable(folder)} is not empty: a backup is restored only into an empty folder"
        )
    staging.mkdir(parents=True)
    folder.chmod(0o700)
    try:
        extract_archive(Path(backup), staging, progress)
        with closing(Store(staging, create=False)) as store:
            matcher = ModelSet(store)
            # Work that went on during the backup left these in it, after its database was copied.
            store.release_unnamed(store.originals.digests(), store.originals.discard)
            store.audit.add("restore backup", printable(Path(backup).absolute()))
            applied = Expungement(store, matcher.identity).apply(receipts)
            store.outputs.note(Path(backup), BACKUP.name, Contents(gallery=True))
            restoration = Restoration(applied, verify(store, matcher, progress))
        # The database makes it a workspace, so it comes last.
        for name in sorted(contents(staging), key=DATABASE.__eq__):
            os.rename(staging / name, folder / name)
    except BaseException:
        _take_back(folder, staging)
        raise
    shutil.rmtree(staging)
    return restoration


def _take_back(folder: Path, staging: Path) -> None:
    """Remove what an unfinished restore left, and nothing else."""
    for name in () if is_workspace(folder) else _PARTS.intersection(contents(folder)):
        os.replace(folder / name, staging / name)
    shutil.rmtree(staging, ignore_errors=True)


def _receipts_in(source: Path) -> list[Receipt]:
    if not source.exists():
        raise InputError(f"there is no workspace or receipt at {printable(source)}")
    if source.is_file():
        return read_receipts(source)
    with closing(Store(source, create=False)) as store:
        return Expungement(store, ModelSet(store).identity).receipts()
