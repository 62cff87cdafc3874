"""MCCA as published, trained on aligned faces: real pairs, or pairs made from photos alone."""

from collections.abc import Sequence

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import Progress
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.sketching import composite, draw_sketch, pencil
from sketchdesk.matching.features.hog_lbp import hog_lbp

MOST_MADE_PAIRS = 300
_FEWEST_MADE_PAIRS = 40


def paper_features(crops: Sequence[Pixels], progress: Progress) -> Matrix:
    return np.array(collect(hog_lbp, crops, progress, "Describing faces for MCCA"))


def made_pairs(photos: Sequence[Pixels]) -> tuple[list[Pixels], list[Pixels]]:
    """Each photo with a generated sketch of it; a few photos are drawn several times."""
    rng = np.random.default_rng(0)
    repeated = [
        photos[index % len(photos)] for index in range(max(len(photos), _FEWEST_MADE_PAIRS))
    ]
    styles = (pencil, composite)
    return repeated, [
        draw_sketch(one, HEAD.anchors, rng, styles[rng.integers(2)]) for one in repeated
    ]
