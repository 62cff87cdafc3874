"""Transactions on the workspace's SQLite file, from any thread or process."""

import os
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Any, ClassVar

import apsw
import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.core.errors import InputError, WorkspaceError
from sketchdesk.store.pages import MOST_PAGES, blank_unused_space

DAMAGED = "is damaged: restore the workspace from a backup"
LISTED = "(SELECT value FROM json_each(?))"
"""SQL for a list of any length, passed as one JSON value: `WHERE key IN {LISTED}`."""

_WAIT_SECONDS = 120
_UNWRITABLE = "cannot be written, and even a search must be logged: check its permissions"
_CAUSES: dict[type[Exception], str] = {
    apsw.FullError: "the disk is full: free some space and try again",
    apsw.ReadOnlyError: _UNWRITABLE,
    apsw.CantOpenError: _UNWRITABLE,
    apsw.CorruptError: DAMAGED,
    apsw.NotADBError: DAMAGED,
    apsw.IOError: "the disk failed to read or write: check that it is not full",
    apsw.BusyError: "another program has kept it locked for two minutes",
}


class Row(tuple[Any, ...]):
    """Values by position or by column name."""

    __slots__ = ()
    positions: ClassVar[dict[Any, int]]

    def __getitem__(self, column: Any) -> Any:
        return tuple.__getitem__(self, self.positions[column] if type(column) is str else column)

    def keys(self) -> list[str]:
        return list(self.positions)


@cache
def _row_type(description: tuple[tuple[str, str], ...]) -> type[Row]:
    positions: dict[str, int] = {}
    for position, (name, _) in enumerate(description):
        positions.setdefault(name, position)
    return type("Row", (Row,), {"__slots__": (), "positions": positions})


class Database:
    """Transactions nest: an inner one joins the one that its thread has open."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._idle: list[apsw.Connection] = []
        self._open = threading.local()
        self._prepare: Callable[[apsw.Connection], None] = lambda _: None

    def prepare_connections(self, prepare: Callable[[apsw.Connection], None]) -> None:
        """Call before the database is shared between threads."""
        self._prepare = prepare
        for connection in self._idle:
            prepare(connection)

    def read(self) -> AbstractContextManager[apsw.Connection]:
        """One consistent view, which blocks no writer."""
        return self._transaction("BEGIN")

    def write(self, *, flush: bool = True) -> AbstractContextManager[apsw.Connection]:
        """Without `flush` a commit survives a crash of the program, but maybe not a power cut."""
        level = "FULL" if flush else "NORMAL"
        return self._transaction(f"PRAGMA synchronous = {level}", "BEGIN IMMEDIATE")

    def rows(self, sql: str, *values: Any) -> list[Row]:
        with self._connection() as connection:
            return list(_named(_execute(connection, sql, values)))

    def row(self, sql: str, *values: Any) -> Row | None:
        rows = self.rows(sql, *values)
        return rows[0] if rows else None

    def value(self, sql: str, *values: Any) -> Any:
        column = self.column(sql, *values)
        return column[0] if column else None

    def column(self, sql: str, *values: Any) -> list[Any]:
        with self._connection() as connection:
            return [row[0] for row in _execute(connection, sql, values)]

    def stream(self, sql: str, *values: Any) -> Iterator[Row]:
        """Many rows in flat memory."""
        with self._connection() as connection, closing(_execute(connection, sql, values)) as cursor:
            yield from _named(cursor)

    def run(self, sql: str, *values: Any) -> None:
        """One statement, or a script of several."""
        self.column(sql, *values)

    def insert(self, table: str, **values: Any) -> int:
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({', '.join('?' * len(values))})"
        with self._connection() as connection:
            _execute(connection, sql, tuple(values.values()))
            return connection.last_insert_rowid()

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

    def faults(self) -> list[str]:
        return [line for line in self.column("PRAGMA integrity_check") if line != "ok"]

    def scrub(self) -> None:
        """Empty the log and blank the file's unused space, so that no deleted byte lingers."""
        deadline = time.monotonic() + _WAIT_SECONDS
        if self.value("PRAGMA page_count") >= MOST_PAGES:
            self.run("VACUUM")
        # A connection of its own, whose cache could not bring the old bytes back.
        with closing(Database(self.path)) as own:
            # SQLite waits for readers, but gives up at once if another program is checkpointing.
            while own.value("PRAGMA wal_checkpoint(TRUNCATE)") or not own._blank_if_log_is_empty():
                if time.monotonic() > deadline:
                    raise WorkspaceError("another program is still reading the workspace: close it")
                time.sleep(0.05)

    def _blank_if_log_is_empty(self) -> bool:
        with self.write():
            if Path(f"{self.path}-wal").stat().st_size:
                return False
            if self.value("PRAGMA page_count") < MOST_PAGES:
                blank_unused_space(self.path.absolute(), self.value("PRAGMA page_size"))
            # Any commit makes the other connections drop the pages that they have cached.
            self.run(f"PRAGMA user_version = {self.value('PRAGMA user_version')}")
        return True

    def copy_to(self, path: Path) -> None:
        self.run("VACUUM INTO CAST(? AS TEXT)", os.fsencode(path))

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    @contextmanager
    def _transaction(self, *opening: str) -> Iterator[apsw.Connection]:
        with self._connection() as connection:
            if connection.in_transaction:
                yield connection
                return
            self._open.connection = connection
            try:
                for statement in opening:
                    connection.execute(statement)
                yield connection
                connection.execute("COMMIT")
            finally:
                self._open.connection = None
                if connection.in_transaction:
                    connection.execute("ROLLBACK")

    @contextmanager
    def _connection(self) -> Iterator[apsw.Connection]:
        try:
            if (joined := getattr(self._open, "connection", None)) is not None:
                yield joined
                return
            connection = self._borrow()
            try:
                yield connection
            finally:
                self._idle.append(connection)
        except apsw.Error as error:
            raise WorkspaceError(f"{self.path}: {_CAUSES.get(type(error), error)}") from error

    def _borrow(self) -> apsw.Connection:
        try:
            return self._idle.pop()
        except IndexError:
            flags = apsw.SQLITE_OPEN_READWRITE | apsw.SQLITE_OPEN_CREATE | apsw.SQLITE_OPEN_URI
            connection = apsw.Connection(self.path.absolute().as_uri(), flags)
            connection.set_busy_timeout(_WAIT_SECONDS * 1000)
            connection.setlk_timeout(0, 0)  # poll: under Wine a blocking lock never wakes up
            connection.pragma("secure_delete", True)
            connection.pragma("fullfsync", True)  # macOS does not flush without it
            connection.pragma("trusted_schema", False)
            connection.pragma("temp_store", "MEMORY")  # or names would spill into /tmp
            self._prepare(connection)
            return connection


def _execute(connection: apsw.Connection, sql: str, values: tuple[Any, ...]) -> apsw.Cursor:
    try:
        return connection.execute(sql, values)
    except UnicodeEncodeError as error:
        raise InputError(f"{error.object[:80]!a} is not valid Unicode text") from error
    except OverflowError as error:
        raise InputError("that number is too large") from error


def _named(cursor: apsw.Cursor) -> Iterator[Row]:
    first = next(cursor, None)
    if first is None:
        return iter(())
    return map(_row_type(cursor.get_description()), chain([first], cursor))
