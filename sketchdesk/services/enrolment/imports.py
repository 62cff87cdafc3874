"""Starting, resuming, reporting and undoing imports. `Imports.run` is a whole enrolment."""

import os
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind, printable
from sketchdesk.core.notes import HELD_BACK, Note
from sketchdesk.core.parallel import cores, ordered_map
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.intake.files.folders import SourceFile, check_present, walk
from sketchdesk.intake.pairing import Pairing, pair_rows
from sketchdesk.intake.tables.table import read_table
from sketchdesk.reports.tabular import write_csv
from sketchdesk.services.enrolment.batch_writer import BatchWriter
from sketchdesk.services.enrolment.cluster import check_address, cluster
from sketchdesk.services.enrolment.pending_photo import PendingPhoto
from sketchdesk.services.enrolment.reading import Entry, FileReader
from sketchdesk.services.enrolment.request import OUTCOMES, Import, ImportReport, Request
from sketchdesk.services.faces.extraction import prepare
from sketchdesk.store.admin.mentions import file_name
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.audit import now
from sketchdesk.store.database import Row
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.imports import ImportTable

_LOCAL_WORKERS = cores() + 1  # one is often waiting for the disk
# A commit costs several flushes, and holds up edits and searches while it lasts.
_BATCH, _BATCH_SECONDS = 256, 0.7
_REPORT_COLUMNS = ("path", "outcome", "person", "reason")
_REPORT = FileKind.starting_with("import report", ",".join(_REPORT_COLUMNS))


def check_sources(sources: Sequence[Path], *settings: Path | None) -> None:
    """Fail before a workspace is made for an import that cannot start."""
    check_present([path for path in settings if path])
    if next(walk(sources), None) is None:
        raise _no_files(sources)


def _no_files(sources: Sequence[Path]) -> InputError:
    return InputError(f"there are no files to enrol in {', '.join(map(printable, sources))}")


class Imports:
    def __init__(self, store: Store, after: Callable[[Progress], None]) -> None:
        """`after` brings indexes and models up to date with the changed gallery."""
        self._store, self._table, self._after = store, ImportTable(store.db), after

    def run(
        self, request: Request, *, scheduler: str | None = None, progress: Progress = SILENT
    ) -> ImportReport:
        """What was committed before a cancel or a crash stays; the same request then goes on."""
        if scheduler:
            check_address(scheduler)
        table = request.table and read_table(request.table, request.table_options, progress)
        total, passed_over = self._count_files(request, progress)
        entries: Iterable[Entry] = ((file, None) for file in self._files(request))
        if table and request.table:
            entries = pair_rows(table, request.table, self._files(request), progress)
        with ExitStack() as stack:
            work, workers = (
                stack.enter_context(cluster(scheduler)) if scheduler else (prepare, _LOCAL_WORKERS)
            )
            reader = FileReader(self._store, request, work)
            stack.enter_context(self._store.importing(progress))
            key = self._begin(request)
            earlier = self._table.row(key)["enrolled"]
            writer = BatchWriter(self._store, key, request.collection)
            with closing(ordered_map(reader.read, entries, workers)) as files:
                _commit_in_batches(files, writer, total, progress)
            self._finish(key, entries, passed_over, writer.held_back)
        report = self.report(key)
        named = (Note(label, HELD_BACK) for label in writer.held_back)
        others = (note for note in report.skipped if note.reason != HELD_BACK)
        self._after(progress)
        return replace(report, enrolled=report.enrolled - earlier, skipped=(*others, *named))

    def resume(self, key: int, progress: Progress = SILENT) -> ImportReport:
        """Finish an import, or take in what has changed in its sources since."""
        return self.run(_import(self._table.row(key)).request, progress=progress)

    def all(self) -> list[Import]:
        """The newest first."""
        return [_import(row) for row in self._table.all()]

    def report(self, key: int) -> ImportReport:
        notes = {name: self._table.notes(key, *outcomes) for name, outcomes in OUTCOMES.items()}
        fields: dict[str, Any] = vars(_import(self._table.row(key))) | notes
        return ImportReport(**fields)

    def save_report(self, key: int, path: str | Path) -> None:
        """A CSV file that accounts for every file and row."""
        self._table.row(key)
        with self._store.outputs.write(Path(path), _REPORT, Contents(gallery=True)) as file:
            write_csv(file, _REPORT_COLUMNS, map(tuple, self._table.account(key)))

    def check_report_place(self, path: str | Path) -> None:
        self._store.outputs.check(Path(path), _REPORT)

    def undo(self, key: int, progress: Progress = SILENT) -> None:
        """Take its photos out of the gallery, with every detail and id that it brought."""
        with self._store.importing(progress), self._store.db.write():
            self._table.undo(key)
            self._store.touch()
            self._store.audit.add("undo import", f"import {key}")
        self._after(progress)

    def _files(
        self, request: Request, passed_over: Callable[[Note], object] = lambda _: None
    ) -> Iterator[SourceFile]:
        """The request's files, less the workspace's own if it lies inside a source."""
        own = os.path.realpath(self._store.folder) + os.sep
        files = walk(request.sources, request.person_from, passed_over)
        return (file for file in files if not (file.place + os.sep).startswith(own))

    def _count_files(self, request: Request, progress: Progress) -> tuple[int, list[Note]]:
        passed_over: list[Note] = []
        total = 0
        for total, _ in enumerate(self._files(request, passed_over.append), 1):
            progress.report("Listing files", total)
        if not total:
            raise _no_files(request.sources)
        return total, passed_over

    def _begin(self, request: Request) -> int:
        sources = tuple(source.absolute() for source in request.sources)
        table, fields = (path and path.absolute() for path in (request.table, request.nist_fields))
        stored = to_json(replace(request, sources=sources, table=table, nist_fields=fields))
        with self._store.db.write():
            key = self._table.begin(stored, now().isoformat())
            self._store.audit.add("import", f"import {key}: {stored}")
        return key

    def _finish(
        self, key: int, entries: Iterable[Entry], passed_over: list[Note], held_back: list[str]
    ) -> None:
        held_files = {file_name(label).casefold() for label in held_back}
        rows = (
            {
                "row without a file": entries.unpaired_rows(),
                "unreadable cell": entries.cell_problems(),
            }
            if isinstance(entries, Pairing)
            else {}
        )
        with self._store.db.write():
            for folder in passed_over:
                self._table.add_note(key, "passed over", folder)
            for outcome, row in ((kind, one) for kind, some in rows.items() for one in some):
                # Such a note would bring an expunged person's id or details back in.
                is_held = row.person and self._store.is_held_back("id", row.person)
                if not (is_held or file_name(row.text).casefold() in held_files):
                    who = f" (id {row.person})" if row.person not in (None, row.text) else ""
                    note = Note(row.text, f"line {row.line}{who}: {row.reason}")
                    self._table.add_note(key, outcome, note)
            self._table.finish(key)


def _commit_in_batches(
    files: Iterable[list[PendingPhoto]], writer: BatchWriter, total: int, progress: Progress
) -> None:
    batch: list[PendingPhoto] = []
    committed = time.monotonic()
    try:
        for done, photos in enumerate(files, 1):
            batch += photos
            if len(batch) >= _BATCH or time.monotonic() - committed > _BATCH_SECONDS:
                full, batch = batch, []
                writer.commit(full)
                committed = time.monotonic()
            progress.report("Enrolling", done, max(total, done))
    finally:
        writer.commit(batch)


def _import(row: Row) -> Import:
    started, request = datetime.fromisoformat(row["time"]), from_json(Request, row["request"])
    counts = row["enrolled"], row["duplicates"], row["updated"]
    return Import(row["key"], started, request, row["state"], *counts)
