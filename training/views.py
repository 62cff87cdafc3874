"""Each training face as it is, mirrored, drawn, remembered, assembled and partly hidden."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.sketching import draw_sketch
from sketchdesk.matching.features.cells import CELLS, cell_means, describe_cells, painted_over
from training.pairs import Pairs
from training.witness import Kit, remembered

PAIRED = ("other_photo", "fs2k_more", "cuhk")
"""The sets in which each sketch was drawn from a known photo."""
_KITS, _KIT_FACES = 12, 80


@dataclass
class Views:
    face: np.ndarray  # its row in Crops
    kind: np.ndarray
    visible: np.ndarray  # (views, CELLS)
    cells: np.ndarray  # (CELLS, views, numbers)


def _hiding(rng):
    """Where a hat, sunglasses, a tight crop or a mask would be."""
    keep, thing = np.ones((HEAD.height, HEAD.width), np.float32), rng.integers(5)
    if thing in (0, 1):
        keep[: rng.integers(30, 56)] = 0
    if thing in (1, 2):
        keep[rng.integers(52, 60) : rng.integers(80, 88), 14:122] = 0
    if thing == 3:
        side = rng.integers(12, 26)
        keep[: rng.integers(18, 36)] = keep[rng.integers(138, 152) :] = 0
        keep[:, :side] = keep[:, -side:] = 0
    if thing == 4:
        keep[rng.integers(80, 90) : 152, 20:116] = 0
    return keep


def _pictures(crops, rng):
    pairs, whole = Pairs(crops, rng, varied=True), np.ones(CELLS, np.float32)
    usable = ~crops.held_out & ~crops.is_sketch & (crops.source != "caricatures")
    frontal = crops.pixels[usable & (crops.turn < 0.05)]
    kits = [Kit(rng.choice(frontal, _KIT_FACES), rng) for _ in range(_KITS)]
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
                sketch = draw_sketch(remembered(crop, frontal, rng), HEAD.anchors, rng)
                yield face, "memory", whole, pairs.roughened(sketch)
            else:
                yield face, "kit", whole, kits[rng.integers(_KITS)].assembled(crop)
        if rng.random() < 0.12:
            keep = _hiding(rng)
            yield face, "hidden", cell_means(keep), painted_over(crop, keep)


def load_views(crops, network, work):
    """Delete the cache after training a trunk again."""
    cache = work / "views.npz"
    if not cache.exists():
        *columns, pictures = zip(*_pictures(crops, np.random.default_rng(0)), strict=True)
        cells = np.stack([describe_cells(network, one).astype(np.float16) for one in pictures], 1)
        np.savez(cache, *columns, cells)
    return Views(*np.load(cache).values())
