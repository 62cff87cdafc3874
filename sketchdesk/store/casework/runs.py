"""Frozen runs, each sealed by a digest in the audit log."""

import hashlib
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.errors import InputError, WorkspaceError
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.store.audit import AuditLog
from sketchdesk.store.casework.cases import UNFILED
from sketchdesk.store.database import LISTED, Database


@dataclass(frozen=True)
class RunRow:
    key: int
    sought: int
    time: datetime
    title: str
    hashes: frozenset[str]
    superseded: bool
    """A later list for the same person sought used the same images."""
    named: bool


@dataclass(frozen=True, eq=False)
class Listings:
    """Every place on some runs' lists, as three arrays of one length."""

    runs: Vector
    ranks: Vector
    photos: Vector
    named: frozenset[int]
    """The runs that compared a person by name."""


def unpack_keys(packed: bytes) -> Vector:
    return np.frombuffer(packed, "<i8")


def _columns(run: Run, people: Sequence[int]) -> dict[str, object]:
    tiles = run.query.tiles
    return {
        "named_rank": run.candidates[0].rank if run.named else None,
        "title": ", ".join(tile.name for tile in tiles if tile.enabled),
        "hashes": " ".join(sorted(tile.sha256 for tile in tiles)),
        "photos": np.array([one.photo_key or 0 for one in run.candidates], "<i8").tobytes(),
        "people": np.array(people, "<i8").tobytes(),
        "record": zlib.compress(to_json(replace(run, case="", sought=None)).encode(), 1),
    }


def _seal(record: object) -> str:
    return f"sha256:{hashlib.sha256(record if isinstance(record, bytes) else b'').hexdigest()}"


class RunTable:
    def __init__(self, db: Database, audit: AuditLog) -> None:
        self._db, self._audit = db, audit

    def add(self, run: Run, case: int, sought: int, people: Sequence[int], summary: str) -> int:
        columns = _columns(run, people)
        key = self._db.insert(
            "runs", case_key=case, sought=sought, time=run.time.isoformat(), **columns
        )
        if not run.named:
            self._db.run(
                "UPDATE runs SET superseded = 1 WHERE sought = ? AND superseded = 0 "
                "AND hashes = ? AND key < ? AND named_rank IS NULL",
                *(sought, columns["hashes"], key),
            )
        self._audit.add("search", f"run {key}: {summary}; {_seal(columns['record'])}", run=key)
        return key

    def move(self, keys: Sequence[int], source: int, case: int, target: int) -> None:
        """From one person sought to another."""
        self._db.run(
            f"UPDATE runs SET case_key = ?, sought = ? WHERE key IN {LISTED}",
            *(case, target, to_json(keys)),
        )
        lists = "sought IN (?1, ?2) AND named_rank IS NULL"
        self._db.run(
            "UPDATE runs SET superseded = NOT superseded "
            f"WHERE {lists} AND superseded = "
            f"(key IN (SELECT max(key) FROM runs WHERE {lists} GROUP BY sought, hashes))",
            *(source, target),
        )

    def rows(
        self, column: Literal["case_key", "sought"], key: int, limit: int = -1
    ) -> list[RunRow]:
        """The newest first."""
        rows = self._db.rows(
            "SELECT key, sought, time, title, hashes, superseded, named_rank FROM runs "
            f"WHERE {column} = ? ORDER BY key DESC LIMIT ?",
            *(key, limit),
        )
        return [
            RunRow(key, sought, datetime.fromisoformat(time), title, frozenset(hashes.split()),
                   bool(superseded), bool(named))
            for key, sought, time, title, hashes, superseded, named in rows
        ]  # fmt: skip

    def keys(self, sought: int) -> list[int]:
        return sorted(self._db.keys("SELECT key FROM runs WHERE sought = ?", sought).tolist())

    def current(self) -> dict[int, set[int]]:
        """By person sought, the runs of all real cases that no later run has superseded."""
        found: dict[int, set[int]] = {}
        for sought, key in self._db.rows(
            "SELECT sought, key FROM runs WHERE case_key > ? AND superseded = 0", UNFILED
        ):
            found.setdefault(sought, set()).add(key)
        return found

    def sought_of(self, key: int) -> int:
        sought: int | None = self._db.value("SELECT sought FROM runs WHERE key = ?", key)
        if sought is None:
            raise InputError(f"there is no run {key}")
        return sought

    def listings(self, column: Literal["key", "sought"], keys: Sequence[int]) -> Listings:
        rows = self._db.rows(
            f"SELECT key, named_rank, photos FROM runs WHERE {column} IN {LISTED}", to_json(keys)
        )
        runs, named, packed = zip(*rows, strict=True) if rows else ((), (), ())
        lengths = np.array(list(map(len, packed)), np.int64) // 8
        before = np.cumsum(lengths) - lengths - np.array([one or 1 for one in named], np.int64)
        return Listings(
            np.repeat(np.array(runs, np.int64), lengths),
            np.arange(lengths.sum()) - np.repeat(before, lengths),
            unpack_keys(b"".join(packed)),
            frozenset(run for run, rank in zip(runs, named, strict=True) if rank),
        )

    def whose_record(self, test: Callable[[str], bool]) -> list[int]:
        """The runs whose JSON passes a test. A damaged one is for `faults` to report."""
        found = []
        for key, record in self._db.stream("SELECT key, record FROM runs"):
            with suppress(zlib.error, TypeError, ValueError):
                found += [key] * test(zlib.decompress(record).decode())
        return found

    def digest(self, keys: Sequence[int]) -> str:
        """One hash of these runs as they are stored."""
        whole = hashlib.sha256()
        for key, record in self._db.stream(
            f"SELECT key, record FROM runs WHERE key IN {LISTED} ORDER BY key", to_json(keys)
        ):
            whole.update(f"{key} {_seal(record)}\n".encode())
        return whole.hexdigest()

    def get(self, key: int) -> Run:
        row = self._db.row(
            "SELECT runs.record, number, label FROM runs JOIN cases ON cases.key = runs.case_key "
            "JOIN sought ON sought.key = runs.sought WHERE runs.key = ?",
            key,
        )
        if row is None:
            raise InputError(f"there is no run {key}")
        try:
            run = from_json(Run, zlib.decompress(row["record"]).decode())
        except (zlib.error, ValueError, TypeError) as error:
            raise WorkspaceError(f"run {key} is damaged: restore it from a backup") from error
        return replace(run, key=key, case=row["number"], sought=row["label"])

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
