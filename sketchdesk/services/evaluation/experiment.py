"""The methods, made ready for one evaluation's gallery."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sketchdesk.core.progress import Progress
from sketchdesk.evaluation.cross_validation import Pair, cross_validate, pair_templates
from sketchdesk.evaluation.protocols import Score
from sketchdesk.matching.channels import Faces, Probe
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.mcca_pairs import MOST_MADE_PAIRS
from sketchdesk.matching.methods.method import TrainingSet
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.matching.methods.trained import TrainedChannel, train_on_templates
from sketchdesk.services.models.model_set import Models, ModelSet, generated_set, sides_of


class Experiment:
    """The methods learn from `pairs`, or with None from the workspace's trained model.

    No method learns from a pair that `is_tested`, which would flatter its figures.
    """

    def __init__(
        self,
        model_set: ModelSet,
        models: Models,
        faces: Faces,
        pairs: Sequence[Pair] | None,
        is_tested: Callable[[Pair], bool],
        progress: Progress,
    ) -> None:
        self._progress, self._notes = progress, dict[str, None]()
        active = model_set.trainings.active()
        given = pairs if pairs is not None else model_set.trainings.pairs(active) if active else ()
        unseen = [one for one in given if not is_tested(one)]
        if len(unseen) < len(given):
            self._note(
                f"{len(given) - len(unseen):,} of the {len(given):,} training pairs show a person "
                "who is tested here, so the methods learned without them."
            )
        retrained = pairs is not None or len(unseen) < len(given)
        models = self._trained_on(models, unseen) if retrained else models
        for name, version in models.versions.items():
            self._note(f"Best uses {name}: {version}.")
        self._references = replace(model_set.references_of(faces, models), shortlist=None)
        if retrained:
            training = (
                TrainingSet(f"{len(unseen)} solved pairs", lambda _: sides_of(unseen))
                if len({one.person for one in unseen}) > 1
                else generated_set(faces, faces.cohort()[:MOST_MADE_PAIRS])
            )
            self._references.training = lambda: training

    @property
    def notes(self) -> list[str]:
        return list(self._notes)

    def score(self, key: str) -> Score:
        method = METHODS[key]
        method.prepare(self._references, self._progress)

        def score(probes: Sequence[Probe]) -> PhotoScores:
            scores = method.score(self._references, probes, progress=self._progress)
            self._note(*scores.notes)
            return scores

        return score

    def _note(self, *notes: str) -> None:
        self._notes.update(dict.fromkeys(notes))

    def _trained_on(self, models: Models, pairs: Sequence[Pair]) -> Models:
        channels = [one for one in models.channels if not isinstance(one, TrainedChannel)]
        validation = cross_validate(pairs, self._progress, with_mcca=False)
        if weight := validation.weight if validation else 0:
            ensemble = train_on_templates(*pair_templates(pairs, self._progress))
            channels.append(TrainedChannel(ensemble, weight))
        if pairs:
            self._note(f"Cross-validation gave the training pairs a weight of {weight:g} in Best.")
        versions = {name: one for name, one in models.versions.items() if name != "trained"}
        return replace(models, channels=channels, versions=versions)
