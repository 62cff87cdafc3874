"""Running searches, and freezing each as a run."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from sketchdesk.core.casework import DEFAULT_CASE
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.files import printable
from sketchdesk.core.parallel import one_blas_thread, ordered_map, side_by_side
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import (
    MODES,
    MOST_CANDIDATES,
    MOST_TILES,
    Filters,
    Query,
    Tile,
)
from sketchdesk.core.runs import Run
from sketchdesk.core.words import counted
from sketchdesk.intake.files.folders import PersonFrom, walk
from sketchdesk.intake.values.parsers import colour
from sketchdesk.matching.methods.registry import METHODS, method_named
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.faces.folders import FolderGallery
from sketchdesk.services.faces.probes import DetectedImage, examine, open_tile
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.services.policy import read_policy
from sketchdesk.services.search.scoring import check_not_empty, rank
from sketchdesk.services.search.targets import FolderTarget, GalleryTarget
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store


@dataclass(frozen=True)
class Failure:
    """An image of `Searching.each` that could not be searched."""

    path: str
    error: str


class Searching:
    def __init__(self, store: Store, matcher: ModelSet, cases: Cases) -> None:
        self._store, self._matcher, self._cases = store, matcher, cases
        self._gallery: GalleryTarget | None = None
        self._lock = threading.Lock()

    def folder(
        self, folder: str | Path, person_from: PersonFrom = "file", progress: Progress = SILENT
    ) -> FolderTarget:
        """Read a folder of photos, to search in place of the gallery. Nothing of it is kept."""
        models = self._matcher.models(progress)
        return FolderTarget(
            FolderGallery(Path(folder), person_from, models.face_models, progress),
            models,
            self._matcher,
        )

    def gallery(self, filters: Filters, progress: Progress = SILENT) -> GalleryTarget:
        self._matcher.make_ready(progress)
        with self._lock:
            kept = self._gallery
            if not kept or (kept.revision, kept.filters) != (self._store.revision(), filters):
                kept = self._gallery = GalleryTarget(
                    self._store, self._matcher, filters, progress, kept
                )
            return kept

    def run(
        self,
        query: Query,
        *,
        case: str | None = None,
        folder: FolderTarget | None = None,
        progress: Progress = SILENT,
    ) -> Run:
        """A case that does not exist yet is created."""
        query, case = self._admitted(query, case, folder)
        examined = self._examined(query, progress)
        probes = [one.probe() for one in examined]
        settled = iter(one.settled() for one in examined)
        query = replace(
            query, tiles=tuple(next(settled) if tile.counts else tile for tile in query.tiles)
        )
        warnings = [f"{one.tile.name}: {note}." for one in examined for note in one.warnings()]
        while True:
            expungements = self._store.expungements()
            target = folder or self.gallery(query.filters, progress)
            with one_blas_thread():
                ranking, versions, notes = rank(target, query, probes, progress)
            progress.report("Searching")
            run = Run(
                0,
                case,
                now(),
                os_user(),
                query,
                ranking.candidates,
                ranking.standout,
                ranking.standout_score,
                (*warnings, *notes),
                versions,
                target.people,
                target.filtered_out,
                target.revision,
            )
            with self._store.db.write(flush=False):
                if self._store.expungements() == expungements:  # or it might name the expunged
                    return (
                        self._log_folder(run, folder) if folder else self._keep(run, ranking.owners)
                    )

    def each(
        self,
        images: Sequence[str | Path],
        query: Query,
        *,
        case: str | None = None,
        folder: FolderTarget | None = None,
        progress: Progress = SILENT,
    ) -> Iterator[Run | Failure]:
        """One search for every image, and for every image below a folder.

        `query` gives the settings, and its first tile, if any, the kind and edits of each.
        """
        paths: list[str | Path] = []
        for image in images:
            paths += (
                [file.path for file in walk([Path(image)])] if Path(image).is_dir() else [image]
            )
        if not paths:
            raise InputError(f"there are no images in {', '.join(map(printable, images))}")
        pattern = query.tiles[0] if query.tiles else Tile("", "")
        admitted, _ = self._admitted(replace(query, tiles=(pattern,)), case, folder)
        target = folder or self.gallery(admitted.filters, progress)
        check_not_empty(target)
        method_named(query.method).prepare(target.references, progress)

        def search(path: str | Path) -> Run | Failure:
            try:
                tile = replace(open_tile(path), kind=pattern.kind, edits=pattern.edits)
                return self.run(replace(query, tiles=(tile,)), case=case, folder=folder)
            except (InputError, PolicyError) as error:
                return Failure(printable(path), str(error).removeprefix(f"{printable(path)}: "))

        with closing(ordered_map(search, paths)) as results:
            for done, result in enumerate(results, 1):
                yield result
                progress.report("Searching", done, len(paths))

    def _admitted(
        self, query: Query, case: str | None, folder: FolderTarget | None
    ) -> tuple[Query, str]:
        _check(query)
        query = replace(query, method=method_named(query.method).key)
        eyes, hair = (
            tuple(filter(None, map(colour, given)))
            for given in (query.filters.eyes, query.filters.hair)
        )
        query = replace(query, filters=replace(query.filters, eyes=eyes, hair=hair))
        if folder and query.filters.in_words():
            raise InputError("a folder has no details to filter by: enrol it with its table")
        known = self._cases.find(case := (case or "").strip() or DEFAULT_CASE)
        if read_policy(self._store).require_case and known and known.number == DEFAULT_CASE:
            raise PolicyError("this workspace's policy requires a case number for every search")
        if known and known.closed:
            raise InputError(f"case {known.number} is closed: reopen it to search under it")
        if query.filters.age and not query.filters.offence_date:
            day = (known and known.offence_date) or now().astimezone().date()
            query = replace(query, filters=replace(query.filters, offence_date=day))
        return query, known.number if known else case

    def _examined(self, query: Query, progress: Progress) -> list[DetectedImage]:
        forbidden = read_policy(self._store).forbid_sketches

        def look(tile: Tile) -> DetectedImage:
            progress.report("Searching")
            try:
                examined = examine(tile)
                kinds = examined.guessed_kind, tile.kind
            except InputError as error:
                if len(query.tiles) > 1:
                    error.args = (f"{tile.name}: {error}",)
                raise
            if forbidden and "sketch" in kinds:
                raise PolicyError(
                    f"this workspace's policy forbids sketches, and {tile.name} is one"
                )
            return examined

        return side_by_side(look, [tile for tile in query.tiles if tile.counts])

    def _keep(self, run: Run, owners: Sequence[int]) -> Run:
        self._cases.keep_originals(run.query)
        images, people = counted(len(run.query.tiles), "image"), _people(run)
        summary = f"{METHODS[run.query.method].title}, {images}, {people}"
        return self._store.runs.add(run, self._cases.key_of(run.case, create=True), owners, summary)

    def _log_folder(self, run: Run, folder: FolderTarget) -> Run:
        where = printable(folder.gallery.folder.absolute())
        images = "; ".join(f"{tile.name} sha256:{tile.sha256}" for tile in run.query.tiles)
        text = f"{where}, {_people(run)}, {METHODS[run.query.method].title}: {images}"
        self._store.audit.add("search folder", text, case=self._cases.key_of(run.case, create=True))
        return replace(
            run,
            folder=where,
            candidates=tuple(replace(one, photo_key=None) for one in run.candidates),
        )


def _people(run: Run) -> str:
    return counted(run.people, "person", "people")


def _check(query: Query) -> None:
    if query.mode not in MODES:
        raise InputError(f"{query.mode!r} is not a mode: choose from {', '.join(MODES)}")
    if not 1 <= query.top <= MOST_CANDIDATES:
        raise InputError(f"a list holds from 1 to {MOST_CANDIDATES:,} candidates")
    if min(query.filters.age_margin, query.filters.height_margin_cm) < 0:
        raise InputError("a margin cannot be negative")
    if len(query.tiles) > MOST_TILES:
        raise InputError(
            f"a query takes at most {MOST_TILES} images; to search each on its own, use --each"
        )
    if not any(tile.counts and not tile.unlike for tile in query.tiles):
        raise InputError("a query needs an image that is switched on, and is not a “not like this”")
