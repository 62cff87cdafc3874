"""The default method: channels put on the scale of strangers' scores, then summed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.matching.channels import PARTS, Channel, Faces, Probe, Space

_PRIOR_STRANGERS = 25
_OUTLIER = 3.5


@dataclass(frozen=True, eq=False)
class Aim:
    """One probe as linear functions of photos' vectors, scaled to strangers' spread."""

    parts: list[Matrix]
    """Per channel: (PARTS, dimensions)."""
    offsets: list[Vector]
    """Per channel: the average stranger's score on each part."""
    strangers: Vector
    """The cohort's fused scores."""


def spread_of(scores: Vector, expected: float) -> float:
    """Strangers' standard deviation. A true candidate among a few must not inflate it."""
    squares = np.minimum(np.square(scores), (_OUTLIER * max(expected, _robust(scores))) ** 2)
    prior = _PRIOR_STRANGERS * expected**2
    return float(np.sqrt((squares.sum() + prior) / (len(scores) + _PRIOR_STRANGERS)))


def _robust(scores: Vector) -> float:
    return 1.48 * float(np.median(np.abs(scores))) if len(scores) > _PRIOR_STRANGERS else 0.0


class Fusion:
    """Channels adapted to a gallery. It stays valid for as long as the cohort is the same."""

    def __init__(self, channels: Sequence[Channel], faces: Faces) -> None:
        self.channels = list(channels)
        self.spaces: list[Space] = []
        self._cohort: list[Matrix] = []
        keys = faces.cohort()
        for channel in channels:
            templates = faces.templates(channel.model, keys)
            self.spaces.append(channel.fit(templates[templates.any(axis=1)]))
            self._cohort.append(self._vectors(self.spaces[-1], templates))

    def vectors(self, faces: Faces, keys: Vector) -> list[Matrix]:
        pairs = zip(self.channels, self.spaces, strict=True)
        return [self._vectors(space, faces.templates(one.model, keys)) for one, space in pairs]

    def describe(self, probe: Probe) -> list[Matrix]:
        """The slow step: each channel's network runs on the probe."""
        return [
            space.probe(probe)
            if one.weight(probe.kind)
            else np.zeros((len(PARTS), cohort.shape[1]), np.float32)
            for one, space, cohort in zip(self.channels, self.spaces, self._cohort, strict=True)
        ]

    def aim(self, probe: Probe, described: list[Matrix]) -> Aim:
        parts, offsets, strangers = [], [], np.zeros(len(self._cohort[0]), np.float32)
        for channel, rows, cohort in zip(self.channels, described, self._cohort, strict=True):
            scores = cohort @ rows.T
            offset = scores.sum(axis=0) / (len(scores) + _PRIOR_STRANGERS)
            centred = (scores - offset).sum(axis=1)
            scale = channel.weight(probe.kind) / spread_of(centred, channel.spread(probe.kind))
            parts.append(rows * scale)
            offsets.append(offset * scale)
            strangers += centred * scale
        weights = np.array([channel.weight(probe.kind) for channel in self.channels])
        # Channels agree about half the way, which is all that a tiny gallery can go by.
        spread = spread_of(strangers, float(np.sqrt((weights @ weights + weights.sum() ** 2) / 2)))
        return Aim(
            [one / spread for one in parts], [one / spread for one in offsets], strangers / spread
        )

    def matrix(self, faces: Faces, keys: Vector, probes: Sequence[Probe]) -> Matrix:
        """(probes, photos): each probe on its own."""
        vectors = self.vectors(faces, keys)
        aims = (self.aim(probe, self.describe(probe)) for probe in probes)
        return np.array([self.score(aim, vectors).sum(axis=1) for aim in aims])

    @staticmethod
    def score(aim: Aim, vectors: list[Matrix]) -> Matrix:
        """(photos, PARTS)."""
        channels = zip(vectors, aim.parts, aim.offsets, strict=True)
        scores: Matrix = np.sum(
            [rows @ parts.T - offset for rows, parts, offset in channels], axis=0
        )
        return scores

    @staticmethod
    def _vectors(space: Space, templates: Matrix) -> Matrix:
        vectors = space.photos(templates)
        # Until a photo is indexed, the channel takes it for an average stranger.
        vectors[~templates.any(axis=1)] = 0
        return vectors
