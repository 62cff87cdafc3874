"""The cases, with a box to find one."""

from collections.abc import Sequence

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QLineEdit, QWidget

from sketchdesk.core.casework import Case
from sketchdesk.gui.cases.table import RecordTable
from sketchdesk.gui.common.widgets import column, label, row


class CaseList(QWidget):
    chosen = Signal(str)

    def __init__(self, new: QWidget, again: QWidget) -> None:
        super().__init__()
        self.cases: Sequence[Case] = ()
        self._number = ""
        self._find = QLineEdit(placeholderText="Find a case", clearButtonEnabled=True)
        self._find.setAccessibleName("Find a case")
        self._table = RecordTable[Case]("Cases", "Number", "Offence")
        self._nothing = label("No case has those words. Try fewer.", "muted", wrap=True)
        self._nothing.hide()
        header = row(label("Cases", "title"), None, new)
        self.setLayout(column(header, self._find, self._nothing, self._table, again))
        self._find.textChanged.connect(self._list)
        self._find.returnPressed.connect(self._table.setFocus)
        self._table.row_changed.connect(self._tell)

    def show_cases(self, cases: Sequence[Case], number: str) -> None:
        """Finding stops if it would hide the case with this number."""
        moved, self.cases, self._number = number != self._number, cases, number
        if moved and all(case.number != number for case in self._found()):
            self._find.clear()
        self._list()

    def _found(self) -> list[Case]:
        words = self._find.text().casefold().split()
        return [case for case in self.cases if all(word in _text(case) for word in words)]

    @Slot()
    def _list(self) -> None:
        found = self._found()
        place = next((place for place, one in enumerate(found) if one.number == self._number), 0)
        self._table.set_lines([(case, _cells(case)) for case in found], place)
        self._nothing.setVisible(bool(self.cases and not found))

    @Slot()
    def _tell(self) -> None:
        if (case := self._table.item()) and case.number != self._number:
            self._number = case.number
            self.chosen.emit(case.number)


def _text(case: Case) -> str:
    return f"{case.number} {case.offence} {case.purpose} {case.examiner} {case.notes}".casefold()


def _cells(case: Case) -> tuple[str, str]:
    return case.number, f"(closed) {case.offence}" if case.closed else case.offence
