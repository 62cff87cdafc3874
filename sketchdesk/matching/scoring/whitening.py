"""Adapt one kind of embedding to a gallery."""

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.matching.cca import leading_eigenvectors

_SAMPLE = 320
_PHOTOS_PER_DIRECTION = 8


class Whitening:
    """Centres on the gallery, and plays down the few ways in which its photos vary most.

    Those are its cameras, lights and poses. A gallery of a few photos is hardly changed: its mean
    is taken as if `prior` average faces had joined it, and it gives no directions.
    """

    def __init__(self, cohort: Matrix, *, directions: int, prior: int) -> None:
        self.mean: Vector = cohort.sum(axis=0, dtype=np.float32) / np.float32(len(cohort) + prior)
        rows = cohort[:_SAMPLE] - self.mean
        self._axes, self._shrink = rows.T[:, :0], np.zeros(0, np.float32)
        count = min(directions, len(rows) // _PHOTOS_PER_DIRECTION)
        if count and rows.any():
            values, vectors = leading_eigenvectors(rows @ rows.T, count)
            self._axes = (rows.T @ vectors / np.sqrt(values)).astype(np.float32)
            self._shrink = (1 - np.sqrt(values.min() / values)).astype(np.float32)
        self.length = float(np.linalg.norm(self.level(rows), axis=1).mean()) if rows.any() else 1.0
        """Of a usual photo, once centred and levelled."""

    def level(self, centred: Matrix) -> Matrix:
        """Linear, so the parts of a vector may be levelled one by one. Works in place."""
        centred -= (centred @ self._axes * self._shrink) @ self._axes.T
        return centred

    def photos(self, templates: Matrix) -> Matrix:
        rows = self.level(templates - self.mean)
        rows /= np.sqrt(np.vecdot(rows, rows) + np.float32(1e-6))[:, None]
        return rows


def unit_sum(parts: Matrix) -> Matrix:
    """Scale rows so that their sum has unit length."""
    scaled: Matrix = parts / (np.linalg.norm(parts.sum(axis=0)) + np.float32(1e-9))
    return scaled


def quantise(vectors: Matrix, levels: float) -> Matrix:
    return np.rint(vectors * levels).clip(-127, 127).astype(np.int8)
