"""The policy that nothing leaves on one reviewer's word."""

from collections.abc import Sequence

from sketchdesk.core.cases.reviews import Lead, Verdict, Work, Worksheet
from sketchdesk.core.errors import PolicyError
from sketchdesk.services.casework.leads import covered
from sketchdesk.services.casework.reviewers import Reviewers
from sketchdesk.services.policy import read_policy
from sketchdesk.store.folder import Store

_RULE = "this workspace's policy requires two reviewers' verdicts"


def check_second_review(store: Store, runs: Sequence[int] = (), leads: Sequence[Lead] = ()) -> None:
    """Two reviewers must have judged each of these runs and leads, and everyone flagged on them.

    A run needs no verdicts of its own if the run that superseded it comes along.
    """
    if not read_policy(store).require_second_review:
        return
    if not all(runs):
        raise PolicyError(f"{_RULE}, which a search of a folder lacks")
    with store.db.read():
        for lead in leads:
            _check_flagged(store, lead.sought, [lead.photo])
        by_sought: dict[int, set[int]] = {}
        for key in runs:
            by_sought.setdefault(store.runs.sought_of(key), set()).add(key)
        for sought, keys in by_sought.items():
            _check_runs(store, sought, keys)


def _check_runs(store: Store, sought: int, keys: set[int]) -> None:
    verdicts = store.reviews.of(Verdict, [sought])
    rows = [one for one in store.runs.rows("sought", sought) if one.key in keys]
    latest = {one.hashes for one in rows if not (one.superseded or one.named)}
    judged = [(one.reviewer, set(one.runs)) for one in verdicts if not one.adjudication]
    for run in reversed(rows):
        if not (run.superseded and run.hashes in latest):
            names = [reviewer for reviewer, theirs in judged if run.key in theirs]
            if Reviewers(store).count(names) < 2:
                raise PolicyError(f"{_RULE}, which run {run.key} lacks")
    works: list[Work] = [*verdicts, *store.reviews.of(Worksheet, [sought])]
    flagged = store.candidates.owners({photo for one in works for photo in one.flagged})
    listed = store.candidates.owners(set(store.runs.listings("key", list(keys)).photos.tolist()))
    is_whole, people = len(keys) == len(store.runs.keys(sought)), set(listed.values())
    _check_flagged(store, sought, [key for key in flagged if is_whole or flagged[key] in people])


def _check_flagged(store: Store, sought: int, photos: Sequence[int]) -> None:
    verdicts = store.reviews.of(Verdict, [sought])
    for owner in store.candidates.owners(photos).values():
        names = [one.reviewer for one in verdicts if covered(store, one, [owner])]
        if Reviewers(store).count(names) < 2:
            # The candidate goes unnamed: whoever reads this may be the second reviewer.
            label = store.sought.get(sought).label
            raise PolicyError(f"{_RULE} on each flagged candidate, and one for {label} lacks them")
