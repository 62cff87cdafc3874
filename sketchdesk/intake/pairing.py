"""Give each file of an import its row of the table."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Booking
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.intake.files.folders import SourceFile, folder_name
from sketchdesk.intake.files.locating import FileIndex, Locator, folded, name_of
from sketchdesk.intake.tables.rows import TableRow
from sketchdesk.intake.tables.table import Table

_BY_NAME, _BY_FOLDER = 0, 1


@dataclass(frozen=True, slots=True)
class RowNote:
    line: int
    text: str
    """The row's file, or else its person."""
    reason: str
    person: str | None = None


class Pairing(Iterator[tuple[SourceFile, Booking | None]]):
    """Every file in its order, with None if it has no row.

    A file that rows give to different people comes once for each of them.
    """

    def __init__(
        self, table: Table, table_path: Path, files: Iterable[SourceFile], progress: Progress
    ) -> None:
        self._table, self._progress = table, progress
        self._by_id = "file" not in table.preview.columns
        self._used = bytearray(len(table))
        self._reasons: dict[int, str] = {}
        self._with_problems = array("i")
        self._pairs = self._pair(table_path, files)

    def __next__(self) -> tuple[SourceFile, Booking | None]:
        return next(self._pairs)

    def unpaired_rows(self) -> Iterator[RowNote]:
        """Once all pairs are taken: the rows that were not used, and why."""
        for index in sorted(self._reasons):
            if not self._used[index]:
                row = self._table[index]
                yield _note(row, row.fault or self._reasons[index])

    def cell_problems(self) -> Iterator[RowNote]:
        """Once all pairs are taken: the cells of the used rows that could not be read."""
        for index in sorted(self._with_problems):
            row = self._table[index]
            yield from (_note(row, problem) for problem in row.problems)

    def _pair(
        self, table_path: Path, files: Iterable[SourceFile]
    ) -> Iterator[tuple[SourceFile, Booking | None]]:
        # A bare name is only known to be unique once every file has been seen.
        index = FileIndex(files, self._progress)
        claims = np.frombuffer(self._claims(index, table_path), np.intc).reshape(-1, 3)
        claims = claims[claims[:, 0].argsort(kind="stable")]
        bounds = claims[:, 0].searchsorted(np.arange(len(index) + 1))
        for position in range(len(index)):
            file = index[position]
            rows = dict(claims[bounds[position] : bounds[position + 1], 1:].tolist())
            for booking in self._bookings(file, rows) or [None]:
                yield file, booking

    def _claims(self, files: FileIndex, table_path: Path) -> "array[int]":
        """Triples of file, row and the strength of the row's claim."""
        locator = Locator(files, table_path, self._table.references)
        claims = array("i")
        for row, text in enumerate(self._table.references()):
            if row % 1024 == 0:
                self._progress.report("Pairing rows with files", row, len(self._table))
            try:
                if not text:
                    raise InputError(f"the row names no {'person' if self._by_id else 'file'}")
                found = _files_of(text, files) if self._by_id else [locator.locate(text)]
            except InputError as error:
                self._reasons[row] = error.args[0]
                continue
            for file, strength in found:
                claims.extend((file, row, strength))
        return claims

    def _bookings(self, file: SourceFile, strengths: dict[int, int]) -> list[Booking | None]:
        rows = {index: self._table[index] for index in strengths}
        if len(rows) > 1:
            self._drop_rivals(file, rows, strengths)
        first_rows: dict[str | None, TableRow] = {}
        for index, row in rows.items():
            who = row.booking.person or row.booking.details.name
            if row.fault:
                self._reasons[index] = row.fault
            elif who in first_rows:
                self._reasons[index] = f"line {first_rows[who].line} already describes this file"
            else:
                first_rows[who] = row
                if row.problems and not self._used[index]:
                    self._with_problems.append(index)
                self._used[index] = True
        return [row.booking for row in first_rows.values()]

    def _drop_rivals(
        self, file: SourceFile, rows: dict[int, TableRow], strengths: dict[int, int]
    ) -> None:
        """Of rows that reach one file by different paths, keep the nearest, or none on a tie."""
        strongest = max(strengths.values())
        kept = [index for index in rows if strengths[index] == strongest]
        if self._by_id:
            is_tie = len(kept) < len(rows) and not _is_named_by_folder(file)
            is_tie |= len({rows[index].booking.person for index in kept}) > 1
        else:
            is_tie = len({name_of(rows[index].file).parts for index in kept}) > 1
        if is_tie and len({row.booking.person or row.line for row in rows.values()}) > 1:
            kept = []
        for index in rows.keys() - set(kept):
            del rows[index]
            self._reasons[index] = f"another row fits {file.label} at least as well"


def pair_rows(
    table: Table, table_path: Path, files: Iterable[SourceFile], progress: Progress = SILENT
) -> Pairing:
    return Pairing(table, table_path, files, progress)


def _note(row: TableRow, reason: str) -> RowNote:
    return RowNote(row.line, row.file or row.booking.person or "", reason, row.booking.person)


def _is_named_by_folder(file: SourceFile) -> bool:
    return folded(file.person) == folded(folder_name(file.path.parent))


def _files_of(person: str, files: FileIndex) -> list[tuple[int, int]]:
    """The files in the folder that is named after a person, or else those named so themselves."""
    key = (folded(person),)
    strength, found = _BY_FOLDER, files.by_folder.find(key).tolist()
    # The folder that holds everything is no person's, unless the user said so.
    if found and files.name(found[0]).parts[1:] == files.root:
        found = found if _is_named_by_folder(files[found[0]]) else []
    if not found:
        strength, found = _BY_NAME, files.by_name.find(key).tolist()
    found = [one for one in found if files.name(one).parts[strength:][:1] == key]
    if not found:
        raise InputError("no file or folder is named after this id")
    if len({files.name(one).parts[1:] for one in found}) > 1:
        raise InputError("files in more than one folder are named after this id: add a file column")
    return [(one, strength) for one in found]
