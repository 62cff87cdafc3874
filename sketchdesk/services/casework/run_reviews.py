"""A shortlist's reviews, read by the ranks of one run."""

from collections.abc import Mapping
from dataclasses import replace

from sketchdesk.core.errors import InputError
from sketchdesk.core.reviews import Marking, Review, Verdict, Work
from sketchdesk.services.casework.leads import by_owner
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
