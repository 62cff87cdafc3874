"""Two aligned faces under one zoom: side by side, overlaid, or wiped."""

from enum import Enum

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt, Signal, Slot
from PySide6.QtGui import (
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QWheelEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from sketchdesk.core.cases.reviews import Annotation
from sketchdesk.gui.common.cards import paint_pill
from sketchdesk.gui.common.keys import ARROWS, bind
from sketchdesk.gui.theme import colour
from sketchdesk.imaging.alignment import HEAD

_FRAME = QSizeF(HEAD.width, HEAD.height)
_GAP, _MOST_ZOOM, _ZOOM_STEP, _PAN_STEP = 8, 8.0, 1.25, 30


class View(Enum):
    SIDE_BY_SIDE = "Side by side"
    OVERLAY = "Overlay"
    WIPE = "Wipe"


class ReviewCanvas(QWidget):
    pointed = Signal(int, float, float)
    """A side, and a spot on its face from 0 to 1."""

    def __init__(self) -> None:
        super().__init__()
        self.view, self.blend = View.SIDE_BY_SIDE, 0.5
        self._faces: list[tuple[QImage | None, str]] = [(None, ""), (None, "")]
        self._zoom, self._centre, self._grip = 1.0, QPointF(0.5, 0.5), QPointF()
        self.pins: list[list[Annotation]] = [[], []]
        self._pointing = False
        self.setAccessibleName("Comparison")
        self.setAccessibleDescription(
            "Plus and minus zoom both faces; Shift and the arrows pan them."
        )
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.OpenHandCursor)
        bind(self, "Return Enter", self._point_at_centre).setContext(
            Qt.ShortcutContext.WidgetShortcut
        )
        self.setMinimumSize(240, 160)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_face(self, side: int, image: QImage | None, missing: str = "") -> None:
        """Side 0 is the sketch's and 1 the candidate's."""
        self._faces[side] = image, missing
        self.update()

    def set_pointing(self, pointing: bool) -> None:
        """Whether a click, or Enter, names a spot."""
        self._pointing = pointing
        self.setCursor(Qt.CursorShape.CrossCursor if pointing else Qt.CursorShape.OpenHandCursor)

    def spot(self, side: int, pin: Annotation) -> QPointF:
        face = self._face_box(self.panes()[side])
        return face.topLeft() + QPointF(pin.x * face.width(), pin.y * face.height())

    def zoom(self, steps: int) -> None:
        self._zoom_by(_ZOOM_STEP**steps, QPointF())

    @Slot()
    def fit(self) -> None:
        self._zoom_by(0, QPointF())

    def panes(self) -> tuple[QRectF, QRectF]:
        """Where each face shows. Zoomed in, a pane grows to fill its room."""
        room = QRectF(self.rect())
        if self.view is View.SIDE_BY_SIDE:
            room.setWidth((room.width() - _GAP) / 2)
        pane = QRectF(QPointF(), self._face_size().boundedTo(room.size()))
        pane.moveCenter(QRectF(self.rect()).center())
        apart = (pane.width() + _GAP) / 2 if self.view is View.SIDE_BY_SIDE else 0
        shift = round(2 * apart)  # whole pixels, so that both faces are sampled alike
        return pane.translated(-apart, 0), pane.translated(shift - apart, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        left, right = self.panes()
        wipe = right.left() + self.blend * right.width()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            self._paint_face(painter, 1, right, right)
            painter.setOpacity(self.blend if self.view is View.OVERLAY else 1)
            shown = QRectF(left)
            if self.view is View.WIPE:
                shown.setRight(wipe)
            self._paint_face(painter, 0, left, shown)
            painter.setClipping(False)
            painter.setOpacity(1)
            painter.setPen(QPen(colour("accent"), 2))
            if self.view is View.WIPE:
                painter.drawLine(QPointF(wipe, right.top()), QPointF(wipe, right.bottom()))
            for side, pins in enumerate(self.pins):
                for pin in pins:
                    self._paint_pin(painter, side, pin)

    def wheelEvent(self, event: QWheelEvent) -> None:
        offsets = (event.position() - pane.center() for pane in self.panes())
        nearest = min(offsets, key=QPointF.manhattanLength)
        self._zoom_by(_ZOOM_STEP ** (event.angleDelta().y() / 120), nearest)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._grip = event.position()
        sides = [side for side, pane in enumerate(self.panes()) if pane.contains(self._grip)]
        if self._pointing and sides:
            self._point(sides[-1], self._grip)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pan(event.position() - self._grip)
        self._grip = event.position()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.fit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if (step := ARROWS.get(Qt.Key(event.key()))) is not None:
            self._pan(step * -_PAN_STEP)
        else:
            super().keyPressEvent(event)

    def _point_at_centre(self) -> None:
        if self._pointing:
            self._point(1, self.panes()[1].center())

    def _point(self, side: int, position: QPointF) -> None:
        share = self._share(position - self._face_box(self.panes()[side]).topLeft())
        self.pointed.emit(side, *(min(max(part, 0.0), 1.0) for part in (share.x(), share.y())))

    def _face_box(self, pane: QRectF) -> QRectF:
        size, centre = self._face_size(), self._in_view()
        corner = pane.center() - QPointF(centre.x() * size.width(), centre.y() * size.height())
        return QRectF(corner, size)

    def _paint_pin(self, painter: QPainter, side: int, pin: Annotation) -> None:
        spot, pane, metrics = self.spot(side, pin), self.panes()[side], self.fontMetrics()
        if pane.contains(spot):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour("accent"), 2))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(spot, 7, 7)
            width = min(metrics.horizontalAdvance(pin.text) + 10, pane.width())
            box = QRectF(
                min(spot.x(), pane.right() - width), spot.y() + 10, width, metrics.height() + 2
            )
            paint_pill(painter, box, pin.text, colour("accent"), colour("on_accent"))

    def _face_size(self) -> QSizeF:
        width = (self.width() - _GAP) / 2 if self.view is View.SIDE_BY_SIDE else self.width()
        return _FRAME * min(width / _FRAME.width(), self.height() / _FRAME.height()) * self._zoom

    def _in_view(self) -> QPointF:
        """The part of the face at a pane's centre, as near the wanted one as leaves no gap."""
        face, pane = self._face_size(), self.panes()[0]
        x, y = pane.width() / face.width() / 2, pane.height() / face.height() / 2
        return QPointF(min(max(self._centre.x(), x), 1 - x), min(max(self._centre.y(), y), 1 - y))

    def _share(self, pixels: QPointF) -> QPointF:
        face = self._face_size()
        return QPointF(pixels.x() / face.width(), pixels.y() / face.height())

    def _pan(self, pixels: QPointF) -> None:
        self._centre = self._in_view() - self._share(pixels)
        self.update()

    def _zoom_by(self, factor: float, offset: QPointF) -> None:
        """What lies at `offset` from a pane's centre stays there."""
        held = self._in_view() + self._share(offset)
        self._zoom = min(max(self._zoom * factor, 1), _MOST_ZOOM)
        self._centre = held - self._share(offset)
        self.update()

    def _paint_face(self, painter: QPainter, side: int, pane: QRectF, shown: QRectF) -> None:
        image, missing = self._faces[side]
        painter.setClipRect(shown)
        if image is None or image.isNull():
            painter.fillRect(pane, colour("well"))
            painter.setPen(colour("muted"))
            painter.drawText(pane, Qt.AlignmentFlag.AlignCenter, missing)
        else:
            painter.drawImage(self._face_box(pane), image)
