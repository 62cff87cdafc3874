"""Changing the gallery by hand. Every change is logged, and says how to take it back."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Details, Landmarks
from sketchdesk.core.serialisation import to_json
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.values.parsers import colour, parse_name, parse_sex, parse_text
from sketchdesk.services.faces.probes import checked_points
from sketchdesk.services.models.indexing import Index
from sketchdesk.store.changes import Recorder, RowChange
from sketchdesk.store.database import LISTED
from sketchdesk.store.folder import Store
from sketchdesk.store.people import DETAIL_FIELDS, KIN, detail_columns, left_mark
from sketchdesk.store.photos import pack_points


@dataclass(frozen=True)
class Change:
    summary: str
    rows: list[RowChange] = field(default_factory=list, repr=False)


def _clean(text: str, what: str) -> str:
    if not text.strip():
        raise InputError(f"{what} cannot be empty")
    return text.strip()


def _as_imported(details: Details) -> Details:
    """Filters compare stored values, so "Brown" must be "brown", and an empty field unknown."""
    return replace(
        details,
        name=parse_name(details.name or ""),
        sex=parse_sex(details.sex or ""),
        height_cm=details.height_cm or None,
        weight_kg=details.weight_kg or None,
        eyes=colour(details.eyes or ""),
        hair=colour(details.hair or ""),
        marks=parse_text(details.marks or ""),
    )


def _count(items: Sequence[object], one: str = "photo", many: str = "photos") -> str:
    return f"{len(items)} {one if len(items) == 1 else many}"


class Editing:
    def __init__(self, store: Store, index: Index) -> None:
        self._store, self._db, self._people, self._index = store, store.db, store.people, index

    def set_details(self, person: str, details: Details, *, new_id: str | None = None) -> Change:
        """Later imports leave the fields that this changes alone."""
        with self._change("edit", "Edited a person") as (change, record):
            key, values = self._people.key_of(person), detail_columns(_as_imported(details))
            if new_id is not None:
                values["id"] = _clean(new_id, "an id")
                if self._people.key_if_known(values["id"]) not in (None, key):
                    raise InputError(
                        f"the id {values['id']!r} is taken: merge the two people instead"
                    )
            changed = record.person(key, **values)
            edited = {*self._people.edited(key), *changed}
            record.person(key, edited=" ".join(sorted(edited)))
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
            key = self._people.key_if_known(new_id) or self._people.add(new_id, edited="id")
            if self._people.survivor(key) == self._store.photos.row(photos[0])["person"]:
                record.person(key, merged_into=None)
            if self._people.survivor(key) != key or self._photos_of([key]):
                raise InputError(
                    f"the id {new_id!r} is taken: move the photos to that person instead"
                )
            self._place(record, photos, key)
        return change

    def merge(self, person: str, *, into: str) -> Change:
        """`into` gains the photos, collections and any details that it lacks."""
        with self._change("merge", "Merged two people") as (change, record):
            source, target = self._people.key_of(person), self._people.key_of(into)
            if source == target:
                raise InputError("a person cannot be merged into themselves")
            self._place(record, self._photos_of([source]), target)
            known, wanting = self._people.row(source), self._people.row(target)
            record.person(
                target, **{name: known[name] for name in DETAIL_FIELDS if wanting[name] is None}
            )
            record.merge(source, target)
        return change

    def remove(self, photos: Sequence[int]) -> Change:
        """Take photos out of searches. They stay in the workspace; only `expunge` erases."""
        with self._change("remove", f"Removed {_count(photos)}") as (change, record):
            for key in photos:
                if self._store.photos.row(key)["state"] != "undone":
                    record.photo(key, state="removed")
        return change

    def remove_people(self, people: Sequence[str]) -> Change:
        photos = self._photos_of([self._people.key_of(person) for person in people])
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
        name = _clean(name, "a collection's name")
        add, drop = (
            "INSERT OR REPLACE INTO collections VALUES (?, ?, NULL)",
            f"DELETE FROM collections WHERE name = ?1 AND person IN ({KIN})",
        )
        find, changed = f"SELECT 1 FROM collections WHERE name = ?1 AND person IN ({KIN})", []
        with self._db.write():
            for person in people:
                key = self._people.key_of(person)
                if bool(self._db.row(find, name, key)) != member:
                    changed.append(person)
                self._db.run(add if member else drop, name, key)
                edited = self._people.edited(key) - {left_mark(name)}
                edited |= set() if member else {left_mark(name)}
                self._db.update("people", key, {"edited": " ".join(sorted(edited))})
                self._store.audit.add(
                    "edit", f"{'added to' if member else 'taken from'} {name}", person=key
                )
            self._store.touch()
        return changed

    def undo(self, change: Change) -> None:
        with self._change("undo", change.summary) as (_, record):
            record.revert(change.rows)

    def _photos_of(self, people: Sequence[int]) -> list[int]:
        return self._db.column(
            f"SELECT key FROM photos WHERE person IN {LISTED} AND state != 'undone'",
            to_json(people),
        )

    def _place(self, record: Recorder, photos: Sequence[int], person: int) -> None:
        for key in photos:
            self._store.photos.row(key)
            record.photo(key, placed=1)
            record.move_photo(key, person)

    @contextmanager
    def _change(self, action: str, summary: str) -> Iterator[tuple[Change, Recorder]]:
        record = Recorder(self._db)
        with self._db.write():
            yield Change(summary, record.changes), record
            for row in record.changes:
                self._log(action, row)
                if "points" in row.after:
                    self._index.rebuild([row.key])

    def _log(self, action: str, row: RowChange) -> None:
        def shown(name: str, value: object) -> str:
            if name in ("person", "merged_into") and value:
                return f"person {value}"
            return "set" if isinstance(value, bytes) else to_json(value)

        steps = [
            f"{name}: {shown(name, row.before[name])} to {shown(name, value)}"
            for name, value in row.after.items()
            if name not in ("edited", "placed")
        ]
        if steps and row.table == "people":
            who = self._people.row(row.key)["id"]
            self._store.audit.add(
                action, f"person {row.key} ({who}); {'; '.join(steps)}", person=row.key
            )
        elif steps:
            path = self._store.photos.row(row.key)["path"]
            self._store.audit.add(
                action, f"photo {row.key} ({path}); {'; '.join(steps)}", photo=row.key
            )
