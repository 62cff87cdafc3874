"""What the slow methods made of gallery photos, saved so that the next search need not again."""

import hashlib
from collections.abc import Callable
from contextlib import suppress

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.errors import ExpungedMeanwhileError
from sketchdesk.matching.methods.method import Description
from sketchdesk.matching.models.registry import main_model
from sketchdesk.store.folder import Store
from sketchdesk.store.models.faces import face_stamps, is_erasing
from sketchdesk.store.rowfile import RowFile

SLOTS = 8192
"""A photo's slot is its key modulo this, so a file stays under 250 MB in any gallery."""
_TAG_BYTES = 16


def saved_rows(
    store: Store, description: Description, keys: Vector, make: Callable[[Vector], Matrix]
) -> Matrix:
    """The file lies with the ensembles, all of which an expungement deletes."""
    guard, width = store.guard(), description.length * np.dtype(description.kind).itemsize
    path = store.ensembles / f"rows.{description.name}.{width}.bin"
    file, slots = RowFile(path, _TAG_BYTES + width, mapped=False), keys % SLOTS
    stamps = face_stamps(store.db, keys)
    version = f"{description.version} {main_model().id}".encode()
    tags = [
        hashlib.sha256(version + stamps.get(key, b"")).digest()[:_TAG_BYTES]
        for key in keys.tolist()
    ]
    found, sound = file.read_checked(slots)
    sound &= [tag == row[:_TAG_BYTES].tobytes() for tag, row in zip(tags, found, strict=True)]
    rows: Matrix = found[:, _TAG_BYTES:].view(description.kind)
    if len(wanted := np.flatnonzero(~sound)):
        rows[wanted] = make(keys[wanted])
        # A full disk must not stop a search.
        with suppress(ExpungedMeanwhileError, OSError), guard.write(flush=False):
            if not is_erasing(store.db):
                for other in set(store.ensembles.glob(f"rows.{description.name}.*")) - {path}:
                    other.unlink()
                new = {int(slots[row]): tags[row] + rows[row].tobytes() for row in wanted}
                file.write(new, flush=False)
    return rows
