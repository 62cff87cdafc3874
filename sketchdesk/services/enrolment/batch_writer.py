"""Deciding whose each imported picture is, and recording it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

from sketchdesk.core.notes import HELD_BACK
from sketchdesk.core.people import Booking
from sketchdesk.core.runs import REMOVED
from sketchdesk.core.serialisation import to_json
from sketchdesk.intake.files.folders import SourceFile
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.enrolment.pending_photo import (
    PendingPhoto,
    conflict,
    is_held_back,
    known_photos,
)
from sketchdesk.services.enrolment.updating import SOMEONE_ELSE, contradicts, updated
from sketchdesk.services.faces.extraction import Prepared
from sketchdesk.store.changes import Recorder
from sketchdesk.store.database import Row
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import read_if_intact
from sketchdesk.store.people import detail_columns, details_of, left_mark

# A file's name can name its person, so the stored report leaves it out.
_NAMELESS = SourceFile(Path(REMOVED), "", "")


class BatchWriter:
    """Commits arrivals in batches: photos, files, counts and audit entries, all or none."""

    def __init__(self, store: Store, import_key: int, collection: str | None) -> None:
        self._store, self._db, self._import = store, store.db, import_key
        self._collection = (collection or "").strip()
        self.held_back: list[str] = []
        self._recorder = Recorder(store.db)
        self._new: dict[int, Prepared] = {}

    def commit(self, arrivals: Sequence[PendingPhoto]) -> None:
        self._recorder, self._new = Recorder(self._db), {}
        with self._db.write():
            self._store.originals.announce(one.sha256 for one in arrivals if one.staged)
            outcomes = [self._admit(arrival) for arrival in arrivals]
            files = self._store.templates(main_model())
            files.write({key: one.template for key, one in self._new.items()})
            self._store.thumbnails.write({key: one.thumbnail for key, one in self._new.items()})
            self._keep_changes()
            if self._collection:
                self._store.touch()
            self._db.run(
                "UPDATE imports SET enrolled = enrolled + ?, duplicates = duplicates + ? "
                "WHERE key = ?",
                outcomes.count("enrolled"),
                outcomes.count("duplicate"),
                self._import,
            )
        for arrival in arrivals:
            if arrival.staged:
                arrival.staged.unlink(missing_ok=True)

    def _admit(self, arrival: PendingPhoto) -> str:
        if is_held_back(self._store, arrival):
            self.held_back.append(arrival.label)
            return self._note("held back", replace(arrival, file=_NAMELESS, part=""), HELD_BACK)
        if arrival.skip:
            return self._note("skipped", arrival, arrival.skip)
        if arrival.remark:
            self._note("file without a row", arrival, arrival.remark)
        known = known_photos(self._store, arrival.sha256)
        agreeing = [photo for photo in known if not conflict(photo["claim"], arrival.claim)]
        if agreeing:
            return self._repeat(
                arrival, min(agreeing, key=lambda one: one["claim"] != arrival.claim)
            )
        if arrival.prepared is None:
            return self._note("skipped", arrival, "the gallery changed meanwhile: import it again")
        problem = arrival.prepared.problem or arrival.doubt
        if self._is_stranger(arrival):
            problem = SOMEONE_ELSE
        if known:
            problem = "the same photo is in the gallery under another id"
        return self._add(arrival, arrival.prepared, problem)

    def _add(self, arrival: PendingPhoto, prepared: Prepared, problem: str | None) -> str:
        person = self._person_for(arrival, trusted=problem != SOMEONE_ELSE)
        key = self._db.insert(
            "photos",
            person=person,
            state="attention" if problem else "enrolled",
            reason=problem,
            sha256=bytes.fromhex(arrival.sha256),
            path=arrival.label,
            source=arrival.source,
            stamp=arrival.stamp,
            linked=arrival.staged is None,
            claim=arrival.claim,
            points=prepared.points,
            **self._photo_details(arrival.booking),
            **{"import": self._import},
        )
        self._new[key] = prepared
        self._collect(person)
        if arrival.staged:
            self._store.originals.admit(arrival.sha256, arrival.staged)
        text = f"{arrival.label} in import {self._import}; sha256:{arrival.sha256}"
        self._store.audit.add("set aside" if problem else "enrol", text, person=person, photo=key)
        return self._note("skipped", arrival, problem, key) if problem else "enrolled"

    def _repeat(self, arrival: PendingPhoto, photo: Row) -> str:
        """The picture is here already, but its table row or its place may be new."""
        key, person, booking = photo["key"], photo["person"], arrival.booking
        if photo["state"] == "removed":
            reason = "removed from the gallery earlier: restore it from the removed photos"
            return self._note("skipped", arrival, reason, key)
        if arrival.doubt and not (booking.person and photo["claim"] == arrival.claim):
            return self._note("skipped", arrival, arrival.doubt, key)
        if booking.person and photo["claim"] != arrival.claim:
            self._recorder.photo(key, claim=arrival.claim)
            if not photo["placed"]:
                person = self._take_given_id(key, person, booking.person)
        self._recorder.photo(key, **self._photo_details(booking))
        is_in_doubt = photo["placed"] or photo["reason"] == SOMEONE_ELSE
        owner = (
            self._store.people.key_with("given_id", booking.person) if photo["placed"] else person
        )
        if owner and not (is_in_doubt and self._is_stranger(arrival)):
            self._update_details(owner, arrival, key)
        self._refresh_source(arrival, photo)
        self._collect(person)
        if photo["state"] == "attention":
            return self._note("skipped", arrival, photo["reason"], key)
        if not arrival.is_file_of(photo):
            self._note("duplicate", arrival, "the same picture is already in the gallery", key)
        return "duplicate"

    def _collect(self, person: int) -> None:
        if self._collection and left_mark(self._collection) not in self._store.people.edited(
            person
        ):
            values = self._collection, person, self._import
            self._db.run("INSERT OR IGNORE INTO collections VALUES (?, ?, ?)", *values)

    def _refresh_source(self, arrival: PendingPhoto, photo: Row) -> None:
        if arrival.staged:  # the workspace had no copy, and is now asked to keep one
            self._store.originals.admit(arrival.sha256, arrival.staged)
            self._db.update("photos", photo["key"], {"linked": False})
        is_elsewhere = photo["linked"] and arrival.source not in (None, photo["source"])
        moved = is_elsewhere and not read_if_intact(Path(photo["source"]), arrival.sha256)
        if moved or (arrival.source == photo["source"] and arrival.stamp != photo["stamp"]):
            self._db.update(
                "photos", photo["key"], {"source": arrival.source, "stamp": arrival.stamp}
            )

    def _take_given_id(self, photo: int, person: int, given_id: str) -> int:
        """A table's id overrides the one that a photo got from its path."""
        people = self._store.people
        owner = people.key_with("given_id", given_id)
        row = people.row(person)
        is_whole_person = row["photos"] <= 1 or row["id"] == given_id
        if owner is None and row["given_id"] is None and is_whole_person:
            keep_id = row["id"] == given_id or "id" in row["edited"].split()
            new_id = row["id"] if keep_id else people.free_id(given_id)
            self._recorder.person(person, given_id=given_id, id=new_id)
            return person
        owner = people.survivor(owner) if owner else people.add(given_id, given_id=given_id)
        self._recorder.move_photo(photo, owner)
        return int(owner)

    def _is_stranger(self, arrival: PendingPhoto) -> bool:
        people, booking = self._store.people, arrival.booking
        owner = people.key_with("given_id", booking.person)
        return bool(owner and contradicts(details_of(people.row(owner)), booking.details))

    def _person_for(self, arrival: PendingPhoto, *, trusted: bool) -> int:
        booking, people = arrival.booking, self._store.people
        column: Literal["given_id", "folder"] = "given_id" if booking.person else "folder"
        value = booking.person or arrival.folder
        known = value and people.key_with(column, value)
        if known:
            if trusted:
                self._update_details(known, arrival, None)
            return people.survivor(known)
        wanted = booking.person or arrival.file.person
        return people.add(wanted, **{column: value}, **detail_columns(booking.details))

    def _update_details(self, person: int, arrival: PendingPhoto, photo: int | None) -> None:
        """Take what the row knows, except where a user has edited the field."""
        if arrival.booking.details == Booking().details:
            return
        row = self._store.people.row(person)
        details = updated(self._store, person, details_of(row), arrival, photo)
        edited = row["edited"].split()
        columns = detail_columns(details).items()
        self._recorder.person(
            person, **{name: new for name, new in columns if new and name not in edited}
        )

    @staticmethod
    def _photo_details(booking: Booking) -> dict[str, str]:
        day = booking.photo_date and booking.photo_date.isoformat()
        return {
            name: value
            for name, value in (("photo_date", day), ("booking_number", booking.number))
            if value
        }

    def _keep_changes(self) -> None:
        for change in self._recorder.changes:
            about_person = change.table == "people"
            self._db.insert(
                "import_changes",
                **{"import": self._import, "person" if about_person else "photo": change.key},
                change=to_json(change),
            )
            text = f"import {self._import} set {to_json(change.after)}"
            self._store.audit.add(
                "edit", text, **{"person" if about_person else "photo": change.key}
            )

    def _note(
        self, outcome: str, arrival: PendingPhoto, reason: str, photo: int | None = None
    ) -> str:
        self._db.run(
            "INSERT INTO import_notes VALUES (?, ?, ?, ?, ?)",
            *(self._import, outcome, arrival.label, reason, photo),
        )
        return outcome
