"""Searching by cICA, on the pixels themselves."""

from collections.abc import Sequence
from functools import partial

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels
from sketchdesk.core.progress import Progress
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.cica import cica_scores
from sketchdesk.matching.methods.compound import tile_weights
from sketchdesk.matching.methods.method import Description, Method, References, Score, ScoreRequest

SIDE = 64
_FEWEST_PIXELS = 0.05
"""If a smaller share of the pixels is uncovered in every image, all of them count."""


def small_pixels(images: Sequence[Pixels]) -> Matrix:
    small = [cv2.resize(image, (SIDE, SIDE), interpolation=cv2.INTER_AREA) for image in images]
    return np.array(small).reshape(len(images), SIDE * SIDE)


_PIXELS = Description("cica", "", SIDE * SIDE, np.uint8, small_pixels)


def _fit(references: References, _: Progress) -> Score:
    references.descriptions[CICA.key] = _PIXELS
    return partial(_score, references)


def _score(references: References, request: ScoreRequest) -> PhotoScores:
    probes = request.probes
    keys, owners = references.scorer.nearest(probes, request.top)
    images = references.described(_PIXELS, keys, request.progress)
    queries = small_pixels([one.crop for one in probes]).astype(np.float32)
    # A pixel that any image covers is left out of the whole comparison.
    counted = small_pixels([one.keep for one in probes]).min(axis=0) > 0.99
    if _FEWEST_PIXELS < counted.mean() < 1:
        images, queries = images[:, counted], queries[:, counted]
    by_tile, weights = np.zeros((len(keys), len(probes))), tile_weights(probes)
    liked = weights > 0
    by_tile[:, liked] = cica_scores(images, queries[liked])[:, None]
    if liked.sum() > 1:
        mean = images.mean(axis=0)
        likeness = unit_length(images - mean) @ unit_length(queries[liked] - mean).T
        shares = np.square(np.maximum(likeness, 0)) + 1e-9
        by_tile[:, liked] *= shares / shares.sum(axis=1, keepdims=True)
    for tile in np.flatnonzero(~liked):
        by_tile[:, tile] = weights[tile] * cica_scores(images, queries[[tile]]).clip(0)
    weighted = len({one.weight for one in probes}) > 1
    return PhotoScores(
        keys,
        owners,
        by_tile,
        versions={"cica": f"{SIDE} x {SIDE} pixels"},
        notes=["cICA does not use the images' weights."] if weighted else [],
    )


CICA = Method(
    "cica",
    "cICA",
    "A published method (constrained independent component analysis) that compares the pixels "
    "themselves",
    "Constrained independent component analysis (Ahmed et al.) on 64 x 64 pixels. The score is a "
    "photo's correlation with its reconstruction from the components that the query selects.",
    _fit,
)
