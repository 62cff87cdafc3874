from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QDialog, QLabel, QTextEdit, QWidget

from tests.gui.actions import click, control, settle, type_into

Key, Role = Qt.Key, Qt.ItemDataRole


class Reviewer:
    """Keys go to whatever has the focus, as real ones do."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.page = window, qtbot, window.show_page("cases")

    def settle(self):
        settle(self.window, self.qtbot)

    def open(self, run, *, begin=True):
        self.window.session.review_wanted.emit(run.key, 1)
        self.settle()
        if begin:
            self.begin()

    def begin(self):
        click(self.page, "Begin review")
        self.settle()

    def press(self, *keys):
        for key in keys:
            QTest.keyClick(self.window.focusWidget(), key)

    def type(self, text):
        QTest.keyClicks(self.window.focusWidget(), text)

    def undo(self):
        QTest.keyClick(self.window.focusWidget(), Key.Key_Z, Qt.KeyboardModifier.ControlModifier)

    def declare(self, name):
        type_into(self.page, "Reviewer", name)
        self.press(Key.Key_Return)
        self.settle()

    def conclude(self, verdict, answer="Record verdict"):
        click(self.page, verdict)
        click(self.page.findChild(QDialog), answer)
        self.settle()
        self.window.activateWindow()
        self.qtbot.waitActive(self.window)

    def cards(self):
        grid = control(self.page, "Candidates")
        return [grid.card(position) for position in range(grid.count())]

    def faces(self):
        """The pixels of the two panes."""
        self.settle()
        canvas = control(self.page, "Comparison")
        return [canvas.grab(pane.toRect()).toImage() for pane in canvas.panes()]

    def everything(self):
        """All that can be read, hovered over or spoken."""
        texts = []
        for one in filter(QWidget.isVisible, self.page.findChildren(QWidget)):
            texts += [one.toolTip(), one.accessibleName(), one.accessibleDescription()]
            if isinstance(one, QLabel):
                texts.append(one.text())
            elif isinstance(one, QTextEdit):
                texts.append(one.toPlainText())
            elif isinstance(one, QAbstractItemView):
                for row in range(one.model().rowCount()):
                    first = one.model().index(row, 0)
                    texts += [
                        first.siblingAtColumn(column).data(role)
                        for column in range(4)
                        for role in (Role.DisplayRole, Role.ToolTipRole, Role.AccessibleTextRole)
                    ]
        return "\n".join(filter(None, texts))
