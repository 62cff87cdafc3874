"""Each training face as it is, mirrored, drawn, remembered, assembled and partly hidden."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.parsing import parse_crop
from sketchdesk.matching.features.cells import CELLS, cell_means, describe, painted_over
from training.pairs import Pairs
from training.witness import remembered

PAIRED = ("other_photo", "fs2k_more", "cuhk")
"""The sets in which each sketch was drawn from a known photo."""
GENERATED = ("drawn", "memory", "kit")
_WHOLE = np.ones((HEAD.height, HEAD.width), np.float32)


@dataclass
class Views:
    face: np.ndarray  # its row in Crops
    kind: np.ndarray
    visible: np.ndarray  # (views, CELLS)
    cells: np.ndarray  # (views, CELLS, numbers)
    shapes: np.ndarray


def _hiding(rng):
    """Where a hat, sunglasses, a tight crop or a mask would be."""
    keep, thing = _WHOLE.copy(), rng.integers(6)
    if thing in (0, 1):
        keep[: rng.integers(30, 56), (side := rng.integers(1, 24)) : -side] = 0
    if thing in (1, 2):
        keep[
            rng.integers(52, 60) : rng.integers(80, 88), (side := rng.integers(14, 28)) : -side
        ] = 0
    if thing in (3, 4):
        top, bottom, left, right = rng.integers(4, (36, 24, 26, 26)) * (rng.random(4) < 0.8)
        keep[:top] = keep[HEAD.height - bottom :] = 0
        keep[:, :left] = keep[:, HEAD.width - right :] = 0
    if thing == 5:
        keep[rng.integers(80, 90) : 152, 20:116] = 0
    return keep


def _pictures(crops, rng):
    pairs, whole = Pairs(crops, rng, varied=True), np.ones(CELLS, np.float32)
    sketches = {name: crops.pixels[crops.is_sketch & (crops.source == name)] for name in PAIRED}
    _, people, counts = np.unique(crops.person, return_inverse=True, return_counts=True)
    for face, (crop, source) in enumerate(zip(crops.pixels, crops.source, strict=True)):
        yield face, "plain", whole, crop
        if source in PAIRED or rng.random() < 0.25:
            yield face, "mirror", whole, crop[:, ::-1].copy()
        if crops.is_sketch[face]:
            if source in PAIRED:
                yield face, "memory", whole, remembered(crop, sketches[source], rng)
        elif rng.random() < (0.7 if counts[people[face]] < 6 else 0.4):
            if (lot := rng.random()) < 0.5:
                yield face, "drawn", whole, pairs.drawn(crop)
            elif lot < 0.72 or crops.turn[face] > 0.15:
                yield face, "memory", whole, pairs.from_memory(crop)
            else:
                yield face, "kit", whole, pairs.from_kit(crop)
        if rng.random() < (0.4 if source in PAIRED else 0.12):
            keep = _hiding(rng)
            yield face, "hidden", cell_means(keep), painted_over(crop, keep)


def load_views(crops, network, work):
    """Delete the cache after training a trunk again."""
    cache = work / "views.npz"
    if not cache.exists():
        *columns, pictures = zip(*_pictures(crops, np.random.default_rng(0)), strict=True)
        faces = (describe(network, one, parse_crop(one, _WHOLE)[0]) for one in pictures)
        described = zip(
            *((face.cells.astype(np.float16), face.shape) for face in faces), strict=True
        )
        np.savez(cache, *columns, *described)
    return Views(*np.load(cache).values())
