"""How imports grow: with awkward tables, and over 100,000 files.

python -m benchmarks.growth
"""

import csv
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks.common import show
from sketchdesk import Workspace, portraits


def cpu_seconds(work, *arguments, **keywords):
    start = time.process_time()
    work(*arguments, **keywords)
    return time.process_time() - start


def placeholders(folder, count):
    Image.new("L", (120, 150), 200).save(folder / "none.jpg")
    return [("none.jpg", f"P{n}", f"Name{n}, Given{n}", "") for n in range(count)]


def one_persons_photos(folder, count):
    face = Image.fromarray(portraits.photo(1).pixels)
    for n in range(count):
        face.save(folder / f"{n}.jpg", comment=str(n))
    return [(f"{n}.jpg", "P", "Name, Given", f"tattoo of number {n} on arm") for n in range(count)]


def import_seconds(make_rows, count):
    """The first time, and again."""
    with tempfile.TemporaryDirectory() as name, Workspace(Path(name) / "w") as workspace:
        (folder := Path(name) / "in").mkdir()
        with open(folder / "t.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("file", "id", "name", "marks"), *make_rows(folder, count)])
        return [cpu_seconds(workspace.enroll, folder, table=folder / "t.csv") for _ in range(2)]


def tables():
    import_seconds(one_persons_photos, 2)  # loads the networks
    for make_rows, count in ((placeholders, 1000), (one_persons_photos, 200)):
        few, many = (import_seconds(make_rows, one) for one in (count, 10 * count))
        for when, one, ten in zip(("", ", again"), few, many, strict=True):
            name = make_rows.__name__.replace("_", " ") + when
            figures = f"{one:.2f} s, {ten:.2f} s: {ten / one:.1f} times"
            show(f"{name}: {count:,} and {10 * count:,} rows", figures)


if __name__ == "__main__":
    tables()
