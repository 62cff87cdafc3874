"""A table's fields, options and rows in an investigator's words."""

from collections.abc import Mapping

from sketchdesk.intake.tables.delimited import ENCODINGS
from sketchdesk.intake.tables.table import Preview, Row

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
    "gb18030": "Chinese",
}  # fmt: skip
_HEADER_LINES = 100
CHOICES: dict[str, Mapping[str, str] | Mapping[int, str]] = {
    "header_row": {0: "No header"} | {n: f"Line {n}" for n in range(1, _HEADER_LINES + 1)},
    "encoding": {
        name: f"{_SCRIPTS[name]} ({name})" if name in _SCRIPTS else name.upper()
        for name in ("utf-8", *ENCODINGS, "utf-16-le")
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


def _cells(row: Row) -> dict[str, object]:
    booking, details = row.booking, row.booking.details
    return {
        "Line": row.line,
        "Problem": "; ".join(filter(None, (row.fault, *row.problems))),
        "File": row.file,
        "Person id": booking.person,
        "Name": details.name,
        "Sex": details.sex,
        "Born": details.birth_date and f"{details.birth_date.day} {details.birth_date:%b %Y}",
        "Height": details.height_cm and f"{details.height_cm} cm",
        "Weight": details.weight_kg and f"{details.weight_kg} kg",
        "Eyes": details.eyes,
        "Hair": details.hair,
        "Marks": details.marks,
        "Photo date": booking.photo_date and f"{booking.photo_date.day} {booking.photo_date:%b %Y}",
        "Booking no.": booking.number,
        "Also kept": "; ".join(f"{name}: {text}" for name, text in details.extra.items()),
    }


def rows_as_read(preview: Preview) -> tuple[list[str], list[list[str]]]:
    """Headers and rows, less the empty columns. Months are spelled, so that a swap shows."""
    rows = [_cells(row) for row in preview.rows]
    headers = [name for name in next(iter(rows), ()) if any(row[name] for row in rows)]
    return headers, [[str(row[name] or "") for name in headers] for row in rows]


def rows_as_written(preview: Preview) -> tuple[list[str], list[list[str]]]:
    padding = [""] * len(preview.headers)
    return list(preview.headers), [[*cells, *padding] for cells in preview.raw_rows]
