"""Past imports, each with its report, to resume, repeat or undo."""

from dataclasses import replace

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStackedWidget

from sketchdesk.core.files import printable
from sketchdesk.core.progress import Progress
from sketchdesk.core.words import counted
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    label,
    loose_label,
    panel,
    row,
)
from sketchdesk.gui.common.wording import local_time
from sketchdesk.gui.gallery.importer import Importer, report_notes, summary
from sketchdesk.gui.gallery.tab import Tab
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.enrolment.request import Import, ImportReport

Lines = list[tuple[str, str, str]]
_NAMED_SOURCES = 3


def _sources(one: Import) -> str:
    sources = one.request.sources
    more = f" and {len(sources) - _NAMED_SOURCES:,} more" if len(sources) > _NAMED_SOURCES else ""
    return ", ".join(printable(source.name or source) for source in sources[:_NAMED_SOURCES]) + more


def _settings(one: Import) -> str:
    request = one.request
    parts = (
        f"From {_sources(one)}",
        f"each {request.person_from} is one person",
        request.table and f"table {printable(request.table.name)}",
        request.collection and f"collection {request.collection}",
        request.link and "originals linked, so outside backups and expungement",
    )
    return " · ".join(part for part in parts if part)


class ImportsTab(Tab):
    def __init__(self, session: Session, importer: Importer, notice: Notice) -> None:
        super().__init__(session)
        self._importer, self._notice = importer, notice
        self._imports: list[Import] = []
        self._report: tuple[int, str, int] | None = None
        self._undoing = 0
        self._list = TextTable("Imports", "No.", "Started", "State", "Enrolled", "From")
        self._notes = TextTable("What was not taken in", "What", "File or row", "Why")
        self._list.row_changed.connect(self._chosen)
        self._heading, self._counts = label(role="heading"), label(wrap=True)
        self._about, self._lower = loose_label(role="muted", wrap=True), QStackedWidget()
        self._clean = EmptyState("Nothing was left out", "Save the report to list every file.")
        self._resume_button = button("Resume", self._resume, "primary")
        self._again_button = button("Run again", self._resume)
        self._again_button.setToolTip("Takes in only what has changed in its sources")
        self._undo_button = button("Undo the import…", self._confirm_undo, "danger")
        save = button("Save the report…", self._save)
        actions = row(self._resume_button, self._again_button, save, None, self._undo_button)
        report = panel(column(self._heading, self._about, self._counts, self._lower, actions))
        self._stack = QStackedWidget()
        self._lower.addWidget(self._clean)
        self._lower.addWidget(self._notes)
        self._stack.addWidget(
            EmptyState(
                "Nothing has been imported", "Drop photos or folders here, or choose Import."
            )
        )
        self._stack.addWidget(Splitter("imports", [(self._list, 500), (report, 750)]))
        self.setLayout(column(self._stack))
        importer.changed.connect(self.reload_if_shown)
        importer.report_wanted.connect(self._show_newest)
        session.expunged.connect(self._forget)

    def reload(self) -> None:
        self.session.jobs.start(self, lambda _: self.workspace.imports.all(), self._take, key="all")

    @Slot()
    def _show_newest(self) -> None:
        self._list.selectRow(0)

    def _current(self) -> Import | None:
        place = self._list.current()
        return None if place is None else self._imports[place]

    def _take(self, imports: list[Import]) -> None:
        if imports != self._imports:
            place = self._list.current() if len(imports) == len(self._imports) else 0
            self._imports = imports
            rows = [
                (
                    str(one.key),
                    local_time(one.time),
                    one.state,
                    f"{one.enrolled:,}",
                    _sources(one),
                )
                for one in imports
            ]
            self._list.set_rows(rows, current=place or 0)
        self._stack.setCurrentIndex(int(bool(imports)))
        self._chosen()

    @Slot()
    def _chosen(self) -> None:
        if not (one := self._current()):
            return
        self._resume_button.setVisible(one.state == "unfinished")
        self._again_button.setVisible(one.state != "unfinished")
        for action in (self._resume_button, self._again_button):
            action.setEnabled(not self._importer.running)
        self._undo_button.setEnabled(one.state != "undone" and not self._importer.running)
        latest = self._importer.latest

        def read(_: Progress) -> tuple[ImportReport, Lines]:
            report = self.workspace.imports.report(one.key)
            if latest and latest.key == one.key:
                report = replace(report, skipped=latest.skipped)
            notes = report_notes(report).items()
            return report, [(kind, note.path, note.reason) for kind, some in notes for note in some]

        self.session.jobs.start(self, read, self._show_report, key="report")

    def _show_report(self, found: tuple[ImportReport, Lines]) -> None:
        report, lines = found
        before, self._report = self._report, (report.key, report.state, len(lines))
        self._heading.setText(f"Import {report.key}, {report.state}")
        self._about.setText(_settings(report))
        self._counts.setText(summary(report))
        if self._report != before:
            self._notes.set_rows(lines)
        so_far = " so far" if report.state == "unfinished" else ""
        self._clean.title.setText(f"Nothing was left out{so_far}")
        self._lower.setCurrentIndex(int(bool(lines)))

    @Slot()
    def _resume(self) -> None:
        if one := self._current():
            self._importer.resume(one.key)

    @Slot()
    def _save(self) -> None:
        if one := self._current():
            save_file(
                self.session.jobs,
                self._notice,
                f"import {one.key}",
                {".csv": "CSV"},
                lambda path, _: self.workspace.imports.save_report(one.key, path),
            )

    @Slot()
    def _confirm_undo(self) -> None:
        if one := self._current():
            self._undoing = one.key
            dialog = Dialog(self, self.session, f"Undo import {one.key}?", "Undo the import")
            hint = (
                f"This takes {counted(one.enrolled, 'photo')} out of the gallery, with all"
                " the details that the import brought. Your files and old searches stay as they"
                " are. Run it again to bring the photos back."
            )
            dialog.fill(label(hint, wrap=True))
            dialog.setMinimumWidth(460)
            dialog.accepted.connect(self._undo)
            dialog.open()

    @Slot()
    def _undo(self) -> None:
        key = self._undoing
        self.session.jobs.start(
            self,
            lambda progress: self.workspace.imports.undo(key, progress),
            lambda _: self._notice.inform(f"Import {key} is undone."),
            failed=self._notice.fail,
            ended=self._undone,
            lane=Lane.BULK,
            title="Undoing the import",
        )

    def _undone(self) -> None:
        self.session.refresh()
        self.reload()

    @Slot()
    def _forget(self) -> None:
        self.session.jobs.drop(self, "all")
        self.session.jobs.drop(self, "report")
        self._report = None
        self._take([])
        self._notes.set_rows(())
        self._about.clear()
