"""Small pieces that several of the page's tabs use."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, Qt, Slot
from PySide6.QtGui import QDropEvent, QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLineEdit, QSizePolicy, QTableView, QWidget

from sketchdesk.gui.common.card_grid import Index
from sketchdesk.gui.common.choosers import dropped_paths
from sketchdesk.gui.common.widgets import tip
from sketchdesk.gui.session import Session

_ROOT = QModelIndex()
_WIDEST_COLUMN = 320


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


class _Rows(QAbstractTableModel):
    headers: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.headers)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        wanted = orientation == Qt.Orientation.Horizontal and role == Qt.ItemDataRole.DisplayRole
        return self.headers[section] if wanted else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole):
            return None
        cells = self.rows[index.row()]
        text = cells[index.column()] if index.column() < len(cells) else ""
        return tip(text) if text and role == Qt.ItemDataRole.ToolTipRole else text


class TextTable(QTableView):
    """Rows of plain text, however many."""

    def __init__(self, name: str) -> None:
        super().__init__(wordWrap=False, showGrid=False)
        self.setTabKeyNavigation(False)
        self._rows = _Rows(self)
        self.setModel(self._rows)
        self.setAccessibleName(name)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setStretchLastSection(True)
        header.setHighlightSections(False)

    def show_rows(self, headers: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self._rows.beginResetModel()
        self._rows.headers, self._rows.rows = headers, rows
        self._rows.endResetModel()
        measure = self.fontMetrics().horizontalAdvance
        for place, header in enumerate(headers):
            texts = [header, *(cells[place] for cells in rows[:20] if place < len(cells))]
            self.setColumnWidth(place, min(max(map(measure, texts)) + 22, _WIDEST_COLUMN))
