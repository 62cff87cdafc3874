"""The table of an import: how it will be read, and what has to be asked about it."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QStackedWidget, QTabWidget

from sketchdesk.core.files import printable
from sketchdesk.core.words import counted
from sketchdesk.gui.common.choosers import choose_file
from sketchdesk.gui.common.fields import combo_box
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    label,
    panel,
    row,
    set_role,
)
from sketchdesk.gui.gallery.table_words import (
    CHOICES,
    OPTIONS,
    field_title,
    rows_as_read,
    rows_as_written,
)
from sketchdesk.gui.session import Session
from sketchdesk.intake.files.folders import TABLE_SUFFIXES
from sketchdesk.intake.tables.headers import FIELDS
from sketchdesk.intake.tables.table import Question, TableOptions, TablePreview, preview_table
from sketchdesk.intake.values.cells import quoted

_KINDS = f"Tables ({' '.join(f'*{one}' for one in TABLE_SUFFIXES)} *.txt);;All files (*)"


def _offer(box: QComboBox, titles: Mapping[Any, str], chosen: object) -> None:
    box.blockSignals(True)
    box.clear()
    for value, title in titles.items():
        box.addItem(title, value)
    box.setCurrentIndex(list(titles).index(chosen) if chosen in titles else 0)
    box.view().setMinimumWidth(min(box.view().sizeHintForColumn(0) + 24, 500))
    box.blockSignals(False)


def _laid_out(boxes: Mapping[str, QComboBox], across: int) -> QGridLayout:
    grid = QGridLayout()
    grid.setVerticalSpacing(4)
    for number, (title, box) in enumerate(boxes.items()):
        line, place = divmod(number, across)
        grid.addWidget(label(title, "muted"), line, 2 * place)
        grid.addWidget(box, line, 2 * place + 1)
        grid.setColumnStretch(2 * place + 1, 1)
    return grid


class TableSetup(QStackedWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._jobs = session.jobs
        self.path: Path | None = None
        self.options = TableOptions()
        self.obstacle = ""
        """Why the import cannot start yet."""
        self._paths: list[Path | None] = []
        self._preview: TablePreview | None = None
        self._which, self._size = combo_box("Table", 24), label(role="muted")
        self._which.currentIndexChanged.connect(self._table_chosen)
        self._options = {name: combo_box(title) for name, title in OPTIONS.items()}
        self._columns = {
            name: combo_box(f"Column for {field_title(name).lower()}", 5) for name in FIELDS
        }
        for box in (*self._options.values(), *self._columns.values()):
            box.currentIndexChanged.connect(self._set)
        self._asked, self._answer, self._asking = (
            label(wrap=True),
            combo_box("Answer", 22),
            QFrame(),
        )
        self._answer.activated.connect(self._answered)
        self._asking.setLayout(asking := row(self._asked, self._answer, margin=6))
        asking.setStretch(0, 1)
        set_role(self._asking, "warning")
        self._error, views = Notice(closable=False), QTabWidget()
        self._read, self._raw = TextTable("As it will be read"), TextTable("As in the file")
        for view in (self._read, self._raw):
            views.addTab(view, view.accessibleName())
        setup = column(
            row(
                label("Table", "heading"),
                self._which,
                button("Another…", self._browse),
                None,
                self._size,
            ),
            self._asking,
            self._error,
            _laid_out({OPTIONS[name]: box for name, box in self._options.items()}, 3),
            label("Which column holds what. The others are kept as extra details."),
            _laid_out({field_title(name): box for name, box in self._columns.items()}, 4),
            views,
        )
        hint = (
            "A CSV, TSV or Excel table can give each photo an id, a name, a birth date and more."
            "\nWithout one, people are named after their files or folders."
        )
        self.addWidget(
            EmptyState("No table of details", hint, button("Choose a table…", self._browse))
        )
        self.addWidget(panel(setup))

    def offer(self, tables: Sequence[Path]) -> None:
        """The first is used."""
        self._list([*tables, *self._paths], next(iter(tables), None))
        self._table_chosen()

    def suggest(self, tables: Sequence[Path]) -> None:
        """Tables found in an added folder do not take the place of one that is in use."""
        if self.path:
            self._list([*self._paths, *tables], self.path)
        elif new := [path for path in tables if path not in self._paths]:
            self.offer(new)

    def _list(self, tables: Sequence[Path | None], chosen: Path | None) -> None:
        paths = list(dict.fromkeys(filter(None, tables)))
        uses = Counter(path.name for path in paths)
        names = [printable(Path(*path.parts[-1 - (uses[path.name] > 1) :])) for path in paths]
        self._paths = [*paths, None]
        _offer(self._which, dict(enumerate([*names, "No table"])), self._paths.index(chosen))

    def stop(self) -> None:
        self._jobs.drop(self, "preview")

    @Slot()
    def _browse(self) -> None:
        if path := choose_file(self, "Choose the table of details", _KINDS):
            self.offer([path])

    @Slot()
    def _table_chosen(self) -> None:
        self.path, self._preview = self._paths[self._which.currentIndex()], None
        self.setCurrentIndex(int(self.path is not None))
        self._use(TableOptions())
        self._show()

    @Slot()
    def _set(self) -> None:
        for name, box in (self._options | self._columns).items():
            if box is self.sender():
                return self._choose(name, box.currentData())
        return None

    @Slot()
    def _answered(self) -> None:
        if (question := self._question()) and (answer := self._answer.currentData()) is not None:
            self._choose("file" if question.option == "columns" else question.option, answer)

    def _choose(self, name: str, value: Any) -> None:
        """`name` is a field or an option."""
        changes = {name: value}
        if name in FIELDS:
            columns = (self.options.columns or {}).items()
            changes = {
                "columns": {key: "" if one == value else one for key, one in columns} | changes
            }
        elif name in ("sheet", "header_row", "encoding"):  # the headers may be different ones
            changes["columns"] = None
        self._use(replace(self.options, **changes))

    def _use(self, options: TableOptions) -> None:
        self.options, path = options, self.path
        self.stop()
        if path:
            self._jobs.start(
                self,
                lambda progress: preview_table(path, options, progress),
                self._previewed,
                failed=self._refused,
                ended=self._stopped,
                title="Reading the table",
                key="preview",
            )
        self._block("Reading the table…" if path else "")

    def _stopped(self) -> None:
        self._block("The table was not read.")

    def _previewed(self, preview: TablePreview) -> None:
        self._preview = preview
        self._show()
        if preview.questions:
            self._block("Answer the question about the table first.")
        else:
            self._block("" if preview.row_count else "The table has no rows below its header.")

    def _refused(self, error: str) -> None:
        self._preview = None
        self._show()
        self._error.fail(error)
        self._block("Change how the table is read, or choose another or none.")

    def _block(self, obstacle: str) -> None:
        self.obstacle = obstacle
        self.changed.emit()

    def _question(self) -> Question | None:
        return next(iter(self._preview.questions), None) if self._preview else None

    def _show(self) -> None:
        preview, question = self._preview, self._question()
        self._error.clear()
        self._size.setText(counted(preview.row_count, "row") if preview and preview.headers else "")
        sheets = preview.sheets if preview else filter(None, [self.options.sheet])
        choices: dict[str, Mapping[Any, str]] = {"sheet": {one: one for one in sheets}, **CHOICES}
        for name, box in self._options.items():
            chosen = getattr(self.options, name)
            found = choices[name].get(getattr(preview, name, None)) if chosen is None else None
            unset = f"{found} (found)" if found else "Automatic"
            _offer(box, {None: "UTF-8" if name == "encoding" else unset, **choices[name]}, chosen)
            box.setEnabled(bool(choices[name]))
        headers = {one: one for one in preview.headers} if preview else {}
        for name, box in self._columns.items():
            _offer(box, {"": "—", **headers}, preview and preview.columns.get(name))
        for view, lay_out in ((self._read, rows_as_read), (self._raw, rows_as_written)):
            header, rows = lay_out(preview) if preview else ([], [])
            view.set_rows(rows, header=header or [""])
        self._asking.setVisible(question is not None)
        if question:
            example = question.value and f" Line {question.line} has {quoted(question.value)}."
            self._asked.setText(question.text + example)
            titles = choices.get(question.option, {})
            answers = {one: titles.get(one, one) for one in question.choices}
            _offer(self._answer, {None: "Choose…", **answers}, None)
