"""Everyone on any list of a person sought, once."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import overload

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.cases.reviews import Assessment, LeadState, Marking
from sketchdesk.services.casework.leads import Standing, by_owner
from sketchdesk.store.casework.runs import Listings
from sketchdesk.store.folder import Store

_PAGE = 500
# A rank and a run share one number, so that the least is the best listing.
_RUN_BITS = 32
_LAST_RUN = (1 << _RUN_BITS) - 1
_UNLISTED = 1 << 62
"""Plus its key, this stands for a photo that is marked but on no list."""
_NOWHERE = np.iinfo(np.int64).max


@dataclass(frozen=True)
class Entry:
    person: str
    name: str | None
    photo: int
    """The photo that was marked, or else the one that ranked best."""
    best_rank: int | None
    best_run: int | None
    """None for a marked candidate whose runs were moved elsewhere."""
    assessment: Assessment
    lead: LeadState | None
    named: bool
    """The best rank is from a comparison by name."""
    refiled: bool
    """The photo has gone to another person's record since it was marked."""
    owner: int
    """The person's key."""


class Shortlist(Sequence[Entry]):
    """Leads first, then by best rank, the latest run first. Entries are read when asked for."""

    def __init__(
        self,
        store: Store,
        listings: Listings,
        markings: Mapping[int, Marking],
        leads: Sequence[Standing] = (),
    ) -> None:
        self._store, self._listings, self._markings = store, listings, markings
        self._leads = {lead.owner: lead for lead in leads}
        kept = [*markings, *(lead.photo for lead in leads)]
        best = np.full(max(listings.photos.max(initial=0), *kept, 0) + 1, _NOWHERE)
        np.minimum.at(
            best, listings.photos, listings.ranks << _RUN_BITS | _LAST_RUN - listings.runs
        )
        best[kept] = np.minimum(best[kept], _UNLISTED + np.array(kept, np.int64))
        photos = np.flatnonzero(best != _NOWHERE)
        self._owner_of = np.zeros(len(best), np.int64)
        self._owner_of[photos] = owners = store.candidates.owners_of_many(photos)
        best_of_owner = np.full(owners.max(initial=0) + 1, _NOWHERE)
        np.minimum.at(best_of_owner, owners, best[photos])
        photos = photos[(owners > 0) & (best[photos] == best_of_owner[owners])]
        photos = photos[np.argsort(best[photos])]
        is_lead = np.isin(self._owner_of[photos], list(self._leads))
        self._photos = np.concatenate([photos[is_lead], photos[~is_lead]])
        self._best, self.owners = best[self._photos], self._owner_of[self._photos]
        self._marked = by_owner(markings, self.owners_of(list(markings)))

    def __len__(self) -> int:
        return len(self._photos)

    @overload
    def __getitem__(self, index: int) -> Entry: ...
    @overload
    def __getitem__(self, index: slice) -> list[Entry]: ...
    def __getitem__(self, index: int | slice) -> Entry | list[Entry]:
        entries = self.at(np.array(range(len(self))[index], np.int64, ndmin=1).tolist())
        return entries if isinstance(index, slice) else entries[0]

    def __iter__(self) -> Iterator[Entry]:
        for start in range(0, len(self), _PAGE):
            yield from self[start : start + _PAGE]

    def at(self, positions: Sequence[int]) -> list[Entry]:
        names = self._store.candidates.names(self.owners[list(positions)].tolist())
        return [self._entry(position, names) for position in positions]

    def positions_of(self, people: Sequence[int]) -> list[int]:
        """Of those who are listed, in the list's order."""
        positions: list[int] = np.flatnonzero(np.isin(self.owners, people)).tolist()
        return positions

    def marked(self) -> list[int]:
        """The positions of those with an assessment."""
        return self.positions_of(list(self._marked))

    def owners_of(self, photos: Sequence[int]) -> dict[int, int]:
        """By photo, for those that are on a list or marked."""
        known = (photo for photo in photos if photo < len(self._owner_of))
        return {photo: owner for photo in known if (owner := int(self._owner_of[photo]))}

    def runs_of(self, entry: Entry) -> list[int]:
        """Every run that lists this person."""
        owners, runs = self._by_owner
        start, end = np.searchsorted(owners, [entry.owner, entry.owner + 1])
        found: list[int] = np.unique(runs[start:end]).tolist()
        return found

    @cached_property
    def _by_owner(self) -> tuple[Vector, Vector]:
        both = np.sort(self._owner_of[self._listings.photos] << _RUN_BITS | self._listings.runs)
        return both >> _RUN_BITS, both & _LAST_RUN

    def _entry(self, position: int, names: Mapping[int, tuple[str, str | None]]) -> Entry:
        owner, best = int(self.owners[position]), int(self._best[position])
        rank, run = best >> _RUN_BITS, _LAST_RUN - (best & _LAST_RUN)
        lead, marked = self._leads.get(owner), self._marked.get(owner)
        marking = self._markings[marked] if marked else lead and lead.marking
        return Entry(
            *names[owner],
            photo=marked or (lead.photo if lead else int(self._photos[position])),
            best_rank=None if best >= _UNLISTED else rank,
            best_run=None if best >= _UNLISTED else run,
            assessment=self._markings[marked].assessment if marked else Assessment(),
            lead=lead.state if lead else None,
            named=run in self._listings.named,
            refiled=bool(marking and marking.owner != owner),
            owner=owner,
        )
