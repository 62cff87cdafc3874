"""The built-in matcher's templates and its channel.

A template is two linear projections of the network's cells. "Identity" is whitened against how
one person varies between days; "detail" against how a sketch differs from the photo it copies.
"""

import io
from collections.abc import Mapping
from functools import cache
from typing import get_args

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.queries import REGIONS, Kind
from sketchdesk.core.weights import fingerprint, shipped
from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.networks import Network, shipped_network
from sketchdesk.matching.cca import leading_eigenvectors, unit_length
from sketchdesk.matching.cells import CELLS, DEPTH, cell_means, describe_cells
from sketchdesk.matching.channels import PARTS, Probe, Space, gallery_mean
from sketchdesk.matching.regions import region_map

IDENTITY, DETAIL = 256, 768
TEMPLATE_BYTES = IDENTITY + DETAIL
CODE = np.r_[0:128, IDENTITY : IDENTITY + 128]
"""The leading directions of both projections make the short code."""

_LEVELS = 400
_DETAIL_WEIGHT: dict[Kind, float] = {"sketch": 1.0, "photo": 0.3}
_MEAN_PRIOR = 20
_WHITENED_DIRECTIONS = 30
_WHITENING_SAMPLE = 400


def quantise(vectors: Matrix, levels: float = _LEVELS) -> Matrix:
    return np.rint(vectors * levels).clip(-127, 127).astype(np.int8)


class BuiltIn:
    width, code = TEMPLATE_BYTES, CODE

    def __init__(self, network: Network, arrays: Mapping[str, Matrix], model: str) -> None:
        self.model, self._network = model, network
        self._projections = [
            (arrays[f"{head}_levels"] * arrays[f"{head}_steps"]).astype(np.float32)
            for head in ("identity", "detail")
        ]
        self._means = {kind: arrays[f"{kind}_mean"] for kind in get_args(Kind)}
        self._spreads = dict(zip(get_args(Kind), arrays["spreads"].tolist(), strict=True))

    def weight(self, kind: Kind) -> float:
        return 1.0

    def spread(self, kind: Kind) -> float:
        return float(self._spreads[kind])

    def template(self, pixels: Pixels, points: Points) -> Vector:
        return self.describe(align(to_grey(pixels), points))

    def describe(self, crop: Pixels, kind: Kind = "photo") -> Vector:
        cells = describe_cells(self._network, crop) - self._means[kind]
        heads = zip(cells, self._projections, strict=True)
        return quantise(np.concatenate([unit_length(one.ravel() @ to) for one, to in heads]))

    def parts(self, probe: Probe) -> Matrix:
        """The probe's unquantised template, split into the share of each of PARTS."""
        shares = np.zeros((len(PARTS), CELLS), np.float32)
        for region in range(len(REGIONS)):
            shares[region] = cell_means(probe.keep * (region_map() == region))
        cells = describe_cells(self._network, probe.crop) - self._means[probe.kind]
        heads = zip(cells, self._projections, strict=True)
        return np.hstack(
            [_unit_sum(np.repeat(shares, DEPTH, 1) * one.ravel() @ to) for one, to in heads]
        )

    def fit(self, cohort: Matrix) -> Space:
        """Centre on this gallery, and play down the ways in which its photos vary most."""
        mean = gallery_mean(cohort, _MEAN_PRIOR)
        axes, shrink = _dominant_axes(cohort[:_WHITENING_SAMPLE, IDENTITY:] - mean[IDENTITY:])

        def whitened(rows: Matrix) -> tuple[Matrix, Matrix]:
            identity, detail = np.hsplit(rows, [IDENTITY])
            detail -= (detail @ axes * shrink) @ axes.T
            return identity, detail

        def photos(templates: Matrix) -> Matrix:
            rows = templates - mean
            for head in whitened(rows):
                head[:] /= np.sqrt(np.vecdot(head, head) + 1e-6)[:, None]
            return rows

        def probe(one: Probe) -> Matrix:
            rows = self.parts(one)
            area = np.bincount(region_map().ravel(), one.keep.ravel(), len(PARTS)) / one.keep.size
            rows -= np.outer(area, mean / _LEVELS)
            identity, detail = map(_unit_sum, whitened(rows))
            return np.hstack([identity, _DETAIL_WEIGHT[one.kind] * detail])

        return Space(
            photos, probe, lambda vector: np.hstack(whitened(vector[None].copy()))[0, CODE]
        )


def _unit_sum(parts: Matrix) -> Matrix:
    scaled: Matrix = parts / (np.linalg.norm(parts.sum(axis=0)) + np.float32(1e-9))
    return scaled


def _dominant_axes(rows: Matrix) -> tuple[Matrix, Vector]:
    """The leading directions, and how much of each to take away to level them with the last."""
    count = min(_WHITENED_DIRECTIONS, len(rows) // 8)
    if not count or not rows.any():
        return rows.T[:, :0], np.zeros(0, np.float32)
    values, vectors = leading_eigenvectors(rows @ rows.T, count)
    shrink = 1 - np.sqrt(values.min() / values)
    return (rows.T @ vectors / np.sqrt(values)).astype(np.float32), shrink.astype(np.float32)


@cache
def builtin() -> BuiltIn:
    with np.load(io.BytesIO(shipped("matcher.npz"))) as arrays:
        return BuiltIn(shipped_network("matcher"), arrays, builtin_model())


def builtin_model() -> str:
    """A name that changes whenever the weights do, so that old templates are never compared."""
    return f"sketchdesk-{fingerprint('matcher.onnx', 'matcher.npz')}"
