"""Which case a search is filed under, and keeping it: moving, saving and exporting."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QLineEdit, QWidget

from sketchdesk.core.casework import DEFAULT_CASE, Case
from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Query
from sketchdesk.core.runs import Run
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.fields import name_box
from sketchdesk.gui.common.saving import report_formats, save_file
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session


class _SaveDialog(Form):
    def __init__(self, parent: QWidget, session: Session, case: str, query: Query) -> None:
        hint = f"It replaces any query of the same name in case {case}."
        super().__init__(parent, session, "Save query", hint, "Save")
        self._case, self._query, self._name = case, query, QLineEdit()
        self.add("Name", self._name)

    def change(self) -> Callable[[], str]:
        cases, name = self.session.workspace.cases, self._name.text().strip()

        def write() -> str:
            cases.save_query(self._case, name, self._query)
            return name

        return write


class Filing(QWidget):
    case_chosen = Signal()
    case_left = Signal(bool)
    """Whether the case in the box is now another than the last search's."""

    def __init__(self, session: Session, asked: Callable[[], Query]) -> None:
        """`asked` gives the query on the page, which can be saved even if its search failed."""
        super().__init__()
        self._asked = asked
        self._session, self._cases = session, session.workspace.cases
        self._run: Run | None = None
        self._notice, self._elsewhere = Notice(), Notice(closable=False)
        self._box = name_box("Case", [DEFAULT_CASE])
        self._box.setEditText(DEFAULT_CASE)
        self._last_case, self._left = "", False
        number = cast(QLineEdit, self._box.lineEdit())
        number.setPlaceholderText(DEFAULT_CASE)
        self._box.setToolTip("Choose a case, or type a new number and press Enter")
        self._box.activated.connect(self._chosen)
        number.returnPressed.connect(self._create)
        number.editingFinished.connect(self.follow_box)
        self._save, self._export = (
            button("Save query…", self._ask_name),
            button("Export…", self._ask_path),
        )
        top = row(label("Case", "muted"), self._box, self._save, self._export)
        top.setStretch(1, 1)
        self.setLayout(column(top, self._elsewhere, self._notice, spacing=6))
        session.cases_changed.connect(self._read_cases)
        self._read_cases()
        self.show_run(None, has_query=False)

    @property
    def case(self) -> str:
        return self._box.currentText().strip() or DEFAULT_CASE

    @case.setter
    def case(self, number: str) -> None:
        self._box.setEditText(number)
        self._last_case = number

    def show_run(self, run: Run | None, *, has_query: bool) -> None:
        self._run, self._last_case = run, run.case if run else self._last_case
        self._notice.clear()
        self.follow_box()
        self._save.setEnabled(has_query)
        self._export.setEnabled(run is not None)

    @Slot()
    def _read_cases(self) -> None:
        shown, cases = self._run, self._cases
        self._session.jobs.start(
            self,
            lambda _: (cases.all(), shown and cases.run(shown.key)),
            self._take_cases,
            key="cases",
        )

    def _take_cases(self, found: tuple[list[Case], Run | None]) -> None:
        cases, run = found
        numbers = [case.number for case in cases if not case.closed]
        if numbers != [self._box.itemText(index) for index in range(self._box.count())]:
            typed = self._box.currentText()
            self._box.clear()
            self._box.addItems(numbers)
            self._box.setCurrentIndex(self._box.findText(typed))
            self._box.setEditText(typed)
        if run and self._run and run.key == self._run.key and run.case != self._run.case:
            # It was moved, or its case renumbered: its corrections must follow it.
            self._run, self.case = replace(self._run, case=run.case), run.case
            self.follow_box()

    @Slot()
    def _chosen(self) -> None:
        self.follow_box()
        self.case_chosen.emit()

    @Slot()
    def _create(self) -> None:
        number = self.case
        self._write(lambda: self._cases.key_of(number, create=True), self._chosen)

    @Slot()
    def follow_box(self) -> None:
        left = self._last_case.casefold() not in ("", self.case.casefold())
        if left != self._left:
            self._left = left
            self.case_left.emit(left)
        if self._run and self._run.case.casefold() != self.case.casefold():
            text = f"This search is filed under {self._run.case}. The next goes to {self.case}."
            self._elsewhere.inform(text, "Move this one too", self._move)
        else:
            self._elsewhere.clear()

    def _move(self) -> None:
        if run := self._run:
            number = self.case
            self._write(
                lambda: self._cases.move_run(run.key, number),
                lambda: self._notice.inform(f"Moved to case {number}."),
            )

    @Slot()
    def _ask_name(self) -> None:
        try:
            query = self._run.query if self._run else self._asked()
        except InputError as error:
            self._notice.fail(str(error))
            return
        dialog = _SaveDialog(self, self._session, self.case, query)
        dialog.saved.connect(self._saved)
        dialog.open()

    @Slot(object)
    def _saved(self, name: str) -> None:
        self._notice.inform(f"Saved “{name}” in case {self.case}. Open it from the Cases page.")
        self._session.cases_changed.emit()

    def _write(self, change: Callable[[], object], then: Callable[[], object]) -> None:
        self._session.jobs.start(
            self,
            lambda _: change(),
            lambda _: then(),
            failed=self._notice.fail,
            ended=self._session.cases_changed.emit,
            lane=Lane.WRITE,
        )

    @Slot()
    def _ask_path(self) -> None:
        if run := self._run:
            exports = self._session.workspace.exports
            save_file(
                self._session.jobs,
                self._notice,
                f"{run.case} run {run.key}",
                report_formats(".csv"),
                lambda path, progress: exports.runs([run], path, progress=progress),
            )
