"""Check a whole workspace, and rebuild what can be rebuilt."""

from dataclasses import dataclass, field
from pathlib import Path

from sketchdesk.core.errors import ModelError
from sketchdesk.core.files import printable
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.words import counted
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.store.admin.receipts import ReceiptTable
from sketchdesk.store.checksums import edited_tables
from sketchdesk.store.folder import Store
from sketchdesk.store.models.faces import photo_rows
from sketchdesk.store.originals import read_if_intact

_BATCH = 2000


@dataclass
class Verification:
    problems: list[str] = field(default_factory=list)
    """What is still wrong."""
    repaired: list[str] = field(default_factory=list)
    audit_entries: int = 0
    audit_head: str = ""
    """The last entry's hash. Kept elsewhere, it shows later whether the log was rewritten."""

    @property
    def ok(self) -> bool:
        return not self.problems


def verify(store: Store, models: ModelSet, progress: Progress) -> Verification:
    found = Verification()
    progress.report("Checking the database")
    with store.db.read():
        found.problems += [f"the database is damaged: {line}" for line in store.db.faults()]
        if found.problems:
            return found
        progress.report("Checking the audit log")
        found.problems += [*store.audit.faults(), *store.runs.faults(), *store.reviews.faults()]
        found.problems += store.composites.faults()
        if edited := edited_tables(store.db):
            found.problems.append(
                f"another program changed these tables of the database: {', '.join(edited)}"
            )
        if ReceiptTable(store.db).pending()[0]:
            found.problems.append(
                "an expungement is not finished: free some disk space, close other programs that "
                "use the workspace's files, and open it again"
            )
        if latest := store.audit.latest(limit=1):
            found.audit_entries, found.audit_head = latest[0].number, latest[0].chain
    _check_originals(store, found, progress)
    try:
        lost, rebuilt = models.verify(progress)
        found.problems += lost
        if rebuilt:
            found.repaired.append(
                f"the templates or thumbnails of {rebuilt:,} photos were damaged or missing, "
                "and were rebuilt"
            )
    except ModelError as error:
        found.problems.append(str(error))
    _sweep(store, found)
    store.audit.add(
        "verify",
        f"{counted(len(found.problems), 'problem')}, {counted(len(found.repaired), 'repair')}",
    )
    return found


def _check_originals(store: Store, found: Verification, progress: Progress) -> None:
    last = store.photos.last_key()
    for first in range(1, last + 1, _BATCH):
        progress.report("Checking the originals", first, last)
        rows = photo_rows(store.db, list(range(first, first + _BATCH))).values()
        photos = [row for row in rows if row["sha256"]]
        intact = collect(lambda photo: store.original_of(photo) is not None, photos, SILENT, "")
        for photo in (one for one, is_intact in zip(photos, intact, strict=True) if not is_intact):
            digest, kind = photo["sha256"].hex(), "linked file" if photo["linked"] else "original"
            places = filter(None, (store.originals.aside / digest, photo["source"]))
            data = next(filter(None, (read_if_intact(Path(one), digest) for one in places)), None)
            with store.db.write():
                if not store.photos.holds(digest):  # it has been expunged since it was read
                    continue
                if data:
                    store.originals.put(digest, data)
                    found.repaired.append(
                        f"the original of {photo['path']} was copied again from its source"
                    )
                elif photo["state"] != "undone":
                    found.problems.append(
                        f"the {kind} of photo {photo['key']} ({photo['path']}) is missing "
                        "or was changed"
                    )
    for digest in sorted(store.probe_hashes()):
        if store.original(digest) is None:
            found.problems.append(
                f"the query image with SHA-256 {digest} is missing or was changed"
            )


def _sweep(store: Store, found: Verification) -> None:
    """Remove half-written files. A whole original is never deleted."""
    store.clear_abandoned_import()
    if unknown := store.release_unnamed(store.originals.digests(), store.originals.set_aside):
        moved = (
            f"the database does not know {counted(unknown, 'original')}, now in "
            f"{printable(store.originals.aside)}"
        )
        # An interrupted search leaves its image too, but no thumbnail.
        if store.thumbnails.is_sound(store.photos.last_key() + 1):
            found.problems.append(
                f"{moved}. It is older than the other files, so recent work and the end of the "
                "log are lost: restore a later backup, or enrol those photos again"
            )
        else:
            found.repaired.append(moved)
    count = 0
    patterns = ("originals/*/.*.partial", "ensembles/.*.partial", "models/.*.partial")
    partial = [path for pattern in patterns for path in store.folder.glob(pattern)]
    with store.db.write():  # whoever writes such a file holds this lock
        for path in filter(Path.exists, partial):
            path.unlink()
            count += 1
    if count:
        found.repaired.append(f"{count:,} files left by interrupted work were removed")
