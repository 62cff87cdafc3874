"""Beards, glasses, scars and moles. All are drawn, and no photo has any part in them."""

from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from sketchdesk.composites.figure import figure
from sketchdesk.composites.frame import (
    ACROSS,
    DOWN,
    REFERENCE,
    blur,
    both_sides,
    filled,
    rounded,
    step,
    to_pixels,
)
from sketchdesk.composites.strands import Layer, paint
from sketchdesk.core.arrays import Matrix, Points
from sketchdesk.core.composites import Blemish
from sketchdesk.imaging import landmarks

# Where hair grows: the right half of each outline.
_MOUSTACHE = (
    (0.02, 0.77),
    (0.22, 0.76),
    (0.42, 0.88),
    (0.49, 1.05),
    (0.36, 0.98),
    (0.16, 0.91),
    (0.02, 0.92),
)
_HANDLES = ((0.34, 0.9), (0.5, 0.92), (0.58, 1.3), (0.52, 1.62), (0.4, 1.6), (0.44, 1.15))
_CHIN = ((0, 1.38), (0.2, 1.42), (0.42, 1.34), (0.5, 1.55), (0.3, 1.8), (0, 1.84))
_TUFT = ((0, 1.25), (0.15, 1.24), (0.08, 1.42), (0, 1.46))
_SIDEBURN = ((0.95, -0.1), (1.1, -0.1), (1.08, 0.85), (0.9, 0.8))
_JAW = (
    (0.98, 0.1),
    (1.1, 0.1),
    (1.08, 0.9),
    (0.9, 1.4),
    (0.4, 1.8),
    (0.3, 1.55),
    (0.72, 1.2),
    (0.92, 0.7),
)
_CHEEK = ((1.0, 0.4), (1.0, 1.1), (0.5, 1.7), (0.42, 1.0), (0.72, 0.85))
_WHOLE = (_MOUSTACHE, _HANDLES, _CHIN, _TUFT, _JAW, _CHEEK)
BEARDS = {  # where it grows, its length in eye gaps, and its hairs to the pixel
    "stubble": (_WHOLE, 0.008, 0.55),
    "thin moustache": ((_MOUSTACHE,), 0.04, 0.55),
    "moustache": ((_MOUSTACHE,), 0.1, 0.9),
    "horseshoe": ((_MOUSTACHE, _HANDLES), 0.09, 0.7),
    "chin beard": ((_CHIN, _TUFT), 0.11, 0.55),
    "goatee": ((_MOUSTACHE, _HANDLES, _CHIN, _TUFT), 0.08, 0.6),
    "sideburns": ((_SIDEBURN,), 0.08, 0.7),
    "jawline beard": ((_JAW, _CHIN), 0.06, 0.7),
    "short beard": (_WHOLE, 0.05, 0.6),
    "full beard": (_WHOLE, 0.17, 0.6),
    "long beard": (_WHOLE, 0.55, 0.45),
}  # fmt: skip


@cache
def beard_layer(name: str) -> Layer:
    patches, length, density = BEARDS[name]
    rng, head = np.random.default_rng(3), figure().head
    halves = [filled(rounded(both_sides(one) if not one[0][0] else one)) for one in patches]
    area = np.maximum.reduce(halves + [one[:, ::-1] for one in halves])
    lips = blur(filled(REFERENCE[landmarks.OUTER_LIPS]), 1)
    area = blur(area, 4 if patches is _WHOLE else 2.5) ** 1.5 * head * (1 - lips)
    row, column = np.nonzero(rng.random(area.shape) < area * density)
    x, y = np.array([ACROSS[0, column], DOWN[row, 0]]) + rng.normal(0, 0.004, (2, len(row)))
    on_lip = (np.abs(x) < 0.5) & (y < 1.05)
    lengths = np.where(
        on_lip, min(length, 0.1), np.minimum(length, 0.08 + length * step(y - 1.2, 1.1))
    )
    lengths *= rng.uniform(0.4, 1.1, len(x))
    waves = blur(rng.standard_normal(area.shape, np.float32), 3)[row, column]
    lean = np.where(on_lip, 1.7 * x, 0.25 * x * (1.3 - y)) + 2 * waves + rng.normal(0, 0.25, len(x))
    along = np.linspace(0, 1, max(round(length * 170), 2))
    turn = lean[:, None] + rng.normal(0, 0.5, (len(x), 1)) * (along - 0.5) * min(0.1 / length, 1)
    reach, near = lengths[:, None] * along, rng.random((len(x), 1)) + 0.5 * along
    places = np.dstack([x[:, None] + np.sin(turn) * reach, y[:, None] + np.cos(turn) * reach, near])
    own = (
        rng.lognormal(0, 0.3, (len(x), 1)) * (0.45 + 0.45 * near) * figure().skin[row, column, None]
    )
    cover, shade, shine, _ = paint(
        places.reshape(-1, 3), own.ravel(), 0.5 * own.ravel() ** 3, head - 9
    )
    cover, shade, shine = (blur(one, 0.45) * 0.92 for one in (cover, shade, shine))
    return Layer(cover, shade, shine, 1 - 0.4 * blur(cover, 2.5))


@dataclass(frozen=True)
class _Glasses:
    wide: float
    high: float
    """Half a lens's size."""
    square: float
    """2 is an ellipse."""
    rim: float
    tone: float
    droop: float = 0
    tint: float = 0.04
    brow: float = 0
    """The thickness of a bar along the top."""


GLASSES = {
    "thin, oval": _Glasses(0.4, 0.25, 2.4, 0.018, 0.25),
    "thin, round": _Glasses(0.38, 0.35, 2, 0.018, 0.25),
    "thin, square": _Glasses(0.42, 0.25, 4.5, 0.018, 0.22),
    "rimless": _Glasses(0.41, 0.24, 3.5, 0.007, 0.5),
    "half rim": _Glasses(0.42, 0.29, 3, 0.012, 0.1, 0.04, brow=0.06),
    "thick, square": _Glasses(0.41, 0.28, 4, 0.06, 0.07, 0.03),
    "thick, round": _Glasses(0.39, 0.34, 2.2, 0.055, 0.1),
    "pilot": _Glasses(0.44, 0.37, 2.7, 0.018, 0.3, 0.1),
    "tinted": _Glasses(0.43, 0.33, 3, 0.035, 0.08, 0.06, 0.5),
}


@cache
def glasses_layer(name: str) -> Matrix:
    """(H, W, 2): what to multiply the picture by, and what to add to it."""
    kind = GLASSES[name]
    turn = np.linspace(0, 2 * np.pi, 81)
    ring = np.column_stack([np.cos(turn), np.sin(turn)])
    ring = np.sign(ring) * np.abs(ring) ** (2 / kind.square)
    lens = ring * (kind.wide, kind.high) + (0.55, kind.high / 3.5)
    lens[:, 0] += kind.droop * np.maximum(ring[:, 1], 0) * (0.6 - ring[:, 0])
    inner, outer = 0.55 - kind.wide, 0.55 + kind.wide
    bridge = rounded(
        [(inner + 0.01, 0), (0.06, -0.07), (-0.06, -0.07), (-inner - 0.01, 0)], closed=False
    )
    arm = np.array([(outer - 0.02, -0.04), (1.08, -0.05), (1.13, 0)])
    rims = np.maximum(
        filled(lens, lens * (-1, 1), line=kind.rim),
        filled(bridge, arm, arm * (-1, 1), line=max(kind.rim, 0.025)),
    )
    if kind.brow:
        rims = np.maximum(rims, filled(lens[41:80], lens[41:80] * (-1, 1), line=kind.brow))
    glass, soft = filled(lens, lens * (-1, 1)), blur(rims, 0.9)
    gleam = np.maximum(soft - np.roll(soft, 1, axis=0), 0) * (0.6 + 0.5 * np.cos(ACROSS * 9))
    through = (1 - kind.tint * glass) * (1 - 0.3 * blur(np.roll(rims, 5, axis=0), 2.2))
    sheen = 0.045 * glass * step(-DOWN - 0.4 * (ACROSS % 1.1) + 0.2, 0.5)
    return np.dstack(
        [through * (1 - rims), rims * (kind.tone + 0.8 * gleam) + sheen * (1 - rims)]
    ).astype(np.float32)


def wear_glasses(picture: Matrix, name: str, shape: Points) -> Matrix:
    """They are rigid, so they are put on after the face has its shape."""
    width = np.ptp(shape[landmarks.JAW, 0]) / np.ptp(REFERENCE[landmarks.JAW, 0])
    drop = shape[landmarks.LEFT_EYE, 1].mean() - REFERENCE[landmarks.LEFT_EYE, 1].mean()
    move = np.column_stack([np.eye(2) * width, to_pixels((0, drop)) - width * to_pixels((0, 0))])
    layer = cv2.warpAffine(
        glasses_layer(name), move, picture.shape[::-1], borderMode=cv2.BORDER_REPLICATE
    )
    return np.asarray(picture * layer[..., 0] + layer[..., 1])


def blemish_light(blemish: Blemish) -> Matrix:
    """What to multiply the skin by."""
    start, end = np.array(blemish.start), np.array(blemish.end)
    if blemish.kind == "mole":
        radius = np.clip(np.linalg.norm(end - start), 0.028, 0.09)
        return 1 - 0.55 * step(radius - np.hypot(ACROSS - start[0], DOWN - start[1]), 0.035)
    along = np.linspace(0, 1, 24)[:, None]
    path = start + along * (end - start) + np.random.default_rng(4).normal(0, 0.003, (24, 2))
    line = blur(filled(path, line=0.012) + filled(path[4:-4], line=0.024), 0.8) / 2
    return 1 + 0.42 * line - 0.4 * np.roll(line, (-2, -2), axis=(0, 1)) - 0.35 * blur(line, 2.5)
