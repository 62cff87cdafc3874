"""A case's runs and its saved queries: each a table beside the details of the chosen row."""

from collections.abc import Callable, Mapping, Sequence

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QCheckBox, QLayout, QStackedWidget, QWidget

from sketchdesk.core.queries import Query
from sketchdesk.core.words import counted
from sketchdesk.gui.cases.details import DetailsSheet
from sketchdesk.gui.cases.table import Line, RecordTable, without_folders
from sketchdesk.gui.common.saving import report_formats, save_file
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, panel, row
from sketchdesk.gui.common.wording import local_time
from sketchdesk.gui.session import Session
from sketchdesk.matching.methods.registry import title_of
from sketchdesk.reports.wording import Facts, run_facts
from sketchdesk.services.casework.cases import RunSummary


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
        self.addWidget(Splitter(name, ((left, 600), (panel(column(self._details)), 370))))
        self.setContentsMargins(0, 8, 0, 0)

    def _offer(self, source: Callable[[], Query]) -> None:
        session, case = self._session, self._case
        session.jobs.start(
            self,
            lambda _: session.workspace.cases.restore(source()),
            lambda query: session.query_offered.emit(query, case, ""),
            failed=self._notice.fail,
            key="offer",
        )

    def _forget(self) -> None:
        self._session.jobs.drop(self, "offer")
        self._details.forget()

    @Slot()
    def _go_to_search(self) -> None:
        self._session.page_wanted.emit("search")


class RunList(_Listing):
    review_wanted = Signal(int, bool)
    """A run, and whether to review it blind."""
    move_wanted = Signal(int)

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__(session, notice, "Details of the run")
        self._runs: Sequence[Line[RunSummary]] = ()
        self._table = RecordTable[RunSummary]("Runs", "Run", "Searched", "Status", "Images")
        self._earlier = QCheckBox()
        self._earlier.setAccessibleName("Show earlier versions")
        self._earlier.setToolTip("Runs whose images were searched again later")
        blind = button("Review blind", self._review_blind)
        blind.setToolTip("Review without ever seeing names, ranks or scores")
        actions = row(
            button("Review", self._review, "primary"),
            blind,
            None,
            button("Open in Search", self._search),
            button("Move…", self._move),
            button("Export run…", self._export),
        )
        hint = "Search under this case's number, or move a run here from another case."
        self._arrange("runs", column(actions, self._table, self._earlier), "No runs yet", hint)
        self.setFocusProxy(self._table)
        self._table.opened.connect(self._review)
        self._table.row_changed.connect(self._show_details)
        self._earlier.clicked.connect(self._fold)

    def show_runs(self, case: str, runs: Sequence[Line[RunSummary]], wanted: int = 0) -> None:
        if case != self._case:
            self._forget()
            self._earlier.setChecked(False)
        self._case, self._runs = case, runs
        earlier = [run.key for run, _ in runs if run.superseded]
        self._earlier.setText(f"Show earlier versions ({len(earlier):,})")
        self._earlier.setVisible(bool(earlier))
        self._earlier.setChecked(self._earlier.isChecked() or wanted in earlier)
        self.setCurrentIndex(bool(runs))
        self._list(wanted or self._key())

    def _key(self) -> int:
        return run.key if (run := self._table.item()) else 0

    def _list(self, wanted: int) -> None:
        everything = self._earlier.isChecked()
        shown = [line for line in self._runs if everything or not line[0].superseded]
        place = next((place for place, (run, _) in enumerate(shown) if run.key == wanted), 0)
        self._table.set_lines(shown, place)

    @Slot()
    def _fold(self) -> None:
        self._list(self._key())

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
        self.review_wanted.emit(self._key(), False)

    @Slot()
    def _review_blind(self) -> None:
        self.review_wanted.emit(self._key(), True)

    @Slot()
    def _move(self) -> None:
        self.move_wanted.emit(self._key())

    @Slot()
    def _search(self) -> None:
        cases, key = self._session.workspace.cases, self._key()
        self._offer(lambda: cases.run(key).query)

    @Slot()
    def _export(self) -> None:
        workspace, key = self._session.workspace, self._key()
        save_file(
            self._session.jobs,
            self._notice,
            f"run {key}",
            report_formats(".pdf"),
            lambda path, progress: workspace.exports.runs(
                [workspace.cases.run(key)], path, progress=progress
            ),
        )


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

    def show_queries(self, case: str, queries: Mapping[str, Query]) -> None:
        self._forget()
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
            self._offer(lambda: query)


def run_line(run: RunSummary) -> Line[RunSummary]:
    verdicts = counted(run.verdicts, "verdict") if run.verdicts else ""
    status = ", ".join(filter(None, ("earlier version" * run.superseded, verdicts)))
    time = local_time(run.time)
    return run, (str(run.key), time, status or "no verdict", without_folders(run.title))


def _images(query: Query) -> str:
    return ", ".join(without_folders(tile.name) for tile in query.tiles)
