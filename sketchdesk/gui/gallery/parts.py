"""Small pieces that several of the page's tabs use."""

from pathlib import Path

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QDropEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QSizePolicy, QWidget

from sketchdesk.gui.common.choosers import dropped_paths
from sketchdesk.gui.session import Session


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    """It takes no drops, so that a file that lands on it is enrolled."""
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    field.setAcceptDrops(False)
    return field


def combo_box(name: str, characters: int = 8) -> QComboBox:
    """Its width does not depend on what it holds."""
    box = QComboBox(minimumContentsLength=characters)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    return box


def narrow(text: QLabel) -> QLabel:
    """A long path or name must not widen the window."""
    policy = text.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    text.setSizePolicy(policy)
    return text


def accept_files(event: QDropEvent) -> list[Path]:
    """Always as a copy: after a move, the file manager would delete the user's files."""
    paths = dropped_paths(event.mimeData())
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(paths))
    return paths


def on_delete(widget: QWidget) -> QShortcut:
    """A held key does not repeat, or it would remove one person after another."""
    key = QKeySequence(QKeySequence.StandardKey.Delete)
    return QShortcut(key, widget, context=Qt.ShortcutContext.WidgetShortcut, autoRepeat=False)


class Tab(QWidget):
    """Reads the gallery again when it changes, but only while it is in sight."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.workspace = session, session.workspace
        session.gallery_changed.connect(self.reload_if_shown)

    def reload(self) -> None:
        raise NotImplementedError

    @Slot()
    def reload_if_shown(self) -> None:
        if self.isVisible():
            self.reload()

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()
