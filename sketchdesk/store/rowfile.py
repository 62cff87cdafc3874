"""A memory-mapped file with one fixed-size row per photo key."""

import os
import sys
import threading
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector

_CHECK_BYTES = 4
_LARGE_BYTES = 300_000_000


class RowFile:
    """Writers hold the database's write lock. An unwritten or wiped row is all zeros.

    The file never shrinks, since Windows cannot truncate a file that is mapped.
    """

    def __init__(
        self, path: Path, width: int, *, checked: bool = True, mapped: bool = True
    ) -> None:
        self.path, self.width, self._may_map = path, width, mapped
        self._stride = width + _CHECK_BYTES * checked
        self._reading = threading.Lock()
        self.close()

    def __len__(self) -> int:
        return self.stamp()[1] // self._stride

    def mapped(self) -> Matrix:
        """Every row, as int8, without reading any."""
        return self._whole_rows()[:, : self.width]

    def read(self, keys: Vector) -> Matrix:
        """A copy of these rows; zeros for those past the end."""
        return self._read(keys)[:, : self.width]

    def read_checked(self, keys: Vector) -> tuple[Matrix, Vector]:
        """The same; and whether each row was written and still has its checksum."""
        whole = self._read(keys)
        rows, checks = whole[:, : self.width], whole[:, self.width :].view("<u4")[:, 0]
        return rows, checks == np.fromiter(map(zlib.crc32, rows), np.uint32, len(rows))

    def write(self, rows: Mapping[int, bytes], *, flush: bool = True) -> None:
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
            if flush:
                file.flush()
                os.fsync(file.fileno())

    def wipe(self, keys: Iterable[int], *, beyond: int) -> None:
        """These rows, and all from `beyond` on; also one that the file ends in the middle of."""
        end = -(-self.stamp()[1] // self._stride)
        self.write({key: b"" for key in (*keys, *range(beyond, end)) if key < end})

    def is_sound(self, key: int) -> bool:
        return bool(self.read_checked(np.array([key]))[1][0])

    def stamp(self) -> tuple[int, ...]:
        """Changes when the file is written to, cut, replaced or deleted."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            return 0, 0
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def close(self) -> None:
        self._map: tuple[tuple[int, ...], Matrix] = (0, 0), np.zeros((0, self._stride), np.int8)

    def _read(self, keys: Vector) -> Matrix:
        if not self._may_map or self.stamp()[1] > _LARGE_BYTES:
            return self._read_singly(keys)
        rows = self._whole_rows()
        inside = keys < len(rows)
        if inside.all():
            return rows[keys]
        found = np.zeros((len(keys), self._stride), np.int8)
        found[inside] = rows[keys[inside]]
        return found

    def _whole_rows(self) -> Matrix:
        """Touching an old map of a file that was cut short would kill the program."""
        state, (mapped_at, rows) = self.stamp()[:2], self._map
        if state != mapped_at:
            shape = state[1] // self._stride, self._stride
            rows = (
                np.asarray(np.memmap(self.path, np.int8, "r", shape=shape))
                if shape[0]
                else np.zeros(shape, np.int8)
            )
            self._map = state, rows
        return rows

    def _read_singly(self, keys: Vector) -> Matrix:
        """Scattered reads through the map would pull in, and keep, far more than their rows."""
        found = np.zeros((len(keys), self._stride), np.int8)
        with suppress(FileNotFoundError), open(self.path, "rb", buffering=0) as file:
            if len(keys) and (span := keys.max() + 1 - (first := keys.min())) <= 2 * len(keys):
                rows = np.zeros((span, self._stride), np.int8)
                file.seek(first * self._stride)
                file.readinto(rows.data)
                return np.asarray(rows[keys - first])
            with self._reading:  # two such loops would only pass the interpreter to and fro
                wanted = zip((keys * self._stride).tolist(), found, strict=True)
                for start, row in _uncached(file.fileno(), wanted):
                    file.seek(start)
                    file.readinto(row.data)
        return found


def _uncached(file: int, wanted: Iterable[tuple[int, Vector]]) -> list[tuple[int, Vector]]:
    """Fill the rows that the system has in memory, and let the disk fetch the rest side by side."""
    if sys.platform != "linux":
        return list(wanted)
    missing = []
    for start, row in wanted:
        try:
            count = os.preadv(file, [row.data], start, os.RWF_NOWAIT)
        except OSError:
            count = 0
        if count < len(row):
            os.posix_fadvise(file, start, len(row), os.POSIX_FADV_WILLNEED)
            missing.append((start, row))
    return missing
