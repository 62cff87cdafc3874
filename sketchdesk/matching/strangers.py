"""Where a score falls among those of strangers, in a gallery of a given size."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import erfc, sqrt
from statistics import NormalDist

from sketchdesk.core.arrays import Vector
from sketchdesk.core.queries import Kind, Mode
from sketchdesk.matching.channels import Probe

FALSE_STANDOUTS = 0.02
_ANCHOR = 8
_LEAST_WIDTH: dict[Kind, float] = {"sketch": 1.15, "photo": 1.2}


@dataclass(frozen=True)
class Strangers:
    """A normal tail, widened until it covers the best strangers that this very search met."""

    people: int
    width: float

    def expected_above(self, score: float) -> float:
        return self.people * erfc(score / self.width / sqrt(2)) / 2

    @property
    def standout_score(self) -> float:
        return self.width * _normal_quantile(FALSE_STANDOUTS / self.people)


def is_calibrated(probes: Sequence[Probe], mode: Mode) -> bool:
    """Strangers' scores are known for images of one person, not for a mix or "not like this"."""
    return len(probes) == 1 or (mode == "same" and not any(probe.unlike for probe in probes))


def fit_strangers(scores: Vector, people: int, kinds: Sequence[Kind]) -> Strangers:
    """`scores` are the best people's, from the top down, out of `people` in all."""
    width = max(_LEAST_WIDTH[kind] for kind in kinds)
    if people >= 20 * _ANCHOR and len(scores) >= _ANCHOR:
        width = max(width, float(scores[_ANCHOR - 1]) / _normal_quantile(_ANCHOR / people))
    return Strangers(max(people, 1), width)


def _normal_quantile(tail: float) -> float:
    return -NormalDist().inv_cdf(tail)
