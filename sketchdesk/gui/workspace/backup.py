"""Making a backup, and restoring one."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.choosers import choose_destination
from sketchdesk.gui.common.path_field import PathField
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.session import Session
from sketchdesk.services.admin.backups import Restoration

_BACK_UP = "Saves the whole workspace to one file, while it is in use. The file is not encrypted."
_REPEAT = "Repeat this workspace's expungements"
_RESTORE = (
    "This workspace stays as it is. Untick the box only for a backup of a different workspace."
)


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
        self._repeat = QCheckBox(_REPEAT)
        self._repeat.setChecked(True)
        self._restore = button("Restore", self._start)
        self.setLayout(
            column(
                label("Restore", "heading"),
                self._backup,
                self._folder,
                self._receipts,
                row(self._repeat, None, self._restore),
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
        workspace = self._session.workspace
        own = workspace.folder if self._repeat.isChecked() else None
        sources = [one for one in (own, self._receipts.path()) if one]

        def work(progress: Progress) -> Restoration:
            return workspace.restore(backup, folder, expungements=sources, progress=progress)

        done = partial(self._restored, folder, bool(sources))
        run_task(self._session.jobs, self._restore, self._notice, "Restoring", work, done)

    def _restored(self, folder: Path, repeated: bool, done: Restoration) -> None:
        problems = len(done.verification.problems)
        news = (
            f"Restored, with {problems:,} problems: open it and verify it."
            if problems
            else "Restored and verified."
        )
        expungements = (
            f"Later expungements repeated: {done.expungements_applied:,}."
            if repeated
            else "Anyone expunged since the backup is back in it."
        )
        show = self._notice.inform if repeated and not problems else self._notice.warn
        show(
            f"{news} {expungements}",
            "Open it",
            partial(self._session.workspace_wanted.emit, folder),
        )
