"""Straighten a phone's photo of a page."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.errors import InputError
from sketchdesk.imaging.decoding import to_grey

_VIEW = 320
_LEAST_SHARE, _LEAST_SIDE = 0.1, 16
_PAPER = 248


def find_page(pixels: Pixels) -> Points | None:
    """The corners of the largest four-sided thing that is lighter than its surroundings."""
    height, width = pixels.shape[:2]
    scale = min(_VIEW / max(height, width), 1)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    small = cv2.medianBlur(cv2.resize(to_grey(pixels), size, interpolation=cv2.INTER_AREA), 5)
    light = cv2.threshold(small, 0, 1, cv2.THRESH_OTSU)[1]
    outlines = cv2.findContours(light, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
    if not outlines:
        return None
    hull = cv2.convexHull(max(outlines, key=cv2.contourArea))
    if len(hull) < 4 or not _LEAST_SHARE < cv2.contourArea(hull) / small.size < 0.95:
        return None
    corners = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(4, 2)
    return _clockwise(np.clip((corners + 0.5) / scale - 0.5, 0, (width - 1, height - 1)))


def checked_corners(corners: Points, shape: tuple[int, ...]) -> Points:
    """Clockwise from the top left. They may lie a little outside the picture."""
    if corners.shape != (4, 2) or not (np.abs(corners / shape[1::-1] - 0.5) < 1).all():
        raise InputError("a page needs four corners on the picture")
    corners = _clockwise(corners).astype(np.float32)
    if _sides(corners).min() < _LEAST_SIDE or not cv2.isContourConvex(corners):
        raise InputError("these four points are not the corners of a page")
    return corners


def straightened(pixels: Pixels, corners: Points) -> Pixels:
    """The page between four corners, given in any order, as if scanned: square and evenly lit."""
    corners = checked_corners(corners, pixels.shape)
    top, right, bottom, left = _sides(corners)
    width, height = round((top + bottom) / 2), round((left + right) / 2)
    square = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * (width - 1, height - 1)
    view = cv2.getPerspectiveTransform(corners, square.astype(np.float32))
    page = cv2.warpPerspective(pixels, view, (width, height), borderMode=cv2.BORDER_REPLICATE)
    return cv2.divide(page, cv2.resize(_lighting(page), (width, height)), None, _PAPER, cv2.CV_8U)


def _sides(corners: Points) -> Vector:
    return np.asarray(np.linalg.norm(np.roll(corners, -1, axis=0) - corners, axis=1))


def _clockwise(corners: Points) -> Points:
    """From the top left."""
    across, down = (corners - corners.mean(axis=0)).T
    return corners[np.argsort(np.arctan2(down, across))]


def _lighting(page: Pixels, side: int = 32) -> Matrix:
    """A smooth surface through the bare paper: fitted, then fitted again without the drawing."""
    small = cv2.resize(page, (side, side), interpolation=cv2.INTER_AREA)
    x, y = (axis.ravel() for axis in np.meshgrid(*[np.linspace(-1, 1, side)] * 2))
    terms = np.column_stack([np.ones_like(x), x, y, x * y, x * x, y * y])
    levels, is_paper = small.reshape(side * side, -1), np.ones(side * side, bool)
    for _ in range(5):
        fitted = terms @ np.linalg.lstsq(terms[is_paper], levels[is_paper], rcond=None)[0]
        is_paper = levels.mean(axis=1) >= 0.97 * fitted.mean(axis=1)
    return np.asarray(np.maximum(fitted, 16).reshape(small.shape), np.float32)
