"""From a witness's picks to the face that they have in mind, and to the next screen.

The witness is taken to pick the faces nearest to their memory, with noise and the odd slip. The
nearness of a face is linear in the remembered code, so all screens together are one logistic
regression (Plackett and Luce's model of ranking) with the gallery's people as its prior.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Matrix, Vector

SCREEN = 18
# Chosen with a simulated witness on cufsf/train. More reach gains little, and makes odd faces.
_SHARPNESS = 0.25
"""How surely a nearer face is picked."""
_SLIPS = 0.15
"""The share of picks that say nothing."""
_REACH = 1.1
"""How far the faces of a screen lie from the best guess, in units of the remaining doubt."""
_BOLDNESS = 1.2
"""A best guess is nearer the average than the face itself is, so the composite goes further."""
_BASELINE_REACH = 1.3
_ROUNDS = 12


@dataclass(frozen=True, eq=False)
class Judged:
    codes: Matrix
    """Of one screen's faces."""
    picks: Sequence[int]
    """The most alike first."""


@dataclass(frozen=True, eq=False)
class Belief:
    mean: Vector
    precision: Matrix
    salience: Vector

    @property
    def likeness(self) -> Vector:
        return self.mean * _BOLDNESS


def believe(screens: Sequence[Judged], salience: Vector) -> Belief:
    """The likeliest code, given every pick and every face that was passed over."""
    mean, precision = np.zeros(len(salience)), np.eye(len(salience))
    picks = [(one, place) for one in screens for place in range(len(one.picks))]
    if not picks:
        return Belief(mean, precision, salience)
    codes = np.array([one.codes for one, _ in picks])
    slopes, levels = _SHARPNESS * codes * salience, -_SHARPNESS * (codes**2 @ salience) / 2
    rows, picked = np.arange(len(picks)), [one.picks[place] for one, place in picks]
    for row, (one, place) in enumerate(picks):
        levels[row, list(one.picks[:place])] = -np.inf
    by_luck = _SLIPS / np.isfinite(levels).sum(axis=1)
    for round_ in range(_ROUNDS):
        nearness = slopes @ mean + levels
        chances = np.exp(nearness - nearness.max(axis=1, keepdims=True))
        chances /= chances.sum(axis=1, keepdims=True)
        meant = (1 - _SLIPS) * chances[rows, picked]
        trust = meant / (meant + by_luck) if round_ >= _ROUNDS // 3 else np.ones(len(picks))
        apart = slopes - np.einsum("pf,pfc->pc", chances, slopes)[:, None]
        weighted = (apart * np.sqrt(chances * trust[:, None])[..., None]).reshape(-1, len(mean))
        precision = np.eye(len(mean)) + weighted.T @ weighted
        mean += 0.6 * np.linalg.solve(precision, trust @ apart[rows, picked] - mean)
    return Belief(mean, precision, salience)


def next_screen(belief: Belief, rng: Generator) -> Matrix:
    """Faces all round the best guess, as unlike each other as can be where doubt remains."""
    size, scale = len(belief.mean), np.sqrt(belief.salience)
    doubts, axes = np.linalg.eigh(scale[:, None] * np.linalg.inv(belief.precision) * scale)
    ways = rng.standard_normal((SCREEN, size))
    for _ in range(3):
        left, _, right = np.linalg.svd(ways - ways.mean(axis=0), full_matrices=False)
        ways = left[:, : SCREEN - 1] @ right[: SCREEN - 1] * np.sqrt(doubts)
        ways *= np.sqrt(doubts.sum()) / np.linalg.norm(ways, axis=1, keepdims=True)
        offsets, ways = ways, ways / np.sqrt(doubts)
    return np.asarray(belief.mean + _REACH * offsets @ axes.T / scale)


def baseline_codes(size: int) -> Matrix:
    """Eight faces that no witness steered. They vary the seven numbers that show most, each number
    apart from the others, and together they lean nowhere (a Hadamard design)."""
    pair = np.array([[1, 1], [1, -1]])
    return _BASELINE_REACH * np.kron(np.kron(pair, pair), pair)[:, 1:] @ np.eye(7, size)
