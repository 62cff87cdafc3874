"""The crop panel's buttons."""

from collections.abc import Callable

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QToolButton

from sketchdesk.core.resources import resource


def tool(name: str, clicked: Callable[[], object], icon: str = "", hint: str = "") -> QToolButton:
    """Without an icon, it shows its name."""
    widget = QToolButton(autoRaise=bool(icon))
    widget.setText(name)
    widget.setAccessibleName(name)
    widget.setToolTip(hint or name)
    if icon:
        widget.setIcon(QIcon(str(resource(f"icons/tools/{icon}.svg"))))
        widget.setIconSize(QSize(18, 18))
        widget.setFixedSize(28, 26)
    widget.clicked.connect(clicked)
    return widget


def toggle(name: str, clicked: Callable[[], object], icon: str = "", hint: str = "") -> QToolButton:
    widget = tool(name, clicked, icon, hint)
    widget.setCheckable(True)
    return widget
