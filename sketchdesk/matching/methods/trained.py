"""The MCCA ensemble over the main model's templates, as a channel of the default method."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Matrix
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Kind
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.channels import Probe, Space, untraced
from sketchdesk.matching.methods.mcca import Ensemble, train_mcca
from sketchdesk.matching.models.registry import main_model, main_weight

_MEMBERS, _SHARE, _RANK = 24, 0.1, 100


def train_on_templates(photos: Matrix, sketches: Matrix, progress: Progress = SILENT) -> Ensemble:
    pairs = photos.astype(np.float32), sketches.astype(np.float32)
    return train_mcca(
        *pairs, members=_MEMBERS, share=_SHARE, rank=_RANK, ridge=0.3, progress=progress
    )


@dataclass(frozen=True, eq=False)
class TrainedChannel:
    ensemble: Ensemble
    sketch_weight: float

    @property
    def model(self) -> str:
        return main_model().id

    def weight(self, kind: Kind) -> float:
        return self.sketch_weight * main_weight(kind) if kind == "sketch" else 0.0

    def boost(self, kind: Kind) -> float:
        return 0.0

    def spread(self, kind: Kind) -> float:
        return float(_MEMBERS / np.sqrt(self.ensemble.photos.duals.shape[2]))

    def fit(self, cohort: Matrix) -> Space:
        def probe(one: Probe) -> Matrix:
            vector = self.ensemble.embed_sketches(main_model().probe_template(one))
            return untraced(vector)

        members = self.ensemble.photo_members()

        def photos(templates: Matrix) -> Matrix:
            centred = np.ascontiguousarray((templates - self.ensemble.photos.mean).T)
            return np.hstack([unit_length(centred[own].T @ weights) for own, weights in members])

        return Space(photos, probe)
