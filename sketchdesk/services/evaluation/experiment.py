"""What an evaluation runs on."""

from collections.abc import Collection
from functools import cache, partial
from pathlib import Path

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.progress import Progress
from sketchdesk.evaluation.cross_validation import cross_validate, pair_templates
from sketchdesk.evaluation.protocols import (
    Score,
)
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.matching.methods.baselines import BASELINES
from sketchdesk.matching.methods.mcca import train_mcca
from sketchdesk.matching.methods.mcca_pairs import MOST_MADE_PAIRS, paper_features
from sketchdesk.matching.methods.scorer import Scorer
from sketchdesk.matching.methods.trained import TrainedChannel, train_on_templates
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.services.faces.folders import FolderGallery
from sketchdesk.services.models.model_set import ModelSet, pairs_made_from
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
        self.gallery = FolderGallery(folder, person_from, self._models.describers, progress, probed)
        self.skipped = [*self.gallery.skipped, *(solved.unpaired if solved else ())]
        self.notes = [
            f"Best uses {name}: {version}." for name, version in self._models.versions.items()
        ]
        self.notes += self.gallery.notes
        active = matcher.trainings.active()
        self._learned_from = self._pairs or (matcher.trainings.pairs(active) if active else ())
        hashes = {one.sha256 for one in self.gallery.photos}
        if seen := len(hashes.intersection(pair.photo_hash for pair in self._learned_from)):
            self.notes.append(
                f"{seen} training photos are also in the gallery, which flatters the figures."
            )
        self._features = cache(self._training_features)

    def score(self, method: str) -> Score:
        faces, channels = self.gallery.faces, self._models.channels
        if method == "auto" and self._pairs:
            channels = [one for one in channels if not isinstance(one, TrainedChannel)]
            validation = cross_validate(self._pairs, self._progress, with_mcca=False)
            if weight := validation.weight if validation else 0:
                channels.append(
                    TrainedChannel(
                        train_on_templates(*pair_templates(self._pairs, self._progress)), weight
                    )
                )
            self.notes.append(
                f"Cross-validation gave the training pairs a weight of {weight:g} in Best."
            )
        scorer = Scorer(faces, Fusion(channels, faces), shortlist=None)
        if method == "auto":
            return partial(scorer.best, mode="same")
        if method == "cica":
            return partial(scorer.cica, progress=self._progress)
        fit = (
            partial(train_mcca, progress=self._progress) if method == "mcca" else BASELINES[method]
        )
        return partial(scorer.learned, fit(*self._features()), progress=self._progress)

    def _training_features(self) -> tuple[Matrix, Matrix]:
        faces = self.gallery.faces
        if pairs := self._learned_from:
            photos, sketches = [one.photo for one in pairs], [one.sketch for one in pairs]
            self.notes.append(f"MCCA and its baselines learned from {len(pairs)} solved pairs.")
        else:
            photos, sketches = pairs_made_from(
                faces, faces.cohort()[:MOST_MADE_PAIRS], self._progress
            )
            self.notes.append(
                "MCCA and its baselines learned from generated sketches of the gallery's photos."
            )
        return paper_features(photos, self._progress), paper_features(sketches, self._progress)
