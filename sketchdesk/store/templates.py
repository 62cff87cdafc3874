"""One model's templates and short codes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Protocol

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.store.database import Database
from sketchdesk.store.rowfile import RowFile


class Layout(Protocol):
    """What storage needs to know of a face model."""

    @property
    def id(self) -> str: ...

    @property
    def width(self) -> int: ...

    @property
    def code(self) -> Vector:
        """The columns of a template that are repeated in the file that searches scan."""


class TemplateFiles:
    def __init__(self, db: Database, parent: Path, model: Layout) -> None:
        self._db, self._model, self._code = db, model.id, model.code
        self.rows = RowFile(parent / model.id / "templates.bin", model.width)
        self.codes = RowFile(parent / model.id / "codes.bin", len(model.code), checked=False)

    def upto(self) -> int:
        """Every photo up to this key is indexed. A file that was cut short lowers it."""
        return max(min(self.recorded(), len(self.rows) - 1, len(self.codes) - 1), 0)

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

    def unsound(self, keys: Vector) -> list[int]:
        repeated = (self.rows.read(keys)[:, self._code] == self.codes.read(keys)).all(axis=1)
        pairs = zip(keys.tolist(), repeated, strict=True)
        return [key for key, agrees in pairs if not (agrees and self.rows.is_sound(key))]

    def close(self) -> None:
        self.rows.close()
        self.codes.close()
