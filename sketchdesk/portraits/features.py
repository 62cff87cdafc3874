"""Eyes, lips and glasses, painted over the bare head."""

import numpy as np

from sketchdesk.portraits.canvas import Canvas, bell, ramp, tint
from sketchdesk.portraits.traits import Day, Traits

_IRIS_RADIUS = 6.0


def paint_eyes(canvas: Canvas, who: Traits, day: Day) -> None:
    canvas = canvas.part(62, -18, 24)
    y, outward = canvas.y, (canvas.side - who.eye_x) / who.eye_width
    arc = np.maximum(1 - outward**2, 0)
    axis = 1.2 - who.eye_slant * outward
    upper = axis - who.eye_opening * arc**0.8 * (1 - 0.18 * outward)
    lower = axis + who.eye_opening * (0.66 - 0.08 * day.smile) * arc * (1 + 0.25 * outward)
    span = ramp(1.05 - np.abs(outward), 0.25)

    crease = axis - (who.eye_opening + who.lid) * (1 - (outward / 1.25) ** 2)
    bag = 5 + 8 * (1 - ((outward - 0.2) / 1.3) ** 2)
    canvas.shade(
        (0.26 * bell(y - crease, 0.9) + 0.15 * bell(y - crease, 4)) * bell(outward**2, 1.2)
        + (0.03 + 0.12 * who.age) * bell(y - bag, 2) * bell(outward + 0.1, 0.9)
        + 0.1 * bell(y - lower - 2, 1.8) * span
    )

    across = canvas.x - np.sign(canvas.x) * (who.eye_x - 0.3) - day.gaze
    radius = np.hypot(across, y + 0.3)
    white = tint(0.56 * np.array([0.93, 0.9, 0.88]) + 0.33 * who.skin)
    ball = Canvas(canvas.x, y, white * (1 - 0.3 * np.minimum(outward**2, 1)) * np.ones_like(y))
    ball.paint(ramp(-0.8 - outward, 0.2), tint(who.skin * (0.85, 0.62, 0.65)))
    glow = (1 + 0.07 * y) * (1 - 0.5 * bell(radius - _IRIS_RADIUS, 1.3))
    ball.paint(ramp(_IRIS_RADIUS - radius), tint(who.iris) * glow)
    ball.paint(ramp(2.2 - radius), tint((0.04, 0.035, 0.035)))
    ball.rgb *= 1 - 0.5 * bell(y - upper, 2.4)
    ball.paint(0.9 * bell(np.hypot(across - 1.8 * day.light, y + 1.6), 0.95), tint((1, 1, 1)))
    canvas.paint(ramp(y - upper) * ramp(lower - y) * ramp(arc - 0.04, 0.08), ball.rgb)

    lash_width = (0.75 if who.male else 1.2) * (1 + 0.3 * np.clip(outward, -1, 1))
    lashes = 0.9 * bell(y - upper + 0.4, lash_width) * ramp(1.05 - np.abs(outward - 0.1), 0.3)
    canvas.paint(lashes, tint((0.1, 0.07, 0.06)))
    canvas.shade(0.25 * bell(y - lower - 0.5, 0.7) * span * ramp(outward + 0.4, 2))


def paint_lips(canvas: Canvas, who: Traits, day: Day) -> None:
    canvas = canvas.part(40, who.mouth_y - 16, who.mouth_y + 24)
    y, outward = canvas.y - who.mouth_y, canvas.side / (who.mouth_width + day.smile)
    arc = np.maximum(1 - outward**2, 0)
    seam = (who.mouth_curve + 1.3 * day.smile) * (0.5 - outward**2) + 0.8 * bell(outward, 0.2)
    top = seam - who.upper_lip * arc**1.15 * (1 - 0.14 * bell(outward, 0.14))
    bottom = seam + who.lower_lip * arc**0.95
    inside = ramp(1 - outward, 0.15)
    lips = ramp(y - top, 1.6) * ramp(bottom - y, 2.6) * inside
    colour = (0.92, 0.76, 0.79) if who.male else (0.93, 0.68, 0.73)
    canvas.rgb *= 1 - lips * (1 - tint(colour))
    grooves = 1 + 0.25 * np.sin(canvas.x * 1.9 + 2 * np.sin(canvas.x * 0.7))
    canvas.rgb += 0.1 * bell(y - who.lower_lip * 0.5, 2.2) * bell(outward, 0.45) * grooves
    canvas.rgb += 0.035 * bell(y - top + 1.2, 1.2) * arc
    canvas.shade(
        0.2 * lips * ramp(seam - y) * bell(y - seam, who.upper_lip)
        + 0.14 * bell(y - bottom - 1, 2.8) * arc**2
        + 0.16 * bell(outward - 1, 0.11) * bell(y - seam, 2.2)
    )
    canvas.shade(0.52 * bell(y - seam, 0.95) * ramp(1.03 - outward, 0.15))


def paint_glasses(canvas: Canvas, who: Traits) -> None:
    if (power := who.lens_squareness) is None:
        return
    canvas = canvas.part(80, -22, 30)
    x, y, half = canvas.side, canvas.y, who.eye_x - 7
    across = np.abs(x - who.eye_x - 1) / (half - 0.1 * y)
    radius = (across**power + np.abs((y - 3) / (24 - 2.2 * power)) ** power) ** (1 / power)
    frame = bell(radius - 1, 0.018 * power) + bell(y + 5 - (x / 7) ** 2, 1.2) * ramp(8 - x)
    frame += bell(y + 5, 1.6) * ramp(x - who.eye_x - half) * ramp(who.cheek + 3 - x)
    frame = np.minimum(1.2 * frame, 0.95)
    canvas.shade(0.13 * np.roll(frame, 3, axis=0))
    canvas.paint(0.06 * ramp(1 - radius, 0.1), tint((0.9, 0.95, 1)))
    canvas.paint(frame, tint(0.3 * who.hair + 0.06))
