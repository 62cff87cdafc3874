"""The list of cases beside the chosen one, and what can be done with it."""

from dataclasses import dataclass, replace

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from sketchdesk.core.casework import DEFAULT_CASE, Case
from sketchdesk.core.queries import Query
from sketchdesk.gui.cases.case_list import CaseList
from sketchdesk.gui.cases.dialogs import CaseDialog, MoveDialog
from sketchdesk.gui.cases.listings import RunList, SavedQueries, run_line
from sketchdesk.gui.cases.newcomers import Newcomers
from sketchdesk.gui.cases.table import Line
from sketchdesk.gui.common.saving import report_formats, save_file
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import (
    Notice,
    button,
    column,
    loose_label,
    panel,
    row,
    tip,
)
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.casework.cases import RunSummary
from sketchdesk.services.search.reruns import Rerun

_UNFILED = "Searches made without a case number wait here. Choose a run and move it to its case."
_LONGEST_FACT = 300
_NEWCOMERS_TAB = 2


@dataclass(frozen=True)
class _Contents:
    cases: list[Case]
    case: Case
    runs: list[Line[RunSummary]]
    queries: dict[str, Query]


class Browser(QWidget):
    review_wanted = Signal(int, bool)
    candidate_wanted = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._case, self._number, self._wanted_run = Case(DEFAULT_CASE), DEFAULT_CASE, 0
        self._rerunning = False
        self._again_all = button("Run all open cases again", self._run_all_again)
        self._list = CaseList(button("New case…", self._new), self._again_all)
        self._title, self._facts = loose_label(role="title"), loose_label(role="muted", wrap=True)
        self._notes = loose_label(wrap=True)
        self._close = button("Close case", self._toggle_closed)
        self._again = button("Run again", self._run_again)
        self._again.setToolTip("Repeat this case's searches on today's gallery, to see who is new")
        self._tools = (
            button("Edit…", self._edit), self._close, self._again,
            button("Export case…", self._export), button("Disclosure bundle…", self._disclose),
        )  # fmt: skip
        self._runs, self._queries = (
            RunList(session, self._notice),
            SavedQueries(session, self._notice),
        )
        self._newcomers, self._tabs = Newcomers(), QTabWidget()
        self._tabs.addTab(self._runs, "Runs")
        self._tabs.addTab(self._queries, "Saved queries")
        self._tabs.addTab(self._newcomers, "Who is new")
        self._tabs.setTabVisible(_NEWCOMERS_TAB, False)
        header = row(self._title, *self._tools)
        header.setStretch(0, 1)
        body = column(
            panel(column(header, self._facts, self._notes, spacing=4)), self._notice, self._tabs
        )
        body.setStretch(2, 1)
        right = QWidget()
        right.setLayout(body)
        splitter = Splitter("cases", ((self._list, 270), (right, 980)))
        splitter.setStretchFactor(1, 1)
        self.setLayout(column(splitter))
        self.setFocusProxy(self._runs)
        self._list.chosen.connect(self.show_case)
        self._runs.review_wanted.connect(self.review_wanted)
        self._runs.move_wanted.connect(self._move)
        self._newcomers.candidate_wanted.connect(self.candidate_wanted)
        session.cases_changed.connect(self._reload)
        session.expunged.connect(self._forget)

    @Slot(str)
    def show_case(self, number: str, run: int = 0) -> None:
        self._number, self._wanted_run = number or self._number, run
        self._notice.clear()
        if not run and self._tabs.currentIndex() == _NEWCOMERS_TAB:
            self._tabs.setCurrentIndex(0)
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    @Slot()
    def _reload(self) -> None:
        cases, number = self._session.workspace.cases, self._number

        def read(_: object) -> _Contents:
            case = cases.find(number) or cases.get(DEFAULT_CASE)
            runs = list(map(run_line, cases.runs(case.number)))
            return _Contents(cases.all(), case, runs, cases.saved_queries(case.number))

        if self.isVisible():
            self._session.jobs.start(self, read, self._show, failed=self._notice.fail, key="read")

    def _show(self, contents: _Contents) -> None:
        self._case = case = contents.case
        self._number, filed = case.number, case.number != DEFAULT_CASE
        self._title.setText(f"{case.number} (closed)" if case.closed else case.number)
        facts = _facts(case) if filed else _UNFILED
        for text, whole in ((self._facts, facts), (self._notes, case.notes)):
            line = " ".join(whole.split())
            text.setText(line[:_LONGEST_FACT] + "…" * (len(line) > _LONGEST_FACT))
            text.setToolTip(tip(whole) if len(line) > _LONGEST_FACT else "")
            text.setVisible(bool(line))
        for tool in self._tools:
            tool.setVisible(filed)
        self._close.setText("Reopen case" if case.closed else "Close case")
        self._close.setAccessibleName(self._close.text())
        self._again.setEnabled(bool(contents.runs) and not case.closed and not self._rerunning)
        self._runs.show_runs(case.number, contents.runs, self._wanted_run)
        self._queries.show_queries(case.number, contents.queries)
        self._tabs.setTabText(1, f"Saved queries ({len(contents.queries)})")
        self._wanted_run = 0
        self._list.show_cases(contents.cases, case.number)

    @Slot()
    def _forget(self) -> None:
        self._session.jobs.drop(self, "read")
        self._notice.clear()
        self._newcomers.show_reruns([])
        self._tabs.setTabVisible(_NEWCOMERS_TAB, False)
        self._runs.show_runs("", [])
        self._show(_Contents([], Case(self._number), [], {}))
        self._reload()

    @Slot()
    def _new(self) -> None:
        self._ask(CaseDialog(self, self._session))

    @Slot()
    def _edit(self) -> None:
        self._ask(CaseDialog(self, self._session, self._case))

    @Slot(int)
    def _move(self, run: int) -> None:
        others = [case for case in self._list.cases if case != self._case]
        self._ask(MoveDialog(self, self._session, run, others))

    def _ask(self, dialog: CaseDialog | MoveDialog) -> None:
        dialog.saved.connect(self._follow)
        dialog.open()

    @Slot(object)
    def _follow(self, case: Case) -> None:
        self.show_case(case.number)
        self._session.cases_changed.emit()

    @Slot()
    def _toggle_closed(self) -> None:
        cases, number, closed = self._session.workspace.cases, self._case.number, self._case.closed
        self._notice.clear()
        self._session.jobs.start(
            self,
            lambda _: cases.update(number, replace(cases.get(number), closed=not closed)),
            failed=self._notice.fail,
            ended=self._session.cases_changed.emit,
            lane=Lane.WRITE,
        )

    @Slot()
    def _export(self) -> None:
        self._save(".pdf")

    @Slot()
    def _disclose(self) -> None:
        self._save(".zip")

    def _save(self, suffix: str) -> None:
        exports, number = self._session.workspace.exports, self._case.number
        save_file(
            self._session.jobs,
            self._notice,
            f"case {number}",
            report_formats(suffix),
            lambda path, progress: exports.case(number, path, progress),
        )

    @Slot()
    def _run_again(self) -> None:
        self._repeat(self._case.number)

    @Slot()
    def _run_all_again(self) -> None:
        self._repeat(None)

    def _repeat(self, number: str | None) -> None:
        workspace = self._session.workspace
        expungements = self._session.totals.expungements

        def show(reruns: list[Rerun]) -> None:
            if self._session.totals.expungements != expungements:  # they might name the expunged
                self._notice.warn("Someone was expunged meanwhile. The new runs are in the cases.")
            elif not reruns:
                self._notice.inform("No open case has a run yet. Move a run to a case first.")
            else:
                self._newcomers.show_reruns(reruns)
                self._tabs.setTabVisible(_NEWCOMERS_TAB, True)
                self._tabs.setCurrentIndex(_NEWCOMERS_TAB)

        self._notice.clear()
        self._rerunning = True
        for tool in (self._again, self._again_all):
            tool.setEnabled(False)
        self._session.jobs.start(
            self,
            lambda progress: workspace.run_again(number, progress),
            show,
            failed=self._notice.fail,
            ended=self._rest,
            lane=Lane.BULK,
            title="Running again",
        )

    def _rest(self) -> None:
        self._rerunning = False
        self._again_all.setEnabled(True)
        self._session.cases_changed.emit()


def _facts(case: Case) -> str:
    facts = {
        "Offence": case.offence,
        "Date": case.offence_date,
        "Examiner": case.examiner,
        "Purpose": case.purpose,
    }
    known = " · ".join(f"{name}: {value}" for name, value in facts.items() if value)
    return known or "Choose Edit to add the offence, its date, the examiner and the purpose."
