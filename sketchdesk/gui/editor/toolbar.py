"""Turning, mirroring and the choice of tool."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QSlider, QWidget

from sketchdesk.core.edits import Edits
from sketchdesk.gui.common.widgets import column, label, row
from sketchdesk.gui.editor.canvas import EditorCanvas, Tool
from sketchdesk.gui.editor.history import EditHistory
from sketchdesk.gui.editor.tools import toggle, tool
from sketchdesk.imaging.alignment import HEAD

_TOOLS: dict[Tool, str] = {
    "crop": "Crop",
    "place": "Place the points by hand",
    "hide": "Brush: leave out",
    "show": "Brush: bring back",
    "draw": "Draw",
    "rub": "Rub out",
}
_RETOUCH_HINT = "Erase glasses or a beard, draw, reshape, change the age, or straighten a page"


class FramedCanvas(QWidget):
    """A canvas between its two rows of buttons."""

    changed = Signal(object)
    tool_chosen = Signal(str)
    stepped = Signal(int)
    retouch_wanted = Signal()

    def __init__(self, canvas: EditorCanvas, *, for_query: bool, retouching: bool) -> None:
        super().__init__()
        self._canvas, self._edits = canvas, Edits()
        self._mirror = toggle("Mirror", self._flip, "mirror")
        self._tools = {name: toggle(title, self._choose, name) for name, title in _TOOLS.items()}
        self._retouch = tool("Retouch…", self.retouch_wanted.emit, hint=_RETOUCH_HINT)
        self._retouch.setAccessibleName("Retouch")
        self._undo = tool("Undo", self.undo, "undo", "Undo (Ctrl+Z)")
        self._redo = tool("Redo", self.redo, "redo", "Redo (Ctrl+Shift+Z)")
        self._reset = tool("Reset", self._start_over, hint="Take back every correction")
        self._reset.setAutoRaise(True)
        self._tilt = QSlider(Qt.Orientation.Horizontal)
        self._tilt.setRange(-44, 44)
        self._tilt.setTracking(False)
        self._tilt.setAccessibleName("Tilt in degrees")
        self._tilt.sliderMoved.connect(self._tilting)
        self._tilt.valueChanged.connect(self._tilted)
        self._angle = label(role="muted")
        self._angle.setMinimumWidth(self.fontMetrics().horizontalAdvance("Tilt -44° "))
        above = row(
            tool("Turn left", self._turn_left, "turn-left"),
            tool("Turn right", self._turn_right, "turn-right"),
            self._mirror, *self._tools.values(), None, self._undo, self._redo,
            spacing=1,
        )  # fmt: skip
        below = row(
            self._angle,
            self._tilt,
            tool("Zoom out", canvas.zoom_out, "zoom-out"),
            tool("Zoom in", canvas.zoom_in, "zoom-in"),
            tool("Fit the image", canvas.fit, "fit"),
            self._reset,
            self._retouch,
            spacing=1,
        )
        self.setLayout(column(above, canvas, below, spacing=2))
        self._mirror.setVisible(for_query)
        self._retouch.setVisible(for_query and not retouching)
        for name, widget in self._tools.items():
            widget.setVisible(
                retouching if name in ("draw", "rub") else for_query or name == "place"
            )

    def show_state(self, history: EditHistory) -> None:
        self._edits = edits = history.edits
        self._mirror.setChecked(edits.mirrored)
        for name, widget in self._tools.items():
            widget.setChecked(self._canvas.tool == name)
        self._undo.setEnabled(history.can_step(-1))
        self._redo.setEnabled(history.can_step(1))
        self._reset.setEnabled(edits != Edits())
        self._angle.setText(f"Tilt {self._shown_tilt()}°")
        if not self._tilt.isSliderDown():
            self._tilt.blockSignals(True)
            self._tilt.setValue(self._shown_tilt())
            self._tilt.blockSignals(False)

    @Slot()
    def undo(self) -> None:
        self.stepped.emit(-1)

    @Slot()
    def redo(self) -> None:
        self.stepped.emit(1)

    def _sense(self) -> int:
        """In a mirror, a clockwise turn looks anticlockwise."""
        return -1 if self._edits.mirrored else 1

    def _shown_tilt(self) -> int:
        return round((self._edits.rotation + 45) % 90 - 45) * self._sense()

    def _turned(self, degrees: float) -> Edits:
        return replace(self._edits, rotation=(self._edits.rotation + degrees * self._sense()) % 360)

    @Slot()
    def _choose(self) -> None:
        chosen = next(name for name, widget in self._tools.items() if widget is self.sender())
        self.tool_chosen.emit("adjust" if self._canvas.tool == chosen else chosen)
        self._canvas.setFocus()

    @Slot()
    def _turn_left(self) -> None:
        self.changed.emit(self._turned(-90))

    @Slot()
    def _turn_right(self) -> None:
        self.changed.emit(self._turned(90))

    @Slot(int)
    def _tilting(self, degrees: int) -> None:
        self._angle.setText(f"Tilt {degrees}°")
        self._canvas.show_edits(self._turned(degrees - self._shown_tilt()))

    @Slot(int)
    def _tilted(self, degrees: int) -> None:
        self.changed.emit(self._turned(degrees - self._shown_tilt()))

    @Slot()
    def _flip(self) -> None:
        edits = self._edits
        brush, uncovered = (
            tuple((HEAD.width - 1 - x, y, radius) for x, y, radius in discs)
            for discs in (edits.brush, edits.uncovered)
        )
        self.changed.emit(
            replace(edits, mirrored=not edits.mirrored, brush=brush, uncovered=uncovered)
        )

    @Slot()
    def _start_over(self) -> None:
        self._canvas.fit()
        self.changed.emit(Edits())
