"""Spell out the cells that only their column, or the row above, explains."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from sketchdesk.intake.files.locating import name_of
from sketchdesk.intake.tables.delimited import Line
from sketchdesk.intake.tables.headers import further_file_columns
from sketchdesk.intake.tables.layout import Layout
from sketchdesk.intake.values.cells import simplified

_TELLING_ROWS = 2000
_DITTO = {'"', "''", "”", "“", "〃", "ditto", "Ditto"}
_SIX_DIGITS = re.compile(r"\d{6}(?:\.0+)?|.*\b(?:ddmmyy|mmddyy|yymmdd)\b.*")


def spelt_out(layout: Layout, lines: Iterator[Line]) -> Iterator[Line]:
    """Each line gets a cell for every header. One that names several photos comes for each."""
    head = list(islice(lines, _TELLING_ROWS))
    place = layout.positions

    def texts(field: str) -> set[str]:
        index = place.get(field, len(layout.headers))
        cells = (cell for _, cells in head for cell in cells[index : index + 1])
        return {simplified(text) for text in (layout.columns.get(field, ""), *cells)}

    # As a number, 010384 loses its zero, and would pass for one of Excel's day numbers.
    dates = ("birth_date", "photo_date")
    unpadded = [place[one] for one in dates if any(map(_SIX_DIGITS.fullmatch, texts(one)))]
    # Beside H for hombre, M is mujer.
    spanish = [place["sex"]] if texts("sex") & {"h", "f"} == {"h"} else []
    further = [
        layout.headers.index(one) for one in further_file_columns(layout.headers, layout.columns)
    ]
    above: list[str] = []
    for number, written in chain(head, lines):
        cells = written + [""] * (len(layout.headers) - len(written))
        if not _DITTO.isdisjoint(cells):
            cells[: len(above)] = [
                upper if cell in _DITTO else cell for cell, upper in zip(cells, above, strict=False)
            ]
        above = cells
        for index in unpadded:
            if re.fullmatch(r"\d{3,5}", digits := cells[index].strip()):
                cells[index] = digits.zfill(6)
        for index in spanish:
            cells[index] = "mujer" if simplified(cells[index]).rstrip(".") == "m" else cells[index]
        if "file" in place:
            yield from ((number, one) for one in _by_photo(cells, place["file"], further))
        else:
            yield number, cells


def _by_photo(cells: list[str], file: int, further: list[int]) -> Iterable[list[str]]:
    names = [name for index in (file, *further) for name in _file_names(cells[index])]
    if not (further or names[1:]):
        return [cells]
    rest = ["" if index in further else cell for index, cell in enumerate(cells)]
    return [[*rest[:file], name, *rest[file + 1 :]] for name in names or [""]]


def _file_names(cell: str) -> list[str]:
    """A file's name may hold a separator too, so every piece must end like a picture's."""
    pieces = [piece.strip() for piece in re.split(r"[;,|\n]", cell) if piece.strip()]
    is_list = len(pieces) > 1 and all(name_of(piece).suffix for piece in pieces)
    return pieces if is_list else [cell] * bool(pieces)
