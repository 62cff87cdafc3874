"""What the reviews came to. A report opens with it."""

from collections.abc import Sequence
from dataclasses import dataclass

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.dossier import Dossier
from sketchdesk.core.reviews import Review
from sketchdesk.core.runs import Candidate, Run
from sketchdesk.core.words import counted
from sketchdesk.reports import wording


@dataclass(frozen=True, eq=False)
class Flagged:
    candidate: Candidate
    probe: Pixels | None
    photo: Pixels | None
    marks: wording.Facts
    """What each reviewer made of them, and who that was."""


@dataclass(frozen=True)
class RunOutcome:
    run: Run
    summary: str
    verdicts: wording.Facts
    """Each verdict, and whose it is."""
    flagged: list[Flagged]


def outcomes(dossier: Dossier) -> list[RunOutcome]:
    """Of the runs that have a review; those with a flagged candidate come first."""
    found = [
        RunOutcome(
            run,
            _summary(run, reviews),
            [(wording.verdict(one), _reviewer(run, one)) for one in reviews],
            _flagged(dossier, run, reviews),
        )
        for run in dossier.runs
        if (reviews := wording.reviews_of(dossier, run))
    ]
    return sorted(found, key=lambda one: not one.flagged)


def unreviewed(dossier: Dossier) -> str:
    """Empty if every run has a review."""
    reviewed = {review.run for review in dossier.reviews}
    left = sum(run.key not in reviewed for run in dossier.runs)
    if left and left == len(dossier.runs):
        return "No review yet: nobody has recorded a comparison of these faces."
    return f"No review yet of {counted(left, 'other run')}." if left else ""


def _summary(run: Run, reviews: Sequence[Review]) -> str:
    finished = [review for review in reviews if review.outcome]
    if not finished:
        return "No verdict yet: no review is finished."
    first, flags = finished[0], [review.flagged for review in finished]
    result = f"“{first.outcome}”{_naming(run, first.flagged, ': ')}"
    if len(finished) == 1:
        return f"One verdict, with no second opinion. It is {result}."
    if len({(review.outcome, review.flagged) for review in finished}) == 1:
        return f"The {len(finished)} reviewers agree. Their verdict is {result}."
    shared = _naming(run, frozenset.intersection(*flags), "Each flagged ")
    return f"The {len(finished)} reviewers disagree. {shared or 'Nobody was flagged by all'}."


def _naming(run: Run, ranks: frozenset[int], opening: str) -> str:
    names = [f"{one.person} (rank {one.rank})" for one in run.candidates if one.rank in ranks]
    return opening + ", ".join(names) if names else ""


def _reviewer(run: Run, review: Review) -> str:
    flags = _naming(run, review.flagged, ", who flagged ")
    return f"{review.reviewer}{flags}. Blind: {wording.blindness(review, run).replace(':', ';')}."


def _flagged(dossier: Dossier, run: Run, reviews: Sequence[Review]) -> list[Flagged]:
    ranks = {rank for review in reviews for rank in review.flagged}
    return [
        Flagged(
            one,
            dossier.aligned_tile(run, run.leading_tile(one) if one.tile_shares else 0),
            dossier.aligned_photo(one),
            [_mark(review, one) for review in reviews],
        )
        for one in run.candidates
        if one.rank in ranks and not one.expunged
    ]


def _mark(review: Review, candidate: Candidate) -> tuple[str, str]:
    view = review.assessments.get(candidate.rank)
    who = review.reviewer if review.outcome else f"{review.reviewer} (not finished)"
    return (view and view.mark) or "not marked", who
