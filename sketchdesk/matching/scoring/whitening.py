"""Adapt one kind of embedding to a gallery."""

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.matching.cca import leading_eigenvectors

_PHOTOS_PER_DIRECTION = 8
_SPARE_DIRECTIONS, _ROUNDS = 8, 4
"""Of the subspace iteration, which is far quicker than finding every direction."""

_HUB_CORRECTION = 0.35
"""On validation people this took the mean log rank from 1.61 to 1.48 for FS2K's sketches, and
from 1.58 to 1.49 for caricatures. Lowering a photo by its score on other sketches did not help."""
_REST = 1.5
"""Probes and photos crowd into the same few of the other directions, beyond their even share."""


class Whitening:
    """Centres on the gallery, and allows for the few ways in which its photos vary most.

    A photo that lies along those directions resembles many others, and would come up for every
    probe. Its vector is shortened, so that all photos' scores against strangers spread alike.
    With `levelled`, the directions themselves are played down too, as cameras, lights and poses.

    A gallery of a few photos is hardly changed: its mean is taken as if `prior` average faces had
    joined it, and it gives no directions.
    """

    def __init__(self, cohort: Matrix, *, directions: int, levelled: bool, prior: int) -> None:
        self.mean: Vector = cohort.sum(axis=0, dtype=np.float32) / np.float32(len(cohort) + prior)
        rows = cohort - self.mean
        count = min(directions, len(rows) // _PHOTOS_PER_DIRECTION) * rows.any()
        values, self._axes = _main_directions(rows, count)
        self._shrink = 1 - np.sqrt(values[-1:] / values) if levelled else None
        lengths = np.linalg.norm(self.level(rows), axis=1, keepdims=True)
        shares = np.square(rows @ self._axes / (lengths + 1e-6)).sum(axis=0) / max(len(rows), 1)
        rest = _REST * (1.001 - shares.sum()) / (rows.shape[1] - len(shares))
        usual = rest + shares @ (shares - rest)
        self._rest, self._beyond_rest = rest / usual, np.maximum(shares - rest, 0) / usual

    def level(self, centred: Matrix) -> Matrix:
        """Linear, so the parts of a vector may be levelled one by one. Works in place."""
        if self._shrink is not None:
            centred -= (centred @ self._axes * self._shrink) @ self._axes.T
        return centred

    def photos(self, centred: Matrix) -> Matrix:
        """Vectors of about unit length. Works in place."""
        rows = self.level(centred)
        squares = np.vecdot(rows, rows) + np.float32(1e-6)
        variances = self._rest + np.square(rows @ self._axes) @ self._beyond_rest / squares
        rows /= (np.sqrt(squares) * variances**_HUB_CORRECTION)[:, None]
        return rows


def _main_directions(rows: Matrix, count: int) -> tuple[Vector, Matrix]:
    """The start is fixed, so that the result changes little when the rows do."""
    basis = np.eye(rows.shape[1], count + _SPARE_DIRECTIONS, dtype=np.float32)
    for _ in range(_ROUNDS if count else 0):
        basis = np.linalg.qr(rows.T @ (rows @ basis))[0]
    along = rows @ basis
    values, vectors = leading_eigenvectors(along.T @ along, count)
    return values, basis @ vectors


def unit_sum(parts: Matrix) -> Matrix:
    """Scale rows so that their sum has unit length."""
    scaled: Matrix = parts / (np.linalg.norm(parts.sum(axis=0)) + np.float32(1e-9))
    return scaled


def quantise(vectors: Matrix, levels: float) -> Matrix:
    return np.rint(vectors * levels).clip(-127, 127).astype(np.int8)
