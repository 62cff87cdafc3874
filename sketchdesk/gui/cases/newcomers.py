"""Who is new since a case's searches last ran."""

from collections.abc import Sequence
from typing import TypeAlias

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.runs import Candidate
from sketchdesk.gui.cases.table import RecordTable, without_folders
from sketchdesk.gui.common.widgets import button, column, label, row
from sketchdesk.services.search.reruns import Rerun

_Row: TypeAlias = tuple[Rerun, Candidate | None]


class Newcomers(QWidget):
    candidate_wanted = Signal(int, int)
    """A run and a rank, which is 0 for none."""

    def __init__(self) -> None:
        super().__init__()
        self._summary = label()
        self._table = RecordTable[_Row](
            "Who is new", "Case", "Run", "Images", "Rank", "New on the list"
        )
        layout = column(
            row(button("Review", self._review, "primary"), self._summary, None), self._table
        )
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        self._table.opened.connect(self._review)

    def show_reruns(self, reruns: Sequence[Rerun]) -> None:
        ordered = sorted(reruns, key=lambda rerun: (not rerun.new, not rerun.error))
        found = [(rerun, one) for rerun in ordered for one in rerun.new or (None,)]
        self._table.set_lines([(one, _cells(one)) for one in found])
        failed, new = sum(bool(one.error) for one in reruns), sum(len(one.new) for one in reruns)
        self._summary.setText(
            f"Searches run again: {len(reruns) - failed:,} · New candidates: {new:,}"
            + (f" · Could not run: {failed:,}" if failed else "")
        )

    @Slot()
    def _review(self) -> None:
        if current := self._table.item():
            rerun, one = current
            self.candidate_wanted.emit(_key(rerun), one.rank if one else 0)


def _key(rerun: Rerun) -> int:
    return rerun.run.key if rerun.run else rerun.earlier


def _cells(found: _Row) -> tuple[str, ...]:
    rerun, one = found
    if one:
        outcome = str(one.rank), " · ".join(filter(None, (one.name, one.person)))
    else:
        outcome = "", f"Could not run: {rerun.error}" if rerun.error else "Nobody is new"
    return rerun.case, str(_key(rerun)), without_folders(rerun.title), *outcome
