"""A table's fields, options and rows in an investigator's words."""

from collections.abc import Mapping
from datetime import date

from sketchdesk.core.gallery.people import FIELDS
from sketchdesk.intake.tables.delimited import ENCODINGS
from sketchdesk.intake.tables.table import TablePreview, TableRow

OPTIONS = {
    "sheet": "Sheet",
    "header_row": "Header",
    "encoding": "Encoding",
    "date_order": "Dates",
    "height_unit": "Heights",
    "weight_unit": "Weights",
}
_SCRIPTS = {
    "cp1252": "Western European", "cp1250": "Central European", "cp1251": "Cyrillic",
    "cp850": "DOS Western", "mac-roman": "Mac Western", "shift-jis": "Japanese",
    "gb18030": "Chinese", "utf-16": "Unicode Text",
}  # fmt: skip
_HEADER_LINES = 100
CHOICES: dict[str, Mapping[str, str] | Mapping[int, str]] = {
    "header_row": {0: "No header"} | {n: f"Line {n}" for n in range(1, _HEADER_LINES + 1)},
    "encoding": {
        name: f"{_SCRIPTS[name]} ({name})" if name in _SCRIPTS else name.upper()
        for name in ENCODINGS
    },
    "date_order": {"dmy": "Day, month, year", "mdy": "Month, day, year", "ymd": "Year, month, day"},
    "height_unit": {
        "cm": "Centimetres", "m": "Metres", "mm": "Millimetres", "in": "Inches",
        "ft-in": "Feet and inches (5.11 is 5′11″)", "ft": "Decimal feet (5.5 is 5′6″)",
    },
    "weight_unit": {"kg": "Kilograms", "lb": "Pounds"},
}  # fmt: skip
_FIELD_TITLES = {"person": "Person id", "height_inches": "Inches", "booking_number": "Booking no."}


def field_title(field: str) -> str:
    return _FIELD_TITLES.get(field, field.replace("_", " ").capitalize())


def _spelt(day: date | None) -> str:
    return f"{day.day} {day:%b %Y}" if day else ""


def _cells(row: TableRow) -> dict[str, object]:
    booking, details = row.booking, row.booking.details
    return {
        "Line": row.line,
        "Problem": "; ".join(filter(None, (row.fault, *row.problems))),
        "File": row.file,
        "Person id": booking.person,
        **{
            one.label: _spelt(value) if one.kind == "date" else one.shown(value)
            for name, one in FIELDS.items()
            for value in [getattr(details, name)]
        },
        "Photo date": _spelt(booking.photo_date),
        "Booking no.": booking.number,
        "Also kept": "; ".join(f"{name}: {text}" for name, text in details.extra.items()),
    }


def rows_as_read(preview: TablePreview) -> tuple[list[str], list[list[str]]]:
    """Headers and rows, less the empty columns. Months are spelled, so that a swap shows."""
    rows = [_cells(row) for row in preview.rows]
    headers = [name for name in next(iter(rows), ()) if any(row[name] for row in rows)]
    return headers, [[str(row[name] or "") for name in headers] for row in rows]


def rows_as_written(preview: TablePreview) -> tuple[list[str], list[list[str]]]:
    padding = [""] * len(preview.headers)
    return list(preview.headers), [[*cells, *padding] for cells in preview.raw_rows]
