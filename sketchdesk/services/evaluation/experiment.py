"""What an evaluation runs on."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

from sketchdesk.core.progress import Progress
from sketchdesk.evaluation.cross_validation import cross_validate, pair_templates
from sketchdesk.evaluation.protocols import (
    Score,
)
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.method import TrainingSet
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.matching.methods.trained import TrainedChannel, train_on_templates
from sketchdesk.services.faces.folders import FolderGallery
from sketchdesk.services.models.model_set import Models, ModelSet, sides_of
from sketchdesk.services.models.pairs import read_pairs


class Experiment:
    """A folder's photos, and a scoring function for each method."""

    def __init__(
        self,
        matcher: ModelSet,
        folder: Path,
        person_from: PersonFrom,
        train: str | Path | None,
        progress: Progress,
        *,
        probed: Collection[str] = (),
    ) -> None:
        self._progress, self._models = progress, matcher.models(progress)
        solved = read_pairs(Path(train), None, progress) if train else None
        self._pairs = solved.pairs if solved else ()
        self.gallery = FolderGallery(
            folder, person_from, self._models.face_models, progress, probed
        )
        self.skipped = [*self.gallery.skipped, *(solved.unpaired if solved else ())]
        notes = [f"Best uses {name}: {version}." for name, version in self._models.versions.items()]
        notes += self.gallery.notes
        active = matcher.trainings.active()
        self._learned_from = self._pairs or (matcher.trainings.pairs(active) if active else ())
        hashes = {one.sha256 for one in self.gallery.photos}
        if seen := len(hashes.intersection(pair.photo_hash for pair in self._learned_from)):
            notes.append(
                f"{seen} training photos are also in the gallery, which flatters the figures."
            )
        self.notes = dict.fromkeys(notes)
        self._references = replace(
            matcher.references_of(self.gallery.faces, self._with_training()), shortlist=None
        )
        if pairs := self._pairs:
            solved_set = TrainingSet(f"{len(pairs)} solved pairs", lambda _: sides_of(pairs))
            self._references.training = lambda: solved_set

    def score(self, key: str) -> Score:
        method, references = METHODS[key], self._references
        method.prepare(references, self._progress)

        def score(probes: Sequence[Probe]) -> PhotoScores:
            scores = method.score(references, probes, progress=self._progress)
            self.notes.update(dict.fromkeys(scores.notes))
            return scores

        return score

    def _with_training(self) -> Models:
        if not self._pairs:
            return self._models
        channels = [one for one in self._models.channels if not isinstance(one, TrainedChannel)]
        validation = cross_validate(self._pairs, self._progress, with_mcca=False)
        if weight := validation.weight if validation else 0:
            ensemble = train_on_templates(*pair_templates(self._pairs, self._progress))
            channels.append(TrainedChannel(ensemble, weight))
        self.notes[f"Cross-validation gave the training pairs a weight of {weight:g} in Best."] = (
            None
        )
        return replace(self._models, channels=channels)
