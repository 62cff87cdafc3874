"""A memory-mapped file with one fixed-size row per photo key."""

import os
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector

_CHECK_BYTES = 4


class RowFile:
    """Writers hold the database's write lock. An unwritten or wiped row is all zeros.

    The file never shrinks, since Windows cannot truncate a file that is mapped.
    """

    def __init__(self, path: Path, width: int, *, checked: bool = True) -> None:
        self.path, self.width = path, width
        self._stride = width + _CHECK_BYTES * checked
        self._map: Matrix = np.zeros((0, self._stride), np.int8)

    def __len__(self) -> int:
        try:
            return self.path.stat().st_size // self._stride
        except FileNotFoundError:
            return 0

    def mapped(self) -> Matrix:
        """Every row, as int8, without reading any."""
        count, rows = len(self), self._map
        if count != len(rows):
            shape = (count, self._stride)
            rows = (
                np.asarray(np.memmap(self.path, np.int8, "r", shape=shape)) if count else rows[:0]
            )
            self._map = rows
        return rows[:, : self.width]

    def read(self, keys: Vector) -> Matrix:
        """A copy of these rows; zeros for those past the end."""
        rows = self.mapped()
        inside = keys < len(rows)
        if inside.all():
            return rows[keys]
        found = np.zeros((len(keys), self.width), np.int8)
        found[inside] = rows[keys[inside]]
        return found

    def write(self, rows: Mapping[int, bytes]) -> None:
        """Shorter rows are padded with zeros, so b"" wipes one."""
        if not rows:
            return
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.touch()
        with open(self.path, "r+b") as file:
            for key, row in rows.items():
                padded = row.ljust(self.width, b"\0")
                check = zlib.crc32(padded) if row else 0
                file.seek(key * self._stride)
                file.write((padded + check.to_bytes(_CHECK_BYTES, "little"))[: self._stride])
            file.flush()
            os.fsync(file.fileno())

    def is_sound(self, key: int) -> bool:
        """Whether the row was written and still has its checksum."""
        rows = self._map if key < len(self._map) else self._remapped()
        if key >= len(rows):
            return False
        row = rows[key].tobytes()
        return zlib.crc32(row[: self.width]) == int.from_bytes(row[self.width :], "little")

    def close(self) -> None:
        self._map = np.zeros((0, self._stride), np.int8)

    def _remapped(self) -> Matrix:
        self.mapped()
        return self._map
