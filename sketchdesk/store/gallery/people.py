"""The people table and its word index."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.identity import words_of
from sketchdesk.core.gallery.people import Details
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row
from sketchdesk.store.gallery.facts import COLLECTION, Facts, details_from, prefixed

MOST_FOUND = 2000
_OWN_COLUMNS = ("name", "sex", "birth_date")
_COMMON = 20_000


def facts_in(row: Row) -> Facts:
    own = {name: row[name] for name in _OWN_COLUMNS if row[name]}
    return own | (json.loads(row["details"]) if row["details"] else {})


def columns_for(facts: Facts) -> dict[str, Any]:
    rest = {name: value for name, value in facts.items() if name not in _OWN_COLUMNS}
    own = {name: facts.get(name) for name in _OWN_COLUMNS}
    return own | {"details": to_json(rest) if rest else None}


def details_of(row: Row) -> Details:
    return details_from(facts_in(row))


def _index_words(row: Row | Mapping[str, Any]) -> set[str]:
    details = row["details"] or ""
    aliases = json.loads(details).get("aliases", ()) if '"aliases"' in details else ()
    words = words_of(" ".join((row["id"] or "", row["name"] or "", *aliases)))
    return {*words, *(word.lstrip("0") or "0" for word in words)}


class PeopleTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def last_key(self) -> int:
        return self._db.value("SELECT max(key) FROM people") or 0

    def row(self, key: int) -> Row:
        return self._db.rows("SELECT * FROM people WHERE key = ?", key)[0]

    def rows(self, keys: Sequence[int]) -> dict[int, Row]:
        rows = self._db.rows(f"SELECT * FROM people WHERE key IN {LISTED}", to_json(keys))
        return {row["key"]: row for row in rows}

    def key_if_known(self, person_id: str) -> int | None:
        key: int | None = self._db.value("SELECT key FROM people WHERE id = ?", person_id)
        return key

    def key_of(self, person_id: str) -> int:
        """The key of this person, or of the one they were merged into."""
        key = self.key_if_known(person_id)
        if key is None:
            raise InputError(f"there is no person with the id {person_id!r}")
        return self.survivor(key)

    def key_with(self, column: Literal["given_id", "folder"], value: str | None) -> int | None:
        """Whom imports know by this value, leaving out the people of undone imports."""
        key: int | None = self._db.value(
            f"SELECT key FROM people WHERE {column} = ? AND id IS NOT NULL", value
        )
        return key

    def survivor(self, key: int) -> int:
        return self.chain(key)[-1]

    def chain(self, key: int) -> list[int]:
        """They, whom they were merged into, whom that person was merged into, and so on."""
        keys = [key]
        while joined := self._db.value("SELECT joined FROM people WHERE key = ?", keys[-1]):
            if joined in keys:
                break
            keys.append(joined)
        return keys

    def merged_into(self, key: int) -> list[Row]:
        return self._db.rows("SELECT * FROM people WHERE merged_into = ? ORDER BY key", key)

    def identity(self, key: int) -> Details:
        """What tells a person from others, without reading all of their details."""
        (row,) = self._db.rows(
            "SELECT name, sex, birth_date, (SELECT json_group_array(name) FROM names "
            "WHERE person = key AND kind = 'alias') FROM people WHERE key = ?",
            self.survivor(key),
        )
        return details_from(
            {**dict(zip(_OWN_COLUMNS, row, strict=False)), "aliases": json.loads(row[3])}
        )

    def collections_of(self, key: int) -> list[str]:
        return sorted(prefixed(facts_in(self.row(key)), COLLECTION))

    def without_photos(self) -> Vector:
        return self._db.keys("SELECT key FROM people WHERE photos = 0")

    def by_birth_date(self) -> Iterator[Row]:
        """The key, birth date and name of those who have both, and a photo."""
        return self._db.stream(
            "SELECT key, birth_date, name FROM people WHERE photos > 0 AND name IS NOT NULL "
            "AND birth_date IS NOT NULL ORDER BY birth_date, key"
        )

    def totals(self) -> Row:
        """People, photos, photos that need attention, and the revision."""
        return self._db.rows(
            "SELECT people, photos, (SELECT count(*) FROM photos "
            "WHERE state != 'enrolled' AND state = 'attention'), revision FROM totals"
        )[0]

    def free_id(self, wanted: str) -> str:
        """`wanted`, or else `wanted (n)` with a free n, found in logarithmic time."""
        if self.key_if_known(wanted) is None:
            return wanted
        taken, free = 1, 2
        while self.key_if_known(f"{wanted} ({free})") is not None:
            taken, free = free, free * 2
        while free - taken > 1:
            middle = (taken + free) // 2
            if self.key_if_known(f"{wanted} ({middle})") is None:
                free = middle
            else:
                taken = middle
        return f"{wanted} ({free})"

    def add(self, wanted_id: str, **columns: Any) -> int:
        person_id = self.free_id(wanted_id)
        key = self._db.insert("people", id=person_id, **columns)
        self._index(key, set(), _index_words({"id": person_id, "name": None, "details": None}))
        return key

    def update(self, row: Row, columns: Mapping[str, Any]) -> None:
        self._db.update("people", row["key"], columns)
        after = {name: columns.get(name, row[name]) for name in ("id", "name", "details")}
        self._index(row["key"], _index_words(row), _index_words(after))

    def find(self, text: str) -> list[int]:
        """People with photos whose id, name or alias has a word starting with each word of `text`.

        Those with exactly this booking number, then this id, come first.
        """
        exact = self._db.column(
            "SELECT DISTINCT person FROM photos WHERE booking_number = ? COLLATE NOCASE "
            "AND state = 'enrolled' LIMIT ?",
            text.strip(),
            MOST_FOUND,
        )
        exact += self._db.column(
            "SELECT key FROM people WHERE photos > 0 AND key = "
            "(SELECT coalesce(merged_into, key) FROM people WHERE id = ?)",
            text.strip(),
        )
        words = sorted(set(words_of(text)), key=self._how_common)
        found = dict.fromkeys(exact)
        if not words:
            return list(found)
        for row in self._db.stream(
            "SELECT key, id, name, details FROM words CROSS JOIN people ON key = person "
            "WHERE word >= ?1 AND word < ?1 || char(1114111) AND photos > 0",
            words[0],
        ):
            own = _index_words(row) if len(words) > 1 else ()
            if all(any(one.startswith(word) for one in own) for word in words[1:]):
                found[row["key"]] = None
            if len(found) >= MOST_FOUND:
                break
        return list(found)

    def _how_common(self, prefix: str) -> int:
        count: int = self._db.value(
            "SELECT count(*) FROM (SELECT 1 FROM words "
            "WHERE word >= ?1 AND word < ?1 || char(1114111) LIMIT ?2)",
            *(prefix, _COMMON),
        )
        return count

    def _index(self, key: int, before: set[str], after: set[str]) -> None:
        for word in before - after:
            self._db.run("DELETE FROM words WHERE word = ? AND person = ?", word, key)
        if added := list(after - before):
            self._db.run(
                "INSERT OR IGNORE INTO words SELECT value, ? FROM json_each(?)", key, to_json(added)
            )
