"""The Search page: query, results and comparison, from left to right."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer, Slot
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QGuiApplication, QShortcut
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Mode, Query, Tile
from sketchdesk.core.runs import Run
from sketchdesk.gui.common.choosers import PHOTO_MIME, choose_files, dropped_photo
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import column
from sketchdesk.gui.search.comparison import Comparison
from sketchdesk.gui.search.draft import Draft, Entry
from sketchdesk.gui.search.filing import Filing
from sketchdesk.gui.search.incoming import Source, from_files, from_mime, offers_images
from sketchdesk.gui.search.query_panel import QueryPanel
from sketchdesk.gui.search.results import Results
from sketchdesk.gui.search.searcher import Searcher
from sketchdesk.gui.search.settings_bar import SettingsBar
from sketchdesk.gui.session import Session


class SearchPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._draft = session, Draft()
        self._run: Run | None = None
        self._queries_begun = 0
        self._searcher, self._query = Searcher(session, self), QueryPanel(session, self._draft)
        self._filing, self._settings = Filing(session, self._asked), SettingsBar(session)
        self._results, self._comparison = Results(session), Comparison(session)
        middle = QWidget()
        middle.setLayout(body := column(self._filing, self._settings, self._results, spacing=6))
        body.setStretch(2, 1)
        parts = [(self._query, 350), (middle, 550), (self._comparison, 330)]
        self.setLayout(column(Splitter("search", parts)))
        self.setAcceptDrops(True)
        # What the results do not need waits until they are on the screen.
        self._afterwards = QTimer(self, singleShot=True, interval=30)
        # Most searches end sooner than this, and dimming their old results would only flicker.
        self._patience = QTimer(self, singleShot=True, interval=50)
        for signal, slot in (
            (self._patience.timeout, self._show_waiting),
            (self._afterwards.timeout, self._catch_up),
            (self._query.changed, self._search),
            (self._query.files_wanted, self._ask_files),
            (self._settings.changed, self._search),
            (self._filing.case_chosen, self._retry),
            (self._filing.case_left, self._follow_case),
            (self._searcher.found, self._show_run),
            (self._searcher.failed, self._show_failure),
            (self._searcher.cancelled, self._show_cancelled),
            (self._results.selected, self._comparison.show_candidate),
            (self._results.again_wanted, self._search_again),
            (self._results.review_wanted, self._review),
            (self._comparison.review_wanted, self._review),
            (self._comparison.example_offered, self.add_photo),
            (session.gallery_changed, self._notice_gallery),
            (session.expunged, self._forget),
            (QShortcut("Ctrl+O", self).activated, self._ask_files),
            (QShortcut("Ctrl+V", self).activated, self._paste),
            (QShortcut("F5", self).activated, self._search_again),
        ):
            signal.connect(slot)
        self._search()

    def open_files(self, paths: Sequence[Path]) -> None:
        """Start a new search. Several files form one query."""
        self._read(from_files(paths), adding=False)

    @Slot(int, bool)
    def add_photo(self, photo: int, unlike: bool = False) -> None:
        gallery = self._session.workspace.gallery
        self._read(lambda: [replace(gallery.tile(photo), unlike=unlike)], adding=True)
        self._results.setFocus()

    def load_query(self, query: Query, case: str) -> None:
        self._queries_begun += 1
        self._settings.show_query(query)
        self._filing.case = case
        self._start(query.tiles, query.mode)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if event.mimeData().hasFormat(PHOTO_MIME) or offers_images(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.setAccepted(not event.mimeData().hasFormat(PHOTO_MIME) or self._over_query(event))

    def dropEvent(self, event: QDropEvent) -> None:
        mime = event.mimeData()
        if not mime.hasFormat(PHOTO_MIME):
            spot = self._query.mapFrom(self, event.position().toPoint())
            self._read(from_mime(mime), adding=self._query.adds_at(spot))
        elif self._over_query(event):
            self.add_photo(dropped_photo(mime))
        # Accepting a proposed move would let a file manager delete the original.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def _over_query(self, event: QDropEvent) -> bool:
        return self._query.rect().contains(self._query.mapFrom(self, event.position().toPoint()))

    @Slot()
    @Slot(bool)
    def _ask_files(self, adding: bool = False) -> None:
        if paths := choose_files(self, "Add to the query" if adding else "Search for a sketch"):
            self._read(from_files(paths), adding=adding)

    @Slot()
    def _paste(self) -> None:
        self._read(from_mime(QGuiApplication.clipboard().mimeData() or QMimeData()), adding=False)

    def _read(self, source: Source, *, adding: bool) -> None:
        self._queries_begun = meant_for = self._queries_begun + (not adding)

        def take(tiles: list[Tile]) -> None:
            if meant_for == self._queries_begun:  # a slow file must not land in a later query
                self._take(tiles, adding=adding)

        key, failed = None if adding else "open", self._query.notice.fail
        self._session.jobs.start(self, lambda _: source(), take, failed=failed, key=key)

    def _take(self, tiles: Sequence[Tile], *, adding: bool) -> None:
        if not adding:
            self._filing.follow_box()  # a drop leaves a typed number unconfirmed
            self._start(tiles, "same")
            return
        try:
            self._draft.add(tiles)
        except InputError as error:
            self._query.notice.fail(str(error))
            return
        self._search()
        self._query.notice.clear()
        self._query.refresh()

    def _start(self, tiles: Sequence[Tile], mode: Mode) -> None:
        self._draft.start(tiles)
        self._query.mode = mode
        self._results.unfollow()
        self._search_again()
        self._query.notice.clear()
        self._query.refresh()
        self._results.setFocus()

    @Slot()
    def _search_again(self) -> None:
        self._searcher.stop()
        self._search()

    @Slot()
    def _retry(self) -> None:
        if self._searcher.asked is None:
            self._search()

    @Slot(bool)
    def _follow_case(self, left: bool) -> None:
        if left:
            self._settings.set_filters_aside()
        else:
            self._settings.restore_filters()
            self._settings.show_active(self._run)

    def _asked(self) -> Query:
        return self._settings.query(self._draft.tiles, self._query.mode)

    @Slot()
    def _search(self) -> None:
        try:
            query = self._asked()
        except InputError as error:
            self._show_failure(str(error))
            return
        if not query.tiles:
            self._withdraw()
            self._results.show_nothing(
                "No search yet",
                "Drop a sketch anywhere on this page. The closest people appear here.",
            )
        elif query != self._searcher.asked:
            self._settings.forget_old_filters()
            self._searcher.start(query, self._filing.case)
            self._run = None
            if not self._patience.isActive():
                self._patience.start()

    @Slot()
    def _show_waiting(self) -> None:
        self._hold(None)
        self._results.show_waiting()
        self._comparison.show_waiting()

    def _hold(self, run: Run | None) -> None:
        self._patience.stop()
        self._run = run
        self._filing.show_run(run, has_query=bool(self._draft.entries))
        self._settings.show_active(run)

    def _withdraw(self) -> None:
        self._searcher.stop()
        self._hold(None)
        self._comparison.clear()
        self._afterwards.start()

    @Slot(object)
    def _show_run(self, run: Run) -> None:
        self._hold(run)
        self._results.show_run(run)
        if not run.candidates:
            self._comparison.clear()
        self._afterwards.start()

    @Slot()
    def _catch_up(self) -> None:
        self._query.picture_entries()
        if self._run:
            self._notice_gallery()
            self._session.cases_changed.emit()

    @Slot(str)
    def _show_failure(self, error: str) -> None:
        self._withdraw()
        self._results.show_failure(error)

    @Slot()
    def _show_cancelled(self) -> None:
        self._withdraw()
        self._results.show_nothing("The search was cancelled", "The query is kept.", again=True)

    @Slot()
    def _review(self) -> None:
        if self._run:
            self._session.review_wanted.emit(self._run.key, self._comparison.rank)

    @Slot()
    def _notice_gallery(self) -> None:
        if self._run:
            if self._session.totals.revision > self._run.gallery_revision:
                self._results.offer_again()
        elif not self._draft.entries:
            self._search()
        elif self._searcher.asked is None and self._results.points_to_gallery():
            self._results.show_nothing("The gallery has changed", "The query is kept.", again=True)

    @Slot()
    def _forget(self) -> None:
        self._withdraw()
        self._results.show_nothing("Someone was expunged", "The results were cleared.", again=True)
        entries, held_back = list(self._draft.entries), self._session.workspace.cases.is_held_back
        self._session.jobs.start(
            self, lambda _: [one for one in entries if held_back(one.tile)], self._drop_entries
        )

    def _drop_entries(self, entries: list[Entry]) -> None:
        self._draft.remove(entries)
        self._query.refresh()
        if not self._draft.entries:
            self._search()
