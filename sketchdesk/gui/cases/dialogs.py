"""Opening and editing a case, moving a run, and giving a verdict."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import (
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from sketchdesk.core.casework import DEFAULT_CASE, Case
from sketchdesk.core.reviews import Outcome
from sketchdesk.gui.cases.review_session import ReviewSession
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.fields import name_box
from sketchdesk.gui.common.widgets import label
from sketchdesk.gui.session import Session
from sketchdesk.intake.values.parsers import parse_date

_MOST_NAMED = 8


class CaseDialog(Form):
    """Opens a case, or changes `known`."""

    def __init__(self, parent: QWidget, session: Session, known: Case | None = None) -> None:
        title = "Edit case" if known else "New case"
        super().__init__(parent, session, title, "Only the number is required.", "Save")
        self._known, case = known, known or Case("")
        self._number, self._offence = QLineEdit(case.number), QLineEdit(case.offence)
        self._date = QLineEdit(str(case.offence_date or ""), placeholderText="YYYY-MM-DD")
        self._purpose = QLineEdit(case.purpose, placeholderText="Why the gallery is searched")
        self._examiner = QLineEdit(case.examiner)
        self._notes = QPlainTextEdit(case.notes, tabChangesFocus=True)
        self.add("Number", self._number)
        self.add("Offence", self._offence)
        self.add("Offence date", self._date)
        self.add("Purpose", self._purpose)
        self.add("Examiner", self._examiner)
        self.add("Notes", self._notes)

    def change(self) -> Callable[[], Case]:
        known, cases, day = self._known, self.session.workspace.cases, self._date.text()
        typed = Case(
            self._number.text(),
            offence=self._offence.text().strip(),
            purpose=self._purpose.text().strip(),
            examiner=self._examiner.text().strip(),
            notes=self._notes.toPlainText().strip(),
            closed=bool(known and known.closed),
        )

        def write() -> Case:
            case = replace(typed, offence_date=parse_date(day))
            return cases.update(known.number, case) if known else cases.create(case)

        return write


class MoveDialog(Form):
    """`saved` gives the case that the run went to."""

    def __init__(self, parent: QWidget, session: Session, run: int, cases: Sequence[Case]) -> None:
        hint = (
            "Choose an open case, or type a new number to open one. "
            "The run's reviews and earlier versions go with it."
        )
        super().__init__(parent, session, f"Move run {run}", hint, "Move")
        numbers = (one.number for one in cases if not one.closed and one.number != DEFAULT_CASE)
        self._run, self._number = run, name_box("Case", numbers)
        self.add("Case", self._number)

    def change(self) -> Callable[[], Case]:
        run, number, cases = self._run, self._number.currentText(), self.session.workspace.cases

        def write() -> Case:
            cases.move_run(run, number)
            return cases.get(number)

        return write


class VerdictDialog(Form):
    def __init__(
        self, parent: QWidget, session: Session, sitting: ReviewSession, outcome: Outcome
    ) -> None:
        hint = "A verdict is final: it, and your marks and comments, cannot be changed afterwards."
        super().__init__(parent, session, f"Verdict: {outcome}", hint, "Record verdict")
        self._sitting, self._outcome = sitting, outcome
        self._comment = QPlainTextEdit(tabChangesFocus=True, placeholderText="Optional")
        self.add("Reasons", self._comment)
        self.fields.insertRow(0, "Reviewer", label(sitting.review.reviewer, wrap=True))
        if flagged := [sitting.caption(rank) for rank in sitting.marked("flagged")]:
            rest = [f"and {len(flagged) - _MOST_NAMED} more"] * (len(flagged) > _MOST_NAMED)
            names = label("\n".join(flagged[:_MOST_NAMED] + rest), wrap=True)
            self.fields.insertRow(1, "Flagged", names)

    def change(self) -> Callable[[], object]:
        review, blind, outcome = self._sitting.review, self._sitting.unbiased, self._outcome
        reviews, comment = self.session.workspace.reviews, self._comment.toPlainText().strip()
        return lambda: reviews.conclude(review.run, review.reviewer, outcome, comment, blind=blind)
