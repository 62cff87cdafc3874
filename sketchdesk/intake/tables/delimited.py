"""The lines of a CSV or TSV file as cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from typing import TypeAlias

from sketchdesk.core.errors import InputError
from sketchdesk.intake.files.reading import opened
from sketchdesk.intake.tables.options import OpenQuestionError, Question

Line: TypeAlias = tuple[int, list[str]]
"""A line's number, from 1, and its cells."""

SEPARATORS = (",", ";", "\t", "|")
ENCODINGS = (
    "cp1252", "utf-16", "cp1250", "cp1251", "cp850", "mac-roman", "shift-jis", "gb18030",
    "utf-16-le", "utf-8",
)  # fmt: skip
MOST_TEXT_BYTES = 4_000_000_000
MOST_LINE_CHARACTERS = 100_000

_HEAD_LINES = 1000


class DelimitedFile:
    def __init__(self, path: Path, encoding: str | None) -> None:
        self._path, self.encoding = path, encoding or "utf-8"
        first = next(self._text(), "")
        declared = re.match(r'"?sep=(.)"?\W*[\r\n]', first, re.IGNORECASE)
        self.separators = (declared[1],) if declared and declared[1] not in '"\r ' else SEPARATORS

    def head(self, separator: str) -> Iterator[Line]:
        """The first lines, however badly `separator` fits them."""
        with suppress(InputError):
            yield from islice(self.lines(separator), _HEAD_LINES)

    def lines(self, separator: str) -> Iterator[Line]:
        return _split(self._text(), separator)

    def _text(self) -> Iterator[str]:
        with opened(self._path) as (file, size):
            if size > MOST_TEXT_BYTES:
                raise InputError(f"the table is over {MOST_TEXT_BYTES // 10**9} GB: split it")
            text = io.TextIOWrapper(file, self.encoding, newline="")
            for number in count(1):
                try:
                    line = text.readline(MOST_LINE_CHARACTERS)
                except UnicodeError as error:
                    raise self._which_encoding(number, error) from error
                if not line:
                    return
                if len(line) == MOST_LINE_CHARACTERS:
                    raise InputError(f"line {number} is over {MOST_LINE_CHARACTERS:,} characters")
                if number == 1 and "\0" in line:
                    raise self._which_encoding(number, None)
                yield line.removeprefix("\ufeff")  # Joined exports have one at each joint.

    def _which_encoding(self, line: int, error: UnicodeError | None) -> OpenQuestionError:
        value = ""
        if isinstance(error, UnicodeDecodeError):  # It holds a block of lines.
            before = re.split(rb"\r\n?|\n", error.object[: error.start])
            after = error.object[error.start : error.start + 20].splitlines()[0]
            value = (before[-1][-20:] + after).replace(b"\0", b"").decode("ascii", "replace")
            line += len(before) - 1
        asked = (
            f"This is not {self.encoding} text. Which encoding is it in? Excel saves “CSV” as "
            "cp1252 in Western countries, and “Unicode Text” as utf-16."
        )
        return OpenQuestionError(Question("encoding", asked, ENCODINGS, line, value))


def _split(lines: Iterable[str], separator: str) -> Iterator[Line]:
    written: list[str] = []

    def remembered() -> Iterator[str]:
        for line in lines:
            written.append(line if line.endswith(("\n", "\r")) else f"{line}\n")
            yield written[-1]

    number = 1
    with suppress(csv.Error):  # A quotation grew past the limit of a cell.
        for cells in csv.reader(remembered(), delimiter=separator, skipinitialspace=True):
            if '"' in written[0] and not _is_closed(cells, "".join(written), separator):
                break
            yield number, cells
            number += len(written)
            written.clear()
    if written:
        raise InputError(f"line {number} opens a quotation that is not closed")


def _is_closed(cells: list[str], written: str, separator: str) -> bool:
    """A cell of several lines must end with its quote, or a stray one has swallowed rows."""
    long_cells = (cell.replace('"', '""') for cell in cells if "\n" in cell or "\r" in cell)
    return all(any(f'"{one}"{end}' in written for end in f"{separator}\r\n") for one in long_cells)
