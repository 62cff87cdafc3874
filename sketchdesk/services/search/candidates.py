"""From scored photos to a ranked list of people."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.queries import Query
from sketchdesk.core.runs import Candidate
from sketchdesk.matching.channels import PARTS, Probe
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.matching.scoring.pooling import pool
from sketchdesk.matching.scoring.score_normalisation import fit_strangers, is_calibrated

Naming = Callable[[Sequence[int]], list[tuple[str, str | None, str]]]
"""Photo keys to each one's person, name and path."""


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...]
    owners: list[int]
    standout: bool | None
    standout_score: float | None


def rank_people(
    scores: PhotoScores,
    query: Query,
    probes: Sequence[Probe],
    *,
    people: int,
    photos: int,
    naming: Naming,
    in_query: Collection[int],
) -> Ranking:
    """`in_query` are the people whose own photo is a query image: they are marked, and no find."""
    pooled = pool(scores.total, scores.owners, normalised=METHODS[query.method].calibrated)
    owners = scores.owners[pooled.best_rows]
    finds = pooled.scores[~np.isin(owners, list(in_query))]
    strangers = None
    if METHODS[query.method].calibrated and is_calibrated(probes, query.mode, photos):
        strangers = fit_strangers(finds, people, [probe.kind for probe in probes])
    rows, used = (
        pooled.best_rows[: query.top],
        [tile.counts for tile in query.tiles],
    )
    totals = pooled.scores[: len(rows)]
    # Pooling moves a score a little from the best photo's; its shares move alike.
    pooling = (totals - scores.total[rows])[:, None]
    by_tile, by_part = np.zeros((len(rows), len(used))), np.zeros((len(rows), len(PARTS)))
    by_tile[:, used] = _spread(scores.by_tile[rows], pooling)
    if scores.by_part is not None:
        by_part = _spread(scores.by_part[rows].astype(float), pooling)
    keys, listed = scores.keys[rows].tolist(), owners[: len(rows)].tolist()
    tiles, parts = by_tile.round(3).tolist(), by_part.round(3).tolist()
    candidates = tuple(
        Candidate(
            row + 1,
            person,
            name,
            path,
            keys[row],
            round(score, 4),
            float(f"{strangers.expected_above(score):.3g}") if strangers else None,
            tuple(tiles[row]),
            {part: share for part, share in zip(PARTS, parts[row], strict=True) if share},
            listed[row] in in_query,
        )
        for row, ((person, name, path), score) in enumerate(
            zip(naming(keys), totals.tolist(), strict=True)
        )
    )
    if strangers is None:
        return Ranking(candidates, listed, None, None)
    bar = strangers.standout_score
    return Ranking(candidates, listed, bool(len(finds) and finds[0] > bar), round(bar, 4))


def _spread(shares: Matrix, change: Matrix) -> Matrix:
    size = np.abs(shares)
    spread: Matrix = shares + change * size / np.maximum(size.sum(axis=1, keepdims=True), 1e-12)
    return spread
