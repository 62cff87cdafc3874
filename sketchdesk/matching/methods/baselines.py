"""The subspace methods that Gong et al. (2013, section 3.1) compare MCCA with."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Protocol

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.matching.cca import leading_eigenvectors, principal_components, unit_length
from sketchdesk.matching.methods.mcca import check_pairs, train_mcca

_RANK = 300
_LDA_RIDGE = 1.0
# The columns of patches in a head crop. hog_lbp lists its patches column by column.
_LFDA_SLICES = 21
# A ridge this large leaves nothing of CCA's whitening, so covariance is maximised: PLS-SVD.
_PLS_RIDGE = 1e6


class Embedder(Protocol):
    """The dot product of a photo's and a sketch's embedding is their score."""

    def embed_photos(self, features: Matrix) -> Matrix: ...

    def embed_sketches(self, features: Matrix) -> Matrix: ...


@dataclass(frozen=True, eq=False)
class _Discriminant:
    """One projection for each slice of the features, shared by photos and sketches."""

    photo_mean: Vector
    sketch_mean: Vector
    projections: list[Matrix]

    def embed_photos(self, features: Matrix) -> Matrix:
        return self._project(features - self.photo_mean)

    def embed_sketches(self, features: Matrix) -> Matrix:
        return self._project(features - self.sketch_mean)

    def _project(self, centred: Matrix) -> Matrix:
        slices = np.array_split(centred, len(self.projections), axis=-1)
        return unit_length(np.concatenate(list(map(np.matmul, slices, self.projections)), axis=-1))


def _fit_discriminant(photos: Matrix, sketches: Matrix, *, slices: int) -> _Discriminant:
    check_pairs(photos, sketches)
    photo_mean, sketch_mean = photos.mean(axis=0), sketches.mean(axis=0)
    pooled = np.concatenate([photos - photo_mean, sketches - sketch_mean])
    projections = [_fisher_axes(part) for part in np.array_split(pooled, slices, axis=1)]
    return _Discriminant(photo_mean, sketch_mean, projections)


def _fisher_axes(pooled: Matrix) -> Matrix:
    """PCA, then LDA with each pair as a class. `pooled` is the photos, then their sketches."""
    coordinates, axes = principal_components(pooled @ pooled.T, np.ones(len(pooled)), _RANK)
    if not axes.size:
        return pooled.T @ axes
    photos, sketches = np.split(coordinates, 2)
    within, rotation = np.linalg.eigh((photos - sketches).T @ (photos - sketches))
    whitening = rotation / np.sqrt(within + _LDA_RIDGE * np.square(coordinates).sum(axis=0).mean())
    people = (photos + sketches) @ whitening
    _, between = leading_eigenvectors(people.T @ people, len(people) - 1)
    projection: Matrix = pooled.T @ (axes @ whitening @ between).astype(pooled.dtype)
    return projection


_single_cca = partial(train_mcca, members=1, share=1, bagging=False, rank=_RANK)

BASELINES: dict[str, Callable[[Matrix, Matrix], Embedder]] = {
    "cca": _single_cca,
    "pls": partial(_single_cca, ridge=_PLS_RIDGE),
    "pca-lda": partial(_fit_discriminant, slices=1),
    "lfda": partial(_fit_discriminant, slices=_LFDA_SLICES),
    "mcca-no-bagging": partial(train_mcca, bagging=False),
}
