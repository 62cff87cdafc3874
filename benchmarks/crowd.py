"""Fill a workspace with generated people, for timing alone. Their originals do not exist."""

import hashlib

import numpy as np

from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.models.registry import main_model
from sketchdesk.store.folder import Store
from sketchdesk.store.photos import pack_points

_BATCH = 20_000
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def add_crowd(folder, size, real_folder):
    """Templates are blends of those in a real workspace, and thumbnails are its first ones."""
    real, store, rng = (
        Store(real_folder, create=False),
        Store(folder, create=True),
        np.random.default_rng(size),
    )
    templates = np.array(real.templates(main_model()).rows.mapped()[1:], np.float32)
    thumbnails = [row.tobytes() for row in real.thumbnails.mapped()[1:101]]
    while (first := store.photos.last_key() + 1) <= size:
        keys = range(first, min(first + _BATCH, size + 1))
        blend = sum(
            rng.choice((-0.5, 0.5), (len(keys), 1)).astype(np.float32)
            * templates[rng.integers(len(templates), size=len(keys))]
            for _ in range(4)
        )
        rows = blend.clip(-127, 127).astype(np.int8)
        with store.db.write():
            for key, numbers in zip(
                keys, rng.integers(70, size=(len(keys), 8)).tolist(), strict=True
            ):
                _add_person(store, key, numbers)
            store.templates(main_model()).write(
                {key: row.tobytes() for key, row in zip(keys, rows, strict=True)}
            )
            store.thumbnails.write({key: thumbnails[key % len(thumbnails)] for key in keys})
    real.close()
    store.close()
    return folder


def _add_person(store, key, numbers):
    person_id, parts = f"P{key:07}", [_SYLLABLES[number] for number in numbers]
    person = store.people.add(
        person_id,
        given_id=person_id,
        name=f"{''.join(parts[:3])}, {''.join(parts[3:5])}".title(),
        sex="MF"[numbers[5] % 2],
        birth_date=f"{1935 + numbers[6]}-03-25",
        height_cm=140 + numbers[7],
    )
    digest, path = hashlib.sha256(person_id.encode()).digest(), f"export/photos/{person_id}.jpg"
    columns = {"path": path, "source": f"/agency/{path}", "claim": f"id:{person_id}"}
    stamp, points = int.from_bytes(digest[:7]), pack_points(HEAD.anchors)
    store.db.insert(
        "photos",
        person=person,
        state="enrolled",
        sha256=digest,
        stamp=stamp,
        points=points,
        **columns,
    )
    store.audit.add("enrol", f"{path} in import 1; sha256:{digest.hex()}", person=person, photo=key)
