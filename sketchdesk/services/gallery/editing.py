"""Changing the gallery by hand. Every change is logged, and says how to take it back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import FIELDS, Details, Landmarks
from sketchdesk.core.serialisation import checked_json, from_json, to_json
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.values.parsers import parser_of
from sketchdesk.services.faces.probes import checked_points
from sketchdesk.services.models.indexing import Index
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.changes import Recorder, RowChange
from sketchdesk.store.gallery.facts import COLLECTION, FORMER_ID, Facts, facts_of
from sketchdesk.store.gallery.people import details_of
from sketchdesk.store.gallery.photos import SOMEONE_ELSE, pack_points
from sketchdesk.store.gallery.records import person_of_record
from sketchdesk.store.gallery.summary import settle

_KEYS = {"filed": "person", "joined": "merged into"}


@dataclass(frozen=True)
class Change:
    summary: str
    rows: list[RowChange] = field(default_factory=list, repr=False)


def _clean(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"{what} cannot be empty")
    return text.strip()


def _as_imported(details: Details) -> Facts:
    """Filters compare stored values, so "Brown" must be "brown", and an empty field unknown."""
    values = {}
    for name, one in FIELDS.items():
        if (value := getattr(details, name)) and one.kind != "date":
            is_measure = one.kind == "measure" and isinstance(value, int | float)
            values[name] = round(value) if is_measure else parser_of(one)(one.shown(value))
    return facts_of(from_json(Details, checked_json(replace(details, **values))))


def _count(items: Sequence[object], one: str = "photo", many: str = "photos") -> str:
    return f"{len(items)} {one if len(items) == 1 else many}"


class Editing:
    def __init__(self, store: Store, index: Index) -> None:
        self._store, self._db, self._people, self._index = store, store.db, store.people, index

    def set_details(self, person: str, details: Details, *, new_id: str | None = None) -> Change:
        """Later imports leave the fields that this changes alone."""
        with self._change("edit", "Edited a person") as (change, record):
            row = self._people.row(key := self._people.key_of(person))
            before, after = _as_imported(details_of(row)), _as_imported(details)
            names = (name for name in before | after if before.get(name) != after.get(name))
            record.edit(key, {name: after.get(name) for name in names})
            if new_id is not None and (new_id := _clean(new_id, "an id")) != row["id"]:
                if self._people.key_if_known(new_id):
                    raise InputError(f"the id {new_id!r} is taken: merge the two people instead")
                record.state(key, {FORMER_ID: row["id"]})
                record.person(key, id=new_id, typed=1)
        return change

    def move(self, photos: Sequence[int], person: str) -> Change:
        """Give photos to a person who is already in the gallery."""
        with self._change("move", f"Moved {_count(photos)}") as (change, record):
            self._place(record, photos, self._people.key_of(person))
        return change

    def split(self, photos: Sequence[int], new_id: str) -> Change:
        """Make a new person of these photos. The id that they had before a merge undoes that."""
        with self._change("split", f"Made a new person of {_count(photos)}") as (change, record):
            new_id = _clean(new_id, "an id")
            if not photos:
                raise InputError("choose the photos of the new person")
            key = self._people.key_if_known(new_id) or self._people.add(new_id, typed=1)
            owners = {self._store.photos.row(photo)["person"] for photo in photos}
            survivor = self._people.survivor(key)
            if self._store.photos.keys_of([key]) or survivor not in (key, *owners):
                raise InputError(
                    f"the id {new_id!r} is taken: move the photos to that person instead"
                )
            self._place(record, photos, key, is_new=True)
        return change

    def merge(self, person: str, *, into: str) -> Change:
        """`into` shows the other's photos, collections and any details that it lacks."""
        with self._change("merge", "Merged two people") as (change, record):
            source, target = self._people.key_of(person), self._people.key_of(into)
            if source == target:
                raise InputError("a person cannot be merged into themselves")
            for photo in self._store.photos.keys_of([source]):
                record.photo(photo, placed=1)
            record.person(source, joined=target)
        return change

    def remove(self, photos: Sequence[int]) -> Change:
        """Take photos out of searches, with what their rows said. Only `expunge` erases."""
        with self._change("remove", f"Removed {_count(photos)}") as (change, record):
            for key in photos:
                if self._store.photos.row(key)["state"] != "undone":
                    record.photo(key, state="removed")
        return change

    def remove_people(self, people: Sequence[str]) -> Change:
        photos = self._store.photos.keys_of([self._people.key_of(person) for person in people])
        return Change(f"Removed {_count(people, 'person', 'people')}", self.remove(photos).rows)

    def restore(self, photos: Sequence[int]) -> Change:
        with self._change("restore", f"Restored {_count(photos)}") as (change, record):
            for key in photos:
                photo = self._store.photos.row(key)
                if photo["state"] == "removed":
                    record.photo(key, state="attention" if photo["reason"] else "enrolled")
        return change

    def set_face(self, photo: int, points: Landmarks) -> Change:
        """Say where the face is. A photo that needed attention is then enrolled."""
        packed = pack_points(checked_points(points))
        with self._change("fix", "Set a photo's face") as (change, record):
            row = self._store.photos.row(photo)
            if row["state"] not in ("enrolled", "attention"):
                raise InputError("this photo was removed: restore it first")
            data = self._store.original_of(row)
            if data is None:
                raise InputError(f"the original of {row['path']} is missing or was changed")
            height, width = decode(data).shape[:2]
            if not ((np.array(points) >= 0) & (np.array(points) <= (width, height))).all():
                raise InputError("the points must lie on the photo")
            record.photo(photo, points=packed, state="enrolled", reason=None)
        return change

    def set_collection(self, name: str, people: Sequence[str], *, member: bool = True) -> list[str]:
        """Put people into a named collection, or take them out. An empty collection ceases.

        Returns those for whom this was a change.
        """
        name, changed = _clean(name, "a collection's name"), []
        with self._change("edit", "Changed a collection") as (_, record):
            for person in people:
                key = self._people.key_of(person)
                if (name in self._people.collections_of(key)) != member:
                    changed.append(person)
                record.state(key, {COLLECTION + name: member or None})
        return changed

    def undo(self, change: Change) -> None:
        with self._change("undo", change.summary) as (_, record):
            record.revert(change.rows)

    def _place(
        self, record: Recorder, photos: Sequence[int], person: int, *, is_new: bool = False
    ) -> None:
        for key in photos:
            row = self._store.photos.row(key)
            if row["state"] == "undone":
                raise InputError(f"photo {key} came with an import that was undone")
            record.photo(key, placed=1)
            was_doubted = (row["state"], row["reason"]) == ("attention", SOMEONE_ELSE)
            if was_doubted and row["points"] and person not in self._people.chain(row["filed"]):
                record.photo(key, state="enrolled", reason=None)
        record.file(photos, person, is_new=is_new)

    @contextmanager
    def _change(self, action: str, summary: str) -> Iterator[tuple[Change, Recorder]]:
        record = Recorder(self._db)
        with self._db.write():
            yield Change(summary, record.changes), record
            settle(self._db)
            for row in record.changes:
                self._log(action, row)
                if "points" in row.after:
                    self._index.rebuild([row.key])

    def _log(self, action: str, row: RowChange) -> None:
        def shown(name: str, value: object) -> str:
            if name in _KEYS and value:
                return f"person {value}"
            return "set" if isinstance(value, bytes) else to_json(value)

        steps = [
            f"{_KEYS.get(name, name)}: {shown(name, row.before[name])} to {shown(name, value)}"
            for name, value in row.after.items()
            if name not in ("typed", "placed", "facts")
        ]
        key = row.key
        if row.table == "records":
            # Earlier values are left out: they may be those of someone who is split off later.
            key = person_of_record(self._db, key)
            facts, earlier = (side.get("facts") for side in (row.after, row.before))
            steps = [f"took back {earlier}" if facts == "{}" else f"set {facts}"] if facts else []
        if steps and row.table == "photos":
            text = f"photo {key} ({self._store.photos.row(key)['path']}); {'; '.join(steps)}"
            self._store.audit.add(action, text, photo=key)
        elif steps:
            text = f"person {key} ({self._people.row(key)['id']}); {'; '.join(steps)}"
            self._store.audit.add(action, text, person=key)
