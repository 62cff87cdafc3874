"""Transactions on the workspace's SQLite file, from any thread or process."""

import os
import sqlite3
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError, WorkspaceError
from sketchdesk.core.files import printable

FORMAT_VERSION = 1
_SCHEMA = Path(__file__).with_name("schema")
_WAIT_SECONDS = 120
_VACUUMING = threading.Lock()
_DAMAGED = "is damaged: restore the workspace from a backup"

LISTED = "(SELECT value FROM json_each(?))"
"""SQL for a list of any length, passed as one JSON value: `WHERE key IN {LISTED}`."""


class Database:
    """Transactions nest: an inner one joins the one that its thread has open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[sqlite3.Connection] = []
        self._open = threading.local()
        version = self.value("PRAGMA user_version")
        if version > FORMAT_VERSION:
            self.close()
            raise WorkspaceError(
                f"{path.parent} has format {version}, but this SketchDesk reads up to format "
                f"{FORMAT_VERSION}: install a newer release"
            )
        if version == 0:
            self._create()
        self.run("PRAGMA journal_mode = WAL")  # a restored copy arrives without it

    def read(self) -> AbstractContextManager[sqlite3.Connection]:
        """One consistent view, which blocks no writer."""
        return self._transaction("BEGIN")

    def write(self, *, flush: bool = True) -> AbstractContextManager[sqlite3.Connection]:
        """Without `flush` a commit survives a crash of the program, but maybe not a power cut."""
        level = "FULL" if flush else "NORMAL"
        return self._transaction(f"PRAGMA synchronous = {level}", "BEGIN IMMEDIATE")

    def rows(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._connection() as connection:
            return _execute(connection, sql, *values).fetchall()

    def row(self, sql: str, *values: Any) -> sqlite3.Row | None:
        rows = self.rows(sql, *values)
        return rows[0] if rows else None

    def value(self, sql: str, *values: Any) -> Any:
        row = self.row(sql, *values)
        return row[0] if row else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        return [row[0] for row in self.rows(sql, *values)]

    def stream(self, sql: str, *values: Any) -> Iterator[sqlite3.Row]:
        """Many rows in flat memory."""
        with self._connection() as connection:
            yield from _execute(connection, sql, *values)

    def run(self, sql: str, *values: Any) -> None:
        self.rows(sql, *values)

    def insert(self, table: str, **values: Any) -> int:
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        with self._connection() as connection:
            return _execute(connection, sql, *values.values()).lastrowid or 0

    def update(self, table: str, key: int, values: Mapping[str, Any]) -> None:
        if values:
            changes = ", ".join(f"{name} = ?" for name in values)
            self.run(f"UPDATE {table} SET {changes} WHERE key = ?", *values.values(), key)

    def keys(self, query: str, *values: Any) -> Vector:
        """The `key` column of a query as an array, without an object per row."""
        listed = self.value(f"SELECT group_concat(key) FROM ({query})", *values)
        return np.fromstring(listed or "", np.int64, sep=",")

    def setting(self, name: str) -> str | None:
        value: str | None = self.value("SELECT value FROM settings WHERE name = ?", name)
        return value

    def set(self, name: str, value: str) -> None:
        self.run("INSERT OR REPLACE INTO settings VALUES (?, ?)", name, value)

    def scrub(self) -> None:
        """Rewrite the file and empty the log, so that no deleted byte lingers in either."""
        with _VACUUMING, self._connection() as connection:
            folder = str(self.path.parent)
            try:
                # VACUUM works on a whole copy: too large for memory, too private for /tmp.
                if printable(folder) == folder:
                    quoted = folder.replace("'", "''")
                    connection.execute(f"PRAGMA temp_store_directory = '{quoted}'")
                    connection.execute("PRAGMA temp_store = FILE")
                connection.execute("VACUUM")
            finally:
                connection.execute("PRAGMA temp_store = MEMORY")
                connection.execute("PRAGMA temp_store_directory = ''")
        deadline = time.monotonic() + _WAIT_SECONDS
        # SQLite waits for readers, but gives up at once if another program is checkpointing.
        while self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            if time.monotonic() > deadline:
                raise WorkspaceError(
                    "another program is still reading the workspace; close it, and the erasure "
                    "will finish when the workspace is next opened"
                )
            time.sleep(0.05)

    def copy_to(self, path: Path) -> None:
        self.run("VACUUM INTO CAST(? AS TEXT)", os.fsencode(path))

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _create(self) -> None:
        schema = "".join(part.read_text("utf-8") for part in sorted(_SCHEMA.glob("*.sql")))
        with FileLock(self.path.with_name(".create.lock")), self._connection() as connection:
            if connection.execute("PRAGMA user_version").fetchone()[0] == 0:
                # Starting afresh would make `verify` sweep the originals away as strays.
                if any(self.path.with_name(name).exists() for name in ("originals", "templates")):
                    raise WorkspaceError(f"{self.path}: {_DAMAGED}")
                connection.executescript(
                    f"PRAGMA journal_mode = WAL; BEGIN IMMEDIATE; {schema} "
                    f"PRAGMA user_version = {FORMAT_VERSION}; COMMIT"
                )

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[sqlite3.Connection]:
        with self._connection() as connection:
            if connection.in_transaction:
                yield connection
                return
            self._open.connection = connection
            try:
                for statement in opening:
                    connection.execute(statement)
                yield connection
                connection.commit()
            finally:
                self._open.connection = None
                connection.rollback()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        try:
            if (joined := getattr(self._open, "connection", None)) is not None:
                yield joined
                return
            connection = self._borrow()
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except sqlite3.Error as error:
            raise WorkspaceError(f"{self.path}: {_cause(error)}") from error

    def _borrow(self) -> sqlite3.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            connection = sqlite3.connect(
                self.path, _WAIT_SECONDS, isolation_level=None, check_same_thread=False
            )
            connection.row_factory = sqlite3.Row
            connection.execute("PRAGMA secure_delete = ON")
            connection.execute("PRAGMA fullfsync = ON")  # macOS does not flush without it
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA temp_store = MEMORY")  # or sorted names spill into /tmp
            return connection


def _execute(connection: sqlite3.Connection, sql: str, *values: Any) -> sqlite3.Cursor:
    try:
        return connection.execute(sql, values)
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[:80]!a} is not valid Unicode text") from error
    except OverflowError as error:
        raise InputError("that number is too large") from error


def _cause(error: sqlite3.Error) -> str:
    unwritable = "cannot be written, and even a search must be logged: check its permissions"
    causes = {
        sqlite3.SQLITE_FULL: "the disk is full: free some space and try again",
        sqlite3.SQLITE_READONLY: unwritable,
        sqlite3.SQLITE_CANTOPEN: unwritable,
        sqlite3.SQLITE_CORRUPT: _DAMAGED,
        sqlite3.SQLITE_NOTADB: _DAMAGED,
        sqlite3.SQLITE_IOERR: "the disk failed to read or write: check that it is not full",
        sqlite3.SQLITE_BUSY: "another program has kept it locked for two minutes",
    }
    return causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, str(error))
