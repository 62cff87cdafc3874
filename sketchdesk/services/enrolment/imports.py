"""Starting, resuming, reporting and undoing imports."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind, printable
from sketchdesk.core.notes import HELD_BACK, Note
from sketchdesk.core.parallel import cores
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.intake.files.folders import check_present, walk
from sketchdesk.intake.pairing import Pairing, RowNote, pair_rows
from sketchdesk.intake.tables.table import read_table
from sketchdesk.reports.tabular import write_csv
from sketchdesk.services.enrolment.batch_writer import BatchWriter
from sketchdesk.services.enrolment.cluster import check_address, cluster
from sketchdesk.services.enrolment.pipeline import Enrolment, Entry, Request, outside
from sketchdesk.services.faces.extraction import prepare
from sketchdesk.store.admin.mentions import file_name
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.audit import now
from sketchdesk.store.changes import Recorder, RowChange
from sketchdesk.store.folder import Store
from sketchdesk.store.people import DETAIL_FIELDS

_DETAILS = {"id", *DETAIL_FIELDS, "photo_date", "booking_number"}

_LOCAL_WORKERS = cores() + 1  # one is often waiting for the disk

_REPORT_COLUMNS = ("path", "outcome", "person", "reason")
_REPORT = FileKind.starting_with("import report", ",".join(_REPORT_COLUMNS))


@dataclass(frozen=True)
class Import:
    key: int
    time: datetime
    request: Request
    state: str
    """"finished", "unfinished" (running, cancelled or killed) or "undone"."""
    enrolled: int
    duplicates: int


@dataclass(frozen=True)
class ImportReport(Import):
    skipped: tuple[Note, ...] = ()
    """Pictures that were not enrolled, whether or not they wait under "needs attention"."""
    rows_without_file: tuple[Note, ...] = ()
    files_without_row: tuple[Note, ...] = ()
    unreadable_cells: tuple[Note, ...] = ()
    duplicate_files: tuple[Note, ...] = ()
    """Copies of a photo from another file. A file that is merely imported again is only counted."""
    updated: int = 0
    """People who were in the gallery already, and whose details changed."""


def check_sources(sources: Sequence[Path], *settings: Path | None) -> None:
    """Fail before a workspace is made for an import that cannot start."""
    check_present([path for path in settings if path])
    if next(walk(sources), None) is None:
        raise _no_files(sources)


def _no_files(sources: Sequence[Path]) -> InputError:
    return InputError(f"there are no files to enrol in {', '.join(map(printable, sources))}")


class Imports:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db

    def run(
        self, request: Request, *, scheduler: str | None = None, progress: Progress = SILENT
    ) -> ImportReport:
        """What was committed before a cancel or a crash stays; the same request then goes on."""
        if scheduler:
            check_address(scheduler)
        with ExitStack() as stack:
            entries, total = self._entries(request, progress)
            work, workers = (
                stack.enter_context(cluster(scheduler)) if scheduler else (prepare, _LOCAL_WORKERS)
            )
            enrolment = Enrolment(self._store, request, work, workers)
            stack.enter_context(self._store.importing(progress))
            key = self._begin(request)
            earlier = self._get(key).enrolled
            admission = BatchWriter(self._store, key, request.collection)
            enrolment.run(admission, entries, total, progress)
            self._finish(key, entries, admission.held_back)
        report = self.report(key)
        named = (Note(label, HELD_BACK) for label in admission.held_back)
        others = (note for note in report.skipped if note.reason != HELD_BACK)
        return replace(report, enrolled=report.enrolled - earlier, skipped=(*others, *named))

    def resume(self, key: int, progress: Progress = SILENT) -> ImportReport:
        """Finish an import, or take in what has changed in its sources since."""
        return self.run(self._get(key).request, progress=progress)

    def all(self) -> list[Import]:
        """The newest first."""
        return [
            self._get(key) for key in self._db.column("SELECT key FROM imports ORDER BY 1 DESC")
        ]

    def report(self, key: int) -> ImportReport:
        def notes(*outcomes: str) -> tuple[Note, ...]:
            rows = self._db.rows(
                "SELECT path, reason FROM import_notes WHERE import = ? AND outcome IN (?, ?)",
                *(key, outcomes[0], outcomes[-1]),
            )
            return tuple(Note(*row) for row in rows)

        return ImportReport(
            **vars(self._get(key)),
            skipped=notes("skipped", "held back"),
            rows_without_file=notes("row without a file"),
            files_without_row=notes("file without a row"),
            unreadable_cells=notes("unreadable cell"),
            duplicate_files=notes("duplicate"),
            updated=self._updated(key),
        )

    def save_report(self, key: int, path: str | Path) -> None:
        """A CSV file that accounts for every file and row."""
        self._get(key)
        rows = self._db.stream(
            "SELECT path, state, coalesce(id, former_id), '' FROM photos "
            "JOIN people ON people.key = person WHERE import = ?1 AND state != 'attention' "
            "UNION ALL "
            "SELECT path, outcome, '', reason FROM import_notes WHERE import = ?1",
            key,
        )
        with self._store.outputs.write(Path(path), _REPORT, Contents(gallery=True)) as file:
            write_csv(file, _REPORT_COLUMNS, map(tuple, rows))

    def check_report_place(self, path: str | Path) -> None:
        self._store.outputs.check(Path(path), _REPORT)

    def undo(self, key: int, progress: Progress = SILENT) -> None:
        """Take its photos out of the gallery, and put back the details that it changed."""
        with self._store.importing(progress), self._db.write():
            if self._get(key).state == "undone":
                raise InputError(f"import {key} is already undone")
            changes = self._db.column("SELECT change FROM import_changes WHERE import = ?", key)
            Recorder(self._db).revert([RowChange(**json.loads(change)) for change in changes])
            self._db.run(
                "UPDATE photos SET state = 'undone', stamp = NULL "
                "WHERE import = ? AND state != 'expunged'",
                key,
            )
            self._db.run("DELETE FROM collections WHERE import = ?", key)
            self._store.people.retire_those_undone()
            self._db.update("imports", key, {"state": "undone"})
            self._store.touch()
            self._store.audit.add("undo import", f"import {key}")

    def _get(self, key: int) -> Import:
        row = self._db.row("SELECT * FROM imports WHERE key = ?", key)
        if row is None:
            raise InputError(f"there is no import {key}")
        time, request = datetime.fromisoformat(row["time"]), from_json(Request, row["request"])
        return Import(key, time, request, row["state"], row["enrolled"], row["duplicates"])

    def _updated(self, key: int) -> int:
        """Rows that contradict each other may change a value and change it back."""
        spans: dict[tuple[int, int, str], tuple[object, object]] = {}
        for person, text in self._db.stream(
            "SELECT coalesce(changes.person, photos.person) AS owner, change "
            "FROM import_changes AS changes LEFT JOIN photos ON photos.key = photo "
            "WHERE changes.import = ?1 AND ?1 IS NOT (SELECT min(import) FROM photos AS own "
            "WHERE own.person = coalesce(changes.person, photos.person)) ORDER BY changes.rowid",
            key,
        ):
            change = RowChange(**json.loads(text))
            for name in _DETAILS.intersection(change.after):
                first, _ = spans.get((person, change.key, name), (change.before[name], None))
                spans[person, change.key, name] = first, change.after[name]
        return len({place[0] for place, (first, last) in spans.items() if first != last})

    def _entries(self, request: Request, progress: Progress) -> tuple[Iterable[Entry], int]:
        files = outside(self._store, request)
        table = request.table and read_table(request.table, request.table_options, progress)
        total = 0
        for total, _ in enumerate(outside(self._store, request), 1):
            progress.report("Listing files", total)
        if not total:
            raise _no_files(request.sources)
        if table and request.table:
            return pair_rows(table, request.table, files, progress), total
        return ((file, None) for file in files), total

    def _begin(self, request: Request) -> int:
        sources = tuple(source.absolute() for source in request.sources)
        table, fields = (path and path.absolute() for path in (request.table, request.nist_fields))
        stored = to_json(replace(request, sources=sources, table=table, nist_fields=fields))
        with self._db.write():
            key: int | None = self._db.value(
                "SELECT key FROM imports WHERE state = 'unfinished' AND request = ?", stored
            )
            if key:  # every file is met again, so only what it enrolled is carried over
                self._db.run("DELETE FROM import_notes WHERE import = ?", key)
                self._db.update("imports", key, {"duplicates": 0})
            key = key or self._db.insert(
                "imports", time=now().isoformat(), request=stored, state="unfinished"
            )
            self._store.audit.add("import", f"import {key}: {stored}")
        return key

    def _finish(self, key: int, entries: Iterable[Entry], held_back: list[str]) -> None:
        held_files = {file_name(label).casefold() for label in held_back}
        with self._db.write():
            for outcome, note in _table_notes(entries):
                # Such a note would bring an expunged person's id or details back in.
                is_held = note.person and self._store.is_held_back("id", note.person)
                if is_held or file_name(note.text).casefold() in held_files:
                    continue
                who = f" (id {note.person})" if note.person not in (None, note.text) else ""
                self._db.run(
                    "INSERT INTO import_notes VALUES (?, ?, ?, ?, NULL)",
                    *(key, outcome, note.text, f"line {note.line}{who}: {note.reason}"),
                )
            self._db.update("imports", key, {"state": "finished"})


def _table_notes(entries: Iterable[Entry]) -> Iterator[tuple[str, RowNote]]:
    if isinstance(entries, Pairing):
        yield from (("row without a file", note) for note in entries.unpaired_rows())
        yield from (("unreadable cell", note) for note in entries.cell_problems())
