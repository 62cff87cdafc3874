"""One evaluation's figures, curves, misses and notes."""

from textwrap import fill

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QPlainTextEdit, QTabWidget, QWidget

from sketchdesk.core.files import printable
from sketchdesk.gui.common.choosers import choose_folder
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import Notice, button, column, label, named, row
from sketchdesk.gui.evaluate.curves import Curves
from sketchdesk.gui.evaluate.headings import IDENTIFICATION_TIPS, RETRIEVAL_TIPS
from sketchdesk.gui.evaluate.misses import Misses
from sketchdesk.gui.jobs import Jobs
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.services.evaluation.charts import charts_of, save_charts
from sketchdesk.services.evaluation.results import IdentificationReport, Report

_HEADING_WIDTH = 17
_INTERVALS = "Percentages, with 95% intervals over people."
_BREAK_EVEN = "Break-even is how much is right in a list with as many photos as the person has."


def _headline(report: Report) -> str:
    if not isinstance(report, IdentificationReport):
        return f"{report.photos:,} photos of {report.people:,} people"
    absent = f", and {report.strangers:,} of absent people," if report.strangers else ""
    return f"{report.probes:,} probes{absent} against {report.people:,} people"


def _explanation(report: Report) -> str:
    if not isinstance(report, IdentificationReport):
        return f"{_INTERVALS} {_BREAK_EVEN}"
    standouts = [
        f"{METHODS[one.method].title} said that a candidate stands out in "
        f"{one.false_standouts.value:.1%} of searches for someone who was not in the gallery."
        for one in report.results
        if one.false_standouts
    ]
    return " ".join([_INTERVALS, *standouts])


def _table(name: str, header: list[str], rows: list[list[str]]) -> TextTable:
    titles = (fill(title[0].upper() + title[1:], _HEADING_WIDTH) for title in header)
    table = TextTable(name, *titles)
    table.set_rows([[cell.replace(" to ", "–") for cell in cells] for cells in rows])
    return table


def _figures(report: Report) -> TextTable:
    table, identifying = (
        _table("Figures", *report.table()),
        isinstance(report, IdentificationReport),
    )
    table.explain_columns(IDENTIFICATION_TIPS if identifying else RETRIEVAL_TIPS)
    return table


class EvaluationView(QWidget):
    def __init__(self, jobs: Jobs, report: Report, notice: Notice) -> None:
        super().__init__()
        self._jobs, self._report, self._notice = jobs, report, notice
        self._export = button("Export PNG and CSV…", self._save)
        tabs, figures = QTabWidget(), _figures(report)
        tabs.tabBar().setAccessibleName("Results")
        tabs.addTab(Curves(charts_of(report)), "Curves")
        if isinstance(report, IdentificationReport):
            tabs.addTab(Misses(jobs, report.misses), "Misses")
            if report.groups:
                tabs.addTab(_table("Groups", *report.group_table()), "Groups")
        notes = named(QPlainTextEdit("\n".join(report.notes), readOnly=True), "Notes")
        tabs.addTab(notes, f"Notes ({len(report.notes)})")
        if report.skipped:
            skipped = TextTable("Skipped files", "File", "Why it counts as a miss, or was not used")
            skipped.set_rows([(one.path, one.reason) for one in report.skipped])
            tabs.addTab(skipped, f"Skipped files ({len(report.skipped):,})")
        top = row(label(_headline(report), "heading"), None, self._export)
        layout = column(top, figures, label(_explanation(report), "muted", wrap=True), spacing=6)
        layout.addWidget(tabs, 1)
        self.setLayout(layout)
        figures.fit_height(6)

    @Slot()
    def _save(self) -> None:
        if folder := choose_folder(self, "Save the charts and figures in"):
            report, notice = self._report, self._notice
            run_task(
                self._jobs,
                self._export,
                notice,
                "Saving the charts",
                lambda _: save_charts(report, folder),
                lambda _: notice.inform(f"Saved the charts and figures in {printable(folder)}."),
            )
