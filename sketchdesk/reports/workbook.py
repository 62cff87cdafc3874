"""An Excel workbook: the outcome, the candidates, the details of each run, and the reviews."""

import io
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, BinaryIO
from zipfile import BadZipFile, ZipFile

import xlsxwriter

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.dossier import Dossier
from sketchdesk.core.cases.reviews import COMPONENTS
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.core.errors import InputError
from sketchdesk.reports import outcome, pictures, tabular, wording

MOST_ROWS = 1_048_574
"""Excel's limit, less the notice and the header."""

_OUTCOME_COLUMNS = ("person sought", "item", "value", "image", "lead")
_FACE_HEIGHT = 160
_DETAIL_COLUMNS = ("run", "about", "item", "value")
_REVIEW_COLUMNS = (
    "run", "reviewer", "system_user", "blind", "time", "verdict", "rank", "person", "name", "mark",
    "comment", *COMPONENTS,
)  # fmt: skip
_WIDEST, _LINE_HEIGHT = 60, 15
_MOST_WRAPPED = 1400
"""About as many characters as Excel's highest row shows."""
_STYLES: dict[str, dict[str, object]] = {
    "notice": {"bold": True, "font_color": "#9A3412"},
    "header": {"bold": True, "font_color": "#FFFFFF", "bg_color": "#1F3A5F"},
    # The text format keeps an id's leading zeros even after the cell is edited.
    "text": {"num_format": "@", "valign": "top"},
    "paragraph": {"text_wrap": True, "valign": "top"},
    "whole": {"valign": "top", "align": "center"},
    "decimal": {"num_format": "0.00", "valign": "top"},
}


def recognises(path: Path) -> bool:
    with suppress(BadZipFile, KeyError), ZipFile(path) as archive:
        return b'<sheet name="Run details"' in archive.read("xl/workbook.xml")
    return False


def write(dossier: Dossier, file: BinaryIO) -> None:
    if sum(len(run.candidates) for run in dossier.runs) > MOST_ROWS:
        raise InputError(f"a sheet holds {MOST_ROWS:,} candidates at most: export to .csv instead")
    # In memory, so that no names reach the temporary folder and a full disk is a plain OSError.
    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True})
    styles = {name: book.add_format(style) for name, style in _STYLES.items()}
    _fill_outcome(book.add_worksheet("Outcome"), styles, dossier)
    for title, header, rows in (
        ("Candidates", tabular.COLUMNS, tabular.candidate_rows(dossier)),
        ("Run details", _DETAIL_COLUMNS, _detail_rows(dossier)),
        ("Reviews", _REVIEW_COLUMNS, _review_rows(dossier)),
    ):
        _fill(book.add_worksheet(title), styles, header, rows, wraps=title != "Candidates")
    book.close()
    file.write(packed.getbuffer())


def _fill_outcome(sheet: Any, styles: dict[str, Any], dossier: Dossier) -> None:
    rows: list[tuple[object, ...]] = []
    faces: dict[int, tuple[Pixels | None, Pixels | None]] = {}
    for one in dossier.sought:
        whom = one.sought.label
        rows.append((whom, "Outcome", outcome.summary(one)))
        for found in one.leads:
            faces[len(rows) + 2] = outcome.pair(dossier, one, found)
            rows.append((whom, found.lead.state_in_words, outcome.named(found)))
            rows += [(whom, *fact) for fact in outcome.search_facts(one, found)]
            rows += [(whom, "Warning", text) for text in outcome.warnings(dossier, one, found)]
        for given in one.verdicts:
            said = f"{given.outcome}. {outcome.circumstances(one, given)} {given.comment}"
            rows.append((whom, "Verdict", f"{given.reviewer}: {said}".strip()))
    _fill(sheet, styles, _OUTCOME_COLUMNS, rows)
    sheet.set_column_pixels(3, 4, _FACE_HEIGHT)
    for line, pair in faces.items():
        sheet.set_row_pixels(line, _FACE_HEIGHT + 4)
        for column, face in enumerate(pair, 3):
            _show(sheet, line, column, face)


def _show(sheet: Any, line: int, column: int, face: Pixels | None) -> None:
    if face is None:
        sheet.write_string(line, column, "not available")
        return
    scale, data = _FACE_HEIGHT / len(face), io.BytesIO(pictures.png(face))
    options = {"image_data": data, "x_scale": scale, "y_scale": scale, "object_position": 1}
    sheet.insert_image(line, column, "face.png", options)


def _fill(
    sheet: Any, styles: dict[str, Any], header: Sequence[str], rows: Iterable[Sequence[object]],
    *, wraps: bool = True,
) -> None:  # fmt: skip
    sheet.write_string(0, 0, DISCLAIMER, styles["notice"])
    sheet.write_row(1, 0, header, styles["header"])
    widths = [len(title) + 2 for title in header]
    line = 1
    for line, row in enumerate(rows, 2):
        texts = [cell for cell in row if wraps and isinstance(cell, str) and len(cell) > _WIDEST]
        if texts:  # not every spreadsheet makes room for wrapped text
            lines = max(len(textwrap.wrap(text[:_MOST_WRAPPED], _WIDEST)) for text in texts)
            sheet.set_row(line, _LINE_HEIGHT * max(lines, 1))
        for column, cell in enumerate(row):
            if isinstance(cell, str) and cell:
                style = styles["paragraph" if cell in texts else "text"]
                _write_text(sheet, line, column, cell, style)
                widths[column] = max(widths[column], min(len(cell), _WIDEST))
            elif isinstance(cell, int | float):
                style = styles["whole" if isinstance(cell, int) else "decimal"]
                # Some spreadsheets would show "-0.00".
                sheet.write_number(line, column, 0 if -0.005 < cell < 0 else cell, style)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width + 3)
    sheet.freeze_panes(2, 0)
    sheet.autofilter(1, 0, line, len(header) - 1)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    sheet.repeat_rows(0, 1)


def _write_text(sheet: Any, line: int, column: int, text: str, style: Any) -> None:
    text = text.encode(errors="backslashreplace").decode()
    if text.startswith("<r>") and text.endswith("</r>"):
        # write_string would take this for its own markup and store it unescaped.
        sheet.write_rich_string(line, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(line, column, text, style)


def _detail_rows(dossier: Dossier) -> Iterator[tuple[object, ...]]:
    yield from ((None, "Case", *fact) for fact in wording.case_facts(dossier))
    yield None, "Case", "Exported", wording.exported(dossier)
    for run in dossier.runs:
        facts = [("Result", run.headline), *wording.run_facts(run, dossier.method_title(run))]
        yield from ((run.key, "Run", *fact) for fact in facts)
        for number, tile in enumerate(run.query.tiles, 1):
            yield from ((run.key, f"Image {number}", *fact) for fact in wording.tile_facts(tile))
    yield from ((None, "Method", *fact) for fact in wording.method_facts(dossier))
    yield from ((None, "Method", "Measured limit", limit) for limit in dossier.limits)


def _review_rows(dossier: Dossier) -> Iterator[tuple[object, ...]]:
    """A row for each review as a whole, then one for each candidate that it assessed."""
    reviews = wording.reviews_by_run(dossier)
    for run in dossier.runs:
        for review in reviews[run.key]:
            time = review.time and wording.moment(review.time)
            who = (run.key, review.reviewer, review.user, wording.blindness(review, [run]), time)
            yield (*who, wording.verdict(review), None, None, None, None, review.comment)
            for one, view in wording.assessed(run, review):
                said = (view.mark, view.comment, *map(view.checklist.get, COMPONENTS))
                yield (*who, None, one.rank, one.person, one.name, *said)
