"""Turn the cells of one line into a booking."""

import re
from dataclasses import dataclass

from sketchdesk.core.gallery.people import Booking
from sketchdesk.intake.tables.layout import Layout
from sketchdesk.intake.values.bookings import BookingReader
from sketchdesk.intake.values.cells import is_unknown, quoted, tidy

_KEPT_AS_TEXT = re.compile(r'="(.*)"|\'(\d.*)')  # Two ways to protect zeros from a spreadsheet.
_ROUNDED = re.compile(r"\d[.,]\d+e\+\d\d|\de\+\d\d", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class TableRow:
    line: int
    file: str
    """As written; empty if the table has no such column."""
    booking: Booking
    problems: tuple[str, ...] = ()
    """One for each cell that could not be read, and is unknown in `booking`."""
    fault: str | None = None
    """Why the whole row cannot be trusted."""


class RowReader:
    def __init__(self, layout: Layout, bookings: BookingReader, *, zero_is_an_id: bool) -> None:
        self._bookings, self._zero_is_an_id = bookings, zero_is_an_id
        self._width = len(layout.headers)
        self._fields = layout.positions
        self._others = [
            (header, index)
            for index, header in enumerate(layout.headers)
            if header not in layout.columns.values()
        ]

    def file(self, cells: list[str]) -> str:
        return self._identifier(cells, "file")

    def person(self, cells: list[str]) -> str | None:
        text = tidy(self._identifier(cells, "person"))
        is_id = not is_unknown(text) or (self._zero_is_an_id and text.isdigit())
        return text if is_id else None

    def read(self, line: int, cells: list[str]) -> TableRow:
        texts = {field: cells[index] for field, index in self._fields.items()}
        texts.pop("file", None)
        texts.pop("person", None)
        if "booking_number" in texts:
            texts["booking_number"] = self._identifier(cells, "booking_number")
        if (inches := texts.pop("height_inches", "").strip()) and texts.get("height", "").strip():
            texts["height"] = f"{texts['height']}'{inches}"
        extra = {header: text for header, index in self._others if (text := cells[index].strip())}
        booking, problems = self._bookings.read(self.person(cells), texts, extra)
        if "person" in self._fields and "file" in self._fields and booking == Booking():
            problems.append("the row gives no id, so its photo is not joined to the row above's")
        fault = None
        if len(cells) > self._width and (problems or "".join(cells[self._width :]).strip()):
            fault = "the row has more cells than the header: put quotes around text with separators"
        elif booking.person and _ROUNDED.fullmatch(booking.person):
            fault = f"a spreadsheet rounded the id to {quoted(booking.person)}: export ids as text"
        return TableRow(line, self.file(cells), booking, tuple(problems), fault)

    def _identifier(self, cells: list[str], field: str) -> str:
        index = self._fields.get(field, len(cells))
        text = cells[index].strip() if index < len(cells) else ""
        protected = _KEPT_AS_TEXT.fullmatch(text)
        return (protected[1] or protected[2] or "") if protected else text
