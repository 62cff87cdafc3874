"""The photos table."""

from datetime import date

import numpy as np

from sketchdesk.core.arrays import Points
from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Landmarks, Photo
from sketchdesk.core.runs import REMOVED
from sketchdesk.store.database import Database, Row

_WITH_PERSON = (
    "SELECT photos.*, coalesce(id, former_id) AS id "
    "FROM photos LEFT JOIN people ON people.key = person"
)
_BY_HASH = "substr(sha256, 1, 8) = substr(?1, 1, 8) AND sha256 = ?1"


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

    def row(self, key: int) -> Row:
        row = self._db.row(f"{_WITH_PERSON} WHERE photos.key = ? AND state != 'expunged'", key)
        if row is None:
            raise InputError(f"there is no photo {key}; it may have been expunged")
        return row

    def get(self, key: int) -> Photo:
        return _photo(self.row(key))

    def where(self, condition: str, *values: object) -> list[Photo]:
        rows = self._db.rows(f"{_WITH_PERSON} WHERE {condition} ORDER BY photos.key", *values)
        return [_photo(row) for row in rows]

    def with_hash(self, digest: str) -> list[Row]:
        return self._db.rows(f"{_WITH_PERSON} WHERE {_BY_HASH}", bytes.fromhex(digest))
