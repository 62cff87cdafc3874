"""Make a new database, or bring an older one to today's format.

Either is one transaction in the file itself. A kill or a full disk leaves the old format whole,
and no second copy of anyone is made.
"""

from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from sketchdesk.core.errors import WorkspaceError
from sketchdesk.store.checksums import keep_checksums, start_checksums
from sketchdesk.store.database import DAMAGED, Database
from sketchdesk.store.migrations import format_2

UPGRADES: dict[int, Callable[[Database], None]] = {2: format_2.upgrade}
"""Each brings a database from the format before it."""
FORMAT_VERSION = max(UPGRADES)
_SCHEMA = Path(__file__).parent.with_name("schema")


def format_of(db: Database) -> int:
    return int(db.value("PRAGMA user_version"))


def open_database(path: Path) -> Database:
    db = Database(path)
    try:
        if format_of(db) != FORMAT_VERSION or db.value("PRAGMA journal_mode") != "wal":
            with FileLock(path.with_name(".create.lock")):
                _bring_up_to_date(db)
        keep_checksums(db)
    except BaseException:
        db.close()
        raise
    return db


def _bring_up_to_date(db: Database) -> None:
    version, folder = format_of(db), db.path.parent
    if version > FORMAT_VERSION:
        raise WorkspaceError(
            f"{folder} has format {version}, but this SketchDesk reads up to format "
            f"{FORMAT_VERSION}: install a newer release"
        )
    if not version and any((folder / name).exists() for name in ("originals", "templates")):
        raise WorkspaceError(f"{db.path}: {DAMAGED}")
    db.run("PRAGMA journal_mode = WAL")  # a restored copy arrives without it
    if version == FORMAT_VERSION:
        return
    with db.write():
        if version:
            for newer in range(version + 1, FORMAT_VERSION + 1):
                UPGRADES[newer](db)
        else:
            for part in sorted(_SCHEMA.glob("*.sql")):
                db.run(part.read_text("utf-8"))
        start_checksums(db)
        db.run(f"PRAGMA user_version = {FORMAT_VERSION}")
