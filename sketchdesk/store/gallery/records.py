"""What each row and each edit said, and which of it counts for a person now."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.gallery.facts import FORMER_ID, Facts, added_up

RecordState: TypeAlias = Literal["accepted", "waiting", "doubted", "undone"]
_RECORDS = (
    "SELECT records.key, records.person, photo, records.import, records.claim, records.state, "
    "photos.state, filed, facts FROM records LEFT JOIN photos ON photos.key = photo"
)


@dataclass(frozen=True, slots=True)
class Record:
    key: int
    person: int
    photo: int | None
    import_key: int | None
    """None for an edit."""
    claim: str | None
    state: RecordState
    photo_state: str | None
    filed: int | None
    """Whose the photo is now."""
    facts: Facts


def add_record(
    db: Database,
    person: int,
    facts: Facts,
    *,
    photo: int | None = None,
    import_key: int | None = None,
    claim: str | None = None,
    state: RecordState = "accepted",
) -> int:
    columns = {"person": person, "photo": photo, "import": import_key, "claim": claim}
    return db.insert("records", **columns, state=state, facts=to_json(facts))


def records_of(db: Database, people: Sequence[int]) -> list[Record]:
    return _read(db, f"records.person IN {LISTED}", to_json(people))


def records_with(db: Database, photos: Sequence[int]) -> list[Record]:
    """Those that came with these photos, and were not undone."""
    return _read(db, f"photo IN {LISTED} AND records.state != 'undone'", to_json(photos))


def person_of_record(db: Database, key: int) -> int:
    return int(db.value("SELECT person FROM records WHERE key = ?", key))


def _read(db: Database, condition: str, *values: object) -> list[Record]:
    rows = db.rows(f"{_RECORDS} WHERE {condition} ORDER BY records.key", *values)
    return [Record(*row[:-1], json.loads(row[-1])) for row in rows]  # type: ignore[call-arg]


def overlay(records: Iterable[Record]) -> Facts:
    """A changed cell replaces the earlier one, and an empty cell erases nothing."""
    return {name: value for record in records for name, value in record.facts.items()}


def counting(
    records: Sequence[Record], members: Iterable[int], *, all_removed: bool = False
) -> list[Record]:
    """Those that describe a person, who consists of `members` after merges.

    A row stops counting when its photo is moved away or removed. But someone whose photos were
    all removed keeps their details, so that they can still be told from others.
    """
    members = set(members)
    return [
        one
        for one in records
        if one.person in members
        and (one.photo is None or (one.filed in members and one.photo_state != "undone"))
        and (one.state == "accepted" or (one.state, one.photo_state) == ("waiting", "enrolled"))
        and (all_removed or one.photo_state != "removed")
    ]


def own_facts(records: Sequence[Record]) -> Facts:
    """Of one member's counting records: edits lead, then the row of the latest photo."""
    rows: dict[int, Facts] = defaultdict(dict)
    for one in records:
        if one.import_key:
            rows[one.photo or -one.key] |= one.facts
    latest = ""
    dated: list[tuple[str, Facts]] = []
    for facts in rows.values():  # a row without a date is as late as any before it
        latest = max(latest, facts.get("photo_date", ""))
        dated.append((facts.get("photo_date") or latest, facts))
    imported = added_up([facts for _, facts in sorted(dated, key=lambda pair: pair[0])])
    edits = overlay(one for one in records if not one.import_key)
    edits.pop(FORMER_ID, None)
    return imported | edits


def by_member(records: Sequence[Record], members: Iterable[int]) -> dict[int, Facts]:
    owned: dict[int, list[Record]] = {member: [] for member in members}
    for one in records:
        if one.person in owned:
            owned[one.person].append(one)
    return {member: own_facts(own) for member, own in owned.items()}
