"""An enrolled photo's pixels."""

from contextlib import suppress

import numpy as np

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.errors import InputError
from sketchdesk.imaging.decoding import decode
from sketchdesk.imaging.restoring import restored_at
from sketchdesk.services.faces.extraction import points_in_thumbnail
from sketchdesk.store.database import Row
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.photos import unpack_points


def stored_thumbnail(store: Store, key: int) -> bytes | None:
    row = store.thumbnails.read(np.array([key])).tobytes().rstrip(b"\0")
    return row if store.thumbnails.is_sound(key) else None


def stored_face(store: Store, photo: Row) -> tuple[Pixels, Points] | None:
    """A photo's pixels and points. The thumbnail stands in for an original that is gone."""
    if photo["points"] is None:
        return None
    points = unpack_points(photo["points"])
    if data := store.original_of(photo):
        with suppress(InputError):
            return restored_at(decode(data), points), points
    if data := stored_thumbnail(store, photo["key"]):
        return decode(data), points_in_thumbnail(points)
    return None
