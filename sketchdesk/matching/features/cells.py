"""An aligned face in, a few hundred numbers for each cell of a grid out."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.imaging.filling import grown, smooth_fill
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.features.hog_lbp import gradient_histograms
from sketchdesk.matching.features.shape import to_mean_shape

WIDTH, HEIGHT = 112, 128
ROWS, COLUMNS, DEPTH = 8, 7, 48
CELLS = ROWS * COLUMNS
LAYERS = {"identity": np.s_[:512], "texture": np.s_[384:512], "edges": np.s_[512:]}
"""Of a cell's numbers: all the network's; those of its brief trunk; and gradient histograms."""
_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 20)
_INNER_FACE, _DRAWN_TONE = np.s_[55:125:2, 40:96:2], 0.72
"""On CUFSF's training pairs, lifting to this tone took the misses at rank 1 from 6 to 2."""
_PAINT_MARGIN = 2
"""In pixels. The rim of a hidden thing is often just outside its mask."""


@dataclass(frozen=True, eq=False)
class Description:
    cells: Matrix
    """(CELLS, numbers), laid out as LAYERS says."""
    shape: Vector
    """The landmarks' coordinates."""


def network_input(crops: Sequence[Pixels]) -> Matrix:
    small = [cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for crop in crops]
    return np.array(small, np.float32)[:, None]


def brightened(crop: Pixels) -> Pixels:
    """Lift a dark face to the tone of a drawn one. Otherwise the backdrop sets the contrast."""
    tone = np.clip(np.percentile(crop[_INNER_FACE], 60) / 255, 0.02, _DRAWN_TONE)
    curve = 255 * np.linspace(0, 1, 256) ** (np.log(_DRAWN_TONE) / np.log(tone))
    return cv2.LUT(crop, curve.round().astype(np.uint8))


def painted_over(crop: Pixels, keep: Matrix) -> Pixels:
    """The network sees far beyond a cell, so what does not count must not be there at all."""
    return crop if keep.all() else smooth_fill(crop, ~grown(keep == 0, _PAINT_MARGIN))


def describe(network: Network, crop: Pixels, landmarks: Points) -> Description:
    """The long trunk sees the face as it is. The brief one and the edges see it without shape."""
    shapeless = to_mean_shape(crop, landmarks)
    learned = network(network_input([crop, shapeless]).swapaxes(0, 1))[0][0]
    return Description(
        np.hstack([learned, _edges(shapeless)]), landmarks.astype(np.float32).ravel()
    )


def _edges(crop: Pixels) -> Matrix:
    """Eight directions in each of a cell's 3 x 2 patches. The logarithm evens out the light."""
    light = cv2.LUT(crop, _LOGARITHMS)
    band = cv2.GaussianBlur(light, (0, 0), 1) - cv2.GaussianBlur(light, (0, 0), 2.5)
    patches = gradient_histograms(band).astype(np.float32)
    patches = np.sqrt(patches / (patches.sum(axis=2, keepdims=True) + 1e-3))
    grid: Matrix = cv2.resize(patches, (2 * ROWS, 3 * COLUMNS))  # column by column
    cells = grid.reshape(COLUMNS, 3, ROWS, 2, -1).transpose(2, 0, 1, 3, 4).reshape(CELLS, DEPTH)
    scaled: Matrix = cells / np.linalg.norm(cells).clip(1e-6)
    return scaled


def cell_means(image: Matrix) -> Vector:
    """(CELLS,): the mean of an aligned-face-sized image over each cell."""
    return cv2.resize(image, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA).ravel()


def face_share(visible: Matrix) -> Vector:
    """(..., CELLS) to how much of the face shows, from the brows to the chin."""
    share: Vector = visible @ _face_cells()
    return share


@cache
def _face_cells() -> Vector:
    cells = np.zeros((ROWS, COLUMNS), np.float32)
    cells[2:7, 1:6] = np.outer((1, 2, 2, 2, 1), (1, 2, 2, 2, 1))
    weights: Vector = cells.ravel() / cells.sum()
    return weights
