"""A read-only table of plain text, with one current row."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal, Slot
from PySide6.QtWidgets import QTableView

from sketchdesk.gui.common.widgets import tip

Index = QModelIndex | QPersistentModelIndex
Rows = Sequence[Sequence[str]]
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole
_MEASURED_ROWS = 12
_WIDEST_COLUMN = 420


class _Model(QAbstractTableModel):
    def __init__(self, header: Sequence[str], parent: QTableView) -> None:
        super().__init__(parent)
        self.header = header
        self.rows: list[Sequence[str]] = []
        self.tips: Sequence[str] = ()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.header)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal:
            return None
        if role == _Role.ToolTipRole and self.tips:
            return tip(self.tips[section])
        return self.header[section] if role == _Role.DisplayRole else None

    def data(self, index: Index, role: int = 0) -> Any:
        if role not in (_Role.DisplayRole, _Role.ToolTipRole):
            return None
        text = self.rows[index.row()][index.column()]
        return text.replace("\n", " ") if role == _Role.DisplayRole else text and tip(text)


class TextTable(QTableView):
    row_changed = Signal()
    """Also when the rows are replaced."""

    def __init__(self, name: str, *header: str) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model = _Model(header, self)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(self.SelectionBehavior.SelectRows)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        columns = self.horizontalHeader()
        columns.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignBottom)
        columns.setStretchLastSection(True)
        columns.setHighlightSections(False)
        self.selectionModel().currentRowChanged.connect(self._tell)

    def set_rows(
        self, rows: Rows, *, header: Sequence[str] = (), current: int | None = None
    ) -> None:
        self._model.beginResetModel()
        self._model.header, self._model.rows = header or self._model.header, list(rows)
        self._model.endResetModel()
        # Qt's own fitting would read a thousand rows through Python.
        for index in range(len(self._model.header) - 1):
            widths = [
                self.fontMetrics().horizontalAdvance(one[index]) + 18
                for one in rows[:_MEASURED_ROWS]
            ]
            title = self.horizontalHeader().sectionSizeHint(index)
            self.setColumnWidth(index, min(max([title, *widths]), _WIDEST_COLUMN))
        if current is not None and rows:
            self.selectRow(current)
        else:
            self.row_changed.emit()

    def explain_columns(self, tips: Sequence[str]) -> None:
        self._model.tips = tips

    def add_rows(self, rows: Rows) -> None:
        if rows:
            count = len(self._model.rows)
            self._model.beginInsertRows(_ROOT, count, count + len(rows) - 1)
            self._model.rows += rows
            self._model.endInsertRows()

    def fit_height(self, most_rows: int) -> None:
        """No taller than its rows need."""
        rows = min(len(self._model.rows), most_rows) * self.verticalHeader().defaultSectionSize()
        header, bar = self.horizontalHeader().sizeHint(), self.horizontalScrollBar().sizeHint()
        self.setFixedHeight(rows + header.height() + bar.height() + 2 * self.frameWidth())

    def current(self) -> int | None:
        return self.currentIndex().row() if self.currentIndex().isValid() else None

    @Slot()
    def _tell(self) -> None:
        self.row_changed.emit()
