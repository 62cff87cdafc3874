"""Arrays of one number for each key, so that a filter reads a million values in milliseconds.

They are rows of the database, and so are committed, backed up and erased with the rest.
Zero means unknown, and a block of nothing but zeros is not stored.
"""

from collections.abc import Mapping

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.store.database import Database

# An edit rewrites one block of each field that it changes; a filter reads 250 per million keys.
_BLOCK = 4096
_TYPE = np.dtype("<u4")


def read_blocks(db: Database, field: str, size: int) -> Vector:
    values = np.zeros(size + _BLOCK, _TYPE)
    for block, data in db.rows(
        "SELECT block, data FROM filter_blocks WHERE field = ? AND block * ? < ?",
        *(field, _BLOCK, size),
    ):
        values[block * _BLOCK :][:_BLOCK] = np.frombuffer(data, _TYPE)
    return values[:size]


def write_blocks(db: Database, field: str, values: Mapping[int, int]) -> None:
    keys, numbers = np.fromiter(values, np.int64), np.fromiter(values.values(), _TYPE)
    for block in np.unique(keys // _BLOCK).tolist():
        where, empty = "WHERE field = ? AND block = ?", bytes(_BLOCK * _TYPE.itemsize)
        before = db.value(f"SELECT data FROM filter_blocks {where}", field, block) or empty
        array, inside = np.frombuffer(before, _TYPE).copy(), keys // _BLOCK == block
        array[keys[inside] % _BLOCK] = numbers[inside]
        if not array.any():
            db.run(f"DELETE FROM filter_blocks {where}", field, block)
        elif (data := array.tobytes()) != before:
            db.run(
                "INSERT INTO filter_blocks VALUES (?, ?, ?) "
                "ON CONFLICT DO UPDATE SET data = excluded.data",
                *(field, block, data),
            )


def fields_with(db: Database, prefix: str) -> list[str]:
    """The fields that start so, less the prefix, for which anyone has a value."""
    return db.column(
        "SELECT DISTINCT substr(field, length(?1) + 1) FROM filter_blocks "
        "WHERE field >= ?1 AND field < ?1 || char(1114111) ORDER BY field",
        prefix,
    )
