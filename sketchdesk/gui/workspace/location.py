"""Where this workspace is, and opening another."""

from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QLineEdit, QWidget

from sketchdesk.core.files import printable
from sketchdesk.gui.common.choosers import choose_folder
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.session import Session, recent_workspaces
from sketchdesk.store.folder import is_workspace

_ABOUT = (
    "One folder holds the gallery, the cases and the audit log. Who may read it, and whether it "
    "is encrypted, is up to the operating system. Opening another cancels any running work."
)


class Location(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._others: list[Path] = []
        folder = QLineEdit(printable(session.workspace.folder), readOnly=True)
        folder.setAccessibleName("Workspace folder")
        self._recent = TextTable("Recent workspaces", "Name", "Folder")
        self._recent.activated.connect(self._open_recent)
        self._hint = label(role="muted", wrap=True)
        layout = column(
            label("Workspace", "heading"),
            label(_ABOUT, "muted", wrap=True),
            folder,
            row(button("Open another…", self._open), button("Create new…", self._create), None),
            self._notice,
        )
        layout.addSpacing(10)
        layout.addLayout(column(label("Recent workspaces", "heading"), self._hint))
        layout.addWidget(self._recent, 100)
        layout.addStretch(1)
        self.setLayout(layout)
        recent = recent_workspaces()
        session.jobs.start(self, lambda _: list(filter(Path.is_dir, recent)), self._list)

    def _list(self, folders: list[Path]) -> None:
        self._others = [one for one in folders if one != self._session.workspace.folder]
        self._recent.set_rows([(printable(one.name), printable(one)) for one in self._others])
        self._recent.setVisible(bool(self._others))
        self._hint.setText(
            "Double-click one, or press Enter, to open it."
            if self._others
            else "Other workspaces appear here once you have opened them."
        )

    @Slot()
    def _open(self) -> None:
        if folder := choose_folder(self, "Open a workspace"):
            self._switch(folder, new=False)

    @Slot()
    def _create(self) -> None:
        if folder := choose_folder(self, "Choose or make an empty folder for the new workspace"):
            self._switch(folder, new=True)

    @Slot()
    def _open_recent(self) -> None:
        if (current := self._recent.current()) is not None:
            self._switch(self._others[current], new=False)

    def _switch(self, folder: Path, *, new: bool) -> None:
        def decide(exists: bool) -> None:
            if exists and new:
                self._notice.fail(f"{printable(folder)} is a workspace already: use “Open another”")
            elif not exists and not new:
                self._notice.fail(
                    f"{printable(folder)} is not a workspace: choose another, or use “Create new”"
                )
            else:
                self._session.workspace_wanted.emit(folder)

        self._notice.clear()
        self._session.jobs.start(self, lambda _: is_workspace(folder), decide, key="switch")
