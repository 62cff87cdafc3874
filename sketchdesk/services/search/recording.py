"""Keep a finished search under its case, with its audit entry."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import date

from sketchdesk.core.cases.case import DEFAULT_CASE, NEW_SOUGHT
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.files import printable
from sketchdesk.core.words import counted
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.services.casework.cases import Cases
from sketchdesk.services.casework.sought import PeopleSought
from sketchdesk.services.search.frequent import with_frequent_marked
from sketchdesk.services.search.targets import FolderTarget
from sketchdesk.store.folder import Store


@dataclass(frozen=True)
class Origin:
    """Who described and who drew a query's images, and when."""

    witness: str = ""
    artist: str = ""
    made: date | None = None


class RunRecorder:
    """Its methods run inside the search's write transaction."""

    def __init__(self, store: Store, cases: Cases, sought: PeopleSought) -> None:
        self._store, self._cases, self._sought = store, cases, sought

    def keep(
        self, run: Run, owners: Sequence[int], sought: int | str | None, origin: Origin | None
    ) -> Run:
        run = with_frequent_marked(self._store.db, run, owners)
        if not sought and self._is_known_video(run):
            sought = NEW_SOUGHT  # as with two faces in one picture
        run = self._cases.file_run(run, owners, _summary(run), sought)
        if origin:
            for tile in self._store.sought.showing(run.query):
                self._sought.add_image(run.case, tile, run.sought, **asdict(origin))
        return run

    def _is_known_video(self, run: Run) -> bool:
        videos = {tile.frame.sha256 for tile in run.query.tiles if tile.frame}
        if not videos or run.case == DEFAULT_CASE or not self._cases.find(run.case):
            return False
        images = self._store.sought.images([one.key for one in self._sought.of_case(run.case)])
        return any(one.tile.frame and one.tile.frame.sha256 in videos for one in images)

    def log_folder(self, run: Run, folder: FolderTarget) -> Run:
        where = printable(folder.gallery.folder.absolute())
        images = "; ".join(f"{tile.name} sha256:{tile.sha256}" for tile in run.query.tiles)
        case = self._cases.key_of(run.case, create=True)
        self._store.audit.add("search folder", f"{where}, {_summary(run)}: {images}", case=case)
        candidates = tuple(replace(one, photo_key=None) for one in run.candidates)
        skipped = tuple(folder.gallery.skipped)
        return replace(run, folder=where, skipped=skipped, candidates=candidates)


def _summary(run: Run) -> str:
    parts = [
        METHODS[run.query.method].title,
        counted(len(run.query.tiles), "image"),
        counted(run.people, "person", "people"),
    ]
    if run.named:
        parts.append(f"compared with a named person, who has rank {run.candidates[0].rank:,}")
    return ", ".join(parts)
