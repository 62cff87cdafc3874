"""The face model: every face is the average of many people plus a small share of each of them.

A face's code is a few dozen numbers, each with a spread of 1 among the gallery's people.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from sketchdesk.composites.frame import HALF, REFERENCE, blur
from sketchdesk.composites.samples import Sample, learned_area
from sketchdesk.core.arrays import Matrix, Points, Vector

# Chosen with a simulated witness on cufsf/train. Codes of 24, 48 and 64 numbers did no better.
_SHAPES, _TEXTURES, _CODE = 30, 64, 32
_PEOPLE_PER_NUMBER = 4
"""With fewer people to each number of the code, a number would describe one person."""
_MOST_LEVERAGE = 1.6
"""Nobody decides the code more than this many times the average person does."""
MOST_SHARE = 0.15
"""Of one person in any face."""
LEAST_GROUP = 15
"""An average of fewer people is mixed with the others'."""
_PROBE_STEP = 2.0
_EVENNESS = 0.55
"""The power of the matcher's sensitivity that is taken for a witness's. At 2 they would be equal,
and the screens would be spent on the few numbers that the matcher sees most."""
_BRIGHTEST, _BEYOND = 85, 0.2
"""The opposite of a dark brow or moustache is a white ghost of one. So where skin is brighter than
this percentile of people's, only this share of the excess is kept. Set by eye."""
_SHAPE, _TRAITS = slice(0, REFERENCE.size), slice(REFERENCE.size, REFERENCE.size + 3)
_TEXTURE = slice(_TRAITS.stop, None)


@dataclass(frozen=True, eq=False)
class BareFace:
    """A bare face, ready to be painted. The fields are those of a Sample."""

    shape: Points
    traits: Vector
    texture: Matrix

    @classmethod
    def unpacked(cls, rows: Matrix) -> list["BareFace"]:
        """The reverse of `row_of`, for any number of rows."""
        return [
            cls(row[_SHAPE].reshape(-1, 2), row[_TRAITS], row[_TEXTURE].reshape(HALF))
            for row in rows.reshape(-1, _TEXTURE.start + HALF[0] * HALF[1])
        ]


@dataclass(frozen=True, eq=False)
class Recipe:
    """With the same photos it gives the same model, and without them it gives no face."""

    shares: Matrix
    """(people, 2 + code): each person's share in the average face of the whole gallery, in that of
    the people who fit the description, and per unit of the code."""
    salience: Vector
    """How much a unit of each number changes who the face seems to be. Its mean is 1."""


class AppearanceModel:
    def __init__(self, rows: Matrix, recipe: Recipe) -> None:
        self.recipe = recipe
        mean = rows.mean(axis=0)
        blends = recipe.shares.T.astype(np.float32) @ (rows - mean)
        (self._everyone, self._average), self._axes = mean + blends[:2], blends[2:]
        brightest = np.percentile(rows[:, _TEXTURE], _BRIGHTEST, axis=0).astype(np.float32)
        self._brightest = blur(brightest.reshape(HALF), 1).ravel()

    def heads(self, codes: Matrix, *, described: bool = True) -> list[BareFace]:
        """Faces that fit the description, or else faces of anyone in the gallery."""
        average = self._average if described else self._everyone
        rows = average + np.asarray(codes, np.float32) @ self._axes
        rows[..., _TEXTURE] -= (1 - _BEYOND) * np.maximum(rows[..., _TEXTURE] - self._brightest, 0)
        return BareFace.unpacked(rows)

    def guarded(self, codes: Matrix) -> Matrix:
        """The nearest codes in whose faces nobody has more than MOST_SHARE."""
        average, axes = self.recipe.shares[:, 1], self.recipe.shares[:, 2:]
        codes = np.array(codes, float)
        for code in codes:
            for _ in range(len(axes)):
                excess = average + axes @ code - MOST_SHARE
                if excess[most := excess.argmax()] <= 0:
                    break
                code[:] -= axes[most] * (excess[most] + 0.01) / (axes[most] @ axes[most])
        return codes


def row_of(face: BareFace | Sample) -> Vector:
    return np.concatenate([face.shape.ravel(), face.traits, face.texture.ravel()], dtype=np.float32)


def first_recipe(rows: Matrix, poses: Matrix, groups: Vector, mix: Mapping[int, float]) -> Recipe:
    """The main ways in which shapes and skins differ, at one calm pose and within group 0.

    `mix` is each group's share of the whole gallery.
    """
    count, present = len(rows), np.unique(groups[groups > 0]).tolist()
    others = [groups == group for group in present]
    calm = np.median(poses, axis=0)
    calm[[0, 3]] = np.percentile(poses[:, [0, 3]], 15, axis=0)
    known = np.column_stack([np.ones(count), poses - calm, *others])
    wanted = np.zeros((2, known.shape[1]))
    wanted[:, 0] = 1
    lacking = max(1 - np.count_nonzero(groups == 0) / LEAST_GROUP, 0)
    if others:
        wanted[0, -len(others) :] = [mix.get(group, 0) for group in present]
        wanted[1, -len(others) :] = lacking * np.sum(others, axis=1) / np.count_nonzero(groups)
    solver = np.linalg.pinv(known, rtol=1e-4)
    rest = np.eye(count) - known @ solver

    area = learned_area()[::2, : HALF[1] : 2]
    skins = np.array(
        [(blur(row.reshape(HALF), 1)[::2, ::2] * area).ravel() for row in rows[:, _TEXTURE]]
    )
    share = min(count / _PEOPLE_PER_NUMBER / _CODE, 1)
    blocks = [(rows[:, _SHAPE], _SHAPES), (skins, _TEXTURES), (rows[:, _TRAITS][:, :1], 1)]
    axes = np.hstack(
        [_components(block, rest, int(np.ceil(most * share))) for block, most in blocks]
    )
    axes = np.linalg.qr(axes)[0] / np.sqrt(count)
    return Recipe(np.column_stack([(wanted @ solver).T, axes]), np.ones(axes.shape[1]))


def _components(block: Matrix, rest: Matrix, count: int) -> Matrix:
    """Principal components as shares of people, with whoever would own one held back."""
    centred = block - block.mean(axis=0)
    gram, weights = rest @ (centred @ centred.T) @ rest, np.ones(len(block))
    for _ in range(4):
        axes = np.linalg.eigh(gram * np.outer(weights, weights))[1][:, -count:]
        leverage = np.square(axes).sum(axis=1) * len(block) / count
        if count > 1:
            weights *= np.minimum(_MOST_LEVERAGE / (leverage + 1e-9), 1) ** 0.4
    return np.asarray(rest @ axes)


def probes_of(recipe: Recipe) -> Matrix:
    """Codes of the faces whose templates `for_identity` needs."""
    size = len(recipe.salience)
    return np.vstack([np.eye(size), -np.eye(size)]) * _PROBE_STEP


def for_identity(recipe: Recipe, templates: Matrix) -> Recipe:
    """Keep the changes that make a face another person's, and drop those of light and noise."""
    more, less = np.split(templates, 2)
    axes, strengths, _ = np.linalg.svd(more - less, full_matrices=False)
    size = min(_CODE, len(recipe.shares) // _PEOPLE_PER_NUMBER)
    salience = strengths[:size] ** _EVENNESS
    shares = np.column_stack([recipe.shares[:, :2], recipe.shares[:, 2:] @ axes[:, :size]])
    return replace(recipe, shares=shares, salience=salience / salience.mean())
