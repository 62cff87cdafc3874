"""The shipped network: an aligned face in, a few numbers for each cell of a grid out."""

from collections.abc import Sequence

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.cca import unit_length

WIDTH, HEIGHT = 112, 128
ROWS, COLUMNS, DEPTH = 8, 7, 48
CELLS = ROWS * COLUMNS


def network_input(crops: Sequence[Pixels]) -> Matrix:
    small = [cv2.resize(crop, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA) for crop in crops]
    return np.array(small, np.float32)[:, None]


def describe_cells(network: Network, crop: Pixels) -> Matrix:
    """(heads, CELLS * DEPTH), cell by cell. Each head has unit length."""
    heads = np.concatenate(network(network_input([crop]))).transpose(0, 2, 1)
    return unit_length(heads.reshape(len(heads), -1))


def cell_means(image: Matrix) -> Matrix:
    """(CELLS,): the mean of an aligned-face-sized image over each cell."""
    return cv2.resize(image, (COLUMNS, ROWS), interpolation=cv2.INTER_AREA).ravel()
