"""What a search method is, and what it is given."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Vector
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Mode
from sketchdesk.matching.channels import Faces, Probe, crop_of
from sketchdesk.matching.methods.best import SLOW_SHORTLIST, PhotoScores, Scorer
from sketchdesk.matching.methods.mcca import Ensemble
from sketchdesk.matching.scoring.fusion import Fusion

Made = TypeVar("Made")
_BATCH = 32


@dataclass(frozen=True)
class TrainingSet:
    """The pairs that a method may learn from."""

    source: str
    """In words."""
    faces: Callable[[Progress], tuple[Sequence[Pixels], Sequence[Pixels]]]
    """The aligned photos, and a sketch for each."""
    kept: Callable[[str, Callable[[], Ensemble]], Ensemble] = lambda _, fit: fit()
    """The ensemble that was saved for this method, or else the one that `fit` makes."""


@dataclass(frozen=True)
class Description:
    """What a method makes of each gallery photo: `length` numbers of one kind."""

    name: str
    version: str
    """Changes whenever `describe` would answer otherwise."""
    length: int
    kind: type[np.generic]
    describe: Callable[[list[Pixels]], Matrix]
    """From aligned faces."""


Saving = Callable[[Description, Vector, Callable[[Vector], Matrix]], Matrix]
"""Gives the rows of these keys, and makes only those that it has not saved."""


@dataclass(eq=False)
class References:
    """One state of a gallery that is not empty, as the methods see it."""

    faces: Faces
    fusion: Fusion
    shortlist: int | None
    """None scores every photo in full."""
    training: Callable[[], TrainingSet]
    versions: Mapping[str, str] = field(default_factory=dict)
    """Of the models in `fusion`."""
    notes: Sequence[str] = ()
    """About those models."""
    faults: Callable[[], Sequence[str]] = tuple
    """What every search must be warned of."""
    saving: Saving = lambda _, keys, make: make(keys)
    slots: int = 0
    """`saving` has room for all the keys below this at once."""
    descriptions: dict[str, Description] = field(default_factory=dict, init=False)
    """Of the methods that have been prepared, by key."""
    _made: dict[object, Any] = field(default_factory=dict, init=False)
    _locks: dict[object, threading.Lock] = field(default_factory=dict, init=False)

    @cached_property
    def scorer(self) -> Scorer:
        return Scorer(self.faces, self.fusion, self.shortlist)

    def once(self, name: object, make: Callable[[], Made]) -> Made:
        with self._locks.setdefault(name, threading.Lock()):
            if name not in self._made:
                self._made[name] = make()
            made: Made = self._made[name]
            return made

    def described(self, description: Description, keys: Vector, progress: Progress) -> Matrix:
        """A row for each of these photos, as float32."""

        def describe(batch: list[int]) -> Matrix:
            return description.describe([crop_of(self.faces, key) for key in batch])

        def make(wanted: Vector) -> Matrix:
            batches = [wanted[at : at + _BATCH].tolist() for at in range(0, len(wanted), _BATCH)]
            return np.concatenate(collect(describe, batches, progress, "Reading photos"))

        def rows() -> Matrix:
            return self.saving(description, keys, make).astype(np.float32, copy=False)

        return self.once(description, rows) if self.scorer.scores_everyone else rows()


@dataclass(frozen=True)
class ScoreRequest:
    probes: Sequence[Probe]
    mode: Mode
    top: int
    """How many people must at least be scored."""
    progress: Progress


Score = Callable[[ScoreRequest], PhotoScores]


@dataclass(frozen=True)
class Method:
    key: str
    title: str
    summary: str
    """One line, for choosing it."""
    description: str
    """How it works, for reports."""
    fit: Callable[[References, Progress], Score]
    """Does whatever is the same for every search of one gallery."""
    calibrated: bool = False
    """Whether its scores are on the scale of strangers' scores."""
    baseline: bool = False
    """Only evaluations run it."""

    def prepare(
        self, references: References, progress: Progress = SILENT, searches: int = 1
    ) -> Score:
        """If so many `searches` would read most of the gallery anyway, all of it is saved first."""
        score = references.once(self.key, lambda: self.fit(references, progress))
        description, allowed = references.descriptions.get(self.key), references.faces.allowed
        if description and searches > 1 and len(allowed) <= references.slots:
            keys = np.flatnonzero(allowed)
            if searches * SLOW_SHORTLIST >= len(keys) and not references.scorer.scores_everyone:
                for start in range(0, len(keys), SLOW_SHORTLIST):
                    progress.report("Reading photos", start, len(keys))
                    references.described(description, keys[start:][:SLOW_SHORTLIST], SILENT)
        return score

    def score(
        self,
        references: References,
        probes: Sequence[Probe],
        mode: Mode = "same",
        top: int = 0,
        progress: Progress = SILENT,
    ) -> PhotoScores:
        scores = self.prepare(references, progress)(ScoreRequest(probes, mode, top, progress))
        notes = [*scores.notes, *references.faults()]
        allowed = 0 if self.calibrated else np.count_nonzero(references.faces.allowed)
        if len(scores.keys) < allowed:
            notes.append(
                f"{self.title} scored only a shortlist: the {len(scores.keys):,} "
                f"of {allowed:,} photos that Best ranks first."
            )
        return replace(scores, notes=notes)
