"""The search methods: probes and a gallery in, a score for each photo out."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Vector
from sketchdesk.core.parallel import collect, side_by_side
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Mode
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.channels import Faces, Probe, crop_of, untraced
from sketchdesk.matching.features.hog_lbp import feature_weights, hog_lbp
from sketchdesk.matching.methods.baselines import Embedder
from sketchdesk.matching.methods.cica import cica_scores
from sketchdesk.matching.methods.compound import cica_shifts, tile_factors, tile_weights
from sketchdesk.matching.methods.mcca import Ensemble
from sketchdesk.matching.scoring.fusion import Fusion, NormalisedProbe
from sketchdesk.matching.scoring.shortlist import best_keys

SLOW_SHORTLIST = 300
_BATCH = 32


@dataclass(frozen=True, eq=False)
class PhotoScores:
    keys: Vector
    owners: Vector
    by_tile: Matrix
    """(photos, tiles). Each row sums to the photo's score."""
    by_part: Matrix | None = None
    """(photos, PARTS), likewise."""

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
        self._kept: dict[object, list[Matrix]] = {}
        self._locks: dict[object, threading.Lock] = {}

    def best(self, probes: Sequence[Probe], mode: Mode, top: int = 0) -> PhotoScores:
        """The default method. `top` is how many people must at least be scored."""
        described = side_by_side(self._fusion.describe, probes)
        return self.best_of_described(probes, described, mode, top)

    def best_of_described(
        self, probes: Sequence[Probe], described: list[list[Matrix]], mode: Mode, top: int
    ) -> PhotoScores:
        fusion, weights = self._fusion, tile_weights(probes)
        aims = [fusion.aim(one.kind, rows) for one, rows in zip(probes, described, strict=True)]
        keys, owners = self._everyone or self._scan(aims, weights, mode, top)
        vectors = self._cached("best", lambda: fusion.vectors(self._faces, keys))
        liked: list[int] = np.flatnonzero(weights > 0).tolist()
        if len(liked) > 1:  # cICA runs in the first channel's space
            references = np.array([described[tile][0].sum(axis=0) for tile in liked])
            for tile, shift in zip(liked, cica_shifts(references, vectors[0]), strict=True):
                aims[tile] = fusion.shifted(aims[tile], described[tile][0] + untraced(shift))
        parts = np.stack([fusion.score(aim, vectors) for aim in aims], axis=1)
        strangers = np.column_stack([aim.strangers for aim in aims])
        parts *= tile_factors(parts.sum(axis=2), strangers, weights, mode)[..., None]
        return PhotoScores(keys, owners, parts.sum(axis=2), parts.sum(axis=1))

    def learned(
        self, model: Embedder, probes: Sequence[Probe], progress: Progress = SILENT, top: int = 0
    ) -> PhotoScores:
        """MCCA, or one of its baselines, on HOG and MLBP. Several images' scores are summed."""
        keys, owners = self._nearest(probes, top)
        (photos,) = self._cached(model, lambda: self._embedded(model, keys, progress))
        embedded = np.array([_embedded_probe(model, probe) for probe in probes])
        scores = photos @ embedded.T
        return PhotoScores(keys, owners, scores * tile_weights(probes))

    def cica(
        self, probes: Sequence[Probe], progress: Progress = SILENT, top: int = 0
    ) -> PhotoScores:
        keys, owners = self._nearest(probes, top)
        (images,) = self._cached("cica", lambda: self._pixels(keys, progress))
        references, weights = small_pixels([one.crop for one in probes]), tile_weights(probes)
        # A pixel that any image covers is left out of the whole comparison.
        counted = small_pixels([one.keep for one in probes]).min(axis=0) > 0.99
        if counted.mean() > 0.05:
            images, references = images[:, counted], references[:, counted]
        by_tile = np.zeros((len(keys), len(probes)))
        liked, mean = weights > 0, images.mean(axis=0)
        likeness = unit_length(images - mean) @ unit_length(references[liked] - mean).T
        shares = np.square(np.maximum(likeness, 0)) + 1e-9
        shares /= shares.sum(axis=1, keepdims=True)
        by_tile[:, liked] = cica_scores(images, references[liked])[:, None] * shares
        for tile in np.flatnonzero(~liked):
            by_tile[:, tile] = weights[tile] * cica_scores(images, references[[tile]]).clip(0)
        return PhotoScores(keys, owners, by_tile)

    def _nearest(self, probes: Sequence[Probe], top: int) -> tuple[Vector, Vector]:
        """Everyone, or else the photos that the default method ranks first."""
        if self._everyone:
            return self._everyone
        scores = self.best(probes, "same", top)
        rows = np.sort(np.argsort(-scores.total)[: max(SLOW_SHORTLIST, 2 * top)])
        return scores.keys[rows], scores.owners[rows]

    def _scan(
        self, aims: list[NormalisedProbe], weights: Vector, mode: Mode, top: int
    ) -> tuple[Vector, Vector]:
        liked, count = np.maximum(weights, 0), max(self._shortlist or 0, 8 * top)
        codes: dict[str, Matrix] = {}  # by model, a row for each tile
        for index, (channel, space) in enumerate(
            zip(self._fusion.channels, self._fusion.spaces, strict=True)
        ):
            if space.code:
                rows = [
                    aim.weights[index] * space.code(aim.channels[index].parts.sum(axis=0))
                    for aim in aims
                ]
                codes[channel.model] = codes.get(channel.model, 0) + np.array(rows)
        found = []
        for model, rows_by_tile in codes.items():
            queries = np.array(
                [liked @ rows_by_tile, *(rows_by_tile[liked > 0] if mode == "mix" else ())]
            )
            if queries.any():
                found.append(
                    best_keys(self._faces.codes(model), queries, self._faces.allowed, count)
                )
        return self._faces.with_siblings(np.unique(np.concatenate(found)))

    def _embedded(self, model: Embedder, keys: Vector, progress: Progress) -> list[Matrix]:
        def embed(batch: list[int]) -> Matrix:
            return model.embed_photos(
                np.array([hog_lbp(crop_of(self._faces, key)) for key in batch])
            )

        batches = [keys[start : start + _BATCH].tolist() for start in range(0, len(keys), _BATCH)]
        return [np.concatenate(collect(embed, batches, progress, "Describing photos for MCCA"))]

    def _pixels(self, keys: Vector, progress: Progress) -> list[Matrix]:
        crops = collect(partial(crop_of, self._faces), keys.tolist(), progress, "Reading photos")
        return [small_pixels(crops)]

    def _cached(self, name: object, make: Callable[[], list[Matrix]]) -> list[Matrix]:
        """A method's description of the photos, kept when every search scores the same ones."""
        if not self._everyone:
            return make()
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._kept:
                self._kept[name] = make()
            return self._kept[name]


def small_pixels(images: Sequence[Pixels]) -> Matrix:
    small = [cv2.resize(image, (64, 64), interpolation=cv2.INTER_AREA) for image in images]
    return np.array(small, np.float32).reshape(len(images), 64 * 64)


def _embedded_probe(model: Embedder, probe: Probe) -> Vector:
    features, drawn = hog_lbp(probe.crop), probe.kind == "sketch"
    if isinstance(model, Ensemble):
        keep = feature_weights(probe.keep)
        return (model.embed_sketches if drawn else model.embed_photos)(features, keep)
    embedded: Vector = (model.embed_sketches if drawn else model.embed_photos)(features[None])[0]
    return embedded
