"""Find and remove the printed lines of ruled or squared paper."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels
from sketchdesk.imaging.decoding import to_grey

_VIEW, _STRIPS = 640, 32
"""Lines are sought in a view this high, cut into this many upright strips."""
_THICKEST = 7
_MOST_SLOPE = 0.4
_LEAST_DEPTH, _FEWEST_LINES, _MOST_UNEVENNESS = 0.025, 6, 0.12
"""Lines this much darker than the paper, across most of the page and evenly spaced, are printed.

Chosen on the training sketches, of which none passes for ruled: see `benchmarks.parsing`.
"""
_LEAST_SPAN = 0.3
"""Of the page. Strands of long hair are evenly spaced too, but only in a narrow band."""


def without_rules(pixels: Pixels) -> Pixels:
    """The same array if the paper is plain."""
    across = _without_rows(pixels)
    turned = cv2.transpose(across)
    down = _without_rows(turned)
    return across if down is turned else cv2.transpose(down)


def _without_rows(pixels: Pixels) -> Pixels:
    height, width = pixels.shape[:2]
    slope = _slope_of_lines(to_grey(pixels)) if min(height, width) >= 2 * _STRIPS else None
    if slope is None:
        return pixels
    thickest = max(round(_THICKEST * height / _VIEW), _THICKEST) | 1
    shear = np.array([[1, 0, 0], [-slope, 1, max(slope, 0) * width]])
    size = (width, height + round(abs(slope) * width))
    level = cv2.warpAffine(pixels, shear, size, borderMode=cv2.BORDER_REFLECT)
    depths = _depths(cv2.resize(level, (_STRIPS, size[1]), interpolation=cv2.INTER_AREA), thickest)
    # A median along each line, over half the page, follows a curl and ignores the pencil.
    lines = cv2.merge([_running_median(one) for one in cv2.split(depths)])
    rows = np.median(lines.reshape(size[1], -1), axis=1)
    lines[cv2.dilate(rows, np.ones(3)).ravel() < 0.2 * np.percentile(rows, 99)] = 0
    if abs(slope) * width > 1:  # a slanted line falls differently on each column's pixels
        lines = cv2.dilate(lines, np.ones(3)) * 1.1
    back = cv2.invertAffineTransform(shear)
    ink = cv2.warpAffine(cv2.resize(lines, size), back, (width, height))
    cleared = cv2.divide(pixels, np.maximum(1 - ink, 0.05), dtype=cv2.CV_8U)
    # Black lines leave nothing to divide, and no line may come out lighter than its sides.
    sides = _closed(pixels, thickest)
    return np.where(ink > 0.6, sides, np.minimum(cleared, sides))


def _running_median(depths: Matrix) -> Matrix:
    padded = np.pad(depths, ((0, 0), (_STRIPS // 4,) * 2), mode="reflect")
    windows = np.lib.stride_tricks.sliding_window_view(padded, _STRIPS // 2 + 1, axis=1)
    return np.sort(windows)[..., _STRIPS // 4]


def _closed(pixels: Pixels, thickest: int) -> Pixels:
    return cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones((thickest, 1), np.uint8))


def _depths(strips: Pixels, thickest: int) -> Matrix:
    """How much darker each row is than those above and below, as a share."""
    paper = _closed(strips, thickest)
    return np.asarray((paper - strips) / (paper + np.float32(1)))


def _slope_of_lines(grey: Pixels) -> float | None:
    height, width = grey.shape
    rows = min(height, _VIEW)
    strips = cv2.resize(grey, (_STRIPS, rows), interpolation=cv2.INTER_AREA)
    depths = _depths(strips, _THICKEST)
    spectra = np.fft.rfft(depths, axis=0)
    pitch = width / _STRIPS * rows / height
    reach = round(16 * pitch * _MOST_SLOPE)
    shifts = np.arange(-reach, reach + 1)

    def likeness(apart: int) -> Matrix:
        products = (spectra[:, apart:] * spectra[:, :-apart].conj()).sum(axis=1)
        return np.asarray(np.fft.irfft(products, 16 // apart * rows)[shifts % (16 // apart * rows)])

    # Each strip is most like a later one when shifted by the lines' slope. The fourth gives that
    # exactly, and the next keeps one line from being taken for its neighbour.
    peak = shifts[np.argmax(likeness(4) + likeness(1))]

    def profile(slope: float) -> Matrix:
        shear = np.array([[1, 0, 0], [-slope * pitch, 1, slope * pitch * _STRIPS / 2]])
        level = cv2.warpAffine(depths, shear, (_STRIPS, rows))
        return np.asarray(np.sort(level, axis=1)[:, _STRIPS * 2 // 5])

    slopes = [(peak + step / 3) / (16 * pitch) for step in (0, -1, 1, -2, 2)]
    slope = max(slopes, key=lambda slope: float(np.square(profile(slope)).sum()))
    depth = profile(slope)
    is_line = depth > max(_LEAST_DEPTH, 0.4 * np.percentile(depth, 98))  # not the page's black edge
    gaps = np.diff(np.flatnonzero(is_line[1:] > is_line[:-1]))
    if len(gaps) < _FEWEST_LINES - 1:
        return None
    usual = np.median(gaps)
    even = np.abs(gaps - usual) <= max(_MOST_UNEVENNESS * usual, 1)
    is_ruled = even.sum() >= max(_FEWEST_LINES - 1, 0.6 * len(gaps))
    return slope if is_ruled and gaps[even].sum() >= _LEAST_SPAN * rows else None
