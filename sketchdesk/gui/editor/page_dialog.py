"""Mark the corners of a page that was photographed at a slant."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from PySide6.QtCore import Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.edits import Edits
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Landmarks
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.widgets import button, label
from sketchdesk.gui.editor.canvas import EditorCanvas
from sketchdesk.gui.editor.preview import landmarks
from sketchdesk.gui.editor.viewport import pyramid
from sketchdesk.gui.session import Session
from sketchdesk.imaging.pages import checked_corners, find_page

_INSET = np.array([(0.1, 0.1), (0.9, 0.1), (0.9, 0.9), (0.1, 0.9)])


class PageDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        original: Pixels,
        edits: Edits,
        chosen: Callable[[Edits], None],
    ) -> None:
        super().__init__(parent, session, "Straighten the page", "Straighten")
        self._edits, self._chosen, self._shape = edits, chosen, original.shape
        self._canvas = EditorCanvas()
        self._canvas.setAccessibleDescription("1 to 4 choose a corner, and the arrow keys move it")
        hint = "Drag the four points onto the page's corners."
        if edits.points or edits.crop or edits.strokes:
            hint += " Your points, crop and drawn lines will be cleared."
        if edits.page:
            self.extra.addWidget(button("Use the whole picture", self._use_whole))
        self.fill(label(hint, "muted"), self._canvas)
        self.go.setEnabled(False)
        self.resize(720, 640)
        session.jobs.start(self, lambda _: (pyramid(original), find_page(original)), self._take)

    def _take(self, found: tuple[list[QImage], Points | None]) -> None:
        self._canvas.levels, corners = found
        corners = _INSET * self._shape[1::-1] if corners is None else corners
        given = self._edits.page
        self._canvas.show_points(
            given if isinstance(given, tuple) else landmarks(corners), "adjust"
        )
        self._canvas.setFocus()
        self.go.setEnabled(True)

    @Slot()
    def act(self) -> None:
        try:
            corners = checked_corners(np.array(self._canvas.points()), self._shape)
        except InputError as error:
            self.fail(str(error))
        else:
            self._choose(landmarks(corners.astype(float).round(1)))

    @Slot()
    def _use_whole(self) -> None:
        self._choose(None)

    def _choose(self, page: Landmarks | None) -> None:
        self.accept()
        if page != self._edits.page:  # positions on the old page mean nothing on the new
            self._chosen(replace(self._edits, page=page, points=None, crop=None, strokes=()))
