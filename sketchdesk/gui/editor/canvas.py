"""The image with its points, other faces, crop and brushes, worked by mouse or keyboard."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal, Slot
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
)

from sketchdesk.core.edits import Stroke
from sketchdesk.core.gallery.people import Landmarks
from sketchdesk.gui.common.keys import ARROWS, ENTER
from sketchdesk.gui.editor.hatching import SHADE, hatch
from sketchdesk.gui.editor.viewport import Viewport
from sketchdesk.imaging.alignment import HEAD

Tool: TypeAlias = Literal["adjust", "place", "crop", "hide", "show", "draw", "rub"]
BRUSHES = {"hide": 14, "show": 14, "draw": 1, "rub": 6}
"""The tools that paint, each with its first radius on the screen."""

_REACH = 12
_LEAST_CROP = 16
_INK, _CHOSEN, _SHADOW = QColor("#2f8bff"), QColor("#ffb020"), QColor(255, 255, 255, 210)
_UNUSED = QColor("#404040")
_POINT_KEYS = (Qt.Key.Key_1, Qt.Key.Key_2, Qt.Key.Key_3, Qt.Key.Key_4)
_SIZE_KEYS = {Qt.Key.Key_BracketLeft: -2, Qt.Key.Key_BracketRight: 2}
_USUAL_POINTS = (QPointF(-0.12, -0.06), QPointF(0.12, -0.06), QPointF(0, 0.2))


class EditorCanvas(Viewport):
    points_moving = Signal()
    points_chosen = Signal()
    cropped = Signal(object)
    """Left, top, right and bottom."""
    tool_dropped = Signal()
    stroked = Signal(object, float)
    """A brush's path and radius, in the image's pixels."""
    radius_changed = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.tool: Tool = "adjust"
        self._points: list[QPointF] = []
        self._others: list[list[QPointF]] = []
        self._chosen, self._moving = 0, False
        self._pressed: QPointF | None = None
        self._band: QRectF | None = None
        self.shade, self._radii = Stroke.shade or 0, dict(BRUSHES)
        self._stroke: list[QPointF] = []
        self._hover: QPointF | None = None
        self._hidden, self._compared = QPainterPath(), QPolygonF()
        self.setAccessibleName("Image")
        self.setAccessibleDescription("1, 2 and 3 choose a point, and the arrow keys move it")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMouseTracking(True)

    def points(self) -> Landmarks:
        """Fewer than three while they are being placed."""
        return tuple((point.x(), point.y()) for point in self._points)

    @property
    def radius(self) -> int:
        return self._radii.get(self.tool, 1)

    @Slot(int)
    def set_radius(self, radius: int) -> None:
        if self.tool in BRUSHES and radius != self.radius:
            self._radii[self.tool] = min(max(radius, 1), 40)
            self.radius_changed.emit(self.radius)
            self.update()

    def show_hidden(self, path: QPainterPath, aligned_to_image: QTransform) -> None:
        """What does not count, in the aligned face's pixels."""
        self._hidden = aligned_to_image.map(path)
        self._compared = aligned_to_image.map(QPolygonF(QRectF(0, 0, HEAD.width, HEAD.height)))
        self.update()

    def clear(self) -> None:
        self._let_go()
        super().clear()

    def show_points(self, points: Landmarks | None, tool: Tool) -> None:
        if tool != self.tool:
            self._let_go()
        if not self._moving:
            self._points = [QPointF(*one) for one in points or ()] if tool != "place" else []
        self.tool = tool
        self.update()

    def show_faces(self, faces: Sequence[Landmarks]) -> None:
        self._others = [[QPointF(*one) for one in face] for face in faces]
        self.update()

    def present_face(self) -> None:
        """Upright, and large unless that would hide another face."""
        if len(self._points) == 3:
            left, right, mouth = self._points
            self.turn_upright(mouth - (left + right) / 2)
            if not self.choices():
                self.enlarge_if_small(_ring(self._points))

    def choices(self) -> list[list[QPointF]]:
        """The faces that are not in use."""
        if self.tool != "adjust" or len(self._points) < 3:
            return []
        centre = _ring(self._points).center()
        return [
            face
            for face in self._others
            if QLineF(_ring(face).center(), centre).length() > _ring(face).width() / 4
        ]

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not self.levels or event.button() != Qt.MouseButton.LeftButton:
            return
        spot = event.position()
        if self.tool == "place":
            self._points.append(self.inside(self.to_original(spot)))
            self.update()
            (self.points_chosen if len(self._points) == 3 else self.points_moving).emit()
        elif self.tool in BRUSHES:
            self._stroke = [self.to_original(spot)]
        elif (near := self._point_at(spot)) is not None:
            self._chosen, self._pressed = near, spot
        elif face := self._face_at(spot):
            self._choose(face)
        else:
            self._chosen, self._pressed = -1, spot
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        spot, shape = event.position(), Qt.CursorShape
        if self.tool in BRUSHES:
            self._hover = spot
            self._stroke += [self.to_original(spot)] if self._stroke else []
            self.setCursor(shape.CrossCursor)
            self.update()
        elif self._pressed is None:
            over = self._point_at(spot) is not None or self._face_at(spot)
            adjusting = shape.PointingHandCursor if over else shape.OpenHandCursor
            self.setCursor(adjusting if self.tool == "adjust" else shape.CrossCursor)
        elif self.tool == "crop":
            self._band = QRectF(self._pressed, spot).normalized()
            self.update()
        else:
            self._move(spot - self._pressed)
            self._pressed = spot

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        band, self._band, self._pressed = self._band, None, None
        if band is not None:
            self._crop_to(band)
        self._finish_stroke()
        self._finish_move()

    def leaveEvent(self, event: QEvent) -> None:
        self._hover = None
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, held = Qt.Key(event.key()), event.modifiers()
        zooms = {
            Qt.Key.Key_Plus: self.zoom_in,
            Qt.Key.Key_Equal: self.zoom_in,
            Qt.Key.Key_Minus: self.zoom_out,
            Qt.Key.Key_0: self.fit,
        }
        if key in zooms:
            zooms[key]()
        elif (
            key in ARROWS and self._has_chosen() and not held & Qt.KeyboardModifier.ControlModifier
        ):
            self._move(ARROWS[key] * (8 if held & Qt.KeyboardModifier.ShiftModifier else 1))
        elif key in ARROWS and self.tool in BRUSHES:
            self._steer(ARROWS[key] * 6, paints=bool(held & Qt.KeyboardModifier.ShiftModifier))
        elif key in _SIZE_KEYS:
            self.set_radius(self.radius + _SIZE_KEYS[key])
        elif key in ARROWS:
            self.pan(ARROWS[key] * -24)
        elif key in _POINT_KEYS:
            self._chosen = _POINT_KEYS.index(key)
        elif key == Qt.Key.Key_N and (choices := self.choices()):
            later = [face for face in choices if face[0].x() > self._points[0].x()]
            self._choose(min(later or choices, key=lambda face: face[0].x()))
        elif key in ENTER and self.levels and self.tool != "adjust":
            self._use_tool_on_view()
        elif key == Qt.Key.Key_Escape and self.tool != "adjust":
            self.tool_dropped.emit()
        else:
            event.ignore()
        self.update()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and not event.isAutoRepeat():
            self._finish_move()
            self._finish_stroke()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """A held arrow key's release would go elsewhere."""
        super().focusOutEvent(event)
        if self._pressed is None:
            self._finish_move()
            self._finish_stroke()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self.paint_image(painter)
            if not self.levels:
                return
            view = self.to_view()
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.save()
            painter.setClipRegion(view.map(QPolygonF(self.bounds())).toPolygon())
            hatch(painter, view.map(self._hidden))
            painter.restore()
            if self.tool in BRUSHES:
                self._paint_brush(painter, view)
                return
            others = self.choices()
            for pen in (QPen(_SHADOW, 1), QPen(_UNUSED, 1, Qt.PenStyle.DashLine)):
                painter.setPen(pen)
                for face in others:
                    painter.drawRoundedRect(_ring([view.map(one) for one in face]), 6, 6)
            for ink, width in ((_SHADOW, 3.5), (_INK, 1.6)):
                painter.setPen(QPen(ink, width))
                if others:
                    painter.drawRoundedRect(_ring([view.map(one) for one in self._points]), 6, 6)
                if self._band is not None:
                    painter.drawRect(self._band)
                if len(self._points) == 4:
                    painter.drawPolygon(view.map(QPolygonF(self._points)))
                for index, point in enumerate(self._points):
                    chosen = ink is _INK and index == self._chosen and self.hasFocus()
                    painter.setPen(QPen(_CHOSEN if chosen else ink, width))
                    painter.drawEllipse(view.map(point), 6, 6)
                    painter.drawPoint(view.map(point))

    def _paint_brush(self, painter: QPainter, view: QTransform) -> None:
        if self.tool in ("hide", "show"):
            painter.setPen(QPen(_INK, 1, Qt.PenStyle.DashLine))
            painter.drawPolygon(view.map(self._compared))
        ink = {"hide": SHADE, "draw": QColor(*[self.shade] * 3)}.get(self.tool, _SHADOW)
        pen = QPen(ink, 2 * self.radius, c=Qt.PenCapStyle.RoundCap, j=Qt.PenJoinStyle.RoundJoin)
        painter.setPen(pen)
        painter.drawPolyline(view.map(QPolygonF(self._stroke)))
        if self._hover is not None:
            painter.setPen(QPen(_INK, 1.2))
            painter.drawEllipse(self._hover, self.radius, self.radius)

    def _steer(self, by: QPointF, *, paints: bool) -> None:
        """Move the brush from the keyboard."""
        start = QRectF(self.rect()).center() if self._hover is None else self._hover
        end = self.inside(self.to_original(start + by))
        self._hover = self.to_view().map(end)
        if paints:
            self._stroke += [self.to_original(start), end]

    def _finish_stroke(self) -> None:
        stroke, self._stroke = self._stroke, []
        if stroke:
            self.stroked.emit(stroke, self.radius / abs(self.to_view().determinant()) ** 0.5)

    def _let_go(self) -> None:
        self._moving, self._pressed, self._band, self._stroke = False, None, None, []

    def _has_chosen(self) -> bool:
        return self.tool == "adjust" and 0 <= self._chosen < len(self._points)

    def _move(self, by: QPointF) -> None:
        if not self._has_chosen():
            self.pan(by)
            return
        spot = self.to_view().map(self._points[self._chosen]) + by
        self._points[self._chosen], self._moving = self.inside(self.to_original(spot)), True
        self.update()
        self.points_moving.emit()

    def _finish_move(self) -> None:
        if self._moving:
            self._moving = False
            self.points_chosen.emit()

    def _choose(self, points: list[QPointF]) -> None:
        self._points, self._chosen = list(points), 0
        self.points_chosen.emit()

    def _use_tool_on_view(self) -> None:
        """What the keyboard does in place of clicks and drags."""
        whole = QRectF(self.rect())
        if self.tool == "crop":
            self._crop_to(whole)
        elif self.tool in BRUSHES:
            self._steer(QPointF(), paints=True)
            self._finish_stroke()
        elif self.tool == "place":
            side = min(self.width(), self.height())
            spots = (whole.center() + offset * side for offset in _USUAL_POINTS)
            self._choose([self.inside(self.to_original(spot)) for spot in spots])

    def _crop_to(self, band: QRectF) -> None:
        box = self.to_view().inverted()[0].mapRect(band) & self.bounds()
        if min(box.width(), box.height()) >= _LEAST_CROP:
            edges = box.left(), box.top(), box.right(), box.bottom()
            self.cropped.emit(tuple(round(edge + 0.5) for edge in edges))
        self.update()

    def _point_at(self, spot: QPointF) -> int | None:
        gaps = [QLineF(self.to_view().map(point), spot).length() for point in self._points]
        near = self.tool == "adjust" and gaps and min(gaps) <= _REACH
        return gaps.index(min(gaps)) if near else None

    def _face_at(self, spot: QPointF) -> list[QPointF] | None:
        point = self.to_original(spot)
        return next((face for face in self.choices() if _ring(face).contains(point)), None)


def _ring(face: Sequence[QPointF]) -> QRectF:
    """A box around a face."""
    centre, reach = (face[0] + face[1] + face[2]) / 3, 1.3 * QLineF(face[0], face[2]).length()
    return QRectF(centre.x() - reach, centre.y() - reach, 2 * reach, 2 * reach)
