"""Pose a person for the camera or for the sketch artist."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.imaging.alignment import transform
from sketchdesk.imaging.sketching import draw_sketch, pencil
from sketchdesk.portraits import body, features, hair, head
from sketchdesk.portraits.canvas import Canvas
from sketchdesk.portraits.traits import Day, Traits

_PHOTO_SIZE = (300, 375)
_PAGE_SIZE = (420, 540)
_BACKDROPS = ((196, 202, 208), (172, 188, 204), (205, 203, 197), (160, 170, 180), (186, 198, 198))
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
    rng = np.random.default_rng([1, person, sitting])
    who = Traits(person)
    return _frame(_paint(who, _any_day(rng), rng), _PHOTO_SIZE, 1.06, rng)


def sketch(person: int, witness: int = 0) -> Portrait:
    """A grey pencil drawing on a page. Each witness gets the proportions a little wrong."""
    rng = np.random.default_rng([2, person, witness])
    who = Traits(person)
    day = replace(_any_day(rng), backdrop=np.full(3, 2.0), cloth=np.full(3, 0.8))
    model = _paint(who, day, rng)
    grey = cv2.cvtColor(model.pixels, cv2.COLOR_RGB2GRAY)
    page = _frame(Portrait(grey, model.points), _PAGE_SIZE, 1.2, rng)
    return Portrait(draw_sketch(page.pixels, page.points, rng, pencil), page.points)


def _any_day(rng: Generator) -> Day:
    return Day(
        light=rng.uniform(-1, 1),
        smile=rng.uniform(-0.2, 1),
        gaze=rng.uniform(-0.4, 0.4),
        backdrop=rng.choice(_BACKDROPS) / 255,
        cloth=rng.choice(_CLOTHS) / 255,
        collared=rng.random() < 0.4,
    )


def _paint(who: Traits, day: Day, rng: Generator) -> Portrait:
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
    pixels = cv2.merge(list(np.clip(canvas.rgb * 255, 0, 255).astype(np.uint8)))
    points = np.array([(-who.eye_x, 0), (who.eye_x, 0), (0, who.mouth_y)])
    return Portrait(pixels, points - canvas.origin)


def _frame(model: Portrait, size: tuple[int, int], zoom: float, rng: Generator) -> Portrait:
    eyes = model.points[:2].mean(axis=0)
    move = cv2.getRotationMatrix2D(eyes.tolist(), rng.uniform(-3, 3), zoom * rng.uniform(1, 1.05))
    move[:, 2] += np.multiply(size, (0.5, 0.44)) - eyes + rng.uniform(-4, 4, 2)
    pixels = cv2.warpAffine(
        model.pixels, move, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )
    return Portrait(pixels, transform(move, model.points))
