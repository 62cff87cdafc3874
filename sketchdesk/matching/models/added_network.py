"""A face-recognition network that the user added, as a further channel."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.errors import ModelError
from sketchdesk.core.queries import Kind
from sketchdesk.imaging.alignment import mirror, similarity_between, warp
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.networks import Network
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.channels import Probe, Space, untraced
from sketchdesk.matching.models.manifest import Manifest
from sketchdesk.matching.models.registry import main_weight
from sketchdesk.matching.scoring.whitening import Whitening, quantise

_SIZES = range(16, 4097)
_LEAST_SEPARATION = 0.75


@dataclass(frozen=True)
class Calibration:
    """What a model is worth on one gallery. Without one, its weights are zero."""

    weights: Mapping[str, float] = field(default_factory=dict)
    sketch_shift: tuple[float, ...] = ()
    """How far the average sketch's embedding lies from the average photo's, in solved pairs."""
    evidence: str = ""
    photos: int = 0
    """The gallery's size at the time."""


def embed(network: Network, manifest: Manifest, pixels: Pixels, points: Points) -> Vector:
    to_input = similarity_between(points, np.array(manifest.anchors))
    chip = warp(pixels, to_input, (manifest.width, manifest.height))
    if manifest.colours == "grey":
        chip = to_grey(chip)[..., None]
    elif chip.ndim == 2:
        chip = cv2.cvtColor(chip, cv2.COLOR_GRAY2RGB)
    chip = chip[..., ::-1] if manifest.colours == "bgr" else chip
    batch = (chip[None] - np.array(manifest.mean[: chip.shape[2]], np.float32)) * manifest.scale
    output = network(batch.transpose(0, 3, 1, 2) if manifest.layout == "nchw" else batch)[0]
    vector = np.asarray(output, np.float32).ravel()
    if len(vector) not in _SIZES or not np.isfinite(vector).all():
        raise ModelError(
            f"{manifest.name} does not give {_SIZES[0]} to {_SIZES[-1]} finite numbers"
        )
    return unit_length(vector)


def self_test(
    network: Network, manifest: Manifest, pairs: Sequence[Sequence[tuple[Pixels, Points]]]
) -> int:
    """Check that it tells these people apart from two photos each. Returns its embedding's size."""
    first, second = (
        np.array([embed(network, manifest, *face) for face in side])
        for side in zip(*pairs, strict=True)
    )
    if not np.allclose(embed(network, manifest, *pairs[0][0]), first[0], atol=1e-3):
        raise ModelError(
            f"{manifest.name} failed its self-test: one face gave two different answers"
        )
    mean = first.mean(axis=0)
    scores = unit_length(second - mean) @ unit_length(first - mean).T
    beaten = (scores < scores.diagonal()[:, None] - 1e-4).sum() / (scores.size - len(scores))
    if beaten < _LEAST_SEPARATION:
        raise ModelError(
            f"{manifest.name} failed its self-test: it cannot tell the test faces apart. "
            "Check the manifest's anchors, colours, mean and scale"
        )
    return len(mean)


@dataclass(frozen=True, eq=False)
class AddedNetwork:
    network: Network
    manifest: Manifest
    id: str
    width: int
    calibration: Calibration

    @property
    def model(self) -> str:
        return self.id

    @property
    def channels(self) -> Sequence["AddedNetwork"]:
        return (self,)

    @property
    def code(self) -> Vector:
        return np.arange(self.width)

    @property
    def levels(self) -> float:
        return float(28 * np.sqrt(self.width))

    def template(self, pixels: Pixels, points: Points) -> Vector:
        return quantise(embed(self.network, self.manifest, pixels, points), self.levels)

    def probe_template(self, probe: Probe) -> Vector:
        views = (probe.pixels, probe.points), mirror(probe.pixels, probe.points)
        vector: Vector = np.mean(
            [embed(self.network, self.manifest, *one) for one in views], axis=0
        )
        if probe.kind == "sketch" and self.calibration.sketch_shift:
            vector -= np.array(self.calibration.sketch_shift, np.float32)
        return vector * self.levels

    def weight(self, kind: Kind) -> float:
        return self.calibration.weights.get(kind, 0.0) * main_weight(kind)

    def boost(self, kind: Kind) -> float:
        return 0.0

    def spread(self, kind: Kind) -> float:
        return float(min(self.width, 100) ** -0.5)

    def fit(self, cohort: Matrix) -> Space:
        whitening = Whitening(cohort, prior=1)

        def photos(templates: Matrix) -> Matrix:
            return unit_length(whitening.apply(templates))

        return Space(photos, lambda probe: untraced(photos(self.probe_template(probe)[None])[0]))
