"""One reviewer's screen: it loads the shortlist, saves each change, and takes the verdict."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

from sketchdesk.core.cases.reviews import Assessment
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.widgets import Notice, button, column, loose_label, row
from sketchdesk.gui.jobs import Jobs, Lane
from sketchdesk.gui.review.board import Board
from sketchdesk.gui.review.sources import Source
from sketchdesk.gui.review.state import Loaded
from sketchdesk.gui.review.verdict_dialog import VerdictDialog


class ReviewScreen(QWidget):
    concluded = Signal()

    def __init__(
        self, jobs: Jobs, source: Source, left: QWidget | None = None, *right: QWidget,
        may_conclude: Callable[[], bool] = lambda: True,
    ) -> None:  # fmt: skip
        super().__init__()
        self._jobs, self._source, self._may_conclude = jobs, source, may_conclude
        self.board, self.notice = Board(jobs, source), Notice()
        self._saved_seen: set[int] = set()
        self._reasons = ""
        self._title = loose_label(role="heading")
        self._verdict = button("Give verdict…", self._ask_verdict, "primary")
        self._verdict.setToolTip("A lead if anyone is flagged; otherwise, no viable candidate")
        self._verdict.hide()
        header = row(*filter(None, [left]), self._title, *right, self._verdict)
        header.setStretchFactor(self._title, 1)
        layout = column(header, self.notice, self.board, spacing=4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.board)
        self.board.changed.connect(self._save)
        self.board.more_wanted.connect(self._more)
        self.board.read_pictures()

    def load(self, then: Callable[[], object] | None = None) -> None:
        """On the lane of the writes, so that it sees them all. The reviewer works on meanwhile."""
        edits = self.board.state.edits

        def take(loaded: Loaded) -> None:
            self.board.commit()
            if self.board.state.edits != edits:
                return self.load(then)
            self._title.setText(loaded.title)
            self._verdict.setVisible(bool(loaded.total) and not loaded.finished)
            self._saved_seen |= loaded.seen
            self.board.take(loaded)
            if then:
                then()
            return None

        self._jobs.start(
            self,
            lambda _: self._source.load(),
            take,
            failed=self.notice.fail,
            lane=Lane.WRITE,
            key="load",
        )

    def flush(self) -> None:
        """Save what is being typed, and who was looked at."""
        self.board.commit()
        if self.board.state.seen - self._saved_seen and not self.board.state.loaded.finished:
            self._save({})

    def hideEvent(self, event: QHideEvent) -> None:
        """The window hides before it closes its jobs, so this also saves on quitting."""
        self.flush()

    @Slot(object)
    def _save(self, views: Mapping[int, Assessment]) -> None:
        """With no key or title, so that neither a later job nor quitting cancels it."""
        seen, source, jobs = self.board.state.seen - self._saved_seen, self._source, self._jobs
        self._saved_seen |= seen

        def failed(error: str) -> None:
            error = f"a change to the review was not saved: {error}"
            if not (isValid(self) and self.isVisible()):
                return jobs.unhandled.emit(error)
            self._saved_seen -= seen
            self.notice.fail(error)
            return self.load()

        jobs.start(jobs, lambda _: source.save(views, seen), failed=failed, lane=Lane.WRITE)

    @Slot()
    def _more(self) -> None:
        self.board.setFocus()
        run_task(
            self._jobs, self.board.bar.more, self.notice, "Finding more candidates",
            self._source.more, lambda _: self.load(self.board.go_to_unseen),
        )  # fmt: skip

    @Slot()
    def _ask_verdict(self) -> None:
        self.board.note_seen()
        self.flush()
        self.notice.clear()
        self._dialog = VerdictDialog(self, self.board.state, self._source.reviewer, self._reasons)
        self._dialog.finished.connect(self._conclude)
        self._dialog.open()

    @Slot(int)
    def _conclude(self, accepted: int) -> None:
        dialog, source = self._dialog, self._source
        reviewer, outcome = dialog.reviewer.text(), dialog.outcome
        self._reasons = reasons = dialog.reasons.toPlainText().strip()
        self.board.focus()

        def failed(error: str) -> None:
            self.notice.fail(error)
            self.load()

        if accepted and self._may_conclude():
            self._jobs.start(
                self, lambda _: source.conclude(reviewer, outcome, reasons), self._finish,
                failed=failed, lane=Lane.WRITE,
            )  # fmt: skip

    def _finish(self, _: object) -> None:
        self._reasons = ""
        self.load(self.concluded.emit)
