"""The photos table."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import Any

import numpy as np

from sketchdesk.core.arrays import Points, Vector
from sketchdesk.core.cases.runs import REMOVED
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Landmarks, Photo
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row
from sketchdesk.store.gallery.blocks import read_blocks
from sketchdesk.store.gallery.codes import OWNER

SOMEONE_ELSE = "its row has the id of someone with another name, birth date or sex"
"""The reason of a photo whose record is doubted."""
_WITH_PERSON = (
    "SELECT photos.*, coalesce(id, former_id) AS id "
    "FROM photos LEFT JOIN people ON people.key = person"
)
_BY_HASH = "substr(sha256, 1, 8) = substr(?1, 1, 8) AND sha256 = ?1"
_PRESENT = f"SELECT * FROM photos WHERE {_BY_HASH} AND (state = 'undone') = 0"
# Enough to prefer one copy to another, and few enough not to slow a placeholder's thousands.
_FEW = 8


def pack_points(points: Points | Landmarks) -> bytes:
    return np.asarray(points, "<f4").tobytes()


def unpack_points(packed: bytes) -> Points:
    return np.frombuffer(packed, "<f4").reshape(3, 2).astype(float)


def _photo(row: Row) -> Photo:
    return Photo(
        key=row["key"],
        person=row["id"] or REMOVED,
        path=row["path"] or REMOVED,
        sha256=(row["sha256"] or b"").hex(),
        state=row["state"],
        reason=row["reason"],
        points=row["points"] and tuple(map(tuple, unpack_points(row["points"]).tolist())),
        photo_date=row["photo_date"] and date.fromisoformat(row["photo_date"]),
        booking_number=row["booking_number"],
        linked=bool(row["linked"]),
    )


class PhotoTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def last_key(self) -> int:
        return self._db.value("SELECT max(key) FROM photos") or 0

    def add(self, person: int, **columns: Any) -> int:
        return self._db.insert("photos", filed=person, person=person, **columns)

    def set_file(self, key: int, **columns: Any) -> None:
        """Where its original is: `source`, `stamp` or `linked`."""
        self._db.update("photos", key, columns)

    def row_if_present(self, key: int) -> Row | None:
        return self._db.row(f"{_WITH_PERSON} WHERE photos.key = ? AND state != 'expunged'", key)

    def row(self, key: int) -> Row:
        if (row := self.row_if_present(key)) is None:
            raise InputError(f"there is no photo {key}; it may have been expunged")
        return row

    def get(self, key: int) -> Photo:
        return _photo(self.row(key))

    def where(self, condition: str, *values: object) -> list[Photo]:
        rows = self._db.rows(f"{_WITH_PERSON} WHERE {condition} ORDER BY photos.key", *values)
        return [_photo(row) for row in rows]

    def listed(self, keys: Sequence[int]) -> list[Photo]:
        return self.where(f"photos.key IN {LISTED}", to_json(keys))

    def enrolled_of(self, people: Sequence[int]) -> list[Photo]:
        return self.where(f"person IN {LISTED} AND state = 'enrolled'", to_json(people))

    def keys_of(self, people: Sequence[int]) -> list[int]:
        """Enrolled, removed or in need of attention."""
        return self._db.column(
            f"SELECT key FROM photos WHERE person IN {LISTED} AND state != 'undone'",
            to_json(people),
        )

    def set_aside(self, state: str) -> Vector:
        return self._db.keys(
            "SELECT key FROM photos WHERE state != 'enrolled' AND state = ?", state
        )

    def owners(self) -> Vector:
        """The key of each photo's person, at the photo's key; 0 unless it is enrolled."""
        with self._db.read():
            return read_blocks(self._db, OWNER, self.last_key() + 1)

    def enrolled_since(self, revision: int, keys: Iterable[int]) -> set[int]:
        """Those of these photos that a search at that revision of the gallery could not see."""
        query = f"SELECT key FROM photos WHERE key IN {LISTED} AND since > ?"
        return set(self._db.column(query, to_json(list(keys)), revision))

    def with_hash(self, digest: str) -> list[Row]:
        return self._db.rows(
            f"{_WITH_PERSON} WHERE {_BY_HASH} ORDER BY photos.key", bytes.fromhex(digest)
        )

    def holds(self, digest: str) -> bool:
        query = f"SELECT 1 FROM photos WHERE {_BY_HASH} LIMIT 1"
        return bool(self._db.value(query, bytes.fromhex(digest)))

    def with_stamp(self, stamp: int | None, source: str | None) -> Row | None:
        query = "SELECT * FROM photos WHERE stamp = ? AND source = ? LIMIT 1"
        return self._db.row(query, stamp, source)

    def copy_of(self, digest: str) -> Row | None:
        """Any photo with these bytes, unless it is there only because of a doubted row."""
        query = f"{_PRESENT} AND reason IS NOT ?2 LIMIT 1"
        return self._db.row(query, bytes.fromhex(digest), SOMEONE_ELSE)

    def repeated_by(self, digest: str, claim: str | None, source: str | None) -> Row | None:
        """The photo with these bytes and no conflicting id.

        Two ids conflict only if the user gave both in the same way: by a row, or by a folder.
        """
        tests = ["claim IS ?2", "claim IS NULL AND ?2 IS NOT NULL"]
        tests += [
            f"claim > '{kind}:' AND claim < '{kind};' AND ?2 IS NOT ''"
            for kind in ("id", "folder")
            if not (claim or "").startswith(kind)
        ]
        for test in tests:
            query = f"{_PRESENT} AND {test} LIMIT {_FEW}"
            if rows := self._db.rows(query, bytes.fromhex(digest), claim):
                return min(
                    rows, key=lambda row: (row["source"] != source, row["state"] != "enrolled")
                )
        return None
