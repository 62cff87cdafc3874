"""The case and the person sought that a search is filed under, and moving it to others."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from sketchdesk.core.cases.case import DEFAULT_CASE, SoughtImage
from sketchdesk.core.cases.runs import Run
from sketchdesk.gui.common.fields import name_box
from sketchdesk.gui.common.widgets import Notice, column, label, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.search.state import Filing, SearchState
from sketchdesk.gui.session import Session
from sketchdesk.services.workspace import Workspace


@dataclass(frozen=True)
class _Casework:
    """What the cases say now about the page's choice and its run."""

    numbers: list[str]
    labels: list[str]
    filed: Filing | None
    images: list[SoughtImage]
    flagged_in: dict[int, tuple[str, ...]]


def _read(workspace: Workspace, case: str, run: Run | None) -> _Casework:
    numbers = [one.number for one in workspace.cases.all() if not one.closed]
    is_real = case != DEFAULT_CASE and workspace.cases.find(case)
    labels = [one.label for one in workspace.sought.of_case(case)] if is_real else []
    if run is None:
        return _Casework(numbers, labels, None, [], {})
    sought = workspace.sought.of_run(run.key)
    flagged_in = workspace.flagged_elsewhere(replace(run, case=sought.case))
    images = workspace.sought.images(sought.key)
    return _Casework(numbers, labels, Filing(sought.case, sought.label), images, flagged_in)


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
        self._case, self._sought = name_box("Case", [DEFAULT_CASE]), name_box("Person sought")
        self._case.setToolTip("Choose a case, or type a new number and press Enter")
        self._sought.setToolTip(
            "Whom the next image shows. For another person, type a new label such as “The driver”"
        )
        for box, empty in ((self._case, DEFAULT_CASE), (self._sought, "Automatic")):
            field = cast(QLineEdit, box.lineEdit())
            field.setPlaceholderText(empty)
            field.editingFinished.connect(self.read_boxes)
            box.activated.connect(self.read_boxes)
        cast(QLineEdit, self._case.lineEdit()).returnPressed.connect(self._create)
        top = row(label("Case", "muted"), self._case, label("Person sought", "muted"), self._sought)
        top.setStretch(1, 1)
        top.setStretch(3, 1)
        self.setLayout(column(top, self._elsewhere, self._notice, spacing=6))
        state.filing_changed.connect(self._follow)
        state.result_changed.connect(self._notice.clear)
        session.cases_changed.connect(self._read_cases)

    @Slot()
    def read_boxes(self) -> None:
        case, sought = (box.currentText().strip() for box in (self._case, self._sought))
        case = case or DEFAULT_CASE
        if case.casefold() != self._state.chosen.case.casefold():
            sought = ""  # one case's people are not another's
        self._state.choose(Filing(case, sought))

    def _follow(self) -> None:
        chosen, filed = self._state.chosen, self._state.filed
        if chosen != self._shown:  # or what is half typed would be lost
            self._shown = chosen
            self._case.setEditText(chosen.case)
            self._sought.setEditText(chosen.sought)
            self._sought.setEnabled(chosen.case.casefold() != DEFAULT_CASE.casefold())
            self._read_cases()
        if filed and self._state.is_elsewhere:
            text = f"This search is filed under {filed}. A new image goes to {chosen}."
            self._elsewhere.inform(text, "Move this one too", self._move)
        else:
            self._elsewhere.clear()

    @Slot()
    def _read_cases(self) -> None:
        state, workspace = self._state, self._session.workspace
        case, run = state.chosen.case, state.latest

        def take(found: _Casework) -> None:
            _offer(self._case, found.numbers)
            _offer(self._sought, found.labels)
            if found.filed and run is state.latest and not state.searching:
                state.show_casework(found.filed, found.images, found.flagged_in)

        self._session.jobs.start(self, lambda _: _read(workspace, case, run), take, key="cases")

    @Slot()
    def _create(self) -> None:
        self.read_boxes()
        number = self._state.chosen.case
        self._write(lambda: self._cases.key_of(number, create=True), "")

    def _move(self) -> None:
        cases, keys, to = self._cases, self._state.runs_to_move(), self._state.chosen

        def move() -> None:
            """Also the runs from before the query was opened on this page."""
            earlier = [one for key in {keys[0], keys[-1]} for one in cases.related_runs(key)]
            cases.move_runs([*keys, *earlier], to.case, to.sought)

        self._write(move, f"Moved to {to}.")

    def _write(self, change: Callable[[], object], done: str) -> None:
        self._session.jobs.start(
            self,
            lambda _: change(),
            lambda _: self._notice.inform(done),
            failed=self._fail,
            ended=self._session.cases_changed.emit,
            lane=Lane.WRITE,
        )

    def _fail(self, error: str) -> None:
        self._follow()
        self._notice.fail(error)
