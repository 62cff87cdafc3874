"""One case: its facts, the people it seeks, its runs and its saved queries."""

from dataclasses import replace

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from sketchdesk.core.cases.case import DEFAULT_CASE, Case, Sought
from sketchdesk.gui.cases.dialogs import CaseDialog
from sketchdesk.gui.cases.listings import RunListing, SavedQueries
from sketchdesk.gui.cases.newcomers import Newcomers
from sketchdesk.gui.cases.parts import back_button
from sketchdesk.gui.cases.sought_tab import SoughtTab
from sketchdesk.gui.common.widgets import Notice, button, column, loose_label, row, tip
from sketchdesk.gui.exporting import open_export
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session

_UNFILED = "Searches made without a case number wait here. Choose a run and move it to its case."
_LONGEST_FACT = 300


class CaseView(QWidget):
    left = Signal(object)
    shortlist_wanted = Signal(int, bool)
    candidate_wanted = Signal(int, int)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice, self._tabs = session, Notice(), QTabWidget()
        self._case, self._wanted, self._is_new = Case(DEFAULT_CASE), 0, True
        self._title, self._facts = loose_label(role="title"), loose_label(role="muted", wrap=True)
        self._notes = loose_label(wrap=True)
        self._sought = SoughtTab(session, self._notice)
        self._runs, self._queries = (
            RunListing(session, self._notice),
            SavedQueries(session, self._notice),
        )
        self._tabs.addTab(self._sought, "People sought")
        self._tabs.addTab(self._runs, "Runs")
        self._tabs.addTab(self._queries, "Saved queries")
        self._newcomers = Newcomers(session, self._notice, self._tabs, "Run again")
        self._close = button("Close case", self._toggle_closed)
        self._tools = (
            button("Edit…", self._edit), self._close, self._newcomers.button,
            button("Export case…", self._export), button("Disclosure bundle…", self._disclose),
        )  # fmt: skip
        header = row(back_button("Cases", self._leave), self._title, *self._tools)
        header.setStretch(1, 1)
        layout = column(header, self._facts, self._notes, self._notice, self._tabs, spacing=6)
        layout.setStretch(4, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._tabs)
        self._sought.shortlist_wanted.connect(self.shortlist_wanted)
        self._runs.shortlist_wanted.connect(self.shortlist_wanted)
        self._runs.moved.connect(self._follow)
        self._newcomers.candidate_wanted.connect(self.candidate_wanted)
        self._tabs.currentChanged.connect(self._reload)
        session.cases_changed.connect(self._reload)
        session.expunged.connect(self._forget)

    def open_case(self, number: str, sought: int = 0) -> None:
        if number != self._case.number:
            self._clear(Case(number))
        self._wanted, self._is_new = sought, True
        self._notice.clear()
        self._tabs.setTabVisible(0, number != DEFAULT_CASE)
        self._tabs.setCurrentIndex(int(number == DEFAULT_CASE))
        self._reload()

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _clear(self, case: Case) -> None:
        self._session.jobs.drop(self, "read")
        for tab in (self._sought, self._runs, self._queries, self._newcomers):
            tab.forget()
        self._show_facts(case)

    @Slot()
    def _forget(self) -> None:
        self._notice.clear()
        self._clear(Case(self._case.number))
        self._reload()

    @Slot()
    def _reload(self) -> None:
        workspace, number = self._session.workspace, self._case.number

        def read(_: object) -> tuple[Case, list[Sought]]:
            filed = number != DEFAULT_CASE
            return workspace.cases.get(number), workspace.sought.of_case(number) if filed else []

        if self.isVisible():
            self._session.jobs.start(
                self, read, self._show, failed=self._notice.fail, lane=Lane.WRITE, key="read"
            )

    def _show(self, found: tuple[Case, list[Sought]]) -> None:
        case, sought = found
        self._show_facts(case)
        if self._is_new and case.number != DEFAULT_CASE and not case.closed:
            self._session.case_chosen.emit(case.number)
        if (tab := self._tabs.currentWidget()) is self._sought:
            self._sought.show_people(case, sought, self._wanted)
        elif tab is self._runs:
            self._runs.read(case.number)
        elif tab is self._queries:
            self._queries.read(case.number)
        self._wanted, self._is_new = 0, False

    def _show_facts(self, case: Case) -> None:
        self._case, self._newcomers.case, filed = case, case.number, case.number != DEFAULT_CASE
        self._title.setText(f"{case.number} (closed)" if case.closed else case.number)
        for text, whole in (
            (self._facts, _facts(case) if filed else _UNFILED),
            (self._notes, case.notes),
        ):
            line = " ".join(whole.split())
            text.setText(line[:_LONGEST_FACT] + "…" * (len(line) > _LONGEST_FACT))
            text.setToolTip(tip(whole) if len(line) > _LONGEST_FACT else "")
            text.setVisible(bool(line))
        for tool in self._tools:
            tool.setVisible(filed and not (case.closed and tool is self._newcomers.button))
        self._close.setText("Reopen case" if case.closed else "Close case")
        self._close.setAccessibleName(self._close.text())

    @Slot()
    def _leave(self) -> None:
        self.left.emit(None)

    @Slot()
    def _edit(self) -> None:
        dialog = CaseDialog(self, self._session, self._case)
        dialog.saved.connect(self._follow)
        dialog.open()

    @Slot(object)
    def _follow(self, case: Case) -> None:
        self.open_case(case.number)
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
        open_export(self._session, self._notice, case=self._case.number)

    @Slot()
    def _disclose(self) -> None:
        open_export(self._session, self._notice, case=self._case.number, kind="bundle")


def _facts(case: Case) -> str:
    facts = {
        "Offence": case.offence,
        "Date": case.offence_date,
        "Examiner": case.examiner,
        "Purpose": case.purpose,
    }
    known = " · ".join(f"{name}: {value}" for name, value in facts.items() if value)
    return known or "Choose Edit to add the offence, its date, the examiner and the purpose."
