"""What to import, and what came of it."""

from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from sketchdesk.core.notes import Note
from sketchdesk.intake.files.folders import PersonFrom
from sketchdesk.intake.tables.options import TableOptions


@dataclass(frozen=True)
class Request:
    """It is stored, so that an interrupted import can be taken up again."""

    sources: tuple[Path, ...]
    person_from: PersonFrom = "file"
    link: bool = False
    table: Path | None = None
    table_options: TableOptions = field(default_factory=TableOptions)
    collection: str | None = None
    nist_fields: Path | None = None


@dataclass(frozen=True)
class Import:
    key: int
    time: datetime
    request: Request
    state: str
    """"finished", "unfinished" (running, cancelled or killed) or "undone"."""
    enrolled: int
    duplicates: int
    updated: int
    """People who were in the gallery already, and whose details changed."""


@dataclass(frozen=True)
class ImportReport(Import):
    skipped: tuple[Note, ...] = ()
    """Pictures that were not enrolled, whether or not they wait under "needs attention"."""
    rows_without_file: tuple[Note, ...] = ()
    files_without_row: tuple[Note, ...] = ()
    unreadable_cells: tuple[Note, ...] = ()
    duplicate_files: tuple[Note, ...] = ()
    """Copies of a photo from another file. A file that is merely imported again is only counted."""
    passed_over: tuple[Note, ...] = ()
    """Folders that were left out, such as a recycle bin."""


OUTCOMES = {
    "skipped": ("skipped", "held back"),
    "rows_without_file": ("row without a file",),
    "files_without_row": ("file without a row",),
    "unreadable_cells": ("unreadable cell",),
    "duplicate_files": ("duplicate",),
    "passed_over": ("passed over",),
}
"""The stored outcomes that each list of a report holds."""
