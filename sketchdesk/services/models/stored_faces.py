"""The workspace's gallery, as the matcher sees it."""

from collections.abc import Mapping

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.serialisation import to_json
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.decoding import decode
from sketchdesk.matching.channels import cohort_of
from sketchdesk.services.faces.extraction import points_in_thumbnail
from sketchdesk.store.database import LISTED, Row
from sketchdesk.store.filtering import enrolled_mask
from sketchdesk.store.folder import Store
from sketchdesk.store.photos import unpack_points
from sketchdesk.store.templates import TemplateFiles


def stored_thumbnail(store: Store, key: int) -> bytes | None:
    row = store.thumbnails.read(np.array([key])).tobytes().rstrip(b"\0")
    return row if store.thumbnails.is_sound(key) else None


def stored_face(store: Store, photo: Row) -> tuple[Pixels, Points] | None:
    """A photo's pixels and points. The thumbnail stands in for an original that is gone."""
    if photo["points"] is None:
        return None
    points = unpack_points(photo["points"])
    if data := store.original_of(photo):
        return decode(data), points
    if data := stored_thumbnail(store, photo["key"]):
        return decode(data), points_in_thumbnail(points)
    return None


class StoredFaces:
    def __init__(self, store: Store, files: Mapping[str, TemplateFiles], allowed: Vector) -> None:
        self._store, self._files, self.allowed = store, files, allowed

    def size(self) -> int:
        return self._store.enrolled_photos()

    def cohort(self) -> Vector:
        # Filters must not change what a stranger scores.
        return cohort_of(enrolled_mask(self._store.db))

    def with_siblings(self, keys: Vector) -> tuple[Vector, Vector]:
        span = len(self.allowed)
        pairs = self._store.db.keys(
            f"SELECT person * {span} + key AS key FROM photos WHERE key < {span} "
            f"AND person IN (SELECT person FROM photos WHERE key IN {LISTED})",
            to_json(keys.tolist()),
        )
        pairs = pairs[self.allowed[pairs % span]]
        owners, keys = np.divmod(pairs[np.argsort(pairs % span)], span)
        return keys, owners

    def codes(self, model: str) -> Matrix:
        return self._files[model].codes.mapped()

    def templates(self, model: str, keys: Vector) -> Matrix:
        return self._files[model].rows.read(keys)

    def face(self, key: int) -> tuple[Pixels, Points]:
        try:
            face = stored_face(self._store, self._store.photos.row(key))
        except InputError:  # expunged since the search began
            face = None
        return face or (np.zeros((HEAD.height, HEAD.width), np.uint8), HEAD.anchors)
