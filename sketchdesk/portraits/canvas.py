"""A surface to paint on in millimetres, with soft-edged shapes and strands."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import ArrayLike

from sketchdesk.core.arrays import Matrix, Points, Vector
from sketchdesk.portraits.curves import monotone_cubic

LEFT, TOP, RIGHT, BOTTOM = -160, -176, 160, 216
_STRAND_TONES = 12
_SUBPIXEL_BITS = 4


def ramp(distance: Any, softness: float | Matrix = 1) -> Matrix:
    """0 where `distance` is negative and 1 where positive, over an edge `softness` wide."""
    edge: Matrix = np.clip(distance / softness + 0.5, 0, 1)
    return edge


def bell(distance: Any, width: Any) -> Matrix:
    # The cap keeps tails out of the denormal range, where arithmetic is slow.
    curve: Matrix = np.exp(-np.minimum((distance / width) ** 2, 20))
    return curve


def blur(image: Matrix, sigma: float) -> Matrix:
    if sigma < 2.5:
        return cv2.GaussianBlur(image, (0, 0), sigma)
    box = (2 * round(sigma * 1.2) + 1,) * 2
    return cv2.blur(cv2.blur(image, box), box)


def profile(at: Matrix, *knots: tuple[float, float]) -> Matrix:
    """A smooth curve through (position, value) knots, level beyond the ends."""
    positions, values = zip(*knots, strict=True)
    curve = monotone_cubic(positions, values, np.clip(at, positions[0], positions[-1]))
    return np.asarray(curve, np.float32)


def tint(colour: ArrayLike) -> Matrix:
    return np.asarray(colour, np.float32).reshape(3, 1, 1)


@dataclass
class Canvas:
    """One pixel is one millimetre. `x` is a row and `y` a column, so that they broadcast."""

    x: Matrix
    y: Matrix
    rgb: Matrix
    """(3, H, W), from 0 to 1."""

    @classmethod
    def blank(cls) -> "Canvas":
        y, x = np.ogrid[TOP:BOTTOM, LEFT:RIGHT]
        rgb = np.ones((3, y.size, x.size), np.float32)
        return cls(x.astype(np.float32), y.astype(np.float32), rgb)

    @property
    def side(self) -> Matrix:
        """The distance from the midline: what is drawn with it appears on both sides."""
        return np.abs(self.x)

    @property
    def origin(self) -> Vector:
        return np.array([self.x[0, 0], self.y[0, 0]])

    def part(self, reach: float, top: float, bottom: float) -> "Canvas":
        """A view of the strip within `reach` of the midline."""
        columns = slice(*np.searchsorted(self.x[0], (-reach, reach)))
        rows = slice(*np.searchsorted(self.y[:, 0], (top, bottom)))
        return Canvas(self.x[:, columns], self.y[rows], self.rgb[:, rows, columns])

    def paint(self, cover: Matrix, colour: Matrix) -> None:
        self.rgb += (colour - self.rgb) * cover

    def shade(self, amount: Matrix) -> None:
        """Darken as skin does, keeping more of the red."""
        self.rgb *= 1 - amount * tint((0.86, 1, 1.03))

    def spots(self, *spots: tuple[float, float, float, float, float]) -> Matrix:
        """The sum of mirrored soft spots, each (x, y, width, height, strength)."""
        x, y, width, height, strength = np.array(spots, np.float32).T
        across = bell(self.x.T - x, width) + bell(self.x.T + x, width) * (x != 0)
        total: Matrix = (bell(self.y - y, height) * strength) @ across.T
        return total

    def polygon(self, corners: ArrayLike) -> Matrix:
        cover = np.zeros(self.rgb.shape[1:], np.uint8)
        cv2.fillPoly(cover, [self._fixed(np.asarray(corners))], (255,), cv2.LINE_AA, _SUBPIXEL_BITS)
        return cover / np.float32(255)

    def strands(self, curves: Points) -> tuple[Matrix, Matrix]:
        """The cover of (N, K, 2) curves, and their tone: later ones lie on top and are lighter."""
        layers = np.zeros((*self.rgb.shape[1:], 3), np.uint8)
        for index, group in enumerate(np.array_split(self._fixed(curves), _STRAND_TONES)):
            colour = (255, 255 * index / _STRAND_TONES, 0)
            cv2.polylines(layers, list(group), False, colour, 1, cv2.LINE_AA, _SUBPIXEL_BITS)
        return layers[..., 0] / np.float32(255), layers[..., 1] / np.float32(255)

    def _fixed(self, points: Points) -> Points:
        fixed: Points = ((points - self.origin) * 2**_SUBPIXEL_BITS).astype(np.int32)
        return fixed


def lighting(height: Matrix, light: float) -> Matrix:
    """The cosine between a height field's normal and a key light above the camera."""
    across, down = (cv2.Sobel(height, cv2.CV_32F, x, 1 - x, scale=1 / 8) for x in (1, 0))
    x, y, z = (np.array([0.5 * light, -0.42, 1]) / np.hypot(0.5 * light, 1.085)).tolist()
    cosine: Matrix = (z - x * across - y * down) / np.sqrt(1 + across**2 + down**2)
    return np.maximum(cosine, 0)
