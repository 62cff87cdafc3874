"""How imports grow: with awkward tables, and over 100,000 files."""

import csv
import tempfile
import time
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.common import images, options, peak_memory_mb, show
from sketchdesk import Workspace, portraits

FILES = 100_000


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


def tables(_):
    import_seconds(one_persons_photos, 2)  # loads the networks
    for make_rows, count in ((placeholders, 1000), (one_persons_photos, 200)):
        few, many = (import_seconds(make_rows, one) for one in (count, 10 * count))
        for when, one, ten in zip(("", ", again"), few, many, strict=True):
            name = make_rows.__name__.replace("_", " ") + when
            figures = f"{one:.2f} s, {ten:.2f} s: {ten / one:.1f} times"
            show(f"{name}: {count:,} and {10 * count:,} rows", figures)


def varied_files(args):
    """Small cuts of LFW's photos, two a person, in folders of a thousand; and their table."""
    folder, rng = args.work / "many", np.random.default_rng(0)
    if not (folder / "t.csv").exists():
        faces = [Image.open(path).convert("L").reduce(2) for path in images(args.data / "lfw")]
        rows = [("file", "id", "name", "sex", "height")]
        for n, cuts in enumerate(rng.integers(16, size=(FILES, 4)).tolist()):
            (path := folder / f"{n // 1000}/{n}.jpg").parent.mkdir(parents=True, exist_ok=True)
            who, box = n // 2, (*cuts[:2], 125 - cuts[2], 125 - cuts[3])
            faces[who % len(faces)].crop(box).save(path, comment=str(n))
            rows.append((path.name, f"P{who}", f"Name{who}, Given", "MF"[who % 2], 150 + who % 50))
        with open(folder / "t.csv", "w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows(rows)
    return folder


class Tenths:
    """A `Progress` that prints the processor time of each tenth of an import."""

    def __init__(self):
        self._since = time.process_time()

    def report(self, stage, done=0, total=0):
        if stage == "Enrolling" and done % (FILES // 10) == 0:
            spent, self._since = time.process_time() - self._since, time.process_time()
            show(f"up to file {done:,}", f"{spent:.0f} s; peak {peak_memory_mb():.0f} MB")


def files(args):
    folder = varied_files(args)
    with Workspace(args.work / "many-enrolled") as workspace:
        report = workspace.enroll(folder, table=folder / "t.csv", progress=Tenths())
        show("enrolled, skipped", f"{report.enrolled}, {len(report.skipped)}")
        show("again", f"{cpu_seconds(workspace.enroll, folder, table=folder / 't.csv'):.0f} s")
        show("peak memory", f"{peak_memory_mb():.0f} MB")


PARTS = {part.__name__: part for part in (tables, files)}

if __name__ == "__main__":
    arguments = options(__doc__, *PARTS)
    for name in arguments.only:
        PARTS[name](arguments)
