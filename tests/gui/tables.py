"""Reading and choosing the rows of a table."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.gui.actions import control


def rows_of(parent, name):
    model = control(parent, name).model()
    columns = range(model.columnCount())
    return [[model.index(row, one).data() for one in columns] for row in range(model.rowCount())]


def choose_row(parent, name, row):
    table = control(parent, name)
    spot = table.visualRect(table.model().index(row, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)


def open_tab(parent, name, title):
    bar = control(parent, name)
    [index] = [one for one in range(bar.count()) if bar.tabText(one).startswith(title)]
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(index).center())
    QTest.qWait(1)
