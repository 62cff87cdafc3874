"""From a file and its row to pending photos. This runs on all cores, and only reads the gallery."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import replace

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.gallery.people import Booking, overlaid
from sketchdesk.intake.files.folders import SourceFile
from sketchdesk.intake.nist.field_maps import load_nist_fields
from sketchdesk.intake.pictures import Picture, read_file, split_pictures
from sketchdesk.services.enrolment.pending_photo import PendingPhoto
from sketchdesk.services.enrolment.request import Request
from sketchdesk.services.faces.extraction import Prepared
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import sha256

_SEVERAL_PAGES = "the table's row names one person, but several pages of this file show a face"

Entry = tuple[SourceFile, Booking | None]


class FileReader:
    def __init__(
        self, store: Store, request: Request, prepare: Callable[[bytes], Prepared]
    ) -> None:
        self._store, self._request, self._prepare = store, request, prepare
        self._nist = load_nist_fields(request.nist_fields)
        self._latest: tuple[str, Prepared] | None = None

    def read(self, entry: Entry) -> list[PendingPhoto]:
        file, booking = entry
        whole = PendingPhoto(file, self._request.person_from == "folder", booking or Booking())
        if self._request.table and booking is None:
            whole = replace(whole, remark="no row of the table describes this file")
        if file.problem:
            return [replace(whole, skip=file.problem)]
        source = os.path.abspath(file.path)
        stamp = _stamp(source)
        # A file in a ZIP file, or whose path SQLite cannot hold, is never linked.
        if stamp is not None and printable(source) == source:
            whole = replace(whole, source=source, stamp=stamp, linked=self._request.link)
        if unchanged := self._unchanged(whole):
            return [unchanged]
        photos, has_subject = [], False
        try:
            for picture in split_pictures(read_file(file.path), self._nist):
                photos.append(self._pending(whole, picture))
                has_subject |= picture.booking is not None
        except InputError as error:
            photos.append(replace(whole, skip=str(error)))
        # A NIST file is about one person. The pages of a scan may show anyone.
        if booking and not has_subject and len(photos) > 1:
            faces = {one.sha256 for one in photos if self._shows_a_face(one)}
            if len(faces) > 1:
                return [replace(one, doubt=_SEVERAL_PAGES) for one in photos]
        return photos

    def _shows_a_face(self, photo: PendingPhoto) -> bool:
        if photo.prepared:
            return photo.prepared.points is not None
        known = photo.sha256 and photo.repeats(self._store)
        return bool(known and known["points"])

    def _unchanged(self, photo: PendingPhoto) -> PendingPhoto | None:
        """The same path, size and time as before: no need to read the file again."""
        row = self._store.photos.with_stamp(photo.stamp, photo.source)
        if row is None or (row["linked"] and not photo.linked):
            return None
        photo = replace(photo, sha256=row["sha256"].hex())
        has_original = row["linked"] or self._is_stored(photo)
        return photo if has_original and photo.repeats(self._store) else None

    def _is_stored(self, photo: PendingPhoto) -> bool:
        return self._store.originals.path(photo.sha256).exists()

    def _pending(self, photo: PendingPhoto, picture: Picture) -> PendingPhoto:
        if picture.part or picture.booking:  # a file that holds several people is never kept whole
            photo = replace(photo, part=picture.part, source=None, stamp=None, linked=False)
        if picture.booking:
            details = overlaid(picture.booking.details, photo.booking.details)
            booking = replace(overlaid(picture.booking, photo.booking), details=details)
            photo = replace(photo, booking=booking, remark=None)
        photo = replace(photo, unreadable=picture.problems)
        if picture.skip:
            return replace(photo, skip=picture.skip)
        photo = replace(photo, sha256=sha256(picture.data))
        if photo.is_held_back(self._store):
            return photo
        if not photo.repeats(self._store):
            try:
                photo = replace(photo, prepared=self._prepared(photo.sha256, picture.data))
            except InputError as error:
                return replace(photo, skip=str(error))
        if photo.linked or (photo.prepared is None and self._is_stored(photo)):
            return photo
        return replace(photo, staged=self._store.originals.stage(picture.data))

    def _prepared(self, digest: str, data: bytes) -> Prepared:
        """The rows that share a placeholder picture come one after another."""
        latest = self._latest
        if latest is None or latest[0] != digest:
            latest = self._latest = digest, self._prepare(data)
        return latest[1]


def _stamp(source: str) -> int | None:
    """A number that changes when the file at this path does."""
    try:
        status = os.stat(source)
    except OSError:
        return None
    facts = os.fsencode(f"{source}\0{status.st_size}\0{status.st_mtime_ns}")
    return int.from_bytes(hashlib.sha256(facts).digest()[:8], signed=True)
