from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QDialog, QLabel, QTabBar, QTextEdit, QWidget

from sketchdesk.gui.review.contact_sheet import ContactSheet
from tests.gui.actions import click, control, settle, shown_text, type_into

Role = Qt.ItemDataRole


class Reviewer:
    """Keys go to whatever has the focus, as real ones do."""

    def __init__(self, window, qtbot):
        self.window, self.qtbot, self.page = window, qtbot, window.show_page("cases")

    def settle(self):
        settle(self.window, self.qtbot)

    def click(self, name):
        click(self.front(), name)
        self.settle()

    def front(self):
        dialogs = [one for one in self.window.findChildren(QDialog) if one.isVisible()]
        return dialogs[-1] if dialogs else self.page

    def fill(self, verb, **fields):
        """The dialog in front."""
        for name, text in fields.items():
            type_into(self.front(), name.replace("_", " "), text)
            self.settle()
        self.click(verb)
        self.window.activateWindow()
        self.qtbot.wait(1)

    def rows(self, name):
        model = control(self.page, name).model()
        return [
            [model.index(row, column).data() for column in range(model.columnCount())]
            for row in range(model.rowCount())
        ]

    def tab(self, title):
        self.settle()
        (bar,) = (one for one in self.page.findChildren(QTabBar) if one.isVisible())
        index = next(at for at in range(bar.count()) if bar.tabText(at).startswith(title))
        QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())
        self.settle()

    def menu(self, title):
        menu = control(self.page, "More").menu()
        next(one for one in menu.actions() if one.text().startswith(title)).trigger()
        self.settle()

    def open_case(self, number):
        self.window.show_page("search")
        self.window.show_page("cases")
        self.settle()
        control(self.page, "Cases").selectRow([one[0] for one in self.rows("Cases")].index(number))
        self.click("Open case")

    def open(self, run, name="Okafor", rank=0):
        self.window.session.review_wanted.emit(run.key, rank)
        self.settle()
        self.begin(name)

    def choose_name(self, name):
        box = control(self.front(), "Reviewer")
        if box.findText(name) < 0:
            self.click("Add a reviewer")
            self.fill("Add", Name=name)
        box.setCurrentText(name)

    def begin(self, name):
        self.choose_name(name)
        self.click("Begin review")

    def press(self, *keys):
        """Each is a key such as "P" or "Ctrl+Z"."""
        for key in keys:
            both = QKeySequence(key)[0]
            QTest.keyClick(self.window.focusWidget(), both.key(), both.keyboardModifiers())

    def type(self, text):
        QTest.keyClicks(self.window.focusWidget(), text)

    def conclude(self, reasons=""):
        self.click("Give verdict")
        if "Are you sure" in shown_text(self.front()):
            self.click("Yes, give the verdict without looking at them")
        self.fill("Record verdict", Reasons=reasons)

    @property
    def sheet(self):
        return self.page.findChild(ContactSheet)

    def cards(self):
        return [self.sheet.card(position) for position in range(self.sheet.count())]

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
                        for column in range(12)
                        for role in (Role.DisplayRole, Role.ToolTipRole, Role.AccessibleTextRole)
                    ]
        return "\n".join(filter(None, texts))
