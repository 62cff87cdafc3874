from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from sketchdesk.gui.common.card_grid import CardGrid
from tests.gui.actions import click, control, drop_files, settle, shown_text, type_into


class Desk:
    """The Search page, with each action followed by a wait for its results."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.page = window, qtbot, window.page("search")
        self.workspace = window.session.workspace

    def wait(self):
        settle(self.window, self.qtbot)

    def shows(self, text):
        self.qtbot.waitUntil(lambda: text in shown_text(self.page))
        return True

    def drop(self, *paths):
        drop_files(self.page, *paths)
        self.wait()

    def drop_on(self, name, mime):
        target = control(self.page, name)
        spot = target.mapTo(self.page, target.rect().center())
        actions = Qt.DropAction.CopyAction | Qt.DropAction.MoveAction
        how = actions, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier
        QApplication.sendEvent(self.page, QDragEnterEvent(QPointF(spot), *how))
        QApplication.sendEvent(self.page, event := QDropEvent(QPointF(spot), *how))
        assert event.dropAction() == Qt.DropAction.CopyAction
        self.wait()

    def click(self, name):
        click(self.page, name)
        self.wait()

    def enter(self, name, text):
        type_into(self.page, name, f"{text}\r")
        self.wait()

    def press(self, name, key, times=1):
        widget = control(self.page, name)
        widget.setFocus()
        for _ in range(times):
            QTest.keyClick(widget, key)
        self.wait()

    def cards(self):
        grid = control(self.page, "Candidates")
        return [grid.card(position) for position in range(grid.count())]

    def people(self):
        return [card.subtitle for card in self.cards()]

    def has_list(self):
        return any(one.isVisible() for one in self.page.findChildren(CardGrid))

    def runs(self, case="Unfiled"):
        return self.workspace.cases.runs(case)

    def run(self, case="Unfiled"):
        return self.workspace.cases.run(self.runs(case)[0].key)
