"""A checksum for each table, which only SketchDesk's own connections keep up to date.

It is the sum of the rows' hashes, so a change costs the same in a table of any size. An edit by
another program leaves it wrong for good.
"""

import hashlib
from collections.abc import Iterator

import apsw
import msgspec

from sketchdesk.store.database import Database

_MODULUS = 2**56
_UNCHECKED = ("checksums", "totals", "indexed", "words", "filter_blocks", "unsettled")
"""Counters and indexes, which follow from the other tables."""


def _row_hash(*values: object) -> int:
    return int.from_bytes(hashlib.blake2b(msgspec.msgpack.encode(values), digest_size=7).digest())


def _checked_tables(db: Database) -> dict[str, list[str]]:
    tables: dict[str, list[str]] = {}
    for table, column in db.rows(
        "SELECT one.name, part.name FROM sqlite_schema AS one, pragma_table_info(one.name) AS part "
        "WHERE one.type = 'table' AND one.name NOT LIKE 'sqlite%' ORDER BY 1, 2"
    ):
        if table not in _UNCHECKED:
            tables.setdefault(table, []).append(f'"{column}"')
    return tables


def _actual(db: Database) -> Iterator[tuple[str, int | None]]:
    for table, columns in _checked_tables(db).items():
        rows = db.stream(f'SELECT {", ".join(columns)} FROM "{table}"')
        try:
            yield table, sum(_row_hash(*row) for row in rows) % _MODULUS
        except UnicodeDecodeError:
            yield table, None


def start_checksums(db: Database) -> None:
    """At the end of the transaction that makes or upgrades the tables."""
    db.run("DELETE FROM checksums")
    for table, total in list(_actual(db)):
        db.insert("checksums", name=table, total=total or 0)


def keep_checksums(db: Database) -> None:
    script = []
    for table, columns in _checked_tables(db).items():
        new, old = (
            f"row_hash({', '.join(f'{row}.{column}' for column in columns)})"
            for row in ("new", "old")
        )
        for event, change in (
            ("INSERT", f"+ {new}"),
            ("DELETE", f"- {old}"),
            ("UPDATE", f"+ {new} - {old}"),
        ):
            script.append(
                f'CREATE TEMP TRIGGER "checksum_{event}_{table}" AFTER {event} ON main."{table}" '
                f"BEGIN UPDATE checksums SET total = (total + {_MODULUS} {change}) % {_MODULUS} "
                f"WHERE name = '{table}'; END;"
            )

    def prepare(connection: apsw.Connection) -> None:
        connection.create_scalar_function("row_hash", _row_hash, deterministic=True)
        connection.pragma("recursive_triggers", True)  # or REPLACE would delete unseen
        connection.execute("".join(script))

    db.prepare_connections(prepare)


def edited_tables(db: Database) -> list[str]:
    with db.read():
        stored = {row["name"]: row["total"] for row in db.rows("SELECT * FROM checksums")}
        return sorted({table for table, _ in set(_actual(db)) ^ set(stored.items())})
