"""The default method: probes and a gallery in, a score for each photo out."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.parallel import side_by_side
from sketchdesk.core.queries import Mode
from sketchdesk.matching.channels import Faces, Probe
from sketchdesk.matching.methods.compound import tile_factors, tile_weights
from sketchdesk.matching.scoring.fusion import Fusion, NormalisedProbe
from sketchdesk.matching.scoring.shortlist import Shortlister

SLOW_SHORTLIST = 300
_BATCH = 500
"""Photos that are scored together, while the next ones are read."""


@dataclass(frozen=True, eq=False)
class PhotoScores:
    keys: Vector
    owners: Vector
    by_tile: Matrix
    """(photos, tiles). Each row sums to the photo's score."""
    by_part: Matrix | None = None
    """(photos, PARTS), likewise."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """Of the models that gave these scores."""
    notes: Sequence[str] = ()

    @property
    def total(self) -> Vector:
        total: Vector = self.by_tile.sum(axis=1)
        return total


class Scorer:
    """Scores a gallery that is not empty. With `shortlist` None, every photo is scored in full."""

    def __init__(self, faces: Faces, fusion: Fusion, shortlist: int | None) -> None:
        self._faces, self._fusion = faces, fusion
        everyone = shortlist is None or np.count_nonzero(faces.allowed) <= shortlist
        self._shortlist = None if everyone else shortlist
        self._everyone = faces.with_siblings(np.flatnonzero(faces.allowed)) if everyone else None
        self.scores_everyone = bool(everyone)
        self._kept: list[Matrix] = []
        self._lock = threading.Lock()

    def best(self, probes: Sequence[Probe], mode: Mode, top: int = 0) -> PhotoScores:
        """The default method. `top` is how many people must at least be scored."""
        described = side_by_side(self._fusion.describe, probes)
        return self.best_of_described(probes, described, mode, top)

    def best_of_described(
        self, probes: Sequence[Probe], described: list[list[Matrix]], mode: Mode, top: int
    ) -> PhotoScores:
        fusion, weights = self._fusion, tile_weights(probes)
        normalised_probes = [
            fusion.normalise(one.kind, rows) for one, rows in zip(probes, described, strict=True)
        ]
        keys, owners = self._everyone or self.shortlisted(normalised_probes, weights, mode, top)

        def score(some: Vector) -> Matrix:
            vectors = self._vectors(some)
            return np.stack(
                [fusion.score(normalised, vectors) for normalised in normalised_probes], axis=1
            )

        batches = np.array_split(keys, 1 if self._everyone else max(len(keys) // _BATCH, 1))
        parts = np.concatenate(side_by_side(score, batches))
        strangers = np.column_stack([normalised.strangers for normalised in normalised_probes])
        parts *= tile_factors(parts.sum(axis=2), strangers, weights, mode)[..., None]
        return PhotoScores(keys, owners, parts.sum(axis=2), parts.sum(axis=1))

    def nearest(self, probes: Sequence[Probe], top: int) -> tuple[Vector, Vector]:
        """Everyone, or else the photos that the default method ranks first."""
        if self._everyone:
            return self._everyone
        scores = self.best(probes, "same", top)
        rows = np.sort(np.argsort(-scores.total)[: max(SLOW_SHORTLIST, 2 * top)])
        return scores.keys[rows], scores.owners[rows]

    def shortlisted(
        self, normalised_probes: list[NormalisedProbe], weights: Vector, mode: Mode, top: int
    ) -> tuple[Vector, Vector]:
        liked, count = np.maximum(weights, 0), max(self._shortlist or 0, 8 * top)
        shortlister = self._shortlister
        by_tile = np.array(
            [
                shortlister.query(normalised.strangers + normalised.penalties)
                for normalised in normalised_probes
            ]
        )
        queries = [
            liked.astype(np.float32) @ by_tile,
            *(by_tile[liked > 0] if mode == "mix" else ()),
        ]
        found = [shortlister.best(query, count) for query in queries]
        return self._faces.with_siblings(np.unique(np.concatenate(found)))

    @cached_property
    def _shortlister(self) -> Shortlister:
        models = list(dict.fromkeys(channel.model for channel in self._fusion.channels))
        return Shortlister(self._faces, models, self._fusion.cohort_keys)

    def _vectors(self, keys: Vector) -> list[Matrix]:
        """Kept when every search scores the same photos."""
        if not self._everyone:
            return self._fusion.vectors(self._faces, keys)
        with self._lock:
            self._kept = self._kept or self._fusion.vectors(self._faces, keys)
            return self._kept
