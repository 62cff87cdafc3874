"""A bare head and its looks in, a picture out."""

from collections.abc import Collection, Mapping
from functools import cache

import cv2
import numpy as np

from sketchdesk.composites.additions import (
    BEARDS,
    GLASSES,
    beard_layer,
    blemish_light,
    wear_glasses,
)
from sketchdesk.composites.figure import figure
from sketchdesk.composites.frame import (
    ACROSS,
    DOWN,
    FACE,
    HALF,
    REFERENCE,
    blur,
    filled,
    origins,
    resample,
    step,
    to_pixels,
    whole,
)
from sketchdesk.composites.hair import STYLES, hair_layer
from sketchdesk.composites.model import BareFace
from sketchdesk.composites.samples import bare_skin, learned_area
from sketchdesk.composites.strands import Layer
from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.composites import HAIR_TONES, Looks
from sketchdesk.core.parallel import side_by_side
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.ageing import age_lines
from sketchdesk.imaging.reshaping import reshaped

CHOICES: dict[str, Collection[str]] = {
    "hair": STYLES, "hair_tone": HAIR_TONES, "beard": BEARDS, "glasses": GLASSES,
}  # fmt: skip
"""The names that each field of Looks can take."""
NO_LOOKS = Looks()

# All set by eye, on contact sheets.
_SOFTNESS = 2.0
_CONTRAST, _SHARPENING = 1.1, 0.9
"""A blend of many faces is flatter and softer than any one of them."""
_SKIN_TONES = (4.3, 4.7, 4.92, 5.15), (0.3, 0.48, 0.68, 0.75)
_HAIR_TONES = (3.8, 4.5, 5.2), (0.07, 0.2, 0.5)
"""From a head's traits to brightness in the picture."""
_LONG_HAIR = 0.33
_HIGHLIGHTS = np.interp(np.arange(256), (0, 165, 195, 255), (0, 206, 232, 252)).astype(np.uint8)
"""A picture is made at 0.8 of its brightness, so that highlights can roll off."""
_PART_POINTS = {
    "brows": np.r_[marks.LEFT_BROW, marks.RIGHT_BROW],
    "eyes": np.r_[marks.LEFT_EYE, marks.RIGHT_EYE],
    "nose": np.r_[marks.NOSE, marks.NOSE_BRIDGE],
    "mouth": np.r_[marks.OUTER_LIPS, marks.INNER_LIPS],
    "jaw": np.r_[marks.OUTLINE, marks.CHEEKS],
}


def paint(
    head: BareFace, looks: Looks = NO_LOOKS, *, choosing: bool = False
) -> tuple[Pixels, Points]:
    """The grey picture, and its eyes and mouth. Hair is soft while `choosing`, or if unchosen."""
    body, age = figure(), looks.sliders.get("age", 0.0)
    texture = whole(head.texture)
    texture = _CONTRAST * texture + _SHARPENING * (texture - blur(texture, 1.4))
    # Brows are hairs: the darker they are, the more the strokes show.
    texture += np.minimum(texture - 0.06, 0) * _brow_strokes()
    if age < 0:
        texture += 0.7 * age * _smoothable() * (texture - blur(texture, 8))
    tone = np.interp(head.traits[0], *_SKIN_TONES) * 1.35 ** looks.sliders.get("skin", 0.0)
    skin = _skin() * np.float32(min(tone, 0.82))
    skin[FACE] *= np.exp(texture * learned_area())
    _paint_pupils(skin)
    if age > 0:
        skin *= np.exp(np.float32(-1.2 * age) * _age_lines())
    for blemish in looks.blemishes:
        skin *= blemish_light(blemish)

    picture = skin + body.rest
    hair_tone = HAIR_TONES.get(looks.hair_tone or "") or float(
        np.interp(head.traits[1], *_HAIR_TONES)
    )
    if looks.beard:
        picture = beard_layer(looks.beard).over(picture, hair_tone)
    style = looks.hair or ("long" if head.traits[2] > _LONG_HAIR else "short")
    hair = hair_layer(style) if looks.hair and not choosing else _soft_hair(style)
    shape = shape_with(head, looks)
    picture = resample(hair.over(picture, hair_tone), origins(shape))
    if looks.glasses:
        picture = wear_glasses(picture, looks.glasses, shape)
    three = (marks.LEFT_EYE, marks.RIGHT_EYE, marks.OUTER_LIPS[[0, 10]])
    points = to_pixels([shape[group].mean(axis=0) for group in three])
    return cv2.LUT(cv2.convertScaleAbs(picture, alpha=204), _HIGHLIGHTS), points


def warm_up() -> None:
    """Grow the hair of the first screens once, before several threads each need it."""
    side_by_side(_soft_hair, ["long", "short"])


def shape_with(head: BareFace, looks: Looks) -> Points:
    sliders = {name: amount for name, amount in looks.sliders.items() if name != "skin"}
    return reshaped(head.shape, sliders) if sliders else head.shape


def with_parts(head: BareFace, donors: Mapping[str, BareFace]) -> BareFace:
    """Each part takes its donor's skin, shape and place."""
    shape, texture = head.shape.copy(), head.texture
    for part, donor in donors.items():
        shape[_PART_POINTS[part]] = donor.shape[_PART_POINTS[part]]
        texture = texture + _part_areas()[part] * (donor.texture - head.texture)
    return BareFace(shape, head.traits, texture)


@cache
def _part_areas() -> dict[str, Matrix]:
    """Half faces that add up to 1."""

    def near(*groups: Vector) -> Matrix:
        outlines = (REFERENCE[group] for group in groups)
        return np.asarray(blur(filled(*outlines), 6)[FACE][:, : HALF[1]] ** 2)

    areas = {
        "brows": near(marks.LEFT_BROW), "eyes": 2 * near(marks.LEFT_EYE), "nose": near(marks.NOSE),
        "mouth": near(marks.OUTER_LIPS), "jaw": np.full(HALF, 1e-3, np.float32),
    }  # fmt: skip
    total = sum(areas.values())
    return {part: blur(area / total, 3) for part, area in areas.items()}


@cache
def _soft_hair(style: str) -> Layer:
    return hair_layer(style).softened(_SOFTNESS)


@cache
def _skin() -> Matrix:
    """With pores, and a little more light on one side: no real face is its own mirror image."""
    fine, coarse = np.random.default_rng(0).standard_normal((2, *figure().head.shape), np.float32)
    grain = 0.032 * blur(fine, 0.65) + 0.07 * blur(coarse, 2.2) - 0.035 * ACROSS
    return np.asarray(figure().skin * np.exp(grain))


@cache
def _smoothable() -> Matrix:
    return np.asarray(blur(bare_skin() * (1 - blur(filled(REFERENCE[marks.NOSE]), 3)[FACE]), 3))


@cache
def _age_lines() -> Matrix:
    return age_lines(to_pixels(REFERENCE), figure().head.shape)


@cache
def _brow_strokes() -> Matrix:
    rng, strokes = np.random.default_rng(5), np.zeros_like(figure().head)
    for x, y in rng.uniform((-0.95, -0.5), (0.95, -0.12), (1500, 2)):
        lean = np.interp(abs(x), (0.15, 0.35, 0.85), (-1.2, -0.45, 0.4)) + rng.normal(0, 0.15)
        tip = (x + 0.08 * np.cos(lean) * np.sign(x), y + 0.08 * np.sin(lean))
        start, end = to_pixels([(x, y), tip]).round().astype(int).tolist()
        cv2.line(strokes, start, end, (rng.uniform(-1, 1),))
    brows = filled(REFERENCE[marks.LEFT_BROW], REFERENCE[marks.RIGHT_BROW])
    return np.asarray((0.75 * blur(strokes, 0.55) * np.minimum(2 * blur(brows, 2.5), 1))[FACE])


@cache
def _pupils() -> tuple[Matrix, Matrix]:
    x, y = REFERENCE[marks.RIGHT_EYE].mean(axis=0) + (0.004, -0.012)
    radius = np.hypot(np.abs(ACROSS) - x, DOWN - y)
    opening = blur(filled(REFERENCE[marks.LEFT_EYE], REFERENCE[marks.RIGHT_EYE]), 1)
    dark = opening * (0.55 * step(0.036 - radius, 0.025) + 0.2 * step(0.095 - radius, 0.022))
    glint = sum(
        step(0.012 - np.hypot(ACROSS - side + 0.022, DOWN - y + 0.02), 0.025) for side in (-x, x)
    )
    return (1 - dark)[_EYES], np.asarray(0.5 * glint)[_EYES]


_EYES = np.s_[170:206, 90:230]


def _paint_pupils(skin: Matrix) -> None:
    darker, glint = _pupils()
    skin[_EYES] = skin[_EYES] * darker + glint
