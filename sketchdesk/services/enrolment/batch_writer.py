"""Committing pending photos: rows, files, counts and audit entries, all or none."""

from collections.abc import Sequence
from pathlib import Path

from sketchdesk.core.cases.runs import REMOVED
from sketchdesk.core.notes import HELD_BACK, Note
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.enrolment.attribution import Attribution
from sketchdesk.services.enrolment.pending_photo import PendingPhoto
from sketchdesk.services.faces.extraction import Prepared, prepare
from sketchdesk.store.database import Row
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.imports import ImportTable
from sketchdesk.store.gallery.photos import SOMEONE_ELSE
from sketchdesk.store.gallery.summary import settle
from sketchdesk.store.originals import read_if_intact

_OTHER_ID = "the same photo is in the gallery under another id"
_OTHER_PERSON = (
    "the photo is in the gallery, and this row describes another person than the one it has: "
    "if the row is right, edit that person or undo their import"
)
_WAS_REMOVED = "removed from the gallery earlier: restore it from the removed photos"


class BatchWriter:
    def __init__(self, store: Store, import_key: int, collection: str | None) -> None:
        self._store, self._imports, self._import = store, ImportTable(store.db), import_key
        self._collection, self._last_known = (collection or "").strip(), store.people.last_key()
        self._rows = Attribution(store, import_key, self._collection, None)
        self._new: dict[int, Prepared] = {}
        self._prepared: dict[bytes, Prepared] = {}
        self._updated: set[int] = set()
        self.held_back: list[str] = []

    def commit(self, photos: Sequence[PendingPhoto]) -> None:
        store, self._new, self._prepared = self._store, {}, {}
        rows = self._rows = Attribution(store, self._import, self._collection, self._rows.latest)
        with store.db.write():
            store.originals.announce({one.sha256 for one in photos if one.staged})
            outcomes = [self._admit(photo) for photo in photos]
            store.originals.sync()
            files = store.templates(main_model())
            files.write({key: one.template for key, one in self._new.items()})
            store.thumbnails.write({key: one.thumbnail for key, one in self._new.items()})
            updated = {key for key in settle(store.db) | rows.touched if key <= self._last_known}
            self._imports.keep_changes(self._import, rows.recorder.changes)
            self._imports.count(
                self._import,
                enrolled=outcomes.count("enrolled"),
                duplicates=outcomes.count("duplicate"),
                updated=len(updated - self._updated),
            )
        self._updated |= updated
        for photo in photos:
            if photo.staged:
                photo.staged.unlink(missing_ok=True)

    def _admit(self, photo: PendingPhoto) -> str:
        if photo.is_held_back(self._store):
            self.held_back.append(photo.label)
            # A file's name can name its person, so the stored report leaves it out.
            return self._note("held back", REMOVED, HELD_BACK)
        if photo.skip:
            outcome, key = self._note("skipped", photo.label, photo.skip), None
        elif (known := photo.repeats(self._store)) and self._is_theirs(photo, known):
            outcome, key = self._repeat(photo, known["key"]), known["key"]
        else:
            outcome, key = self._add(photo)
        if photo.remark and not photo.skip:
            self._note("file without a row", photo.label, photo.remark, key)
        for problem in photo.unreadable:
            self._note("unreadable cell", photo.label, problem, key)
        return outcome

    def _is_theirs(self, photo: PendingPhoto, known: Row) -> bool:
        has_new_id = photo.booking.person and known["claim"] != photo.claim
        if not has_new_id or known["state"] == "removed" or photo.doubt:
            return True
        return self._rows.give_id(photo, known)

    def _add(self, photo: PendingPhoto) -> tuple[str, int | None]:
        store, copy = self._store, self._store.photos.copy_of(photo.sha256)
        if (prepared := photo.prepared or self._prepared_from(copy)) is None:
            reason = "the gallery changed meanwhile: import it again"
            return self._note("skipped", photo.label, reason), None
        problem = _OTHER_ID if copy and prepared.points else prepared.problem or photo.doubt
        is_doubtful = bool(problem and prepared.points)
        person, state = self._rows.person_for(photo, is_doubtful=is_doubtful)
        if state == "doubted" and problem != _OTHER_ID:
            problem = SOMEONE_ELSE
        key = store.photos.add(
            person,
            state="attention" if problem else "enrolled",
            reason=problem,
            sha256=bytes.fromhex(photo.sha256),
            path=photo.label,
            source=photo.source,
            stamp=photo.stamp,
            linked=photo.linked,
            claim=photo.claim,
            points=prepared.points,
            **{"import": self._import},
        )
        self._new[key] = prepared
        self._rows.keep_row(photo, key, person, state)
        if photo.staged:
            store.originals.admit(photo.sha256, photo.staged)
        text = f"{photo.label} in import {self._import}; sha256:{photo.sha256}"
        store.audit.add("set aside" if problem else "enrol", text, person=person, photo=key)
        return self._note("skipped", photo.label, problem, key) if problem else "enrolled", key

    def _prepared_from(self, copy: Row | None) -> Prepared | None:
        """For a picture that looked like a repeat when it was read, and is not one."""
        if (
            copy
            and copy["sha256"] not in self._prepared
            and (data := self._store.original_of(copy))
        ):
            self._prepared[copy["sha256"]] = prepare(data)
        return self._prepared.get(copy["sha256"]) if copy else None

    def _repeat(self, photo: PendingPhoto, key: int) -> str:
        """The picture is here already, but its table row or its place may be new."""
        known = self._store.photos.row(key)
        if known["state"] == "removed":
            return self._note("skipped", photo.label, _WAS_REMOVED, key)
        if photo.doubt and not (photo.booking.person and known["claim"] == photo.claim):
            return self._note("skipped", photo.label, photo.doubt, key)
        self._refresh_source(photo, known)
        if not self._rows.repeat_row(photo, known):
            return self._note("skipped", photo.label, _OTHER_PERSON, key)
        if known["state"] == "attention":
            reason = self._store.photos.row(key)["reason"]
            return self._note("skipped", photo.label, reason, key) if reason else "enrolled"
        if not photo.is_file_of(known):
            self._note("duplicate", photo.label, "the same picture is already in the gallery", key)
        return "duplicate"

    def _refresh_source(self, photo: PendingPhoto, known: Row) -> None:
        if photo.staged:  # the workspace had no copy, and is now asked to keep one
            self._store.originals.admit(photo.sha256, photo.staged)
            self._store.photos.set_file(known["key"], linked=False)
        is_elsewhere = known["linked"] and photo.source not in (None, known["source"])
        moved = is_elsewhere and not read_if_intact(Path(known["source"]), photo.sha256)
        if moved or (photo.source == known["source"] and photo.stamp != known["stamp"]):
            self._store.photos.set_file(known["key"], source=photo.source, stamp=photo.stamp)

    def _note(self, outcome: str, label: str, reason: str, photo: int | None = None) -> str:
        self._imports.add_note(self._import, outcome, Note(label, reason), photo)
        return outcome
