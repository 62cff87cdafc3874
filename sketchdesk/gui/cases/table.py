"""A table whose rows stand for things that can be opened."""

import re
from collections.abc import Sequence
from typing import Generic, TypeAlias, TypeVar

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QLayout, QWidget

from sketchdesk.gui.common.keys import ENTER
from sketchdesk.gui.common.text_table import TextTable

Item = TypeVar("Item")
Line: TypeAlias = tuple[Item, Sequence[str]]
"""A thing and its cells."""


def without_folders(names: str) -> str:
    """A run's title lists its images' paths, which would crowd out their names."""
    return re.sub(r"(^|, )[^,]*[/\\]", r"\1", names)


def padded(layout: QLayout) -> QWidget:
    """A tab's page."""
    layout.setContentsMargins(0, 8, 0, 0)
    page = QWidget()
    page.setLayout(layout)
    return page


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
