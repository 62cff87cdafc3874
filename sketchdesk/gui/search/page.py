"""The Search page: query, results and comparison, from left to right."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, QTimer, Slot
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QDropEvent, QGuiApplication, QShortcut
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Query, Tile
from sketchdesk.gui.common.choosers import (
    IMAGES,
    PHOTO_MIME,
    choose_files,
    dropped_paths,
    dropped_photo,
)
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import column
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.search.actions import Actions
from sketchdesk.gui.search.comparison import CandidatePanel
from sketchdesk.gui.search.filing_bar import FilingBar
from sketchdesk.gui.search.incoming import Source, from_files, from_picture, offers_images
from sketchdesk.gui.search.query_panel import QueryPanel
from sketchdesk.gui.search.results import Results
from sketchdesk.gui.search.searcher import Searcher
from sketchdesk.gui.search.settings_bar import SettingsBar
from sketchdesk.gui.search.state import Filing, SearchState
from sketchdesk.gui.search.video_dialog import VideoDialog
from sketchdesk.gui.session import Session
from sketchdesk.intake.video import SUFFIXES, is_video
from sketchdesk.services.video.video import Video

_KINDS = IMAGES.replace("Images and scans (", f"Images and videos (*{' *'.join(SUFFIXES)} ")


def _tracked(path: Path, progress: Progress) -> Video:
    video = Video(path, progress=progress)
    video.people(progress)
    return video


class SearchPage(QWidget):
    """Lays out the widgets that follow `state`, and takes in images."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._queries_begun, self._frames_join = session, 0, False
        self.state = state = SearchState()
        searcher, self._query = Searcher(session, state, self), QueryPanel(session, state)
        self._filing, settings = FilingBar(session, state), SettingsBar(session, state)
        self._results, comparison = Results(session, state), CandidatePanel(session, state)
        middle, actions = QWidget(), Actions(session, state)
        middle.setLayout(body := column(self._filing, settings, self._results, actions, spacing=6))
        body.setStretch(2, 1)
        self.setLayout(
            column(Splitter("search", [(self._query, 350), (middle, 550), (comparison, 330)]))
        )
        self.setAcceptDrops(True)
        # What the results do not need waits until they are on the screen.
        self._afterwards = QTimer(self, singleShot=True, interval=30)
        for signal, slot in (
            (self._afterwards.timeout, self._catch_up),
            (self._query.files_wanted, self._ask_files),
            (self._query.frames_wanted, self._ask_other_frames),
            (self._results.again_wanted, searcher.search_again),
            (self._results.review_wanted, self._review),
            (comparison.review_wanted, self._review),
            (comparison.example_offered, self.add_photo),
            (actions.person_named, searcher.compare),
            (session.case_chosen, self._choose_case),
            (QShortcut("Ctrl+O", self).activated, self._ask_files),
            (QShortcut("Ctrl+V", self).activated, self._paste),
            (QShortcut("F5", self).activated, searcher.search_again),
        ):
            signal.connect(slot)
        state.result_changed.connect(self._afterwards.start)
        state.query_begun.connect(self._results.setFocus)
        state.begin(())

    def open_files(self, paths: Sequence[Path]) -> None:
        """Start a new search. Several files form one query."""
        self._open(paths, adding=False)

    @Slot(int, bool)
    def add_photo(self, photo: int, unlike: bool = False) -> None:
        gallery = self._session.workspace.gallery
        self._read(lambda: [replace(gallery.tile(photo), unlike=unlike)], adding=True)
        self._results.setFocus()

    def load_query(self, query: Query, case: str, sought: str = "") -> None:
        self._queries_begun += 1
        self.state.load(query, Filing(case, sought))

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
            self._receive(mime, adding=self._query.adds_at(spot))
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
        title = "Add to the query" if adding else "Search with a sketch, a photo or a video"
        if paths := choose_files(self, title, _KINDS):
            self._open(paths, adding=adding)

    @Slot()
    def _paste(self) -> None:
        self._receive(QGuiApplication.clipboard().mimeData() or QMimeData(), adding=False)

    def _receive(self, mime: QMimeData, *, adding: bool) -> None:
        """A file is preferred to its picture: it is the untouched original."""
        if paths := dropped_paths(mime):
            self._open(paths, adding=adding)
        else:
            self._read(from_picture(mime), adding=adding)

    def _open(self, paths: Sequence[Path], *, adding: bool) -> None:
        if not any(map(is_video, paths)):
            self._read(from_files(paths), adding=adding)
        elif paths[1:]:
            self._query.notice.fail("open a video on its own; you can add more images afterwards")
        else:
            self._session.jobs.start(
                self,
                partial(_tracked, paths[0]),
                partial(self._ask_frames, adding=adding),
                failed=self._query.notice.fail,
                lane=Lane.BULK,
                title=f"Finding faces in {paths[0].name}",
                key="open",
            )

    def _ask_frames(self, video: Video, *, adding: bool) -> None:
        self.state.video, self._frames_join = video, adding
        dialog = VideoDialog(self, self._session, video)
        dialog.chosen.connect(self._take_frames)
        dialog.open()

    @Slot()
    def _ask_other_frames(self) -> None:
        if self.state.video:
            others = any(not image.tile.frame for image in self.state.images)
            self._ask_frames(self.state.video, adding=others)

    @Slot(object)
    def _take_frames(self, tiles: list[Tile]) -> None:
        self._read(lambda: tiles, adding=self._frames_join)

    def _read(self, source: Source, *, adding: bool) -> None:
        self._queries_begun = meant_for = self._queries_begun + (not adding)

        def take(tiles: list[Tile]) -> None:
            if meant_for == self._queries_begun:  # a slow file must not land in a later query
                self._take(tiles, adding=adding)

        key, failed = None if adding else "open", self._query.notice.fail
        self._session.jobs.start(self, lambda _: source(), take, failed=failed, key=key)

    def _take(self, tiles: Sequence[Tile], *, adding: bool) -> None:
        self._filing.read_boxes()  # a drop leaves a typed number unconfirmed
        try:
            (self.state.add if adding else self.state.begin)(tiles)
        except InputError as error:
            self._query.notice.fail(str(error))

    @Slot(str)
    def _choose_case(self, case: str) -> None:
        if case != self.state.chosen.case:
            self.state.choose(Filing(case))

    @Slot()
    def _catch_up(self) -> None:
        if not self.state.searching:
            self._query.picture_images()
        if self.state.answer:
            self._session.cases_changed.emit()

    @Slot()
    def _review(self) -> None:
        if self.state.answer and self.state.candidate:
            self._session.review_wanted.emit(self.state.answer.key, self.state.candidate.rank)
