"""Hairstyles, grown lock by lock on a plain skull. No photo has any part in them.

The numbers here were all set by eye, on contact sheets.
"""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.random import Generator

from sketchdesk.composites.figure import SKULL, SKULL_CENTRE, figure
from sketchdesk.composites.frame import ACROSS, DOWN, blur, step
from sketchdesk.composites.strands import Layer, densely, paint
from sketchdesk.core.arrays import Matrix, Vector


@dataclass(frozen=True)
class Style:
    """Lengths are in eye gaps, of about 63 mm."""

    top: float
    sides: float
    volume: float = 0.14
    """How far the hair stands off the top of the skull."""
    parting: float | None = None
    """Where it lies, across."""
    forward: float = -0.5
    """1 combs it over the forehead, and -1 straight back."""
    fringe: float = -0.5
    """The height at which hair over the face is cut."""
    curl: float = 0.0
    coil: float = 0.5
    """The length of one wave."""
    messy: float = 0.1
    upright: bool = False
    """It grows straight out."""
    receding: float = 0.0
    """1 leaves the crown bare."""

    @property
    def hangs(self) -> bool:
        return self.sides > 1.5


STYLES = {
    "bald": Style(0, 0),
    "shaved": Style(0.03, 0.025, 0.01, forward=1, messy=0.4),
    "crew cut": Style(0.22, 0.1, 0.11, forward=0.6, messy=0.35),
    "short": Style(0.42, 0.2, 0.16, None, 0.25, -0.92, messy=0.25),
    "short, fringe": Style(0.65, 0.3, 0.17, None, 1, -0.66, messy=0.25),
    "spiky": Style(0.3, 0.12, 0.3, forward=0.2, messy=0.7),
    "left parting": Style(1.1, 0.4, 0.19, -0.5, -0.25, -0.8),
    "right parting": Style(1.1, 0.4, 0.19, 0.5, -0.25, -0.8),
    "combed back": Style(1.3, 0.6, 0.17, 0.3, -1, messy=0.06),
    "receding": Style(0.3, 0.2, 0.1, forward=-0.2, messy=0.25, receding=0.4),
    "bald on top": Style(0.3, 0.28, 0.1, forward=-0.3, receding=1),
    "short curls": Style(0.3, 0.2, 0.26, forward=0.2, curl=0.04, coil=0.2, messy=0.8),
    "tight curls": Style(0.05, 0.05, 0.12, curl=0.015, coil=0.05, messy=1, upright=True),
    "afro": Style(0.07, 0.07, 0.46, curl=0.02, coil=0.06, messy=1, upright=True),
    "curtains": Style(1.6, 0.7, 0.22, 0.0, 0.3, -0.3),
    "shaggy": Style(1.3, 1.0, 0.26, None, 0.7, -0.48, 0.035, 0.8, 0.3),
    "tied back": Style(1.8, 1.0, 0.08, 0.0, -1, messy=0.02),
    "bob": Style(3.0, 1.7, 0.2, 0.35, 0.0, messy=0.04),
    "bob, fringe": Style(3.0, 1.7, 0.18, 0.0, 1, -0.42, messy=0.04),
    "long": Style(4.4, 3.0, 0.21, 0.0, 0.0, messy=0.04),
    "long, fringe": Style(4.4, 3.0, 0.19, 0.0, 1, -0.42, messy=0.04),
    "long waves": Style(4.2, 2.8, 0.25, -0.35, 0.0, curl=0.07, coil=0.9),
    "long curls": Style(3.4, 2.2, 0.36, 0.2, -0.1, curl=0.07, coil=0.3, messy=0.2),
}
_HAIRLINE = (
    (0, 22, 40, 50, 60, 68, 76, 82, 100, 120, 180),
    (-1.12, -1.12, -1.08, -0.88, -0.55, -0.3, 0.16, -0.05, -0.05, 0.5, 0.8),
)
"""Degrees round the head from the nose, and its height there."""
_JOINTS = 28
_DOTS, _DOTS_PER_LENGTH = 1_100_000, 150
"""About how many points of hair are painted, whatever the style; and how closely along a hair."""
_LIGHT = np.array([-0.12, -0.5, 0.86], np.float32)


@cache
def hair_layer(name: str) -> Layer:
    style, body = STYLES[name], figure()
    if not style.top:
        none = np.zeros_like(body.head)
        return Layer(none, none, none, none + 1)
    cover, shade, shine = _painted(style, _DOTS)
    if style.top > 0.25 or style.upright:  # only a few locks are grown, and these fill between them
        roots = replace(style, top=0.14, sides=0.1, volume=0.01, curl=0, upright=False)
        below = _painted(roots, _DOTS // 3) * (1 - cover)
        cover, shade, shine = cover + below[0], shade + 0.7 * below[1], shine + 0.3 * below[2]
    scalp = step(blur(cover, 4) - 0.7, 0.5) * body.head * (1 - cover)
    if style.hangs:  # or the wall would show between the hairs behind the neck
        behind = 1 - np.maximum.reduce([body.head, body.ears, body.body])
        scalp += step(blur(np.maximum(cover, 1 - behind), 5) - 0.72, 0.2) * behind * (1 - cover)
    cast = blur(np.roll(cover, 3, axis=0), 4) * np.maximum.reduce([body.head, body.ears, body.body])
    return Layer(cover + scalp, shade + 0.45 * scalp, shine, 1 - 0.42 * cast)


def _unit(vectors: Matrix) -> Matrix:
    lengths = np.sqrt(np.einsum("...i,...i", vectors, vectors))
    return np.asarray(vectors / (lengths[..., None] + 1e-6))


def _outward(places: Matrix) -> Matrix:
    return _unit((places - SKULL_CENTRE) / SKULL**2)


def _roots(style: Style, count: int, rng: Generator) -> Matrix:
    roots = _unit(rng.standard_normal((count * 6, 3))) * SKULL + SKULL_CENTRE
    x, y, z = roots.T
    around = np.abs(np.arctan2(x / SKULL[0], z / SKULL[2]))
    temples = (0.45 + 0.5 * np.sin(around * 2.6)) * step(1.05 - around, 0.3)
    edge = np.interp(np.degrees(around), *_HAIRLINE) - style.receding * temples
    grows = y < edge - np.abs(rng.normal(0, 0.04, len(y)))
    if style.receding == 1:
        grows &= (y > -1.0 + 0.6 * rng.random(len(y)) ** 0.4) & (around > 1.1)
    return np.asarray(roots[grows & (z > -0.75)][:count])


def _comb(style: Style, places: Matrix, side: Vector) -> Matrix:
    """The way in which hair would go at these places, if the skull were not there."""
    _, y, z = places.T
    top, pulled = step(-y - 0.7, 1.0), style.forward <= -1
    raised = 0.6 * top * min(style.forward, 0) ** 2 * (z > 0)
    forward = np.where(z > -0.2, style.forward, -abs(style.forward)) * top
    tucked = (0.9 * pulled + 0.3 * (not style.hangs)) * (1 - top)
    return np.column_stack(
        [side * top, (1 - 1.1 * pulled) * (1.05 - top) - raised, forward - tucked]
    )


def _combed(style: Style, roots: Matrix, length: Vector, rng: Generator) -> Matrix:
    """The middle line of each lock, (N, joints, 3): over the skull, and then straight down."""
    count, high = len(roots), step(-roots[:, 1] - 0.8, 0.9)
    stray = rng.normal(0, style.messy, (count, 3)) * (0.3 + high[:, None])
    lift = (
        style.volume * (0.4 + 0.6 * high + 0.3 * style.hangs) * rng.uniform(0.15, 1, count) ** 0.7
    )
    side = roots[:, 0] * 0.9
    if style.parting is not None:
        fringed = style.forward == 1
        in_fringe = fringed & (roots[:, 2] > 0.35) & (np.abs(roots[:, 0]) < 0.68)
        side = np.where(in_fringe, side, np.sign(roots[:, 0] - style.parting) * (1 + 2 * fringed))
        lift *= 0.7 + 0.3 * step(np.abs(roots[:, 0] - style.parting) - 0.1, 0.3)
    cut = style.fringe + rng.normal(0, 0.04 + style.messy / 6, count)
    joints, ended = [roots], np.zeros(count, bool)
    for along in np.linspace(0, 1, _JOINTS)[1:]:
        place = joints[-1]
        (x, y, z), outward, way = place.T, _outward(place), _comb(style, place, side) + stray
        free = style.hangs & (y > SKULL_CENTRE[1])
        way -= outward * (np.einsum("ij,ij->i", way, outward) * ~free)[:, None]
        offset = place + _unit(way) * (length / (_JOINTS - 1))[:, None] - SKULL_CENTRE
        rise = lift * (1 - np.exp(-along * length / np.minimum(0.16, length / 2)))
        radius = np.linalg.norm(offset / (SKULL + rise[:, None]), axis=1)
        moved = SKULL_CENTRE + offset / np.where(free, np.minimum(radius, 1), radius)[:, None]
        moved[:, 0] *= 1 - free * 0.05 * length / _JOINTS * (np.abs(x) > 1.12)
        if (
            style.parting is not None and style.hangs and style.forward < 1
        ):  # it is swept clear of the face
            moved[:, 0] += side * 0.06 * (np.abs(x) < 1.1) * (y > -0.95) * (z > 0)
        ended |= (z > 0.5) & (np.abs(moved[:, 0]) < 0.88) & (moved[:, 1] > cut + 0.2 * x**2)
        joints.append(np.where(ended[:, None], place, moved))
    return np.stack(joints, axis=1)


def _upright(style: Style, roots: Matrix, length: Vector, rng: Generator) -> Matrix:
    """Only the outer coils are seen, so they alone are grown."""
    height = style.volume * (0.3 + 0.7 * step(-roots[:, 1] - 0.3, 1.2))
    starts = (
        roots + _outward(roots) * (1, 1, 0.3) * (height * rng.random(len(roots)) ** 0.4)[:, None]
    )
    way = _unit(_outward(roots) + rng.normal(0, style.messy, roots.shape))
    return np.stack([starts, starts + way * length[:, None]], axis=1)


def _locks(style: Style, count: int, along: Matrix, rng: Generator) -> Matrix:
    roots = _roots(style, count, rng)
    length = style.sides + (style.top - style.sides) * step(-roots[:, 1] - 0.8, 0.9)
    length *= rng.uniform(0.8, 1.1, len(roots))
    lines = densely((_upright if style.upright else _combed)(style, roots, length, rng), len(along))
    if style.curl:
        is_wave = style.coil > 0.5
        turns = length / style.coil * rng.uniform(0.85, 1.15, len(roots))
        starts = rng.uniform(0, 2 if is_wave else 7, (len(roots), 1, 1))
        phase = starts + along * 2 * np.pi * turns[:, None, None]
        swing = np.sin(phase + (0, 1.6, 1.6 if is_wave else 3)) * (1, 0.6, 1)
        lines += style.curl * swing * np.minimum(along * 5, 1)
    return lines


def _painted(style: Style, all_dots: int) -> Matrix:
    """The cover, shade and shine of a Layer."""
    rng = np.random.default_rng(1)
    per_lock = 4 if style.upright else 9 if style.top > 0.15 else 2
    winding = 1 + 4 * style.curl / style.coil
    dots = round((style.top + style.volume / 3) * winding * _DOTS_PER_LENGTH)
    along = np.linspace(0, 1, dots, dtype=np.float32)[:, None]
    hair_count = int(np.clip(all_dots // dots, 3600, 24_000 if style.upright else 15_000))
    locks = _locks(style, hair_count // per_lock, along, rng)

    offsets = locks - SKULL_CENTRE.astype(np.float32)
    offsets[..., 1] = np.minimum(offsets[..., 1], 0.1 * offsets[..., 1])
    facing = np.maximum(_unit(offsets) @ _LIGHT, 0)[:, None]
    # A hair gleams where it runs square to the light (Kajiya and Kay, 1989).
    square = _unit(np.gradient(locks, axis=1)) @ _LIGHT
    gleam = np.exp(-((square[:, None] / 0.25) ** 2)) * (0.25 + 0.75 * facing) + 0.12

    # The hairs of a lock start apart, draw together and end at different lengths.
    size = (len(locks), per_lock, 1)
    apart = 0.028 * rng.standard_normal((2, *size, 3), np.float32)
    loose = 0.5 + (rng.random((*size, 1), np.float32) < 0.02).astype(np.float32)
    hairs = locks[:, None] + apart[0] * (1 - 0.6 * along) + apart[1] * loose * along
    grown = along[:, 0] < rng.uniform(0.7, 1.05, size)
    own = np.exp(
        rng.normal(0, 0.1, (len(locks), 1, 1)) + rng.normal(0, 0.17, size), dtype=np.float32
    )
    tones = (own * (0.6 + 0.5 * facing))[grown], (own**2 * gleam)[grown]
    cover, shade, shine, depth = paint(hairs[grown], *tones, _behind())

    # Hair that lies deeper than its neighbours, or behind the head, is in shadow.
    near = depth / (cover + 1e-3)
    sunk = blur(depth, 3) / (blur(cover, 3) + 1e-3) - near
    lit = np.clip(1 - 2.2 * sunk, 0.45, 1.1) * (0.45 + 0.55 * step(near - 3.7, 1.0))
    return np.array([blur(one, 0.5) for one in (cover, shade * lit, shine * lit**2)])


@cache
def _behind() -> Matrix:
    """For each pixel, the depth beyond which the figure hides hair."""
    body, above = figure(), np.minimum(DOWN - SKULL_CENTRE[1], 0)
    dome = np.sqrt(np.maximum(1 - (ACROSS / SKULL[0]) ** 2 - (above / SKULL[1]) ** 2, 0))
    head = np.where(DOWN < 0.3, 0.6 * SKULL[2] * dome - 0.1, 0.45)
    return np.select([body.head > 0.95, body.ears > 0.95, body.body > 0.95], [head, 0.1, 0.0], -9)
