"""The running program: one window at a time, and the workspaces it has had open."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Slot
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

from sketchdesk.core.errors import SketchDeskError, explain
from sketchdesk.core.places import demo_folder
from sketchdesk.core.resources import resource
from sketchdesk.gui.common.choosers import choose_folder
from sketchdesk.gui.memory import Collector
from sketchdesk.gui.session import recent_workspaces, remember_workspace, user_settings
from sketchdesk.gui.theme import apply_theme
from sketchdesk.gui.window import MainWindow
from sketchdesk.services.casework.review_files import OpenedReviewFile, is_review_file
from sketchdesk.services.workspace import Workspace


class Application(QObject):
    def __init__(self, app: QApplication) -> None:
        super().__init__(app)
        self.qt = app
        self.window: MainWindow | None = None
        self.review: QWidget | None = None
        app.setApplicationName("SketchDesk")
        app.setDesktopFileName("sketchdesk")
        app.setWindowIcon(QIcon(str(resource("icons/sketchdesk.svg"))))
        apply_theme(app, str(user_settings().value("theme", "system")))
        self.collector = Collector(self)

    def start(self, folder: Path | None, sketches: Sequence[Path]) -> None:
        """With no folder, opens the last one used. A review file opens without any."""
        if sketches and is_review_file(sketches[0]):
            from sketchdesk.gui.review.file_window import ReviewFileWindow

            self.review = ReviewFileWindow(OpenedReviewFile(sketches[0]))
            self.review.show()
            return
        folder = folder or next(filter(Path.is_dir, recent_workspaces()), None)
        while error := self._open(folder):
            box = QMessageBox(
                QMessageBox.Icon.Warning,
                "SketchDesk",
                f"The workspace cannot be opened.\n\n{error}",
            )
            box.setTextFormat(Qt.TextFormat.PlainText)
            other = box.addButton("Choose another…", QMessageBox.ButtonRole.AcceptRole)
            box.addButton("Quit", QMessageBox.ButtonRole.RejectRole)
            box.exec()
            if box.clickedButton() is not other or not (
                folder := choose_folder(box, "Open a workspace, or an empty folder")
            ):
                return
        if sketches and self.window:
            self.window.page("search").open_files(list(sketches))

    @Slot(object)
    def _switch(self, folder: Path) -> None:
        if (error := self._open(folder)) and self.window:
            self.window.notice.fail(error)

    def _open(self, folder: Path | None) -> str | None:
        """Returns what went wrong."""
        previous = self.window
        if previous:
            previous.session.settings.setValue("geometry", previous.saveGeometry())
        try:
            workspace = Workspace(folder)
            self.window = MainWindow(workspace)
        except (SketchDeskError, OSError) as error:
            return explain(error)
        if not workspace.folder.is_relative_to(demo_folder()):
            remember_workspace(workspace.folder)
        self.window.session.workspace_wanted.connect(
            self._switch, Qt.ConnectionType.QueuedConnection
        )
        self.window.show()
        if previous:
            previous.close()
            previous.deleteLater()
        return None
