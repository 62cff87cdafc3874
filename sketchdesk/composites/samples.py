"""What one gallery photo gives the face model: its shape, and its skin without its light."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import cv2
import numpy as np

from sketchdesk.composites.frame import (
    DOWN,
    FACE,
    FRAME,
    HALF,
    REFERENCE,
    SIZE,
    blur,
    filled,
    mirrored,
    places_in,
    resample,
    step,
    to_pixels,
    whole,
)
from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import (
    HEAD,
    affine_between,
    align,
    similarity_between,
    transform,
    warp,
)
from sketchdesk.imaging.parsing import ParsedFace, Part

_LIGHT_SCALE = 22
"""Pixels. Shading that is broader than this is taken for the photo's light."""
_BLACK = 12
"""Grey levels added before the logarithm, so that noise in the shadows is not amplified."""
_INSET = 0.96
"""The outline is sampled a little inside, or the wall would bleed into the cheeks."""
_CONTRAST, _EVENED = 0.2, 0.7
"""Flare and harsh prints are this far evened out, towards this spread of the logarithms."""
_WHITES, _BY_WHITES = 150, 0.8
_FLAWS = (10, 12, 4, 1)
"""What open lips, a turned head, a hidden share and too few pixels each count. Set by eye."""
_MOST_MOVE, _FOLLOWED = 4, 0.55
_CORNER = np.array([FACE[1].start, FACE[0].start], np.float32)
_BESIDE_JAW = np.s_[95:140, np.r_[6:22, 114:130]]
_UPPER_LIP, _LOWER_LIP = marks.INNER_LIPS[5], marks.INNER_LIPS[15]


@dataclass(frozen=True, eq=False)
class Sample:
    shape: Points
    """Symmetric, and laid over the reference."""
    texture: Matrix
    """Half a face: the logarithm of its brightness over that of the skin around."""
    seen: Matrix
    """0 where hair, a beard, glasses or anything else hides it."""
    traits: Vector
    """The tones of the skin and of the hair, as logarithms less most of the photo's exposure; and
    how much hair hangs beside the jaw, from 0 to 1."""
    pose: Vector
    """What belongs to the moment: open lips, a smile, a nod, a turn."""
    flaw: float
    """How poor a model the photo is. 0 is frontal, sharp, calm and uncovered."""


@cache
def learned_area() -> Matrix:
    """1 where photos decide how the face looks, fading out at the outline and up the forehead."""
    inside = blur(filled(REFERENCE[marks.OUTLINE] * 0.985), 2.5)
    return np.asarray((step(inside - 0.62, 0.7) * step(DOWN + 0.56, 0.3))[FACE])


@cache
def bare_skin() -> Matrix:
    features = (
        marks.LEFT_EYE,
        marks.RIGHT_EYE,
        marks.LEFT_BROW,
        marks.RIGHT_BROW,
        marks.OUTER_LIPS,
    )
    near = blur(filled(*(REFERENCE[one] for one in features)), 3)[FACE]
    return np.asarray(learned_area() * (near < 0.1), np.float32)


@cache
def _eyes() -> Matrix:
    return np.asarray(filled(REFERENCE[marks.LEFT_EYE], REFERENCE[marks.RIGHT_EYE])[FACE] > 0.9)


def sample_of(grey: Pixels, points: Points, parsed: ParsedFace) -> Sample:
    to_frame = similarity_between(parsed.landmarks, to_pixels(REFERENCE))
    shape = (transform(to_frame, parsed.landmarks) - to_pixels((0, 0))) / FRAME.eye_gap
    inset = shape.copy()
    inset[marks.OUTLINE] = (shape[marks.OUTLINE] - (0, 0.4)) * _INSET + (0, 0.4)
    places = places_in(inset)[FACE]
    light = np.log(resample(warp(grey, to_frame, SIZE).astype(np.float32), places) + _BLACK)
    to_parts = affine_between(transform(to_frame, points), HEAD.anchors)
    covered = resample(
        (parsed.parts > Part.FACE).astype(np.float32), cv2.transform(places, to_parts)
    )
    seen = 1 - np.minimum(blur(covered, 4) * 2, 1)

    skin = bare_skin() * (seen + 0.01) + 1e-5
    texture = light - blur(light * skin, _LIGHT_SCALE) / blur(skin, _LIGHT_SCALE)
    contrast = np.sqrt(np.average(texture**2, weights=learned_area() * (seen + 0.01))) + 0.01
    texture *= np.float32((_CONTRAST / contrast) ** _EVENED)

    # The whites of the eyes are much alike in everyone, so they tell the exposure from the skin.
    exposure = _BY_WHITES * (np.percentile(light[_eyes()], 90) - np.log(_WHITES))
    level = np.average(light, weights=skin)
    hair = parsed.parts == Part.HAIR
    hair_level = np.log(np.median(align(grey, points)[hair]) + _BLACK) if hair.any() else level
    traits = np.array([level - exposure, hair_level - exposure, hair[_BESIDE_JAW].mean()])

    symmetric = (shape + mirrored(shape)) / 2
    pose = _pose(symmetric, float(np.abs(shape - symmetric)[:, 0].mean()))
    faults = (
        max(pose[0] - 0.03, 0), pose[3], np.average(1 - seen, weights=learned_area()),
        max(abs(complex(*to_frame[:, 0])) - 1.3, 0),
    )  # fmt: skip
    weight = _folded(seen)
    return Sample(
        symmetric, _folded(texture * seen) / (weight + 1e-4), np.minimum(2 * weight, 1), traits,
        pose, float(np.dot(faults, _FLAWS)),
    )  # fmt: skip


def average_texture(samples: Sequence[Sample]) -> Matrix:
    seen = sum(one.seen for one in samples) + 1e-3
    return np.asarray(sum(one.texture * one.seen for one in samples) / seen, np.float32)


def registered(sample: Sample, average: Matrix) -> Sample:
    """With its landmarks moved, by a pixel or three, to where its skin fits the average half face.

    Landmarks alone leave lids and lips a little apart, and the blend of many is then blurred.
    What was hidden takes the average's skin.
    """
    texture = whole(average + (sample.texture - average) * sample.seen)
    finder = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
    finder.setFinestScale(1)
    finder.setVariationalRefinementIterations(0)
    pair = (
        cv2.convertScaleAbs(one * learned_area() + 1.1, alpha=150)
        for one in (whole(average), texture)
    )
    flow = cv2.GaussianBlur(finder.calc(*pair, None), (0, 0), 3)  # type: ignore[call-overload]
    at = (to_pixels(REFERENCE) - _CORNER).astype(np.float32)
    moves = (
        np.clip(resample(flow, at[None])[0], -_MOST_MOVE, _MOST_MOVE) * _FOLLOWED / FRAME.eye_gap
    )
    moves[marks.OUTLINE] = 0
    moves = (moves + mirrored(moves)) / 2
    places = places_in(REFERENCE + moves)[FACE][:, : HALF[1]] - _CORNER
    return replace(sample, shape=sample.shape + moves, texture=resample(texture, places))


def _folded(face: Matrix) -> Matrix:
    return np.asarray((face + face[:, ::-1])[:, : HALF[1]] / 2)


def _pose(shape: Points, turn: float) -> Vector:
    down = shape[:, 1]
    gap = down[_LOWER_LIP] - down[_UPPER_LIP]
    smile = down[_UPPER_LIP] - down[marks.OUTER_LIPS[0]]
    nod = down[marks.JAW[:3]].mean() - down[marks.NOSE].mean()
    return np.array([gap, smile, nod, turn])
