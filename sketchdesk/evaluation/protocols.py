"""The two protocols. Every photo is scored in full, and a failed probe counts as a miss."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Kind
from sketchdesk.evaluation.metrics import (
    bootstrap_interval,
    cmc,
    mate_ranks,
    precision_recall,
    verification_roc,
)
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.matching.scoring.pooling import pool
from sketchdesk.matching.scoring.score_normalisation import (
    FEWEST_PHOTOS,
    fit_strangers,
    shows_too_little,
)

Score = Callable[[Sequence[Probe]], PhotoScores]
Curve = tuple[Vector, Vector]

RANKS = (1, 10, 50)
QUERY_SIZES = (1, 2, 3)
_CMC_DEPTH = 1000


@dataclass(frozen=True)
class Rate:
    """A share from 0 to 1, with its 95% bootstrap interval over people."""

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, values: Vector, people: Vector) -> "Rate":
        value, (low, high) = float(values.mean()), bootstrap_interval(values, people)
        # Resampling sees no doubt when all hit or all miss: use the exact binomial bound there.
        bound = 0.025 ** (1 / len(np.unique(people)))
        return cls(value, bound if value == 1 else low, 1 - bound if value == 0 else high)

    def __str__(self) -> str:
        return f"{100 * self.value:.1f} ({100 * self.low:.1f} to {100 * self.high:.1f})"


@dataclass(frozen=True, eq=False)
class IdentificationResult:
    method: str
    rates: Mapping[int, Rate]
    """By rank."""
    ranks: Vector
    """For each probe: where its person came; inf if it failed; NaN if they are absent."""
    first: Vector
    """For each probe, the key of the best photo of the person ranked first; -1 if it failed."""
    cmc: Curve
    roc: Curve
    false_standouts: Rate | None
    """How often someone stood out although the probe's person was absent."""
    true_standouts: Rate | None
    """How often the right person came first and stood out."""

    @property
    def true_accepts(self) -> float | None:
        """The share of right people accepted when at most 0.1% of strangers are.

        None if there are too few strangers to measure that.
        """
        rates = self.roc[1][self.roc[0] <= 0.001]
        return float(rates.max()) if len(rates) else None


@dataclass(frozen=True, eq=False)
class Retrieval:
    method: str
    images: int
    break_even: Rate
    break_even_left_out: Rate
    """With the query's own images taken out of the gallery."""
    precision: Vector
    recall: Vector


def identify(
    method: str,
    score: Score,
    probe_of: Callable[[int], Probe | None],
    truth: Vector,
    owners: Vector,
    progress: Progress,
) -> IdentificationResult:
    """`truth` is each probe's person among `owners`, the photos' people; -1 for a stranger."""
    people, mated, calibrated = owners.max() + 1, truth >= 0, METHODS[method].calibrated
    if people < 2:
        raise InputError("an evaluation needs at least two people in the gallery")

    def search(index: int) -> tuple[Vector, int, Kind | None]:
        """The people's scores, the first photo, and the probe's kind if anybody may stand out."""
        row, probe = np.full(people, -np.inf, np.float32), probe_of(index)
        if probe is None:
            return row, -1, None
        scores = score([probe])
        pooled = pool(scores.total, scores.owners, normalised=calibrated)
        row[scores.owners[pooled.best_rows]] = pooled.scores
        kind = None if shows_too_little([probe]) else probe.kind
        return row, int(scores.keys[pooled.best_rows[0]]), kind

    rows, first, kinds = zip(
        *collect(search, range(len(truth)), progress, f"Evaluating {METHODS[method].title}"),
        strict=True,
    )
    scores, ranks = np.array(rows), np.full(len(truth), np.nan)
    ranks[mated] = mate_ranks(scores[mated], truth[mated], np.arange(people))
    depth = min(people, _CMC_DEPTH)
    false, true = (
        _standouts(scores, kinds, truth, ranks)
        if calibrated and len(owners) >= FEWEST_PHOTOS
        else (None, None)
    )
    return IdentificationResult(
        method,
        {rank: Rate.of(ranks[mated] <= rank, truth[mated]) for rank in RANKS},
        ranks,
        np.array(first),
        (np.arange(1, depth + 1), cmc(ranks[mated], depth)),
        verification_roc(scores[mated], truth[mated], np.arange(people)),
        false,
        true,
    )


def _standouts(
    scores: Matrix, kinds: Sequence[Kind | None], truth: Vector, ranks: Vector
) -> tuple[Rate, Rate]:
    def stands_out(row: Vector, kind: Kind | None) -> bool:
        ordered = np.sort(row[np.isfinite(row)])[::-1]
        return bool(
            kind
            and len(ordered)
            and ordered[0] > fit_strangers(ordered, len(ordered), [kind]).standout_score
        )

    without_own = np.where(truth[:, None] == np.arange(scores.shape[1]), -np.inf, scores)
    absent, present = (
        np.array(list(map(stands_out, matrix, kinds))) for matrix in (without_own, scores)
    )
    mated, ran = truth >= 0, np.array([kind is not None for kind in kinds])
    # A probe that failed, or showed too little, raised no alarm, but must not flatter the rate.
    counted = ran if ran.any() else ~ran
    groups = np.where(mated, truth, -1 - np.arange(len(truth)))
    return Rate.of(absent[counted], groups[counted]), Rate.of(
        (present & (ranks == 1))[mated], truth[mated]
    )


def draw_queries(owners: Vector, images: int, count: int) -> Matrix:
    """Seeded queries of so many photos of one person, who must have at least one more."""
    rng = np.random.default_rng(images)
    people = rng.permutation(np.flatnonzero(np.bincount(owners) > images))
    chosen = np.resize(people, count if len(people) else 0)
    return np.array(
        [rng.choice(np.flatnonzero(owners == one), images, replace=False) for one in chosen]
    )


def retrieve(
    method: str,
    score: Score,
    probe_of: Callable[[int], Probe | None],
    owners: Vector,
    queries: Matrix,
    progress: Progress,
) -> Retrieval:
    def search(query: Vector) -> Vector:
        row = np.full(len(owners), -np.inf, np.float32)
        if probes := [probe for key in query.tolist() if (probe := probe_of(key))]:
            scores = score(probes)
            row[scores.keys] = scores.total
        return row

    scores = np.array(
        collect(search, list(queries), progress, f"Evaluating {METHODS[method].title}")
    )
    truth, own = owners[queries[:, 0]], np.zeros(scores.shape, bool)
    np.put_along_axis(own, queries, True, axis=1)
    counted, left_out = (
        precision_recall(scores, truth, owners, left_out=mask) for mask in (None, own)
    )
    with_own, without = (Rate.of(one.break_even, truth) for one in (counted, left_out))
    return Retrieval(method, queries.shape[1], with_own, without, counted.precision, counted.recall)
