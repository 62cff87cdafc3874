"""Find out on the user's own gallery how much an added model should count."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import get_args

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Vector
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Kind
from sketchdesk.evaluation.cross_validation import Pair
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.augmentation import augment
from sketchdesk.imaging.detection import face_at
from sketchdesk.imaging.sketching import distort, draw_sketch
from sketchdesk.matching.channels import Faces, Probe, crop_of
from sketchdesk.matching.models.added_network import AddedNetwork, Calibration, embed
from sketchdesk.matching.models.registry import main_model
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces

FEWEST_PEOPLE = 20
_FEWEST_REAL_TRIALS = 60
_MOST_TRIALS = 200
_WEIGHTS = (0.0, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0)
_TURNS, _SKETCH_WEIGHTS = (0.06, 0.12), (0.35, 0.9)
"""Generated sketches flatter a photo network, so they can earn it no more than these weights.

Its strength is pose. On validation people, dlib's did best at 0.25 to 0.4 on misremembered sketches
of studio portraits, of which nine in ten are turned less than the first of _TURNS; and at about 1
among snapshots.
"""
_LEAST_MERIT = 0.6
_ENOUGH_WEIGHT = 0.3
"""By merit, this counts as a weight of 1: altered photos flatter the built-in matcher.

On validation people, dlib's network earned 1.1 for photos by merit, and did best at 4.
"""

Trial = tuple[Pixels, int]
"""An aligned probe, and the row of its person's photo."""


def calibrate(
    model: AddedNetwork, faces: Faces, solved: Sequence[Pair], progress: Progress
) -> Calibration:
    """From the best evidence there is: solved pairs, repeat bookings, or altered photos."""
    photos = int(faces.allowed.sum())
    keys, owners = faces.with_siblings(faces.cohort())
    _, firsts, counts = np.unique(owners, return_index=True, return_counts=True)
    if len(firsts) < FEWEST_PEOPLE:
        return Calibration(
            evidence=f"A gallery of fewer than {FEWEST_PEOPLE} people cannot show its worth.",
            photos=photos,
        )
    solved, crop = solved[:_MOST_TRIALS], partial(crop_of, faces)
    sample = _sample(model, faces, keys[firsts], solved)
    rng = np.random.default_rng(0)
    repeated = rng.permutation(np.flatnonzero(counts > 1))[:_MOST_TRIALS].tolist()
    is_real = len(repeated) >= _FEWEST_REAL_TRIALS
    rows = repeated if is_real else rng.permutation(len(firsts))[:_MOST_TRIALS].tolist()
    chosen = [int(keys[owners == owners[firsts[row]]][-1]) for row in rows]
    crops = collect(crop, chosen, progress, "Calibrating")
    turn = np.quantile([face_at(one, HEAD.anchors).turn for one in crops], 0.9)
    most = float(np.interp(turn, _TURNS, _SKETCH_WEIGHTS))
    if not is_real:
        crops = [augment(one, crops[index - 1], rng) for index, one in enumerate(crops)]
    trials: dict[Kind, list[Trial]] = {"photo": list(zip(crops, rows, strict=True))}
    trials["sketch"] = [
        (distort(draw_sketch(one, HEAD.anchors, rng), 1, rng), row) for one, row in trials["photo"]
    ]
    evidence = f"From {len(rows)} {'repeat bookings' if is_real else 'altered photos'}"
    shift: tuple[float, ...] = ()
    if has_solved := len(solved) >= _FEWEST_REAL_TRIALS:
        trials["sketch"] = [(pair.sketch, len(firsts) + index) for index, pair in enumerate(solved)]
        shift = _sketch_shift(model, solved)
    trying = replace(model, calibration=Calibration(dict.fromkeys(get_args(Kind), 1.0), shift))
    weights: dict[str, float] = {}
    for kind, own in trials.items():
        progress.report("Calibrating")
        probes, mates = (
            [Probe.of_face(one, HEAD.anchors, kind) for one, _ in own],
            np.array([row for _, row in own]),
        )
        everyone = np.arange(len(sample.owners))
        ours, theirs = (
            Fusion(channels, sample).matrix(sample, everyone, probes)
            for channels in (main_model().channels, [trying])
        )
        if kind == "sketch" and not has_solved:
            weight = most * min(_weight_by_merit(ours, theirs, mates) / _ENOUGH_WEIGHT, 1)
        elif kind == "sketch" or is_real:
            weight = _best_weight(ours, theirs, mates)
        else:
            weight = min(_weight_by_merit(ours, theirs, mates) / _ENOUGH_WEIGHT, _WEIGHTS[-1])
        weights[kind] = round(weight, 2)
    drawn = f"{len(solved)} solved pairs" if has_solved else "generated sketches of them"
    return Calibration(weights, shift, f"{evidence} and {drawn}.", photos)


def _sample(model: AddedNetwork, faces: Faces, keys: Vector, solved: Sequence[Pair]) -> MemoryFaces:
    """One photo of each sampled person, then the solved pairs' photos."""
    rows = {
        one.id: np.vstack(
            [
                faces.templates(one.id, keys),
                *(one.template(pair.photo, HEAD.anchors) for pair in solved),
            ]
        )
        for one in (main_model(), model)
    }
    owners = np.arange(len(keys) + len(solved))
    return MemoryFaces(owners, rows, {}, faces.face, owners >= 0)


def _sketch_shift(model: AddedNetwork, solved: Sequence[Pair]) -> tuple[float, ...]:
    of_crop = partial(embed, model.network, model.manifest, points=HEAD.anchors)
    return tuple(
        np.mean([of_crop(pair.sketch) - of_crop(pair.photo) for pair in solved], axis=0).tolist()
    )


def _best_weight(ours: Matrix, theirs: Matrix, mates: Vector) -> float:
    """The weight with the lowest mean log rank. Ranks are counted softly, so that ties break."""

    def loss(weight: float) -> float:
        fused = ours + weight * theirs
        fused /= fused.std(axis=1, keepdims=True) + 1e-9
        ahead = fused - fused[np.arange(len(mates)), mates][:, None]
        return float(np.log((1 + np.tanh(1.5 * ahead)).sum(axis=1)).mean())

    return min(_WEIGHTS, key=loss)


def _weight_by_merit(ours: Matrix, theirs: Matrix, mates: Vector) -> float:
    """Restaged photos are too easy to fit a weight on, but they do rank models rightly."""
    own, other = (float(scores[np.arange(len(mates)), mates].mean()) for scores in (ours, theirs))
    merit = other / max(own, 1.0)
    return merit**5 if merit >= _LEAST_MERIT else 0.0
