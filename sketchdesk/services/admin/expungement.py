"""Erasing a person for good, and holding them back from later imports."""

import json
import os
import secrets
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind, printable, replacing
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.models.added_networks import AddedNetworks
from sketchdesk.store.admin.subjects import Subject, subject_marked, subject_named
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.erasure import Eraser
from sketchdesk.store.folder import Store
from sketchdesk.store.originals import sha256
from sketchdesk.store.scratch import SCRATCH

_MOST_RECEIPT_BYTES = 100_000_000
_NOTHING: dict[str, list[str]] = {"photos": [], "originals": []}


@dataclass(frozen=True)
class Copy:
    time: str
    kind: str
    path: str


@dataclass(frozen=True)
class Receipt:
    id: str
    time: datetime
    user: str
    reason: str
    photos: int
    runs: int
    """How many old runs now show "removed"."""
    copies: tuple[Copy, ...]
    """Exports and backups that still hold the person: SketchDesk does not touch them."""
    salt: str
    hashes: tuple[str, ...]
    """Of the person's ids and photos, so that `restore` can erase them from an older backup."""
    check: str = ""
    """Of the id, salt and hashes: a damaged receipt would otherwise let the person back in."""
    person: str | None = None
    """This and the next are only on the receipt that `expunge` returns, and are not stored."""
    linked_files: tuple[str, ...] = ()

    def checked(self) -> "Receipt":
        return replace(self, check=sha256(to_json([self.id, self.salt, self.hashes]).encode()))

    def in_words(self) -> list[str]:
        who = f" {self.person}" if self.person else ""
        lines = [
            f"Receipt {self.id}: expunged{who} on {self.time.isoformat()}, by {self.user}.",
            f"Reason: {self.reason}",
            f"Photos erased: {self.photos}. Old runs that now show “removed”: {self.runs}.",
        ]
        elsewhere = [f"{one.kind} of {one.time}: {one.path}" for one in self.copies]
        elsewhere += [f"linked original: {path}" for path in self.linked_files]
        if not elsewhere:
            return [*lines, "No export or backup is known to hold this person."]
        return [*lines, "These lie outside the workspace and still hold this person:", *elsewhere]


def read_receipts(path: Path) -> list[Receipt]:
    """A file with one receipt, or with one on each line."""
    try:
        with open(path, encoding="utf-8-sig") as file:
            text = file.read(_MOST_RECEIPT_BYTES)
        parts = [text] if "\n{" not in text else filter(str.strip, text.split("\n"))
        receipts = [from_json(Receipt, part) for part in parts]
        if all(one == one.checked() and isinstance(one.reason, str) for one in receipts):
            return receipts
    except (ValueError, TypeError, AttributeError, RecursionError):
        pass
    raise InputError(f"{printable(path)} is damaged, or is not an expungement receipt")


class Expungement:
    def __init__(self, store: Store, identity: AddedNetworks) -> None:
        self._store, self._db, self._identity = store, store.db, identity

    def expunge(self, person: str, reason: str) -> Receipt:
        if not reason.strip():
            raise InputError("an expungement needs a reason, such as the court order's number")
        with self._db.write():
            subject, salt = subject_named(self._store, person), self._db.setting("salt") or ""
            facts = secrets.token_hex(8), now(), os_user(), reason.strip()
            receipt = Receipt(*facts, 0, 0, (), salt, subject.marks()).checked()
            receipt = self._erase(subject, receipt)
        self.finish()
        linked = tuple(photo["source"] for photo in subject.photos if photo["linked"])
        return replace(receipt, person=person, linked_files=linked)

    def apply(self, receipts: Iterable[Receipt]) -> int:
        """Repeat expungements that this workspace has not seen. Returns how many there were."""
        known = {receipt.id for receipt in self.receipts()}
        fresh = {one.id: one for one in receipts if one.id not in known}.values()
        if any(receipt.salt != self._db.setting("salt") for receipt in fresh):
            raise InputError("those expungements were made in a different workspace")
        for receipt in fresh:
            with self._db.write():
                subject = subject_marked(self._store, receipt.hashes, receipt.salt)
                self._erase(subject, replace(receipt, person=None, linked_files=()))
        self.finish()
        return len(fresh)

    def receipts(self) -> list[Receipt]:
        return [
            from_json(Receipt, text) for text in self._db.column("SELECT receipt FROM expungements")
        ]

    def save_receipts(self, receipts: Iterable[Receipt], path: str | Path) -> None:
        """As JSON, which `restore` reads; or in words, to a .txt file.

        The receipts that a JSON file already holds stay: a restore without one undoes it.
        """
        self.check_receipt_place(path)
        in_words = Path(path).suffix.lower() == ".txt"
        earlier: list[Receipt] = []
        with suppress(FileNotFoundError, InputError):
            earlier = read_receipts(Path(path))
        with replacing(Path(path)) as file:
            for receipt in {one.id: one for one in (*earlier, *receipts)}.values():
                lines = receipt.in_words() if in_words else [to_json(receipt)]
                file.writelines(f"{line}\n".encode() for line in lines)

    def check_receipt_place(self, path: str | Path) -> None:
        start = "Receipt " if Path(path).suffix.lower() == ".txt" else '{"id": '
        self._store.outputs.check(Path(path), FileKind.starting_with("receipt", start))

    def release(self, person: str, reason: str) -> None:
        """Let an id or a folder be imported again. The old photos stay held back."""
        if not reason.strip():
            raise InputError("a release needs a reason, such as a new arrest")
        marks = ("id", person), ("folder", printable(os.path.realpath(person)))
        with self._db.write():
            held = [self._store.salted(*mark) for mark in marks if self._store.is_held_back(*mark)]
            if not held:
                raise InputError(f"{person!r} is not an id or a folder that is held back")
            self._db.run("DELETE FROM held_back WHERE hash = ?", held[0])
            self._store.audit.add("release", f"{person}: {reason}")

    def finish(self) -> None:
        """Wipe the files of committed expungements. After a crash, the next opening does it."""
        pending = self._db.rows("SELECT key, pending FROM expungements WHERE pending IS NOT NULL")
        if not pending:
            return
        self._store.clear_abandoned_import()
        with self._db.write():
            for _, work in pending:
                self._wipe(**json.loads(work))
            self._set_pending(to_json(_NOTHING), pending[-1]["key"])
        self._db.scrub()
        self._set_pending(None, pending[-1]["key"])

    def _set_pending(self, work: str | None, last: int) -> None:
        """An expungement that another program has made meanwhile keeps its work."""
        self._db.run(
            "UPDATE expungements SET pending = ? WHERE pending IS NOT NULL AND key <= ?", work, last
        )

    def _erase(self, subject: Subject, receipt: Receipt) -> Receipt:
        eraser = Eraser(self._store, subject)
        eraser.erase()
        copies = tuple(Copy(one["time"], one["kind"], one["path"]) for one in eraser.copies())
        receipt = replace(receipt, photos=len(subject.photos), runs=len(eraser.runs), copies=copies)
        eraser.scrub_copies()
        for key, text in self._db.rows("SELECT key, receipt FROM expungements"):
            earlier = _scrubbed(from_json(Receipt, text), eraser)
            self._db.update("expungements", key, {"receipt": to_json(earlier)})
        kept = _scrubbed(receipt, eraser)
        for digest in receipt.hashes:
            self._db.run("INSERT OR IGNORE INTO held_back VALUES (?)", bytes.fromhex(digest))
        for added in self._identity.all():  # its calibration averaged faces of the gallery
            self._identity.set_calibration(added, None)
        work = {
            "photos": [photo["key"] for photo in subject.photos],
            "originals": sorted(subject.hashes),
        }
        self._db.insert("expungements", receipt=to_json(kept), pending=to_json(work))
        self._store.log_model_change(
            "expunge", f"receipt {kept.id}: {kept.photos} photos; {kept.reason}"
        )
        return receipt

    def _wipe(self, photos: list[int], originals: list[str]) -> None:
        store = self._store
        for digest in originals:
            store.originals.discard(digest)
        current = [
            store.templates(main_model()),
            *map(self._identity.files, self._identity.all()),
        ]
        # Rows past the last photo were written by an import that died before its commit.
        beyond = store.photos.last_key() + 1
        store.thumbnails.wipe(photos, beyond=beyond)
        for files in current:
            files.wipe(photos, beyond=beyond)
        in_use = {files.rows.path.parent for files in current}
        for folder in (
            store.ensembles,
            *store.folder.glob("templates/*"),
            *store.folder.glob(f"{SCRATCH}*"),
        ):
            if folder.exists() and folder not in in_use:
                shutil.rmtree(folder)


def _scrubbed(receipt: Receipt, eraser: Eraser) -> Receipt:
    copies = tuple(replace(one, path=eraser.scrub(one.path)) for one in receipt.copies)
    return replace(receipt, reason=eraser.scrub(receipt.reason), copies=copies)
