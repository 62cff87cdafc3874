"""Someone at the Gallery page, who waits for each step to finish."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from tests.gui.actions import click, click_card, control, settle, type_into

CONTROL = Qt.KeyboardModifier.ControlModifier


class User:
    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.page = window, qtbot, window.show_page("gallery")
        self.wait()

    def wait(self):
        settle(self.window, self.qtbot)

    def dialog(self):
        (shown,) = [one for one in self.page.findChildren(QDialog) if one.isVisible()]
        return shown

    def click(self, name, parent=None):
        click(parent or self.page, name)
        self.wait()

    def type(self, name, text, parent=None):
        type_into(parent or self.page, name, text)
        self.wait()

    def press(self, name, key, modifier=Qt.KeyboardModifier.NoModifier):
        self.window.activateWindow()
        self.qtbot.waitUntil(self.window.isActiveWindow)
        widget = control(self.page, name)
        widget.setFocus()
        QTest.keyClick(widget, key, modifier)
        self.wait()

    def undo(self):
        self.press("Parts of the gallery", Qt.Key.Key_Z, CONTROL)

    def tab(self, place):
        tabs = control(self.page, "Parts of the gallery")
        QTest.mouseClick(tabs, Qt.MouseButton.LeftButton, pos=tabs.tabRect(place).center())
        self.wait()

    def titles(self, name="People"):
        grid = control(self.page, name)
        return [grid.card(place).title for place in range(grid.count())]

    def select(self, *titles, name="People"):
        grid, modifier = control(self.page, name), Qt.KeyboardModifier.NoModifier
        for title in titles:
            click_card(grid, self.titles(name).index(title), modifier)
            modifier = CONTROL
        self.wait()

    def refresh(self):
        self.window.session.refresh()
        self.wait()
