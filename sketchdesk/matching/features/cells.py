"""An aligned face in, a few numbers for each cell of a grid out."""

from collections.abc import Sequence

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Vector
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.features.hog_lbp import gradient_histograms

WIDTH, HEIGHT = 112, 128
ROWS, COLUMNS, DEPTH = 8, 7, 48
CELLS = ROWS * COLUMNS
_LOGARITHMS = np.log(np.arange(256, dtype=np.float32) + 20)
OUTPUTS = ("identity", "appearance", "texture", "edges")
"""The network's three, from its most abstract layers down; then plain gradient histograms."""


def network_input(crops: Sequence[Pixels]) -> Matrix:
    small = [cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for crop in crops]
    return np.array(small, np.float32)[:, None]


def describe_cells(network: Network, crop: Pixels) -> Matrix:
    """(OUTPUTS, CELLS * DEPTH), cell by cell. Each row has unit length."""
    heads = np.concatenate(network(network_input([crop]))).transpose(0, 2, 1)
    return unit_length(np.vstack([heads.reshape(len(heads), -1), _edges(crop)]))


def _edges(crop: Pixels) -> Vector:
    """Eight directions in each of a cell's 3 x 2 patches. The logarithm evens out the light."""
    light = cv2.LUT(crop, _LOGARITHMS)
    band = cv2.GaussianBlur(light, (0, 0), 1) - cv2.GaussianBlur(light, (0, 0), 2.5)
    patches = gradient_histograms(band).astype(np.float32)
    patches = np.sqrt(patches / (patches.sum(axis=2, keepdims=True) + 1e-3))
    grid: Matrix = cv2.resize(patches, (2 * ROWS, 3 * COLUMNS))  # column by column
    return np.ravel(grid.reshape(COLUMNS, 3, ROWS, 2, -1).transpose(2, 0, 1, 3, 4))


def cell_means(image: Matrix) -> Matrix:
    """(CELLS,): the mean of an aligned-face-sized image over each cell."""
    return cv2.resize(image, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA).ravel()
