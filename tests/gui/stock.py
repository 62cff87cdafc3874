"""The files and words, good and bad, that a random user has to hand. All lie in one folder."""

import shutil
from itertools import count

from PySide6.QtWidgets import QFileDialog

from tests.networks import write_identity_model
from tests.sample import PEOPLE

_ANY_TEXT = ("", " ", "007", "Núñez", "山田", "<b>x", "=1+1", "a&b", "'; --", "%", "-1", "x" * 300)
_PLAUSIBLE = {
    "Id to expunge": PEOPLE,
    "Id or folder": PEOPLE,
    "Find": ("", "", "0", "sample", "01"),
    "Case": ("24-1", "24-2", "Unfiled"),
    "Person sought": ("", "", "Driver", "Person 1"),
    "Date made": ("", "2020-01-31"),
    "Number": ("24-1", "24-2", "24-3", "24-4"),
    "Reviewer": ("Ann", "Bob", "Cy"),
    "Age": ("", "", "30", "55"),
    "Height": ("", "", "170", "5'11\""),
    "Weight": ("1", "2", "80"),
    "Sex": ("M", "F"),
    "Born": ("1970-01-31",),
    "Photo": ("", "", "2010-01-31"),
    "Offence date": ("", "2020-01-31"),
    "Words in marks": ("", "scar"),
    "Length of the list": ("5", "30"),
}


class Stock:
    def __init__(self, sample, folder, chance):
        self.folder, self._chance, self._numbers = folder, chance, count()

        def copies(name, paths):
            (folder / name).mkdir(parents=True)
            return [folder / name / shutil.copy(path, folder / name) for path in paths]

        some = PEOPLE[:8]
        self.faces = copies("sketches", map(sample.sketch_of, some))
        self.faces += copies("photos", [sample.photos / f"{one}.jpg" for one in some])
        self.new = copies("new", [sample.photo_of(str(one), 0) for one in range(101, 121)])
        copies("sittings/001", [sample.photo_of("001", 1)])
        copies("sittings/002", [sample.photo_of("002", 1)])
        for sitting, person in ((n, one) for n in (2, 3, 4) for one in ("001", "002")):
            place = folder / f"sittings/{person}/{sitting}.jpg"
            shutil.copy(sample.photo_of(person, sitting), place)
        shutil.copytree(sample.pairs(range(201, 207)), folder / "pairs")
        self.odd = copies("odd", [sample.blank(), sample.two_faces(), sample.table])
        (self.video,) = copies("videos", [sample.video()])
        self.odd.append(self.video)
        broken = {"empty.png": b"", "cut.jpg": self.new[0].read_bytes()[:900], "x.csv": b"\0\xff,"}
        broken["cut.mp4"] = sample.video().read_bytes()[:900]
        for name, data in broken.items():
            self.odd.append(folder / "odd" / name)
            self.odd[-1].write_bytes(data)
        self.odd.append(folder / "odd/gone.png")
        self.folders = sorted(folder.iterdir())
        write_identity_model(folder / "model")
        (folder / "saved").mkdir()

    def answer_choosers(self, monkeypatch):
        def or_cancel(path):
            return "" if self._chance.random() < 0.1 else str(path)

        answers = {
            "getOpenFileNames": lambda *_, **__: (list(map(str, self.files())), ""),
            "getOpenFileName": lambda _, title, **__: (or_cancel(self.path_for(title)), ""),
            "getExistingDirectory": lambda _, title: or_cancel(self.path_for(title)),
            "getSaveFileName": lambda _, __, ___, kinds: (
                or_cancel(self._fresh("saved" if self._chance.random() < 0.9 else "absent")),
                self._chance.choice(kinds.split(";;")),
            ),
        }
        for name, answer in answers.items():
            monkeypatch.setattr(QFileDialog, name, answer)

    def sketch(self):
        return self._chance.choice(self.faces[:8])

    def files(self, enrolling=False):
        good = self.new + self.faces[8:] if enrolling else self.faces
        pools = self._chance.choices(
            (good, self.odd, self.folders),
            (4, 2, 1) if enrolling else (16, 2, 1),
            k=self._chance.choice((1, 1, 2, 3)),
        )
        return [self._chance.choice(pool) for pool in pools]

    def path_for(self, name):
        """Mostly what the field or the chooser asks for."""
        fitting = {
            "gallery": [self.folder / "photos", self.folder / "sittings"],
            "probes": [self.folder / "sketches"],
            "pairs": [self.folder / "pairs"],
            "model": [self.folder / "model"],
            "table": [self.folder / "odd/people.csv"],
            "backup": sorted(self.folder.glob("saved/*.zip")),
            "receipts": sorted(self.folder.glob("saved/*.json")),
            "empty folder": [self._fresh("made")],
            "charts": [self._fresh("charts")],
        }
        found = next((paths for word, paths in fitting.items() if word in name.lower()), [])
        careful = found and self._chance.random() < 0.85
        return self._chance.choice(found if careful else self.odd + self.folders)

    def text_for(self, name, care):
        fitting = next((texts for start, texts in _PLAUSIBLE.items() if name.startswith(start)), ())
        careless = self._chance.random() > care
        return self._chance.choice(_ANY_TEXT if careless else fitting or ("north", "order 12"))

    def _fresh(self, kind):
        return self.folder / kind / str(next(self._numbers))
