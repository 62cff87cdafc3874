"""The aligned face, and the parts of it that do not count."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QSize, Qt, Signal, Slot
from PySide6.QtGui import QMouseEvent, QPainter, QPainterPath, QPaintEvent, QTransform
from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QWidget

from sketchdesk.core.edits import REGIONS, WORN, Edits
from sketchdesk.gui.common.pictures import PictureView
from sketchdesk.gui.common.widgets import column, label, named, row
from sketchdesk.gui.editor.hatching import brushed, hatch, left_out
from sketchdesk.gui.editor.tools import toggle, tool
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.parsing import ParsedFace

_BRUSH_RADIUS = 9.0


class AlignedFace(PictureView):
    """What does not count is hatched. If `brushable`, dragging over it marks more."""

    brushed = Signal(object)

    def __init__(self, *, brushable: bool) -> None:
        super().__init__("Aligned face")
        self._brushable, self._edits = brushable, Edits()
        self._parsed: ParsedFace | None = None
        self._stroke: list[QPointF] = []
        self._hidden = QPainterPath()
        self.setFixedSize(QSize(HEAD.width, HEAD.height) * 0.8)
        if brushable:
            self.setCursor(Qt.CursorShape.CrossCursor)
            self.setToolTip("The face as it is compared. Hatched parts do not count.")

    def show_edits(self, edits: Edits, parsed: ParsedFace | None) -> None:
        """A stroke that is being drawn goes on, on top of them."""
        self._edits, self._parsed = edits, parsed
        self._hidden = left_out(self._with_stroke(), parsed)
        self.update()

    def drop_stroke(self) -> None:
        self._stroke = []

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._brushable and self.image and event.button() == Qt.MouseButton.LeftButton:
            self._extend(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            self._extend(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            edits, self._stroke = self._with_stroke(), []
            self.brushed.emit(edits)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.image:
            scale = self.width() / HEAD.width
            with QPainter(self) as painter:
                view = QTransform.fromScale(scale, scale).translate(0.5, 0.5)
                hatch(painter, view.map(self._hidden))

    def _extend(self, event: QMouseEvent) -> None:
        self._stroke.append(event.position() * HEAD.width / self.width())
        self.show_edits(self._edits, self._parsed)

    def _with_stroke(self) -> Edits:
        return brushed(self._edits, self._stroke, _BRUSH_RADIUS, hide=True)


class RegionToggles(QWidget):
    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._edits, grid = Edits(), QGridLayout()
        grid.setSpacing(2)
        self._toggles = {name: toggle(name.capitalize(), self._toggled) for name in WORN + REGIONS}
        for index, (name, widget) in enumerate(self._toggles.items()):
            named(widget, f"Leave out the {name}").setToolTip(f"Leave out the {name}")
            widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
            grid.addWidget(widget, *divmod(index, 3))
        self._automatic = named(QCheckBox("Auto"), "Leave out hidden parts automatically")
        self._automatic.setToolTip("Find headwear, sunglasses and masks, and leave them out")
        self._automatic.clicked.connect(self._toggled)
        self._all = tool("Use all", self._use_all, hint="Take back the parts that you left out")
        invert = tool("Invert", self._invert, hint="Use only the marked regions")
        caption = row(label("Leave out", "muted"), None, self._automatic)
        self.setLayout(column(caption, grid, row(invert, self._all, None, spacing=2), spacing=2))

    def show_edits(self, edits: Edits) -> None:
        self._edits = edits
        self._all.setEnabled(bool(edits.covered or edits.brush))
        self._automatic.setChecked(edits.auto_hide)
        for name, widget in self._toggles.items():
            font = widget.font()
            font.setStrikeOut(name in edits.covered)
            widget.setFont(font)
            widget.setChecked(name in edits.covered)

    @Slot()
    def _toggled(self) -> None:
        covered = tuple(name for name, widget in self._toggles.items() if widget.isChecked())
        automatic = self._automatic.isChecked()
        self.changed.emit(replace(self._edits, covered=covered, auto_hide=automatic))

    @Slot()
    def _invert(self) -> None:
        was = self._edits.covered
        covered = (
            *(one for one in WORN if one in was),
            *(one for one in REGIONS if one not in was),
        )
        self.changed.emit(replace(self._edits, covered=covered))

    @Slot()
    def _use_all(self) -> None:
        self.changed.emit(replace(self._edits, covered=(), brush=()))
