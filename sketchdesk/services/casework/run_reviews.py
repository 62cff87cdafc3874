"""A shortlist's reviews, read and made by the ranks of one run."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sketchdesk.core.cases.reviewers import folded
from sketchdesk.core.cases.reviews import (
    Assessment,
    Marking,
    Outcome,
    Review,
    Verdict,
    Work,
    Worksheet,
)
from sketchdesk.core.errors import InputError
from sketchdesk.services.casework.leads import by_owner
from sketchdesk.services.casework.reviewers import Reviewers
from sketchdesk.services.casework.verdicts import record_verdict, verdicts_by
from sketchdesk.services.casework.worksheets import save_marks, worksheet_of
from sketchdesk.store.folder import Store


class RunList:
    def __init__(self, store: Store, run: int) -> None:
        self._store, self._run, self.sought = store, run, store.runs.sought_of(run)
        listed = store.runs.listings("key", [run])
        places = zip(listed.ranks.tolist(), listed.photos.tolist(), strict=True)
        self.photos: dict[int, int] = {rank: photo for rank, photo in places if photo}
        """By rank."""

    def photo_at(self, rank: int) -> int:
        if rank not in self.photos:
            raise InputError(f"run {self._run} has no candidate at rank {rank}")
        return self.photos[rank]

    def ranks_of(self, markings: Mapping[int, Marking]) -> dict[int, int]:
        """By marked photo: its rank on this list, or else its person's."""
        if not markings:
            return {}
        owners = self._store.candidates.owners({*self.photos.values(), *markings})
        exact = {photo: rank for rank, photo in self.photos.items() if photo in markings}
        theirs = {owners.get(photo): rank for rank, photo in reversed(self.photos.items())}
        followed = {
            photo: theirs[owner]
            for owner, photo in by_owner(markings, owners).items()
            if owner in theirs and theirs[owner] not in exact.values()
        }
        return followed | exact

    def review(self, work: Work) -> Review:
        ranks = sorted((rank, photo) for photo, rank in self.ranks_of(work.markings).items())
        views = {rank: work.markings[photo].assessment for rank, photo in ranks}
        review = Review(
            self._run, work.reviewer, work.user, views, blind=work.blind, time=work.time
        )
        if not isinstance(work, Verdict):
            return review
        return replace(
            review,
            outcome=work.outcome,
            comment=work.comment,
            looked_at=work.looked_at,
            listed=len(work.offered),
        )


class RunReviews:
    """What `Reviews` offers by run and rank, for the command line and for scripts."""

    def __init__(self, store: Store) -> None:
        self._store, self._db, self._table = store, store.db, store.reviews
        self.reviewers = Reviewers(store)

    def worksheet(self, sought: int, reviewer: str) -> Worksheet:
        return worksheet_of(self._store, sought, self.reviewers.meant(reviewer))

    def worksheets(self, sought: int) -> list[Worksheet]:
        return self._table.of(Worksheet, [sought])

    def verdicts(self, sought: int) -> list[Verdict]:
        """The oldest first."""
        return self._table.of(Verdict, [sought])

    def own(self, run: int, reviewer: str) -> Review:
        """This reviewer's verdict on the run, or else their marks on its candidates so far."""
        with self._db.read():
            listed = RunList(self._store, run)
            given = [
                one for one in verdicts_by(self._store, listed.sought, reviewer) if run in one.runs
            ]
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
            return listed.review(
                save_marks(self._store, listed.sought, reviewer, placed, placed, blind)
            )

    def look(self, run: int, reviewer: str, ranks: Iterable[int], *, blind: bool = False) -> None:
        """Note that the reviewer has looked at these candidates."""
        with self._db.write():
            listed = RunList(self._store, run)
            seen = [listed.photos[rank] for rank in ranks if rank in listed.photos]
            save_marks(self._store, listed.sought, self.reviewers.add(reviewer), {}, seen, blind)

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
            verdict = record_verdict(
                self._store, sheet, markings, [run], offered, outcome, comment, blind
            )
            return listed.review(verdict)

    def _unjudged(self, run: int, reviewer: str) -> tuple[RunList, str]:
        listed, reviewer = RunList(self._store, run), self.reviewers.add(reviewer)
        if any(run in one.runs for one in verdicts_by(self._store, listed.sought, reviewer)):
            raise InputError(f"{reviewer} has given a verdict on run {run}, which is final")
        return listed, reviewer


def _is_on(work: Work, run: int) -> bool:
    if isinstance(work, Verdict):
        return run in work.runs
    return any(one.run == run for one in work.markings.values())
