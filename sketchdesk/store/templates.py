"""One model's templates and short codes."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Vector
from sketchdesk.store.database import Database
from sketchdesk.store.rowfile import RowFile


class TemplateFiles:
    """`code` lists the columns of a template that are repeated in the file that searches scan."""

    def __init__(self, db: Database, folder: Path, width: int, code: Vector) -> None:
        self._db, self._model, self._code = db, folder.name, code
        self.rows = RowFile(folder / "templates.bin", width)
        self.codes = RowFile(folder / "codes.bin", len(code), checked=False)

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
