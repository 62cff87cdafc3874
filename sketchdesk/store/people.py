"""The people table and its word index."""

import json
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import fields
from datetime import date
from typing import Any, Literal
from urllib.parse import quote

from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Details
from sketchdesk.store.database import LISTED, Database, Row

DETAIL_FIELDS = tuple(field.name for field in fields(Details) if field.name != "aliases")
MOST_FOUND = 2000
# A merged person's collections pass to the survivor, for as long as the merge stands.
MEMBERS = (
    "SELECT coalesce(merged_into, key) FROM collections JOIN people ON key = person "
    "WHERE collections.name"
)
KIN = "SELECT ?2 UNION SELECT key FROM people WHERE merged_into = ?2"
_NAMING = ("id", "former_id", "given_id", "folder", "merged_into")

# Runs of digits or letters; Chinese, Japanese and Korean names have no spaces, so each sign counts.
_WORD = re.compile(r"\d+|[\u2e80-\ud7af]|[^\W\d_\u2e80-\ud7af]+")
_STROKED = str.maketrans("øłđıħ", "oldih", "'’")


def words_of(text: str) -> list[str]:
    parts = unicodedata.normalize("NFKD", text.casefold().translate(_STROKED))
    bare = "".join(sign for sign in parts if not unicodedata.combining(sign))
    return _WORD.findall(unicodedata.normalize("NFC", bare))


def _index_words(person_id: str | None, name: str | None) -> set[str]:
    words = words_of(f"{person_id or ''} {name or ''}")
    return {*words, *(word.lstrip("0") or "0" for word in words)}


def left_mark(collection: str) -> str:
    """The word in `edited` which says that a user took the person out of this collection."""
    return f"left:{quote(collection)}"


def detail_columns(details: Details) -> dict[str, Any]:
    columns = {name: getattr(details, name) for name in DETAIL_FIELDS}
    columns["birth_date"] = details.birth_date and details.birth_date.isoformat()
    columns["extra"] = (
        json.dumps(dict(details.extra), ensure_ascii=False) if details.extra else None
    )
    return columns


def details_of(row: Row) -> Details:
    values = {name: row[name] for name in DETAIL_FIELDS}
    values["birth_date"] = row["birth_date"] and date.fromisoformat(row["birth_date"])
    values["extra"] = json.loads(row["extra"]) if row["extra"] else {}
    return Details(**values)


class PeopleTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def row(self, key: int) -> Row:
        return self._db.rows("SELECT * FROM people WHERE key = ?", key)[0]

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

    def edited(self, key: int) -> set[str]:
        return set(self.row(key)["edited"].split())

    def survivor(self, key: int) -> int:
        return self._db.value("SELECT merged_into FROM people WHERE key = ?", key) or key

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
        self._index(key, set(), _index_words(person_id, columns.get("name")))
        return key

    def update(self, key: int, columns: Mapping[str, Any]) -> None:
        before = self.row(key)
        self._db.update("people", key, columns)
        after = self.row(key)
        self._index(key, *(_index_words(row["id"], row["name"]) for row in (before, after)))

    def blank(self, key: int) -> None:
        self.update(key, dict.fromkeys((*_NAMING, *DETAIL_FIELDS)) | {"edited": ""})
        self._db.run("DELETE FROM collections WHERE person = ?", key)

    def retire_those_undone(self) -> None:
        """Free the ids of people who are left with nothing but photos of undone imports."""
        retired = self._db.column(
            "SELECT key FROM people WHERE photos = 0 AND id IS NOT NULL "
            "AND merged_into IS NULL AND NOT EXISTS "
            "(SELECT 1 FROM photos WHERE person = people.key AND state != 'undone')"
        )
        for key, person_id in self._db.rows(
            f"SELECT key, id FROM people WHERE key IN {LISTED} OR merged_into IN {LISTED}",
            *[json.dumps(retired)] * 2,
        ):
            self.update(key, {"former_id": person_id, "id": None})

    def find(self, text: str) -> list[int]:
        """People with photos whose id or name has a word starting with each word of `text`.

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
        for key, person_id, name in self._db.stream(
            "SELECT key, id, name FROM words CROSS JOIN people ON key = person "
            "WHERE word >= ?1 AND word < ?1 || char(1114111) AND photos > 0",
            words[0],
        ):
            own = _index_words(person_id, name) if len(words) > 1 else ()
            if all(any(one.startswith(word) for one in own) for word in words[1:]):
                found[key] = None
            if len(found) >= MOST_FOUND:
                break
        return list(found)

    def _how_common(self, prefix: str) -> int:
        count: int = self._db.value(
            "SELECT count(*) FROM (SELECT 1 FROM words "
            "WHERE word >= ?1 AND word < ?1 || char(1114111) LIMIT 20000)",
            prefix,
        )
        return count

    def _index(self, key: int, before: set[str], after: set[str]) -> None:
        for word in before - after:
            self._db.run("DELETE FROM words WHERE word = ? AND person = ?", word, key)
        for word in after - before:
            self._db.run("INSERT OR IGNORE INTO words VALUES (?, ?)", word, key)
