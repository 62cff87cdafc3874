"""What the pages of one window share: the workspace, the job runner, and news of changes."""

import json
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, QTimer, Signal, Slot

from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.thumbnails import Thumbnails, stored_thumbnail
from sketchdesk.gui.jobs import Jobs, Lane
from sketchdesk.services.gallery.viewing import Totals
from sketchdesk.services.workspace import Workspace

_POLL_MILLISECONDS = 1500
_RECENT = 8


def user_settings() -> QSettings:
    """For layout and recent workspaces. Nothing about a person or a case belongs here."""
    return QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, "sketchdesk", "window")


def recent_workspaces() -> list[Path]:
    """The latest first. Some may be gone."""
    return list(map(Path, json.loads(str(user_settings().value("recent", "[]")))))


def remember_workspace(folder: Path) -> None:
    folders = [folder, *(one for one in recent_workspaces() if one != folder and one.is_dir())]
    user_settings().setValue("recent", json.dumps(list(map(str, folders[:_RECENT]))))


class Session(QObject):
    gallery_changed = Signal()
    """`totals` is new, whichever program made the change."""
    cases_changed = Signal()
    expunged = Signal()
    """Someone was erased: drop every name and picture that is held, and read again."""
    page_wanted = Signal(str)
    photo_offered = Signal(int)
    """The key of a gallery photo for the Search page to add to its query."""
    query_offered = Signal(object, str, str)
    """For the Search page to run: a Query with its images' bytes, its case and person sought."""
    case_chosen = Signal(str)
    """The user turned to this open case, so their next search belongs to it."""
    review_wanted = Signal(int, int)
    """The key of a run for the Cases page to open, and the rank to start at."""
    person_wanted = Signal(str)
    """An id for the Gallery page to show."""
    witness_present = Signal(bool)
    """While a witness works on a composite, no page with names or photos may be shown."""
    models_wanted = Signal()
    """For the Evaluate page to show its models."""
    workspace_wanted = Signal(object)
    """The Path of another workspace for the window to open."""

    def __init__(self, workspace: Workspace, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.workspace, self.settings = workspace, user_settings()
        self.jobs = Jobs(self)
        self.thumbnails = Thumbnails(partial(stored_thumbnail, workspace.gallery), self.jobs, self)
        self.totals = self._checked = workspace.gallery.totals()
        self.unsaved_details: dict[str, dict[str, str]] = {}
        """By person and field, what was typed and neither saved nor discarded."""
        self._poll = QTimer(self, interval=_POLL_MILLISECONDS)
        self._poll.timeout.connect(self.refresh)
        self._poll.start()

    @Slot()
    def refresh(self) -> None:
        """Look for changes to the gallery now. Call it after making one."""
        self.jobs.start(self, lambda _: self.workspace.gallery.totals(), self._take, key="totals")

    @Slot()
    def maintain(self) -> None:
        """Index, calibrate and refit in the background, and make ready for the next search."""
        self.jobs.start(
            self,
            self._maintain,
            lane=Lane.BULK,
            title="Preparing models",
            key="maintain",
            ended=self.refresh,
        )

    def close(self) -> None:
        self._poll.stop()
        self.jobs.close()
        self.workspace.close()

    def _maintain(self, progress: Progress) -> None:
        self.workspace.maintain(progress)
        self.workspace.warm_up()

    def _take(self, totals: Totals) -> None:
        before, self.totals = self.totals, totals
        if totals.expungements != before.expungements:
            self.thumbnails.forget()
            self.expunged.emit()
            self.maintain()
        if totals != before:
            self.gallery_changed.emit()
        # Once for each change, so that work which failed or was cancelled does not restart.
        if totals != self._checked and not any(job.title for job in self.jobs.running):
            self._checked = totals
            self.jobs.start(self, lambda _: self.workspace.pending(), self._catch_up, key="pending")

    def _catch_up(self, is_pending: bool) -> None:
        if is_pending:
            self.maintain()
