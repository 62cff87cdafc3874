"""Every training face, aligned as the product would align it."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.imaging.alignment import align, face_size
from sketchdesk.imaging.detection import find_faces
from training.data import eyes_and_mouth, load_samples


@dataclass
class Crops:
    pixels: np.ndarray
    person: np.ndarray
    picture: np.ndarray  # a sketch shares this with the photo it was drawn from
    source: np.ndarray
    is_sketch: np.ndarray
    held_out: np.ndarray


def _aligned(sample):
    grey, labelled = sample.read(), eyes_and_mouth(sample.points)
    found = (face.points for face in find_faces(grey))
    near = (
        points for points in found if np.abs(points - labelled).max() < 0.3 * face_size(labelled)
    )
    return align(grey, next(near, labelled))


def load_crops(data, work):
    samples, cache = load_samples(data), work / "crops.npy"
    if not cache.exists():
        work.mkdir(parents=True, exist_ok=True)
        np.save(cache, [_aligned(sample) for sample in samples])
    rows = [(s.person, s.person + s.path.stem, s.source, s.is_sketch, s.held_out) for s in samples]
    return Crops(np.load(cache), *map(np.array, zip(*rows, strict=True)))


def cufsf_validation(data):
    """The photos and sketches of cufsf/train: settings are chosen on them, weights never."""

    def aligned(path):
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        return align(grey, find_faces(grey)[0].points)

    folders = (data / "cufsf/train" / kind for kind in ("photos", "sketches"))
    return [np.array([aligned(path) for path in sorted(folder.iterdir())]) for folder in folders]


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
