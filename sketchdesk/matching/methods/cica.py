"""Retrieval by constrained ICA (Ahmed et al.): each image is a mixture, each pixel a sample."""

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.matching.cca import leading_eigenvectors, unit_length

RANK = 60
CLOSENESS = 0.98

_MOST_OBSERVATIONS = 300
_MEAN_PRIOR = 4
_GAUSSIAN_LOG_COSH = 0.374567207
_PENALTY = 0.5
_MOST_STEPS = 200
_SETTLED = 1e-4


def cica_scores(images: Matrix, references: Matrix) -> Vector:
    """Score (N, D) images against (K, D) query images, from -1 to 1."""
    rows = _standardised(np.concatenate([references, images], dtype=np.float32))
    # Shrunk, or a gallery of one or two images would have nothing left but opposites.
    mean_face = rows.sum(axis=0) / (len(rows) + _MEAN_PRIOR)
    rows = unit_length(rows - mean_face) * rows.any(axis=1, keepdims=True)
    references, images = np.split(rows, [len(references)])
    nearest = np.argsort(-(rows @ references.T).max(axis=1), kind="stable")[:_MOST_OBSERVATIONS]
    components = extract_components(rows[nearest], references)
    # Without the mean face, a face's opposite is reconstructed as well as the face itself.
    side = np.sign(images @ components.sum(axis=0))
    scores: Vector = side * reconstruction_scores(images, components)
    return scores


def extract_components(
    observations: Matrix, references: Matrix, *, rank: int = RANK, closeness: float = CLOSENESS
) -> Matrix:
    """For each reference, the least Gaussian mixture of the observations that stays close to it.

    observations (N, D); references and result (K, D). A component has unit variance, and keeps
    at least `closeness` of the best correlation with its reference that any mixture of the first
    `rank` principal components reaches. It is zero if no mixture correlates with the reference.
    """
    white = _whitened(observations, rank)
    closest = unit_length(_standardised(references) @ white.T)
    return _demixing(white, closest, (2 - 2 * closeness) ** 0.5) @ white


def reconstruction_scores(images: Matrix, components: Matrix) -> Vector:
    """Correlate each of (N, D) images with its reconstruction from the components (eq. 5-6).

    That correlation is the length of the image's projection on them, so X_R is never built.
    """
    basis = unit_length(_whitened(components, len(components)))
    scores: Vector = np.linalg.norm(_standardised(images) @ basis.T, axis=1)
    return scores


def _standardised(rows: Matrix) -> Matrix:
    return unit_length(rows - rows.mean(axis=1, keepdims=True))


def _whitened(rows: Matrix, rank: int) -> Matrix:
    """The leading principal mixtures of the rows: uncorrelated, and of unit variance."""
    centred = rows - rows.mean(axis=1, keepdims=True)
    values, vectors = leading_eigenvectors(centred @ centred.T, rank)
    white: Matrix = (vectors * np.sqrt(rows.shape[1] / values)).T @ centred
    return white


def _demixing(white: Matrix, closest: Matrix, threshold: float) -> Matrix:
    """Solve eq. 3 by augmented Lagrangian: a step in the weights, then one in the multipliers.

    As the data are white, the length of the weights is the component's standard deviation, and
    their distance from `closest` is its RMS difference from the best fit to the reference.
    """
    weights = closest.copy()
    closeness_multiplier, variance_multiplier = np.zeros((2, len(weights), 1), weights.dtype)
    for _ in range(_MOST_STEPS):
        too_far = np.linalg.norm(weights - closest, axis=1, keepdims=True) - threshold
        too_long = np.linalg.norm(weights, axis=1, keepdims=True) - 1
        closeness_multiplier = np.maximum(closeness_multiplier + _PENALTY * too_far, 0)
        variance_multiplier = variance_multiplier + _PENALTY * too_long
        pull = np.maximum(closeness_multiplier + _PENALTY * too_far, 0)
        squeeze = variance_multiplier + _PENALTY * too_long
        step = (
            _contrast_gradient(white, weights)
            - pull * unit_length(weights - closest)
            - squeeze * unit_length(weights)
        )
        # The constraints' curvature bounds a stable step.
        weights += step / (1 + pull / threshold + np.abs(squeeze))
        if np.linalg.norm(step, axis=1).max() < _SETTLED:
            break
    return unit_length(weights)


def _contrast_gradient(white: Matrix, weights: Matrix) -> Matrix:
    """The gradient of the root of eq. 4, with G = log cosh: the same maxima, and no rho to tune."""
    directions = unit_length(weights)
    components = directions @ white
    slopes = np.tanh(components)
    log_cosh = np.abs(components) - np.log(1 + np.abs(slopes))
    gap = log_cosh.mean(axis=1, keepdims=True) - _GAUSSIAN_LOG_COSH
    gradient = np.sign(gap) * (slopes @ white.T) / white.shape[1]
    # Only a change of shape counts, not one of scale.
    along: Matrix = gradient - np.vecdot(gradient, directions)[:, None] * directions
    return along
