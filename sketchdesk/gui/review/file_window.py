"""A review file in a window of its own, which needs no workspace."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QCloseEvent
from PySide6.QtWidgets import QWidget

from sketchdesk.core.cases.review_files import ANSWER_SUFFIX
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.core.files import printable
from sketchdesk.gui.common.choosers import choose_destination
from sketchdesk.gui.common.widgets import column, label
from sketchdesk.gui.jobs import Jobs
from sketchdesk.gui.review.screen import ReviewScreen
from sketchdesk.gui.review.sources import FileSource
from sketchdesk.services.casework.review_files import OpenedReviewFile

_UNSAVED = "Your marks are saved only with your verdict. If you close now, they are lost."


class ReviewFileWindow(QWidget):
    def __init__(self, file: OpenedReviewFile, parent: QWidget | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Window)
        self.setWindowTitle(f"SketchDesk — blind review of {file.path.name}")
        self.jobs, self._source, self._name = Jobs(self), FileSource(file), file.path.stem
        self._screen = ReviewScreen(self.jobs, self._source, may_conclude=self._choose_file)
        self.setLayout(column(self._screen, label(DISCLAIMER, "muted"), margin=10, spacing=4))
        self.resize(self.screen().availableSize() * 0.92)
        self.jobs.unhandled.connect(self._screen.notice.fail)
        self._screen.concluded.connect(self._say_where)
        self._screen.load(self._screen.board.focus)

    def closeEvent(self, event: QCloseEvent) -> None:
        notice = self._screen.notice
        if event.spontaneous() and self._source.unsaved and notice.text() != _UNSAVED:
            notice.warn(_UNSAVED, "Close anyway", self.close)
            event.ignore()
        else:
            self.hide()
            self.jobs.close()

    def _choose_file(self) -> bool:
        formats = {ANSWER_SUFFIX: "SketchDesk verdict"}
        if path := choose_destination(self, "Save your verdict", self._name, formats):
            self._source.destination = path
        return bool(path)

    @Slot()
    def _say_where(self) -> None:
        where = printable(self._source.destination)
        self._screen.notice.inform(
            f"Saved {where}. Send this file back, and delete the review file."
        )
