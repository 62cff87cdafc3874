"""A search from top to bottom: admit the query, read its images, score, rank, and keep the run."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from sketchdesk.core.cases.case import NEW_SOUGHT
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.errors import ExpungedMeanwhileError, InputError, PolicyError
from sketchdesk.core.files import printable
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.parallel import one_blas_thread, ordered_map
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Query, Tile
from sketchdesk.intake.files.folders import PersonFrom, walk
from sketchdesk.matching.methods.best import PhotoScores
from sketchdesk.matching.methods.registry import BEST, METHODS
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.faces.folders import FolderGallery
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.services.policy import read_policy
from sketchdesk.services.search.admission import ReadQuery, admit, case_named, read_images
from sketchdesk.services.search.candidates import rank_people
from sketchdesk.services.search.depth import reading_depths
from sketchdesk.services.search.recording import Origin, RunRecorder
from sketchdesk.services.search.targets import FolderTarget, GalleryTarget, Target
from sketchdesk.services.video.video import open_images
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store

_NOBODY = PhotoScores(
    np.zeros(0, int), np.zeros(0, int), np.zeros((0, 1)), notes=["The filters removed everybody."]
)


@dataclass(frozen=True)
class Failure:
    """An image of `Searching.each` that could not be searched."""

    path: str
    error: str


class Searching:
    def __init__(
        self, store: Store, model_set: ModelSet, cases: Cases, sought: PeopleSought
    ) -> None:
        self._store, self._model_set, self._cases = store, model_set, cases
        self._recorder = RunRecorder(store, cases, sought)
        self._gallery: GalleryTarget | None = None
        self._lock = threading.Lock()

    def run(
        self,
        query: Query,
        *,
        case: str | None = None,
        sought: int | str | None = None,
        origin: Origin | None = None,
        folder: FolderTarget | None = None,
        person: str | None = None,
        progress: Progress = SILENT,
    ) -> Run:
        """A case that does not exist yet is created. `person` asks for that one's rank alone."""
        named_by_user = person is not None
        query, case = self._admitted(
            replace(query, method=BEST.key) if named_by_user else query, case
        )
        if folder and (named_by_user or query.filters.in_words()):
            raise InputError("a folder has no records to filter or name: enrol it with its table")
        if folder and (sought or origin):
            raise InputError(
                "a search of a folder keeps no image, so it has no person sought or witness"
            )
        read = read_images(query, read_policy(self._store), progress)
        while True:
            guard = self._store.guard()
            target = folder or self.gallery(query.filters, progress)
            named = None if person is None else self._store.people.key_of(person)
            with one_blas_thread():
                scores = _score(target, read, named, progress)
                ranking = rank_people(scores, read.query, read.probes, target, named)
            progress.report("Searching")
            run = Run(
                key=0,
                case=case,
                time=now(),
                user=os_user(),
                query=read.query,
                candidates=ranking.candidates,
                standout=ranking.standout,
                standout_score=ranking.standout_score,
                notes=(*read.notes, *scores.notes),
                models=dict(scores.versions),
                people=target.people,
                filtered_out=target.filtered_out,
                gallery_revision=target.revision,
                named=named is not None,
                withheld=ranking.withheld,
                reading=() if ranking.standout is None else reading_depths(target.people),
            )
            # After an expungement the list might name that person, so it is made again.
            with suppress(ExpungedMeanwhileError), guard.write(flush=False):
                if folder:
                    return self._recorder.log_folder(run, folder)
                return self._recorder.keep(run, ranking.owners, sought, origin)

    def each(
        self,
        images: Sequence[str | Path],
        query: Query,
        *,
        case: str | None = None,
        sought: int | str | None = None,
        origin: Origin | None = None,
        folder: FolderTarget | None = None,
        progress: Progress = SILENT,
    ) -> Iterator[Run | Failure]:
        """One search for every image, and for every image below a folder.

        `query` gives the settings, and its first tile, if any, the kind and edits of each.
        """
        paths: list[str | Path] = []
        for image in images:
            paths += [one.path for one in walk([Path(image)])] if Path(image).is_dir() else [image]
        if not paths:
            raise InputError(f"there are no images in {', '.join(map(printable, images))}")
        pattern = query.tiles[0] if query.tiles else Tile("", "")
        query, _ = self._admitted(replace(query, tiles=(pattern,)), case)
        target = folder or self.gallery(query.filters, progress)
        if _has_people(target):
            METHODS[query.method].prepare(target.references, progress, len(paths))

        def search(path: str | Path) -> Run | Failure:
            try:
                tiles = tuple(
                    one if one.frame else replace(one, kind=pattern.kind, edits=pattern.edits)
                    for one in open_images([path])
                )
                # Unless the user says so, the images need not show one person.
                whom = sought or NEW_SOUGHT
                one = replace(query, tiles=tiles)
                return self.run(one, case=case, sought=whom, origin=origin, folder=folder)
            except (InputError, PolicyError) as error:
                return Failure(printable(path), str(error).removeprefix(f"{printable(path)}: "))

        with closing(ordered_map(search, paths)) as results:
            for done, result in enumerate(results, 1):
                yield result
                progress.report("Searching", done, len(paths))

    def _admitted(self, query: Query, number: str | None) -> tuple[Query, str]:
        case = case_named(self._cases, number)
        return admit(query, case, read_policy(self._store)), case.number

    def gallery(self, filters: Filters, progress: Progress = SILENT) -> GalleryTarget:
        """Waits until every photo is indexed."""
        self._model_set.make_ready(progress)
        with self._lock:
            kept = self._gallery
            if not kept or (kept.revision, kept.filters) != (self._store.revision(), filters):
                kept = GalleryTarget(self._store, self._model_set, filters, progress, kept)
            self._gallery = kept
            return kept

    def folder(
        self, folder: str | Path, person_from: PersonFrom = "file", progress: Progress = SILENT
    ) -> FolderTarget:
        """Read a folder of photos, to search in place of the gallery. Nothing of it is kept."""
        models = self._model_set.models(progress)
        gallery = FolderGallery(Path(folder), person_from, models.face_models, progress)
        return FolderTarget(gallery, models, self._model_set)


def _has_people(target: Target) -> bool:
    if not target.people + target.filtered_out:
        raise InputError("the gallery is empty: enrol some photos first")
    return target.people > 0


def _score(target: Target, read: ReadQuery, named: int | None, progress: Progress) -> PhotoScores:
    if not _has_people(target):
        return _NOBODY
    query, method = read.query, METHODS[read.query.method]
    if named is None or not isinstance(target, GalleryTarget):
        return method.score(target.references, read.probes, query.mode, query.top, progress)
    blocks = [method.score(one, read.probes, query.mode) for one in target.in_blocks(progress)]
    arrays = ("keys", "owners", "by_tile", "by_part")
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(one, name) for one in blocks]) for name in arrays
    }
    return replace(blocks[0], **joined)
