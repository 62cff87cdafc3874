"""Accuracy from a (probes, gallery) score matrix and the person of each row and column.

A higher score is a better candidate. Ties count against the method, and a score of -inf or NaN
is never retrieved, so a probe that failed stays in every count as a miss.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.errors import InputError


@dataclass(frozen=True, eq=False)
class PrecisionRecall:
    precision: Vector
    """The mean over the probes after 1, 2, 3... images are retrieved; `recall` likewise."""
    recall: Vector
    break_even: Vector
    """For each probe, its precision when as many images are retrieved as are relevant."""


def mate_ranks(scores: Matrix, probe_people: ArrayLike, gallery_people: ArrayLike) -> Vector:
    """Where each probe's person stands among the gallery's people: from 1, or inf if not found.

    A person with several photos stands once, by the best of them.
    """
    people, columns = np.unique(gallery_people, return_inverse=True)
    best = np.full((len(scores), len(people)), -np.inf)
    np.fmax.at(best.T, columns, scores.T)
    own = np.where(_mates(probe_people, people), best, -np.inf).max(axis=1, initial=-np.inf)
    return np.where(own > -np.inf, (best >= own[:, None]).sum(axis=1), np.inf)


def cmc(ranks: Vector, depth: int) -> Vector:
    """The share of the probes found by rank 1, 2... `depth`."""
    return np.searchsorted(np.sort(ranks), np.arange(1, depth + 1), side="right") / len(ranks)


def verification_roc(
    scores: Matrix, probe_people: ArrayLike, gallery_people: ArrayLike, *, points: int = 200
) -> tuple[Vector, Vector]:
    """False accept rates, spread evenly on a log scale, and the best true accept rate at each."""
    mates, scores = _mates(probe_people, gallery_people), np.fmax(scores, -np.inf)
    genuine, impostors = np.sort(scores[mates]), np.sort(scores[~mates])[::-1]
    if not len(genuine) or not len(impostors):
        raise InputError("a ROC needs a probe's own person and someone else in the gallery")
    allowed = np.unique(np.geomspace(1, len(impostors), points).round().astype(int))
    first_refused = np.append(impostors, -np.inf)[allowed]
    refused = np.searchsorted(genuine, first_refused, side="right")
    return allowed / len(impostors), 1 - refused / len(genuine)


def precision_recall(
    scores: Matrix,
    probe_people: ArrayLike,
    gallery_people: ArrayLike,
    *,
    left_out: Matrix | None = None,
) -> PrecisionRecall:
    """Equations 7 and 8 of Ahmed et al., counting images.

    `left_out` marks, for each probe, images that count neither way, such as its own query images.
    """
    counted = np.ones(scores.shape, bool) if left_out is None else ~left_out
    relevant = _mates(probe_people, gallery_people) & counted
    scores = np.fmax(np.where(counted, scores, -np.inf), -np.inf)
    order = np.lexsort((relevant, -scores))
    hits = np.take_along_axis(relevant & (scores > -np.inf), order, axis=1).cumsum(axis=1)
    wanted = np.maximum(relevant.sum(axis=1), 1)
    retrieved = np.minimum(np.arange(1, scores.shape[1] + 1), counted.sum(axis=1)[:, None])
    return PrecisionRecall(
        (hits / np.maximum(retrieved, 1)).mean(axis=0),
        (hits / wanted[:, None]).mean(axis=0),
        hits[np.arange(len(hits)), wanted - 1] / wanted,
    )


def bootstrap_interval(
    values: Vector, people: ArrayLike, *, draws: int = 2000, seed: int = 0
) -> tuple[float, float]:
    """A 95% interval for the mean of one value a probe, such as `ranks <= 10`.

    Whole people are resampled, because the probes of one person succeed and fail together.
    """
    _, person, sizes = np.unique(people, return_inverse=True, return_counts=True)
    totals = np.bincount(person, values)
    drawn = np.random.default_rng(seed).integers(len(sizes), size=(draws, len(sizes)))
    low, high = np.quantile(totals[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), (0.025, 0.975))
    return float(low), float(high)


def _mates(probe_people: ArrayLike, gallery_people: ArrayLike) -> Matrix:
    mates: Matrix = np.asarray(probe_people)[:, None] == np.asarray(gallery_people)
    return mates
