"""One model's templates and short codes."""

import shutil
import zlib
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from sketchdesk.core.arrays import Matrix, Vector
from sketchdesk.store.database import Database
from sketchdesk.store.rowfile import RowFile

BLOCK = 1024
"""Short codes are scanned as one array, so they have a checksum a block and not one a row."""


class TemplateLayout(Protocol):
    """What storage needs to know of a face model."""

    @property
    def id(self) -> str: ...

    @property
    def width(self) -> int: ...

    @property
    def code(self) -> Vector:
        """The columns of a template that are repeated in the file that searches scan."""


class TemplateFiles:
    def __init__(self, db: Database, parent: Path, model: TemplateLayout) -> None:
        self._db, self._model, self._code = db, model.id, model.code
        self.rows = RowFile(parent / model.id / "templates.bin", model.width)
        self.codes = RowFile(parent / model.id / "codes.bin", len(model.code), checked=False)
        # Each block's checksum when it last agreed with the templates. Losing it only costs time.
        self._confirmed = RowFile(parent / model.id / "confirmed.crc", 4, checked=False)

    def upto(self) -> int:
        """Every photo up to this key is indexed. A file that was cut short lowers it."""
        return max(min(self.recorded(), len(self.rows) - 1), 0)

    def recorded(self) -> int:
        return self._db.value("SELECT upto FROM indexed WHERE model = ?", self._model) or 0

    def write(self, templates: Mapping[int, bytes]) -> None:
        """Call inside the write transaction. b"" stands for a photo without a face."""
        upto = self.upto()
        self.rows.write(templates)
        self.codes.write(
            {
                key: row and np.frombuffer(row, np.int8)[self._code].tobytes()
                for key, row in templates.items()
            }
        )
        while upto + 1 in templates:
            upto += 1
        self._db.run("INSERT OR REPLACE INTO indexed VALUES (?, ?)", self._model, upto)

    def read(self, keys: Vector) -> tuple[Matrix, Vector]:
        """The templates, and which of them have their checksum and agree with their codes."""
        rows, sound = self.rows.read_checked(keys)
        return rows, sound & (rows.take(self._code, axis=1) == self.codes.read(keys)).all(axis=1)

    def unsound(self, keys: Vector) -> list[int]:
        found: list[int] = keys[~self.read(keys)[1]].tolist()
        return found

    def restore_codes(self, keys: Vector) -> None:
        """Copy blank codes again from their templates. Call inside the write transaction."""
        rows, sound = self.rows.read_checked(keys)
        blank = np.flatnonzero(sound & ~self.codes.read(keys).any(axis=1))
        self.codes.write({int(keys[row]): rows[row, self._code].tobytes() for row in blank})

    def state(self) -> object:
        """Changes when either file is written to."""
        return self.rows.stamp(), self.codes.stamp()

    def unconfirmed(self, *, everything: bool = False) -> dict[int, bytes]:
        """The blocks of codes that have changed since `confirm`, each with its checksum."""
        codes, end = self.codes.mapped(), self.upto() + 1
        starts = range(0, end, BLOCK)
        known, changed = self._confirmed.read(np.arange(len(starts))), {}
        for block, start in enumerate(starts):
            stop = min(start + BLOCK, end)
            checksum = zlib.crc32(codes[start:stop].ravel().data, stop).to_bytes(4, "little")
            if everything or checksum != known[block].tobytes():
                changed[block] = checksum
        return changed

    def confirm(self, blocks: Mapping[int, bytes]) -> None:
        self._confirmed.write(blocks)

    def wipe(self, keys: Collection[int], *, beyond: int) -> None:
        """These photos' rows, and all from `beyond` on."""
        self.rows.wipe(keys, beyond=beyond)
        self.codes.wipe(keys, beyond=beyond)
        self._confirmed.wipe({key // BLOCK for key in keys}, beyond=beyond // BLOCK)

    def close(self) -> None:
        for file in (self.rows, self.codes, self._confirmed):
            file.close()


def other_models(parent: Path, in_use: Iterable[str]) -> set[str]:
    """The ids of models that still have templates here."""
    return {folder.name for folder in parent.glob("*") if folder.is_dir()} - set(in_use)


def delete_templates(db: Database, parent: Path, model: str) -> None:
    """A file that another program holds open is left for the next time."""
    db.run("DELETE FROM indexed WHERE model = ?", model)
    shutil.rmtree(parent / model, ignore_errors=True)
