"""The left of the page: the query's images, and the crop panel for the current one."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPoint, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import MODES, Kind, Mode, Tile
from sketchdesk.gui.common.fields import choice, choose
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, label, row
from sketchdesk.gui.editor.face_editor import FaceEditor
from sketchdesk.gui.search.draft import Draft, Entry
from sketchdesk.gui.search.tile_controls import TileControls
from sketchdesk.gui.search.tile_strip import TileStrip
from sketchdesk.gui.session import Session
from sketchdesk.services.faces.probes import examine


def _face_and_guess(tile: Tile, _: Progress) -> tuple[QImage | None, Kind | None]:
    """The search reports what is wrong with an image, so this need not."""
    try:
        examined = examine(replace(tile, kind=None))
        return to_image(examined.aligned(0.6)), examined.kind()
    except InputError:
        return None, None


class QueryPanel(QFrame):
    changed = Signal()
    files_wanted = Signal(bool)
    """True to add them to the query, False to start a new one."""

    def __init__(self, session: Session, draft: Draft) -> None:
        super().__init__()
        self._jobs, self._draft = session.jobs, draft
        self._loaded: Entry | None = None
        self.notice = Notice()
        self._strip, self._controls = TileStrip(draft), TileControls()
        self._editor = FaceEditor(session, for_query=True)
        self._mode = choice("What the images show", MODES, self._tell)
        self._add = button("Add…", self._ask_more)
        self._add.setToolTip("Combine another sketch or photo with this query, or drop it here")
        self._new = button("New…", self._ask_new)
        self._new.setToolTip("Start a new search (Ctrl+O)")
        self._heading = label("Query", "heading")
        filled = QWidget()
        body = column(row(self._strip, self._add), self._controls, self._editor, spacing=4)
        body.setStretch(2, 1)
        filled.setLayout(body)
        self._stack = QStackedWidget()
        self._stack.addWidget(
            EmptyState(
                "Drop a sketch here",
                "Or paste one with Ctrl+V. Photos work too.\n\n"
                "Images dropped together form one query.",
                button("Open…", self._ask_new, "primary"),
            )
        )
        self._stack.addWidget(filled)
        self.setProperty("role", "panel")
        top = row(self._heading, self._mode, None, self._new)
        self.setLayout(column(top, self.notice, self._stack, margin=10, spacing=6))
        self._strip.currentRowChanged.connect(self._select)
        self._strip.removal_wanted.connect(self._remove)
        self._controls.removal_wanted.connect(self._remove)
        self._controls.changed.connect(self._take_controls)
        self._editor.edited.connect(self._take_edits)
        self.refresh()

    @property
    def mode(self) -> Mode:
        mode: Mode = self._mode.currentData()
        return mode

    @mode.setter
    def mode(self, mode: Mode) -> None:
        choose(self._mode, mode)

    def adds_at(self, spot: QPoint) -> bool:
        """Whether an image dropped here joins the query."""
        band = self._strip.geometry().united(self._add.geometry())
        return self._strip.isVisible() and band.contains(self._stack.mapFrom(self, spot))

    def refresh(self) -> None:
        entry, several = self._draft.current, len(self._draft.entries) > 1
        self._stack.setCurrentIndex(entry is not None)
        self._new.setVisible(entry is not None)
        self._mode.setVisible(several)
        self._heading.setVisible(not several)
        self._strip.refresh()
        self._show_current()

    def picture_entries(self) -> None:
        for entry in self._draft.entries:
            if not entry.pictured:
                work = partial(_face_and_guess, entry.tile)
                self._jobs.start(self, work, partial(self._take_face, entry), key=entry)

    def _take_face(self, entry: Entry, found: tuple[QImage | None, Kind | None]) -> None:
        (entry.face, entry.guess), entry.pictured = found, True
        self._strip.viewport().update()
        if entry is self._draft.current:
            self._controls.show_guess(entry.guess)

    def _show_current(self) -> None:
        entry = self._draft.current
        if entry:
            self._controls.show_entry(entry, alone=len(self._draft.entries) == 1)
        if entry is not self._loaded:
            self._loaded = entry
            if entry:
                self._editor.load(entry.tile, entry.history)
            else:
                self._editor.clear()

    @Slot(int)
    def _select(self, place: int) -> None:
        if place >= 0:
            self._draft.place = place
            self._show_current()

    @Slot()
    def _remove(self) -> None:
        if entry := self._draft.current:
            self._draft.remove([entry])
            self.refresh()
            self.changed.emit()

    @Slot()
    def _take_controls(self) -> None:
        if entry := self._draft.current:
            entry.tile = self._controls.applied_to(entry.tile)
            self._strip.refresh()
            self.changed.emit()

    @Slot(object)
    def _take_edits(self, tile: Tile) -> None:
        if entry := self._draft.current:
            self._jobs.drop(self, entry)
            entry.tile, entry.pictured = replace(entry.tile, edits=tile.edits), False
            self.changed.emit()

    @Slot()
    def _tell(self) -> None:
        self.changed.emit()

    @Slot()
    def _ask_new(self) -> None:
        self.files_wanted.emit(False)

    @Slot()
    def _ask_more(self) -> None:
        self.files_wanted.emit(True)
