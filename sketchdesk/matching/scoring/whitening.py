"""Adapt one kind of embedding to a gallery."""

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.matching.cca import leading_eigenvectors, unit_length

_PHOTOS_PER_DIRECTION = 8
_SPARE_DIRECTIONS, _ROUNDS = 8, 4
"""Of the subspace iteration, which is far quicker than finding every direction."""


class Whitening:
    """Takes out what a gallery's photos share, and plays down the ways in which they vary most.

    The mean's whole direction goes, since a sketch or a half-hidden face has an unknown part of it.
    A gallery of a few photos is hardly changed: it is as if `prior` average faces had joined it.
    """

    def __init__(self, cohort: Matrix, *, directions: int = 0, prior: int = 20) -> None:
        self._axes = unit_length(cohort.sum(axis=0, dtype=np.float32))[:, None]
        self._shrink = np.array([len(cohort) / (len(cohort) + prior)], np.float32)
        if count := min(directions, len(cohort) // _PHOTOS_PER_DIRECTION):
            values, axes = _main_directions(cohort - cohort @ self._axes @ self._axes.T, count)
            self._axes = np.hstack([self._axes, axes])
            self._shrink = np.append(self._shrink, 1 - np.sqrt(values[-1:] / values))

    def apply(self, rows: Matrix) -> Matrix:
        """Linear, so it may be applied to the parts of a vector one by one."""
        rows = rows.astype(np.float32)
        # With one axis, `@` would take NumPy's slow loop instead of BLAS.
        rows -= np.dot(rows @ self._axes * self._shrink, self._axes.T)
        return rows


def _main_directions(rows: Matrix, count: int) -> tuple[Vector, Matrix]:
    """The start is fixed, so that the result changes little when the rows do."""
    basis = np.eye(rows.shape[1], count + _SPARE_DIRECTIONS, dtype=np.float32)
    for _ in range(_ROUNDS):
        basis = np.linalg.qr(rows.T @ (rows @ basis))[0]
    along = rows @ basis
    values, vectors = leading_eigenvectors(along.T @ along, count)
    return values, basis @ vectors


def quantise(vectors: Matrix, levels: float) -> Matrix:
    return np.rint(vectors * levels).clip(-127, 127).astype(np.int8)
