"""A folder or a file that is typed, chosen or dropped."""

import os
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.gui.common.choosers import accept_files, choose_file, choose_folder
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.widgets import button, column, label, row


class PathField(QWidget):
    def __init__(self, name: str, *, file_kinds: str = "", optional: bool = False) -> None:
        """It takes a folder, unless `file_kinds` gives a file dialog's filter."""
        super().__init__(acceptDrops=True)
        self._name, self._kinds = name, file_kinds
        self._text = line_edit(name, f"Drop a {'file' if file_kinds else 'folder'} here")
        choose = button("Choose…", self._choose)
        choose.setAccessibleName(f"Choose {name.lower()}")
        title = label(f"{name} (optional)" if optional else name)
        self.setLayout(column(title, row(self._text, choose, spacing=6), spacing=3))

    def path(self) -> Path | None:
        # Windows' "Copy as path" adds quotes.
        text = self._text.text().strip().strip('"')
        return Path(os.path.expanduser(text)) if text else None

    def required(self) -> Path:
        if path := self.path():
            return path
        self._text.setFocus()
        raise InputError(f"choose the {self._name.lower()} first")

    def set_path(self, path: Path) -> None:
        self._text.setText(str(path))

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(len(accept_files(event)) == 1)

    def dropEvent(self, event: QDropEvent) -> None:
        for path in accept_files(event):
            self.set_path(path)

    @Slot()
    def _choose(self) -> None:
        kinds, name = self._kinds, self._name
        if path := choose_file(self, name, kinds) if kinds else choose_folder(self, name):
            self.set_path(path)
