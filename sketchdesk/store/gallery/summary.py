"""Derive people's details from their records. Every write to the gallery ends with `settle`."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row
from sketchdesk.store.gallery import codes
from sketchdesk.store.gallery.blocks import write_blocks
from sketchdesk.store.gallery.facts import COLLECTION, FORMER_ID, Facts, added_up
from sketchdesk.store.gallery.people import PeopleTable, columns_for, facts_in
from sketchdesk.store.gallery.records import (
    Record,
    by_member,
    counting,
    overlay,
    records_of,
    records_with,
)

_AT_ONCE = 2000
_MEMBERS = f"""
WITH RECURSIVE
above(key, joined) AS (
    SELECT key, joined FROM people WHERE key IN {LISTED}
    UNION SELECT people.key, people.joined FROM above JOIN people ON people.key = above.joined),
below(survivor, key) AS (
    SELECT key, key FROM above WHERE joined IS NULL
    UNION SELECT survivor, people.key FROM below JOIN people ON joined = below.key)
SELECT survivor, people.* FROM below CROSS JOIN people USING (key)
"""


def settle(db: Database) -> set[int]:
    """Call inside the write transaction. Returns those whose details changed."""
    changed: set[int] = set()
    while keys := db.column("SELECT person FROM unsettled LIMIT ?", _AT_ONCE):
        changed |= _Settlement(db).run(keys)
        db.run(f"DELETE FROM unsettled WHERE person IN {LISTED}", to_json(keys))
    return changed


class _Settlement:
    def __init__(self, db: Database) -> None:
        self._db, self._people = db, PeopleTable(db)
        self._codes: dict[str, dict[int, int]] = defaultdict(dict)
        self._changed: set[int] = set()

    def run(self, keys: Sequence[int]) -> set[int]:
        db = self._db
        members: dict[int, list[Row]] = defaultdict(list)  # the survivor comes first
        for row in db.rows(_MEMBERS, to_json(keys)):
            members[row["survivor"]].append(row)
        survivors = {row["key"]: survivor for survivor, rows in members.items() for row in rows}
        records: dict[int, list[Record]] = defaultdict(list)
        for record in records_of(db, list(survivors)):
            records[survivors[record.person]].append(record)
        with_photos = self._settle_photos(survivors)
        names = {
            (survivor, name, kind)
            for survivor, rows in members.items()
            for name, kind in self._settle_person(rows, records[survivor], survivor in with_photos)
        }
        self._write_names(list(survivors), names)
        for field, values in self._codes.items():
            write_blocks(db, field, values)
        return self._changed

    def _settle_photos(self, survivors: dict[int, int]) -> set[int]:
        """Returns the people who have a photo that is neither removed nor undone."""
        db, with_photos = self._db, set()
        photos = db.rows(
            "SELECT key, filed, state, person, since, photo_date, booking_number FROM photos "
            f"WHERE filed IN {LISTED}",
            to_json(list(survivors)),
        )
        records: dict[int | None, list[Record]] = defaultdict(list)
        for record in records_with(db, [photo[0] for photo in photos]):
            records[record.photo].append(record)
        revision = db.value("SELECT revision FROM totals")
        for key, filed, state, *before in photos:
            person, is_enrolled = survivors[filed], state == "enrolled"
            own = (one for one in records[key] if survivors.get(one.person) == person)
            after: dict[str, Any] = {
                "person": person,
                "since": (before[1] or revision) if is_enrolled else None,
                "photo_date": overlay(records[key]).get("photo_date"),
                "booking_number": overlay(own).get("booking_number"),
            }
            if list(after.values()) != before:
                db.update("photos", key, after)
                self._codes[codes.OWNER][key] = person if is_enrolled else 0
                self._codes[codes.PHOTO_DATE][key] = codes.day_code(after["photo_date"])
            if state in ("enrolled", "attention"):
                with_photos.add(person)
        return with_photos

    def _settle_person(
        self, members: list[Row], records: list[Record], has_photos: bool
    ) -> Iterator[tuple[str, str]]:
        survivor, keys = members[0]["key"], [row["key"] for row in members]
        counted = counting(records, keys, all_removed=not has_photos)
        own = by_member(counted, (row["key"] for row in reversed(members) if row["id"]))
        facts = {name: value for name, value in added_up(list(own.values())).items() if value}
        self._write(members[0], None, facts)
        for row in members[1:]:
            self._write(row, survivor, {})
        return _other_names(facts, records, counted)

    def _write(self, row: Row, merged_into: int | None, facts: Facts) -> None:
        key, before = row["key"], facts_in(row)
        if (row["merged_into"], before) == (merged_into, facts):
            return
        self._people.update(row, {"merged_into": merged_into, **columns_for(facts)})
        names = [name for name in before | facts if before.get(name) != facts.get(name)]
        old, new = (
            codes.codes_of({n: one[n] for n in names if n in one}) for one in (before, facts)
        )
        for field, code in (dict.fromkeys(old, 0) | new).items():
            self._codes[field][key] = code
        if not all(name.startswith(COLLECTION) for name in names):
            self._changed.add(key)

    def _write_names(self, people: list[int], names: set[tuple[int, str, str]]) -> None:
        query = f"SELECT person, name, kind FROM names WHERE person IN {LISTED}"
        before = set(self._db.rows(query, to_json(people)))
        for person, name, _ in before - names:
            self._db.run("DELETE FROM names WHERE person = ? AND name = ?", person, name)
        for values in names - before:
            self._db.run("INSERT INTO names VALUES (?, ?, ?)", *values)


def _other_names(
    facts: Facts, records: list[Record], counted: list[Record]
) -> Iterator[tuple[str, str]]:
    kinds: dict[str | None, str] = {}
    for kind, some in (("doubtful", records), ("former", counted)):
        for one in some:
            kinds |= dict.fromkeys((one.facts.get("name"), *(one.facts.get("aliases") or ())), kind)
    kinds |= dict.fromkeys((one.facts.get(FORMER_ID) for one in counted), "id")
    kinds |= dict.fromkeys(facts.get("aliases", ()), "alias")
    return ((name, kind) for name, kind in kinds.items() if name and name != facts.get("name"))
