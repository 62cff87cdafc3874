"""Two curves through knots. They equal SciPy's, which would add 140 MB to an installation."""

import numpy as np
from numpy.typing import ArrayLike

from sketchdesk.core.arrays import Matrix, Points, Vector


def quadratic_spline(knots: ArrayLike, at: Vector) -> Points:
    """Through three or more points, which lie evenly from 0 to 1."""
    points = np.asarray(knots, float)
    places = np.linspace(0, 1, len(points))
    joins = (places[1:-2] + places[2:-1]) / 2

    def basis(steps: Vector) -> Matrix:
        beyond = np.maximum(steps[:, None] - joins, 0)
        return np.column_stack([np.ones(len(steps)), steps, steps**2, beyond**2])

    return np.asarray(basis(at) @ np.linalg.solve(basis(places), points))


def monotone_cubic(positions: ArrayLike, values: ArrayLike, at: Matrix) -> Matrix:
    """It never overshoots a knot (Fritsch and Butland, 1984). `at` lies within the positions."""
    xs, ys = np.asarray(positions, float), np.asarray(values, float)
    widths = np.diff(xs)
    chords = np.diff(ys) / widths
    slopes = _slopes(widths, chords)
    piece = np.clip(np.searchsorted(xs, at, "right") - 1, 0, len(widths) - 1)
    left, right, chord = slopes[piece], slopes[piece + 1], chords[piece]
    step = (at - xs[piece]) / widths[piece]
    bend = 3 * chord - 2 * left - right + step * (left + right - 2 * chord)
    return np.asarray(ys[piece] + (at - xs[piece]) * (left + step * bend))


def _slopes(widths: Vector, chords: Vector) -> Vector:
    if len(chords) == 1:
        return np.repeat(chords, 2)
    before, after = 2 * widths[1:] + widths[:-1], widths[1:] + 2 * widths[:-1]
    products = chords[:-1] * chords[1:]
    sums = np.where(products > 0, before * chords[1:] + after * chords[:-1], np.inf)
    ends = _end_slope(widths, chords), _end_slope(widths[::-1], chords[::-1])
    return np.hstack([ends[0], (before + after) * products / sums, ends[1]])


def _end_slope(widths: Vector, chords: Vector) -> float:
    slope = chords[0] + widths[0] * (chords[0] - chords[1]) / (widths[0] + widths[1])
    return float(np.median([0, slope, 3 * chords[0]]))
