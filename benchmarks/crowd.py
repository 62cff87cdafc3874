"""Fill a workspace with generated people, for timing alone. Their originals do not exist."""

import hashlib

import numpy as np

from sketchdesk.core.people import EYE_COLOURS
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.models.registry import main_model
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.photos import pack_points
from sketchdesk.store.gallery.records import add_record
from sketchdesk.store.gallery.summary import settle

_BATCH = 20_000
_MARKS = ("TAT NECK", "SC R CHK", "tattoo on left arm; scar on chin", "MOLE L EAR", None)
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
                add_person(store, key, numbers)
            settle(store.db)
            store.templates(main_model()).write(
                {key: row.tobytes() for key, row in zip(keys, rows, strict=True)}
            )
            store.thumbnails.write({key: thumbnails[key % len(thumbnails)] for key in keys})
    real.close()
    store.close()
    return folder


def add_person(store, key, numbers):
    person_id, parts = f"P{key:07}", [_SYLLABLES[number] for number in numbers]
    person = store.people.add(person_id, given_id=person_id)
    facts = {
        "name": f"{''.join(parts[:3])}, {''.join(parts[3:5])}".title(),
        "sex": "MF"[numbers[5] % 2],
        "birth_date": f"{1935 + numbers[6]}-03-25",
        "height_cm": 140 + numbers[7],
        "eyes": EYE_COLOURS[numbers[0] % len(EYE_COLOURS)],
        "marks": _MARKS[numbers[1] % len(_MARKS)],
        "column:Precinct": str(numbers[2]),
        "collection:North": numbers[3] % 2 or None,
        "photo_date": f"{1955 + numbers[4]}-06-15",
    }
    digest, path = hashlib.sha256(person_id.encode()).digest(), f"export/photos/{person_id}.jpg"
    columns = {"path": path, "source": f"/agency/{path}", "claim": f"id:{person_id}"}
    stamp, points = int.from_bytes(digest[:7]), pack_points(HEAD.anchors)
    store.photos.add(person, state="enrolled", sha256=digest, stamp=stamp, points=points, **columns)
    add_record(store.db, person, facts, photo=key, import_key=1, claim=columns["claim"])
    store.audit.add("enrol", f"{path} in import 1; sha256:{digest.hex()}", person=person, photo=key)
