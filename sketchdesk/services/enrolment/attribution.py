"""Whom each imported row describes. A row never renames or merges anyone else."""

from sketchdesk.core.gallery.identity import Agreement, have_one_name, is_someone_else, names_agree
from sketchdesk.core.gallery.people import Details, overlaid
from sketchdesk.core.serialisation import to_json
from sketchdesk.services.enrolment.pending_photo import PendingPhoto
from sketchdesk.store.database import Row
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.changes import Recorder
from sketchdesk.store.gallery.facts import (
    COLLECTION,
    COLUMN,
    FORMER_ID,
    OF_THE_PHOTO,
    Facts,
    details_from,
    facts_of_booking,
)
from sketchdesk.store.gallery.filtering import column_names
from sketchdesk.store.gallery.photos import SOMEONE_ELSE
from sketchdesk.store.gallery.records import RecordState, add_record, overlay, records_with


class Attribution:
    """Lives for one batch, inside its transaction."""

    def __init__(self, store: Store, import_key: int, collection: str, latest: int | None) -> None:
        self._store, self._people, self._import = store, store.people, import_key
        self._membership = {COLLECTION + collection: True} if collection else {}
        self._spellings = {
            (COLUMN + one).casefold(): COLUMN + one for one in column_names(store.db)
        }
        self._unsettled: dict[int, Details] = {}
        self.recorder = Recorder(store.db)
        self.latest = latest
        """The photo that the row before this one was about."""
        self.touched: set[int] = set()
        """People who got an id, or whose photos got a date or a booking number."""

    def person_for(self, photo: PendingPhoto, *, is_doubtful: bool) -> tuple[int, RecordState]:
        """For a new photo. It `is_doubtful` if it may show someone else than its row says."""
        booking, people = photo.booking, self._people
        known = people.key_with("given_id", booking.person) or (
            None if booking.person else people.key_with("folder", photo.folder)
        )
        if known is None:
            folder = None if booking.person else photo.folder
            key = people.add(
                booking.person or photo.file.person, given_id=booking.person, folder=folder
            )
            return key, "waiting" if photo.doubt and not booking.person else "accepted"
        identity = self._identity(known)
        if is_someone_else(identity, booking.details):
            return known, "doubted"
        is_sure = not is_doubtful or have_one_name(identity, booking.details)
        return known, "accepted" if is_sure else "waiting"

    def keep_row(self, photo: PendingPhoto, key: int, person: int, state: RecordState) -> None:
        self.latest = key
        if not (facts := self._facts(photo)):
            return
        store, details = self._store, photo.booking.details
        place = {"photo": key, "import_key": self._import, "claim": photo.claim}
        add_record(store.db, person, facts, state=state, **place)  # type: ignore[arg-type]
        if state == "accepted":
            survivor = self._people.survivor(person)
            self._unsettled[survivor] = overlaid(self._unsettled.get(survivor, details), details)

    def give_id(self, photo: PendingPhoto, known: Row) -> bool:
        """A table's id overrides one from a path, unless it is that of somebody else."""
        people, given_id, details = self._people, photo.booking.person, photo.booking.details
        holder, owner = people.row(known["filed"]), people.key_with("given_id", given_id)
        present = self._identity(holder["key"])
        if not given_id or is_someone_else(present, details):
            return False
        is_alone = holder["photos"] <= 1 and not (holder["joined"] and holder["folder"])
        if owner is None and holder["given_id"] is None and (is_alone or holder["id"] == given_id):
            if holder["id"] != given_id and not holder["typed"]:
                self.recorder.person(holder["key"], id=people.free_id(given_id))
                former = {FORMER_ID: holder["id"]}
                add_record(self._store.db, holder["key"], former, import_key=self._import)
            self.recorder.person(owner := holder["key"], given_id=given_id)
        elif owner is None or people.survivor(owner) != people.survivor(holder["key"]):
            if (
                known["placed"]
                or holder["given_id"]
                or (owner and not self._is_one(photo, known, owner))
            ):
                return False
            owner = owner or people.add(given_id, given_id=given_id)
            self.recorder.file([known["key"]], owner)
        self.recorder.photo(known["key"], claim=photo.claim)
        self._log(owner, known["key"], {"id": given_id})
        self.touched.add(people.survivor(owner))
        return True

    def repeat_row(self, photo: PendingPhoto, known: Row) -> bool:
        """Keep what is new in the row of a known photo. False if it describes someone else."""
        key, facts, booking = known["key"], self._facts(photo), photo.booking
        is_second_row, self.latest = self.latest == key, key
        if not facts:
            return True
        earlier = [one for one in records_with(self._store.db, [key]) if one.claim == photo.claim]
        before = overlay(earlier)
        if not (changed := {name: new for name, new in facts.items() if before.get(name) != new}):
            return True
        person = (
            earlier[-1].person if earlier else self._people.key_with("given_id", booking.person)
        )
        person, state = person or known["filed"], earlier[-1].state if earlier else "accepted"
        present, is_doubted = self._identity(person), bool(known["reason"] == SOMEONE_ELSE)
        is_correction = bool(
            "name" in before
            and state != "doubted"
            and not is_second_row
            and (booking.person or photo.is_file_of(known))
        )
        if is_correction:
            versions = present, details_from(before)
            fits = not all(
                is_someone_else(one, booking.details, same_photo=True) for one in versions
            )
        else:
            names = names_agree((present.name, *present.aliases), [booking.details.name])
            is_named = booking.person or names in (None, Agreement.FULLY)
            fits = bool(is_named) and not is_someone_else(present, booking.details)
        # A doubted photo is cleared only by a row that names its person.
        if not fits or (is_doubted and not have_one_name(present, booking.details)):
            if is_doubted and not earlier:
                self.keep_row(photo, key, person, "doubted")
            return is_doubted
        if is_doubted and known["state"] == "attention" and known["points"]:
            self.recorder.photo(key, state="enrolled", reason=None)
        self.keep_row(photo, key, person, "accepted" if state == "doubted" else state)
        self._log(person, key, changed)
        if changed.keys() & OF_THE_PHOTO:
            self.touched.add(self._people.survivor(person))
        return True

    def _is_one(self, photo: PendingPhoto, known: Row, owner: int) -> bool:
        """Whether a photo's present holder can be the person who has the row's id."""
        present, other = self._identity(known["filed"]), self._identity(owner)
        if is_someone_else(other, photo.booking.details) or is_someone_else(other, present):
            return False
        is_named = present.name or self._people.row(known["filed"])["folder"]
        return not is_named or photo.is_file_of(known) or have_one_name(present, other)

    def _facts(self, photo: PendingPhoto) -> Facts:
        """A column keeps its first spelling, though the next table has it in capitals."""
        facts = facts_of_booking(photo.booking).items()
        spelt = {self._spellings.setdefault(name.casefold(), name): value for name, value in facts}
        return spelt | self._membership

    def _identity(self, person: int) -> Details:
        survivor = self._people.survivor(person)
        return overlaid(self._people.identity(survivor), self._unsettled.get(survivor, Details()))

    def _log(self, person: int, photo: int, facts: Facts) -> None:
        text = f"import {self._import} set {to_json(facts)}"
        self._store.audit.add("edit", text, person=person, photo=photo)
