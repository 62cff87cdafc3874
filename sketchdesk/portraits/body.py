"""The backdrop, neck and clothes."""

import numpy as np

from sketchdesk.portraits.canvas import BOTTOM, RIGHT, Canvas, bell, blur, profile, ramp, tint
from sketchdesk.portraits.head import head_cover
from sketchdesk.portraits.traits import Day, Traits


def paint_backdrop(canvas: Canvas, day: Day) -> None:
    glow = bell(canvas.x - 50 * day.light, 190) * bell(canvas.y + 10, 230)
    canvas.rgb[:] = tint(day.backdrop) * (0.8 + 0.22 * glow)


def paint_body(canvas: Canvas, who: Traits, day: Day) -> None:
    canvas = canvas.part(RIGHT + 1, 40, BOTTOM)
    x, y, neck, nape = canvas.side, canvas.y, who.neck, who.chin_y + 4
    skin = canvas.part(90, 40, BOTTOM)
    width = neck + np.clip(y - nape + 22, 0, 50) ** 2 / 110
    under_chin = blur(np.roll(head_cover(skin, who), 13, axis=0), 6)
    turn = np.minimum(((skin.x - 12 * day.light) / width) ** 2, 1.3)
    shadow = 0.16 + 0.2 * turn + 0.37 * np.maximum(under_chin, ramp(who.mouth_y - y, 20))
    skin.paint(ramp(width - skin.side), tint(who.skin) * (1 - shadow * tint((0.88, 1, 1.03))))

    shoulder = profile(
        x, (neck, nape - 6), (neck + 32, nape + 15), (150, nape + 42), (175, nape + 60)
    )
    across = np.minimum(x / (neck + 3), 1)
    dip = 1 - across**1.3 if day.collared else np.sqrt(1 - across**2)
    edge = shoulder + (56 if day.collared else 44) * dip
    depth = y - edge
    canvas.shade(0.25 * bell(depth, 4) * ramp(neck - x, 4))
    folds = np.sin((x + 0.5 * y) / 9 + canvas.x / 37) * ramp(x - 85, 70)
    tone = 0.95 + 0.0012 * day.light * canvas.x - 0.2 * bell(depth, 12) * across**4 + 0.04 * folds
    if day.collared:
        corners = np.array(
            [(0, 50), (neck * 0.55, 26), (neck + 1, -12), (neck + 17, 8), (neck - 8, 66)]
        )
        corners[:, 1] += nape
        collar = canvas.polygon(corners) + canvas.polygon(corners * (-1, 1))
        tone -= 0.4 * np.roll(blur(collar, 2), 2, axis=0) + 0.2 * bell(canvas.x - 7, 1)
        canvas.paint(ramp(depth, 1.5), tint(day.cloth) * tone)
        canvas.paint(np.minimum(collar, 1), tint(day.cloth) * (1.1 - x / 400))
    else:
        tone -= 0.16 * bell(np.hypot(x / (neck + 13), (y - nape + 6) / 54) - 1, 0.022)
        canvas.paint(ramp(depth, 1.5), tint(day.cloth) * tone)
