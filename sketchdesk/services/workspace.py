"""The Python API."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sketchdesk.core.cases.case import AuditEntry, Policy
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.errors import InputError, ModelError, PolicyError
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.gallery.people import Person
from sketchdesk.core.gallery.receipts import Receipt
from sketchdesk.core.places import default_workspace
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Mode, Query, Tile
from sketchdesk.imaging.detection import load_finder
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.intake.tables.options import TableOptions
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.admin.backups import back_up, restore
from sketchdesk.services.admin.expungement import Expungement
from sketchdesk.services.admin.verification import Verification, verify
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.review_files import ReviewFiles
from sketchdesk.services.casework.reviews import Reviews
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.composites.composing import Composites
from sketchdesk.services.enrolment.imports import Imports
from sketchdesk.services.enrolment.request import ImportReport, Request
from sketchdesk.services.evaluation.evaluating import Evaluating
from sketchdesk.services.exports.exporting import Exports
from sketchdesk.services.gallery.duplicates import Suggestion, suggest_duplicates
from sketchdesk.services.gallery.editing import Editing
from sketchdesk.services.gallery.viewing import Gallery
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.services.models.training import Training
from sketchdesk.services.policy import read_policy, write_policy
from sketchdesk.services.search.deeper import search_deeper
from sketchdesk.services.search.links import CaseLink, CaseLinks
from sketchdesk.services.search.recording import Origin
from sketchdesk.services.search.reruns import Rerun, run_again
from sketchdesk.services.search.searching import Failure, Searching
from sketchdesk.services.video.video import open_images
from sketchdesk.store.folder import Store

if TYPE_CHECKING:
    from sketchdesk.services.composites.composite import Composite

PathLike = str | Path
NO_FILTERS = Filters()


class Workspace:
    """One folder with a gallery, its cases and its log. Safe to share between threads and programs.

    The everyday steps are methods; the rest is grouped by topic in the attributes.
    """

    restore = staticmethod(restore)

    def __init__(self, folder: PathLike | None = None, *, create: bool = True) -> None:
        self._store = store = Store(
            Path(folder).expanduser() if folder else default_workspace(), create=create
        )
        self.cases, self.reviews = Cases(store), Reviews(store)
        self.sought = PeopleSought(store, self.cases)
        self._models = models = ModelSet(store, self.sought.identified)
        self.folder, self.builtin_model = store.folder, main_model().id
        self.gallery, self.editing = Gallery(store), Editing(store, models.index)
        self.imports = Imports(store, self._maintain_after_import)
        self.searching = Searching(store, models, self.cases, self.sought)
        self.links = CaseLinks(store, models, self.cases, self.sought)
        self.review_files = ReviewFiles(store, self.sought, self.reviews, self.gallery)
        self.composites = Composites(store, models, self.cases, self.sought)
        self.exports = Exports(store, self.cases, self.gallery)
        self.models, self.trainings = models.added, models.trainings
        self.evaluate = Evaluating(store, models)
        self.expungement = Expungement(store, models)
        self.expungement.finish()

    def enroll(
        self,
        *sources: PathLike,
        person_from: PersonFrom = "file",
        table: PathLike | None = None,
        table_options: TableOptions | None = None,
        link: bool = False,
        collection: str | None = None,
        nist_fields: PathLike | None = None,
        scheduler: str | None = None,
        progress: Progress = SILENT,
    ) -> ImportReport:
        """Add files and folders to the gallery. Every file is accounted for in the report."""
        if person_from not in ("file", "folder"):
            raise InputError("person_from is 'file' or 'folder'")
        request = Request(
            tuple(map(Path, sources)), person_from, link, Path(table) if table else None,
            table_options or TableOptions(), collection, Path(nist_fields) if nist_fields else None,
        )  # fmt: skip
        return self.imports.run(request, scheduler=scheduler, progress=progress)

    def _maintain_after_import(self, progress: Progress) -> None:
        with suppress(ModelError):  # the report must not be lost; the next search names the model
            self.maintain(progress)

    def people(self, text: str = "", *, collection: str | None = None) -> Sequence[Person]:
        return self.gallery.people(text, collection=collection)

    def search(
        self,
        *images: PathLike | Tile,
        method: str = "auto",
        mode: Mode = "same",
        top: int = 50,
        filters: Filters = NO_FILTERS,
        case: str | None = None,
        sought: str | None = None,
        origin: Origin | None = None,
        gallery: PathLike | None = None,
        person_from: PersonFrom = "file",
        export: PathLike | None = None,
        include: Collection[str] = (),
        progress: Progress = SILENT,
    ) -> Run:
        """Rank people. Several images form one query; `gallery` searches a folder instead."""
        if export:
            self.exports.check(export, include=include)
        query = Query(open_images(images, progress), method, mode, filters, top)
        folder = self.searching.folder(gallery, person_from, progress) if gallery else None
        run = self.searching.run(
            query, case=case, sought=sought, origin=origin, folder=folder, progress=progress
        )
        try:
            if export:
                self.exports.runs([run], export, include=include, folder=folder, progress=progress)
        except (InputError, PolicyError) as error:
            error.args = (
                (f"{error}; the search is kept as run {run.key}",) if run.key else error.args
            )
            raise
        return run

    def search_each(
        self,
        *images: PathLike,
        method: str = "auto",
        top: int = 50,
        filters: Filters = NO_FILTERS,
        case: str | None = None,
        sought: str | None = None,
        origin: Origin | None = None,
        gallery: PathLike | None = None,
        person_from: PersonFrom = "file",
        pattern: Tile | None = None,
        export: PathLike | None = None,
        include: Collection[str] = (),
        progress: Progress = SILENT,
    ) -> Iterator[Run | Failure]:
        """One search for each image, and for each image below a folder.

        Each gets the kind and edits of `pattern`. The export is written after the last.
        """
        if export:
            self.exports.check(export, include=include)
        query, runs = Query((pattern,) if pattern else (), method, "same", filters, top), []
        folder = self.searching.folder(gallery, person_from, progress) if gallery else None
        for one in self.searching.each(
            images, query, case=case, sought=sought, origin=origin, folder=folder, progress=progress
        ):
            yield one
            runs += [one] if export and isinstance(one, Run) else []
        if export and runs:
            self.exports.runs(runs, export, include=include, folder=folder, progress=progress)

    def compare(
        self,
        *images: PathLike | Tile,
        person: str,
        mode: Mode = "same",
        filters: Filters = NO_FILTERS,
        case: str | None = None,
        sought: str | None = None,
        progress: Progress = SILENT,
    ) -> Run:
        """A run whose only candidate is this person, with their rank in the whole gallery."""
        query = Query(open_images(images, progress), mode=mode, filters=filters)
        return self.searching.run(query, case=case, sought=sought, person=person, progress=progress)

    def search_cases(
        self,
        *images: PathLike | Tile,
        case: str | None = None,
        top: int = 20,
        progress: Progress = SILENT,
    ) -> list[CaseLink]:
        """Rank the people whom the other unsolved cases seek, by their own sketches."""
        return self.links.search(Query(open_images(images, progress), top=top), case, progress)

    def flagged_elsewhere(self, run: Run) -> dict[int, tuple[str, ...]]:
        """By rank, the other cases in which a candidate is flagged now. No run records this."""
        ranks = {one.photo_key: one.rank for one in run.candidates if one.photo_key}
        found = self.reviews.flagged_elsewhere(list(ranks), run.case)
        return {ranks[photo]: cases for photo, cases in found.items()}

    def compose(
        self,
        *,
        filters: Filters = NO_FILTERS,
        case: str | None = None,
        sought: str = "",
        witness: str = "",
        seed: int | None = None,
        progress: Progress = SILENT,
    ) -> "Composite":
        """Start a composite. `filters` are what the witness knows; `seed` repeats the faces."""
        return self.composites.start(
            filters, case=case, sought=sought, witness=witness, seed=seed, progress=progress
        )

    def run_again(self, case: str | None = None, progress: Progress = SILENT) -> list[Rerun]:
        """Repeat the searches of one case, or of all open ones, and say who is new."""
        return run_again(self._store, self.cases, self.searching, case, progress)

    def search_deeper(self, sought: int, progress: Progress = SILENT) -> list[Run]:
        """Repeat the latest searches for a person sought with longer lists."""
        return search_deeper(self.sought.short_lists(sought), self.cases, self.searching, progress)

    def train(
        self,
        pairs: PathLike | None = None,
        *,
        cases: bool = True,
        person_from: PersonFrom | None = None,
        progress: Progress = SILENT,
    ) -> Training:
        """Learn from identified cases and a folder of pairs. `trainings.trial` does not adopt."""
        return self.trainings.adopt(
            self.trainings.trial(pairs, cases=cases, person_from=person_from, progress=progress),
            progress,
        )

    def likely_duplicates(self, progress: Progress = SILENT) -> list[Suggestion]:
        return suggest_duplicates(self._store, self._models, progress)

    def expunge(self, person: str, reason: str) -> Receipt:
        """Erase a person from every file of the workspace. It cannot be undone."""
        return self.expungement.expunge(person, reason)

    def maintain(self, progress: Progress = SILENT, *, recalibrate: bool = False) -> None:
        """Index, calibrate and refit whatever is out of date. Searches go on meanwhile."""
        self._models.maintain(progress, recalibrate=recalibrate)

    def pending(self) -> bool:
        """Whether `maintain` has slow work to do, which a search might have to wait for."""
        return self._models.pending()

    def warm_up(self) -> None:
        """Load the networks and adapt them to the gallery, so that the next search need not."""
        load_finder()
        self.searching.gallery(NO_FILTERS)

    def verify(self, progress: Progress = SILENT) -> Verification:
        return verify(self._store, self._models, progress)

    def backup(self, path: PathLike, progress: Progress = SILENT) -> int:
        """Returns how many photos are linked: their originals are not in the backup."""
        return back_up(self._store, self.expungement, Path(path), progress)

    def audit(
        self, text: str = "", *, before: int | None = None, limit: int = 200
    ) -> list[AuditEntry]:
        """Entries that contain `text`, the newest first, with numbers below `before`."""
        return self._store.audit.latest(text, before=before, limit=limit)

    @property
    def policy(self) -> Policy:
        return read_policy(self._store)

    @policy.setter
    def policy(self, policy: Policy) -> None:
        write_policy(self._store, policy)

    def close(self) -> None:
        self._store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
