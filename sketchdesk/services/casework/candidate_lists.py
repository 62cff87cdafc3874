"""Whom each reader is shown: a reviewer's shortlist, a blind reviewer's, and the leads."""

from collections.abc import Sequence
from dataclasses import replace

from sketchdesk.core.cases.reviewers import folded
from sketchdesk.core.cases.reviews import Lead, Verdict, Worksheet
from sketchdesk.services.casework.leads import REFILED, independence, is_by, standings
from sketchdesk.services.casework.reviewers import Reviewers
from sketchdesk.services.casework.shortlist import Entry, Shortlist
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import sha256

BLIND_LIST = 200
"""A shuffled list cannot be read from the top, so it holds five screens of the contact sheet."""


def shortlist_of(store: Store, sought: Sequence[int], reviewer: str | None) -> Shortlist:
    with store.db.read():
        name = reviewer and Reviewers(store).meant(reviewer)
        sheets = store.reviews.of(Worksheet, sought) if name else []
        own = [one for one in sheets if name and is_by(one, name)]
        markings = {photo: one for sheet in own for photo, one in sheet.markings.items()}
        markings |= {photo: sheet.markings[photo] for sheet in own for photo in sheet.flagged}
        verdicts: dict[int, list[Verdict]] = {}
        for one in store.reviews.of(Verdict, sought):
            verdicts.setdefault(one.sought, []).append(one)
        leads = [
            lead
            for given in verdicts.values()
            if not name or any(is_by(one, name) for one in given)
            for lead in standings(store, given)
        ]
        return Shortlist(store, store.runs.listings("sought", sought), markings, leads)


def blind_list(store: Store, sheet: Worksheet) -> list[Entry]:
    with store.db.read():
        leads = standings(store, store.reviews.of(Verdict, [sheet.sought]))
        listings = store.runs.listings("sought", [sheet.sought])
        whole = Shortlist(store, listings, sheet.markings, leads)
        first = range(min(len(whole), max(BLIND_LIST, len(leads))))
        entries = [replace(one, lead=None) for one in whole.at(sorted({*first, *whole.marked()}))]
    seed = store.salted("order", f"{sheet.sought} {folded(sheet.reviewer)}")
    return sorted(entries, key=lambda one: sha256(seed + str(one.owner).encode()))


def leads_of(store: Store, sought: int) -> list[Lead]:
    with store.db.read():
        if not (found := standings(store, store.reviews.of(Verdict, [sought]))):
            return []
        whole = Shortlist(store, store.runs.listings("sought", [sought]), {}, found)
        entries, leads = {one.owner: one for one in whole[: len(found)]}, []
        for one in found:
            entry, verdicts = entries[one.owner], [view.verdict for view in one.opinions]
            place = one.photo, entry.best_run, entry.best_rank
            warnings = (*_doubts(store, entry), *independence(store, verdicts))
            leads.append(
                Lead(sought, entry.person, entry.name, *place, one.state, one.opinions, warnings)
            )
        return leads


def _doubts(store: Store, entry: Entry) -> list[str]:
    doubts = [REFILED] * entry.refiled
    if entry.best_run is None:
        return [*doubts, "The searches that listed this candidate were moved elsewhere."]
    if entry.named:
        doubts.append("A user chose this person by name for a comparison.")
    elif entry.best_rank and store.runs.get(entry.best_run).at(entry.best_rank).in_query:
        doubts.append("This person's own photo was in the query, so their rank means nothing.")
    return doubts
