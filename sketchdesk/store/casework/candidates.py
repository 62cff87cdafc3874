"""Whose the photos on a list are now."""

from collections.abc import Iterable
from datetime import date

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.cases.runs import REMOVED
from sketchdesk.core.gallery.people import Photo
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database
from sketchdesk.store.gallery.photos import PhotoTable


class CandidateTable:
    def __init__(self, db: Database, photos: PhotoTable) -> None:
        self._db, self._photos = db, photos

    def owners(self, photos: Iterable[int]) -> dict[int, int]:
        """Each photo's person, in the order given, leaving out photos that were expunged."""
        rows = self._db.rows(
            "SELECT photos.key, person FROM json_each(?) CROSS JOIN photos ON photos.key = value "
            "WHERE person IS NOT NULL",
            to_json(list(photos)),
        )
        return {photo: int(person) for photo, person in rows}

    def owners_of_many(self, photos: Vector) -> Vector:
        """Likewise for a million, with 0 for those."""
        owners = self._photos.owners()[photos].astype(np.int64)
        aside = np.flatnonzero(owners == 0)  # not enrolled now, but still someone's
        found = self.owners(photos[aside].tolist())
        owners[aside] = [found.get(photo, 0) for photo in photos[aside].tolist()]
        return owners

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
