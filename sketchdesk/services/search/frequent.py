"""People who come up in far more unrelated searches than chance explains."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from math import comb

import numpy as np

from sketchdesk.core.cases.runs import Run
from sketchdesk.store.database import Database
from sketchdesk.store.searching import recent_lists

_DEPTH = 10
_LISTS = 300
"""Enough to show a person on one list in ten, and read in about a millisecond."""
_FEWEST = 3
"""Two sketches of one offender, filed apart, are no reason to doubt a candidate."""
_BY_CHANCE = 0.001
"""For one candidate; so about one list of 50 in 20 carries a needless warning."""


def with_frequent_marked(db: Database, run: Run, owners: Sequence[int]) -> Run:
    """Searches are unrelated if they share neither a case nor an image."""
    seen, lists = {tile.sha256 for tile in run.query.tiles}, []
    for hashes, people in recent_lists(db, run.case, _LISTS, _DEPTH):
        if len(people) == 8 * _DEPTH and seen.isdisjoint(images := hashes.split()):
            seen.update(images)
            lists.append(people)
    counts = Counter(np.frombuffer(b"".join(lists), "<i8").tolist())
    least = max(_unlikely_count(len(lists), _DEPTH / max(run.people, _DEPTH)), _FEWEST)
    candidates = tuple(
        replace(one, other_lists=counts[owner]) if counts[owner] >= least else one
        for one, owner in zip(run.candidates, owners, strict=True)
    )
    if not (ranks := [str(one.rank) for one in candidates if one.other_lists][:_DEPTH]):
        return run
    note = (
        f"Often listed: rank {', '.join(ranks)}. "
        f"{'These people' if ranks[1:] else 'This person'} also came near the top in many searches "
        "with other images. Some faces score high with almost any image."
    )
    return replace(run, candidates=candidates, notes=(*run.notes, note))


def _unlikely_count(lists: int, chance: float) -> int:
    """The least count whose binomial tail is under _BY_CHANCE."""
    tail = 1.0
    for count in range(lists + 1):
        if tail < _BY_CHANCE:
            return count
        tail -= comb(lists, count) * chance**count * (1 - chance) ** (lists - count)
    return lists + 1
