"""The built-in matcher. A template is its heads' projections, then how much of each cell shows.

Every head is linear in the cells, so a hidden cell is simply left out of the sum. Most heads are
whitened against how one person varies between days. "Detail" is whitened mainly against how a
sketch differs from the photo it copies, so it also sees hair, pose and collar.

The numbers here were chosen on validation people: see `training.validate`.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.queries import Kind
from sketchdesk.core.weights import fingerprint, shipped
from sketchdesk.imaging.alignment import align, inside
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.networks import shipped_network
from sketchdesk.imaging.parsing import visible_in
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.channels import Probe, Space, untraced
from sketchdesk.matching.features.cells import (
    CELLS,
    DEPTH,
    LAYERS,
    cell_means,
    describe_cells,
    painted_over,
)
from sketchdesk.matching.scoring.whitening import Whitening, quantise, unit_sum

LEVELS, _FULLY_VISIBLE = 250, 100
"""In a template: the length of each head, and the value of a cell that shows whole."""
_MEAN_PRIOR, _DIRECTIONS = 20, 16
_HIDDEN_SHRINK = 0.5
"""A photo's vector shrinks by this power of the share that shows. At a half, a stranger who is
hidden as the probe is scores no more widely than one who is not."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Head:
    """One head as a channel."""

    name: str
    layer: str
    """Of each cell's numbers."""
    size: int
    coded: int
    """How many of its leading columns are in the short code."""
    weights: Mapping[Kind, float]
    usual_spread: float
    levelled: bool = False
    """Whether the ways in which a gallery's photos vary most are played down."""
    sketch_boost: float = 0.0

    @property
    def model(self) -> str:
        return builtin().id

    @property
    def columns(self) -> slice:
        start = sum(head.size for head in HEADS[: HEADS.index(self)])
        return slice(start, start + self.size)

    def weight(self, kind: Kind) -> float:
        return self.weights[kind]

    def boost(self, kind: Kind) -> float:
        return self.sketch_boost if kind == "sketch" else 0.0

    def spread(self, kind: Kind) -> float:
        return self.usual_spread

    def fit(self, cohort: Matrix) -> Space:
        columns, worth = self.columns, _weights()[f"{self.name}_worth"]
        whitening = Whitening(
            cohort[:, columns], directions=_DIRECTIONS, levelled=self.levelled, prior=_MEAN_PRIOR
        )

        def photos(templates: Matrix) -> Matrix:
            share = (np.square(_visible(templates)) @ worth)[:, None]
            vectors = whitening.photos(templates[:, columns] - share * whitening.mean)
            vectors *= share**_HIDDEN_SHRINK
            return vectors

        def probe(one: Probe) -> Matrix:
            share_of_mean = np.outer(_counted(one.shares) @ worth, whitening.mean)
            return unit_sum(whitening.level(builtin().parts(one)[:, columns] - share_of_mean))

        return Space(photos, probe)


HEADS = (
    Head(
        name="identity",
        layer="identity",
        size=384,
        coded=112,
        weights={"sketch": 3, "photo": 3},
        usual_spread=0.1,
    ),
    Head(
        name="texture",
        layer="texture",
        size=256,
        coded=48,
        weights={"sketch": 1, "photo": 0.8},
        usual_spread=0.1,
    ),
    Head(
        name="edges",
        layer="edges",
        size=160,
        coded=32,
        weights={"sketch": 0.7, "photo": 0.4},
        usual_spread=0.11,
    ),
    Head(
        name="detail",
        layer="texture",
        size=896,
        coded=64,
        weights={"sketch": 1.5, "photo": 0.2},
        usual_spread=0.05,
        levelled=True,
        sketch_boost=3,
    ),
)
PROJECTED = HEADS[-1].columns.stop
TEMPLATE_BYTES = PROJECTED + CELLS
CODE = np.concatenate([head.columns.start + np.arange(head.coded) for head in HEADS])


class Traits:
    """Lowers a photo whose apparent sex or age plainly disagrees with the probe's.

    Both are read from the templates while scoring, and are neither stored nor shown.
    """

    _SURENESS, _PER_SQUARED_DECADE = 2.5, 0.05

    @property
    def model(self) -> str:
        return builtin().id

    def weight(self, kind: Kind) -> float:
        """What a photo loses when both faces' sex is plain, and differs."""
        return 1.2

    def boost(self, kind: Kind) -> float:
        return 0.0

    def spread(self, kind: Kind) -> float:
        return 1.0

    def fit(self, cohort: Matrix) -> Space:
        def read(templates: Matrix) -> tuple[Vector, Vector]:
            slopes, means = _weights()["trait_slopes"], _weights()["trait_means"]
            sex, decade = (templates[:, : len(slopes)] @ slopes + means).T
            return np.tanh(self._SURENESS * sex), decade

        def photos(templates: Matrix) -> Matrix:
            sex, decade = read(templates)
            return np.column_stack([np.ones_like(sex), sex, decade, decade**2])

        def probe(one: Probe) -> Matrix:
            """So that the dot product is minus a product for sex, and a square for age."""
            (sex,), (decade,) = read(builtin().probe_template(one)[None])
            by_sex = np.array([abs(sex), -sex, 0, 0]) * sex**2 / 2
            by_age = np.array([decade**2, 0, -2 * decade, 1]) * self._PER_SQUARED_DECADE
            return untraced(-by_sex - by_age)

        return Space(photos, probe, penalty=True)


class BuiltIn:
    """Its weights are read when they are first needed."""

    width, code = TEMPLATE_BYTES, CODE

    def __init__(self) -> None:
        self.id = f"sketchdesk-{fingerprint('matcher.onnx', 'matcher.npz', 'parser.onnx')}"
        self.channels: tuple[Head | Traits, ...] = (*HEADS, Traits())
        self._parts: WeakKeyDictionary[Probe, Matrix] = WeakKeyDictionary()

    def template(self, pixels: Pixels, points: Points) -> Vector:
        crop = align(to_grey(pixels), points)
        keep = visible_in(crop, inside(pixels.shape, points))
        return template_of(cells_of(crop, keep), cell_means(keep))

    def probe_template(self, probe: Probe) -> Vector:
        return np.append(self.parts(probe).sum(axis=0), _FULLY_VISIBLE * probe.shares.sum(axis=0))

    def parts(self, probe: Probe) -> Matrix:
        """The probe's heads before rounding, split into the share of each of PARTS."""
        if probe not in self._parts:
            self._parts[probe] = parts_of(cells_of(probe.crop, probe.keep), probe)
        return self._parts[probe]


def cells_of(crop: Pixels, keep: Matrix) -> Matrix:
    return describe_cells(shipped_network("matcher"), painted_over(crop, keep))


def template_of(cells: Matrix, visible: Vector) -> Vector:
    counted = _counted(visible[None])
    heads = [
        unit_length((rows * counted.T).ravel() @ _weights()[head.name]) * _length(head, counted)
        for head, rows in zip(HEADS, _reduced(cells, "photo"), strict=True)
    ]
    # Never all zeros, which would mean "no template".
    return quantise(np.concatenate([*heads, np.maximum(_FULLY_VISIBLE * visible, 1)]), 1)


def parts_of(cells: Matrix, probe: Probe) -> Matrix:
    counted, heads = _counted(probe.shares), []
    for head, rows in zip(HEADS, _reduced(cells, probe.kind), strict=True):
        by_cell = rows[:, None] @ _weights()[head.name].reshape(CELLS, DEPTH, -1)
        heads.append(unit_sum(counted @ by_cell[:, 0]) * _length(head, counted))
    return np.hstack(heads)


def _reduced(cells: Matrix, kind: Kind) -> list[Matrix]:
    """For each head (CELLS, DEPTH), centred on the average image of this kind."""
    centred = (cells - _weights()[f"{kind}_mean"])[:, None]
    layers = {name: (centred[..., at] @ _weights()[f"{name}_cells"]) for name, at in LAYERS.items()}
    return [layers[head.layer][:, 0] for head in HEADS]


def _counted(shares: Matrix) -> Matrix:
    """(rows, CELLS). A cell that is partly hidden is partly paint, and counts for less."""
    counted: Matrix = shares * shares.sum(axis=0)
    return counted


def _length(head: Head, counted: Matrix) -> float:
    return LEVELS * float(np.sqrt(counted.sum(axis=0) @ _weights()[f"{head.name}_worth"]))


def _visible(templates: Matrix) -> Matrix:
    visible: Matrix = templates[:, PROJECTED:] / np.float32(_FULLY_VISIBLE)
    return visible


@cache
def _weights() -> dict[str, Matrix]:
    """As `training.matcher` made them. The large ones are stored in 8 bits, with their steps."""
    with np.load(io.BytesIO(shipped("matcher.npz"))) as arrays:
        names = (name for name in arrays if not name.endswith("_steps"))
        return {name: arrays[name] * arrays.get(f"{name}_steps", np.float32(1)) for name in names}


@cache
def builtin() -> BuiltIn:
    return BuiltIn()
