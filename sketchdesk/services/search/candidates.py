"""From scored photos to a ranked list of people."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.cases.runs import Candidate
from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Query
from sketchdesk.matching.channels import PARTS, Probe
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.matching.scoring.pooling import pool
from sketchdesk.matching.scoring.score_normalisation import (
    fit_strangers,
    is_calibrated,
    shows_too_little,
)
from sketchdesk.services.search.targets import Target


@dataclass(frozen=True)
class Ranking:
    candidates: tuple[Candidate, ...]
    owners: list[int]
    standout: bool | None = None
    standout_score: float | None = None
    withheld: str | None = None


def rank_people(
    scores: PhotoScores,
    query: Query,
    probes: Sequence[Probe],
    target: Target,
    named: int | None = None,
) -> Ranking:
    """The first `query.top` people, or else the `named` one alone.

    People whose own photo is a query image are marked, and cannot stand out.
    """
    if not len(scores.keys) and named is None:
        return Ranking((), [])
    in_query = target.owners_of([tile.sha256 for tile in query.tiles if tile.counts])
    people, photos = target.people, target.references.faces.size()
    pooled = pool(scores.total, scores.owners, normalised=METHODS[query.method].calibrated)
    owners = scores.owners[pooled.best_rows]
    finds = pooled.scores[~np.isin(owners, list(in_query))]
    strangers = None
    if METHODS[query.method].calibrated and is_calibrated(probes, query.mode, photos):
        strangers = fit_strangers(finds, people, [probe.kind for probe in probes])
    places = (
        np.arange(len(owners))[: query.top] if named is None else np.flatnonzero(owners == named)
    )
    if not len(places):
        raise InputError("the filters remove that person, or they have no usable photo")
    rows, totals = pooled.best_rows[places], pooled.scores[places]
    used = [tile.counts for tile in query.tiles]
    # Pooling moves a score a little from the best photo's; its shares move alike.
    pooling = (totals - scores.total[rows])[:, None]
    by_tile, by_part = np.zeros((len(rows), len(used))), np.zeros((len(rows), len(PARTS)))
    by_tile[:, used] = _spread(scores.by_tile[rows], pooling)
    if scores.by_part is not None:
        by_part = _spread(scores.by_part[rows].astype(float), pooling)
    keys, listed = scores.keys[rows].tolist(), owners[places].tolist()
    tiles, parts = by_tile.round(3).tolist(), by_part.round(3).tolist()
    candidates = tuple(
        Candidate(
            int(places[row]) + 1,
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
            zip(target.names(keys), totals.tolist(), strict=True)
        )
    )
    if strangers is None:
        return Ranking(candidates, listed)
    if shows_too_little(probes):
        return Ranking(candidates, listed, withheld="too little of the face is visible")
    bar = strangers.standout_score
    best = finds[:1] if named is None else totals[~np.isin(listed, list(in_query))]
    return Ranking(candidates, listed, bool((best > bar).any()), round(bar, 4))


def _spread(shares: Matrix, change: Matrix) -> Matrix:
    size = np.abs(shares)
    spread: Matrix = shares + change * size / np.maximum(size.sum(axis=1, keepdims=True), 1e-12)
    return spread
