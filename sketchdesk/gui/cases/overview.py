"""All cases, and what awaits review. A blind reviewer comes this way, so it shows no notes."""

from collections.abc import Sequence

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from sketchdesk.core.cases.case import DEFAULT_CASE, Case, Sought
from sketchdesk.core.cases.review_files import ANSWER_SUFFIX, REVIEW_SUFFIX, Answer
from sketchdesk.gui.cases.dialogs import AnswerDialog, CaseDialog
from sketchdesk.gui.cases.newcomers import Newcomers
from sketchdesk.gui.cases.parts import padded
from sketchdesk.gui.cases.table import RecordTable
from sketchdesk.gui.common.choosers import choose_file
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.review.file_window import ReviewFileWindow
from sketchdesk.gui.session import Session
from sketchdesk.services.casework.review_files import OpenedReviewFile, is_review_file
from sketchdesk.services.casework.status import CaseStatus, SoughtStatus, awaiting

_FILES = f"Review files and verdicts (*{REVIEW_SUFFIX} *{ANSWER_SUFFIX});;All files (*)"
_QUEUE_TAB = 1


class Overview(QWidget):
    case_wanted = Signal(str, int)
    """A case's number, and the key of a person sought or 0."""
    shortlist_wanted = Signal(int, bool)
    """A person sought, and whether to review blind."""
    candidate_wanted = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice, self._tabs = session, Notice(), QTabWidget()
        self._statuses: Sequence[CaseStatus] = ()
        self._find = line_edit("Find a case", "Find a case")
        self._find.setClearButtonEnabled(True)
        self._cases = RecordTable[Case](
            "Cases", "Number", "Status", "Outcome", "Examiner", "Date", "Offence"
        )
        self._queue = RecordTable[SoughtStatus](
            "Awaiting review", "Case", "Person sought", "Awaits"
        )
        self._hint, self._queue_hint = label(role="muted"), label(role="muted")
        self._open, self._take = (
            button("Open case", self._open_case, "primary"),
            button("Begin", self._take_on, "primary"),
        )
        self._tabs.addTab(
            padded(column(row(self._open, self._find, self._hint, None), self._cases)), "Cases"
        )
        self._tabs.addTab(
            padded(column(row(self._take, self._queue_hint, None), self._queue)), "Awaiting review"
        )
        newcomers = Newcomers(session, self._notice, self._tabs, "Run all open cases again")
        files = button("Open a review file or verdict…", self._open_file)
        header = row(
            label("Cases", "title"), None, newcomers.button, files, button("New case…", self._new)
        )
        self.setLayout(column(header, self._notice, self._tabs))
        self.setFocusProxy(self._cases)
        self._find.textChanged.connect(self._list)
        self._find.returnPressed.connect(self._open_case)
        self._tabs.currentChanged.connect(self._reload)
        self._cases.opened.connect(self._open_case)
        self._queue.opened.connect(self._take_on)
        newcomers.candidate_wanted.connect(self.candidate_wanted)
        session.cases_changed.connect(self._reload)
        session.expunged.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    @Slot()
    def _reload(self) -> None:
        reviews = self._session.workspace.reviews
        if self.isVisible():
            self._session.jobs.start(
                self,
                lambda _: reviews.statuses(),
                self._show,
                failed=self._notice.fail,
                lane=Lane.WRITE,
                key="read",
            )

    def _show(self, statuses: Sequence[CaseStatus]) -> None:
        self._statuses, waiting = statuses, awaiting(statuses)
        lines = [(one, (one.sought.case, one.sought.label, str(one.awaits))) for one in waiting]
        self._queue.set_lines(lines, min(self._queue.current() or 0, len(lines) - 1))
        self._tabs.setTabText(_QUEUE_TAB, f"Awaiting review ({len(waiting):,})")
        self._take.setEnabled(bool(waiting))
        self._queue_hint.setText(
            "A second review begins blind, without passing the case's notes or marks."
            if waiting
            else "Nothing awaits review. A search under an open case comes here."
        )
        self._list()

    @Slot()
    def _list(self) -> None:
        words, chosen = self._find.text().casefold().split(), self._cases.item()
        found = [one for one in self._statuses if all(word in _text(one) for word in words)]
        numbers = [one.case.number for one in found]
        place = numbers.index(chosen.number) if chosen and chosen.number in numbers else 0
        self._cases.set_lines([(one.case, _cells(one)) for one in found], place)
        self._open.setEnabled(bool(found))
        hint = (
            ""
            if self._statuses[1:]
            else "No case yet. Choose New case, or search with a case number."
        )
        self._hint.setText(hint if found or not words else "No case has those words. Try fewer.")

    @Slot()
    def _open_case(self) -> None:
        if case := self._cases.item():
            self.case_wanted.emit(case.number, 0)

    @Slot()
    def _take_on(self) -> None:
        if (one := self._queue.item()) and one.awaits == "adjudication":
            self.case_wanted.emit(one.sought.case, one.sought.key)
        elif one:
            self.shortlist_wanted.emit(one.sought.key, one.awaits == "second review")

    @Slot()
    def _new(self) -> None:
        dialog = CaseDialog(self, self._session)
        dialog.saved.connect(self._created)
        dialog.open()

    @Slot(object)
    def _created(self, case: Case) -> None:
        self._session.cases_changed.emit()
        self.case_wanted.emit(case.number, 0)

    @Slot()
    def _open_file(self) -> None:
        if not (path := choose_file(self, "Open a review file or a verdict", _FILES)):
            return
        files = self._session.workspace.review_files

        def show(found: OpenedReviewFile | Answer) -> None:
            if isinstance(found, OpenedReviewFile):
                return ReviewFileWindow(found, self).show()
            dialog = AnswerDialog(self, self._session, path, found)
            dialog.saved.connect(self._answered)
            return dialog.open()

        self._notice.clear()
        read = OpenedReviewFile if is_review_file(path) else files.read_answer
        self._session.jobs.start(
            self, lambda _: read(path), show, failed=self._notice.fail, key="file"
        )

    @Slot(object)
    def _answered(self, sought: Sought) -> None:
        self.case_wanted.emit(sought.case, sought.key)


def _text(status: CaseStatus) -> str:
    case, labels = status.case, (one.sought.label for one in status.sought)
    return " ".join((*_cells(status), case.purpose, case.notes, *labels)).casefold()


def _cells(status: CaseStatus) -> tuple[str, ...]:
    case = status.case
    if case.number == DEFAULT_CASE:
        return case.number, "", "", "", "", "Searches without a case number"
    day = str(case.offence_date or "")
    return case.number, status.status, status.outcome, case.examiner, day, case.offence
