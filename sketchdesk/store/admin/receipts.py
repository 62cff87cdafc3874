"""Where receipts are kept: in the workspace, in files, and in a ledger for each user."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable, private_folder, replacing
from sketchdesk.core.gallery.receipts import Receipt
from sketchdesk.core.places import ledger_folder
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.store.database import Database

_MOST_BYTES = 100_000_000


class ReceiptTable:
    """Reads the same in every format, so a live workspace need not be upgraded to be asked."""

    def __init__(self, db: Database) -> None:
        self._db = db

    def all(self) -> dict[int, Receipt]:
        rows = self._db.rows("SELECT key, receipt FROM expungements ORDER BY key")
        return {key: from_json(Receipt, text) for key, text in rows}

    def add(self, receipt: Receipt, photos: list[int], originals: list[str]) -> None:
        """`photos` and `originals` are still to be wiped from the files."""
        work = to_json({"photos": photos, "originals": originals})
        self._db.insert("expungements", receipt=to_json(receipt), pending=work)
        for digest in receipt.hashes:
            self._db.run("INSERT OR IGNORE INTO held_back VALUES (?)", bytes.fromhex(digest))

    def rewrite(self, key: int, receipt: Receipt) -> None:
        self._db.update("expungements", key, {"receipt": to_json(receipt)})

    def release(self, mark: bytes) -> None:
        self._db.run("DELETE FROM held_back WHERE hash = ?", mark)

    def pending(self) -> tuple[int, list[int], list[str]]:
        """The last unfinished expungement (or 0), and the photos and originals still to wipe."""
        rows = self._db.rows("SELECT key, pending FROM expungements WHERE pending IS NOT NULL")
        works = [json.loads(work) for _, work in rows]
        return (
            max((key for key, _ in rows), default=0),
            [photo for work in works for photo in work["photos"]],
            [digest for work in works for digest in work["originals"]],
        )

    def files_wiped(self, last: int) -> None:
        """The list of hashes is itself personal, so it goes before the database is rewritten."""
        self._set_pending(to_json({"photos": [], "originals": []}), last)

    def finished(self, last: int) -> None:
        self._set_pending(None, last)

    def _set_pending(self, work: str | None, last: int) -> None:
        """An expungement that another program has made meanwhile keeps its work."""
        self._db.run(
            "UPDATE expungements SET pending = ? WHERE pending IS NOT NULL AND key <= ?", work, last
        )


def read_receipts(path: Path) -> list[Receipt]:
    """JSON Lines: one receipt a line."""
    with suppress(ValueError, RecursionError):
        if path.stat().st_size <= _MOST_BYTES:
            lines = filter(str.strip, path.read_text("utf-8-sig").split("\n"))
            receipts = [from_json(Receipt, line) for line in lines]
            if all(one == one.checked() for one in receipts):
                return receipts
    raise InputError(f"{printable(path)} is damaged, or is not an expungement receipt")


def write_receipts(path: Path, receipts: Iterable[Receipt]) -> None:
    with replacing(path) as file:
        file.writelines(f"{to_json(one)}\n".encode() for one in receipts)


def ledger_path(salt: str) -> Path:
    """A workspace, its backups and whatever is restored from them share their salt."""
    return ledger_folder() / f"{hashlib.sha256(salt.encode()).hexdigest()[:16]}.jsonl"


def update_ledger(db: Database) -> None:
    """Copy the receipts' hashes to the user's own folder, for a restore after the workspace's loss.

    If that fails, `restore` still has the workspace to ask, and says so when it has neither.
    """
    path = ledger_path(db.setting("salt") or "")
    with suppress(OSError, InputError):
        known = {one.id: one for one in read_receipts(path)} if path.exists() else {}
        fresh = [one for one in ReceiptTable(db).all().values() if one.id not in known]
        if fresh or not path.exists():
            private_folder(path.parent)
            bare = [replace(one, reason="not kept here", copies=(), left=()) for one in fresh]
            write_receipts(path, [*known.values(), *bare])
