"""Search a query against the images of the unsolved cases, to find one offender in two cases."""

from dataclasses import dataclass

import numpy as np

from sketchdesk.core.arrays import Pixels, Points, Vector
from sketchdesk.core.cases.case import Sought, SoughtImage
from sketchdesk.core.errors import InputError
from sketchdesk.core.parallel import collect, one_blas_thread
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Query, Tile
from sketchdesk.core.words import counted
from sketchdesk.matching.methods.registry import BEST
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces
from sketchdesk.matching.scoring.pooling import pool
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.models.model_set import Models, ModelSet
from sketchdesk.services.policy import read_policy
from sketchdesk.services.search.admission import ReadQuery, admit, case_named, read_images
from sketchdesk.store.casework.sought import same_face
from sketchdesk.store.folder import Store

CAUTION = (
    "A high rank does not show that two cases are linked. "
    "Two sketches by one artist often look alike."
)


@dataclass(frozen=True)
class CaseLink:
    rank: int
    sought: Sought
    image: SoughtImage
    """Their image that is closest to the query."""
    score: float
    same_image: bool
    """That very face of that picture is in the query."""


class CaseLinks:
    def __init__(
        self, store: Store, model_set: ModelSet, cases: Cases, sought: PeopleSought
    ) -> None:
        self._store, self._model_set, self._cases, self._sought = store, model_set, cases, sought
        self._templates: dict[tuple[Tile, str], Vector] = {}
        """By image and model, in memory only."""

    def search(
        self, query: Query, case: str | None = None, progress: Progress = SILENT
    ) -> list[CaseLink]:
        """The people sought by other open cases, and not identified, the closest first."""
        guard, policy, own = (
            self._store.guard(),
            read_policy(self._store),
            case_named(self._cases, case),
        )
        read = read_images(admit(query, own, policy), policy, progress)
        unsolved = [one for one in self._sought.unsolved_images() if one[0].case != own.number]
        models = self._model_set.models(progress)
        faces = self._faces(unsolved, models, progress)
        with one_blas_thread():
            links = self._rank(read, unsolved, faces, models) if faces.size() else []
        # The other cases are not named: this entry goes into this case's disclosure.
        images = "; ".join(f"{tile.name} sha256:{tile.sha256}" for tile in query.tiles)
        with guard.write():
            key = self._cases.key_of(own.number, create=True)
            text = f"{counted(faces.size(), 'image')} of unsolved cases: {images}"
            self._store.audit.add("search cases", text, case=key)
        return links

    def _rank(
        self,
        read: ReadQuery,
        unsolved: list[tuple[Sought, SoughtImage]],
        faces: MemoryFaces,
        models: Models,
    ) -> list[CaseLink]:
        query, references = read.query, self._model_set.references_of(faces, models)
        scores = BEST.score(references, read.probes, query.mode, query.top)
        pooled = pool(scores.total, scores.owners, normalised=True)
        best = [unsolved[key] for key in scores.keys[pooled.best_rows[: query.top]]]
        return [
            CaseLink(
                rank,
                sought,
                image,
                round(float(score), 4),
                any(same_face(image.tile, tile) for tile in query.tiles),
            )
            for rank, ((sought, image), score) in enumerate(
                zip(best, pooled.scores, strict=False), 1
            )
        ]

    def _faces(
        self, unsolved: list[tuple[Sought, SoughtImage]], models: Models, progress: Progress
    ) -> MemoryFaces:
        tiles, known = [image.tile for _, image in unsolved], self._templates

        def face(key: int) -> tuple[Pixels, Points]:
            probe = examine(self._cases.restore_tile(tiles[key])).probe()
            return probe.pixels, probe.points

        def templates(key: int) -> dict[tuple[Tile, str], Vector]:
            wanted = {(tiles[key], model.id): model for model in models.face_models}
            if wanted.keys() <= known.keys():
                return {name: known[name] for name in wanted}
            try:
                pixels, points = face(key)
                return {name: model.template(pixels, points) for name, model in wanted.items()}
            except InputError:  # its original is gone
                return {name: np.zeros(model.width, np.int8) for name, model in wanted.items()}

        found = collect(templates, range(len(tiles)), progress, "Reading the unsolved cases")
        self._templates = fresh = {name: row for rows in found for name, row in rows.items()}
        rows = {
            model.id: np.array([fresh[tile, model.id] for tile in tiles]).reshape(-1, model.width)
            for model in models.face_models
        }
        owners = np.array([sought.key for sought, _ in unsolved])
        codes = {model.id: model.code for model in models.face_models}
        usable = np.count_nonzero(rows[models.face_models[0].id], axis=1) > 0
        return MemoryFaces(owners, rows, codes, face, usable)
