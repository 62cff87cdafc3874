"""Changes to people, photos and records that can be taken back."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sketchdesk.core.gallery.identity import have_one_name, is_someone_else, words_of
from sketchdesk.core.gallery.people import Details
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.gallery.facts import (
    ADDING_UP,
    Facts,
    added_up,
    details_from,
    items_of,
    value_of,
)
from sketchdesk.store.gallery.people import PeopleTable
from sketchdesk.store.gallery.records import (
    Record,
    add_record,
    by_member,
    counting,
    overlay,
    records_of,
    records_with,
)


@dataclass(frozen=True)
class RowChange:
    table: str
    key: int
    before: Mapping[str, Any]
    after: Mapping[str, Any]


class Recorder:
    """Makes changes inside a write transaction, and remembers them. Call `settle` afterwards."""

    def __init__(self, db: Database) -> None:
        self._db, self._people = db, PeopleTable(db)
        self.changes: list[RowChange] = []

    def person(self, key: int, **values: Any) -> None:
        self._update("people", key, values)

    def photo(self, key: int, **values: Any) -> None:
        self._update("photos", key, values)

    def state(self, person: int, facts: Facts) -> None:
        """What a user says about someone. It outranks every import."""
        self._update("records", add_record(self._db, person, {}), {"facts": to_json(facts)})

    def edit(self, person: int, facts: Facts) -> None:
        """A correction of what came from a merged person stays theirs, and leaves with them."""
        members = self._members(person)
        own = by_member(counting(records_of(self._db, members), members), members)
        edits: dict[int, Facts] = {member: {} for member in members}
        for name, value in facts.items():
            holders = [member for member in members if own[member].get(name)]
            if name not in ADDING_UP:
                is_correction = holders and _resembles(own[holders[0]][name], value)
                edits[holders[0] if is_correction else person][name] = value
                continue
            items = items_of(value)
            for member in (one for one in reversed(members) if one != person):
                had = items_of(own[member].get(name))
                lost = [old for old in had if old not in items]
                kept = [one for one in items if one in had or any(_resembles(o, one) for o in lost)]
                if kept != had:
                    edits[member][name] = value_of(name, kept)
                shown = (*kept, own[member].get("name"))
                items = [one for one in items if one not in shown]
            edits[person][name] = value_of(name, items)
        for member, some in edits.items():
            if some:
                self.state(member, some)

    def file(self, photos: Sequence[int], person: int, *, is_new: bool = False) -> None:
        """Give photos to a person. Whoever loses one loses what came with it.

        The receiver gains only what describes them. With `is_new`, they are made of these photos.
        Giving photos to someone who was merged into their owner parts the two again.
        """
        by_owner: dict[int, set[int]] = {self._people.survivor(person): set()}
        for key in photos:
            owner = self._people.survivor(self._row("photos", key)["filed"])
            by_owner.setdefault(owner, set()).add(key)
        for owner, leaving in by_owner.items():
            if leaving and owner != person:
                self._take(leaving, owner, person, is_new)

    def revert(self, changes: Sequence[RowChange]) -> None:
        """Put back each value that nobody has changed since, unless its person is gone."""
        for change in reversed(changes):
            row = self._row(change.table, change.key)
            present = {"people": "id", "photos": "sha256", "records": "key"}[change.table]
            if row is None or row[present] is None:
                continue
            values = {
                name: change.before[name] for name, now in change.after.items() if row[name] == now
            }
            if values.get("state") and row["state"] == "undone":
                continue
            if "id" in values:
                values["id"] = self._people.free_id(values["id"])
            for name in values.keys() & {"filed", "joined", "person"}:
                chain = self._people.chain(values[name]) if values[name] else []
                is_circle = name == "joined" and change.key in chain
                if is_circle or (chain and self._people.row(chain[-1])["id"] is None):
                    del values[name]
            self._update(change.table, change.key, values)

    def _take(self, leaving: set[int], owner: int, target: int, is_new: bool) -> None:
        members = self._members(owner)
        photos = self._db.rows(
            f"SELECT key, filed, state FROM photos WHERE filed IN {LISTED} AND state != 'undone'",
            to_json(members),
        )
        staying = {
            filed for key, filed, state in photos if key not in leaving and state != "removed"
        }
        left = {filed for key, filed, _ in photos if key in leaving} - staying - {owner}
        chains = {member: self._people.chain(member) for member in members}
        if target in members:
            left.add(target)
        # Someone merged in who never had a photo goes with the one whom they were merged into.
        held = {filed for _, filed, _ in photos}
        left |= {one for one in members if one not in held and left.intersection(chains[one][1:2])}
        remaining = [member for member in members if member not in left]
        records = records_of(self._db, members)
        kept = _described([one for one in records if one.photo not in leaving], remaining)
        receiver = _described(records, [target]) if is_new else self._people.identity(target)
        followers = {target}
        for member in sorted(left - {target}):
            own = _described(records, [member])
            is_apart = is_new and not (have_one_name(own, kept) or is_someone_else(own, receiver))
            was_theirs = target in chains[member] or have_one_name(own, receiver)
            if is_apart or was_theirs or self._is_nameless(member):
                followers.add(member)
            elif have_one_name(own, kept):
                left.remove(member)
        for member in sorted(members, key=lambda one: one != target):
            if member in left:
                self.person(member, joined=target if member in followers - {target} else None)
            elif left.intersection(chains[member][1:2]):
                self.person(member, joined=owner)
        for key, filed, _ in photos:
            if key in leaving and filed not in followers:
                self.photo(key, filed=target)
                self._pass_on_rows(key, kept, receiver, target)
            elif key not in leaving and filed == target and target in staying:
                self.photo(key, filed=owner)
        if len(photos) == len(leaving) and self._is_nameless(owner):
            # They were only a file's name, which follows the photo: an expungement takes both.
            self.person(owner, joined=target)

    def _pass_on_rows(self, photo: int, kept: Details, receiver: Details, target: int) -> None:
        """A row goes with its photo only if it names another person than the one it leaves.

        Any other row may be right about its id and wrong about its file. It counts for nobody,
        until the photo comes back.
        """
        records = records_with(self._db, [photo])
        given = details_from(overlay(records))
        is_doubted = any(one.state != "accepted" for one in records)
        names_another = given.name and kept.name and not have_one_name(given, kept)
        if (is_doubted or names_another) and not is_someone_else(receiver, given):
            for one in records:
                self._update("records", one.key, {"person": target, "state": "accepted"})

    def _members(self, person: int) -> list[int]:
        """A survivor first, then everyone who was merged into them."""
        return self._db.column(
            "WITH RECURSIVE below(key) AS (SELECT ? UNION "
            "SELECT people.key FROM below JOIN people ON joined = below.key) SELECT key FROM below",
            person,
        )

    def _is_nameless(self, key: int) -> bool:
        row = self._people.row(key)
        said = (one.facts.get("name") for one in records_of(self._db, [key]))
        return not (row["given_id"] or row["folder"] or row["typed"] or any(said))

    def _row(self, table: str, key: int) -> Any:
        return self._db.row(f"SELECT * FROM {table} WHERE key = ?", key)

    def _update(self, table: str, key: int, values: Mapping[str, Any]) -> None:
        row = self._row(table, key)
        after = {name: value for name, value in values.items() if row[name] != value}
        if not after:
            return
        if table == "people":
            self._people.update(row, after)
        else:
            self._db.update(table, key, after)
        self.changes.append(RowChange(table, key, {name: row[name] for name in after}, after))


def _described(records: Sequence[Record], members: Iterable[int]) -> Details:
    members = list(members)
    own = by_member(counting(records, members), reversed(members))
    return details_from(added_up(list(own.values())))


def _resembles(old: object, new: object) -> bool:
    before, after = (set(words_of(str(one or ""))) for one in (old, new))
    return bool(after) and 2 * len(before & after) >= len(before)
