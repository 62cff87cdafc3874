"""An image that can be zoomed and panned, shown turned and mirrored."""

import math

import cv2
from PySide6.QtCore import QPointF, QRectF, Qt, Slot
from PySide6.QtGui import QImage, QPainter, QPen, QTransform, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.edits import Edits
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.theme import colour

_ZOOM_STEP, _MOST_ZOOM = 1.3, 40
_SMALL_FACE, _CLEAR_FACE = 0.3, 0.6
"""Shares of the view's shorter side."""


def pyramid(pixels: Pixels) -> list[QImage]:
    """The image and its halves: pencil lines break up if they shrink in one step."""
    levels = [to_image(pixels)]
    while max(pixels.shape[:2]) > 400 and min(pixels.shape[:2]) > 1:
        half = pixels.shape[1] // 2, pixels.shape[0] // 2
        pixels = cv2.resize(pixels, half, interpolation=cv2.INTER_AREA)
        levels.append(to_image(pixels))
    return levels


class Viewport(QWidget):
    """Positions are in the original's pixels, with the centre of the first one at 0, 0."""

    def __init__(self) -> None:
        super().__init__()
        self.edits = Edits()
        self.levels: list[QImage] = []
        self._upright = 0
        self._zoom, self._shift = 1.0, QPointF()
        self.setMinimumSize(160, 120)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_edits(self, edits: Edits) -> None:
        if edits.crop != self.edits.crop:
            self.fit()
        self.edits = edits
        self.update()

    def clear(self) -> None:
        self.levels, self._upright = [], 0
        self.fit()

    def turn_upright(self, downwards: QPointF) -> None:
        """To the nearest quarter turn. Only the view turns: this is no edit."""
        angle = math.degrees(math.atan2(downwards.x(), downwards.y()))
        self._upright = 90 * round((angle - self.edits.rotation) / 90)
        self.update()

    def enlarge_if_small(self, face: QRectF) -> None:
        share = self.to_view().mapRect(face).width() / min(self.width(), self.height())
        if 0 < share < _SMALL_FACE:
            self._zoom = min(self._zoom * _CLEAR_FACE / share, _MOST_ZOOM)
            self._shift = self.inside(face.center()) - self.bounds().center()
            self.update()

    def bounds(self) -> QRectF:
        """The part of the image that is shown."""
        left, top, right, bottom = self.edits.crop or (0, 0, *self._size())
        return QRectF(left - 0.5, top - 0.5, right - left, bottom - top)

    def to_view(self) -> QTransform:
        degrees = self.edits.rotation + self._upright
        turn = QTransform.fromScale(-1 if self.edits.mirrored else 1, 1).rotate(degrees)
        turned, centre = turn.mapRect(self.bounds()), self.bounds().center() + self._shift
        scale = self._zoom * min(
            (self.width() - 8) / turned.width(), (self.height() - 8) / turned.height()
        )
        return (
            QTransform.fromTranslate(-centre.x(), -centre.y())
            * turn
            * QTransform(scale, 0, 0, scale, self.width() / 2, self.height() / 2)
        )

    def to_original(self, spot: QPointF) -> QPointF:
        return self.to_view().inverted()[0].map(spot)

    @Slot()
    def fit(self) -> None:
        self._zoom, self._shift = 1.0, QPointF()
        self.update()

    @Slot()
    def zoom_in(self) -> None:
        self._magnify(_ZOOM_STEP, QRectF(self.rect()).center())

    @Slot()
    def zoom_out(self) -> None:
        self._magnify(1 / _ZOOM_STEP, QRectF(self.rect()).center())

    def pan(self, by: QPointF) -> None:
        shift = self._shift - self.to_original(by) + self.to_original(QPointF())
        self._shift = self.inside(self.bounds().center() + shift) - self.bounds().center()
        self.update()

    def inside(self, point: QPointF) -> QPointF:
        """The nearest point of the image."""
        box = self.bounds()
        return QPointF(
            min(max(point.x(), box.left()), box.right()),
            min(max(point.y(), box.top()), box.bottom()),
        )

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._magnify(_ZOOM_STEP ** (event.angleDelta().y() / 120), event.position())

    def paint_image(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(colour("accent" if self.hasFocus() else "well"), 1))
        painter.setBrush(colour("well"))
        painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 5, 5)
        if not self.levels:
            return
        view, (width, height) = self.to_view(), self._size()
        needed = width * abs(view.determinant()) ** 0.5 * self.devicePixelRatioF()
        level = next((one for one in self.levels[::-1] if one.width() >= needed), self.levels[0])
        painter.save()
        painter.setClipRect(self.rect().adjusted(2, 2, -2, -2))
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.setTransform(view)
        painter.setClipRect(self.bounds(), Qt.ClipOperation.IntersectClip)
        painter.drawImage(QRectF(-0.5, -0.5, width, height), level)
        painter.restore()

    def _size(self) -> tuple[int, int]:
        return (self.levels[0].width(), self.levels[0].height()) if self.levels else (1, 1)

    def _magnify(self, factor: float, around: QPointF) -> None:
        held = self.to_original(around)
        self._zoom = min(max(self._zoom * factor, 1), _MOST_ZOOM)
        self.pan(around - self.to_view().map(held))
        if self._zoom == 1:
            self.fit()
