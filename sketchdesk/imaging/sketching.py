"""Turn a photo into a sketch in a random style, for training, calibration and the demo."""

from collections.abc import Callable

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.imaging.alignment import HEAD, affine_between, face_size

# A style maps brightness (0 to 1) and the stroke width in pixels to the amount of ink (0 to 1).
Style = Callable[[Matrix, float, Generator], Matrix]


def _blur(image: Matrix, sigma: float) -> Matrix:
    return cv2.GaussianBlur(image, (0, 0), sigma)


def _valleys(tone: Matrix, sigma: float, ratio: float) -> Matrix:
    """How much darker each place is than its surroundings, with the strong ones near 1."""
    wide = _blur(tone, sigma * ratio)
    depth = np.maximum((wide - _blur(tone, sigma)) / (wide + 0.15), 0)
    scaled: Matrix = depth / np.float32(np.percentile(depth[::3, ::3], 96) + 1e-3)
    return scaled


def _hatching(shape: tuple[int, ...], rng: Generator) -> Matrix:
    stroke = np.zeros((9, 9), np.float32)
    lean = int(rng.integers(0, 9))
    cv2.line(stroke, (lean, 0), (8 - lean, 8), (1 / 3,))
    return cv2.filter2D(rng.standard_normal(shape, np.float32), -1, stroke)


def pencil(tone: Matrix, width: float, rng: Generator) -> Matrix:
    lines = _valleys(tone, width * rng.uniform(0.5, 0.9), rng.uniform(2.5, 5))
    shade = np.clip(1 - tone / rng.uniform(0.45, 0.9), 0, 1) * rng.uniform(0.1, 0.7)
    grain = 1 + rng.uniform(0.1, 0.45) * _hatching(tone.shape, rng)
    ink: Matrix = (lines * rng.uniform(0.4, 0.8) + shade) * grain
    return ink


def shaded(tone: Matrix, width: float, rng: Generator) -> Matrix:
    """A finished portrait: firm lines, and tone built up by hatching."""
    lines = _valleys(tone, width * rng.uniform(0.5, 0.8), rng.uniform(2, 3.5))
    shade = np.clip(1 - _blur(tone, width) / rng.uniform(0.85, 1.05), 0, 1) ** rng.uniform(0.9, 1.6)
    grain = 1 + rng.uniform(0.1, 0.3) * _hatching(tone.shape, rng)
    ink: Matrix = shade * grain * rng.uniform(0.5, 1) + np.square(lines) * rng.uniform(0.3, 0.6)
    return ink


def charcoal(tone: Matrix, width: float, rng: Generator) -> Matrix:
    lines = _valleys(tone, width * rng.uniform(0.8, 1.3), 1.7)
    shade = np.clip(1 - tone / rng.uniform(0.2, 0.55), 0, 1) * rng.uniform(0, 1.2)
    pressure = lines + shade + rng.uniform(0.03, 0.2) * _hatching(tone.shape, rng)
    return np.clip(
        (pressure - rng.uniform(0.2, 0.45)) * rng.uniform(1.5, 5), 0, rng.uniform(0.7, 1)
    )


def outline(tone: Matrix, width: float, rng: Generator) -> Matrix:
    smooth = _blur(np.sqrt(tone), width * rng.uniform(0.9, 1.5))
    dx, dy = ((cv2.Sobel(smooth, cv2.CV_32F, x, 1 - x) * 1000).astype(np.int16) for x in (1, 0))
    strong = np.percentile(np.abs(dx[::3, ::3]) + np.abs(dy[::3, ::3]), rng.uniform(76, 92))
    edges = cv2.Canny(dx, dy, float(strong) * 0.55, float(strong)).astype(np.float32) / 255
    creases = np.clip(_valleys(tone, width * 0.8, 1.7) - 0.6, 0, 0.7)
    ink: Matrix = (_blur(edges, width * rng.uniform(0.4, 0.7)) + creases * rng.uniform(0, 1)) * (
        rng.uniform(0.5, 1.3)
    )
    return ink


def composite(tone: Matrix, width: float, rng: Generator) -> Matrix:
    """The smooth, evenly lit look of composite software."""
    even = tone / (_blur(tone, width * 9) * 0.6 + 0.4)
    smooth = cv2.bilateralFilter(even, 7, rng.uniform(0.1, 0.3), width * 2)
    lines = _valleys(smooth, width * 0.7, 2) * rng.uniform(0.1, 0.4)
    shade: Matrix = np.clip(1 - smooth * rng.uniform(0.85, 1.15), 0, 1) * rng.uniform(0.6, 1)
    shade += lines
    return shade


STYLES: tuple[Style, ...] = (pencil, shaded, charcoal, outline, composite)


def _head_mask(shape: tuple[int, ...], points: Points, slack: float) -> Matrix:
    """1 over the head and shoulders, fading to 0: an artist leaves the background out."""
    mask = np.zeros((HEAD.height // 2, HEAD.width // 2), np.float32)
    cv2.ellipse(mask, (34, 37), (round(27 * slack), round(35 * slack)), 0, 0, 360, (1,), -1)
    cv2.ellipse(mask, (34, 84), (40, 20), 0, 0, 360, (1,), -1)
    to_image = affine_between(HEAD.scaled(0.5).anchors, points)
    return cv2.warpAffine(
        _blur(mask, 1.5), to_image, (shape[1], shape[0]), borderMode=cv2.BORDER_REPLICATE
    )


def draw_sketch(grey: Pixels, points: Points, rng: Generator, style: Style | None = None) -> Pixels:
    """Redraw a photo stroke for stroke, so that its eye and mouth points still hold."""
    style = style or STYLES[rng.integers(len(STYLES))]
    size = face_size(points)
    x, y = points.mean(axis=0)
    skin = np.percentile(cv2.getRectSubPix(grey, (round(size) + 1,) * 2, (x, y)), 75) + 8
    tone = np.minimum(grey.astype(np.float32) * np.float32(0.9 / skin), 1.1)
    ink = np.clip(style(tone, max(size / HEAD.eye_gap, 0.7), rng), 0, 1)
    ink *= _head_mask(grey.shape, points, rng.uniform(0.95, 1.25))
    return np.asarray(rng.uniform(238, 255) * (1 - ink), np.uint8)


def distort(image: Pixels, amount: float, rng: Generator, *, knots: int = 5) -> Pixels:
    """Push the features about smoothly by some `amount` pixels, as an artist's eye does."""
    height, width = image.shape[:2]
    coarse = rng.standard_normal((knots + 1, knots, 2), np.float32) * np.float32(amount)
    flow = cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC)
    across = flow[..., 0] + np.arange(width, dtype=np.float32)
    down = flow[..., 1] + np.arange(height, dtype=np.float32)[:, None]
    return cv2.remap(image, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
