"""The patch features of Gong et al. (2013, section 2.1): HOG and multi-scale uniform LBP."""

from functools import cache

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Vector

CELL = 6
"""A patch is 2x2 cells, so 12x12 patches at half overlap share their cells' histograms."""
DIRECTIONS = 8
RADII = (1, 3, 5, 7)
PATTERNS = 59
PATCH_FEATURES = DIRECTIONS + len(RADII) * PATTERNS

_BAND_SIGMAS = (1.0, 4.0)
_HOG_WEIGHT = 60
# Blank paper must stay blank: the floor and the margin keep its grain from being magnified.
_GRADIENT_FLOOR = 300
_PATTERN_MARGIN = 1.5
_BORDER_WEIGHT = 0.5


def hog_lbp(crop: Pixels) -> Vector:
    """Describe an aligned grey face, patch by patch, down each column of patches in turn."""
    grey = np.sqrt(crop.astype(np.float32) * 255)
    fine, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma) for sigma in _BAND_SIGMAS)
    band = fine - coarse
    gradients = gradient_histograms(band)
    gradients *= _HOG_WEIGHT / (gradients.sum(axis=2, keepdims=True) + _GRADIENT_FLOOR)
    patterns = [
        _patch_histograms(uniform_patterns(band, radius), PATTERNS) / (2 * CELL) ** 2
        for radius in RADII
    ]
    features: Vector = np.sqrt(np.concatenate([gradients, *patterns], axis=2)).ravel()
    features *= _face_emphasis(*crop.shape)
    return features


def feature_weights(mask: Matrix) -> Vector:
    """How much each feature counts, given how much each pixel of the crop does (0 to 1)."""
    areas = _patch_histograms(np.zeros(mask.shape, np.uint8), 1, mask)
    return np.repeat(areas / (2 * CELL) ** 2, PATCH_FEATURES)


def gradient_histograms(image: Matrix) -> Matrix:
    """(columns, rows, 8): each patch's total gradient magnitude in each 45 degrees."""
    across, down = (cv2.Sobel(image, cv2.CV_32F, x, 1 - x, ksize=1) for x in (1, 0))
    magnitude, degrees = cv2.cartToPolar(across, down, angleInDegrees=True)
    # Bins are centred on the axes, along which most of a face's edges run.
    direction = (degrees * (DIRECTIONS / 360) + 0.5).astype(np.uint8) % DIRECTIONS
    return _patch_histograms(direction, DIRECTIONS, magnitude)


def uniform_patterns(image: Matrix, radius: int) -> Pixels:
    """Each pixel's pattern of 8 neighbours: 0 to 57 if it is uniform, otherwise 58."""
    height, width = image.shape
    padded = cv2.copyMakeBorder(image, *(radius,) * 4, cv2.BORDER_REFLECT_101)
    centre = image + np.float32(_PATTERN_MARGIN)
    codes = np.zeros(image.shape, np.uint8)
    for top, left, blend in _neighbours(radius):
        plane = padded if blend is None else cv2.filter2D(padded, -1, blend, anchor=(0, 0))
        codes += codes
        codes += (plane[top : top + height, left : left + width] >= centre).view(np.uint8)
    return cv2.LUT(codes, _pattern_numbers())


@cache
def _face_emphasis(height: int, width: int) -> Vector:
    """Weights that fade from the face to the background and clothes, which an artist skimps."""
    down, across = np.indices((height, width)) + 0.5
    outward = ((across / width - 0.5) / 0.44) ** 2 + ((down / height - 0.53) / 0.47) ** 2
    return feature_weights(_BORDER_WEIGHT + (1 - _BORDER_WEIGHT) * np.exp(-(outward**2)))


@cache
def _neighbours(radius: int) -> list[tuple[int, int, Matrix | None]]:
    """Each neighbour's place in the padded image, and its bilinear weights if between pixels."""
    angles = np.arange(8) * np.pi / 4
    places = np.round(radius * (1 + np.column_stack([np.sin(angles), np.cos(angles)])), 6)
    return [
        (int(top), int(left), np.outer((1 - y, y), (1 - x, x)) if x else None)
        for (top, left), (y, x) in zip(*np.divmod(places, 1), strict=True)
    ]


@cache
def _pattern_numbers() -> Vector:
    codes = np.arange(256, dtype=np.uint8)
    uniform = np.bitwise_count(codes ^ (codes << 1 | codes >> 7)) <= 2
    return np.where(uniform, np.cumsum(uniform) - 1, PATTERNS - 1).astype(np.uint8)


@cache
def _cell_starts(columns: int, rows: int, bins: int) -> Matrix:
    """For each pixel, where its cell's histogram starts among those of all the cells."""
    down, across = np.indices((rows * CELL, columns * CELL)) // CELL
    starts: Matrix = (across * rows + down) * bins
    return starts


def _patch_histograms(labels: Pixels, bins: int, weights: Matrix | None = None) -> Matrix:
    """(columns, rows, bins), over the largest whole grid of cells in the middle of the image."""
    rows, columns = (side // CELL for side in labels.shape)
    top, left = (side % CELL // 2 for side in labels.shape)
    grid = np.s_[top : top + rows * CELL, left : left + columns * CELL]
    counts = np.bincount(
        (_cell_starts(columns, rows, bins) + labels[grid]).ravel(),
        None if weights is None else weights[grid].ravel(),
        columns * rows * bins,
    )
    cells = counts.astype(np.float32).reshape(columns, rows, bins)
    pairs = cells[:-1] + cells[1:]
    return pairs[:, :-1] + pairs[:, 1:]
