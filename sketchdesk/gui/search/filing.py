"""Which case a search is filed under, and keeping it: moving, saving and exporting."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QComboBox, QInputDialog, QLineEdit, QWidget

from sketchdesk.core.casework import DEFAULT_CASE, Case
from sketchdesk.core.runs import Run
from sketchdesk.gui.common.choosers import choose_destination
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.reports import FORMATS


class Filing(QWidget):
    case_chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._cases = session, session.workspace.cases
        self._run: Run | None = None
        self._notice, self._elsewhere = Notice(), Notice(closable=False)
        self._number = QLineEdit(placeholderText=DEFAULT_CASE)
        self._number.setAcceptDrops(False)
        self._box = QComboBox(insertPolicy=QComboBox.InsertPolicy.NoInsert, minimumContentsLength=8)
        self._box.setLineEdit(self._number)
        self._box.setCompleter(None)  # type: ignore[arg-type]  # it would turn 24-1 into 24-17
        self._box.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self._box.setAccessibleName("Case")
        self._box.setToolTip("Choose a case, or type a new number and press Enter")
        self._box.addItem(DEFAULT_CASE)
        self._box.activated.connect(self._chosen)
        self._number.returnPressed.connect(self._create)
        self._number.editingFinished.connect(self._offer_move)
        self._save, self._export = (
            button("Save query…", self._ask_name),
            button("Export…", self._ask_path),
        )
        top = row(label("Case", "muted"), self._box, self._save, self._export)
        top.setStretch(1, 1)
        self.setLayout(column(top, self._elsewhere, self._notice, spacing=6))
        session.cases_changed.connect(self._read_cases)
        self._read_cases()
        self.show_run(None)

    @property
    def case(self) -> str:
        return self._box.currentText().strip() or DEFAULT_CASE

    @case.setter
    def case(self, number: str) -> None:
        self._box.setEditText(number)

    def show_run(self, run: Run | None) -> None:
        self._run = run
        self._notice.clear()
        self._offer_move()
        for widget in (self._save, self._export):
            widget.setEnabled(run is not None)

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
            self._offer_move()

    @Slot()
    def _chosen(self) -> None:
        self._offer_move()
        self.case_chosen.emit()

    @Slot()
    def _create(self) -> None:
        number = self.case
        self._write(lambda: self._cases.key_of(number, create=True), self._chosen)

    @Slot()
    def _offer_move(self) -> None:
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
        dialog = QInputDialog(self)
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setWindowTitle("Save query")
        dialog.setLabelText("Name (it replaces a query of the same name in this case):")
        dialog.textValueSelected.connect(self._save_as)
        dialog.open()

    @Slot(str)
    def _save_as(self, name: str) -> None:
        if run := self._run:
            number = self.case
            news = f"Saved “{name.strip()}” in case {number}. Open it from the Cases page."
            self._write(
                lambda: self._cases.save_query(number, name, run.query),
                lambda: self._notice.inform(news),
            )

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
        run, titles = self._run, {suffix: one.title for suffix, one in FORMATS.items()}
        if run and (
            path := choose_destination(self, "Export", f"{run.case} run {run.key}", titles)
        ):
            self._session.jobs.start(
                self,
                lambda progress: self._session.workspace.exports.runs(
                    [run], path, progress=progress
                ),
                lambda _: self._notice.inform(f"Exported {path.name}."),
                failed=self._notice.fail,
                lane=Lane.BULK,
                title="Exporting",
            )
