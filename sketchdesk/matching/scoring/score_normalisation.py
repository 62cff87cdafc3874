"""Where a score falls among those of strangers, in a gallery of a given size."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log10, sqrt
from statistics import NormalDist

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.queries import Kind, Mode
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.features.cells import face_share

FALSE_STANDOUTS = 0.02
FEWEST_PHOTOS = 20
"""A smaller gallery cannot show what its camera alone adds to every score."""

# Measured on validation people. A tenth of strangers score above 1.25, and from there on the tail
# is far heavier than a normal one: hats, glasses and poses make look-alikes.
_TENTH, _PER_DECADE = 1.25, 1.4
# How much the detail head's boost stretches scores beyond the best stranger's.
_STRETCH: dict[Kind, float] = {"sketch": 2.1, "photo": 1.0}
_LEAST_FACE = 0.6
"""A tight crop leaves more, and so do sunglasses. A mask, or sunglasses with a hat, leave less."""
_ANCHOR = 10
_PRIOR_STRANGERS = 25
_OUTLIER = 3.5


@dataclass(frozen=True)
class NonMateScores:
    """A tail of known shape, pinned to one point: so many strangers score above so much."""

    people: int
    anchor_count: float
    anchor_score: float
    stretch: float

    def expected_above(self, score: float) -> float:
        knee = best_stranger(self.people)
        beyond = min(score, knee) + max(score - knee, 0) / self.stretch - self.anchor_score
        if beyond > 0:
            return float(self.anchor_count * 10 ** (-beyond / _PER_DECADE))
        normal = NormalDist()
        return self.people * normal.cdf(normal.inv_cdf(self.anchor_count / self.people) - beyond)

    @property
    def standout_score(self) -> float:
        plain = self.anchor_score + _PER_DECADE * log10(self.anchor_count / FALSE_STANDOUTS)
        return plain + max(plain - best_stranger(self.people), 0) * (self.stretch - 1)


def spread_of(scores: Vector, expected: float) -> float:
    """Strangers' standard deviation, drawn towards `expected` when they are few.

    Far outliers are clipped, so that a true candidate does not inflate it.
    """
    plenty = len(scores) > _PRIOR_STRANGERS
    typical = max(expected, 1.25 * float(np.abs(scores).mean()) if plenty else 0)
    squares = float(np.minimum(np.square(scores), (_OUTLIER * typical) ** 2).sum())
    return sqrt((squares + _PRIOR_STRANGERS * expected**2) / (len(scores) + _PRIOR_STRANGERS))


def usual_spread(weights: Vector) -> float:
    """Of a weighted sum of unit scores that agree half the way."""
    return sqrt((weights @ weights + weights.sum() ** 2) / 2) or 1.0


def best_stranger(count: int) -> float:
    """About what the best of so many strangers scores; tiny galleries are held to a higher bar."""
    return _TENTH + _PER_DECADE * log10(max(count, 100) / 10)


def is_calibrated(probes: Sequence[Probe], mode: Mode, photos: int) -> bool:
    """Strangers' scores are known for images of one person, not for a mix or "not like this"."""
    one_person = len(probes) == 1 or (mode == "same" and not any(probe.unlike for probe in probes))
    return one_person and photos >= FEWEST_PHOTOS


def shows_too_little(probes: Sequence[Probe]) -> bool:
    """Whether too little of the face counts, in all the images together, to name a standout."""
    shown = np.max([probe.shares.sum(axis=0) for probe in probes], axis=0)
    return bool(face_share(shown) < _LEAST_FACE)


def fit_strangers(scores: Vector, people: int, kinds: Sequence[Kind]) -> NonMateScores:
    """`scores` are the best people's, from the top down, out of `people` in all."""
    stretch = max(_STRETCH[kind] for kind in kinds)
    if people >= 10 * _ANCHOR and len(scores) >= _ANCHOR:
        return NonMateScores(people, _ANCHOR, float(scores[_ANCHOR - 1]), stretch)
    return NonMateScores(max(people, 1), max(people, 1) / 10, _TENTH, stretch)
