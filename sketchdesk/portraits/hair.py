"""Hair, brows and beards, drawn strand by strand."""

import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Matrix, Points, Vector
from sketchdesk.portraits.canvas import Canvas, blur, lighting, profile, ramp, tint
from sketchdesk.portraits.curves import quadratic_spline
from sketchdesk.portraits.head import CROWN, head_cover
from sketchdesk.portraits.traits import Day, Traits

_DOME_Y = -38
_STEPS = np.linspace(0, 1, 16)


def _roots(canvas: Canvas, density: Matrix, rate: float, rng: Generator) -> Points:
    rows, columns = np.nonzero(rng.random(density.shape, np.float32) < density * rate)
    roots: Points = rng.permutation(np.column_stack([columns, rows])) + canvas.origin
    return roots + rng.uniform(-0.5, 0.5, roots.shape)


def _bristles(roots: Points, growth: Points, rng: Generator) -> Points:
    half = (growth + rng.normal(0, 0.7, roots.shape)) / 2
    return np.stack([roots - half, roots + half], axis=1)


def _guide(*knots: tuple[float, float]) -> Points:
    return quadratic_spline(knots, _STEPS)


def _comb(first: Points, last: Points, count: int, wave: float, rng: Generator) -> Points:
    """Strands that fill the space between two guides, and wave together in locks."""
    share = rng.random(count)
    locks = rng.normal(0, 1, 14)
    lock = np.interp(share, np.linspace(0, 1, len(locks)), locks)
    share = share[np.argsort(lock + rng.normal(0, 1.8, count))][:, None, None]
    strands = first + (last - first) * share
    phase = 13 * _STEPS[:, None] + 3 * share + 0.7 * np.sin(share * 17)
    strands += wave * np.sin(phase) * np.sqrt(_STEPS[:, None]) * (1, 0.3)
    strands += rng.normal(0, 1, (count, 1, 2)) * (0.9 + _STEPS[:, None] ** 3 * (3, 7))
    combed: Points = strands
    return combed


def _reach(x: Matrix, y: Matrix, who: Traits, volume: float) -> Matrix:
    """1 on the outline of a head of hair this thick, and less inside it."""
    width = who.cheek + 1.5 + volume * ramp(-15 - y, 70)
    reach: Matrix = np.hypot(x / width, np.minimum(y - _DOME_Y, 0) / (_DOME_Y - CROWN + volume))
    return reach


def _flatten(strands: Points, who: Traits, rng: Generator) -> Points:
    """Press what stands up back onto the dome of the head."""
    x, y = strands[..., :1], strands[..., 1:]
    reach = _reach(x, y, who, who.hair_volume) + rng.normal(0, 0.012, (len(strands), 1, 1))
    excess = np.maximum(reach - 1, 0) * ramp(_DOME_Y - y, 40)
    flat: Points = (strands - (0, _DOME_Y)) / (1 + excess) + (0, _DOME_Y)
    return flat


def _scalp(canvas: Canvas, who: Traits, volume: float) -> Matrix:
    x, y, brow, cheek = canvas.side, canvas.y, who.hairline, who.cheek
    corner = 4 - 10 * who.age if who.male else 10
    line = profile(x, (0, brow), (40, brow + corner), (cheek - 12, brow + 28), (cheek - 7, -18),
                   (cheek - 3, 10), (cheek + 2, -8))  # fmt: skip
    scalp = ramp(1 - _reach(x, y, who, volume), 0.03) * blur(ramp(line - y, 9), 2)
    if who.haircut == "balding":
        scalp *= ramp(x - cheek + 12 - 0.25 * np.minimum(y + 45, 0), 18) * ramp(y + 80, 30)
    return scalp


def _parted(who: Traits, rng: Generator) -> Points:
    part, end, volume, cheek = who.parting, who.hair_end, who.hair_volume, who.cheek
    top = CROWN - volume * 0.7 + part**2 / 260
    strands = []
    for side in (-1, 1):
        sweep = max(-side * part, 0) * 0.3
        inner = [(part, who.hairline - 2), (part * 0.4 + side * 27, who.hairline + 6 + sweep),
                 (side * (cheek - 13), -40 + sweep)]  # fmt: skip
        outer = [(part * 0.8, top), (part * 0.2 + side * 47, CROWN - volume + 12 - sweep * 0.3),
                 (side * (cheek + volume * 0.7), -62)]  # fmt: skip
        if who.male:
            inner += [(side * (cheek - 3), end - 4)]
            outer += [(side * (cheek + 3), end - 4)]
        else:
            inner += [(side * (cheek - 3), 15), (side * (who.jaw + 2), end - 8)]
            outer += [(side * (cheek + volume + 4), 10), (side * (cheek + volume + 8), end)]
        count = 170 if who.male else 230
        strands.append(_comb(_guide(*inner), _guide(*outer), count, who.waviness, rng))
    return np.stack(strands, axis=1).reshape(-1, len(_STEPS), 2)


def _swept(who: Traits, rng: Generator) -> Points:
    lean, top, cheek = who.parting * 0.7, CROWN - who.hair_volume, who.cheek
    middle = _guide((0, who.hairline - 2), (lean * 0.3, -95), (lean, top))
    strands = []
    for side in (-1, 1):
        corner = _guide(
            (side * 44, who.hairline + 4), (side * 58, -84), (side * 40 + lean, top + 9)
        )
        temple = _guide((side * (cheek - 5), -20), (side * (cheek + 3), -36), (side * cheek, -66))
        strands += [_comb(one, corner, 90, who.waviness * 0.4, rng) for one in (middle, temple)]
    combed = np.stack(strands, axis=1).reshape(-1, len(_STEPS), 2)
    # Roots set back unevenly leave a soft hairline.
    combed[:, 0] += (combed[:, 3] - combed[:, 0]) * rng.uniform(-0.3, 1, (len(combed), 1))
    return combed[:, ::3]


def _curls(roots: Points, rng: Generator) -> Points:
    angles = rng.uniform(0, 7, (len(roots), 1)) + np.linspace(0, 4, 5)
    circle = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
    curls: Points = roots[:, None] + circle * rng.uniform(1.2, 3, (len(roots), 1, 1))
    return curls


def _lay(canvas: Canvas, base: Matrix, strands: Points, who: Traits, light: float) -> None:
    """Paint strands over a base coat, lit as one rounded mass."""
    cover, tone = canvas.strands(strands)
    cover, tone = blur(np.maximum(cover, base), 0.7), tone**2
    mass = blur(cover, 7)
    key = lighting(mass * 22 - (canvas.x**2 + np.minimum(canvas.y + 30, 0) ** 2) / 330, light)
    sheen = np.maximum(key, 0.3) ** 10
    canvas.shade(0.36 * mass * ramp(who.cheek + 4 - canvas.side, 8) * ramp(canvas.y + 88, 16))
    canvas.paint(
        cover, tint(who.hair) * (0.36 + 0.35 * key + 0.6 * tone * key) + 0.17 * tone * sheen
    )


def paint_hair_behind(canvas: Canvas, who: Traits) -> None:
    if who.haircut == "parted" and not who.male:
        canvas = canvas.part(90, -20, who.hair_end)
        cover = ramp(who.cheek + 6 - canvas.side, 4) * ramp(who.hair_end - 14 - canvas.y, 14)
        canvas.paint(cover, tint(who.hair * 0.35) * (1 + 0.15 * np.sin(canvas.x * 1.7)))


def paint_hair(canvas: Canvas, who: Traits, day: Day, rng: Generator) -> None:
    flowing = who.haircut == "parted" and not who.male
    canvas = canvas.part(116, -150, who.hair_end + 20 if flowing else 25)
    if who.haircut in ("parted", "swept"):
        base = _scalp(canvas, who, who.hair_volume * 0.5)
        strands = _flatten((_parted if who.haircut == "parted" else _swept)(who, rng), who, rng)
    elif who.haircut == "curly":
        base = _scalp(canvas, who, who.hair_volume * (1 if who.male else 1.9))
        strands = _curls(_roots(canvas, base**3, 0.2, rng), rng)
    else:
        base = 0.85 * _scalp(canvas, who, who.hair_volume * 0.4 * (who.haircut == "cropped"))
        roots = _roots(canvas, base**4, 0.6, rng)
        strands = _bristles(roots, (roots - (who.parting, -120)) / 22, rng)
    _lay(canvas, base, strands, who, day.light)


def _grow(canvas: Canvas, base: Matrix, hairs: Points, colour: Vector, weight: float) -> None:
    cover, tone = canvas.strands(hairs)
    canvas.paint(weight * (0.55 * base + 0.45 * cover), tint(colour) * (0.55 + 0.5 * tone))


def paint_brows(canvas: Canvas, who: Traits, rng: Generator) -> None:
    canvas = canvas.part(66, -36, 0)
    along = (canvas.side - who.brow_start) / (who.eye_x + 23 - who.brow_start)
    lift = profile(along, (0, -0.3), (0.62, 1), (1.1, -0.6)) * who.brow_arch
    middle = who.brow_y + 1 - lift - who.brow_slant * (along - 0.4)
    thickness = who.brow_weight * profile(along, (0, 1), (0.55, 0.95), (1.05, 0.2))
    brows = ramp(thickness - np.abs(canvas.y - middle), 3.4)
    brows *= ramp(along - 0.04, 0.35) * ramp(0.98 - along, 0.3)
    roots = _roots(canvas, brows**2, 0.5, rng)
    x = roots[:, 0]
    growth = np.column_stack([np.sign(x) * 3, (np.abs(x) - who.eye_x - 8) / 9])
    _grow(canvas, brows, _bristles(roots, growth, rng), 0.55 * who.brow_colour + who.hair / 5, 0.75)


def paint_beard(canvas: Canvas, who: Traits, rng: Generator) -> None:
    if not who.beard:
        return
    canvas = canvas.part(82, 0, who.chin_y + 12)
    x, y, mouth = canvas.side, canvas.y, who.mouth_y
    lip = who.nose_y + 4
    line = profile(x, (14, lip), (34, mouth - 7), (50, mouth - 16), (who.cheek, 8))
    bare = np.hypot(x / (who.mouth_width + 2), (y - mouth - 5) / (who.upper_lip + 6))
    beard = ramp(y - line, 5 + x / 4) * ramp(bare - 0.95, 0.35) * head_cover(canvas, who)
    if who.goatee:
        beard *= ramp(who.mouth_width + 8 - x, 9)
    roots = _roots(canvas, beard**2, 0.4, rng)
    growth = np.column_stack([roots[:, 0] * 0, np.full(len(roots), 5 * who.beard)])
    _grow(canvas, beard, _bristles(roots, growth, rng), who.hair, 0.92 * float(who.beard))
