"""The models that a workspace searches with, loaded and kept in step with its gallery."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Pixels, Vector
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import Progress
from sketchdesk.evaluation.calibration import calibrate
from sketchdesk.evaluation.cross_validation import pair_templates
from sketchdesk.imaging.alignment import align
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.matching.channels import Channel, Faces, TemplateExtractor, crop_of
from sketchdesk.matching.methods.mcca import Ensemble, train_mcca
from sketchdesk.matching.methods.mcca_pairs import MOST_MADE_PAIRS, made_pairs, paper_features
from sketchdesk.matching.methods.trained import TrainedChannel, train_on_templates
from sketchdesk.matching.models.builtin import HEADS, builtin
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
    describers: list[TemplateExtractor]
    versions: dict[str, str]
    notes: list[str]


class ModelSet:
    def __init__(self, store: Store) -> None:
        self._store, self._ensembles = store, Ensembles(store)
        self.identity, self.trainings = AddedNetworks(store), Trainings(store)
        self.index = Index(store, self._describers)
        self._maintaining = threading.Lock()

    def models(self, progress: Progress) -> Models:
        models = Models([*HEADS], [builtin()], {"built-in": builtin().model}, [])
        for added in self.identity.all():
            name, calibration = added.manifest.name, added.calibration
            if calibration is None:
                models.notes.append(f"The model {name} does not count yet: it is not calibrated.")
            elif any(calibration.weights.values()):
                loaded = self.identity.load(added)
                models.channels.append(loaded)
                models.describers.append(loaded)
                weights = ", ".join(
                    f"{kind} {value:g}" for kind, value in calibration.weights.items()
                )
                models.versions[name] = f"{added.model} (weights: {weights})"
        training = self.trainings.active()
        if training and training.weight:
            ensemble = self._ensembles.get(
                "default",
                f"{training.key}-{builtin().model}",
                lambda: train_on_templates(
                    *pair_templates(self.trainings.pairs(training), progress), progress
                ),
            )
            models.channels.append(TrainedChannel(ensemble, training.weight))
            models.versions["trained"] = f"model {training.key} (weight {training.weight:g})"
        return models

    def faces(self, describers: Sequence[TemplateExtractor], allowed: Vector) -> StoredFaces:
        return StoredFaces(
            self._store, {one.model: self.index.files(one) for one in describers}, allowed
        )

    def trained_mcca(self, progress: Progress) -> tuple[Ensemble, str] | None:
        training = self.trainings.active()
        if training is None:
            return None

        def fit() -> Ensemble:
            pairs = self.trainings.pairs(training)
            return fit_mcca([one.photo for one in pairs], [one.sketch for one in pairs], progress)

        source = f"trained model {training.key}, from {training.pairs} solved pairs"
        return self._ensembles.get("mcca", str(training.key), fit), source

    def gallery_mcca(self, faces: Faces, progress: Progress) -> tuple[Ensemble, str]:
        """Made from the gallery's photos, and made again each time that they double."""
        enrolled = np.flatnonzero(enrolled_mask(self._store.db))
        settled = (
            enrolled
            if len(enrolled) < 2 * MOST_MADE_PAIRS
            else enrolled[: 2 ** int(np.log2(len(enrolled)))]
        )
        keys = np.sort(np.random.default_rng(0).permutation(settled)[:MOST_MADE_PAIRS])
        ensemble = self._ensembles.get(
            "mcca",
            sha256(keys.tobytes())[:12],
            lambda: fit_mcca(*pairs_made_from(faces, keys, progress), progress),
        )
        return ensemble, made_from(len(keys))

    def maintain(self, progress: Progress, *, recalibrate: bool) -> None:
        with self._maintaining:
            self.index.catch_up(builtin(), progress)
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
            model, self.faces([builtin(), model], enrolled_mask(store.db)), solved, progress
        )
        with store.db.write():
            if store.expungements() == before:
                self.identity.set_calibration(added, calibration)

    def _describers(self) -> list[TemplateExtractor]:
        return [builtin(), *map(self.identity.load, self.identity.all())]


def fit_mcca(photos: Sequence[Pixels], sketches: Sequence[Pixels], progress: Progress) -> Ensemble:
    return train_mcca(
        paper_features(photos, progress), paper_features(sketches, progress), progress=progress
    )


def pairs_made_from(
    faces: Faces, keys: Vector, progress: Progress
) -> tuple[list[Pixels], list[Pixels]]:
    photos = collect(lambda key: crop_of(faces, key), keys.tolist(), progress, "Reading photos")
    if len(photos) < _FEWEST_OWN_PHOTOS:  # CCA needs several people to tell apart
        from sketchdesk import portraits

        extras = (portraits.photo(person) for person in range(1000, 1000 + _FEWEST_OWN_PHOTOS))
        photos += [align(to_grey(one.pixels), one.points) for one in extras]
    return made_pairs(photos)


def made_from(photos: int) -> str:
    return f"pairs made from {photos} of the gallery's photos and generated sketches of them"
