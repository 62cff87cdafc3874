"""Multi-feature CCA (Gong et al., 2013): a bagged ensemble of CCAs on random subspaces.

The features are shuffled once and cut into blocks, and each member draws whole blocks. Its share
is still a uniform sample of the features, but a block's dot products serve every member.
"""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.errors import InputError, ModelError
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.matching.cca import canonical_directions, principal_components, unit_length

RANK = 150
RIDGE = 0.05

_BLOCKS = 100
_BATCH = 128


@dataclass(frozen=True, eq=False)
class _Side:
    """The projections of photos, or of sketches, as combinations of the training samples."""

    mean: Vector
    steps: Vector
    """What one level of `samples` is worth, for each feature."""
    samples: Matrix
    """(features, pairs), centred, in 8 bits, and shuffled like `steps`."""
    duals: Matrix
    """(members, pairs, directions), in float16."""

    @cached_property
    def wide_duals(self) -> Matrix:
        return self.duals.astype(np.float32)


@dataclass(frozen=True, eq=False)
class Ensemble:
    """The dot product of a photo's and a sketch's embedding is the sum of the members' cosines."""

    order: Vector
    """The shuffle of the features."""
    subspaces: Matrix
    """(members, blocks): whether a member uses a block."""
    photos: _Side
    sketches: _Side

    def embed_photos(self, features: Matrix, keep: Vector | None = None) -> Matrix:
        """Embed (N, features) or (features,). Where `keep` is 0, a feature counts as the mean."""
        return self._embed(self.photos, features, keep)

    def embed_sketches(self, features: Matrix, keep: Vector | None = None) -> Matrix:
        """Embed (N, features) or (features,). Where `keep` is 0, a feature counts as the mean."""
        return self._embed(self.sketches, features, keep)

    def photo_members(self) -> list[tuple[Vector, Matrix]]:
        """Each member's features and its projection of them: faster, if the features are few."""
        side, members = self.photos, []
        blocks = _blocks(len(self.order), self.subspaces.shape[1])
        for subspace, duals in zip(self.subspaces, side.duals, strict=True):
            rows = np.r_[tuple(blocks[index] for index in np.flatnonzero(subspace).tolist())]
            samples = side.samples[rows] * side.steps[rows, None]
            members.append((self.order[rows], samples @ duals.astype(np.float32)))
        return members

    def to_arrays(self) -> dict[str, Matrix]:
        return {"order": self.order, "subspaces": self.subspaces} | {
            f"{name}_{field.name}": getattr(side, field.name)
            for name, side in (("photos", self.photos), ("sketches", self.sketches))
            for field in fields(side)
        }

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Matrix]) -> "Ensemble":
        try:
            sides = (
                _Side(*(arrays[f"{name}_{field.name}"] for field in fields(_Side)))
                for name in ("photos", "sketches")
            )
            return cls(arrays["order"], arrays["subspaces"], *sides)
        except KeyError as error:
            raise ModelError("the MCCA model is incomplete: train it again") from error

    def _embed(self, side: _Side, features: Matrix, keep: Vector | None) -> Matrix:
        if features.shape[-1] != len(self.order):
            raise ModelError("the MCCA model was trained on other features: train it again")
        rows = np.atleast_2d(features)
        members, pairs, directions = side.duals.shape
        blocks = _blocks(len(self.order), self.subspaces.shape[1])
        subspaces, duals = self.subspaces.astype(np.float32), side.wide_duals
        scale = side.steps if keep is None else side.steps * keep[self.order].astype(np.float32)
        embedded = np.empty((len(rows), members, directions), np.float32)
        for start in range(0, len(rows), _BATCH):
            batch = np.s_[start : start + _BATCH]
            centred = np.subtract(rows[batch], side.mean, dtype=np.float32).take(self.order, axis=1)
            centred *= scale
            by_block = np.stack(
                [centred[:, block] @ side.samples[block].astype(np.float32) for block in blocks]
            )
            by_member = (subspaces @ by_block.reshape(len(blocks), -1)).reshape(members, -1, pairs)
            embedded[batch] = unit_length(by_member @ duals).swapaxes(0, 1)
        return embedded.reshape(*features.shape[:-1], members * directions)


def train_mcca(
    photos: Matrix,
    sketches: Matrix,
    *,
    members: int = 100,
    share: float = 0.05,
    bagging: bool = True,
    rank: int = RANK,
    ridge: float = RIDGE,
    seed: int = 0,
    progress: Progress = SILENT,
) -> Ensemble:
    """Learn from paired rows of features. Each member sees `share` of them, to the nearest 1%."""
    check_pairs(photos, sketches)
    pairs, width = photos.shape
    rng = np.random.default_rng(seed)
    order = rng.permutation(width).astype(np.int32)
    blocks = _blocks(width, min(_BLOCKS, width))
    used = np.arange(len(blocks)) < max(round(share * len(blocks)), 1)
    subspaces = rng.permuted(np.tile(used, (members, 1)), axis=1)
    shape = (members, pairs, min(rank, pairs - 1))
    sides = [_untrained_side(features, order, shape) for features in (photos, sketches)]
    for member, subspace in enumerate(subspaces):
        progress.report("Training MCCA", member, members)
        counts = _bag(pairs, rng) if bagging else np.ones(pairs)
        drawn = np.flatnonzero(counts)
        chosen = [blocks[index] for index in np.flatnonzero(subspace)]
        (x, x_axes), (y, y_axes) = (
            principal_components(_gram(side, chosen, drawn), counts[drawn], rank) for side in sides
        )
        x_directions, y_directions, _ = canonical_directions(x, y, ridge)
        for side, duals in zip(sides, (x_axes @ x_directions, y_axes @ y_directions), strict=True):
            # Cosines ignore the scale, which float16 might not reach.
            side.duals[member, drawn, : duals.shape[1]] = duals / np.abs(duals).max(initial=0)
    return Ensemble(order, subspaces, *sides)


def check_pairs(photos: Matrix, sketches: Matrix) -> None:
    if len(photos) < 2 or photos.shape != sketches.shape:
        raise InputError("training needs at least 2 pairs, each of one photo and one sketch")


def _blocks(width: int, count: int) -> list[slice]:
    return [slice(width * index // count, width * (index + 1) // count) for index in range(count)]


def _bag(pairs: int, rng: np.random.Generator) -> Vector:
    """How often each pair is drawn. One pair alone has no variance, so such a bag is redrawn."""
    while True:
        counts = np.bincount(rng.integers(pairs, size=pairs), minlength=pairs)
        if counts.max() < pairs:
            return counts


def _untrained_side(features: Matrix, order: Vector, shape: tuple[int, int, int]) -> _Side:
    mean = features.mean(axis=0, dtype=np.float64).astype(np.float32)
    steps = np.maximum(features.max(axis=0) - mean, mean - features.min(axis=0)) / 127
    levels = np.subtract(features, mean, dtype=np.float32)
    levels /= np.where(steps > 0, steps, np.inf)
    samples = np.rint(levels, out=levels).astype(np.int8).T[order]
    return _Side(mean, steps[order].astype(np.float32), samples, np.zeros(shape, np.float16))


def _gram(side: _Side, blocks: list[slice], drawn: Vector) -> Matrix:
    gram = np.zeros((len(drawn), len(drawn)))
    for block in blocks:
        values = side.samples[block].take(drawn, axis=1) * side.steps[block, None]
        gram += values.T @ values
    return gram
