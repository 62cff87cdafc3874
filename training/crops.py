"""Every training face, aligned as the product would align it."""

import difflib
import zlib
from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.imaging.alignment import align, face_size
from sketchdesk.imaging.detection import find_faces
from training.data import eyes_and_mouth, load_samples

SOURCES = ("lfw", "other_photo", "cuhk", "fs2k_more", "caricatures")
_SURE_CARICATURE = 5
_HELD_OUT = {"fs2k_more": 10, "caricatures": 5}
_NOT_NAMESAKES = ("david_villa", "john_f_kennedy")


@dataclass
class Crops:
    pixels: np.ndarray
    person: np.ndarray
    picture: np.ndarray  # a sketch shares this with the photo it was drawn from
    source: np.ndarray
    is_sketch: np.ndarray
    held_out: np.ndarray
    turn: np.ndarray

    def only(self, *sources):
        return self.where(np.isin(self.source, sources))

    def where(self, chosen):
        return Crops(*(column[chosen] for column in vars(self).values()))


def _labelled(data):
    for one in load_samples(data):
        grey, labelled = one.read(), eyes_and_mouth(one.points)
        reach = 0.3 * face_size(labelled)
        near = (face for face in find_faces(grey) if np.abs(face.points - labelled).max() < reach)
        points, turn = next(((face.points, face.turn) for face in near), (labelled, 0))
        names = one.person, one.person + one.path.stem, one.source
        yield align(grey, points), *names, one.is_sketch, one.held_out, turn


def _unlabelled(data, source):
    """These sets have no points. Those of their people who are in LFW too keep LFW's name."""
    lfw = {path.name.lower(): path.name for path in (data / "lfw").iterdir()}
    names = {}
    for path in sorted((data / source).glob("*/**/*.*")):
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        faces, person, share = find_faces(grey), path.stem, _HELD_OUT[source]
        if not faces or (source == "caricatures" and faces[0].confidence < _SURE_CARICATURE):
            continue
        if source == "caricatures":
            person = path.parent.name
            if person not in names:
                names[person] = difflib.get_close_matches(person, lfw, 1, 0.86)
            if names[person] and person not in _NOT_NAMESAKES:
                person, share = lfw[names[person][0]], 10
        held_out, is_sketch = zlib.crc32(person.encode()) % share == 0, "sketches" in path.parts
        crop = align(grey, faces[0].points)
        yield crop, person, person + path.stem, source, is_sketch, held_out, faces[0].turn


def load_crops(data, work):
    cache = work / "crops.npz"
    if not cache.exists():
        work.mkdir(parents=True, exist_ok=True)
        rows = [*_labelled(data), *(row for name in _HELD_OUT for row in _unlabelled(data, name))]
        np.savez(cache, *map(np.array, zip(*rows, strict=True)))
    return Crops(*np.load(cache).values())


def mate_ranks(crops, scores, probes, gallery):
    """The rank among strangers of up to four other photos of each probe's person."""
    same = crops.person[probes][:, None] == crops.person[gallery]
    mates = same & (crops.picture[probes][:, None] != crops.picture[gallery])
    return np.concatenate(
        [
            (row[~own][None] > row[mate][:4, None]).sum(1) + 1
            for row, own, mate in zip(scores, same, mates, strict=True)
        ]
    )


def summary(ranks):
    rates = "/".join(f"{100 * (ranks <= rank).mean():.1f}" for rank in (1, 10, 50))
    return f"{rates} (mean log rank {np.log(ranks).mean():.2f})"
