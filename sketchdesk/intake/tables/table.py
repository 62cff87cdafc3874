"""Preview and read the table that comes with a folder of photos."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.intake.files.packing import PackedList
from sketchdesk.intake.tables.conventions import conventions
from sketchdesk.intake.tables.layout import check_columns, open_table
from sketchdesk.intake.tables.options import OpenQuestionError, Question, TableOptions
from sketchdesk.intake.tables.row_expansion import spelt_out
from sketchdesk.intake.tables.rows import RowReader, TableRow
from sketchdesk.intake.values.bookings import BookingReader

__all__ = [
    "OpenQuestionError", "Question", "Table", "TableOptions", "TablePreview", "TableRow",
    "preview_table", "read_table",
]  # fmt: skip

MOST_ROWS = 20_000_000
PREVIEW_ROWS = 20

_BATCH = 2048
_WORK_IT_OUT = TableOptions()


@dataclass(frozen=True)
class TablePreview:
    """How the table would be read. None: not needed, or the subject of a question."""

    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    header_row: int | None = None
    headers: tuple[str, ...] = ()
    columns: Mapping[str, str] = field(default_factory=dict)
    """Header by field."""
    encoding: str | None = None
    date_order: str | None = None
    height_unit: str | None = None
    weight_unit: str | None = None
    row_count: int = 0
    raw_rows: tuple[tuple[str, ...], ...] = ()
    rows: tuple[TableRow, ...] = ()
    questions: tuple[Question, ...] = ()


class Table:
    """A sequence of rows. They stay compressed, and are parsed when asked for."""

    def __init__(self, preview: TablePreview, lines: PackedList, reader: RowReader) -> None:
        self.preview, self._lines, self._reader = preview, lines, reader

    def __len__(self) -> int:
        return len(self._lines)

    def __getitem__(self, index: int) -> TableRow:
        return self._reader.read(*self._lines[range(len(self))[index]])

    def __iter__(self) -> Iterator[TableRow]:
        return (self._reader.read(*line) for line in self._lines)

    def references(self) -> Iterator[str]:
        """What each row names its photo by: a file, or without that column a person's id."""
        read = self._reader.file if "file" in self.preview.columns else self._reader.person
        return (read(cells) or "" for _, cells in self._lines)

    def problems(self) -> Iterator[tuple[int, str]]:
        """Line and message for every cell that could not be read."""
        return ((row.line, problem) for row in self for problem in row.problems)


def preview_table(
    path: Path, options: TableOptions = _WORK_IT_OUT, progress: Progress = SILENT
) -> TablePreview:
    """Goes through the whole table, since its last row may settle a date order."""
    with _naming(path):
        try:
            return _scan(path, options, progress, keep=PREVIEW_ROWS).preview
        except OpenQuestionError as error:
            return TablePreview(questions=(error.question,))


def read_table(
    path: Path, options: TableOptions = _WORK_IT_OUT, progress: Progress = SILENT
) -> Table:
    with _naming(path):
        table = _scan(path, options, progress, keep=MOST_ROWS)
        if table.preview.questions:
            raise OpenQuestionError(table.preview.questions[0])
        if not len(table):
            raise InputError("the table has no rows below its header")
        return table


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{printable(path.name)}: {error}",)
        raise


def _scan(path: Path, options: TableOptions, progress: Progress, *, keep: int) -> Table:
    layout, lines = open_table(path, options)
    lines = spelt_out(layout, lines)
    position = layout.positions
    settled: dict[str, str | None] = {}
    unsettled = []
    for one in conventions():
        headers = [layout.columns[name] for name in one.fields if name in position]
        settled[one.option] = getattr(options, one.option) or one.declared(headers)
        if settled[one.option] is None:
            unsettled.append(one)

    packed, count, zero_ids = PackedList(), 0, 0
    while batch := list(islice(lines, _BATCH)):
        if count < keep:
            packed.extend(batch)
        count += len(batch)
        if count > MOST_ROWS:
            raise InputError(f"the table has more than {MOST_ROWS:,} rows: split it")
        numbers = [number for number, _ in batch]
        for one in unsettled:
            for name in one.fields:
                if name in position:
                    one.see(numbers, _column(batch, position[name]))
        if "person" in position:
            ids = _column(batch, position["person"])
            zero_ids += sum("0" in text and not text.strip("0 =\"'") for text in ids)
        progress.report("Reading the table", count)
    check_columns(layout, options)

    questions = list(layout.questions)
    for one in unsettled:
        verdict = one.verdict()
        if isinstance(verdict, Question):
            questions.append(verdict)
        else:
            settled[one.option] = verdict
    # Several rows with the id 0 may well be several people whose ids are unknown.
    reader = RowReader(layout, BookingReader(**settled), zero_is_an_id=zero_ids == 1)
    first = list(islice(packed, PREVIEW_ROWS))
    preview = TablePreview(
        layout.sheets, layout.sheet, layout.header_row, layout.headers, layout.columns,
        layout.encoding, **settled, row_count=count, questions=tuple(questions),
        raw_rows=tuple(tuple(cells) for _, cells in first),
        rows=tuple(reader.read(*line) for line in first),
    )  # fmt: skip
    return Table(preview, packed, reader)


def _column(batch: list[tuple[int, list[str]]], index: int) -> list[str]:
    return [cells[index] for _, cells in batch]
