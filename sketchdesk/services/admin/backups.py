"""Backing a workspace up while it is in use, and restoring it."""

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from sketchdesk.core.errors import InputError, UnknownExpungementsError, WorkspaceError
from sketchdesk.core.files import printable, private_folder, sync_folder
from sketchdesk.core.gallery.receipts import Receipt
from sketchdesk.core.places import default_workspace
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.services.admin.expungement import Expungement
from sketchdesk.services.admin.verification import Verification, verify
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.store.admin.archive import BACKUP, extract_archive, linked_photos, write_archive
from sketchdesk.store.admin.identifiers import owner_in
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.admin.receipts import ReceiptTable, ledger_path, read_receipts, update_ledger
from sketchdesk.store.database import Database
from sketchdesk.store.folder import DATABASE, Store, check_local, contents, is_workspace
from sketchdesk.store.scratch import SCRATCH

_PARTS = {"originals", "templates", "models", "ensembles", "thumbnails.bin", "import.lock"}


@dataclass(frozen=True)
class Restoration:
    expungements_applied: int
    verification: Verification
    sources: tuple[str, ...]
    """Where later expungements were looked up."""

    def in_words(self) -> str:
        if not self.sources:
            return "Restored. Anyone who was expunged since the backup is back in it."
        return (
            f"Restored. Later expungements repeated: {self.expungements_applied:,}, "
            f"according to {' and '.join(self.sources)}."
        )


def back_up(store: Store, expungement: Expungement, path: Path, progress: Progress) -> int:
    guard = store.guard()
    if cause := expungement.finish():
        raise WorkspaceError(f"an expungement must be finished before a backup: {cause}")
    with store.outputs.write(path, BACKUP, Contents(gallery=True), guard) as file:
        write_archive(store, file, progress)
    update_ledger(store.db)
    return linked_photos(store)


def restore(
    backup: str | Path,
    folder: str | Path | None = None,
    *,
    expungements: Sequence[str | Path] = (),
    none_since: bool = False,
    progress: Progress = SILENT,
) -> Restoration:
    """Restore into an empty folder, which gets nothing until the whole is checked.

    Expungements since the backup are repeated. They are looked up in the workspace that made it,
    in this user's ledger, and in `expungements`: workspaces or receipts. With none of these, the
    restore is refused unless `none_since` says that nobody has been expunged.
    """
    folder = Path(folder or default_workspace()).expanduser().resolve()
    with _staging(folder) as staging, ExitStack() as stack:
        origin = extract_archive(Path(backup), staging, progress)
        store = stack.enter_context(closing(Store(staging, create=False)))
        salt = store.db.setting("salt") or ""
        sources, live = _sources(salt, [Path(one) for one in expungements], origin, stack)
        # A backup of format 1 names no origin, and has always been restored without a question.
        if origin and not sources and not none_since:
            raise UnknownExpungementsError(printable(origin))
        # Work that went on during the backup left these in it, after its database was copied.
        store.release_unnamed(store.originals.digests(), store.originals.discard)
        store.audit.add("restore backup", printable(Path(backup).absolute()))
        models, receipts = ModelSet(store), [one for some in sources.values() for one in some]
        applied = Expungement(store, models).repeat(receipts, partial(owner_in, live))
        store.outputs.note(Path(backup), BACKUP.name, Contents(gallery=True))
        return Restoration(applied, verify(store, models, progress), tuple(sources))


def _sources(
    salt: str, given: list[Path], origin: Path | None, stack: ExitStack
) -> tuple[dict[str, list[Receipt]], list[Database]]:
    """The receipts of each place that knows this workspace, and the live workspaces among them."""
    sources: dict[str, list[Receipt]] = {}
    live: list[Database] = []

    def read(place: Path) -> None:
        if place.is_file():
            sources[printable(place)] = read_receipts(place)
        elif is_workspace(place):
            db = stack.enter_context(closing(Database(place / DATABASE)))
            if db.setting("salt") != salt:
                raise InputError(f"{printable(place)} is a different workspace from the backup's")
            sources[printable(place.resolve())] = list(ReceiptTable(db).all().values())
            live.append(db)
        else:
            raise InputError(f"there is no workspace or receipt at {printable(place)}")

    for place in given:
        read(place)
    for likely in filter(None, (origin, default_workspace(), ledger_path(salt))):
        with suppress(InputError, WorkspaceError, OSError):  # its loss may be why we restore
            read(likely)
    return sources, live


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """Inside the folder, which may be the only encrypted or writable place there is."""
    check_local(folder)
    if any(map(is_workspace, folder.parents)):
        raise WorkspaceError(f"{printable(folder)} is inside a workspace: choose a folder outside")
    staging = folder / f"{SCRATCH}-restore"
    if staging.is_dir() and not is_workspace(folder):
        _take_back(folder, staging)
    if folder.exists() and (not folder.is_dir() or contents(folder)):
        raise WorkspaceError(
            f"{printable(folder)} is not empty: a backup is restored only into an empty folder"
        )
    private_folder(folder)
    staging.mkdir()
    try:
        yield staging
        # The database makes it a workspace, so it comes last.
        for name in sorted(contents(staging), key=DATABASE.__eq__):
            os.rename(staging / name, folder / name)
            sync_folder(folder)
    except BaseException:
        _take_back(folder, staging)
        raise
    shutil.rmtree(staging)


def _take_back(folder: Path, staging: Path) -> None:
    """Remove what an unfinished restore left, and nothing else."""
    for name in () if is_workspace(folder) else _PARTS.intersection(contents(folder)):
        os.replace(folder / name, staging / name)
    shutil.rmtree(staging, ignore_errors=True)
