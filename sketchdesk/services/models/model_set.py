"""The models that a workspace searches with, loaded and kept in step with its gallery."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from sketchdesk.core.arrays import Pixels, Vector
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import Progress
from sketchdesk.evaluation.calibration import calibrate
from sketchdesk.evaluation.cross_validation import Pair, pair_templates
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
from sketchdesk.services.models.ensembles import Ensembles
from sketchdesk.services.models.indexing import Index
from sketchdesk.services.models.stored_faces import StoredFaces
from sketchdesk.services.models.training import Trainings
from sketchdesk.store.filtering import enrolled_mask
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import sha256

_FEWEST_OWN_PHOTOS = 8


@dataclass(frozen=True, eq=False)
class Models:
    """What the default method uses now."""

    channels: list[Channel]
    face_models: list[FaceModel]
    versions: dict[str, str]
    notes: list[str]


class ModelSet:
    def __init__(self, store: Store) -> None:
        self._store, self._ensembles = store, Ensembles(store)
        self.identity, self.trainings = AddedNetworks(store), Trainings(store)
        self.index = Index(store, self._face_models)
        self._maintaining = threading.Lock()

    def models(self, progress: Progress) -> Models:
        models = Models([*main_model().channels], [main_model()], {"built-in": main_model().id}, [])
        for added in self.identity.all():
            name, calibration = added.manifest.name, added.calibration
            if calibration is None:
                models.notes.append(f"The model {name} does not count yet: it is not calibrated.")
            elif any(calibration.weights.values()):
                loaded = self.identity.load(added)
                models.channels.append(loaded)
                models.face_models.append(loaded)
                weights = ", ".join(
                    f"{kind} {value:g}" for kind, value in calibration.weights.items()
                )
                models.versions[name] = f"{added.model} (weights: {weights})"
        training = self.trainings.active()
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
        return StoredFaces(self._store, {one.id: self.index.files(one) for one in models}, allowed)

    def references(
        self, allowed: Vector, progress: Progress, unchanged: References | None = None
    ) -> References:
        """The enrolled photos at `allowed`. `unchanged` is the same gallery under other filters."""
        models = self.models(progress)
        faces = self.faces(models.face_models, allowed)
        return References(
            faces,
            unchanged.fusion if unchanged else Fusion(models.channels, faces),
            shortlist_size(faces.size()),
            lambda: self._solved() or self._generated(faces),
            models.versions,
            models.notes,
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

    def make_ready(self, progress: Progress) -> None:
        """Before a search: finish the index of every model that counts."""
        for model in self.models(progress).face_models:
            self.index.catch_up(model, progress)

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

    def maintain(self, progress: Progress, *, recalibrate: bool) -> None:
        with self._maintaining:
            self.index.catch_up(main_model(), progress)
            for added in self.identity.all():
                self.index.catch_up(self.identity.load(added), progress)
                if self._is_stale(added, recalibrate):
                    self._calibrate(added, progress)
            self.models(progress)

    def _is_stale(self, added: AddedModel, anyway: bool) -> bool:
        photos = self._store.enrolled_photos()
        calibrated_at = added.calibration.photos if added.calibration else 0
        return bool(photos) and (
            anyway or added.calibration is None or photos > 1.5 * calibrated_at
        )

    def _calibrate(self, added: AddedModel, progress: Progress) -> None:
        store, before, model = self._store, self._store.expungements(), self.identity.load(added)
        training = self.trainings.active()
        solved = self.trainings.pairs(training) if training else []
        calibration = calibrate(
            model, self.faces([main_model(), model], enrolled_mask(store.db)), solved, progress
        )
        with store.db.write():
            if store.expungements() == before:
                self.identity.set_calibration(added, calibration)

    def _face_models(self) -> list[FaceModel]:
        return [main_model(), *map(self.identity.load, self.identity.all())]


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
