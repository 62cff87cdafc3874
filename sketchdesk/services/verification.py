"""Check a whole workspace, and rebuild what can be rebuilt."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from sketchdesk.core.errors import ModelError
from sketchdesk.core.parallel import collect
from sketchdesk.core.plain import from_json, to_json
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Query
from sketchdesk.services.matcher import Matcher
from sketchdesk.store.database import LISTED
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import read_if_intact

_BATCH = 2000
_REBUILD_BATCH = 64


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


def verify(store: Store, matcher: Matcher, progress: Progress) -> Verification:
    found = Verification()
    progress.report("Checking the database")
    with store.db.read():
        found.problems += [
            f"the database is damaged: {line}"
            for line in store.db.column("PRAGMA integrity_check")
            if line != "ok"
        ]
        if found.problems:
            return found
        progress.report("Checking the audit log")
        found.problems += [*store.audit.faults(), *store.runs.faults()]
        if latest := store.audit.latest(limit=1):
            found.audit_entries, found.audit_head = latest[0].number, latest[0].chain
    _check_originals(store, found, progress)
    try:
        _check_derived(store, matcher, found, progress)
    except ModelError as error:
        found.problems.append(str(error))
    _sweep(store, found)
    store.audit.add("verify", f"{len(found.problems)} problems, {len(found.repaired)} repairs")
    return found


def _batches(store: Store, progress: Progress, stage: str) -> Iterator[tuple[int, int]]:
    last = store.photos.last_key()
    for first in range(1, last + 1, _BATCH):
        progress.report(stage, first, last)
        yield first, min(first + _BATCH - 1, last)


def _probe_hashes(store: Store) -> set[str]:
    in_runs = (
        digest
        for hashes in store.db.column("SELECT DISTINCT hashes FROM runs")
        for digest in hashes.split()
    )
    saved = (
        from_json(Query, query) for query in store.db.column("SELECT query FROM saved_queries")
    )
    return {*in_runs, *(tile.sha256 for query in saved for tile in query.tiles)} - {""}


def _check_originals(store: Store, found: Verification, progress: Progress) -> None:
    for span in _batches(store, progress, "Checking the originals"):
        photos = store.db.rows(
            "SELECT * FROM photos WHERE key BETWEEN ? AND ? AND sha256 IS NOT NULL", *span
        )
        intact = collect(lambda photo: store.original_of(photo) is not None, photos, SILENT, "")
        for photo in (one for one, is_intact in zip(photos, intact, strict=True) if not is_intact):
            digest, kind = photo["sha256"].hex(), "linked file" if photo["linked"] else "original"
            data = photo["source"] and read_if_intact(Path(photo["source"]), digest)
            with store.db.write():
                if not store.photos.with_hash(digest):  # expunged meanwhile
                    continue
                if data:
                    store.originals.put(digest, data)
                    found.repaired.append(
                        f"the original of {photo['path']} was copied again from its source"
                    )
                elif photo["state"] != "undone":
                    found.problems.append(
                        f"the {kind} of photo {photo['key']} ({photo['path']}) is missing or was changed"
                    )
    for digest in sorted(_probe_hashes(store)):
        if store.original(digest) is None:
            found.problems.append(
                f"the query image with SHA-256 {digest} is missing or was changed"
            )


def _check_derived(store: Store, matcher: Matcher, found: Verification, progress: Progress) -> None:
    files = [matcher.index.files(one) for one in matcher.index.describers()]
    # The built-in model indexes at enrolment; an added one may simply not have got there yet.
    limits = [store.photos.last_key(), *(one.recorded() for one in files[1:])]
    broken: set[int] = set()
    for span in _batches(store, progress, "Checking the templates"):
        photos = "SELECT key FROM photos WHERE key BETWEEN ? AND ? AND state IN ('enrolled', 'attention', 'removed')"
        broken.update(
            key for key in store.db.column(photos, *span) if not store.thumbnails.is_sound(key)
        )
        keys = store.db.keys(f"{photos} AND points IS NOT NULL", *span)
        for one, limit in zip(files, limits, strict=True):
            broken.update(one.unsound(keys[keys <= limit]))
    ordered = sorted(broken)
    for start in range(0, len(ordered), _REBUILD_BATCH):
        progress.report("Rebuilding templates", start, len(ordered))
        matcher.index.rebuild(ordered[start : start + _REBUILD_BATCH])
    with_faces = store.db.keys(
        f"SELECT key FROM photos WHERE key IN {LISTED} AND points IS NOT NULL", to_json(ordered)
    )
    lost = files[0].unsound(np.sort(with_faces))
    found.problems += [
        f"the template of photo {key} is damaged, and nothing is left to rebuild it from"
        for key in lost
    ]
    if len(ordered) > len(lost):
        found.repaired.append(
            f"the templates and thumbnails of {len(ordered) - len(lost):,} photos were damaged or missing, and were rebuilt"
        )


def _sweep(store: Store, found: Verification) -> None:
    """Remove files that a crash left between their writing and their commit."""
    store.clear_abandoned_import()
    probes = _probe_hashes(store)

    def is_stray(path: Path) -> bool:
        is_hash = len(path.name) == 64 and not path.name.strip("0123456789abcdef")
        return path.name.endswith(".partial") or (
            is_hash and path.name not in probes and not store.photos.with_hash(path.name)
        )

    strays = list(filter(is_stray, store.originals.files()))
    with store.db.write():
        probes = _probe_hashes(store) if strays else probes
        strays = list(filter(is_stray, strays))
        for path in strays:
            path.unlink(missing_ok=True)
    if strays:
        found.repaired.append(
            f"{len(strays):,} files left by an interrupted import or search were removed"
        )
