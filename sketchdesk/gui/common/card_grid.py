"""A grid of cards that asks only for those in view. It is a table: QListView lays out every row."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelection,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    QRectF,
    QSize,
    Qt,
    Signal,
    Slot,
)
from PySide6.QtGui import QImage, QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from sketchdesk.gui.common.cards import Card, card_size, paint_card
from sketchdesk.gui.common.choosers import PHOTO_MIME
from sketchdesk.gui.common.keys import ENTER, STEPS
from sketchdesk.gui.common.thumbnails import Thumbnails
from sketchdesk.gui.common.widgets import tip

Index = QModelIndex | QPersistentModelIndex
CardAt = Callable[[int], Card | None]
_ROOT = QModelIndex()
MOST_SELECTED = 10_000
_TOO_MANY = f"At most {MOST_SELECTED:,} cards can be selected at once. Select fewer."


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.count, self.columns = 0, 1
        self.card_at: CardAt = lambda _: None

    def position(self, index: Index) -> int:
        return index.row() * self.columns + index.column()

    def card(self, index: Index) -> Card | None:
        return (
            self.card_at(self.position(index)) if 0 <= self.position(index) < self.count else None
        )

    def rowCount(self, parent: Index = _ROOT) -> int:
        return -(-self.count // self.columns)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return self.columns

    def flags(self, index: Index) -> Qt.ItemFlag:
        live = (
            Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable | Qt.ItemFlag.ItemIsDragEnabled
        )
        return live if self.position(index) < self.count else Qt.ItemFlag.NoItemFlags

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole) and (
            card := self.card(index)
        ):
            return (
                tip(card.tooltip or card.description)
                if role == Qt.ItemDataRole.ToolTipRole
                else card.description
            )
        return None

    def mimeData(self, indexes: Sequence[QModelIndex]) -> QMimeData:
        mime, card = QMimeData(), self.card(indexes[0])
        if card and card.photo:
            mime.setData(PHOTO_MIME, str(card.photo).encode())
        return mime


class _Painter(QStyledItemDelegate):
    def __init__(self, model: _Model, thumbnails: Thumbnails) -> None:
        super().__init__(model)
        self._model, self._thumbnails = model, thumbnails

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if self._model.position(index) < self._model.count:
            card = self._model.card(index)
            image = None if card is None else QImage()
            if card and card.photo:
                image = self._thumbnails.get(card.photo)
            selected, focused = (
                bool(option.state & flag)
                for flag in (QStyle.StateFlag.State_Selected, QStyle.StateFlag.State_HasFocus)
            )
            paint_card(
                painter,
                QRectF(option.rect),
                card or Card(None),
                image,
                selected=selected,
                focused=focused,
            )


class CardGrid(QTableView):
    """Cards are known by position. Dragging one offers its photo as PHOTO_MIME."""

    current_changed = Signal(int)
    selection_changed = Signal()
    opened = Signal(int)
    """By double click or Enter."""
    refused = Signal(str)
    """Why a selection was not made."""

    def __init__(self, name: str, thumbnails: Thumbnails, *, several: bool = False) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self.setDragEnabled(True)
        self._model, self._reflowing = _Model(self), False
        self.setModel(self._model)
        self.setItemDelegate(_Painter(self._model, thumbnails))
        self.setAccessibleName(name)
        self.setProperty("role", "cards")
        self.setSelectionMode(
            self.SelectionMode.ExtendedSelection if several else self.SelectionMode.SingleSelection
        )
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.verticalScrollBar().setSingleStep(24)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setDefaultSectionSize(card_size(self.fontMetrics()).height())
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.hide()
        self.setMinimumWidth(card_size(self.fontMetrics()).width() + 16)
        thumbnails.arrived.connect(self.refresh)
        self.doubleClicked.connect(self._open)
        self.selectionModel().currentChanged.connect(self._tell_current)
        self.selectionModel().selectionChanged.connect(self._tell_selection)

    def set_cards(self, count: int, card_at: CardAt, *, keep_place: bool = False) -> None:
        """`card_at` may give None for a card that is loading; call `refresh` once it is here."""
        self._model.card_at = card_at
        self._arrange(count, self._model.columns, keep_place)

    def count(self) -> int:
        return self._model.count

    def card(self, position: int) -> Card | None:
        return self._model.card_at(position)

    def index_of(self, position: int) -> QModelIndex:
        return self._model.index(*divmod(position, self._model.columns))

    def current(self) -> int | None:
        index = self.currentIndex()
        return self._model.position(index) if index.isValid() else None

    def set_current(self, position: int) -> None:
        if 0 <= position < self.count():
            self.selectionModel().setCurrentIndex(
                self.index_of(position), self.selectionModel().SelectionFlag.ClearAndSelect
            )

    def selected(self) -> list[int]:
        """From its spans: Qt's own list would call the model for every card."""
        columns, positions = self._model.columns, set[int]()
        for span in self.selectionModel().selection().toList():
            for start in range(span.top() * columns, span.bottom() * columns + 1, columns):
                end = min(start + span.right() + 1, self.count())
                positions.update(range(start + span.left(), end))
        return sorted(positions)

    def select(self, positions: Sequence[int]) -> None:
        """Select these, given in order, and no others. The current card stays."""
        selection, columns = QItemSelection(), self._model.columns
        for _, pairs in groupby(enumerate(positions), lambda p: (p[1] - p[0], p[1] // columns)):
            run = [position for _, position in pairs]
            selection.select(self.index_of(run[0]), self.index_of(run[-1]))
        self.selectionModel().select(selection, self.selectionModel().SelectionFlag.ClearAndSelect)

    @Slot()
    def refresh(self) -> None:
        self.viewport().update()

    def selectAll(self) -> None:
        """Listing a million cells would freeze the window."""
        if self.count() <= MOST_SELECTED:
            super().selectAll()
        else:
            self.refused.emit(_TOO_MANY)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.reflow()

    def cell_size(self) -> QSize:
        return card_size(self.fontMetrics())

    def reflow(self) -> None:
        cell = self.cell_size()
        self.verticalHeader().setDefaultSectionSize(cell.height())
        columns = max(self.viewport().width() // cell.width(), 1)
        if columns != self._model.columns:
            self._arrange(self.count(), columns, keep_place=True)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, current = Qt.Key(event.key()), self.current()
        if (
            key in STEPS
            and current is not None
            and not event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        ):
            self.set_current(current + STEPS[key])
        elif key in ENTER:
            self._open()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, search: str) -> None:
        """Qt's own would read every card."""

    def _arrange(self, count: int, columns: int, keep_place: bool) -> None:
        current, selected = self.current(), self.selected()
        scrolled = self.verticalScrollBar().value()
        self._reflowing = True
        self._model.beginResetModel()
        self._model.count, self._model.columns = count, columns
        self._model.endResetModel()
        if keep_place:
            if current is not None:
                self.set_current(min(current, count - 1))
            if kept := [one for one in selected if one < count]:
                self.select(kept)
            self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled if keep_place else 0)
        self._reflowing = False

    @Slot()
    def _open(self) -> None:
        if (current := self.current()) is not None:
            self.opened.emit(current)

    @Slot()
    def _tell_current(self) -> None:
        if not self._reflowing and (current := self.current()) is not None:
            self.current_changed.emit(current)

    @Slot()
    def _tell_selection(self) -> None:
        spans = self.selectionModel().selection().toList()
        cells = sum(span.width() * span.height() for span in spans)
        if min(cells, self.count()) > MOST_SELECTED:
            self.set_current(min(self.current() or 0, self.count() - 1))
            self.refused.emit(_TOO_MANY)
        elif not self._reflowing:
            self.selection_changed.emit()
