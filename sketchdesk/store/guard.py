"""The one guard against storing or exporting something of a person who was just expunged."""

from collections.abc import Iterator
from contextlib import contextmanager

from sketchdesk.core.errors import ExpungedMeanwhileError
from sketchdesk.store.database import Database


def expungement_count(db: Database) -> int:
    return db.value("SELECT max(key) FROM expungements") or 0


class Guard:
    """Take one before reading faces or names, and keep what was made of them only in `write`."""

    def __init__(self, db: Database) -> None:
        self._db, self._count = db, expungement_count(db)

    def check(self) -> None:
        if expungement_count(self._db) != self._count:
            raise ExpungedMeanwhileError

    @contextmanager
    def write(self, *, flush: bool = True) -> Iterator[None]:
        with self._db.write(flush=flush):
            self.check()
            yield
