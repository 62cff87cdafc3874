"""The bare head that every face is laid on: skull, ears, neck and shirt, in even studio light."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sketchdesk.composites.frame import (
    ACROSS,
    DOWN,
    REFERENCE,
    blur,
    both_sides,
    filled,
    rounded,
    spot,
    step,
)
from sketchdesk.core.arrays import Matrix
from sketchdesk.imaging import landmarks

WALL = 0.92
SKULL = np.array([1.11, 1.27, 1.45])
"""Half its width, height and depth."""
SKULL_CENTRE = np.array([0, -0.42, 0])

# The right halves of outlines. These and the shades below were set by eye.
_EAR = (
    (1.0, 0.15), (1.11, -0.03), (1.21, -0.09), (1.28, 0.03), (1.265, 0.27), (1.19, 0.5),
    (1.15, 0.72), (1.06, 0.77), (0.95, 0.6),
)  # fmt: skip
_EAR_GROOVE = ((1.09, 0.2), (1.13, 0.05), (1.2, -0.02), (1.23, 0.08), (1.215, 0.27), (1.17, 0.42))
_EAR_RIDGE = ((1.16, 0.08), (1.19, 0.2), (1.17, 0.37), (1.11, 0.52))
_NECK = ((0.84, 0.8), (0.8, 1.3), (0.76, 1.65), (0.82, 1.95), (1.1, 2.1), (1.1, 3))
_SHIRT = (
    (0.0, 2.46), (0.42, 2.38), (0.74, 2.1), (0.8, 1.8), (0.83, 1.78), (1.02, 1.93), (1.6, 2.15),
    (2.4, 2.45), (2.4, 3.2),
)  # fmt: skip
_COLLAR = ((0, 2.58), (0.48, 2.5), (0.86, 2.17), (0.94, 1.9))


@dataclass(frozen=True, eq=False)
class Figure:
    skin: Matrix
    """The light on the skin, to be multiplied by its tone. 0 elsewhere."""
    rest: Matrix
    """The shirt and the wall. 0 on the skin."""
    head: Matrix
    ears: Matrix
    body: Matrix
    """These three are 1 where they stand in front of what hangs behind."""


def _pair(points: tuple[tuple[float, float], ...], *, closed: bool) -> list[Matrix]:
    curve = rounded(points, closed=closed)
    return [curve, curve * (-1, 1)]


def _depth(mask: Matrix) -> Matrix:
    """How far inside its edge each pixel lies, in pixels."""
    return blur(cv2.distanceTransform((mask > 0.5).astype(np.uint8), cv2.DIST_L2, 5), 2)


def _line(points: tuple[tuple[float, float], ...], width: float) -> Matrix:
    return blur(filled(*_pair(points, closed=False), line=width), 1.1)


@cache
def figure() -> Figure:
    turn = np.linspace(np.pi + 0.1, 2 * np.pi - 0.1, 15)
    dome = np.column_stack([np.cos(turn), np.sin(turn)])
    dome = np.sign(dome) * np.abs(dome) ** 0.9 * SKULL[:2] + SKULL_CENTRE[:2]
    head = blur(filled(rounded(np.vstack([REFERENCE[landmarks.JAW], dome]))), 0.6)
    # The sides turn away from the light sooner than the chin and the crown do.
    sides = 0.55 + 0.45 * step(np.abs(ACROSS) - 0.6, 0.9)
    face = 1 - sides * (0.3 * np.exp(-_depth(head) / 26) + 0.2 * np.exp(-_depth(head) / 7))
    face *= 1 + 0.12 * spot(0.12, -0.85, 0.6, 0.42) - 0.1 * step(DOWN - 1.2, 1.3)

    ears = blur(filled(*_pair(_EAR, closed=True)), 0.6)
    ear = 0.82 - 0.5 * spot(1.1, 0.33, 0.055, 0.13) - 0.3 * np.exp(-_depth(ears) / 1.2)
    ear += 0.14 * _line(_EAR_RIDGE, 0.03) - 0.42 * _line(_EAR_GROOVE, 0.022)
    ear *= (1 - 0.6 * blur(head, 2)) * (1 + 0.2 * spot(1.12, 0.63, 0.04, 0.07))

    shirt = blur(filled(rounded(both_sides(_SHIRT))), 0.8)
    weave = blur(np.random.default_rng(0).standard_normal(head.shape, np.float32), 0.7)
    cloth = (0.3 + 0.02 * weave) * (1 - 0.3 * _line(_COLLAR, 0.02))
    cloth *= 1 - 0.25 * np.exp(-_depth(shirt) / 5)

    neck = blur(filled(rounded(both_sides(_NECK))), 0.9)
    throat = 0.9 - 0.36 * np.minimum(np.abs(ACROSS) / 0.8, 1) ** 2.5
    throat = throat - 0.06 * spot(0.28, 2.1, 0.12, 0.35) + 0.04 * spot(0, 2.08, 0.12, 0.1)
    throat *= (1 - 0.4 * blur(np.roll(head, 12, axis=0), 8)) * (1 - 0.2 * blur(head, 2))
    throat *= 1 - 0.45 * blur(shirt, 3)

    skin, rest = np.zeros_like(head), np.full_like(head, WALL)
    layers = (neck, throat, 0), (shirt, 0, cloth), (ears, ear, 0), (head, face, 0)
    for mask, on_skin, on_rest in layers:
        skin += mask * (on_skin - skin)
        rest += mask * (on_rest - rest)
    return Figure(skin, rest, head, ears, np.maximum(neck, shirt))
