"""What the witness looks at: a screen of faces, the one face, and the full-screen view of both."""

from PySide6.QtCore import QPointF, QRectF, QSize, QSizeF, Qt, Signal, Slot
from PySide6.QtGui import QGuiApplication, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QStackedWidget, QWidget

from sketchdesk.composites.frame import SIZE
from sketchdesk.composites.publishing import COLUMNS
from sketchdesk.composites.steering import SCREEN
from sketchdesk.gui.common.keys import ARROWS, ENTER, bind
from sketchdesk.gui.common.pictures import paint_picture
from sketchdesk.gui.common.widgets import button, column, label, row
from sketchdesk.gui.composite.state import CompositeState
from sketchdesk.gui.theme import colour

PICK_HINT = "Pick about three faces that are most like the person, the best one first."
_GAP, _BADGE = 6, 26


def _fitted(room: QRectF, size: QSizeF) -> QRectF:
    box = QRectF(QPointF(), size.scaled(room.size(), Qt.AspectRatioMode.KeepAspectRatio))
    box.moveCenter(room.center())
    return box


class _View(QWidget):
    def __init__(self, state: CompositeState, name: str) -> None:
        super().__init__()
        self._state = state
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(QSize(*SIZE) / 2)
        state.redrawn.connect(self._redraw)

    @Slot()
    def _redraw(self) -> None:
        self.update()


class FaceGrid(_View):
    def __init__(self, state: CompositeState) -> None:
        super().__init__(state, "Faces to pick from")
        self.setAccessibleDescription("Arrow keys move, Space picks, Enter shows the next screen")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    def box(self, face: int) -> QRectF:
        rows = SCREEN // COLUMNS
        whole = _fitted(QRectF(self.rect()), QSizeF(SIZE[0] * COLUMNS, SIZE[1] * rows))
        width, height = whole.width() / COLUMNS, whole.height() / rows
        corner = whole.topLeft() + QPointF(face % COLUMNS * width, face // COLUMNS * height)
        return QRectF(corner + QPointF(_GAP, _GAP) / 2, QSizeF(width - _GAP, height - _GAP))

    def paintEvent(self, event: QPaintEvent) -> None:
        state = self._state
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for face, image in enumerate(state.shown.faces if state.shown else ()):
                paint_picture(painter, box := self.box(face), image)
                painter.setPen(Qt.GlobalColor.darkGray)
                painter.drawText(box.adjusted(5, 2, 0, 0), str(face + 1))
                if face == state.current and self.hasFocus():
                    painter.setPen(QPen(colour("text"), 1.5, Qt.PenStyle.DashLine))
                    painter.drawRect(box.adjusted(-2, -2, 2, 2))
                if face in state.picks:
                    painter.setPen(QPen(colour("accent"), 4))
                    painter.drawRect(box.adjusted(1, 1, -1, -1))
                    badge = QRectF(box.right() - _BADGE, box.top(), _BADGE, _BADGE)
                    painter.fillRect(badge, colour("accent"))
                    painter.setPen(colour("on_accent"))
                    place = str(state.picks.index(face) + 1)
                    painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, place)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for face in range(SCREEN):
            if self.box(face).contains(event.position()):
                self._state.toggle(face)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """Its first click has picked the face, and the second must not take that back."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        state, key = self._state, Qt.Key(event.key())
        if key in ARROWS:
            move = round(ARROWS[key].x() + ARROWS[key].y() * COLUMNS)
            state.point_at((state.current + move) % SCREEN)
        elif key == Qt.Key.Key_Space:
            state.toggle(state.current)
        elif key in ENTER:
            state.next_screen()
        else:
            super().keyPressEvent(event)


class FaceView(_View):
    """The composite. With the keyboard, arrows move a cross and Space sets each end of a mark."""

    marked = Signal(object, object)
    """Where a drag began and ended, in the picture's pixels."""

    def __init__(self, state: CompositeState) -> None:
        super().__init__(state, "The composite")
        self._start: QPointF | None = None
        self._end, self._is_marking = QPointF(*SIZE) / 2, False

    def set_marking(self, marking: bool) -> None:
        self._is_marking, self._start = marking, None
        self.setCursor(Qt.CursorShape.CrossCursor if marking else Qt.CursorShape.ArrowCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if marking else Qt.FocusPolicy.NoFocus)
        if marking:
            self.setFocus()
        self.update()

    def box(self) -> QRectF:
        return _fitted(QRectF(self.rect()), QSizeF(*SIZE))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_picture(painter, box := self.box(), self._state.picture)
            if self._is_marking:
                painter.translate(box.topLeft())
                painter.scale(*[box.width() / SIZE[0]] * 2)
                painter.setPen(QPen(colour("accent"), 1))
                painter.drawLine(self._start or self._end, self._end)
                for arm in (QPointF(4, 0), QPointF(0, 4)):
                    painter.drawLine(self._end - arm, self._end + arm)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._start = QPointF(self._end) if self.box().contains(event.position()) else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._end = (event.position() - self.box().topLeft()) * (SIZE[0] / self.box().width())
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        self._mark()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in ARROWS:
            self._end = self._end + ARROWS[key] * 3
        elif key == Qt.Key.Key_Space and self._start is None:
            self._start = QPointF(self._end)
        elif key == Qt.Key.Key_Space:
            self._mark()
        else:
            super().keyPressEvent(event)
        self.update()

    def _mark(self) -> None:
        start, self._start = self._start, None
        if start is not None and self._is_marking:
            self.marked.emit(start.toTuple(), self._end.toTuple())


class WitnessView(QWidget):
    """The faces alone. On a second monitor, if there is one, so that the operator can work on."""

    def __init__(self, state: CompositeState, parent: QWidget) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Witness view")
        self._state, self._stack = state, QStackedWidget()
        self.grid, self._hint = FaceGrid(state), label(PICK_HINT)
        self._next = button("Next screen", state.next_screen, "primary")
        self._stack.addWidget(self.grid)
        self._stack.addWidget(FaceView(state))
        foot = row(button("Leave this view", self.close), None, self._hint, None, self._next)
        self.setLayout(column(self._stack, foot, margin=8))
        bind(self, "Esc", self.close)
        state.changed.connect(self._show)
        state.redrawn.connect(self._show)
        state.failed.connect(self._leave)
        others = [screen for screen in QGuiApplication.screens() if screen is not parent.screen()]
        self.setGeometry((others[0] if others else parent.screen()).geometry())
        self.showFullScreen()
        self._show()
        self.grid.setFocus()

    @Slot()
    def _show(self) -> None:
        state = self._state
        if not state.has_witness:
            self.close()
        self._stack.setCurrentIndex(0 if state.choosing else 1)
        self._hint.setVisible(state.choosing)
        self._next.setVisible(state.choosing)
        self._next.setEnabled(bool(state.picks))

    @Slot(str)
    def _leave(self, _: str) -> None:
        """The message is for the operator, on the page behind."""
        self.close()
