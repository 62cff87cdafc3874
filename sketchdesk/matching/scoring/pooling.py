"""From photos' scores to people's, without favouring people who have many photos."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Vector

# How alike a stranger's scores are on two of their photos, and how much the best photo counts
# against their mean. On validation people these leave the top ten least tilted to many photos.
_AGREEMENT = 0.6
_BEST_SHARE = 0.35


@dataclass(frozen=True, eq=False)
class PeopleScores:
    """From the best person down."""

    scores: Vector
    best_rows: Vector
    """The row of each person's best photo."""


def pool(scores: Vector, owners: Vector, *, normalised: bool) -> PeopleScores:
    """Scores that are not on strangers' scale cannot be corrected: the best photo counts."""
    order = np.lexsort((-scores, owners))
    _, starts, counts = np.unique(owners[order], return_index=True, return_counts=True)
    best_rows = order[starts]
    pooled = scores[best_rows]
    if normalised and len(scores):
        mean = np.add.reduceat(scores[order], starts) / counts
        luck = _BEST_SHARE * np.sqrt(1 - _AGREEMENT) * _expected_best(counts)
        spread = np.sqrt(_AGREEMENT + (1 - _AGREEMENT) / counts**0.8)
        pooled = (_BEST_SHARE * pooled + (1 - _BEST_SHARE) * mean - luck) / spread
    ranking = np.argsort(-pooled, kind="stable")
    return PeopleScores(pooled[ranking], best_rows[ranking])


def _expected_best(counts: Vector) -> Vector:
    """The expected largest of n standard normal draws: Blom's rule, on Tukey's quantile curve."""
    share = (counts - 0.375) / (counts + 0.25)
    expected: Vector = 4.91 * (share**0.14 - (1 - share) ** 0.14)
    return expected
