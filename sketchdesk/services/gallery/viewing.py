"""Looking at the gallery's people and photos."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.edits import Edits
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Person, Photo
from sketchdesk.core.queries import Tile
from sketchdesk.imaging.alignment import HEAD, as_compared, upright
from sketchdesk.services.faces.stored import stored_face, stored_thumbnail
from sketchdesk.services.gallery.browsing import People, Photos, read_people
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery import filtering


@dataclass(frozen=True)
class Totals:
    people: int
    photos: int
    attention: int
    expungements: int
    revision: int
    """Grows with every change, from any program."""


class Gallery:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db

    def totals(self) -> Totals:
        people, photos, attention, revision = self._store.people.totals()
        return Totals(people, photos, attention, self._store.expungements(), revision)

    def people(self, text: str = "", *, collection: str | None = None) -> People:
        """Everyone with a photo, in the order of enrolment; or those that `text` finds."""
        keys = np.array(self._store.people.find(text), np.int64) if text.strip() else None
        if collection:
            members = filtering.members(self._db, collection)
            keys = members if keys is None else keys[np.isin(keys, members)]
        return People(self._store, keys)

    def has(self, person: str) -> bool:
        return self._store.people.key_if_known(person) is not None

    def person(self, person: str) -> Person:
        return read_people(self._store, [self._store.people.key_of(person)])[0]

    def photo(self, key: int) -> Photo:
        return self._store.photos.get(key)

    def needing_attention(self) -> Photos:
        return Photos(self._store, "attention")

    def removed(self) -> Photos:
        return Photos(self._store, "removed")

    def collections(self) -> list[str]:
        return filtering.collection_names(self._db)

    def collections_of(self, person: str) -> list[str]:
        return self._store.people.collections_of(self._store.people.key_of(person))

    def columns(self) -> list[str]:
        """The imported columns that have no field of their own. `Filters.columns` names these."""
        return filtering.column_names(self._db)

    def values_in(self, column: str) -> list[str]:
        """The commonest values of an imported column."""
        return filtering.column_values(self._db, column)

    def thumbnail(self, photo: int) -> bytes | None:
        """A JPEG of 136 x 160 pixels at most."""
        return stored_thumbnail(self._store, photo)

    def aligned(self, photo: int, scale: float = 1.0) -> Pixels | None:
        """The face as it is compared, from the original; None if it is gone or has no points."""
        face = self._face(photo)
        return as_compared(*face, HEAD.scaled(scale)) if face else None

    def portrait(self, photo: int, scale: float) -> Pixels | None:
        """Like `aligned`, but in the face's own proportions."""
        face = self._face(photo)
        return upright(*face, HEAD.scaled(scale)) if face else None

    def _face(self, photo: int) -> tuple[Pixels, Points] | None:
        row = self._store.photos.row_if_present(photo)
        return stored_face(self._store, row) if row else None

    def tile_of_person(self, person: str) -> Tile:
        """Their most recently enrolled photo."""
        photos = self.person(person).photos
        if not photos:
            raise InputError(f"{person!r} has no photo in the gallery")
        return self.tile(photos[-1].key)

    def tile(self, photo: int) -> Tile:
        """A gallery photo as a query image, which also serves to show or to correct it."""
        row, record = self._store.photos.row(photo), self.photo(photo)
        data = self._store.original_of(row)
        if data is None:
            raise InputError(f"the original of {record.path} is missing or was changed")
        return Tile(record.path, record.sha256, Edits(points=record.points), "photo", data=data)
