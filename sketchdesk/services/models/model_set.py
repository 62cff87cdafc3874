"""The models that a workspace searches with, loaded and kept in step with its gallery."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from sketchdesk.core.arrays import Pixels, Vector
from sketchdesk.core.errors import ExpungedMeanwhileError
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.words import counted
from sketchdesk.evaluation.calibration import calibrate
from sketchdesk.evaluation.cross_validation import Pair, Strangers, pair_templates
from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.matching.channels import Channel, FaceModel, Faces, crop_of
from sketchdesk.matching.methods.mcca_pairs import MOST_MADE_PAIRS, made_pairs
from sketchdesk.matching.methods.method import References, TrainingSet
from sketchdesk.matching.methods.trained import TrainedChannel, train_on_templates
from sketchdesk.matching.models.registry import main_model
from sketchdesk.matching.scoring.fusion import Fusion
from sketchdesk.matching.scoring.shortlist import shortlist_size
from sketchdesk.services.models.added_networks import AddedModel, AddedNetworks
from sketchdesk.services.models.descriptions import SLOTS, saved_rows
from sketchdesk.services.models.ensembles import Ensembles
from sketchdesk.services.models.indexing import Index, waiting_for
from sketchdesk.services.models.pairs import SolvedCase
from sketchdesk.services.models.stored_faces import StoredFaces
from sketchdesk.services.models.training import Training, Trainings
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.filtering import enrolled_mask
from sketchdesk.store.models.templates import TemplateFiles, delete_templates, other_models
from sketchdesk.store.originals import sha256

_FEWEST_OWN_PHOTOS = 8
_GROWTH = 1.5
"""A network is weighed again when the gallery has grown by this factor."""


@dataclass(frozen=True, eq=False)
class Models:
    """What the default method uses now."""

    channels: list[Channel]
    face_models: list[FaceModel]
    versions: dict[str, str]
    notes: list[str]


class ModelSet:
    def __init__(self, store: Store, cases: Callable[[], Sequence[SolvedCase]] = tuple) -> None:
        self._store, self._ensembles = store, Ensembles(store)
        self.added, self.trainings = (
            AddedNetworks(store, self.maintain),
            Trainings(store, cases, self._strangers, self.maintain),
        )
        self.index = Index(store, self._face_models)
        self._calibrating, self._validating = threading.Lock(), threading.Lock()

    def models(self, progress: Progress) -> Models:
        models = Models([*main_model().channels], [main_model()], {"built-in": main_model().id}, [])
        for added in self.added.all():
            name, calibration = added.manifest.name, added.calibration
            if calibration is None:
                models.notes.append(f"The model {name} does not count yet: it is not calibrated.")
            elif any(calibration.weights.values()):
                loaded = self.added.load(added)
                models.channels.append(loaded)
                models.face_models.append(loaded)
                weights = ", ".join(
                    f"{kind} {value:g}" for kind, value in calibration.weights.items()
                )
                models.versions[name] = f"{added.model} (weights: {weights})"
        training = self._validated(progress)
        if training and training.weight:
            ensemble = self._ensembles.get(
                "default",
                f"{training.key}-{main_model().id}",
                lambda: train_on_templates(
                    *pair_templates(self.trainings.pairs(training), progress), progress
                ),
            )
            models.channels.append(TrainedChannel(ensemble, training.weight))
            models.versions["trained"] = f"model {training.key} (weight {training.weight:g})"
        return models

    def faces(self, models: Sequence[FaceModel], allowed: Vector) -> StoredFaces:
        return StoredFaces(self._store, self.index, models, allowed)

    def references(
        self, allowed: Vector, progress: Progress, unchanged: References | None = None
    ) -> References:
        """The enrolled photos at `allowed`. `unchanged` is the same gallery under other filters."""
        models = self.models(progress)
        faces = self.faces(models.face_models, allowed)
        return References(
            faces,
            unchanged.fusion if unchanged else Fusion(models.channels, faces),
            shortlist_size(int(np.count_nonzero(allowed))),
            lambda: self._solved() or self._generated(faces),
            models.versions,
            models.notes,
            self._faults,
            partial(saved_rows, self._store),
            SLOTS,
        )

    def references_of(self, faces: Faces, models: Models) -> References:
        """Photos that are not enrolled, described by `models`. Nothing made from them is kept."""
        return References(
            faces,
            Fusion(models.channels, faces),
            shortlist_size(faces.size()),
            lambda: self._solved() or generated_set(faces, faces.cohort()[:MOST_MADE_PAIRS]),
            models.versions,
            models.notes,
        )

    def _strangers(self, pairs: Sequence[Pair], progress: Progress) -> Strangers:
        """One photo each of a sample of the enrolled people, without those of the pairs."""
        store, main = self._store, main_model()
        self._complete_main(progress)
        faces = self.faces([main], enrolled_mask(store.db))
        paired = [store.people.key_if_known(one.person) or 0 for one in pairs]
        paired += [row["person"] for one in pairs for row in store.photos.with_hash(one.photo_hash)]
        keys, owners = faces.with_siblings(faces.cohort())
        people, firsts = np.unique(owners, return_index=True)
        keys = np.random.default_rng(0).permutation(keys[firsts][~np.isin(people, paired)])
        return Strangers(faces.templates(main.id, keys), lambda row: crop_of(faces, int(keys[row])))

    def _solved(self) -> TrainingSet | None:
        training = self.trainings.active()
        if training is None:
            return None
        return TrainingSet(
            f"trained model {training.key}, from {training.pairs} solved pairs",
            lambda _: sides_of(self.trainings.pairs(training)),
            lambda role, fit: self._ensembles.get(role, str(training.key), fit),
        )

    def _generated(self, faces: Faces) -> TrainingSet:
        """From the gallery's photos, and made again each time that they double."""
        enrolled = np.flatnonzero(enrolled_mask(self._store.db))
        if len(enrolled) >= 2 * MOST_MADE_PAIRS:
            enrolled = enrolled[: 2 ** int(np.log2(len(enrolled)))]
        keys = np.sort(np.random.default_rng(0).permutation(enrolled)[:MOST_MADE_PAIRS])
        name = sha256(keys.tobytes())[:12]
        return replace(
            generated_set(faces, keys), kept=lambda role, fit: self._ensembles.get(role, name, fit)
        )

    def make_ready(self, progress: Progress) -> None:
        """Before a search: finish and repair the index of every model that counts.

        A network that is being added is not waited for; the search says that it is left out.
        """
        self._complete_main(progress)
        for added in self.added.all():
            if added.calibration is None:  # new, or an expungement took its calibration
                if not (self._calibrating.locked() or self._behind(added)):
                    self._calibrate(added, progress)
            elif added.calibrated_with != main_model().id:
                self._calibrate(added, progress)
            elif any(added.calibration.weights.values()):
                self.index.complete(self.added.load(added), progress)
        self._validated(progress)

    def pending(self) -> bool:
        """Whether `maintain` has slow work to do."""
        training = self.trainings.active()
        return bool(
            self.index.missing(self._store.templates(main_model()))
            or any(self._behind(one) or self._is_stale(one) for one in self.added.all())
            or (training and training.validated_with != main_model().id)
        )

    def maintain(self, progress: Progress = SILENT, *, recalibrate: bool = False) -> None:
        self._complete_main(progress)
        for added in self.added.all():
            self.index.complete(self.added.load(added), progress)
            if recalibrate or self._is_stale(added):
                self._calibrate(added, progress)
        self.models(progress)

    def verify(self, progress: Progress) -> tuple[list[str], int]:
        """See `Index.verify`. Raises ModelError if an added network's file is damaged."""
        for added in self.added.all():
            self.added.load(added, afresh=True)
        return self.index.verify(progress)

    def template_files(self) -> list[TemplateFiles]:
        """Of every model in use, reached without loading any."""
        return [self._store.templates(main_model()), *map(self.added.files, self.added.all())]

    def forget_faces(self) -> None:
        """For an expungement's transaction: a calibration holds an average of faces."""
        for added in self.added.all():
            self.added.set_calibration(added, None)

    def _complete_main(self, progress: Progress) -> None:
        store, parent = self._store, self._store.folder / "templates"
        self.index.complete(main_model(), progress)
        if self._replaced():
            store.close_files()
            with store.db.write():
                for model in self._replaced():
                    delete_templates(store.db, parent, model)

    def _replaced(self) -> set[str]:
        in_use = main_model().id, *(one.id for one in self.added.all())
        return other_models(self._store.folder / "templates", in_use)

    def _behind(self, added: AddedModel) -> bool:
        return bool(self.index.missing(self.added.files(added)))

    def _is_stale(self, added: AddedModel) -> bool:
        photos, calibration = self._store.enrolled_photos(), added.calibration
        return bool(photos) and (
            calibration is None
            or added.calibrated_with != main_model().id
            or photos > _GROWTH * calibration.photos
        )

    def _calibrate(self, added: AddedModel, progress: Progress) -> None:
        store, model = self._store, self.added.load(added)
        self.index.complete(model, progress)
        with waiting_for(self._calibrating, lambda: progress.report("Calibrating")):
            if added not in self.added.all() or not store.enrolled_photos():
                return  # another thread did it meanwhile, or there is nothing to measure on
            guard, training = store.guard(), self.trainings.active()
            solved = self.trainings.pairs(training) if training else []
            faces = self.faces([main_model(), model], enrolled_mask(store.db))
            calibration = calibrate(model, faces, solved, progress)
            with suppress(ExpungedMeanwhileError), guard.write():
                self.added.set_calibration(added, calibration)

    def _validated(self, progress: Progress) -> Training | None:
        with waiting_for(self._validating, lambda: progress.report("Refitting the trained model")):
            training = self.trainings.active()
            if training is None or training.validated_with == main_model().id:
                return training
            self.trainings.validate_again(training, progress)
            return self.trainings.active()

    def _faults(self) -> list[str]:
        lost = len(self.index.lost())
        advice = "The template is damaged, and the original is gone: run Verify to see which."
        return [f"{counted(lost, 'photo')} could not be compared. {advice}"] if lost else []

    def _face_models(self) -> list[FaceModel]:
        return [main_model(), *map(self.added.load, self.added.all())]


def sides_of(pairs: Sequence[Pair]) -> tuple[list[Pixels], list[Pixels]]:
    return [one.photo for one in pairs], [one.sketch for one in pairs]


def generated_set(faces: Faces, keys: Vector) -> TrainingSet:
    def pairs(progress: Progress) -> tuple[list[Pixels], list[Pixels]]:
        photos = collect(lambda key: crop_of(faces, key), keys.tolist(), progress, "Reading photos")
        if len(photos) < _FEWEST_OWN_PHOTOS:  # CCA needs several people to tell apart
            from sketchdesk import portraits

            extras = (portraits.photo(person) for person in range(1000, 1000 + _FEWEST_OWN_PHOTOS))
            photos += [align(to_grey(one.pixels), one.points) for one in extras]
        return made_pairs(photos)

    return TrainingSet(
        f"pairs made from {len(keys)} of the gallery's photos and generated sketches of them", pairs
    )
