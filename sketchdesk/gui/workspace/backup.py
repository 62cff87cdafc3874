"""Making a backup, and restoring one."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.words import counted
from sketchdesk.gui.common.choosers import choose_destination
from sketchdesk.gui.common.path_field import PathField
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.session import Session
from sketchdesk.services.admin.backups import Restoration

_BACK_UP = "Saves the whole workspace to one file, while it is in use. The file is not encrypted."
_NONE_SINCE = "Restore even if no record of later expungements is found"
_RESTORE = "This workspace stays as it is. People who were expunged after the backup stay expunged."


class BackUp(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._save = button("Back up…", self._start, "primary")
        about = row(label(_BACK_UP, "muted", wrap=True), self._save)
        about.setStretch(0, 1)
        self.setLayout(column(label("Back up", "heading"), about, self._notice))

    @Slot()
    def _start(self) -> None:
        name = f"SketchDesk backup {date.today()}"
        if path := choose_destination(self, "Back up to", name, {".zip": "Backup"}):
            jobs, work = self._session.jobs, partial(self._session.workspace.backup, path)
            run_task(jobs, self._save, self._notice, "Backing up", work, partial(self._saved, path))

    def _saved(self, path: Path, linked: int) -> None:
        saved = f"Saved {printable(path)}."
        if linked:
            self._notice.warn(f"{saved} The originals of {linked:,} linked photos are not in it.")
        else:
            self._notice.inform(saved)


class Restore(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._backup = PathField("Backup file", file_kinds="Backups (*.zip);;All files (*)")
        self._folder = PathField("Empty folder to restore into")
        self._receipts = PathField(
            "Saved expungement receipts",
            file_kinds="Receipts (*.json);;All files (*)",
            optional=True,
        )
        self._none_since = QCheckBox(_NONE_SINCE)
        self._restore = button("Restore", self._start)
        self.setLayout(
            column(
                label("Restore", "heading"),
                self._backup,
                self._folder,
                self._receipts,
                row(self._none_since, None, self._restore),
                label(_RESTORE, "muted", wrap=True),
                self._notice,
                None,
            )
        )

    @Slot()
    def _start(self) -> None:
        try:
            backup, folder = self._backup.required(), self._folder.required()
        except InputError as error:
            self._notice.fail(str(error))
            return
        restore = partial(
            self._session.workspace.restore,
            backup,
            folder,
            expungements=list(filter(None, [self._receipts.path()])),
            none_since=self._none_since.isChecked(),
        )
        run_task(
            self._session.jobs,
            self._restore,
            self._notice,
            "Restoring",
            lambda progress: restore(progress=progress),
            partial(self._restored, folder),
        )

    def _restored(self, folder: Path, done: Restoration) -> None:
        problems = len(done.verification.problems)
        check = f"It has {counted(problems, 'problem')}: open it and verify it."
        show = self._notice.inform if done.sources and not problems else self._notice.warn
        show(
            f"{done.in_words()} {check if problems else 'It is sound.'}",
            "Open it",
            partial(self._session.workspace_wanted.emit, folder),
        )
