"""Fill a workspace with generated people, for timing alone. Their originals do not exist."""

import hashlib
import shutil
from contextlib import closing

import numpy as np

from benchmarks.speed import usual_workspace
from sketchdesk import Workspace
from sketchdesk.core.gallery.people import EYE_COLOURS
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.models.registry import main_model
from sketchdesk.store.database import Database
from sketchdesk.store.folder import DATABASE, Store
from sketchdesk.store.gallery.codes import OWNER
from sketchdesk.store.gallery.photos import pack_points
from sketchdesk.store.gallery.records import add_record
from sketchdesk.store.gallery.summary import settle

MILLION = 1_000_000
_MORE_PHOTOS = {
    **dict.fromkeys(("cufsf/train/photos", "cuhk/photos", "fs2k_more/photos", "london"), "file"),
    **dict.fromkeys(("other_photo/gallery", "other_photo/train/photos", "orl"), "folder"),
    "caricatures/photos": "folder",
}
_BATCH, _SPAN = 20_000, 4096
"""The span is one block of the filters' arrays."""
_MARKS = ("TAT NECK", "SC R CHK", "tattoo on left arm; scar on chin", "MOLE L EAR", None)
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]


def real_workspace(args):
    """Every real photo at hand."""
    if not (folder := args.work / "real").exists():
        shutil.copytree(usual_workspace(args), folder)
        with Workspace(folder) as workspace:
            for name, person_from in _MORE_PHOTOS.items():
                workspace.enroll(args.data / name, person_from=person_from, link=True)
    return folder


def blends(templates, count, rng):
    """New templates with the same mean and covariance as these."""
    one, two, three, four = templates[rng.integers(len(templates), size=(4, count))]
    mean = np.rint(2 * templates[::8].mean(axis=0)).astype(np.int16)
    return ((mean + one - two + three - four) // 2).clip(-127, 127).astype(np.int8)


def add_crowd(folder, size, real_folder):
    """Templates are blends of those in a real workspace, and thumbnails are its first ones."""
    add_people(folder, size)
    with closing(Store(real_folder, create=False)) as real:
        templates = np.array(real.templates(main_model()).rows.mapped()[1:])
        thumbnails = [row.tobytes() for row in real.thumbnails.mapped()[1:101]]
    templates, rng = templates[templates.any(axis=1)], np.random.default_rng(size)
    with closing(Store(folder, create=False)) as store:
        files = store.templates(main_model())
        for first in range(files.upto() + 1, size + 1, _BATCH):
            keys = range(first, min(first + _BATCH, size + 1))
            rows = blends(templates, len(keys), rng)
            with store.db.write():
                files.write({key: row.tobytes() for key, row in zip(keys, rows, strict=True)})
                if len(store.thumbnails) <= keys[-1]:
                    store.thumbnails.write({key: thumbnails[key % len(thumbnails)] for key in keys})
    return folder


def add_people(folder, size):
    """Two spans are enrolled as an import would. The second is copied, under new ids and names."""
    rng = np.random.default_rng(size)
    with closing(Store(folder, create=True)) as store, store.db.write():
        if store.photos.last_key():
            return
        for key in range(1, min(size + 1, 2 * _SPAN)):
            _add_person(store, key, rng.integers(len(_SYLLABLES), size=8).tolist())
        settle(store.db)
    with closing(Database(folder / DATABASE)) as db, db.write():
        db.run("PRAGMA cache_size = -500000")
        db.run(f"CREATE TEMP TABLE span AS SELECT * FROM words WHERE person >= {_SPAN}")
        for shift in range(_SPAN, size - _SPAN + 1, _SPAN):
            _copy_span(db, shift, size)
        db.run("DELETE FROM unsettled")
        db.run("UPDATE totals SET people = photos")


def _copy_span(db, shift, size):
    ending = "".join(_SYLLABLES[at] for at in divmod(shift // _SPAN, len(_SYLLABLES)))

    def copy(table, key, texts, source=None, **changes):
        new_id = f"printf('%07d', {key} + {shift})"
        for name in texts:
            renamed = f"replace({name}, printf('%07d', {key}), {new_id})"
            longer = f"replace({renamed}, ', ', '{ending}, ')"  # after a surname; but not in JSON:
            changes[name] = f"""replace({longer}, '{ending}, "', ', "')"""
        names = db.column("SELECT name FROM pragma_table_info(?)", table)
        keys = {"key", "number", "person", "photo", "filed"}.intersection(names)
        changes |= {name: f"{name} + {shift}" for name in keys}
        db.run(
            f"INSERT INTO {table} SELECT {', '.join(changes.get(one, one) for one in names)} "
            f"FROM {source or table} WHERE {key} BETWEEN ? AND ?",
            *(_SPAN, min(2 * _SPAN - 1, size - shift)),
        )

    copy("people", "key", ("id", "given_id", "name"), photos="0")
    copy("photos", "key", ("path", "source", "claim"), sha256="randomblob(32)", stamp="random()")
    copy("records", "key", ("claim", "facts"))
    copy("audit", "number", ("text",))
    surnames = f"(SELECT word || iif(length(word) = 6, '{ending}', '') AS word, person FROM span)"
    copy("words", "person", ("word",), surnames)
    for field, data in db.rows("SELECT field, data FROM filter_blocks WHERE block = 1"):
        values = np.frombuffer(data, "<u4") + shift * (field == OWNER)
        values[size + 1 - shift - _SPAN :] = 0
        db.insert("filter_blocks", field=field, block=1 + shift // _SPAN, data=values.tobytes())


def _add_person(store, key, numbers):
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
