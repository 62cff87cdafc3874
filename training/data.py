"""The faces that shipped weights may learn from, split by person."""

import argparse
import csv
import zlib
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

CUHK_TRAINING_PEOPLE = 88


@dataclass
class Sample:
    path: Path
    source: str
    person: str
    is_sketch: bool
    points: np.ndarray  # left eye, right eye, nose, left and right mouth corners

    @property
    def held_out(self):
        """Validation people: a quarter of those with real sketches, a tenth of LFW."""
        share = {"other_photo": 4, "lfw": 10}.get(self.source)
        return share is not None and zlib.crc32(self.person.encode()) % share == 0

    def read(self):
        return cv2.imread(str(self.path), cv2.IMREAD_GRAYSCALE)


def parser(description):
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("data", type=Path, help="the folder that holds points.csv")
    arguments.add_argument("--work", type=Path, default=Path("build/training"))
    arguments.add_argument("--out", type=Path, default=Path("resources/models"))
    return arguments


def load_samples(data):
    """LFW, other_photo/train and CUHK's training people. No test set is read."""
    cuhk = sorted(path.stem for path in (data / "cuhk/photos").iterdir())[:CUHK_TRAINING_PEOPLE]
    samples = []
    with open(data / "points.csv", newline="", encoding="utf-8") as file:
        for name, *numbers in list(csv.reader(file))[1:]:
            path, source = data / name, name.split("/")[0]
            person = path.stem if source == "cuhk" else path.parent.name
            if source != "cuhk" or person in cuhk:
                points = np.array(numbers, float).reshape(5, 2)
                samples.append(Sample(path, source, person, "/sketches/" in name, points))
    return samples


def eyes_and_mouth(points):
    return np.array([points[0], points[1], (points[3] + points[4]) / 2])
