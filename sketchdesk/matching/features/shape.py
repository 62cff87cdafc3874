"""Take a face's shape out of its picture, so that the same feature lies in the same cell."""

from functools import cache

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.parsing import mean_landmarks

_STEP = 4
_NEAR, _FAR, _SLACK = 14, 35, 0.3
"""How many pixels a landmark's pull reaches, and how loosely each is followed."""
_PLACES = np.dstack(np.meshgrid(range(HEAD.width), range(HEAD.height))).astype(np.float32)


def to_mean_shape(crop: Pixels, landmarks: Points) -> Pixels:
    """The target never changes, so unlike `warp_by_points` this is one small product."""
    coarse = _pulls() @ (landmarks - mean_landmarks()).astype(np.float32)
    flow = cv2.resize(coarse.reshape(HEAD.height // _STEP, -1, 2), (HEAD.width, HEAD.height))
    return cv2.remap(crop, flow + _PLACES, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE)


@cache
def _pulls() -> Matrix:
    """(grid points, landmarks): Gaussian-process interpolation. The inner lips would tear."""
    used = np.setdiff1d(np.arange(marks.COUNT), marks.INNER_LIPS)
    knots = mean_landmarks()[used]

    def kernel(points: Points) -> Matrix:
        squares = np.square(points[:, None] - knots).sum(axis=2)
        near: Matrix = np.exp(-squares / (2 * _NEAR**2)) + np.exp(-squares / (2 * _FAR**2)) / 2
        return near

    grid = _PLACES[::_STEP, ::_STEP].reshape(-1, 2) + (_STEP - 1) / 2
    pulls = np.zeros((len(grid), marks.COUNT), np.float32)
    pulls[:, used] = kernel(grid) @ np.linalg.inv(kernel(knots) + _SLACK * np.eye(len(used)))
    return pulls
