"""The built-in matcher: five heads, whose projections side by side make a template.

Four are whitened against how one person varies between days. "Detail" is whitened only against
how a sketch differs from the photo it copies, so it also sees hair, pose and collar.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import get_args
from weakref import WeakKeyDictionary

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.queries import Kind
from sketchdesk.core.weights import fingerprint, shipped
from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.networks import shipped_network
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.channels import Probe, Space
from sketchdesk.matching.features.cells import CELLS, DEPTH, OUTPUTS, describe_cells
from sketchdesk.matching.scoring.whitening import Whitening, quantise, unit_sum

LEVELS = 300
_MEAN_PRIOR = 20


@dataclass(frozen=True, eq=False)
class Head:
    """One head as a channel. Its numbers were chosen on validation people."""

    name: str
    output: str
    """Of the network."""
    columns: slice
    """Of the template."""
    coded: int
    """How many of its leading columns are in the short code."""
    whitened: int
    weights: Mapping[Kind, float]
    usual_spread: float
    boosts: Mapping[Kind, float] | None = None

    @property
    def model(self) -> str:
        return builtin().id

    def weight(self, kind: Kind) -> float:
        return self.weights[kind]

    def boost(self, kind: Kind) -> float:
        return self.boosts[kind] if self.boosts else 0.0

    def spread(self, kind: Kind) -> float:
        return self.usual_spread

    def fit(self, cohort: Matrix) -> Space:
        whitening = Whitening(cohort[:, self.columns], directions=self.whitened, prior=_MEAN_PRIOR)

        def probe(one: Probe) -> Matrix:
            share_of_mean = np.outer(one.shares.mean(axis=1), whitening.mean / LEVELS)
            return unit_sum(whitening.level(builtin().parts(one)[:, self.columns] - share_of_mean))

        def code(vector: Vector) -> Vector:
            whole = np.zeros(TEMPLATE_BYTES, np.float32)
            whole[self.columns] = whitening.level(vector[None].copy())[0] / whitening.length
            return whole.take(CODE)

        return Space(lambda templates: whitening.photos(templates[:, self.columns]), probe, code)


def _by_kind(sketch: float, photo: float) -> Mapping[Kind, float]:
    return {"sketch": sketch, "photo": photo}


# Name, output, columns, coded, whitened, weights, usual spread, boosts.
HEADS = (
    Head("identity", "identity", slice(0, 160), 56, 4, _by_kind(2, 2), 0.12),
    Head("appearance", "appearance", slice(160, 320), 40, 4, _by_kind(1, 0.4), 0.1),
    Head("texture", "texture", slice(320, 512), 48, 2, _by_kind(1, 0.6), 0.09),
    Head("edges", "edges", slice(512, 672), 40, 2, _by_kind(0.7, 0.6), 0.09),
    Head("detail", "texture", slice(672, 1696), 72, 40, _by_kind(1.5, 0.2), 0.045, _by_kind(3, 0)),
)
TEMPLATE_BYTES = HEADS[-1].columns.stop
CODE = np.concatenate([head.columns.start + np.arange(head.coded) for head in HEADS])


class BuiltIn:
    """Its weights are read when they are first needed."""

    width, code, channels = TEMPLATE_BYTES, CODE, HEADS

    def __init__(self) -> None:
        self.id = f"sketchdesk-{fingerprint('matcher.onnx', 'matcher.npz')}"
        self._parts: WeakKeyDictionary[Probe, Matrix] = WeakKeyDictionary()

    def probe_template(self, probe: Probe) -> Vector:
        template: Vector = LEVELS * self.parts(probe).sum(axis=0)
        return template

    def template(self, pixels: Pixels, points: Points) -> Vector:
        return self.describe(align(to_grey(pixels), points))

    def describe(self, crop: Pixels, kind: Kind = "photo") -> Vector:
        heads = [unit_length(cells @ projection) for cells, projection in self._heads(crop, kind)]
        return quantise(np.concatenate(heads), LEVELS)

    def parts(self, probe: Probe) -> Matrix:
        """The probe's template before rounding, split into the share of each of PARTS."""
        if probe not in self._parts:
            by_cell = (
                cells.reshape(CELLS, 1, DEPTH) @ projection.reshape(CELLS, DEPTH, -1)
                for cells, projection in self._heads(probe.crop, probe.kind)
            )
            self._parts[probe] = np.hstack(
                [unit_sum(probe.shares @ rows[:, 0]) for rows in by_cell]
            )
        return self._parts[probe]

    def _heads(self, crop: Pixels, kind: Kind) -> list[tuple[Vector, Matrix]]:
        projections, means = _weights()
        cells = describe_cells(shipped_network("matcher"), crop) - means[kind]
        pairs = zip(HEADS, projections, strict=True)
        return [(cells[OUTPUTS.index(head.output)], projection) for head, projection in pairs]


@cache
def _weights() -> tuple[list[Matrix], dict[Kind, Matrix]]:
    """Each head's projection, and the mean cells of each kind of image."""
    with np.load(io.BytesIO(shipped("matcher.npz"))) as arrays:
        levels, steps = arrays["levels"], arrays["steps"]
        return (
            [levels[:, head.columns] * steps[head.columns] for head in HEADS],
            {kind: arrays[f"{kind}_mean"] for kind in get_args(Kind)},
        )


@cache
def builtin() -> BuiltIn:
    return BuiltIn()
