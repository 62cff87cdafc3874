"""Learning from solved pairs, and keeping every model so learned."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import cv2

from sketchdesk.core.errors import InputError
from sketchdesk.core.notes import HELD_BACK, Note
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.evaluation.cross_validation import (
    FEWEST_PEOPLE,
    Pair,
    Strangers,
    Validation,
    cross_validate,
)
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.models.pairs import SolvedCase, SolvedPairs, pairs_of_cases, read_pairs
from sketchdesk.store.audit import now
from sketchdesk.store.folder import Store
from sketchdesk.store.models.records import StoredPair, TrainingTable


@dataclass(frozen=True)
class Training:
    key: int
    time: datetime
    pairs: int
    people: int
    validation: Validation | None
    active: bool = False
    validated_with: str = ""
    """The main model that its gain was measured with."""

    @property
    def weight(self) -> float:
        """What the default method gives it."""
        return self.validation.weight if self.validation else 0.0

    @property
    def recommended(self) -> bool:
        """Whether it measurably helps Best or MCCA."""
        return bool(self.weight or (self.validation and self.validation.mcca_gains))

    @property
    def verdict(self) -> str:
        if self.validation is None:
            return (
                "MCCA uses it. Best does not: a gain can be measured only from "
                f"{FEWEST_PEOPLE} people up."
            )
        mcca = self.validation.mcca
        if self.validation.mcca_gains:
            effect = "MCCA uses it, and gains from it."
        elif mcca and mcca.after < mcca.before:
            effect = "MCCA uses it, but does worse than with no training."
        else:
            effect = "MCCA uses it, but is not clearly better for it."
        if self.weight:
            return f"Best uses it, and gains from it. {effect}"
        if self.recommended:
            return f"{effect} Best gains nothing measurable, and does not use it."
        return f"These pairs bring no measurable gain. {effect} Best does not use it."


@dataclass(frozen=True)
class Trial:
    """A model that is measured, but not yet adopted."""

    training: Training
    solved: SolvedPairs


class Trainings:
    """`cases` are the identified ones, `strangers` gives enrolled people who are in no pair, and
    `after` fits what the model in use needs."""

    def __init__(
        self,
        store: Store,
        cases: Callable[[], Sequence[SolvedCase]],
        strangers: Callable[[Sequence[Pair], Progress], Strangers],
        after: Callable[[Progress], None],
    ) -> None:
        self._store, self._db, self._table = store, store.db, TrainingTable(store.db)
        self.cases, self._strangers, self._after = cases, strangers, after

    def trial(
        self,
        folder: str | Path | None = None,
        *,
        cases: bool = True,
        person_from: PersonFrom | None = None,
        progress: Progress = SILENT,
    ) -> Trial:
        """Measure what a folder's pairs and the identified cases would gain. Nothing is kept."""
        own = pairs_of_cases(self._store, self.cases() if cases else (), progress)
        given = read_pairs(Path(folder), person_from, progress) if folder else SolvedPairs((), ())
        # A folder may hold the sketch of a case too; twice, it would be in training and test.
        filed = {pair.sketch_hash for pair in own.pairs}
        pairs = *own.pairs, *(pair for pair in given.pairs if pair.sketch_hash not in filed)
        solved = self._without_expunged(SolvedPairs(pairs, (*own.unpaired, *given.unpaired)))
        if (people := len({pair.person for pair in solved.pairs})) < 2:
            raise InputError(
                "training needs sketches of at least two people: record confirmed "
                "identifications in their cases, or choose a folder of solved pairs"
            )
        validation = cross_validate(solved.pairs, progress, self._strangers(solved.pairs, progress))
        training = Training(
            0, now(), len(solved.pairs), people, validation, validated_with=main_model().id
        )
        return Trial(training, solved)

    def adopt(self, trial: Trial, progress: Progress = SILENT) -> Training:
        """Keep its aligned faces and switch to it. Ensembles are fitted from them."""
        with self._db.write():
            pairs = map(_stored, self._without_expunged(trial.solved).pairs)
            key = self._table.add(to_json(trial.training), pairs)
            self._store.audit.add("train", f"model {key}: {to_json(trial.training)}")
            self.use(key)
        self._after(progress)
        return replace(trial.training, key=key, active=True)

    def validate_again(self, training: Training, progress: Progress) -> None:
        """What helped one main model may not help the next."""
        pairs = self.pairs(training)
        strangers = self._strangers(pairs, progress)
        validation = cross_validate(pairs, progress, strangers, with_mcca=False)
        if validation and (old := training.validation):
            validation = replace(validation, mcca=old.mcca, mcca_gains=old.mcca_gains)
        training = replace(training, validation=validation, validated_with=main_model().id)
        with self._db.write():
            self._table.update(training.key, to_json(training))
            text = f"model {training.key}: weight {training.weight:g} with {main_model().id}"
            self._store.log_model_change("refit model", text)

    def all(self) -> list[Training]:
        """The newest first."""
        return [
            replace(from_json(Training, record), key=key, active=bool(active), pairs=pairs)
            for key, record, active, pairs in self._table.rows()
            if pairs >= 2
        ]

    def active(self) -> Training | None:
        return next((one for one in self.all() if one.active), None)

    def use(self, key: int | None) -> None:
        """Switch to an earlier model, or with None to no training at all."""
        with self._db.write():
            if key is not None and all(one.key != key for one in self.all()):
                raise InputError(f"there is no trained model {key}")
            self._table.use(key)
            self._store.log_model_change(
                "use model", f"trained model {key}" if key else "no trained model"
            )

    def pairs(self, training: Training) -> list[Pair]:
        return [
            Pair(person, decode(photo), decode(sketch), photo_hash.hex(), sketch_hash.hex())
            for person, photo_hash, sketch_hash, photo, sketch in self._table.pairs(training.key)
        ]

    def _without_expunged(self, solved: SolvedPairs) -> SolvedPairs:
        held = self._store.is_held_back
        barred = [
            pair
            for pair in solved.pairs
            if held("photo", pair.photo_hash) or held("id", pair.person)
        ]
        kept = tuple(pair for pair in solved.pairs if pair not in barred)
        return SolvedPairs(
            kept, (*solved.unpaired, *(Note(pair.person, HELD_BACK) for pair in barred))
        )


def _stored(pair: Pair) -> StoredPair:
    photo, sketch = (cv2.imencode(".png", face)[1].tobytes() for face in (pair.photo, pair.sketch))
    return (
        pair.person,
        bytes.fromhex(pair.photo_hash),
        bytes.fromhex(pair.sketch_hash),
        photo,
        sketch,
    )
