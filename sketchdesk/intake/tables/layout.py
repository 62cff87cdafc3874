"""Find the table in a file: its sheet or separator, its header row and its columns."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise, zip_longest
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.intake.tables.delimited import DelimitedFile, Line
from sketchdesk.intake.tables.headers import header_names, is_unit_row, map_columns
from sketchdesk.intake.tables.options import Question, TableOptions
from sketchdesk.intake.tables.workbooks import Workbook, is_workbook
from sketchdesk.intake.values.cells import quoted

MOST_TITLE_LINES = 100
MOST_COLUMNS = 1000
MOST_SHEETS = 50

_BLANKS = " \t\r\n\0\x1a\xa0"
_TOTAL = r"(?:grand )?(?:tota(?:ls?|le|al)|sum(?:me|a)?|gesamt(?:summe)?|anzahl|count)"
_FOOTER = re.compile(rf"\s*(?:{_TOTAL}(?:[\s:][\s:\d]*)?(?:rows|records)?|```)\s*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    header_row: int
    headers: tuple[str, ...]
    columns: Mapping[str, str]
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    encoding: str | None = None
    questions: tuple[Question, ...] = ()

    @property
    def positions(self) -> dict[str, int]:
        """Each field's column, from 0."""
        return {field: self.headers.index(header) for field, header in self.columns.items()}

    @property
    def names_photos(self) -> bool:
        return "file" in self.columns or "person" in self.columns


def open_table(path: Path, options: TableOptions) -> tuple[Layout, Iterator[Line]]:
    """The layout, and the lines below the header that hold anything."""
    if is_workbook(path):
        layout, lines = _open_workbook(Workbook(path), options)
    else:
        layout, lines = _open_text(DelimitedFile(path, options.encoding), options)
    if len(layout.headers) > MOST_COLUMNS:
        raise InputError(f"the table has more than {MOST_COLUMNS:,} columns")
    if not layout.names_photos:
        text = "No column is known to hold file names or person ids. Which holds the file names?"
        shown = ", ".join(layout.headers)
        question = Question("columns", text, layout.headers, layout.header_row, shown)
        layout = replace(layout, questions=(*layout.questions, question))
    return layout, _body(lines, layout.header_row)


def check_columns(layout: Layout, options: TableOptions) -> None:
    for field, header in (options.columns or {}).items():
        if header and field not in layout.columns and header not in layout.columns.values():
            raise InputError(f"no column is named {quoted(header)}: {', '.join(layout.headers)}")


def _open_text(file: DelimitedFile, options: TableOptions) -> tuple[Layout, Iterator[Line]]:
    layouts = {
        separator: layout
        for separator in file.separators
        if (layout := _find_header(_head(file.head(separator), options), options))
    }
    if not layouts:
        _head(file.lines(file.separators[0]), options)  # A fault that hid the lines shows here.
        raise _nothing_there(options)
    best = max(layouts, key=lambda one: (len(layouts[one].columns), len(layouts[one].headers)))
    return replace(layouts[best], encoding=file.encoding), file.lines(best)


def _open_workbook(book: Workbook, options: TableOptions) -> tuple[Layout, Iterator[Line]]:
    names = book.visible or book.sheets
    if options.sheet is not None:
        names = tuple(one for one in book.sheets if one.casefold() == options.sheet.casefold())
        if not names:
            raise InputError(f"no sheet is named {quoted(options.sheet)}: {', '.join(book.sheets)}")
    if len(names) > MOST_SHEETS:
        raise InputError(f"the workbook has more than {MOST_SHEETS} sheets: save one on its own")
    layouts: dict[str, Layout] = {}
    lines: Iterator[Line] = iter(())
    for name in names:
        lines = book.lines(name)
        head = _head(lines, options)
        lines = chain(head, lines)
        if layout := _find_header(head, options):
            layouts[name] = replace(layout, sheets=book.sheets, sheet=name)
    if not layouts:
        raise _nothing_there(options)
    likely = tuple(name for name in layouts if layouts[name].names_photos) or tuple(layouts)
    layout = layouts[likely[0]]
    if len(likely) > 1:
        text = "More than one sheet holds a table. Which one lists these photos?"
        question = Question("sheet", text, likely, layouts[likely[1]].header_row, likely[1])
        layout = replace(layout, questions=(question,))
    # Only the last sheet is still in memory.
    return layout, lines if likely[0] == names[-1] else book.lines(likely[0])


def _nothing_there(options: TableOptions) -> InputError:
    if options.header_row:
        return InputError(f"line {options.header_row} holds no header")
    return InputError("the table is empty")


def _head(lines: Iterable[Line], options: TableOptions) -> list[Line]:
    filled = (line for line in lines if "".join(line[1]).strip())
    return list(
        islice((one for one in filled if one[0] >= (options.header_row or 0)), MOST_TITLE_LINES)
    )


def _find_header(head: list[Line], options: TableOptions) -> Layout | None:
    following = {number: cells for (number, _), (_, cells) in pairwise(head)}

    def layout_at(number: int, cells: list[str]) -> Layout:
        if number and is_unit_row(below := following.get(number, [])):
            units = (cell.strip("()[]- ") for cell in below)
            pairs = zip_longest(cells, units, fillvalue="")
            cells = [f"{name} ({unit})" if unit else name for name, unit in pairs]
        headers = header_names(cells[: MOST_COLUMNS + 1])
        return Layout(number, headers, map_columns(headers, options.columns or {}))

    if not head:
        return None
    if options.header_row == 0:
        return layout_at(0, [""] * max(len(cells) for _, cells in head))
    if options.header_row is not None:
        return layout_at(*head[0]) if head[0][0] == options.header_row else None
    widths = [sum(map(bool, cells)) for _, cells in head]
    usual = Counter(widths).most_common(1)[0][0]
    # With nothing recognised, the header is the first line as full as the usual one.
    ranked = [
        (len(layout.columns), width >= usual, -line[0], layout)
        for line, width in zip(head, widths, strict=True)
        for layout in [layout_at(*line)]
    ]
    return max(ranked, key=lambda entry: entry[:3])[3]


def _body(lines: Iterator[Line], header_row: int) -> Iterator[Line]:
    header, last = None, None
    for line in lines:
        number, cells = line
        if number == header_row:
            header = cells
        # Joined exports and printed reports repeat the header.
        elif number > header_row and cells != header and "".join(cells).strip(_BLANKS):
            if last:
                yield last
            elif is_unit_row(cells):
                continue
            last = line
    if last and not _FOOTER.fullmatch(next(filter(None, last[1]))):
        yield last
