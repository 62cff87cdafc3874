"""Whose the photos on a list are now."""

from collections.abc import Iterable
from datetime import date

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.people import Photo
from sketchdesk.core.runs import REMOVED
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.gallery.photos import PhotoTable


class CandidateTable:
    def __init__(self, db: Database, photos: PhotoTable) -> None:
        self._db, self._photos = db, photos

    def owners_of(self, photos: Vector) -> Vector:
        """The key of each photo's person, or 0 if it was expunged."""
        listed, merges = self._db.rows(
            "SELECT (SELECT group_concat(coalesce((SELECT person FROM photos "
            "WHERE photos.key = value), 0)) FROM json_each(?)), (SELECT "
            "group_concat(key || ',' || merged_into) FROM people WHERE merged_into IS NOT NULL)",
            to_json(photos.tolist()),
        )[0]
        owners = np.fromstring(listed or "", np.int64, sep=",")
        merged, survivors = np.fromstring(merges or "", np.int64, sep=",").reshape(-1, 2).T
        stale = np.flatnonzero(np.isin(owners, merged))  # a merge leaves undone photos behind
        order = np.argsort(merged)
        owners[stale] = survivors[order[np.searchsorted(merged, owners[stale], sorter=order)]]
        return owners

    def owners(self, photos: Iterable[int]) -> dict[int, int]:
        """By photo, leaving out those that were expunged."""
        keys = list(photos)
        owners = self.owners_of(np.array(keys, np.int64)).tolist()
        return {photo: owner for photo, owner in zip(keys, owners, strict=True) if owner}

    def names(self, people: Iterable[int]) -> dict[int, tuple[str, str | None]]:
        """Each one's id and name."""
        rows = self._db.rows(
            f"SELECT key, coalesce(id, former_id), name FROM people WHERE key IN {LISTED}",
            to_json(list(people)),
        )
        return {key: (person or REMOVED, name) for key, person, name in rows}

    def photo_keys(self, people: Iterable[int]) -> dict[int, int]:
        """Every photo of these people, with its person."""
        rows = self._db.rows(
            f"SELECT key, person FROM photos WHERE person IN {LISTED}", to_json(list(people))
        )
        return {row["key"]: row["person"] for row in rows}

    def photos_beside(self, photo: int) -> list[Photo]:
        """This photo, even if it is removed now, then the other photos of its person by date."""
        photos = self._photos.where(
            "(photos.key = ?1 AND state != 'expunged') "
            "OR (person = (SELECT person FROM photos WHERE key = ?1) AND state = 'enrolled')",
            photo,
        )
        return sorted(photos, key=lambda one: (one.key != photo, one.photo_date or date.max))
