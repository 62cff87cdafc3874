"""A splitter that remembers where the user left it."""

from collections.abc import Sequence

from PySide6.QtCore import QByteArray, Qt, Slot
from PySide6.QtWidgets import QSplitter, QWidget

from sketchdesk.gui.session import user_settings


class Splitter(QSplitter):
    def __init__(self, name: str, parts: Sequence[tuple[QWidget, int]]) -> None:
        """`parts` are side by side, each with its width at first."""
        super().__init__(Qt.Orientation.Horizontal, childrenCollapsible=False, handleWidth=10)
        self._setting = f"splitters/{name}"
        for widget, _ in parts:
            self.addWidget(widget)
        saved = user_settings().value(self._setting)
        if not (isinstance(saved, QByteArray) and self.restoreState(saved)):
            self.setSizes([width for _, width in parts])
        self.splitterMoved.connect(self._remember)

    @Slot()
    def _remember(self) -> None:
        user_settings().setValue(self._setting, self.saveState())
