"""The main face model. A new one is a module that defines a `FaceModel`, and one line here.

Galleries then index themselves again. Networks that users add need no code: see `manifest`.
"""

from collections.abc import Callable

import numpy as np

from sketchdesk.core.queries import Kind
from sketchdesk.matching.channels import FaceModel
from sketchdesk.matching.models.builtin import Penalty, builtin
from sketchdesk.matching.scoring.score_normalisation import usual_spread

MAIN: Callable[[], FaceModel] = builtin


def main_model() -> FaceModel:
    """It describes every photo at enrolment."""
    return MAIN()


def main_weight(kind: Kind) -> float:
    """What its heads weigh together, which is the unit of every other channel's weight."""
    heads = (one for one in main_model().channels if not isinstance(one, Penalty))
    return usual_spread(np.array([one.weight(kind) for one in heads]))
