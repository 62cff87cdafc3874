"""A table whose rows stand for things that can be opened."""

from collections.abc import Sequence
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QKeyEvent

from sketchdesk.gui.common.keys import ENTER
from sketchdesk.gui.common.text_table import TextTable

Item = TypeVar("Item")
Line: TypeAlias = tuple[Item, Sequence[str]]
"""A thing and its cells."""


class RecordTable(TextTable, Generic[Item]):
    opened = Signal()
    """By double click or Enter."""

    def __init__(self, name: str, *header: str) -> None:
        super().__init__(name, *header)
        self._lines: Sequence[Line[Item]] = ()
        self.doubleClicked.connect(self._open)

    def set_lines(self, lines: Sequence[Line[Item]], current: int = 0) -> None:
        self._lines = lines
        self.set_rows([cells for _, cells in lines], current=current)

    def item(self) -> Item | None:
        return None if (row := self.current()) is None else self._lines[row][0]

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in ENTER:
            self._open()
        else:
            super().keyPressEvent(event)

    @Slot()
    def _open(self) -> None:
        if self.current() is not None:
            self.opened.emit()
