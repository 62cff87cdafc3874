"""What a user does. Controls are found as a screen reader finds them: by their names."""

from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from sketchdesk import Workspace


def name_of(widget):
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.accessibleName() or text.replace("&", "")


def control(parent, name):
    found = [
        one for one in parent.findChildren(QWidget) if one.isVisible() and name_of(one) == name
    ]
    assert len(found) == 1, f"{len(found)} visible controls are named {name!r}"
    return found[0]


def click(parent, name):
    widget = control(parent, name)
    assert widget.isEnabled(), f"{name!r} is disabled"
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=_spot(widget))


def _spot(widget):
    centre = widget.rect().center()
    if widget.inherits("QCheckBox") or widget.inherits("QRadioButton"):
        centre.setX(7)
    return centre


def type_into(parent, name, text):
    widget = control(parent, name)
    widget.setFocus()
    QTest.keyClick(widget, Qt.Key.Key_A, Qt.KeyboardModifier.ControlModifier)
    QTest.keyClick(widget, Qt.Key.Key_Delete)
    QTest.keyClicks(widget, text)


def drop(widget, mime):
    how = Qt.DropAction.CopyAction, mime, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(widget.rect().center()), *how))
    QApplication.sendEvent(widget, QDropEvent(QPointF(widget.rect().center()), *how))


def drop_files(widget, *paths):
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    drop(widget, mime)


def shown_text(parent):
    return "\n".join(one.text() for one in parent.findChildren(QLabel) if one.isVisible())


def settle(window, qtbot, timeout=60_000):
    """Wait until no job is left, nor one that another's end would start."""
    for _ in range(2):
        qtbot.wait(5)
        qtbot.waitUntil(lambda: not window.session.jobs.running, timeout=timeout)


def click_card(grid, position, modifier=Qt.KeyboardModifier.NoModifier):
    grid.scrollTo(index := grid.index_of(position))
    centre = grid.visualRect(index).center()
    QTest.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, modifier, centre)


def spot(editor, point):
    """Where the crop panel shows a point of its image."""
    return control(editor, "Image").to_view().map(QPointF(*point)).toPoint()


def expunge_elsewhere(window, qtbot, person):
    with Workspace(window.session.workspace.folder) as other:
        other.expunge(person, "order 1")
    qtbot.waitUntil(lambda: window.session.totals.expungements == 1)
    settle(window, qtbot)
