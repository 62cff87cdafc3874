"""Learning from solved pairs, and keeping every model so learned."""

from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import cv2

from sketchdesk.core.errors import InputError
from sketchdesk.core.notes import HELD_BACK, Note
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.evaluation.cross_validation import FEWEST_PEOPLE, Pair, Validation, cross_validate
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.services.models.pairs import SolvedPairs, read_pairs
from sketchdesk.store.audit import now
from sketchdesk.store.folder import Store


@dataclass(frozen=True)
class Training:
    key: int
    time: datetime
    pairs: int
    people: int
    validation: Validation | None
    active: bool = False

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
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db

    def trial(
        self,
        folder: str | Path,
        *,
        person_from: PersonFrom | None = None,
        progress: Progress = SILENT,
    ) -> Trial:
        solved = self._without_expunged(read_pairs(Path(folder), person_from, progress))
        people = len({pair.person for pair in solved.pairs})
        return Trial(
            Training(0, now(), len(solved.pairs), people, cross_validate(solved.pairs, progress)),
            solved,
        )

    def adopt(self, trial: Trial) -> Training:
        """Keep its aligned faces and switch to it. Ensembles are fitted from them when needed."""
        with self._db.write():
            key = self._db.insert("trainings", record=to_json(trial.training))
            for pair in self._without_expunged(trial.solved).pairs:
                hashes = bytes.fromhex(pair.photo_hash), bytes.fromhex(pair.sketch_hash)
                faces = (
                    cv2.imencode(".png", face)[1].tobytes() for face in (pair.photo, pair.sketch)
                )
                self._db.run(
                    "INSERT INTO training_pairs VALUES (?, ?, ?, ?, ?, ?)",
                    key,
                    pair.person,
                    *hashes,
                    *faces,
                )
            self._store.audit.add("train", f"model {key}: {to_json(trial.training)}")
            self.use(key)
        return replace(trial.training, key=key, active=True)

    def all(self) -> list[Training]:
        """The newest first."""
        rows = self._db.rows(
            "SELECT key, record, active, (SELECT count(*) FROM training_pairs WHERE "
            "training = key) "
            "FROM trainings ORDER BY key DESC"
        )
        return [
            replace(from_json(Training, record), key=key, active=bool(active), pairs=pairs)
            for key, record, active, pairs in rows
            if pairs >= 2
        ]

    def active(self) -> Training | None:
        return next((one for one in self.all() if one.active), None)

    def use(self, key: int | None) -> None:
        """Switch to an earlier model, or with None to no training at all."""
        with self._db.write():
            if key is not None and all(one.key != key for one in self.all()):
                raise InputError(f"there is no trained model {key}")
            self._db.run("UPDATE trainings SET active = key IS ?", key)
            self._store.log_model_change(
                "use model", f"trained model {key}" if key else "no trained model"
            )

    def pairs(self, training: Training) -> list[Pair]:
        rows = self._db.rows("SELECT * FROM training_pairs WHERE training = ?", training.key)
        return [
            Pair(
                row["person"],
                decode(row["photo_face"]),
                decode(row["sketch_face"]),
                row["photo"].hex(),
                row["sketch"].hex(),
            )
            for row in rows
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
