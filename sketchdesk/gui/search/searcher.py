"""Runs the page's searches. The newest wins."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QImage

from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Query
from sketchdesk.core.runs import Run
from sketchdesk.gui.jobs import Job, Lane
from sketchdesk.gui.session import Session

_FIRST_CARDS = 12


class Searcher(QObject):
    found = Signal(object)
    failed = Signal(str)
    cancelled = Signal()

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session = session
        self._job: Job | None = None
        self.asked: Query | None = None
        """The query that is running or answered. Asking it again would only clutter the log."""

    def start(self, query: Query, case: str) -> None:
        searching, thumbnails = self._session.workspace.searching, self._session.thumbnails

        def search(progress: Progress) -> tuple[Run, dict[int, QImage]]:
            run = searching.run(query, case=case, progress=progress)
            keys = [one.photo_key for one in run.candidates[:_FIRST_CARDS] if one.photo_key]
            return run, thumbnails.read(keys)

        self.asked = query
        self._job = self._session.jobs.start(
            self,
            search,
            self._take,
            failed=self._fail,
            ended=self._end,
            lane=Lane.SEARCH,
            title="Searching",
            key="search",
        )

    def stop(self) -> None:
        self.asked = None
        self._session.jobs.drop(self, "search")

    def _end(self) -> None:
        if self._job and self._job.cancelled:
            self.asked = None
            self.cancelled.emit()

    def _fail(self, error: str) -> None:
        self.asked = None
        self.failed.emit(error)

    def _take(self, answer: tuple[Run, dict[int, QImage]]) -> None:
        if self.asked:
            self._session.thumbnails.add(answer[1])
            self.found.emit(answer[0])
