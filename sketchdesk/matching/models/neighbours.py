"""Pairs of gallery photos that are so alike that they probably show one person."""

from collections.abc import Iterator

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.progress import Progress
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.channels import Faces
from sketchdesk.matching.models.registry import main_model

TWIN_COSINE = 0.65
"""On validation people, strangers from one studio reached 0.6, and re-saved copies 0.78 or more."""
_BLOCK = 8192


def near_twins(faces: Faces, keys: Vector, progress: Progress) -> Iterator[tuple[int, int]]:
    """For each of `keys`, its nearest other photo, if that is near enough."""
    if not len(keys):
        return
    main, rows = main_model(), np.arange(len(keys))
    model, heads = main.id, main.channels
    cohort, codes = faces.templates(model, faces.cohort()), faces.codes(model)
    mean = cohort[:, main.code].mean(axis=0, dtype=np.float32)
    queries = unit_length(codes[keys] - mean)
    best, nearest, end = (
        np.full(len(keys), -np.inf),
        keys.copy(),
        min(len(codes), len(faces.allowed)),
    )
    for start in range(0, end, _BLOCK):
        progress.report("Comparing faces", start, end)
        block = start + np.flatnonzero(faces.allowed[start : min(start + _BLOCK, end)])
        if len(block):
            scores = queries @ unit_length(codes[block] - mean).T
            scores[keys[:, None] == block] = -np.inf
            columns = scores.argmax(axis=1)
            nearest = np.where(scores[rows, columns] > best, block[columns], nearest)
            best = np.maximum(best, scores[rows, columns])
    own, other = faces.templates(model, keys), faces.templates(model, nearest)
    cosines = []
    for space in (head.fit(cohort) for head in heads):
        if not space.penalty:
            mine, theirs, all_ = (unit_length(space.photos(one)) for one in (own, other, cohort))
            # In a small gallery from one camera, everyone is somewhat alike.
            usual = float(np.square(all_.mean(axis=0)).sum()) * (len(cohort) > 2)
            cosines.append((np.vecdot(mine, theirs) - usual) / (1.001 - usual))
    twins = (np.mean(cosines, axis=0) > TWIN_COSINE) & (nearest != keys)
    yield from zip(keys[twins].tolist(), nearest[twins].tolist(), strict=True)
