"""The left of the page: the query's images, and the crop panel for the current one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Signal, Slot
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import MODES, Kind, Tile
from sketchdesk.gui.common.fields import choice, choose
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, label, row
from sketchdesk.gui.editor.face_editor import FaceEditor
from sketchdesk.gui.search.state import QueryImage, SearchState
from sketchdesk.gui.search.tile_controls import TileControls
from sketchdesk.gui.search.tile_strip import TileStrip
from sketchdesk.gui.session import Session
from sketchdesk.services.faces.probes import examine


def _face_and_guess(tile: Tile, _: Progress) -> tuple[Pixels | None, Kind | None]:
    """The search reports what is wrong with an image, so this need not."""
    try:
        examined = examine(replace(tile, kind=None))
        return examined.aligned(0.6), examined.kind()
    except InputError:
        return None, None


class QueryPanel(QFrame):
    frames_wanted = Signal()
    files_wanted = Signal(bool)
    """True to add them to the query, False to start a new one."""

    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._jobs, self._state = session.jobs, state
        self._loaded: QueryImage | None = None
        self.notice = Notice()
        self._strip, self._controls = TileStrip(state), TileControls(session, state)
        self._editor = FaceEditor(session, for_query=True)
        self._mode = choice("What the images show", MODES, self._take_mode)
        self._add = button("Add…", self._ask_more)
        self._add.setToolTip("Combine another sketch or photo with this query, or drop it here")
        self._new = button("New…", self._ask_new)
        self._new.setToolTip("Start a new search (Ctrl+O)")
        self._frames = button("Choose other frames of the video…", self._ask_frames)
        self._heading = label("Query", "heading")
        filled = QWidget()
        body = column(
            row(self._strip, self._add), self._controls, self._editor, self._frames, spacing=4
        )
        body.setStretch(2, 1)
        filled.setLayout(body)
        self._stack = QStackedWidget()
        self._stack.addWidget(
            EmptyState(
                "Drop a sketch here",
                "Or paste one with Ctrl+V. Photos and videos work too.\n\n"
                "Images dropped together form one query.",
                button("Open…", self._ask_new, "primary"),
            )
        )
        self._stack.addWidget(filled)
        self.setProperty("role", "panel")
        top = row(self._heading, self._mode, None, self._new)
        self.setLayout(column(top, self.notice, self._stack, margin=10, spacing=6))
        self._editor.edited.connect(self._take_edits)
        state.query_changed.connect(self.notice.clear)
        state.images_changed.connect(self._follow)

    def adds_at(self, spot: QPoint) -> bool:
        """Whether an image dropped here joins the query."""
        band = self._strip.geometry().united(self._add.geometry())
        return self._strip.isVisible() and band.contains(self._stack.mapFrom(self, spot))

    def picture_images(self) -> None:
        for image in self._state.images:
            if not image.pictured:
                work = partial(_face_and_guess, image.tile)
                self._jobs.start(self, work, partial(self._take_face, image), key=image)

    def _take_face(self, image: QueryImage, found: tuple[Pixels | None, Kind | None]) -> None:
        self._state.picture(image, *found)

    def _follow(self) -> None:
        image, several = self._state.current, len(self._state.images) > 1
        self._stack.setCurrentIndex(image is not None)
        self._new.setVisible(image is not None)
        self._mode.setVisible(several)
        self._heading.setVisible(not several)
        video, frame = self._state.video, image.tile.frame if image else None
        self._frames.setVisible(bool(video and frame and frame.sha256 == video.sha256))
        choose(self._mode, self._state.settings.mode)
        if image is not self._loaded:
            self._loaded = image
            if image:
                self._editor.load(image.tile, image.history)
            else:
                self._editor.clear()

    @Slot(object)
    def _take_edits(self, tile: Tile) -> None:
        self._jobs.drop(self, self._state.current)
        self._state.change_image(edits=tile.edits)

    @Slot()
    def _take_mode(self) -> None:
        self._state.change_settings(mode=self._mode.currentData())

    @Slot()
    def _ask_frames(self) -> None:
        self.frames_wanted.emit()

    @Slot()
    def _ask_new(self) -> None:
        self.files_wanted.emit(False)

    @Slot()
    def _ask_more(self) -> None:
        self.files_wanted.emit(True)
