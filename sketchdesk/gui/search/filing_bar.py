"""Which case a search is filed under, and moving it to another."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sketchdesk.core.casework import DEFAULT_CASE
from sketchdesk.core.progress import Progress
from sketchdesk.core.runs import Run
from sketchdesk.gui.common.fields import name_box
from sketchdesk.gui.common.widgets import Notice, column, label, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.search.state import Filing, SearchState
from sketchdesk.gui.session import Session


def _offer(box: QComboBox, names: list[str]) -> None:
    if names != [box.itemText(index) for index in range(box.count())]:
        typed = box.currentText()
        box.clear()
        box.addItems(names)
        box.setCurrentIndex(box.findText(typed))
        box.setEditText(typed)


class FilingBar(QWidget):
    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._session, self._state, self._cases = session, state, session.workspace.cases
        self._shown: Filing | None = None
        self._notice, self._elsewhere = Notice(), Notice(closable=False)
        self._case = name_box("Case", [DEFAULT_CASE])
        self._case.setToolTip("Choose a case, or type a new number and press Enter")
        self._case.activated.connect(self.read_boxes)
        number = cast(QLineEdit, self._case.lineEdit())
        number.setPlaceholderText(DEFAULT_CASE)
        number.returnPressed.connect(self._create)
        number.editingFinished.connect(self.read_boxes)
        top = row(label("Case", "muted"), self._case)
        top.setStretch(1, 1)
        self.setLayout(column(top, self._elsewhere, self._notice, spacing=6))
        state.filing_changed.connect(self._follow)
        state.result_changed.connect(self._notice.clear)
        session.cases_changed.connect(self._read_cases)
        self._read_cases()

    @Slot()
    def read_boxes(self) -> None:
        self._shown = Filing(self._case.currentText().strip() or DEFAULT_CASE)
        self._state.choose(self._shown)

    def _follow(self) -> None:
        chosen, filed = self._state.chosen, self._state.filed
        if chosen != self._shown:  # or what is half typed would be lost
            self._shown = chosen
            self._case.setEditText(chosen.case)
        if filed and self._state.is_elsewhere:
            text = (
                f"This search is filed under {filed.case}, and so are its corrections. "
                f"A new image goes to {chosen.case}."
            )
            self._elsewhere.inform(text, "Move this one too", self._move)
        else:
            self._elsewhere.clear()

    @Slot()
    def _read_cases(self) -> None:
        keys, cases = self._state.run_keys, self._cases
        latest = max((key for key, _ in keys), default=None)

        def read(_: Progress) -> tuple[list[str], Run | None]:
            numbers = [case.number for case in cases.all() if not case.closed]
            return numbers, cases.run(latest) if latest else None

        def take(found: tuple[list[str], Run | None]) -> None:
            numbers, run = found
            _offer(self._case, numbers)
            is_current = keys is self._state.run_keys and not self._state.searching
            if run and is_current and run.key == max(keys)[0]:
                self._state.refile(Filing(run.case, run.sought or ""))

        self._session.jobs.start(self, read, take, key="cases")

    @Slot()
    def _create(self) -> None:
        self.read_boxes()
        number = self._state.chosen.case
        self._write(lambda: self._cases.key_of(number, create=True), "")

    def _move(self) -> None:
        keys, to = self._state.runs_to_move(), self._state.chosen

        def move() -> None:
            for key in keys:
                self._cases.move_run(key, to.case)

        self._write(move, f"Moved to {to.case}.")

    def _write(self, change: Callable[[], object], done: str) -> None:
        def ended() -> None:
            self._follow()
            self._session.cases_changed.emit()

        self._session.jobs.start(
            self,
            lambda _: change(),
            lambda _: self._notice.inform(done),
            failed=self._notice.fail,
            ended=ended,
            lane=Lane.WRITE,
        )
