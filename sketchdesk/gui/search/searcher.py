"""Searches whenever the page's query changes. The newest search wins."""

from PySide6.QtCore import QObject, QTimer, Slot
from PySide6.QtGui import QImage

from sketchdesk.core.cases.runs import Run
from sketchdesk.core.errors import InputError, NoFaceError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Query
from sketchdesk.gui.jobs import Job, Lane
from sketchdesk.gui.search.state import NO_SEARCH, Message, QueryImage, SearchState
from sketchdesk.gui.session import Session

_FIRST_CARDS = 12
_KEPT = "Your images are kept."


class Searcher(QObject):
    def __init__(self, session: Session, state: SearchState, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._state = session, state
        self._job: Job | None = None
        self._asked: Query | None = None
        """The query that is running or answered. Asking it again would only clutter the log."""
        self._tried, self._found_nobody = state.chosen, False
        # Most searches end sooner than this, and dimming their old results would only flicker.
        self._patience = QTimer(self, singleShot=True, interval=50)
        self._patience.timeout.connect(self._show_slow)
        state.query_begun.connect(self._stop)
        state.query_changed.connect(self._search)
        state.filing_changed.connect(self._retry_elsewhere)
        session.gallery_changed.connect(self._notice_gallery)
        session.expunged.connect(self._forget)

    @Slot()
    def search_again(self) -> None:
        self._stop()
        self._search()

    def _search(self) -> None:
        try:
            query = self._state.query()
        except InputError as error:
            self._fail(str(error))
            return
        if not query.tiles:
            self._withdraw(NO_SEARCH)
        elif query != self._asked:
            self._start(query)

    @Slot(str)
    def compare(self, person: str) -> None:
        if self._asked:
            self._start(self._asked, person)

    def _start(self, query: Query, person: str | None = None) -> None:
        searching, thumbnails = self._session.workspace.searching, self._session.thumbnails
        self._asked, to, run_keys = query, self._state.destination, self._state.run_keys

        def work(progress: Progress) -> tuple[Run, dict[int, QImage]]:
            run = searching.run(
                query, case=to.case, sought=to.sought, person=person, progress=progress
            )
            run_keys.append((run.key, run.sought or ""))  # it is filed, even if it is superseded
            keys = [one.photo_key for one in run.candidates[:_FIRST_CARDS] if one.photo_key]
            return run, thumbnails.read(keys)

        self._tried, self._state.searching = self._state.chosen, True
        self._job = self._session.jobs.start(
            self,
            work,
            self._take,
            failed=self._fail,
            ended=self._end,
            lane=Lane.SEARCH,
            title="Searching",
            key="search",
        )
        if not self._patience.isActive():
            self._patience.start()

    def _stop(self) -> None:
        self._asked = None
        self._session.jobs.drop(self, "search")

    def _withdraw(self, message: Message) -> None:
        self._stop()
        self._tried, self._found_nobody = self._state.chosen, not self._session.totals.people
        self._state.show_message(message)

    def _take(self, answer: tuple[Run, dict[int, QImage]]) -> None:
        if self._asked:
            self._session.thumbnails.add(answer[1])
            self._state.show_run(answer[0])

    def _end(self) -> None:
        if self._job and self._job.cancelled:
            self._withdraw(Message("The search was cancelled", _KEPT))

    def _fail(self, error: str) -> None:
        hint = "Correct the problem shown above, and the search runs again."
        if error.endswith(str(NoFaceError())):
            hint = "Click the eyes and the mouth in the image marked “?”, and the search starts."
        self._withdraw(Message("No results", hint, error))

    def _retry_elsewhere(self) -> None:
        """The search may have failed for want of a case number."""
        if self._asked is None and not self._state.filed and self._tried != self._state.chosen:
            self._search()

    @Slot()
    def _show_slow(self) -> None:
        if self._state.searching and self._job:
            self._state.show_slow(self._job.state[0])
            self._patience.start()

    @Slot()
    def _notice_gallery(self) -> None:
        if not self._state.images:
            self._search()
        elif self._asked is None and self._found_nobody:
            self._withdraw(Message("The gallery has changed", _KEPT))

    @Slot()
    def _forget(self) -> None:
        self._withdraw(Message("Someone was expunged", "The results were cleared."))
        images, held_back = list(self._state.images), self._session.workspace.cases.is_held_back
        self._session.jobs.start(
            self, lambda _: [one for one in images if held_back(one.tile)], self._drop_images
        )

    def _drop_images(self, images: list[QueryImage]) -> None:
        if images:  # nobody asked for a search of what is left
            self._state.remove(images, search=False)
