"""Edits to people and photos that can be taken back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sketchdesk.store.database import Database
from sketchdesk.store.people import PeopleTable


@dataclass(frozen=True)
class RowChange:
    table: str
    key: int
    before: Mapping[str, Any]
    after: Mapping[str, Any]


class Recorder:
    """Makes changes inside a write transaction, and remembers them."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self.changes: list[RowChange] = []

    def person(self, key: int, **values: Any) -> Mapping[str, Any]:
        """Returns the values that really changed."""
        return self._update("people", key, values)

    def photo(self, key: int, **values: Any) -> Mapping[str, Any]:
        return self._update("photos", key, values)

    def move_photo(self, key: int, person: int) -> None:
        """Someone who was only this file's name follows the photo, so an expungement takes both."""
        source = self._row("people", self._row("photos", key)["person"])
        self.photo(key, person=person)
        is_left = self._db.row("SELECT 1 FROM photos WHERE person = ?", source["key"])
        if not (is_left or source["given_id"] or source["folder"] or source["name"]):
            self.merge(source["key"], person)

    def merge(self, source: int, target: int) -> None:
        for key in (
            source,
            *self._db.column("SELECT key FROM people WHERE merged_into = ?", source),
        ):
            self.person(key, merged_into=target)

    def revert(self, changes: Sequence[RowChange]) -> None:
        """Put back each value that nobody has changed since, unless it was expunged."""
        for change in reversed(changes):
            row = self._row(change.table, change.key)
            if row["id" if change.table == "people" else "sha256"] is None:
                continue
            values = {
                name: change.before[name] for name, now in change.after.items() if row[name] == now
            }
            if "id" in values:
                values["id"] = PeopleTable(self._db).free_id(values["id"])
            if "person" in values:
                values["person"] = PeopleTable(self._db).survivor(values["person"])
                if self._row("people", values["person"])["id"] is None:
                    del values["person"]
            self._update(change.table, change.key, values)

    def _row(self, table: str, key: int) -> Any:
        return self._db.row(f"SELECT * FROM {table} WHERE key = ?", key)

    def _update(self, table: str, key: int, values: Mapping[str, Any]) -> Mapping[str, Any]:
        row = self._row(table, key)
        after = {name: value for name, value in values.items() if row[name] != value}
        if after:
            if table == "people":
                PeopleTable(self._db).update(key, after)
            else:
                self._db.update(table, key, after)
            self.changes.append(RowChange(table, key, {name: row[name] for name in after}, after))
        return after
