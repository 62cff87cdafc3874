"""Starting, resuming and morphing composites."""

import secrets
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from sketchdesk.core.composites import STYLED, CompositeLog, CompositeSummary, Looks
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.services.policy import read_policy
from sketchdesk.services.search.admission import admit_filters, case_named
from sketchdesk.store.folder import Store

if TYPE_CHECKING:  # the face model is slow to import, and most uses of a workspace need none
    from sketchdesk.services.composites.composite import Composite
    from sketchdesk.services.composites.fitting import Fitted


class Composites:
    def __init__(self, store: Store, models: ModelSet, cases: Cases, sought: PeopleSought) -> None:
        self._store, self._table, self._models = store, store.composites, models
        self._cases, self._sought = cases, sought
        self._latest: tuple[object, Fitted] | None = None

    def all(self) -> list[CompositeSummary]:
        """The newest first."""
        return self._table.all()

    def log(self, key: int) -> CompositeLog:
        return self._table.log(key)

    def start(
        self,
        filters: Filters,
        *,
        case: str | None = None,
        sought: str = "",
        witness: str = "",
        seed: int | None = None,
        progress: Progress = SILENT,
    ) -> "Composite":
        from sketchdesk.services.composites.fitting import fit

        seed = secrets.randbits(32) if seed is None else seed
        if not (isinstance(seed, int | np.integer) and 0 <= seed < 2**63):
            raise InputError("a seed is a whole number from 0 up")
        filters = self._admitted(filters, number := case_named(self._cases, case).number)
        self._models.make_ready(progress)
        guard, latest = self._store.guard(), self._latest
        state = filters, self._store.revision(), self._store.expungements()
        if not latest or latest[0] != state:
            latest = self._latest = None
            latest = state, fit(self._store, filters, progress)
        recipe = latest[1].model.recipe
        with guard.write(flush=False):
            key = self._table.add(
                self._cases.key_of(number, create=True), int(seed), recipe.salience,
                dict(zip(latest[1].photos, recipe.shares, strict=True)),
                sought=sought.strip(), witness=witness.strip(),
                description="; ".join(filters.in_words()),
            )  # fmt: skip
            composite = self._composite(key)
            composite.begin(latest[1])
        self._latest = latest
        return composite

    def open(self, key: int, progress: Progress = SILENT) -> "Composite":
        """An unfinished one goes on where it was left."""
        finished, composite = self._table.get(key).finished, self._composite(key)
        if not finished:
            composite.prepare(progress)
        return composite

    def morph(self, keys: Sequence[int]) -> "Composite":
        """The average of several witnesses' finished composites, frozen and filed like them.

        Hair, beard and glasses are those that most chose; the earlier in `keys` decides a tie.
        """
        from sketchdesk.composites.model import BareFace, row_of

        summaries = [self._table.get(key) for key in dict.fromkeys(keys)]
        if len(summaries) < 2 or not all(one.finished for one in summaries):
            raise InputError("choose two or more finished composites to morph")
        sought = {one.sought.casefold(): one.sought for one in summaries if one.sought}
        if len({one.case for one in summaries}) > 1 or len(sought) > 1:
            raise InputError("only composites of one person sought, in one case, can be morphed")
        self._admitted(Filters(), summaries[0].case)
        sources = [self._composite(one.key) for one in summaries]
        rows = np.mean([list(map(row_of, one.frozen_heads())) for one in sources], axis=0)
        numbers = tuple(one.key for one in sources)
        with self._store.db.write():
            key = self._table.add(
                self._cases.key_of(summaries[0].case), 0, np.empty(0), {},
                sought=next(iter(sought.values()), ""),
                witness=", ".join(dict.fromkeys(one.witness for one in summaries if one.witness)),
                description=f"morph of composites {', '.join(map(str, numbers))}",
            )  # fmt: skip
            composite = self._composite(key)
            composite.freeze(
                BareFace.unpacked(rows), _agreed([one.draft.looks for one in sources]), numbers
            )
        return composite

    def _admitted(self, filters: Filters, number: str) -> Filters:
        """No witness's time is spent on a composite that could not then be searched."""
        policy = read_policy(self._store)
        if policy.forbid_sketches:
            raise PolicyError("this workspace's policy forbids sketches, and a composite is one")
        return admit_filters(filters, case_named(self._cases, number), policy)

    def _composite(self, key: int) -> "Composite":
        from sketchdesk.services.composites.composite import Composite

        return Composite(self._store, self._sought, key)


def _agreed(all_looks: Sequence[Looks]) -> Looks:
    sliders = {name for one in all_looks for name in one.sliders}
    looks = Looks(
        sliders={
            name: sum(one.sliders.get(name, 0) for one in all_looks) / len(all_looks)
            for name in sorted(sliders)
        },
        blemishes=tuple(blemish for one in all_looks for blemish in one.blemishes),
    )
    for name in STYLED:
        votes: list[Any] = [getattr(one, name) for one in all_looks]
        # No beard and no glasses are answers. No hair is not.
        votes = [vote for vote in votes if vote or name in ("beard", "glasses")]
        looks = replace(looks, **{name: max(votes or [None], key=votes.count)})
    return looks
