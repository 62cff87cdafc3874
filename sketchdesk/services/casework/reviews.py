"""Marks and verdicts on a shortlist. Nobody sees another's before giving their own."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from sketchdesk.core.casework import DEFAULT_CASE, Case
from sketchdesk.core.errors import InputError
from sketchdesk.core.reviewers import folded
from sketchdesk.core.reviews import (
    Assessment,
    Lead,
    Marking,
    Outcome,
    Review,
    Verdict,
    Work,
    Worksheet,
    check_outcome,
)
from sketchdesk.services.casework.leads import REFILED, independence, is_by, standings
from sketchdesk.services.casework.reviewers import Reviewers
from sketchdesk.services.casework.run_reviews import RunList
from sketchdesk.services.casework.second_review import check_second_review
from sketchdesk.services.casework.shortlist import Entry, Shortlist
from sketchdesk.services.casework.status import CaseStatus, SoughtStatus, awaiting, case_statuses
from sketchdesk.services.casework.worksheets import with_work, worksheet_of
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import sha256

BLIND_LIST = 200
"""A shuffled list cannot be read from the top, so it holds what one sitting can sift."""
MOST_COVERED = 10_000
"""A verdict covers no more of a shortlist than the longest list of one search."""


class Reviews:
    def __init__(self, store: Store) -> None:
        self._store, self._db, self._table = store, store.db, store.reviews
        self.reviewers = Reviewers(store)

    def statuses(self) -> list[CaseStatus]:
        """Of every case: the default one, then the newest first."""
        return case_statuses(self._store)

    def queue(self, reviewer: str | None = None) -> list[SoughtStatus]:
        """What awaits review in the open cases; with a reviewer, what they may take on."""
        name = reviewer and self.reviewers.meant(reviewer)
        return [one for one in awaiting(self.statuses()) if name not in one.done_by]

    def usual_reviewer(self, case: Case) -> str:
        return self.reviewers.meant(case.examiner.strip() or os_user())

    def worksheet(self, sought: int, reviewer: str) -> Worksheet:
        return worksheet_of(self._store, sought, self.reviewers.meant(reviewer))

    def worksheets(self, sought: int) -> list[Worksheet]:
        return self._table.of(Worksheet, [sought])

    def verdicts(self, sought: int) -> list[Verdict]:
        """The oldest first."""
        return self._table.of(Verdict, [sought])

    def has_verdict(self, sought: int, reviewer: str) -> bool:
        return bool(self._verdicts_by(sought, reviewer))

    def is_finished(self, sought: int, reviewer: str) -> bool:
        """Whether their verdicts cover every run. A new search lets them work again."""
        judged = {run for one in self._verdicts_by(sought, reviewer) for run in one.runs}
        return bool(judged) and judged.issuperset(self._store.runs.keys(sought))

    def shortlist(self, sought: int, reviewer: str | None = None) -> Shortlist:
        """With this reviewer's marks. The leads show to one who has given a verdict, or to none."""
        self._store.sought.get(sought)
        return self._shortlist([sought], reviewer)

    def case_shortlist(self, number: str, reviewer: str | None = None) -> Shortlist:
        """For all whom the case seeks at once."""
        sought = self._store.sought.of_case(self._store.cases.key_of(number))
        return self._shortlist([one.key for one in sought], reviewer)

    def blind_list(self, sought: int, reviewer: str) -> list[Entry]:
        """The best candidates and all leads, in an order that is this reviewer's own."""
        with self._db.read():
            sheet = self.worksheet(sought, reviewer)
            leads = standings(self._store, self.verdicts(sought))
            listings = self._store.runs.listings("sought", [sought])
            whole = Shortlist(self._store, listings, sheet.markings, leads)
            first = range(min(len(whole), max(BLIND_LIST, len(leads))))
            entries = [
                replace(one, lead=None) for one in whole.at(sorted({*first, *whole.marked()}))
            ]
        seed = self._store.salted("order", f"{sought} {folded(reviewer)}")
        return sorted(entries, key=lambda one: sha256(seed + str(one.owner).encode()))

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
            return self._mark(sought, reviewer, placed, seen, blind)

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
            offered = [one.photo for one in self.offered(sought, reviewer, blind=blind)]
            return self._conclude(sheet, sheet.markings, keys, offered, outcome, comment, blind)

    def offered(self, sought: int, reviewer: str, *, blind: bool = False) -> list[Entry]:
        """The candidates whom a verdict would cover."""
        if blind:
            return self.blind_list(sought, reviewer)
        whole = self.shortlist(sought, reviewer)
        return whole.at(sorted({*range(min(len(whole), MOST_COVERED)), *whole.marked()}))

    def seen(self, sought: int, reviewer: str, photos: Iterable[int]) -> list[int]:
        """Those of these photos whose person the reviewer has looked at."""
        owners = self._store.candidates.owners
        people = set(owners(self.worksheet(sought, reviewer).seen).values())
        return [photo for photo, owner in owners(photos).items() if owner in people]

    def leads(self, sought: int) -> list[Lead]:
        """Everyone whom a verdict flagged, the earliest first."""
        with self._db.read():
            if not (found := standings(self._store, self.verdicts(sought))):
                return []
            whole = Shortlist(self._store, self._store.runs.listings("sought", [sought]), {}, found)
            entries, leads = {one.owner: one for one in whole[: len(found)]}, []
            for one in found:
                entry, verdicts = entries[one.owner], [view.verdict for view in one.opinions]
                place = one.photo, entry.best_run, entry.best_rank
                warnings = (*self._doubts(entry), *self.warnings(verdicts))
                leads.append(
                    Lead(
                        sought, entry.person, entry.name, *place, one.state, one.opinions, warnings
                    )
                )
            return leads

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
        if not reasons.strip():
            raise InputError("an adjudication needs its reasons")
        with self._db.write():
            reviewer = self.reviewers.add(reviewer)
            disputed = {one.person: one for one in self.leads(sought) if one.state == "disputed"}
            if not disputed:
                raise InputError("the reviewers do not disagree on any lead")
            if among is not None and set(among) != disputed.keys():
                raise InputError("the leads changed meanwhile: look at them again")
            if unknown := set(upheld) - disputed.keys():
                raise InputError(f"{min(unknown)} is not a lead on whom the reviewers disagree")
            sides = [view.verdict for one in disputed.values() for view in one.opinions]
            names = [one.reviewer for one in sides]
            if self.reviewers.count([*names, reviewer]) == self.reviewers.count(names):
                raise InputError(f"{reviewer} is one of the reviewers: a third person must decide")
            owners = self._store.candidates.owners(one.photo for one in disputed.values())
            markings = {
                one.photo: Marking(
                    Assessment("flagged" if person in upheld else "excluded"),
                    one.run or 0,
                    owners[one.photo],
                )
                for person, one in disputed.items()
            }
            verdict = Verdict(
                sought=sought, reviewer=reviewer, user=os_user(), time=now(), markings=markings,
                outcome="lead" if upheld else "no viable candidate", comment=reasons.strip(),
                runs=tuple(sorted({run for one in sides for run in one.runs})),
                offered=tuple(markings), looked_at=len(markings), adjudication=True,
            )  # fmt: skip
            return self._table.save("verdict", verdict)

    def flagged_elsewhere(self, photos: Iterable[int], case: str) -> dict[int, tuple[str, ...]]:
        """By photo, the other cases in which its person is flagged."""
        with self._db.read():
            owners = self._store.candidates.owners(photos)
            theirs = self._store.candidates.photo_keys(set(owners.values()))
            cases: dict[int, dict[str, None]] = {}
            for sheet in self._table.flagging(Worksheet, list(theirs)):
                number = self._store.sought.get(sheet.sought).case
                if number.casefold() not in (case.strip().casefold(), DEFAULT_CASE.casefold()):
                    for photo in theirs.keys() & sheet.flagged:
                        cases.setdefault(theirs[photo], {})[number] = None
        return {photo: tuple(cases[owner]) for photo, owner in owners.items() if owner in cases}

    def check_second_review(self, runs: Sequence[int] = (), leads: Sequence[Lead] = ()) -> None:
        """For every export: the policy must cover these runs, and each lead that it carries."""
        check_second_review(self._store, runs, leads)

    # The same work, by run and rank.

    def own(self, run: int, reviewer: str) -> Review:
        """This reviewer's verdict on the run, or else their marks on its candidates so far."""
        with self._db.read():
            listed = RunList(self._store, run)
            given = [one for one in self._verdicts_by(listed.sought, reviewer) if run in one.runs]
            return listed.review(given[-1] if given else self.worksheet(listed.sought, reviewer))

    def others(self, run: int, reviewer: str) -> list[Review]:
        """The other finished reviews; none until this reviewer has given a verdict."""
        own = self.own(run, reviewer)
        reviews = self.of_runs([run]) if own.outcome else []
        return [one for one in reviews if one.outcome and one.reviewer != own.reviewer]

    def of_runs(self, runs: Iterable[int]) -> list[Review]:
        """Every verdict on these runs, and the marks that others have made on them."""
        reviews: list[Review] = []
        works: dict[int, list[Work]] = {}
        with self._db.read():
            for run in runs:
                sought = self._store.runs.sought_of(run)
                if sought not in works:
                    given = [one for one in self.verdicts(sought) if not one.adjudication]
                    works[sought] = [*self.worksheets(sought), *given]
                bearing = {folded(one.reviewer): one for one in works[sought] if _is_on(one, run)}
                if bearing:
                    reviews += map(RunList(self._store, run).review, bearing.values())
        return reviews

    def assess(
        self, run: int, reviewer: str, rank: int, assessment: Assessment, *, blind: bool = False
    ) -> Review:
        """Replace the view of one candidate; to undo, pass the earlier assessment."""
        with self._db.write():
            listed, reviewer = self._unjudged(run, reviewer)
            placed = {listed.photo_at(rank): (assessment, run)}
            return listed.review(self._mark(listed.sought, reviewer, placed, placed, blind))

    def look(self, run: int, reviewer: str, ranks: Iterable[int], *, blind: bool = False) -> None:
        """Note that the reviewer has looked at these candidates."""
        with self._db.write():
            listed = RunList(self._store, run)
            seen = [listed.photos[rank] for rank in ranks if rank in listed.photos]
            self.mark(listed.sought, reviewer, seen=seen, blind=blind)

    def conclude(
        self, run: int, reviewer: str, outcome: Outcome, comment: str = "", *, blind: bool = False
    ) -> Review:
        """Give the verdict on one run's list. It is final.

        A flag that was made on another list counts only for a lead with no flag on this one.
        Otherwise the verdict says nothing of that candidate.
        """
        with self._db.write():
            listed, reviewer = self._unjudged(run, reviewer)
            sheet = self.worksheet(listed.sought, reviewer)
            markings = {photo: sheet.markings[photo] for photo in listed.ranks_of(sheet.markings)}
            flagged = [photo for photo in sheet.flagged if photo in markings]
            followed = {photo for photo in flagged if markings[photo].run != run}
            if outcome == "lead" and len(followed) == len(flagged):
                followed = set()
            apart = listed.ranks_of({photo: markings.pop(photo) for photo in followed}).values()
            offered = [photo for rank, photo in listed.photos.items() if rank not in apart]
            verdict = self._conclude(sheet, markings, [run], offered, outcome, comment, blind)
            return listed.review(verdict)

    def _shortlist(self, sought: Sequence[int], reviewer: str | None) -> Shortlist:
        with self._db.read():
            name = reviewer and self.reviewers.meant(reviewer)
            sheets = self._table.of(Worksheet, sought) if name else []
            own = [one for one in sheets if name and is_by(one, name)]
            markings = {photo: one for sheet in own for photo, one in sheet.markings.items()}
            markings |= {photo: sheet.markings[photo] for sheet in own for photo in sheet.flagged}
            verdicts: dict[int, list[Verdict]] = {}
            for one in self._table.of(Verdict, sought):
                verdicts.setdefault(one.sought, []).append(one)
            leads = [
                lead
                for given in verdicts.values()
                if not name or any(is_by(one, name) for one in given)
                for lead in standings(self._store, given)
            ]
            return Shortlist(
                self._store, self._store.runs.listings("sought", sought), markings, leads
            )

    def _doubts(self, entry: Entry) -> list[str]:
        doubts = [REFILED] * entry.refiled
        if entry.best_run is None:
            return [*doubts, "The searches that listed this candidate were moved elsewhere."]
        if entry.named:
            doubts.append("A user chose this person by name for a comparison.")
        elif entry.best_rank and self._store.runs.get(entry.best_run).at(entry.best_rank).in_query:
            doubts.append("This person's own photo was in the query, so their rank means nothing.")
        return doubts

    def _verdicts_by(self, sought: int, reviewer: str) -> list[Verdict]:
        name = self.reviewers.meant(reviewer)
        return [one for one in self.verdicts(sought) if is_by(one, name) and not one.adjudication]

    def _unjudged(self, run: int, reviewer: str) -> tuple[RunList, str]:
        listed, reviewer = RunList(self._store, run), self.reviewers.add(reviewer)
        if any(run in one.runs for one in self._verdicts_by(listed.sought, reviewer)):
            raise InputError(f"{reviewer} has given a verdict on run {run}, which is final")
        return listed, reviewer

    def _mark(
        self,
        sought: int,
        reviewer: str,
        placed: Mapping[int, tuple[Assessment, int]],
        seen: Iterable[int],
        blind: bool,
    ) -> Worksheet:
        owners, markings = self._store.candidates.owners(placed), {}
        for photo, (view, run) in placed.items():
            view.check()
            if photo not in owners:
                raise InputError("that candidate was expunged meanwhile")
            markings[photo] = Marking(view, run, owners[photo])
        before = worksheet_of(self._store, sought, reviewer)
        sheet = with_work(self._store, before, markings, seen, blind=blind)
        if before.key and replace(sheet, time=before.time) == before:
            return before
        return self._table.save("review", sheet, next((one.run for one in markings.values()), None))

    def _conclude(
        self, sheet: Worksheet, markings: Mapping[int, Marking], runs: Sequence[int],
        offered: Sequence[int], outcome: Outcome, comment: str, blind: bool,
    ) -> Verdict:  # fmt: skip
        earlier = self._verdicts_by(sheet.sought, sheet.reviewer)
        verdict = Verdict(
            sought=sheet.sought, reviewer=sheet.reviewer, user=os_user(), time=now(),
            # An earlier verdict showed them the others' leads.
            blind=blind and (sheet.blind or sheet.time is None) and not earlier,
            markings=markings, outcome=outcome, comment=comment, runs=tuple(runs),
            offered=tuple(offered), looked_at=len(self.seen(sheet.sought, sheet.reviewer, offered)),
        )  # fmt: skip
        check_outcome(outcome, flagged=bool(verdict.flagged))
        return self._table.save("verdict", verdict, runs[-1])


def _is_on(work: Work, run: int) -> bool:
    if isinstance(work, Verdict):
        return run in work.runs
    return any(one.run == run for one in work.markings.values())
