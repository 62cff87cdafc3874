"""A case's runs and its saved queries: each a table beside the details of the chosen row."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QLayout, QStackedWidget, QWidget

from sketchdesk.core.cases.case import DEFAULT_CASE
from sketchdesk.core.cases.differences import what_differs
from sketchdesk.core.queries import Query
from sketchdesk.gui.cases.details import DetailsSheet
from sketchdesk.gui.cases.dialogs import MoveDialog
from sketchdesk.gui.cases.table import Line, RecordTable
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, panel, row
from sketchdesk.gui.common.wording import local_time
from sketchdesk.gui.exporting import open_export
from sketchdesk.gui.session import Session
from sketchdesk.matching.methods.registry import title_of
from sketchdesk.reports.wording import Facts, run_facts
from sketchdesk.services.casework.cases import Cases, RunSummary

_FIRST_RUNS = 200


class _Listing(QStackedWidget):
    def __init__(self, session: Session, notice: Notice, name: str) -> None:
        super().__init__()
        self._session, self._notice, self._case = session, notice, ""
        self._details = DetailsSheet(name, session)

    def _arrange(self, name: str, listed: QLayout, title: str, hint: str) -> None:
        listed.setContentsMargins(0, 0, 0, 0)
        left = QWidget()
        left.setLayout(listed)
        self.addWidget(EmptyState(title, hint, button("Go to Search", self._go_to_search)))
        self.addWidget(Splitter(name, ((left, 860), (panel(column(self._details)), 370))))
        self.setContentsMargins(0, 8, 0, 0)

    def forget(self) -> None:
        for key in ("offer", "read"):
            self._session.jobs.drop(self, key)
        self._details.forget()
        self.setCurrentIndex(0)

    def _offer(self, source: Callable[[], tuple[Query, str]]) -> None:
        """`source` gives a query and the label of its person sought."""
        session, case = self._session, self._case

        def read(_: object) -> tuple[Query, str]:
            query, sought = source()
            return session.workspace.cases.restore(query), sought

        session.jobs.start(
            self,
            read,
            lambda found: session.query_offered.emit(found[0], case, found[1]),
            failed=self._notice.fail,
            key="offer",
        )

    @Slot()
    def _go_to_search(self) -> None:
        self._session.page_wanted.emit("search")


class RunListing(_Listing):
    shortlist_wanted = Signal(int, bool)
    moved = Signal(object)
    """The Case that a run went to."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice, "Details of the run")
        self._most = _FIRST_RUNS
        header = "Run", "Searched", "Person sought", "Images", "Verdicts", "What was different"
        self._table = RecordTable[RunSummary]("Runs", *header)
        self._older = button("Show older runs", self._show_older)
        actions = row(
            button("Open shortlist", self._review, "primary"),
            button("Open in Search", self._search),
            button("Move…", self._move),
            button("Export run…", self._export),
            None,
            self._older,
        )
        hint = "Search under this case's number, or move a run here from another case."
        self._arrange("runs", column(actions, self._table), "No runs yet", hint)
        self.setFocusProxy(self._table)
        self._table.opened.connect(self._review)
        self._table.row_changed.connect(self._show_details)

    def read(self, case: str) -> None:
        self._most = most = self._most if case == self._case else _FIRST_RUNS
        self._case, cases = case, self._session.workspace.cases

        def show(lines: Sequence[Line[RunSummary]]) -> None:
            keys = [run.key for run, _ in lines]
            self._table.set_lines(lines, keys.index(self._key()) if self._key() in keys else 0)
            self._older.setVisible(len(lines) == most)
            self.setCurrentIndex(bool(lines))

        self._session.jobs.start(
            self,
            lambda _: _run_lines(cases, case, most),
            show,
            failed=self._notice.fail,
            key="read",
        )

    def _key(self) -> int:
        return run.key if (run := self._table.item()) else 0

    @Slot()
    def _show_older(self) -> None:
        self._most *= 4
        self.read(self._case)

    @Slot()
    def _show_details(self) -> None:
        cases, key = self._session.workspace.cases, self._key()

        def read() -> tuple[Query, Facts]:
            run = cases.run(key)
            return run.query, run_facts(run, title_of(run.query.method))

        if key:
            self._details.read(read)

    @Slot()
    def _review(self) -> None:
        if run := self._table.item():
            self.shortlist_wanted.emit(run.sought, False)

    @Slot()
    def _move(self) -> None:
        move = partial(self._session.workspace.cases.move_run, self._key())
        dialog = MoveDialog(self, self._session, f"run {self._key()}", self._case, move)
        dialog.saved.connect(self.moved)
        dialog.open()

    @Slot()
    def _search(self) -> None:
        cases, key = self._session.workspace.cases, self._key()
        self._offer(lambda: ((run := cases.run(key)).query, run.sought or ""))

    @Slot()
    def _export(self) -> None:
        open_export(self._session, self._notice, run=self._key())


class SavedQueries(_Listing):
    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice, "Details of the query")
        self._names: list[str] = []
        self._table = RecordTable[Query]("Saved queries", "Name", "Images")
        actions = row(button("Open in Search", self._search, "primary"), None)
        hint = "On the Search page, save a query to keep its images, edits and filters here."
        self._arrange("queries", column(actions, self._table), "No saved queries", hint)
        self._table.opened.connect(self._search)
        self._table.row_changed.connect(self._show_details)

    def read(self, case: str) -> None:
        cases = self._session.workspace.cases
        self._session.jobs.start(
            self,
            lambda _: cases.saved_queries(case),
            partial(self._show, case),
            failed=self._notice.fail,
            key="read",
        )

    def _show(self, case: str, queries: Mapping[str, Query]) -> None:
        place = self._table.current() if case == self._case else None
        chosen = "" if place is None else self._names[place]
        self._case, self._names = case, list(queries)
        self.setCurrentIndex(bool(queries))
        lines = [(query, (name, _images(query))) for name, query in queries.items()]
        self._table.set_lines(lines, self._names.index(chosen) if chosen in queries else 0)

    @Slot()
    def _show_details(self) -> None:
        if query := self._table.item():
            filters = "; ".join(query.filters.in_words()) or "none"
            self._details.read(
                lambda: (query, [("Method", title_of(query.method)), ("Filters", filters)])
            )

    @Slot()
    def _search(self) -> None:
        if query := self._table.item():
            self._offer(lambda: (query, ""))


def _run_lines(cases: Cases, number: str, most: int) -> list[Line[RunSummary]]:
    """The newest first. Each says what sets it apart from the last run of the same images."""
    lines: list[Line[RunSummary]] = []
    earlier: dict[object, tuple[int, Query]] = {}
    for summary in reversed(cases.runs(number, limit=most)):
        run = cases.run(summary.key)
        key, before = earlier.get((summary.sought, summary.hashes), (0, None))
        different = what_differs(run.query, before)
        if run.named:
            different = "a person compared by name"
        else:
            earlier[summary.sought, summary.hashes] = run.key, run.query
            different = f"since run {key}: {different or 'nothing'}" if key else different
        sought = "" if number == DEFAULT_CASE else run.sought or ""
        cells = (
            str(run.key),
            local_time(run.time),
            sought,
            _images(run.query),
            str(summary.verdicts or ""),
        )
        lines.append((summary, (*cells, different)))
    return lines[::-1]


def _images(query: Query) -> str:
    return ", ".join(tile.short_name for tile in query.tiles)
