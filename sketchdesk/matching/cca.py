"""PCA and canonical correlation analysis for few samples with many features."""

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector

# Gram matrices are summed in float32: directions weaker than this share are rounding error.
_NEGLIGIBLE = 1e-5


def leading_eigenvectors(symmetric: Matrix, most: int) -> tuple[Vector, Matrix]:
    """Up to `most` eigenvalues, the largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(symmetric)
    kept = np.flatnonzero(values > _NEGLIGIBLE * abs(np.trace(symmetric)))[::-1][:most]
    return values[kept], vectors[:, kept]


def principal_components(gram: Matrix, counts: Vector, most: int) -> tuple[Matrix, Matrix]:
    """PCA of samples that were drawn `counts` times each, from their (N, N) dot products.

    Gives two (N, rank) matrices: the samples' centred coordinates, each row times the root of its
    count, and the axes as combinations of the samples (`samples.T @ axes` is orthonormal).
    """
    shares, roots = counts / counts.sum(), np.sqrt(counts)[:, None]
    to_mean = gram @ shares
    centred = gram - to_mean - to_mean[:, None] + shares @ to_mean
    values, vectors = leading_eigenvectors(roots * centred * roots.T, most)
    lengths = np.sqrt(values)
    return vectors * lengths, roots * vectors / lengths


def canonical_directions(x: Matrix, y: Matrix, ridge: float) -> tuple[Matrix, Matrix, Vector]:
    """The directions along which x and y correlate most (Gong et al., eq. 2), and how strongly.

    x and y are paired principal coordinates, so their covariances are diagonal. `ridge` times
    the mean variance is added to each. One SVD then solves both of the paper's eigenproblems.
    """
    x_spread, y_spread = _spread(x, ridge), _spread(y, ridge)
    left, correlations, right = np.linalg.svd((x / x_spread).T @ (y / y_spread), False)
    return left / x_spread[:, None], right.T / y_spread[:, None], correlations


def _spread(coordinates: Matrix, ridge: float) -> Vector:
    scatter = np.square(coordinates).sum(axis=0)
    spread: Vector = np.sqrt(scatter + ridge * scatter.sum() / max(len(scatter), 1))
    return spread


def unit_length(vectors: Matrix) -> Matrix:
    """Scale along the last axis, so that dot products are cosines. Zero stays zero."""
    lengths = np.sqrt(np.vecdot(vectors, vectors))[..., None]
    scaled: Matrix = vectors / np.where(lengths > 0, lengths, 1)
    return scaled


def unit_sum(parts: Matrix) -> Matrix:
    """Scale rows so that their sum has unit length."""
    scaled: Matrix = parts / (np.linalg.norm(parts.sum(axis=0)) + np.float32(1e-9))
    return scaled
