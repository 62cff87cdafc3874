"""Paint thousands of hairs, the nearest on top, as a layer that can take any tone."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.composites.frame import FRAME, SIZE, blur, to_pixels
from sketchdesk.core.arrays import Matrix

_FINE = 2
"""Hairs are painted at this many times the picture's size, so each is half a pixel wide."""
_LEVELS = 255


@dataclass(frozen=True, eq=False)
class Layer:
    cover: Matrix
    shade: Matrix
    """Times the cover, as is `shine`. About 1 on hair that faces the light."""
    shine: Matrix
    shadow: Matrix
    """The share of the light that still reaches the skin."""

    def softened(self, sigma: float) -> "Layer":
        cover, shade, shine = (blur(one, sigma) for one in (self.cover, self.shade, self.shine))
        return Layer(cover, shade, shine, self.shadow)

    def over(self, picture: Matrix, tone: float) -> Matrix:
        """Dark hair shows by its shine, and fair hair by its shade."""
        hair = self.shade * np.float32(tone) + self.shine * np.float32(0.14 + 0.05 * tone)
        return np.asarray(picture * self.shadow * (1 - self.cover) + hair)


def paint(
    places: Matrix, shade: Matrix, shine: Matrix, behind: Matrix
) -> tuple[Matrix, Matrix, Matrix, Matrix]:
    """Cover, shade, shine and depth at twice the size, from points (N, 3) along the hairs.

    What is farther than `behind`, a depth for each pixel, is hidden.
    """
    width, height = FRAME.width * _FINE, FRAME.height * _FINE
    x, y = ((to_pixels(places[:, :2]) + 0.5) * _FINE).astype(np.int32).T
    shown = (x >= 0) & (x < width) & (y >= 0) & (y < height)
    shown[shown] = places[shown, 2] > behind[y[shown] // _FINE, x[shown] // _FINE]
    # One number holds a point's depth above its tones, so the greatest is the nearest.
    packed = ((places[:, 2] + 4) * 2000).astype(np.int32) << 16
    packed |= (np.clip(shade / 2, 0, 1) * _LEVELS).astype(np.int32) << 8
    packed |= (np.clip(shine / 2, 0, 1) * _LEVELS).astype(np.int32)
    nearest = np.zeros(width * height, np.int32)
    np.maximum.at(nearest, (y * width + x)[shown], packed[shown])
    top = nearest.reshape(height, width)
    planes = (
        top > 0,
        (top >> 8 & 255) * (2 / _LEVELS),
        (top & 255) * (2 / _LEVELS),
        (top >> 16) / 2000,
    )
    cover, shade, shine, depth = (
        cv2.resize(one.astype(np.float32), SIZE, interpolation=cv2.INTER_AREA) for one in planes
    )
    return cover, shade, shine, depth


def densely(paths: Matrix, points: int) -> Matrix:
    """(N, K, C) as (N, points, C), by straight lines."""
    return cv2.resize(paths.astype(np.float32), (points, len(paths))).reshape(
        len(paths), points, -1
    )
