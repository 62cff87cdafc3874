"""Reviewers' assessments and verdicts. Nobody sees another's before giving their own."""

import random
from collections.abc import Iterable
from dataclasses import replace
from typing import get_args

from sketchdesk.core.casework import COMPONENTS, Assessment, Case, Likeness, Mark, Outcome, Review
from sketchdesk.core.errors import InputError
from sketchdesk.core.runs import Run
from sketchdesk.core.serialisation import from_json
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store
from sketchdesk.store.reviews import reviewer_key, reviews_of_runs, save_review


def check_outcome(review: Review, outcome: Outcome) -> None:
    """A verdict must agree with the reviewer's flags."""
    if outcome not in get_args(Outcome):
        raise InputError(f"a verdict is {' or '.join(map(repr, get_args(Outcome)))}")
    if outcome == "lead" and not review.flagged:
        raise InputError("flag the candidate who is the lead first")
    if outcome != "lead" and review.flagged:
        raise InputError("a candidate is still flagged: unflag them, or record a lead")


def agree(reviews: Iterable[Review]) -> bool:
    """Whether finished reviews flag the same candidates, and so have the same verdict."""
    return len({review.flagged for review in reviews}) == 1


class Reviews:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db

    def begun(self, run: int) -> bool:
        """Whether anybody has worked on this run."""
        return self._db.row("SELECT 1 FROM reviews WHERE run = ?", run) is not None

    def usual_reviewer(self, case: Case) -> str:
        return case.examiner.strip() or os_user()

    def own(self, run: int, reviewer: str) -> Review:
        """This reviewer's work so far, which may be nothing yet."""
        record = self._db.value(
            "SELECT record FROM reviews WHERE run = ? AND reviewer = ?", run, reviewer_key(reviewer)
        )
        return from_json(Review, record) if record else Review(run, reviewer.strip(), os_user())

    def others(self, run: int, reviewer: str) -> list[Review]:
        """The other finished reviews; none until this reviewer has given a verdict."""
        if self.own(run, reviewer).outcome is None:
            return []
        reviews = reviews_of_runs(self._db, [run])
        return [
            one
            for one in reviews
            if one.outcome and reviewer_key(one.reviewer) != reviewer_key(reviewer)
        ]

    def blind_order(self, run: Run, reviewer: str) -> list[int]:
        """The ranks, shuffled: the same each time for one reviewer, and different for another."""
        ranks = [candidate.rank for candidate in run.candidates]
        random.Random(self._store.salted("order", f"{run.key} {reviewer_key(reviewer)}")).shuffle(
            ranks
        )
        return ranks

    def assess(
        self, run: int, reviewer: str, rank: int, assessment: Assessment, *, blind: bool = False
    ) -> Review:
        """Replace the view of one candidate; to undo, pass the earlier assessment."""
        if assessment.mark not in (None, *get_args(Mark)):
            raise InputError(f"a mark is {' or '.join(get_args(Mark))}")
        for component, likeness in assessment.checklist.items():
            if component not in COMPONENTS or likeness not in get_args(Likeness):
                parts, values = ", ".join(COMPONENTS), ", ".join(get_args(Likeness))
                raise InputError(f"the checklist takes {parts}; each {values}")
        with self._db.write():
            candidates = self._store.runs.get(run).candidates
            if not 1 <= rank <= len(candidates) or candidates[rank - 1].expunged:
                raise InputError(f"run {run} has no candidate at rank {rank}")
            review = self._open(run, reviewer, blind)
            views = {**review.assessments, rank: assessment}
            review = replace(
                review,
                assessments={key: view for key, view in views.items() if view != Assessment()},
            )
            return self._save("review", review)

    def unblind(self, run: int, reviewer: str) -> None:
        """The reviewer has seen the ranks: a review that they began blind no longer is."""
        with self._db.write():
            if (review := self.own(run, reviewer)).blind and not review.outcome:
                self._save("review", self._open(run, reviewer, blind=False))

    def conclude(
        self, run: int, reviewer: str, outcome: Outcome, comment: str = "", *, blind: bool = False
    ) -> Review:
        """Give the verdict. It is final."""
        with self._db.write():
            self._store.runs.get(run)
            review = self._open(run, reviewer, blind)
            check_outcome(review, outcome)
            return self._save("verdict", replace(review, outcome=outcome, comment=comment))

    def _open(self, run: int, reviewer: str, blind: bool) -> Review:
        review = self.own(run, reviewer)
        if review.outcome:
            raise InputError(f"{review.reviewer} has given a verdict on run {run}, which is final")
        # A review counts as blind only if every step of it was.
        return replace(
            review,
            blind=blind and (review.blind or review.time is None),
            time=now(),
            user=os_user(),
        )

    def _save(self, action: str, review: Review) -> Review:
        save_review(self._db, self._store.audit, action, review)
        return review
