"""Frozen runs, each sealed by a digest in the audit log."""

import hashlib
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError, WorkspaceError
from sketchdesk.core.runs import Run
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.store.audit import AuditLog
from sketchdesk.store.database import Database


def unpack_keys(packed: bytes) -> Vector:
    return np.frombuffer(packed, "<i8")


def _columns(run: Run, people: Sequence[int]) -> dict[str, str | bytes]:
    tiles = run.query.tiles
    return {
        "title": ", ".join(tile.name for tile in tiles if tile.enabled),
        "hashes": " ".join(sorted(tile.sha256 for tile in tiles)),
        "photos": np.array([one.photo_key or 0 for one in run.candidates], "<i8").tobytes(),
        "people": np.array(people, "<i8").tobytes(),
        "record": zlib.compress(to_json(run).encode(), 1),
    }


def _seal(record: object) -> str:
    return f"sha256:{hashlib.sha256(record if isinstance(record, bytes) else b'').hexdigest()}"


class RunTable:
    def __init__(self, db: Database, audit: AuditLog) -> None:
        self._db, self._audit = db, audit

    def add(self, run: Run, case: int, people: Sequence[int], summary: str) -> Run:
        columns = _columns(run, people)
        key = self._db.insert("runs", case_key=case, time=run.time.isoformat(), **columns)
        self.mark_superseded(case, str(columns["hashes"]))
        self._audit.add("search", f"run {key}: {summary}; {_seal(columns['record'])}", run=key)
        return replace(run, key=key)

    def mark_superseded(self, case: int, hashes: str) -> None:
        current = "case_key = ?1 AND superseded = 0 AND hashes = ?2"
        self._db.run(
            f"UPDATE runs SET superseded = 1 WHERE {current} "
            f"AND key < (SELECT max(key) FROM runs WHERE {current})",
            case,
            hashes,
        )

    def get(self, key: int) -> Run:
        row = self._db.row(
            "SELECT runs.record, number FROM runs JOIN cases ON cases.key = case_key "
            "WHERE runs.key = ?",
            key,
        )
        if row is None:
            raise InputError(f"there is no run {key}")
        try:
            run = from_json(Run, zlib.decompress(row["record"]).decode())
        except (zlib.error, ValueError, TypeError) as error:
            raise WorkspaceError(f"run {key} is damaged: restore it from a backup") from error
        return replace(run, key=key, case=row["number"])

    def people(self, key: int) -> Vector:
        """The key of the person at each rank."""
        return unpack_keys(self._db.value("SELECT people FROM runs WHERE key = ?", key))

    def redact(self, run: Run, people: Sequence[int]) -> None:
        columns = _columns(run, people)
        self._db.update("runs", run.key, columns)
        self._audit.add("redact run", f"run {run.key}: {_seal(columns['record'])}", run=run.key)

    def faults(self) -> Iterator[str]:
        for key, record, text in self._db.stream(
            "SELECT key, record, (SELECT text FROM audit WHERE run = runs.key "
            "AND action IN ('search', 'redact run') ORDER BY number DESC LIMIT 1) FROM runs"
        ):
            if not str(text).endswith(_seal(record)):
                yield f"run {key} differs from what the audit log recorded"
        for key in self._db.column(
            "SELECT DISTINCT run FROM audit "
            "WHERE run IS NOT NULL AND run NOT IN (SELECT key FROM runs)"
        ):
            yield f"run {key} is in the audit log, but was deleted"
