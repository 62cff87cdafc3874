"""Pose a person for the camera or for the sketch artist."""

from copy import deepcopy
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.imaging.alignment import transform
from sketchdesk.imaging.sketching import distort, pencil
from sketchdesk.portraits import body, features, hair, head
from sketchdesk.portraits.canvas import Canvas, blur, ramp
from sketchdesk.portraits.traits import Day, Traits

_PHOTO_SIZE = (300, 375)
_PAGE_SIZE = (420, 540)
_LOOKS, _SITTING, _WITNESS, _ASYMMETRY = range(4)
_BACKDROPS = ((180, 187, 195), (158, 176, 195), (186, 183, 176), (150, 160, 171), (168, 182, 183))
_CLOTHS = (
    (44, 58, 88), (62, 64, 70), (120, 48, 54), (70, 92, 76), (205, 208, 212), (118, 146, 176),
    (140, 122, 98), (38, 38, 42), (58, 104, 118),
)  # fmt: skip


@dataclass(frozen=True, eq=False)
class Portrait:
    pixels: Pixels
    points: Points
    """The left eye, the right eye and the mouth centre."""


def photo(person: int, sitting: int = 0) -> Portrait:
    """An RGB booking photo. Each sitting shows the same person on another day."""
    rng = np.random.default_rng([_SITTING, person, sitting])
    shot = _frame(_paint(person, _any_day(rng), rng), _PHOTO_SIZE, 1.08, rng)
    grain = 7 * rng.random((*shot.pixels.shape[:2], 1), np.float32) - 3
    return Portrait(_to_bytes(shot.pixels + grain), shot.points)


def sketch(person: int, witness: int = 0) -> Portrait:
    """A grey pencil drawing on a page. Each witness gets the proportions a little wrong."""
    rng = np.random.default_rng([_WITNESS, person, witness])
    skin = _traits(person).skin
    day = replace(_any_day(rng), backdrop=np.full(3, 2.0), cloth=skin, pores=0)
    model = _paint(person, day, rng)
    grey = Portrait(cv2.cvtColor(model.pixels, cv2.COLOR_RGB2GRAY), model.points)
    page = _frame(_bend(grey, 1, rng), _PAGE_SIZE, 1.36, rng)
    tooth = blur(rng.random(page.pixels.shape, np.float32) - 0.5, 0.6)
    paper = 246 + 14 * tooth
    return Portrait(_to_bytes(paper * (1 - _graphite(page, tooth, rng))), page.points)


def sex_and_age(person: int) -> tuple[str, int]:
    traits = _traits(person)
    return "M" if traits.male else "F", round(20 + 45 * traits.age)


def _graphite(page: Portrait, tooth: Matrix, rng: Generator) -> Matrix:
    """Pencil lines over hatched tone, trailing off below the shoulders."""
    x, y = page.points.mean(axis=0)
    skin = np.percentile(cv2.getRectSubPix(page.pixels, (80, 80), (x, y)), 80)
    tone = blur(np.minimum(page.pixels / np.float32(skin), 1.25), 0.6)
    hatching = 1 + cv2.filter2D(tooth, -1, 0.42 * np.eye(13, dtype=np.float32)[::-1])
    shading = 0.48 * np.maximum(1 - tone, 0) * hatching
    pressure = np.maximum(0.85 * pencil(tone, 1, rng) + shading, 0) * (1 + tooth)
    down, across = (axis.astype(np.float32) for axis in np.ogrid[: len(tone), : tone.shape[1]])
    reach = np.hypot((across - int(x)) / 200, np.maximum(down - int(y), 0) / 255)
    graphite: Matrix = 0.9 * (1 - np.exp(-1.35 * pressure)) * ramp(0.9 - reach, 0.2)
    return graphite


def _to_bytes(levels: Matrix) -> Pixels:
    pixels: Pixels = np.clip(levels, 0, 255).astype(np.uint8)
    return pixels


def _traits(person: int) -> Traits:
    return Traits(np.random.default_rng([_LOOKS, person]))


def _any_day(rng: Generator) -> Day:
    return Day(
        light=rng.uniform(-1, 1),
        smile=rng.uniform(-0.2, 1),
        gaze=rng.uniform(-0.4, 0.4),
        backdrop=rng.choice(_BACKDROPS) / 255,
        cloth=rng.choice(_CLOTHS) / 255,
        collared=rng.random() < 0.4,
    )


def _paint(person: int, day: Day, rng: Generator) -> Portrait:
    who = _traits(person)
    canvas = Canvas.blank()
    body.paint_backdrop(canvas, day)
    hair.paint_hair_behind(canvas, who)
    body.paint_body(canvas, who, day)
    head.paint_ears(canvas, who)
    head.paint_head(canvas, who, day, rng)
    features.paint_eyes(canvas, who, day)
    hair.paint_brows(canvas, who, rng)
    hair.paint_beard(canvas, who, rng)
    features.paint_lips(canvas, who, day)
    features.paint_glasses(canvas, who)
    hair.paint_hair(canvas, who, day, rng)
    pixels = cv2.merge(list(_to_bytes(canvas.rgb * 255)))
    points = np.array([(-who.eye_x, 0), (who.eye_x, 0), (0, who.mouth_y)])
    symmetric = Portrait(pixels, points - canvas.origin)
    return _bend(symmetric, 1.1, np.random.default_rng([_ASYMMETRY, person]))


def _bend(model: Portrait, amount: float, rng: Generator) -> Portrait:
    """Distort a portrait, and follow its points by distorting a map of positions alike."""
    down, across = np.indices(model.pixels.shape[:2], np.float32)
    sources = distort(np.dstack([across, down]), amount, deepcopy(rng))
    near = model.points.round().astype(int)
    shift = near - sources[near[:, 1], near[:, 0]]
    return Portrait(distort(model.pixels, amount, rng), model.points + shift)


def _frame(model: Portrait, size: tuple[int, int], zoom: float, rng: Generator) -> Portrait:
    eyes = model.points[:2].mean(axis=0)
    move = cv2.getRotationMatrix2D(eyes.tolist(), rng.uniform(-3, 3), zoom * rng.uniform(1, 1.05))
    move[:, 2] += np.multiply(size, (0.5, 0.43)) - eyes + rng.uniform(-4, 4, 2)
    pixels = cv2.warpAffine(
        model.pixels, move, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return Portrait(pixels, transform(move, model.points))
