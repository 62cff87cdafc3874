"""The built-in matcher: two heads, whose projections side by side make a template.

"Identity" is whitened against how one person varies between days. "Detail" is whitened only
against how a sketch differs from the photo it copies, so it also sees hair, pose and collar.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from typing import get_args
from weakref import WeakKeyDictionary

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.queries import REGIONS, Kind
from sketchdesk.core.weights import fingerprint, shipped
from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.networks import Network, shipped_network
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.cells import CELLS, DEPTH, cell_means, describe_cells
from sketchdesk.matching.channels import PARTS, Probe, Space
from sketchdesk.matching.regions import region_map
from sketchdesk.matching.strangers import usual_spread
from sketchdesk.matching.whitening import Whitening, quantise, unit_sum

LEVELS = 300
_MEAN_PRIOR = 20


@dataclass(frozen=True, eq=False)
class Head:
    """One head as a channel. Its numbers were chosen on validation people."""

    name: str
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
        return builtin_model()

    def weight(self, kind: Kind) -> float:
        return self.weights[kind]

    def boost(self, kind: Kind) -> float:
        return self.boosts[kind] if self.boosts else 0.0

    def spread(self, kind: Kind) -> float:
        return self.usual_spread

    def fit(self, cohort: Matrix) -> Space:
        whitening = Whitening(cohort[:, self.columns], directions=self.whitened, prior=_MEAN_PRIOR)

        def probe(one: Probe) -> Matrix:
            area = np.bincount(region_map().ravel(), one.keep.ravel(), len(PARTS)) / one.keep.size
            share_of_mean = np.outer(area, whitening.mean / LEVELS).astype(np.float32)
            return unit_sum(whitening.level(builtin().parts(one)[:, self.columns] - share_of_mean))

        def code(vector: Vector) -> Vector:
            whole = np.zeros(TEMPLATE_BYTES, np.float32)
            whole[self.columns] = whitening.level(vector[None].copy())[0] / whitening.length
            return whole.take(CODE)

        return Space(lambda templates: whitening.photos(templates[:, self.columns]), probe, code)


HEADS = (
    Head("identity", slice(0, 256), 112, 8, {"sketch": 1.0, "photo": 1.0}, 0.11),
    Head(
        "detail",
        slice(256, 1280),
        144,
        40,
        {"sketch": 1.0, "photo": 0.25},
        0.045,
        {"sketch": 3.0, "photo": 0.0},
    ),
)
TEMPLATE_BYTES = HEADS[-1].columns.stop
CODE = np.concatenate([head.columns.start + np.arange(head.coded) for head in HEADS])


class BuiltIn:
    width, code = TEMPLATE_BYTES, CODE

    def __init__(self, network: Network, arrays: Mapping[str, Matrix]) -> None:
        self.model, self._network = builtin_model(), network
        levels, steps = arrays["levels"], arrays["steps"]
        self._projections = [levels[:, head.columns] * steps[head.columns] for head in HEADS]
        self._means = {kind: arrays[f"{kind}_mean"] for kind in get_args(Kind)}
        self._parts: WeakKeyDictionary[Probe, Matrix] = WeakKeyDictionary()

    def template(self, pixels: Pixels, points: Points) -> Vector:
        return self.describe(align(to_grey(pixels), points))

    def describe(self, crop: Pixels, kind: Kind = "photo") -> Vector:
        heads = [unit_length(cells @ projection) for cells, projection in self._heads(crop, kind)]
        return quantise(np.concatenate(heads), LEVELS)

    def parts(self, probe: Probe) -> Matrix:
        """The probe's template before rounding, split into the share of each of PARTS."""
        if probe not in self._parts:
            shares = np.zeros((len(PARTS), CELLS), np.float32)
            for region in range(len(REGIONS)):
                shares[region] = cell_means(probe.keep * (region_map() == region))
            shares, heads = np.repeat(shares, DEPTH, axis=1), self._heads(probe.crop, probe.kind)
            self._parts[probe] = np.hstack(
                [unit_sum(shares * cells @ projection) for cells, projection in heads]
            )
        return self._parts[probe]

    def _heads(self, crop: Pixels, kind: Kind) -> list[tuple[Vector, Matrix]]:
        cells = describe_cells(self._network, crop) - self._means[kind]
        return list(zip(cells, self._projections, strict=True))


def builtin_weight(kind: Kind) -> float:
    """What the heads weigh together, which is the unit of every other channel's weight."""
    return usual_spread(np.array([head.weight(kind) for head in HEADS]))


@cache
def builtin() -> BuiltIn:
    with np.load(io.BytesIO(shipped("matcher.npz"))) as arrays:
        return BuiltIn(shipped_network("matcher"), arrays)


@cache
def builtin_model() -> str:
    """A name that changes whenever the weights do, so that old templates are never compared."""
    return f"sketchdesk-{fingerprint('matcher.onnx', 'matcher.npz')}"
