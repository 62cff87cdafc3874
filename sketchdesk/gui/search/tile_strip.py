"""The query's images in a row."""

from PySide6.QtCore import QRectF, QSize, Qt, Slot
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
)

from sketchdesk.core.queries import Tile
from sketchdesk.gui.common.card_grid import Index
from sketchdesk.gui.common.keys import on_delete
from sketchdesk.gui.common.pictures import paint_picture, to_image
from sketchdesk.gui.common.widgets import tip
from sketchdesk.gui.search.state import SearchState
from sketchdesk.gui.theme import colour

_CELL = QSize(50, 56)
_HINT = "Drop here to combine"


def _use(tile: Tile) -> str:
    if not tile.enabled:
        return "off"
    weight = "" if tile.weight == 1 else f"×{tile.weight:g}"
    return f"not {weight}".strip() if tile.unlike else weight


class _Painter(QStyledItemDelegate):
    def __init__(self, state: SearchState, parent: QListWidget) -> None:
        super().__init__(parent)
        self._state = state

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return _CELL

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if index.row() >= len(self._state.images):
            return
        image, cell = self._state.images[index.row()], QRectF(option.rect)
        box = cell.adjusted(4, 3, -4, -3)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setOpacity(1 if image.tile.enabled else 0.35)
        paint_picture(painter, box, to_image(image.face), "?" if image.pictured else "")
        painter.setOpacity(1)
        line = painter.fontMetrics().height()
        number = QRectF(box.left(), box.top(), line, line)
        foot = QRectF(box.left(), box.bottom() - line, box.width(), line)
        for spot, text in ((number, str(index.row() + 1)), (foot, _use(image.tile))):
            if text:
                against = spot is foot and image.tile.unlike and image.tile.enabled
                painter.fillRect(spot, QColor("#b3261e") if against else QColor(20, 28, 40, 215))
                painter.setPen(QColor("white"))
                painter.drawText(spot, Qt.AlignmentFlag.AlignCenter, text)
        if index.row() == self._state.place:
            focused = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(QPen(colour("accent"), 3 if focused else 1.5))
            painter.drawRoundedRect(cell.adjusted(2, 1.5, -2, -1.5), 5, 5)
        painter.restore()


class TileStrip(QListWidget):
    def __init__(self, state: SearchState) -> None:
        super().__init__()
        self._state = state
        self._listed: list[Tile] = []
        self.setAccessibleName("Images of the query")
        self.setProperty("role", "cards")
        self.setFlow(self.Flow.LeftToRight)
        self.setItemDelegate(_Painter(state, self))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_CELL.height() + 11)
        on_delete(self, self._remove, "Del Backspace")
        self.currentRowChanged.connect(self._select)
        state.images_changed.connect(self._follow)

    def _follow(self) -> None:
        self.viewport().update()
        self.blockSignals(True)
        if (tiles := [image.tile for image in self._state.images]) != self._listed:
            self._listed = tiles
            self.clear()
            for number, tile in enumerate(tiles, 1):
                item = QListWidgetItem(f"{number}. {tile.short_name} {_use(tile)}".strip(), self)
                item.setToolTip(
                    tip(f"{tile.name}, {tile.frame.in_words()}" if tile.frame else tile.name)
                )
        self.setCurrentRow(self._state.place)
        self.blockSignals(False)

    @Slot(int)
    def _select(self, place: int) -> None:
        if place >= 0:
            self._state.select_image(place)

    @Slot()
    def _remove(self) -> None:
        self._state.remove_current()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        free = QRectF(0, 3, self.width() - 1, self.viewport().height() - 6)
        free.setLeft(self.count() * _CELL.width() + 3)
        if free.width() > self.fontMetrics().horizontalAdvance(f" {_HINT} "):
            with QPainter(self.viewport()) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(colour("line"), 1.5, Qt.PenStyle.DashLine))
                painter.drawRoundedRect(free, 5, 5)
                painter.setPen(colour("muted"))
                painter.drawText(free, Qt.AlignmentFlag.AlignCenter, _HINT)
