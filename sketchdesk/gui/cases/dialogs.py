"""Dialogs that write something, and stay open with the reason if they cannot."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import (
    QComboBox,
    QDialog,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QWidget,
)

from sketchdesk.core.casework import DEFAULT_CASE, Case, Outcome
from sketchdesk.gui.cases.sitting import Sitting
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session

_MOST_NAMED = 8


class _Form(QDialog):
    saved = Signal(object)

    def __init__(self, parent: QWidget, session: Session, title: str, hint: str, verb: str) -> None:
        super().__init__(parent)
        self._session, self._notice, self._fields = session, Notice(closable=False), QFormLayout()
        self._confirm = button(verb, self._submit, "primary")
        self._confirm.setDefault(True)
        self._cancel = button("Cancel", self.reject)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(480)
        self.setLayout(
            column(
                label(title, "heading"),
                label(hint, "muted", wrap=True),
                self._fields,
                self._notice,
                row(None, self._cancel, self._confirm),
                margin=16,
                spacing=10,
            )
        )
        session.expunged.connect(self.close)

    def reject(self) -> None:
        if self._confirm.isEnabled():  # a write that has begun cannot be called back
            super().reject()

    def _add(self, name: str, field: QWidget) -> None:
        field.setAccessibleName(name)
        self._fields.addRow(name, field)
        if self._fields.rowCount() == 1:
            field.setFocus()
        self.setTabOrder(field, self._confirm)
        self.setTabOrder(self._confirm, self._cancel)

    def _write(self) -> Callable[[], object]:
        """Reads the fields, and returns the work for another thread."""
        raise NotImplementedError

    @Slot()
    def _submit(self) -> None:
        write = self._write()
        self._confirm.setEnabled(False)
        self._session.jobs.start(
            self, lambda _: write(), self._finish, failed=self._refuse, lane=Lane.WRITE
        )

    def _refuse(self, error: str) -> None:
        self._confirm.setEnabled(True)
        self._notice.fail(error)

    def _finish(self, result: object) -> None:
        self.accept()
        self.saved.emit(result)
        self._session.cases_changed.emit()


class CaseDialog(_Form):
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
        self._add("Number", self._number)
        self._add("Offence", self._offence)
        self._add("Offence date", self._date)
        self._add("Purpose", self._purpose)
        self._add("Examiner", self._examiner)
        self._add("Notes", self._notes)

    def _write(self) -> Callable[[], Case]:
        known, cases, day = self._known, self._session.workspace.cases, self._date.text()
        typed = Case(
            self._number.text(),
            offence=self._offence.text().strip(),
            purpose=self._purpose.text().strip(),
            examiner=self._examiner.text().strip(),
            notes=self._notes.toPlainText().strip(),
            closed=bool(known and known.closed),
        )

        def write() -> Case:
            from sketchdesk.intake.values import parse_date

            case = replace(typed, offence_date=parse_date(day))
            return cases.update(known.number, case) if known else cases.create(case)

        return write


class MoveDialog(_Form):
    """`saved` gives the case that the run went to."""

    def __init__(self, parent: QWidget, session: Session, run: int, cases: Sequence[Case]) -> None:
        hint = (
            "Choose an open case, or type a new number to open one. "
            "The run's reviews and earlier versions go with it."
        )
        super().__init__(parent, session, f"Move run {run}", hint, "Move")
        self._run, self._number = run, QComboBox(editable=True)
        self._number.addItems(
            [one.number for one in cases if not one.closed and one.number != DEFAULT_CASE]
        )
        self._number.setCurrentIndex(-1)
        # Completing inline would turn a new 24/1 into the existing 24/117.
        if completer := self._number.completer():
            completer.setCompletionMode(completer.CompletionMode.PopupCompletion)
        self._add("Case", self._number)

    def _write(self) -> Callable[[], Case]:
        run, number, cases = self._run, self._number.currentText(), self._session.workspace.cases

        def write() -> Case:
            cases.move_run(run, number)
            return cases.get(number)

        return write


class VerdictDialog(_Form):
    def __init__(
        self, parent: QWidget, session: Session, sitting: Sitting, outcome: Outcome
    ) -> None:
        hint = "A verdict is final: it, and your marks and comments, cannot be changed afterwards."
        super().__init__(parent, session, f"Verdict: {outcome}", hint, "Record verdict")
        self._sitting, self._outcome = sitting, outcome
        self._comment = QPlainTextEdit(tabChangesFocus=True, placeholderText="Optional")
        self._add("Reasons", self._comment)
        self._fields.insertRow(0, "Reviewer", label(sitting.review.reviewer, wrap=True))
        if flagged := [sitting.caption(rank) for rank in sitting.marked("flagged")]:
            rest = [f"and {len(flagged) - _MOST_NAMED} more"] * (len(flagged) > _MOST_NAMED)
            names = label("\n".join(flagged[:_MOST_NAMED] + rest), wrap=True)
            self._fields.insertRow(1, "Flagged", names)

    def _write(self) -> Callable[[], object]:
        review, blind, outcome = self._sitting.review, self._sitting.unbiased, self._outcome
        reviews, comment = self._session.workspace.reviews, self._comment.toPlainText().strip()
        return lambda: reviews.conclude(review.run, review.reviewer, outcome, comment, blind=blind)
