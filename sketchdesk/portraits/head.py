"""The bare head: a height field, lit and coloured as skin."""

import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Matrix
from sketchdesk.portraits.canvas import Canvas, bell, blur, lighting, profile, ramp, tint
from sketchdesk.portraits.traits import Day, Traits

CROWN = -106


def half_width(y: Matrix, who: Traits) -> Matrix:
    """The outline of the head. Its square is interpolated, which rounds the crown and chin."""
    knots = (
        (CROWN, 0),
        (-85, who.cheek * 0.72),
        (-45, who.cheek * 1.0),
        (10, who.cheek),
        (42, who.cheek * 0.66 + who.jaw * 0.34 + who.fullness * 0.3),
        (who.mouth_y + 6, who.jaw),
        (who.chin_y - 6, who.chin_width),
        (who.chin_y, 0),
    )
    return np.sqrt(np.maximum(profile(y, *((at, width**2) for at, width in knots)), 0.01))


def head_cover(canvas: Canvas, who: Traits) -> Matrix:
    width = half_width(canvas.y, who)
    return blur(ramp(width - canvas.side - 0.6), 0.7)


def _nose(canvas: Canvas, who: Traits) -> Matrix:
    x, y, base, width = canvas.side, canvas.y, who.nose_y, who.nose_width
    tip = base - 9 + who.nose_droop
    rise = profile(y, (-22, 0), (-4, 3), (tip, who.nose_height), (base + 3, 0))
    spread = profile(y, (-20, 11), (0, who.bridge), (tip, width * 0.68), (base + 3, width * 0.45))
    wings = 10 * np.exp(-(np.minimum(_wing_distance(canvas, who), 3) ** 3))
    ridge = rise * bell(x, spread)
    nose: Matrix = np.sqrt(ridge**2 + wings**2)
    return nose


def _wing_distance(canvas: Canvas, who: Traits) -> Matrix:
    across = (canvas.side - who.nose_width + 7.5) / 7
    distance: Matrix = np.hypot(across, (canvas.y - who.nose_y + 8) / 7.5)
    return distance


def _relief(canvas: Canvas, who: Traits, day: Day) -> Matrix:
    width = half_width(canvas.y, who) + 1.5
    dome = np.sqrt(np.maximum(1 - np.minimum(canvas.side / width, 1) ** 2.3, 0))
    skull = blur(dome * 52 * (width / who.cheek) ** 0.6, 3)
    flesh = canvas.spots(
        (who.eye_x - 6, -2, 19, 12, -who.socket),
        (who.eye_x, 0, 12, 8, 4),
        (26, who.brow_y - 2, 22, 9, 1.5 + 1.5 * who.male),
        (46, 24, 19, 17, who.cheekbone),
        (36, 40, 15, 15, 2 + 2 * day.smile),
        (48, 60, 16, 22, who.fullness),
        (0, who.mouth_y - 3, 27, 19, 7),
        (0, who.mouth_y - who.upper_lip - 4, 3.5, 6, -0.9),
        (0, who.mouth_y + who.lower_lip + 4, 15, 5, -2.2),
        (who.mouth_width + 2, who.mouth_y, 5, 6, -1.3),
        (0, who.chin_y - 15, who.chin_width, 14, 7),
    )
    relief: Matrix = skull + flesh + _nose(canvas, who)
    return relief


def _creases(canvas: Canvas, who: Traits, day: Day) -> Matrix:
    x, y, base = canvas.side, canvas.y, who.nose_y
    fold = who.nose_width + (who.mouth_width + 9 - who.nose_width) * np.sqrt(
        ramp(y - base - 10, 42)
    )
    lines = bell(x - fold, np.where(x > fold, 4.5, 1.8).astype(np.float32))
    lines *= bell(y - base - 9, 15) * (0.04 + 0.16 * who.age + 0.04 * day.smile)
    furrows = np.sin((y + 1.5 * np.cos(x / 11)) / 2.9) ** 8
    lines += furrows * canvas.spots((0, who.brow_y - 26, 40, 13, 0.13 * who.age**2))
    wing = bell(_wing_distance(canvas, who) - 1.05, 0.2) * ramp(x - who.nose_width + 4, 7)
    creases: Matrix = lines + 0.2 * wing * ramp(y - base + 12, 9)
    return creases


def paint_ears(canvas: Canvas, who: Traits) -> None:
    canvas = canvas.part(100, -25, 60)
    down = (canvas.y - 16) / who.ear
    radius = np.hypot((canvas.side - who.cheek + 1 + 4 * down) / (who.ear * 0.42), down)
    folds = 0.84 - 0.25 * bell(radius - 0.7, 0.13) * ramp(0.5 - down) - 0.35 * bell(radius, 0.45)
    folds -= 0.2 * bell(radius - 1, 0.1)
    canvas.paint(ramp(1 - radius, 0.1), tint(who.skin * (1, 0.93, 0.92)) * folds)


def paint_head(canvas: Canvas, who: Traits, day: Day, rng: Generator) -> None:
    canvas = canvas.part(82, CROWN - 4, who.chin_y + 4)
    relief = _relief(canvas, who, day)
    key = lighting(relief, day.light)
    hollows = np.clip(blur(relief, 5) - relief, 0, 4)
    shadow = 0.72 * (1 - blur(key, 1.8)) + 0.045 * hollows + _creases(canvas, who, day)
    under_nose = (0, who.nose_y + 1, who.nose_width * 0.8, 3.5, 0.12)
    bounce = (0, who.chin_y, 45, 16, -0.13)
    shadow += canvas.spots(under_nose, bounce, (who.eye_x - 3, 0, 20, 12, 0.08))
    skin = Canvas(canvas.x, canvas.y, np.ones_like(canvas.rgb) * tint(who.skin * 1.03))
    flush = canvas.spots((42, 34, 20, 18, 0.07), (0, who.nose_y - 9, 14, 12, 0.06))
    skin.rgb *= 1 - flush * tint((0.1, 1, 0.9))
    pores = day.pores * blur(rng.standard_normal(key.shape, np.float32), 0.7)
    mottle = blur(pores, 3)
    skin.shade(shadow + 0.035 * pores + 0.14 * mottle)
    skin.rgb += np.maximum(key, 0.5) ** 36 * (0.11 + 0.035 * pores)
    across = (canvas.side - who.nose_width * 0.5) / (who.nose_width * 0.27)
    nostrils = bell(np.hypot(across, (canvas.y - who.nose_y + 2.6 + 0.6 * across) / 2.1) ** 1.5, 1)
    skin.shade(0.68 * nostrils)
    canvas.paint(head_cover(canvas, who), skin.rgb)
