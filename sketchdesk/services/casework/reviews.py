"""Marks and verdicts on a shortlist. Nobody sees another's before giving their own."""

from collections.abc import Iterable, Sequence

from sketchdesk.core.cases.case import Case
from sketchdesk.core.cases.reviews import (
    Assessment,
    Lead,
    Outcome,
    Verdict,
    Worksheet,
)
from sketchdesk.core.errors import InputError
from sketchdesk.services.casework.candidate_lists import blind_list, leads_of, shortlist_of
from sketchdesk.services.casework.leads import independence
from sketchdesk.services.casework.run_reviews import RunReviews
from sketchdesk.services.casework.second_review import check_second_review
from sketchdesk.services.casework.shortlist import Entry, Shortlist
from sketchdesk.services.casework.status import CaseStatus, SoughtStatus, awaiting, case_statuses
from sketchdesk.services.casework.verdicts import adjudicate, record_verdict, verdicts_by
from sketchdesk.services.casework.worksheets import flagged_elsewhere, save_marks, seen_among
from sketchdesk.store.audit import os_user

MOST_COVERED = 10_000
"""A verdict covers no more of a shortlist than the longest list of one search."""


class Reviews(RunReviews):
    def statuses(self) -> list[CaseStatus]:
        """Of every case: the default one, then the newest first."""
        return case_statuses(self._store)

    def queue(self, reviewer: str | None = None) -> list[SoughtStatus]:
        """What awaits review in the open cases; with a reviewer, what they may take on."""
        name = reviewer and self.reviewers.meant(reviewer)
        return [one for one in awaiting(self.statuses()) if name not in one.done_by]

    def usual_reviewer(self, case: Case) -> str:
        return self.reviewers.meant(case.examiner.strip() or os_user())

    def has_verdict(self, sought: int, reviewer: str) -> bool:
        return bool(verdicts_by(self._store, sought, reviewer))

    def is_finished(self, sought: int, reviewer: str) -> bool:
        """Whether their verdicts cover every run. A new search lets them work again."""
        judged = {run for one in verdicts_by(self._store, sought, reviewer) for run in one.runs}
        return bool(judged) and judged.issuperset(self._store.runs.keys(sought))

    def shortlist(self, sought: int, reviewer: str | None = None) -> Shortlist:
        """With this reviewer's marks. The leads show to one who has given a verdict, or to none."""
        self._store.sought.get(sought)
        return shortlist_of(self._store, [sought], reviewer)

    def case_shortlist(self, number: str, reviewer: str | None = None) -> Shortlist:
        """For all whom the case seeks at once."""
        sought = self._store.sought.of_case(self._store.cases.key_of(number))
        return shortlist_of(self._store, [one.key for one in sought], reviewer)

    def blind_list(self, sought: int, reviewer: str) -> list[Entry]:
        """The best candidates and all leads, in an order that is this reviewer's own."""
        return blind_list(self._store, self.worksheet(sought, reviewer))

    def mark(
        self,
        sought: int,
        reviewer: str,
        views: Iterable[tuple[Entry, Assessment]] = (),
        *,
        seen: Iterable[int] = (),
        blind: bool = False,
    ) -> Worksheet:
        """Replace the view of these candidates, and note which photos were looked at."""
        with self._db.write():
            reviewer, views = self.reviewers.add(reviewer), list(views)
            self._store.sought.get(sought)
            if views and self.is_finished(sought, reviewer):
                raise InputError(f"{reviewer} has given a verdict on these lists, which is final")
            runs = {entry.best_run for entry, _ in views if entry.best_run}
            if any(self._store.runs.sought_of(run) != sought for run in runs):
                raise InputError("that search was moved meanwhile: open the shortlist again")
            placed = {entry.photo: (view, entry.best_run or 0) for entry, view in views}
            return save_marks(self._store, sought, reviewer, placed, seen, blind)

    def give_verdict(
        self, sought: int, reviewer: str, outcome: Outcome, comment: str = "", *,
        blind: bool = False, runs: Sequence[int] | None = None,
    ) -> Verdict:  # fmt: skip
        """On the whole shortlist; it is final. `runs` are those that the reviewer was shown."""
        with self._db.write():
            reviewer, keys = self.reviewers.add(reviewer), self._store.runs.keys(sought)
            if not keys:
                raise InputError("there is no search to give a verdict on yet")
            if runs is not None and list(runs) != keys:
                raise InputError(
                    "a search was added or moved meanwhile: look at the shortlist again"
                )
            if self.is_finished(sought, reviewer):
                raise InputError(f"{reviewer} has given a verdict on these lists, which is final")
            sheet = self.worksheet(sought, reviewer)
            offered = [one.photo for one in self._offered(sought, reviewer, blind=blind)]
            return record_verdict(
                self._store, sheet, sheet.markings, keys, offered, outcome, comment, blind
            )

    def _offered(self, sought: int, reviewer: str, *, blind: bool = False) -> list[Entry]:
        """The candidates whom a verdict would cover."""
        if blind:
            return self.blind_list(sought, reviewer)
        whole = self.shortlist(sought, reviewer)
        return whole.at(sorted({*range(min(len(whole), MOST_COVERED)), *whole.marked()}))

    def seen(self, sought: int, reviewer: str, photos: Iterable[int]) -> list[int]:
        """Those of these photos whose person the reviewer has looked at."""
        return seen_among(self._store, self.worksheet(sought, reviewer), photos)

    def leads(self, sought: int) -> list[Lead]:
        """Everyone whom a verdict flagged, the earliest first."""
        return leads_of(self._store, sought)

    def warnings(self, verdicts: Sequence[Verdict]) -> list[str]:
        """Where these verdicts may not be different people's."""
        return independence(self._store, verdicts)

    def adjudicate(
        self,
        sought: int,
        reviewer: str,
        upheld: Sequence[str],
        reasons: str,
        *,
        among: Sequence[str] | None = None,
    ) -> Verdict:
        """Settle every disputed lead: these ids are upheld, and the rest rejected.

        `among` are those that the adjudicator was shown.
        """
        return adjudicate(self._store, sought, reviewer, upheld, reasons, among)

    def flagged_elsewhere(self, photos: Iterable[int], case: str) -> dict[int, tuple[str, ...]]:
        """By photo, the other cases in which its person is flagged."""
        return flagged_elsewhere(self._store, photos, case)

    def check_second_review(self, runs: Sequence[int] = (), leads: Sequence[Lead] = ()) -> None:
        """For every export: the policy must cover these runs, and each lead that it carries."""
        check_second_review(self._store, runs, leads)
