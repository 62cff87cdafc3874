"""An import: files to arrivals on all cores, committed in order and in small batches."""

import hashlib
import os
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.parallel import ordered_map
from sketchdesk.core.people import Booking, overlaid
from sketchdesk.core.progress import Progress
from sketchdesk.intake.files.folders import PersonFrom, SourceFile, walk
from sketchdesk.intake.nist.field_maps import load_nist_fields
from sketchdesk.intake.pictures import Picture, read_file, split_pictures
from sketchdesk.intake.tables.options import TableOptions
from sketchdesk.services.enrolment.batch_writer import BatchWriter
from sketchdesk.services.enrolment.pending_photo import (
    PendingPhoto,
    is_held_back,
    is_repeat,
    known_photos,
)
from sketchdesk.services.faces.extraction import Prepared
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import sha256

_BATCH = 256
_BATCH_SECONDS = 0.7
_STAGE = "Enrolling"
_SEVERAL_PAGES = "the table's row names one person, but several pages of this file show a face"

Entry = tuple[SourceFile, Booking | None]


@dataclass(frozen=True)
class Request:
    """What to import. It is stored, so that an interrupted import can be taken up again."""

    sources: tuple[Path, ...]
    person_from: PersonFrom = "file"
    link: bool = False
    table: Path | None = None
    table_options: TableOptions = field(default_factory=TableOptions)
    collection: str | None = None
    nist_fields: Path | None = None


def outside(store: Store, request: Request) -> Iterator[SourceFile]:
    """The request's files, less the workspace's own if it lies inside a source."""
    own = os.path.realpath(store.folder) + os.sep
    files = walk(request.sources, request.person_from)
    return (file for file in files if not (file.place + os.sep).startswith(own))


class Enrolment:
    def __init__(
        self,
        store: Store,
        request: Request,
        prepare: Callable[[bytes], Prepared],
        workers: int,
    ) -> None:
        self._store, self._request, self._prepare, self._workers = store, request, prepare, workers
        self._nist = load_nist_fields(request.nist_fields)

    def run(
        self, admission: BatchWriter, entries: Iterable[Entry], total: int, progress: Progress
    ) -> None:
        batch: list[PendingPhoto] = []
        committed = time.monotonic()
        with closing(ordered_map(self._arrivals, entries, self._workers)) as stream:
            try:
                for done, arrivals in enumerate(stream, 1):
                    batch += arrivals
                    if len(batch) >= _BATCH or time.monotonic() - committed > _BATCH_SECONDS:
                        full, batch = batch, []
                        admission.commit(full)
                        committed = time.monotonic()
                    progress.report(_STAGE, done, max(total, done))
            finally:
                admission.commit(batch)

    def _arrivals(self, entry: Entry) -> list[PendingPhoto]:
        file, booking = entry
        arrival = PendingPhoto(file, self._request.person_from == "folder", booking or Booking())
        if self._request.table and booking is None:
            arrival = replace(arrival, remark="no row of the table describes this file")
        if file.problem:
            return [replace(arrival, skip=file.problem)]
        source = os.path.abspath(file.path)
        stamp = _stamp(source)
        # A file in a ZIP file, or whose path SQLite cannot hold, is never linked.
        if stamp is not None and printable(source) == source:
            arrival = replace(arrival, source=source, stamp=stamp)
        if unchanged := self._unchanged(arrival):
            return [unchanged]
        arrivals, has_subject = [], False
        try:
            for picture in split_pictures(read_file(file.path), self._nist):
                arrivals.append(self._arrival(arrival, picture))
                has_subject |= picture.booking is not None
        except InputError as error:
            arrivals.append(replace(arrival, skip=str(error)))
        # A NIST file is about one person. The pages of a scan may show anyone.
        if booking and not has_subject and len(arrivals) > 1:
            faces = {one.sha256 for one in arrivals if self._shows_a_face(one)}
            if len(faces) > 1:
                return [replace(one, doubt=_SEVERAL_PAGES) for one in arrivals]
        return arrivals

    def _shows_a_face(self, arrival: PendingPhoto) -> bool:
        if arrival.prepared:
            return arrival.prepared.points is not None
        known = known_photos(self._store, arrival.sha256) if arrival.sha256 else []
        return any(photo["points"] for photo in known)

    def _unchanged(self, arrival: PendingPhoto) -> PendingPhoto | None:
        """The same path, size and time as before: no need to read the file again."""
        row = self._store.db.row(
            "SELECT sha256, linked FROM photos WHERE stamp = ? AND source = ?",
            arrival.stamp,
            arrival.source,
        )
        if row is None or (row["linked"] and not self._request.link):
            return None
        arrival = replace(arrival, sha256=row["sha256"].hex())
        known = known_photos(self._store, arrival.sha256)
        return (
            arrival
            if is_repeat(known, arrival) and self._has_copy(arrival, row["linked"])
            else None
        )

    def _has_copy(self, arrival: PendingPhoto, linked: bool) -> bool:
        return linked or self._store.originals.path(arrival.sha256).exists()

    def _arrival(self, arrival: PendingPhoto, picture: Picture) -> PendingPhoto:
        if picture.part or picture.booking:  # a file that holds several people is never kept whole
            arrival = replace(arrival, part=picture.part, source=None, stamp=None)
        if picture.booking:
            details = overlaid(picture.booking.details, arrival.booking.details)
            booking = replace(overlaid(picture.booking, arrival.booking), details=details)
            arrival = replace(arrival, booking=booking, remark=None)
        if picture.skip:
            return replace(arrival, skip=picture.skip)
        arrival = replace(arrival, sha256=sha256(picture.data))
        if is_held_back(self._store, arrival):
            return arrival
        known = known_photos(self._store, arrival.sha256)
        if not is_repeat(known, arrival):
            try:
                arrival = replace(arrival, prepared=self._prepare(picture.data))
            except InputError as error:
                return replace(arrival, skip=str(error))
        if self._request.link and arrival.source:
            return arrival
        if arrival.prepared is None and self._has_copy(arrival, False):
            return arrival
        return replace(arrival, staged=self._store.originals.stage(picture.data))


def _stamp(source: str) -> int | None:
    """A number that changes when the file at this path does."""
    try:
        status = os.stat(source)
    except OSError:
        return None
    facts = os.fsencode(f"{source}\0{status.st_size}\0{status.st_mtime_ns}")
    return int.from_bytes(hashlib.sha256(facts).digest()[:8], signed=True)
