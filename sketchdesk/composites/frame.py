"""The picture that a composite is painted in, before it is bent to its own shape.

Lengths are in eye gaps from the point between the eyes, with `ACROSS` right and `DOWN` down.
"""

from functools import cache
from typing import Any

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Points
from sketchdesk.imaging import landmarks
from sketchdesk.imaging.alignment import HEAD, Frame
from sketchdesk.imaging.parsing import mean_landmarks
from sketchdesk.imaging.warping import thin_plate

FRAME = Frame(320, 400, 84, 188, 92)
SIZE = FRAME.width, FRAME.height
ORIGIN = FRAME.anchors[:2].mean(axis=0)
ACROSS = ((np.arange(FRAME.width) - ORIGIN[0]) / FRAME.eye_gap).astype(np.float32)[None]
DOWN = ((np.arange(FRAME.height) - ORIGIN[1]) / FRAME.eye_gap).astype(np.float32)[:, None]
FACE = np.s_[108:348, 60:260]
"""The box that holds what is learned from photos: from the forehead to the chin."""
HALF = (240, 100)
"""Its left half, which is all that a symmetric face needs."""
_COARSE = 4
_CLOSED_LIPS = 0.3
_STIFFNESS = 0.00068
"""Closed lips put two points in one place, which an exact fit could not part."""
_PINS = np.array([(-2.6, 2.9), (0, 3.1), (2.6, 2.9), (-3, -2.6), (0, -3.2), (3, -2.6)])


def to_pixels(places: Any) -> Points:
    pixels: Points = np.asarray(places) * FRAME.eye_gap + ORIGIN
    return pixels


def mirrored(shape: Points) -> Points:
    flipped: Points = shape[..., landmarks.MIRRORED, :] * (-1, 1)
    return flipped


def _reference() -> Points:
    shape = (mean_landmarks() - HEAD.anchors[:2].mean(axis=0)) / HEAD.eye_gap
    upper, lower = landmarks.INNER_LIPS[1:10], landmarks.INNER_LIPS[:10:-1]
    closing = (shape[lower] - shape[upper]) * (1 - _CLOSED_LIPS) / 2
    shape[upper] += closing
    shape[lower] -= closing
    return np.asarray((shape + mirrored(shape)) / 2)


REFERENCE = _reference()
"""The landmarks of the average face, with its lips closed."""


def whole(half: Matrix) -> Matrix:
    return np.concatenate([half, half[..., ::-1]], axis=-1)


def step(distance: Any, softness: Any) -> Matrix:
    """0 where `distance` is negative and 1 where it is positive, over a smooth edge."""
    share = np.clip(distance / softness + 0.5, 0, 1)
    return np.asarray(share * share * (3 - 2 * share), np.float32)


def spot(x: float, y: float, wide: float, high: float) -> Matrix:
    """A soft spot on each side of the face."""
    across = np.exp(-np.minimum(((np.abs(ACROSS) - x) / wide) ** 2, 20))
    return np.asarray(across * np.exp(-np.minimum(((DOWN - y) / high) ** 2, 20)), np.float32)


def blur(image: Matrix, sigma: float) -> Matrix:
    if sigma < 4:
        return cv2.GaussianBlur(image, (0, 0), sigma)
    box = (2 * round(sigma) - 1,) * 2
    return cv2.blur(cv2.blur(cv2.blur(image, box), box), box)


def rounded(corners: Any, *, closed: bool = True) -> Points:
    """A smooth curve near the corners of a polygon (Chaikin's corner cutting)."""
    curve = np.asarray(corners, float)
    for _ in range(3):
        ahead = np.roll(curve, -1, axis=0)
        cut = np.stack([0.75 * curve + 0.25 * ahead, 0.25 * curve + 0.75 * ahead], 1).reshape(-1, 2)
        curve = cut if closed else np.vstack([curve[0], cut[:-2], curve[-1]])
    return curve


def both_sides(right: Any) -> Points:
    """A closed outline from its right half."""
    return np.vstack([right, np.asarray(right)[::-1] * (-1, 1)])


def filled(*outlines: Points, line: float = 0) -> Matrix:
    """1 inside the outlines; or, given a `line`'s thickness, along them."""
    fine = 3
    canvas = np.zeros((FRAME.height * fine, FRAME.width * fine), np.uint8)
    paths = [
        np.round(((to_pixels(one) + 0.5) * fine - 0.5) * 8).astype(np.int32) for one in outlines
    ]
    if line:
        thickness = max(round(line * FRAME.eye_gap * fine), 1)
        cv2.polylines(canvas, paths, False, (255,), thickness, shift=3)
    else:
        cv2.fillPoly(canvas, paths, (255,), shift=3)
    return cv2.resize(canvas, SIZE, interpolation=cv2.INTER_AREA).astype(np.float32) / 255


@cache
def _coarse_grid() -> Matrix:
    x, y = ((np.arange(side // _COARSE) + 0.5) * _COARSE - 0.5 for side in SIZE)
    return np.stack(np.meshgrid(x, y), axis=-1).astype(np.float32)


@cache
def _pull() -> Matrix:
    """(grid, landmarks): how far a thin plate moves at each place when a landmark moves."""
    held = np.vstack([REFERENCE, _PINS])
    plate = thin_plate(held, np.eye(len(held))[:, : len(REFERENCE)], stiffness=_STIFFNESS)
    places = (_coarse_grid().reshape(-1, 2) - ORIGIN) / FRAME.eye_gap
    return np.asfortranarray(plate(places), np.float32)


def _moves(shape: Points) -> Matrix:
    offsets = ((shape - REFERENCE) * FRAME.eye_gap).astype(np.float32)
    return np.stack([_pull() @ one for one in offsets.T.copy()], -1).reshape(_coarse_grid().shape)


@cache
def _grid() -> Matrix:
    return np.stack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in SIZE)), axis=-1)


def places_in(shape: Points) -> Matrix:
    """For each pixel of the reference face, where it lies in a face of this shape."""
    return np.asarray(_grid() + cv2.resize(_moves(shape), SIZE))


def origins(shape: Points) -> Matrix:
    """For each pixel of a face of this shape, where it lies in the reference face."""
    moves = back = _moves(shape)
    for _ in range(4):  # the inverse of a small, smooth movement, by fixed-point iteration
        back = resample(moves, (_coarse_grid() - back + 0.5) / _COARSE - 0.5)
    return np.asarray(_grid() - cv2.resize(back, SIZE))


def resample(picture: Matrix, places: Matrix) -> Matrix:
    moved: Matrix = cv2.remap(
        picture, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE
    )
    return moved
