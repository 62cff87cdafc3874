"""The default method: channels put on the scale of strangers' scores, then summed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.queries import Kind
from sketchdesk.matching.channels import PARTS, Channel, Faces, Probe, Space
from sketchdesk.matching.scoring.score_normalisation import best_stranger, spread_of, usual_spread

_PRIOR_STRANGERS = 10
_DOUBT = 0.5
"""This share of a photo's penalties raises its bar for a boost, which would outrun them."""
_LEAST_SWAY = 0.3
"""Added to each photo's variance over a baseline, whose mean is 1: a few faces miss part of it."""


@dataclass(frozen=True, eq=False)
class Scaled:
    """A probe in one channel, scaled so that strangers' scores have a spread of 1."""

    parts: Matrix
    """(PARTS, dimensions)."""
    offsets: Vector
    """The average stranger's score on each part."""
    strangers: Vector
    """The cohort's scores."""
    sways: Matrix | None = None
    """For a composite: how each face of its baseline differs from their mean."""


@dataclass(frozen=True, eq=False)
class NormalisedProbe:
    """One probe, ready to score photos."""

    kind: Kind
    channels: list[Scaled]
    weights: Vector
    """Of the channels, scaled so that strangers' fused scores have a spread of 1 too."""
    strangers: Vector
    """The cohort's fused scores, without the penalties."""
    penalties: Vector


def _described(space: Space, probe: Probe) -> Matrix:
    """A row for each of PARTS, and after them a composite's `sways`.

    All composites share a style, which would draw them all to the same few photos.
    """
    if space.penalty or not probe.baseline:
        return space.probe(probe)
    faces = np.array([space.probe(face) for face in probe.baseline])
    shared = faces.mean(axis=0)
    return np.vstack([space.probe(probe) - shared, (faces - shared).sum(axis=1)])


def _steadying(centred: Matrix, sways: Matrix) -> Vector:
    """A photo whose score swings widely over random composites would head many lists."""
    variances = np.square(centred @ sways.T).sum(axis=1)
    return np.asarray(np.sqrt((1 + _LEAST_SWAY) / (variances + _LEAST_SWAY)))


class Fusion:
    """Channels adapted to one state of a gallery."""

    def __init__(self, channels: Sequence[Channel], faces: Faces) -> None:
        self.channels, keys = list(channels), faces.cohort()
        self.cohort_keys, cohort = keys, self._templates(faces, keys)
        self.spaces = [
            one.fit(cohort[one.model][cohort[one.model].any(axis=1)]) for one in channels
        ]
        self._cohort = self.vectors(faces, keys)
        self._means = [rows.sum(axis=0) / (len(rows) + _PRIOR_STRANGERS) for rows in self._cohort]
        self._boost_above = best_stranger(faces.size())

    def vectors(self, faces: Faces, keys: Vector) -> list[Matrix]:
        templates, vectors = self._templates(faces, keys), []
        unindexed = {model: ~rows.any(axis=1) for model, rows in templates.items()}
        for channel, space in zip(self.channels, self.spaces, strict=True):
            vectors.append(space.photos(templates[channel.model]))
            vectors[-1][unindexed[channel.model]] = 0  # an average stranger, until it is indexed
        return vectors

    def describe(self, probe: Probe) -> list[Matrix]:
        """The slow step, in which the networks run on the probe."""
        return [
            _described(space, probe)
            # A boost is for the very photo that was drawn, and a composite copies none.
            if one.weight(probe.kind) and not (probe.baseline and one.boost(probe.kind))
            else np.zeros((len(PARTS), cohort.shape[1]), np.float32)
            for one, space, cohort in zip(self.channels, self.spaces, self._cohort, strict=True)
        ]

    def normalise(self, kind: Kind, described: Sequence[Matrix]) -> NormalisedProbe:
        return self._fused(kind, [self._scaled(kind, *one) for one in enumerate(described)])

    def score(self, normalised: NormalisedProbe, vectors: Sequence[Matrix]) -> Matrix:
        """(photos, PARTS).

        A channel's `boost` multiplies what it scores beyond the best stranger of a gallery this
        size. That happens when a sketch was drawn from this very photo, and then it should lead.
        """
        scores = [self._parts(normalised, index, rows) for index, rows in enumerate(vectors)]
        lowered = np.zeros((len(vectors[0]), 1))
        for parts, space in zip(scores, self.spaces, strict=True):
            lowered -= parts.sum(axis=1, keepdims=True) if space.penalty else 0
        bar = self._boost_above + _DOUBT * np.maximum(lowered, 0)
        total = np.zeros((len(bar), len(PARTS)))
        for parts, channel, weight in zip(scores, self.channels, normalised.weights, strict=True):
            if boost := channel.boost(normalised.kind):
                whole = np.maximum(parts.sum(axis=1, keepdims=True), bar)
                total += weight * parts * boost * (whole - bar) / whole
            total += weight * parts
        return total

    def matrix(self, faces: Faces, keys: Vector, probes: Sequence[Probe]) -> Matrix:
        """(probes, photos): each probe on its own."""
        vectors = self.vectors(faces, keys)
        normalised_probes = (self.normalise(probe.kind, self.describe(probe)) for probe in probes)
        return np.array(
            [self.score(normalised, vectors).sum(axis=1) for normalised in normalised_probes]
        )

    def _parts(self, normalised: NormalisedProbe, index: int, vectors: Matrix) -> Matrix:
        scaled = normalised.channels[index]
        parts: Matrix = vectors @ scaled.parts.T - scaled.offsets
        if scaled.sways is not None:
            parts *= _steadying(vectors - self._means[index], scaled.sways)[:, None]
        return parts

    def _scaled(self, kind: Kind, index: int, rows: Matrix) -> Scaled:
        rows, sways = rows[: len(PARTS)], rows[len(PARTS) :] if len(rows) > len(PARTS) else None
        offsets = rows @ self._means[index]
        centred = self._cohort[index] @ rows.sum(axis=0) - offsets.sum()
        if sways is not None:
            cohort = self._cohort[index] - self._means[index]
            usual = np.linalg.norm(cohort @ sways.T) / np.sqrt(max(len(cohort), 1))
            sways = sways / (usual + 1e-9)
            centred *= _steadying(cohort, sways)
        spread = self.channels[index].spread(kind)
        spread = spread if self.spaces[index].penalty else spread_of(centred, spread)
        return Scaled(rows / spread, offsets / spread, centred / spread, sways)

    def _fused(self, kind: Kind, channels: list[Scaled]) -> NormalisedProbe:
        weights = np.array([channel.weight(kind) for channel in self.channels], float)
        strangers = np.array([one.strangers for one in channels])
        scaled = np.array([not space.penalty for space in self.spaces])
        weights[scaled] /= spread_of((weights * scaled) @ strangers, usual_spread(weights[scaled]))
        sums = ((weights * chosen) @ strangers for chosen in (scaled, ~scaled))
        return NormalisedProbe(kind, channels, weights, *sums)

    def _templates(self, faces: Faces, keys: Vector) -> dict[str, Matrix]:
        return {
            model: faces.templates(model, keys) for model in {one.model for one in self.channels}
        }
