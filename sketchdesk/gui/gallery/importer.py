"""Takes what is dropped or chosen, asks what must be asked, and imports in the background."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.notes import Note
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.gallery.import_dialog import ImportDialog
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.intake.files.folders import Survey, survey
from sketchdesk.services.enrolment.request import ImportReport, Request


def report_notes(report: ImportReport) -> dict[str, Sequence[Note]]:
    return {
        "Skipped": report.skipped,
        "Rows without a file": report.rows_without_file,
        "Files without a row": report.files_without_row,
        "Unreadable cells": report.unreadable_cells,
        "Copies of another file": report.duplicate_files,
        "Folders left out": report.passed_over,
    }


def summary(report: ImportReport) -> str:
    counts = {"Enrolled": report.enrolled, "Duplicates": report.duplicates}
    counts |= {name: len(notes) for name, notes in report_notes(report).items() if notes}
    if report.updated:
        counts["People updated"] = report.updated
    return " · ".join(f"{name}: {count:,}" for name, count in counts.items())


class Importer(QObject):
    changed = Signal()
    """An import began or ended."""
    report_wanted = Signal()

    def __init__(self, page: QWidget, session: Session, notice: Notice) -> None:
        super().__init__(page)
        self._page, self._session, self._notice = page, session, notice
        self._imports = session.workspace.imports
        self.running = 0
        self.latest: ImportReport | None = None
        """Unlike the stored report, it names the files that were held back."""
        session.expunged.connect(self._forget)

    def take(self, paths: Sequence[Path]) -> None:
        self._session.jobs.start(
            self,
            lambda _: survey(paths),
            self._begin,
            failed=self._notice.fail,
            title="Listing files",
        )

    @Slot()
    def choose(self) -> None:
        self._ask(Survey((), (), several_folders=False))

    def resume(self, key: int) -> None:
        self._run(lambda progress: self._imports.resume(key, progress))

    def _begin(self, found: Survey) -> None:
        if found.tables or found.several_folders:
            self._ask(found)
        else:
            self._start(Request(found.sources))

    def _ask(self, found: Survey) -> None:
        ImportDialog(self._page, self._session, found, self._start).open()

    def _start(self, request: Request) -> None:
        self._run(lambda progress: self._imports.run(request, progress=progress))

    def _run(self, work: Callable[[Progress], ImportReport]) -> None:
        self.running += 1
        self._notice.clear()
        self._session.jobs.start(
            self,
            work,
            self._finished,
            failed=self._notice.fail,
            ended=self._ended,
            lane=Lane.BULK,
            title="Importing",
        )
        self.changed.emit()

    def _ended(self) -> None:
        self.running -= 1
        # Only after a cancel does nothing come to take this message's place.
        stopped = "The import was stopped. What it enrolled stays, and it can be resumed."
        self._notice.warn(stopped, "See the import", self.report_wanted.emit)
        self._session.refresh()
        self.changed.emit()

    def _finished(self, report: ImportReport) -> None:
        self.latest = report
        tell = self._notice.warn if any(report_notes(report).values()) else self._notice.inform
        tell(f"Import finished. {summary(report)}", "See the report", self.report_wanted.emit)

    @Slot()
    def _forget(self) -> None:
        self.latest = None
