"""Someone who tries everything. Their input goes to the window system's side of Qt, which decides
what it reaches, so a modal dialog or an open menu is in their way as it is in anyone's."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QInputMethodEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPlainTextEdit,
    QSplitterHandle,
    QTabBar,
    QWidget,
)
from shiboken6 import isValid

from sketchdesk import Workspace
from sketchdesk.gui.common.choosers import PHOTO_MIME
from sketchdesk.gui.common.path_field import PathField
from sketchdesk.gui.progress_strip import ProgressStrip
from tests.gui.actions import control, drop, drop_files, name_of

_LEFT, _HELD = Qt.MouseButton.LeftButton, Qt.KeyboardModifier
_KEYS = QKeySequence.listFromString(
    "Left; Right; Up; Down; Shift+Right; Home; End; PgDown; Return; Esc; Space; Tab; Shift+Tab; "
    "Del; Backspace; P; P; X; R; U; A; C; I; N; 1; 2; 0; =; -; F5; Ctrl+Z; Ctrl+Z; Ctrl+Y; Ctrl+A; "
    "Ctrl+F; Ctrl+O; Ctrl+V; Ctrl+Return; Alt+Left"
)
_POLICIES = ("A search needs", "Every search", "Searching with")
# Tried as often as the rest, these would leave nothing to work on.
_RARE = (*_POLICIES, "Theme", "Create new", "Run self-test", "Open it", "Undo the import",
         "Recent workspaces", "Back", "Go to", "Close case", "Save and close",
         "Cancel")  # fmt: skip


def in_front():
    """A modal dialog, or the witness's view, which covers the screen."""
    covering = (one for one in QApplication.topLevelWidgets() if one.isFullScreen())
    return QApplication.activeModalWidget() or next(filter(QWidget.isVisible, covering), None)


class RandomUser:
    def __init__(self, stock, chance):
        self.stock, self._chance = stock, chance
        self.tried = Counter()

    def act(self, window, page):
        """Returns what was done."""
        self._window, self._page = window, page
        self._front = in_front() or window
        if popup := QApplication.activePopupWidget():
            self._front = popup
            return self._choose_from(popup)
        if not self._front.isActiveWindow():
            self._front.activateWindow()
            QTest.qWaitForWindowActive(self._front)
        odds = {self._use: 68, self._press: 16, self._drop: 14, self._fill: 6, self._resize: 0.5}
        odds[self._expunge_elsewhere] = 0.2
        odds[self._cancel] = 30 if self._front is window and self._cancel_buttons() else 0
        return self._chance.choices(list(odds), list(odds.values()))[0]()

    def leave(self):
        self._window = self._page = self._front = None

    def _controls(self):
        """Those in sight and enabled. The rail is left to the test."""
        areas = (self._page, self._window.notice) if self._front is self._window else (self._front,)
        return [
            one
            for area in areas
            for one in area.findChildren(QWidget)
            if one.isVisible()
            and one.isEnabled()
            and one.window() is self._front
            and (name_of(one) or isinstance(one, QTabBar | QLineEdit | QSplitterHandle))
            and not one.visibleRegion().isEmpty()
        ]

    def _use(self):
        """What was tried least is likeliest, which leads to the far corners."""

        def key(one):
            return type(self._page).__name__, type(self._front).__name__, _title(one)

        def appeal(one):
            title = _title(one)
            if title == "Clear filters" or (title.startswith(_POLICIES) and one.isChecked()):
                return 3  # they stop searches, so they are soon taken back
            eager = 6 if isinstance(one, QTabBar) or one.property("role") == "primary" else 1
            return eager * (0.1 if title.startswith(_RARE) else 1) / (1 + self.tried[key(one)])

        if not (controls := self._controls()):
            return "wait"
        (widget,) = self._chance.choices(controls, list(map(appeal, controls)))
        self.tried[key(widget)] += 1
        done = f"use {_title(widget)}"
        if _takes_text(widget):
            self._type(widget, care=0.6)
            if self._chance.random() < 0.5:
                QTest.keyClick(self._front.windowHandle(), Qt.Key.Key_Return)
        elif isinstance(widget, QAbstractButton | QComboBox | QTabBar):
            if widget.property("role") in ("primary", "danger") and self._chance.random() < 0.5:
                self._fill()
            self._click(widget)
        elif self._chance.random() < (0.8 if isinstance(widget, QAbstractItemView) else 0.4):
            self._click(widget, self._chance.choice([_HELD.ShiftModifier, _HELD.ControlModifier]))
        else:
            self._drag(widget)
        return done

    def _spot(self, widget):
        box = widget.visibleRegion().boundingRect()
        if isinstance(widget, QTabBar):
            box = widget.tabRect(self._chance.randrange(widget.count()))
        elif isinstance(widget, QAbstractItemView) and widget.model().rowCount():
            model, pick = widget.model(), self._chance.randrange
            columns = model.columnCount() if widget.inherits("QTableView") else 1
            cell = widget.visualRect(model.index(pick(min(model.rowCount(), 8)), pick(columns)))
            box = cell.translated(widget.viewport().pos()) & box or box
        elif widget.inherits("QCheckBox") or widget.inherits("QRadioButton"):
            box.setWidth(14)
        shares = (self._chance.uniform(0.1, 0.9) * side for side in (box.width(), box.height()))
        return widget.mapTo(self._front, box.topLeft() + QPoint(*map(int, shares)))

    def _click(self, widget, modifier=_HELD.NoModifier):
        held = modifier if self._chance.random() < 0.2 else _HELD.NoModifier
        press = QTest.mouseDClick if self._chance.random() < 0.1 else QTest.mouseClick
        press(self._front.windowHandle(), _LEFT, held, self._spot(widget))

    def _drag(self, widget):
        surface, spot = self._front.windowHandle(), self._spot(widget)
        turn = QPoint(0, self._chance.choice((-240, -120, 360)))
        steps = [partial(QTest.wheelEvent, surface, QPointF(spot), turn)]
        steps.append(partial(QTest.mousePress, surface, _LEFT, pos=spot))
        for _ in range(3):
            spot = spot + QPoint(self._chance.randint(-70, 70), self._chance.randint(-70, 70))
            steps.append(partial(QTest.mouseMove, surface, spot))
        for step in (*steps, partial(QTest.mouseRelease, surface, _LEFT, pos=spot)):
            if isValid(surface):  # a dialog may close meanwhile
                step()

    def _type(self, field, care):
        name = _title(field)
        if _holds_path(field):
            text = str(self.stock.path_for(name))
        elif name == "Type the id to confirm":
            text = control(self._front, "Id to expunge").text()
        else:
            text = self.stock.text_for(name, care)
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        typing = QInputMethodEvent()  # QTest's keys know only ASCII
        typing.setCommitString(text)
        QApplication.sendEvent(field, typing)

    def _fill(self):
        """A whole dialog, or a page's paths."""
        for field in filter(_takes_text, self._controls()):
            if self._front is not self._window or _holds_path(field):
                self._type(field, care=0.95)
        return "fill in"

    def _press(self):
        keys = self._chance.choice(_KEYS)
        if _holds_path(QApplication.focusWidget()):  # an edited path might leave the test's folder
            keys = QKeySequence("Tab")
        if keys == QKeySequence("Ctrl+V"):
            QApplication.clipboard().setImage(QImage(str(self.stock.files()[0])))
        key = keys[0]
        QTest.keyClick(self._front.windowHandle(), key.key(), key.keyboardModifiers())
        return f"press {keys.toString()}"

    def _choose_from(self, popup):
        if self._chance.random() < 0.85:
            QTest.mouseMove(popup.windowHandle(), spot := self._spot(popup))
            QTest.mouseClick(popup.windowHandle(), _LEFT, pos=spot)
        if isValid(popup) and popup.isVisible():
            key = self._chance.choice((Qt.Key.Key_Return, Qt.Key.Key_Escape))
            QTest.keyClick(popup.windowHandle(), key)
        return "choose from a menu"

    def _drop(self):
        target = self._chance.choice(self._controls() or [self._front])
        if self._front is self._window and self._chance.random() < 0.15:
            mime, target = QMimeData(), control(self._window, "Search page")
            mime.setData(PHOTO_MIME, str(self._chance.randint(1, 30)).encode())
            drop(target, mime)
            return "drop a card"
        paths = self.stock.files(enrolling=type(self._page).__name__ == "GalleryPage")
        while target and not target.acceptDrops():
            target = None if target.isWindow() else target.parentWidget()
        if target:
            drop_files(target, *paths)
        return f"drop {[path.name for path in paths]}"

    def _cancel_buttons(self):
        buttons = self._window.findChild(ProgressStrip).findChildren(QAbstractButton)
        return [one for one in buttons if one.isVisible() and one.isEnabled()]

    def _cancel(self):
        QTest.mouseClick(self._chance.choice(self._cancel_buttons()), _LEFT)
        return "cancel a job"

    def _expunge_elsewhere(self):
        """As another program would, whatever the window is doing."""
        with Workspace(self._window.session.workspace.folder) as workspace:
            if people := workspace.people():
                workspace.expunge(self._chance.choice(people).id, "order 12")
        return "have another program expunge someone"

    def _resize(self):
        self._window.resize(self._chance.randint(1100, 1600), self._chance.randint(640, 900))
        return "resize"


def _title(widget):
    return name_of(widget) or name_of(widget.parentWidget()) or type(widget).__name__


def _takes_text(widget):
    editable = isinstance(widget, QLineEdit | QPlainTextEdit | QAbstractSpinBox)
    return editable and not widget.isReadOnly()


def _holds_path(widget):
    return isinstance(widget, QLineEdit) and isinstance(widget.parentWidget(), PathField)
