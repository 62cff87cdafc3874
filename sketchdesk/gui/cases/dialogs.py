"""The forms that change a case and its people sought."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sketchdesk.core.cases.case import DEFAULT_CASE, NEW_SOUGHT, Case, Sought
from sketchdesk.core.cases.review_files import Answer
from sketchdesk.core.gallery.people import Person
from sketchdesk.gui.cases.reviewers import ReviewerBox
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.fields import combo_box, name_box
from sketchdesk.gui.common.portrait import PhotoView
from sketchdesk.gui.common.wording import local_time
from sketchdesk.gui.session import Session
from sketchdesk.intake.values.parsers import parse_date
from sketchdesk.services.casework.status import CaseStatus

_MOST_FOUND = 30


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


class SoughtDialog(Form):
    """Adds a person sought, or changes `known`."""

    def __init__(
        self, parent: QWidget, session: Session, case: str, known: Sought | None = None
    ) -> None:
        title = "Person sought" if known else "Add a person sought"
        hint = "Each person sought has their own images and their own shortlist."
        super().__init__(parent, session, title, hint, "Save")
        self._case, self._known = case, known
        self._label = QLineEdit(known.label if known else "", placeholderText="The driver")
        self._description = QPlainTextEdit(known.description if known else "", tabChangesFocus=True)
        self.add("Label", self._label)
        self.add("Description", self._description)

    def change(self) -> Callable[[], Sought]:
        sought, texts = (
            self.session.workspace.sought,
            (self._label.text(), self._description.toPlainText()),
        )
        if self._known:
            return partial(sought.update, self._known.key, *texts)
        return partial(sought.add, self._case, *texts)


class MoveDialog(Form):
    """`move` takes a case's number and a person sought. `saved` gives that case."""

    def __init__(
        self,
        parent: QWidget,
        session: Session,
        what: str,
        case: str,
        move: Callable[[str, int | str], object],
    ) -> None:
        hint = (
            "Choose an open case, or type a new number to open one. Every run of the same image "
            "goes too, with the marks that were made on those runs."
        )
        super().__init__(parent, session, f"Move {what}", hint, "Move")
        self._move, self._number, self._sought = move, name_box("Case"), combo_box("Person sought")
        self.add("Case", self._number)
        self.add("Person sought", self._sought)
        self._labels: dict[str, list[str]] = {}
        self._number.editTextChanged.connect(self._offer_people)

        def show(statuses: list[CaseStatus]) -> None:
            known = [one for one in statuses[1:] if not one.case.closed]
            self._labels = {
                one.case.number: [who.sought.label for who in one.sought] for one in known
            }
            typed = self._number.currentText() or ("" if case == DEFAULT_CASE else case)
            self._number.addItems(list(self._labels))
            self._number.setEditText(typed)
            self._offer_people()

        self._offer_people()
        session.jobs.start(self, lambda _: session.workspace.reviews.statuses(), show)

    @Slot()
    def _offer_people(self) -> None:
        self._sought.clear()
        self._sought.addItems(
            ["A new person sought", *self._labels.get(self._number.currentText().strip(), ())]
        )

    def change(self) -> Callable[[], Case]:
        number, cases = self._number.currentText(), self.session.workspace.cases
        sought = self._sought.currentText() if self._sought.currentIndex() > 0 else NEW_SOUGHT

        def write() -> Case:
            self._move(number, sought)
            return cases.get(number)

        return write


class JoinDialog(Form):
    def __init__(
        self, parent: QWidget, session: Session, sought: Sought, people: Sequence[Sought]
    ) -> None:
        hint = "They will have one shortlist. To part them again, move an image."
        super().__init__(parent, session, f"Join {sought.label} to another", hint, "Join")
        self._key, self._other = sought.key, combo_box("")
        for one in people:
            if one.key != sought.key:
                self._other.addItem(one.label, one.key)
        self.add("The same person as", self._other)

    def change(self) -> Callable[[], Sought]:
        return partial(
            self.session.workspace.sought.join, self._key, into=self._other.currentData()
        )


class IdentifyDialog(Form):
    def __init__(self, parent: QWidget, session: Session, sought: Sought) -> None:
        hint = (
            "Only when other evidence has confirmed it: a likeness is not an identification. "
            "The images and this person's photos can then be used to train and to evaluate."
        )
        super().__init__(parent, session, f"Who is {sought.label}?", hint, "Record")
        self._key, self._find, self._person = (
            sought.key,
            QLineEdit(placeholderText="Name or id"),
            combo_box(""),
        )
        self._face = PhotoView("Their photo", session)
        self._face.setFixedHeight(180)
        self._evidence = QPlainTextEdit(tabChangesFocus=True, placeholderText="DNA report 26/1182")
        self._evidence.setMaximumHeight(4 * self.fontMetrics().height())
        self.add("Find", self._find)
        self.add("Person", self._person)
        self.fields.addRow("", self._face)
        self.add("Evidence", self._evidence)
        self._found: Sequence[Person] = ()
        self._find.textChanged.connect(self._look_up)
        self._person.currentIndexChanged.connect(self._show_face)

    @Slot(str)
    def _look_up(self, text: str) -> None:
        def show(people: Sequence[Person]) -> None:
            self._found = people
            self._person.addItems(
                [" · ".join(filter(None, (one.details.name, one.id))) for one in people]
            )

        self._person.clear()
        find = self.session.workspace.people
        self.session.jobs.start(
            self, lambda _: find(text)[:_MOST_FOUND] if text.strip() else [], show, key="find"
        )

    def _chosen(self) -> Person | None:
        return self._found[self._person.currentIndex()] if self._person.count() else None

    @Slot()
    def _show_face(self) -> None:
        self._face.show_person(self._chosen())

    def change(self) -> Callable[[], Sought]:
        person = one.id if (one := self._chosen()) else self._find.text()
        return partial(
            self.session.workspace.sought.identify, self._key, person, self._evidence.toPlainText()
        )


class AnswerDialog(Form):
    """Records a verdict that came back in a file. `saved` gives the person sought."""

    def __init__(self, parent: QWidget, session: Session, path: Path, answer: Answer) -> None:
        hint = (
            f"{answer.reviewer} gave this verdict on {local_time(answer.time)}, "
            f"as {answer.user} at {answer.computer}. Choose that person from the list, or add them."
        )
        super().__init__(parent, session, "Record a verdict from a file", hint, "Record")
        self._path, self._reviewer = path, ReviewerBox(session)
        self.add("Given by", self._reviewer)
        self._reviewer.offer(answer.reviewer)

    def change(self) -> Callable[[], Sought]:
        workspace, name = self.session.workspace, self._reviewer.name() or None
        return lambda: workspace.sought.get(
            workspace.review_files.take_answer(self._path, name).sought
        )
