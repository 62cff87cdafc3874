"""How the scores of several query images become one."""

from collections.abc import Sequence

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.queries import Mode
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.scoring.score_normalisation import spread_of, usual_spread

UNLIKE = 0.5


def tile_weights(probes: Sequence[Probe]) -> Vector:
    """Relative to the heaviest "like this" image; negative for "not like this"."""
    heaviest = max(probe.weight for probe in probes if not probe.unlike)
    return np.array([one.weight / heaviest * (-UNLIKE if one.unlike else 1) for one in probes])


def tile_factors(scores: Matrix, strangers: Matrix, weights: Vector, mode: Mode) -> Matrix:
    """What to multiply (photos, tiles) scores by, so that each row sums to the compound score.

    "The same person" is the weighted sum, brought back to strangers' scale. "A mix" is the
    length of the positive scores, so it rewards being like any one image, and like several more.
    "Not like this" only ever takes away: being unlike someone is no evidence.
    """
    liked = np.maximum(weights, 0)
    if mode == "same":
        factors = np.tile(
            liked / spread_of(strangers @ liked, usual_spread(liked)), (len(scores), 1)
        )
    else:
        weighted = scores * liked
        length = np.linalg.norm(np.maximum(weighted, 0), axis=1, keepdims=True)
        nearest = np.eye(len(liked))[np.where(liked > 0, scores, -np.inf).argmax(axis=1)]
        along = np.maximum(weighted, 0) * liked / np.maximum(length, 1e-9)
        factors = np.where(length > 0, along, nearest)
    combined: Matrix = factors + np.minimum(weights, 0) * (scores > 0)
    return combined
