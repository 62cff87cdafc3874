"""The built-in matcher: five heads of one template as channels, and three penalties.

Most heads are whitened against how one person varies between days. "Detail" is whitened mainly
against how a sketch differs from the photo it copies, so it also sees hair, pose and collar.

The numbers here were chosen on validation people: see `training.validate`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from weakref import WeakKeyDictionary

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.queries import Kind
from sketchdesk.core.weights import fingerprint
from sketchdesk.imaging.alignment import align, inside
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.networks import shipped_network
from sketchdesk.imaging.parsing import parse_crop
from sketchdesk.matching.cca import unit_length, unit_sum
from sketchdesk.matching.channels import Probe, Space, untraced
from sketchdesk.matching.features.cells import (
    CELLS,
    Description,
    brightened,
    cell_means,
    describe,
    painted_over,
)
from sketchdesk.matching.features.templates import template_parts
from sketchdesk.matching.models import penalties
from sketchdesk.matching.scoring.whitening import Whitening, quantise


@dataclass(frozen=True, eq=False, kw_only=True)
class Head:
    """One head as a channel."""

    name: str
    size: int
    coded: int
    """How many of its leading columns are in the short code."""
    weights: Mapping[Kind, float]
    usual_spread: float
    levelled: int = 0
    """How many of the ways in which a gallery's photos vary most are played down."""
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
        columns = self.columns
        whitening = Whitening(cohort[:, columns], directions=self.levelled)
        return Space(
            lambda templates: unit_length(whitening.apply(templates[:, columns])),
            lambda probe: unit_sum(whitening.apply(builtin().parts(probe)[:, columns])),
        )


HEADS = (
    Head(
        name="identity",
        size=384,
        coded=152,
        weights={"sketch": 3, "photo": 3},
        usual_spread=0.11,
    ),
    Head(
        name="texture",
        size=224,
        coded=20,
        weights={"sketch": 0.3, "photo": 0.6},
        usual_spread=0.1,
    ),
    Head(
        name="edges",
        size=160,
        coded=12,
        weights={"sketch": 1.2, "photo": 1.2},
        usual_spread=0.11,
    ),
    Head(
        name="shape",
        size=64,
        coded=8,
        weights={"sketch": 1.4, "photo": 0.6},
        usual_spread=0.17,
    ),
    Head(
        name="detail",
        size=864,
        coded=64,
        weights={"sketch": 1.3, "photo": 0.5},
        usual_spread=0.05,
        levelled=16,
        sketch_boost=8,
    ),
)
TEMPLATE_BYTES = HEADS[-1].columns.stop + CELLS
CODE = np.concatenate([head.columns.start + np.arange(head.coded) for head in HEADS])


@dataclass(frozen=True)
class Penalty:
    sides: Callable[[Matrix], penalties.Sides]

    @property
    def model(self) -> str:
        return builtin().id

    def weight(self, kind: Kind) -> float:
        return 1.0

    def boost(self, kind: Kind) -> float:
        return 0.0

    def spread(self, kind: Kind) -> float:
        return 1.0

    def fit(self, cohort: Matrix) -> Space:
        photos, probe = self.sides(cohort)
        return Space(
            photos, lambda one: untraced(probe(builtin().probe_template(one))), penalty=True
        )


PENALTIES = tuple(map(Penalty, (penalties.traits, penalties.hubs, penalties.hidden_alike)))


class BuiltIn:
    """Its weights are read when they are first needed."""

    width, code = TEMPLATE_BYTES, CODE

    def __init__(self) -> None:
        self.id = f"sketchdesk-{fingerprint('matcher.onnx', 'matcher.npz', 'parser.onnx')}"
        self.channels: tuple[Head | Penalty, ...] = (*HEADS, *PENALTIES)
        self._parts: WeakKeyDictionary[Probe, Matrix] = WeakKeyDictionary()

    def template(self, pixels: Pixels, points: Points) -> Vector:
        crop = align(to_grey(pixels), points)
        landmarks, keep = parse_crop(crop, inside(pixels.shape, points))
        shares = cell_means(keep)[None]
        (template,) = template_parts(_described(crop, keep, landmarks), shares, "photo")
        return quantise(template, 1)

    def probe_template(self, probe: Probe) -> Vector:
        template: Vector = self.parts(probe).sum(axis=0)
        return template

    def parts(self, probe: Probe) -> Matrix:
        """The probe's template before rounding, split into the share of each of PARTS."""
        if probe not in self._parts:
            face = _described(probe.crop, probe.keep, probe.landmarks)
            self._parts[probe] = template_parts(face, probe.shares, probe.kind)
        return self._parts[probe]


def _described(crop: Pixels, keep: Matrix, landmarks: Points) -> Description:
    return describe(shipped_network("matcher"), brightened(painted_over(crop, keep)), landmarks)


@cache
def builtin() -> BuiltIn:
    return BuiltIn()
