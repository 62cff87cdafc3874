"""The cases and their saved queries."""

from sketchdesk.core.cases.case import Case
from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Query
from sketchdesk.core.serialisation import checked_json, from_json
from sketchdesk.store.database import Database

UNFILED = 1
"""The default case's key."""


class CaseTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> dict[int, Case]:
        """The default case, then the newest first."""
        rows = self._db.rows(
            "SELECT key, record FROM cases ORDER BY key = ? DESC, key DESC", UNFILED
        )
        return {key: from_json(Case, record) for key, record in rows}

    def find(self, number: str) -> int | None:
        key: int | None = self._db.value("SELECT key FROM cases WHERE number = ?", number.strip())
        return key

    def key_of(self, number: str) -> int:
        if (key := self.find(number)) is None:
            raise InputError(f"there is no case {number!r}")
        return key

    def get(self, key: int) -> Case:
        return from_json(Case, self._db.value("SELECT record FROM cases WHERE key = ?", key))

    def add(self, case: Case) -> int:
        return self._db.insert("cases", number=case.number, record=checked_json(case))

    def update(self, key: int, case: Case) -> None:
        self._db.update("cases", key, {"number": case.number, "record": checked_json(case)})

    def save_query(self, key: int, name: str, query: Query) -> None:
        self._db.run(
            "INSERT OR REPLACE INTO saved_queries VALUES (?, ?, ?)", key, name, checked_json(query)
        )

    def saved_queries(self, key: int) -> dict[str, Query]:
        rows = self._db.rows("SELECT name, query FROM saved_queries WHERE case_key = ?", key)
        return {name: from_json(Query, query) for name, query in rows}

    def image_hashes(self) -> set[str]:
        """The images of all runs, people sought and saved queries."""
        listed = self._db.column("SELECT hashes FROM runs UNION SELECT sha256 FROM sought_images")
        saved = self._db.column("SELECT query FROM saved_queries")
        tiles = (tile for query in saved for tile in from_json(Query, query).tiles)
        return {*" ".join(listed).split(), *(tile.sha256 for tile in tiles)} - {""}
