"""What to import and how, settled before anything is written."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import Slot
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QCheckBox, QRadioButton, QWidget

from sketchdesk.core.files import printable
from sketchdesk.gui.common.choosers import accept_files, choose_file, choose_files, choose_folder
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.keys import on_delete
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import button, column, label, loose_label, panel, row
from sketchdesk.gui.gallery.table_setup import TableSetup
from sketchdesk.gui.session import Session
from sketchdesk.intake.files.folders import TABLE_SUFFIXES, Survey, survey
from sketchdesk.services.enrolment.request import Request


class ImportDialog(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, found: Survey, start: Callable[[Request], object]
    ) -> None:
        super().__init__(parent, session, "Import photos", "Import")
        self._start, self._jobs = start, session.jobs
        self._sources: list[Path] = []
        self._nist_fields: Path | None = None
        self._list, self._table = (
            TextTable("Files and folders to import", "Path"),
            TableSetup(session),
        )
        self._list.horizontalHeader().hide()
        self._each_file = QRadioButton("Each file is a different person")
        self._each_file.setChecked(True)
        self._each_folder = QRadioButton("Each folder is one person")
        self._link = QCheckBox("Link the originals instead of copying")
        self._collection = line_edit("Collection", "Optional")
        self._nist_name, self._waiting = loose_label(role="muted"), label(role="muted")
        photos = column(
            label("Photos", "heading"),
            self._list,
            row(
                button("Add folder…", self._add_folder),
                button("Add files…", self._add_files),
                button("Remove", self._take_off),
                spacing=6,
            ),
            self._each_file,
            self._each_folder,
            label("Ids from a table or a NIST record override both of these.", "muted", wrap=True),
            self._link,
            label(
                "Linked files stay where they are, outside backups and expungement.",
                "muted",
                wrap=True,
            ),
            row(label("Collection"), self._collection),
            row(button("NIST field map…", self._choose_nist_fields), self._nist_name),
        )
        body = row(panel(photos), self._table, spacing=10)
        body.setStretch(1, 1)
        self.extra.addWidget(self._waiting)
        self.fill(body)
        self.heading.hide()
        self.setAcceptDrops(True)
        self.resize(1200, 640)
        on_delete(self._list, self._take_off)
        self._table.changed.connect(self._check)
        self._add(found.sources)
        self._table.offer(found.tables)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        self._take(accept_files(event))

    @Slot()
    def act(self) -> None:
        self._start(
            Request(
                tuple(self._sources),
                "folder" if self._each_folder.isChecked() else "file",
                self._link.isChecked(),
                self._table.path,
                self._table.options,
                self._collection.text().strip() or None,
                self._nist_fields,
            )
        )
        self.accept()

    def done(self, result: int) -> None:
        self._table.stop()
        self._jobs.drop(self, "survey")
        super().done(result)

    @Slot()
    def _check(self) -> None:
        obstacle = self._table.obstacle if self._sources else "Add or drop a folder or some files."
        self._waiting.setText(obstacle or "Nothing is written until you choose Import.")
        self.go.setEnabled(not obstacle)

    def _take(self, paths: Sequence[Path]) -> None:
        tables = [path for path in paths if path.suffix.lower() in TABLE_SUFFIXES]
        self._add(path for path in paths if path not in tables)
        if tables:
            self._table.offer(tables)
        elif paths:
            self._jobs.start(
                self, lambda _: survey(paths).tables, self._table.suggest, key="survey"
            )

    def _add(self, paths: Iterable[Path]) -> None:
        self._sources = list(dict.fromkeys([*self._sources, *paths]))
        self._list.set_rows([(printable(source),) for source in self._sources], current=0)
        self._check()

    @Slot()
    def _add_folder(self) -> None:
        if folder := choose_folder(self, "Add a folder of photos"):
            self._take([folder])

    @Slot()
    def _add_files(self) -> None:
        self._take(choose_files(self, "Add photos"))

    @Slot()
    def _take_off(self) -> None:
        if (place := self._list.current()) is not None:
            del self._sources[place]
            self._add(())

    @Slot()
    def _choose_nist_fields(self) -> None:
        path = choose_file(self, "Your agency's Type-2 field numbers", "All files (*)")
        self._nist_fields = path
        self._nist_name.setText(printable(path.name) if path else "")
