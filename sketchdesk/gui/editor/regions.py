"""The aligned face, and the parts of it that the witness is unsure of."""

from dataclasses import replace

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal, Slot
from PySide6.QtGui import QBitmap, QBrush, QColor, QMouseEvent, QPainter, QPaintEvent, QRegion
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from sketchdesk.core.edits import REGIONS, Edits
from sketchdesk.gui.common.pictures import Picture, to_image
from sketchdesk.gui.common.widgets import column, label
from sketchdesk.gui.editor.tools import toggle, tool
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.matching.features.regions import keep_mask

_BRUSH_RADIUS = 9.0


class AlignedFace(Picture):
    """What does not count is hatched. If `brushable`, dragging over it marks more."""

    brushed = Signal(object)

    def __init__(self, *, brushable: bool) -> None:
        super().__init__("Aligned face")
        self._brushable, self._edits = brushable, Edits()
        self._stroke: list[QPointF] = []
        self._covered = QRegion()
        self.setFixedSize(QSize(HEAD.width, HEAD.height) * 0.8)
        if brushable:
            self.setCursor(Qt.CursorShape.CrossCursor)
            self.setToolTip("The face as it is compared. Drag over a part to leave it out.")

    def show_edits(self, edits: Edits) -> None:
        """A stroke that is being drawn goes on, on top of them."""
        self._edits, self._covered = edits, QRegion()
        if (shown := self._with_stroke()).covered or shown.brush:
            mask = to_image((keep_mask(shown) * 255).astype("uint8")).scaled(self.size())
            self._covered = QRegion(QBitmap.fromImage(mask))
        self.update()

    def drop_stroke(self) -> None:
        self._stroke = []

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self._brushable and self.image and event.button() == Qt.MouseButton.LeftButton:
            self._dab([event.position() * HEAD.width / self.width()])

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            line = QLineF(self._stroke[-1], event.position() * HEAD.width / self.width())
            steps = int(line.length() / (_BRUSH_RADIUS / 2))
            self._dab([line.pointAt(step / steps) for step in range(1, steps + 1)])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._stroke:
            edits, self._stroke = self._with_stroke(), []
            self.brushed.emit(edits)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.image and not self._covered.isEmpty():
            with QPainter(self) as painter:
                painter.setClipRegion(self._covered)
                painter.fillRect(QRectF(self.rect()), QColor(30, 38, 52, 165))
                painter.fillRect(self.rect(), QBrush(QColor("#ffb020"), Qt.BrushStyle.BDiagPattern))

    def _dab(self, spots: list[QPointF]) -> None:
        self._stroke += spots
        self.show_edits(self._edits)

    def _with_stroke(self) -> Edits:
        discs = ((round(one.x(), 1), round(one.y(), 1), _BRUSH_RADIUS) for one in self._stroke)
        return replace(self._edits, brush=(*self._edits.brush, *discs))


class RegionToggles(QWidget):
    changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._edits, grid = Edits(), QGridLayout()
        grid.setSpacing(4)
        self._toggles = {name: toggle(name.capitalize(), self._toggled) for name in REGIONS}
        for index, (name, widget) in enumerate(self._toggles.items()):
            widget.setAccessibleName(f"Leave out the {name}")
            widget.setToolTip(f"Leave out the {name}")
            grid.addWidget(widget, *divmod(index, 3))
        self._all = tool("Use all", self._use_all, hint="Let the whole face count again")
        invert = tool("Invert", self._invert, hint="Use only the marked regions")
        grid.addWidget(invert, 2, 0)
        grid.addWidget(self._all, 2, 1, 1, 2)
        for widget in (*self._toggles.values(), invert, self._all):
            widget.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        caption = label(
            "Unsure or covered? Mark a part, or brush it, to leave it out.", "muted", wrap=True
        )
        self.setLayout(column(caption, None, grid, spacing=2))

    def show_edits(self, edits: Edits) -> None:
        self._edits = edits
        self._all.setEnabled(bool(edits.covered or edits.brush))
        for name, widget in self._toggles.items():
            font = widget.font()
            font.setStrikeOut(name in edits.covered)
            widget.setFont(font)
            widget.setChecked(name in edits.covered)

    @Slot()
    def _toggled(self) -> None:
        covered = tuple(name for name, widget in self._toggles.items() if widget.isChecked())
        self.changed.emit(replace(self._edits, covered=covered))

    @Slot()
    def _invert(self) -> None:
        covered = tuple(name for name in REGIONS if name not in self._edits.covered)
        self.changed.emit(replace(self._edits, covered=covered))

    @Slot()
    def _use_all(self) -> None:
        self.changed.emit(replace(self._edits, covered=(), brush=()))
