"""Who is new since a case's searches last ran."""

import re
from collections.abc import Sequence
from functools import partial
from typing import TypeAlias

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QTabWidget, QWidget

from sketchdesk.core.cases.runs import Candidate
from sketchdesk.gui.cases.table import RecordTable
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.session import Session
from sketchdesk.services.search.reruns import Rerun

_Row: TypeAlias = tuple[Rerun, Candidate | None]


class Newcomers(QWidget):
    """A tab that appears once its button has run the searches again."""

    candidate_wanted = Signal(int, int)
    """A run and a rank, which is 0 for none."""

    def __init__(self, session: Session, notice: Notice, tabs: QTabWidget, action: str) -> None:
        super().__init__()
        self._session, self._notice, self._tabs, self._summary = session, notice, tabs, label()
        self.case: str | None = None
        """None stands for every open case."""
        self.button = button(action, self._run_again)
        self.button.setToolTip("Repeat the searches on today's gallery, to see who is new")
        self._table = RecordTable[_Row](
            "Who is new", "Case", "Person sought", "Images", "Rank", "New on the list"
        )
        layout = column(
            row(button("Review", self._review, "primary"), self._summary, None), self._table
        )
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        tabs.setTabVisible(tabs.addTab(self, "Who is new"), False)
        self._table.opened.connect(self._review)
        session.expunged.connect(self.forget)

    @Slot()
    def forget(self) -> None:
        self._table.set_lines([])
        self._tabs.setTabVisible(self._tabs.indexOf(self), False)

    @Slot()
    def _run_again(self) -> None:
        session, case, expungements = self._session, self.case, self._session.totals.expungements

        def show(reruns: list[Rerun]) -> None:
            if session.totals.expungements != expungements:  # they might name the expunged
                self._notice.warn("Someone was expunged meanwhile. The new runs are in the cases.")
            elif not reruns:
                self._notice.inform("There is no search to run again yet.")
            else:
                self._show(reruns)
            session.cases_changed.emit()

        work = partial(session.workspace.run_again, case)
        run_task(session.jobs, self.button, self._notice, "Running again", work, show)

    def _show(self, reruns: Sequence[Rerun]) -> None:
        self._tabs.setTabVisible(self._tabs.indexOf(self), True)
        self._tabs.setCurrentWidget(self)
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
    sought = rerun.run.sought if rerun.run else None
    return rerun.case, sought or "", _without_folders(rerun.title), *outcome


def _without_folders(names: str) -> str:
    """A run's title lists its images' paths, which would crowd out their names."""
    return re.sub(r"(^|, )[^,]*[/\\]", r"\1", names)
