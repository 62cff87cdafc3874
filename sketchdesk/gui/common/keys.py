"""Keys that several widgets answer to."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1}
ARROWS = {
    Qt.Key.Key_Left: QPointF(-1, 0),
    Qt.Key.Key_Right: QPointF(1, 0),
    Qt.Key.Key_Up: QPointF(0, -1),
    Qt.Key.Key_Down: QPointF(0, 1),
}


def bind(widget: QWidget, keys: str, action: Callable[[], object]) -> QShortcut:
    """`keys` are separated by spaces, and work while the focus is in `widget`."""
    shortcut = QShortcut(widget)
    shortcut.setKeys([QKeySequence(key) for key in keys.split()])
    shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
    shortcut.activated.connect(action)
    return shortcut


def on_delete(widget: QWidget, action: Callable[[], object], keys: str = "Del") -> None:
    """A held key does not repeat, or it would remove one thing after another."""
    bind(widget, keys, action).setAutoRepeat(False)
