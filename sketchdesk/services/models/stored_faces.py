"""The workspace's gallery, as the matcher sees it."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.errors import InputError
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.bit_index import BitIndex
from sketchdesk.matching.channels import FaceModel, cohort_of
from sketchdesk.services.faces.stored import stored_face
from sketchdesk.services.models.indexing import Index
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.filtering import enrolled_mask


class StoredFaces:
    def __init__(
        self, store: Store, index: Index, models: Sequence[FaceModel], allowed: Vector
    ) -> None:
        self._store, self._index, self.allowed = store, index, allowed
        self._models = {one.id: one for one in models}

    def size(self) -> int:
        return self._store.enrolled_photos()

    def cohort(self) -> Vector:
        # Filters must not change what a stranger scores.
        return cohort_of(enrolled_mask(self._store.db))

    def with_siblings(self, keys: Vector) -> tuple[Vector, Vector]:
        owners = self._owners
        wanted = np.zeros(self._store.people.last_key() + 1, bool)
        wanted[owners[keys]], wanted[0] = True, False
        keys = np.flatnonzero(wanted.take(owners) & self.allowed)
        return keys, owners[keys]

    @cached_property
    def _owners(self) -> Vector:
        return self._store.photos.owners()[: len(self.allowed)].astype(np.intp)

    def codes(self, model: str) -> Matrix:
        return self._index.files(self._models[model]).codes.mapped()

    def bit_index(self, models: tuple[str, ...]) -> BitIndex:
        return self._index.bits([self._models[model] for model in models])

    def templates(self, model: str, keys: Vector) -> Matrix:
        return self._index.templates(self._models[model], keys)

    def face(self, key: int) -> tuple[Pixels, Points]:
        try:
            face = stored_face(self._store, self._store.photos.row(key))
        except InputError:  # expunged since the search began
            face = None
        return face or (np.zeros((HEAD.height, HEAD.width), np.uint8), HEAD.anchors)
