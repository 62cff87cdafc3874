"""The lines of a CSV or TSV file as cells."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO, TypeAlias

from sketchdesk.core.errors import InputError
from sketchdesk.imaging.decoding import image_format
from sketchdesk.intake.files.reading import opened
from sketchdesk.intake.tables.options import OpenQuestionError, Question

Line: TypeAlias = tuple[int, list[str]]
"""A line's number, from 1, and its cells."""

SEPARATORS = (",", ";", "\t", "|")
ENCODINGS = ("cp1252", "cp1250", "cp1251", "cp850", "mac-roman", "shift-jis", "gb18030", "utf-16")
MOST_TEXT_BYTES = 4_000_000_000
MOST_LINE_CHARACTERS = 100_000

_HEAD_CHARACTERS = 200_000


class DelimitedFile:
    def __init__(self, path: Path, encoding: str | None, *, lenient: bool = False) -> None:
        """With `lenient`, bytes that do not fit the encoding are replaced: for previews only."""
        self._path, self._errors = path, "replace" if lenient else "strict"
        with opened(path) as (file, size):
            signature = file.read(32)
        if size > MOST_TEXT_BYTES:
            raise InputError(f"the table is larger than {MOST_TEXT_BYTES // 10**9} GB: split it")
        if signature[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            encoding = "utf-16"
        elif signature.startswith(codecs.BOM_UTF8):
            encoding = "utf-8"
        self.encoding = encoding or "utf-8"
        with self._text("replace") as text:
            self._head = text.read(_HEAD_CHARACTERS).removeprefix("\ufeff")
        if self.encoding == "utf-8" and re.match(rb"(?:[^\0]\0){8}", signature):
            raise InputError("the table looks like UTF-16: set the encoding to utf-16-le")
        if "\0" in self._head.partition("\n")[0] or image_format(signature):
            raise InputError("not a CSV, TSV or Excel table: save it as CSV UTF-8 or as XLSX")
        declared = re.match(r'"?sep=(.)"?\W*[\r\n]', self._head, re.IGNORECASE)
        self.separators = (declared[1],) if declared and declared[1] not in '"\r ' else SEPARATORS

    def head(self, separator: str) -> Iterator[Line]:
        """The first lines, however badly `separator` fits them."""
        try:
            yield from _split(io.StringIO(self._head, newline=""), separator)
        except InputError:
            return

    def lines(self, separator: str) -> Iterator[Line]:
        with self._text(self._errors) as text:
            yield from _split(self._bounded_lines(text), separator)

    @contextmanager
    def _text(self, errors: str) -> Iterator[TextIO]:
        with opened(self._path) as (file, _):
            try:
                yield io.TextIOWrapper(file, self.encoding, errors, newline="")
            except UnicodeError as error:
                raise InputError(f"the table is not in {self.encoding}") from error

    def _bounded_lines(self, text: TextIO) -> Iterator[str]:
        number = 1
        try:
            while line := text.readline(MOST_LINE_CHARACTERS):
                if len(line) == MOST_LINE_CHARACTERS:
                    raise InputError(f"line {number} is over {MOST_LINE_CHARACTERS:,} characters")
                yield line.removeprefix("\ufeff")  # Joined exports have one at each joint.
                number += 1
        except UnicodeDecodeError as error:
            before = re.split(rb"\r\n?|\n", error.object[: error.start])
            after = error.object[error.start : error.start + 20].splitlines()[0]
            value = (before[-1][-20:] + after).decode(self.encoding, "replace")
            asked = f"This is not {self.encoding} text. Which encoding is it in?"
            question = Question("encoding", asked, ENCODINGS, number + len(before) - 1, value)
            raise OpenQuestionError(question) from error


def _split(lines: Iterable[str], separator: str) -> Iterator[Line]:
    latest = ""

    def remembered() -> Iterator[str]:
        nonlocal latest
        for line in lines:
            latest = line
            yield line

    # Strictly, or else one stray quote would swallow the following rows without a word.
    reader = csv.reader(remembered(), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    while True:
        try:
            for cells in reader:
                yield number, cells
                number = reader.line_num + 1
            return
        except csv.Error as error:
            if reader.line_num != number or latest.count('"') < 2:
                raise InputError(f"line {number} opens a quotation that is not closed") from error
            yield number, next(csv.reader([latest], delimiter=separator, skipinitialspace=True))
            number += 1
