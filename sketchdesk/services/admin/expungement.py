"""Erasing a person for good, and holding them back from later imports."""

import os
import re
import secrets
import shutil
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from sketchdesk.core.errors import CancelledError, InputError, WorkspaceError, explain
from sketchdesk.core.files import FileKind, head_of, printable, replacing
from sketchdesk.core.gallery.receipts import Erasure, Mention, Receipt
from sketchdesk.core.serialisation import to_json
from sketchdesk.services.models.model_set import ModelSet
from sketchdesk.store.admin.erasure import Eraser
from sketchdesk.store.admin.identifiers import OwnerNow, find_identified, identifiers_of, separate
from sketchdesk.store.admin.receipts import (
    ReceiptTable,
    read_receipts,
    update_ledger,
    write_receipts,
)
from sketchdesk.store.admin.redaction import Redactor
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.holdings import Holdings, holdings_of, keys_named
from sketchdesk.store.scratch import SCRATCH

_AS_JSON = FileKind.starting_with("receipt", '{"id": ')
_IN_WORDS = FileKind("receipt", lambda path: bool(re.match(b"Receipt .*: expunged", head_of(path))))


class Expungement:
    def __init__(self, store: Store, models: ModelSet) -> None:
        self._store, self._db, self._models = store, store.db, models
        self._table = ReceiptTable(store.db)

    def preview(self, person: str) -> Erasure:
        """What `expunge` would erase and leave. It is worked out by erasing, and rolling back."""
        with suppress(CancelledError), self._db.write():
            erasure = Eraser(self._store, self._holdings(person), lambda _: False).erase()
            raise CancelledError
        return erasure

    def expunge(self, person: str, reason: str, mentions: Collection[Mention] = ()) -> Receipt:
        """`mentions` are those of the preview's doubtful ones that mean this person."""
        if not reason.strip():
            raise InputError("an expungement needs a reason, such as the court order's number")
        with self._db.write():
            holdings = self._holdings(person)
            identifiers = [
                *identifiers_of(holdings),
                *(("mention", to_json(one)) for one in mentions),
            ]
            hashes = tuple(self._store.salted(*identifier).hex() for identifier in identifiers)
            facts = secrets.token_hex(8), now(), os_user(), reason.strip()
            receipt = Receipt(*facts, 0, 0, (), self._db.setting("salt") or "", hashes)
            receipt = self._erase(holdings, receipt.checked())
        return replace(receipt, person=person, unfinished=self.finish())

    def repeat(self, receipts: Iterable[Receipt], owner_now: OwnerNow) -> int:
        """Repeat expungements that this workspace has not seen. Returns how many there were."""
        fresh: dict[str, Receipt] = {}
        for receipt in receipts:
            fresh.setdefault(receipt.id, replace(receipt, person=None, unfinished=None))
        for receipt in self.receipts():
            fresh.pop(receipt.id, None)
        if any(receipt.salt != self._db.setting("salt") for receipt in fresh.values()):
            raise InputError("those expungements were made in a different workspace")
        wanted = {digest for receipt in fresh.values() for digest in receipt.hashes}
        found = find_identified(self._store, wanted) if wanted else {}
        for receipt in sorted(fresh.values(), key=lambda one: one.time):
            identified = defaultdict(set)
            for kind, thing in (one for digest in receipt.hashes for one in found[digest]):
                identified[kind].add(thing)
            with self._db.write():
                self._erase(separate(self._store, identified, owner_now), receipt)
        if cause := self.finish():
            raise WorkspaceError(cause)
        return len(fresh)

    def receipts(self) -> list[Receipt]:
        return list(self._table.all().values())

    def check_receipt_place(self, path: str | Path) -> None:
        self._store.outputs.check(Path(path), _IN_WORDS if _is_text(path) else _AS_JSON)
        if Path(path).exists() and not _is_text(path):
            read_receipts(Path(path))

    def save_receipts(self, receipts: Sequence[Receipt], path: str | Path) -> None:
        """As JSON Lines, which `restore` reads; or in words, to a .txt file.

        The receipts that the file already holds stay.
        """
        self.check_receipt_place(path := Path(path))
        if not _is_text(path):
            earlier = read_receipts(path) if path.exists() else []
            write_receipts(path, {one.id: one for one in (*receipts, *earlier)}.values())
            return
        text = path.read_bytes() if path.exists() else b""
        with replacing(path) as file:
            file.write(text)
            for receipt in (one for one in receipts if one.id.encode() not in text):
                file.write("\n".join([*receipt.in_words(), "\n"]).encode(errors="backslashreplace"))

    def release(self, person: str, reason: str) -> None:
        """Let an id or a folder be imported again. The old photos stay held back."""
        if not reason.strip():
            raise InputError("a release needs a reason, such as a new arrest")
        identifiers = ("id", person), ("folder", printable(os.path.realpath(person)))
        with self._db.write():
            held = [
                self._store.salted(*identifier)
                for identifier in identifiers
                if self._store.is_held_back(*identifier)
            ]
            if not held:
                raise InputError(f"{person!r} is not an id or a folder that is held back")
            self._table.release(held[0])
            self._store.audit.add("release", f"{person}: {reason}")

    def finish(self) -> str | None:
        """Wipe the files of committed expungements. Returns what prevented that, if anything.

        The next opening of the workspace tries again, and meanwhile work can go on.
        """
        if self._store.expungements():
            update_ledger(self._db)
        last, photos, originals = self._table.pending()
        if not last:
            return None
        try:
            self._store.clear_abandoned_import()
            with self._db.write():
                failures = self._wipe(photos, originals)
                if not failures:
                    self._table.files_wiped(last)
            self._db.scrub()
            if not failures:
                self._table.finished(last)
        except (OSError, WorkspaceError) as error:
            return explain(error)
        return failures[0] if failures else None

    def _holdings(self, person: str) -> Holdings:
        return holdings_of(self._db, keys_named(self._db, person))

    def _erase(self, person: Holdings, receipt: Receipt) -> Receipt:
        store, hashes = self._store, set(receipt.hashes)
        eraser = Eraser(
            store, person, lambda one: store.salted("mention", to_json(one)).hex() in hashes
        )
        erasure = eraser.erase()
        receipt = replace(
            receipt,
            photos=len(person.photos),
            runs=erasure.runs,
            copies=erasure.copies,
            left=(*(one.in_words() for one in erasure.doubtful), *erasure.kept),
            linked_files=erasure.linked_files,
        )
        # Any part of their name in the reason for their own expungement means them.
        own = Redactor(eraser.redactor.mentions, lambda _: True)
        places = (*dict.fromkeys(one.place for one in erasure.doubtful), *erasure.kept)
        kept = _redacted(replace(receipt, left=places, linked_files=()), partial(own.path, ""))
        for key, earlier in self._table.all().items():
            if (new := _redacted(earlier, partial(own.of_others, ""))) != earlier:
                self._table.rewrite(key, new)
        self._models.forget_faces()
        pictures = sorted(
            person.pictures.union(store.unnamed(row["sha256"].hex() for row in person.photos))
        )
        self._table.add(kept, [row["key"] for row in person.photos], pictures)
        store.log_model_change("expunge", f"receipt {kept.id}: {kept.photos} photos; {kept.reason}")
        return receipt

    def _wipe(self, photos: list[int], originals: list[str]) -> list[str]:
        """As much as can be: Windows deletes no file that another program has open."""
        store = self._store
        store.close_files()
        # Rows past the last photo were written by an import that died before its commit.
        beyond, current = store.photos.last_key() + 1, self._models.template_files()
        in_use = {files.rows.path.parent for files in current}
        folders = (
            store.ensembles,
            *store.folder.glob("templates/*"),
            *store.folder.glob(f"{SCRATCH}*"),
        )
        failures = []
        for step in (
            *(partial(store.originals.discard, digest) for digest in originals),
            partial(store.thumbnails.wipe, photos, beyond=beyond),
            *(partial(files.wipe, photos, beyond=beyond) for files in current),
            *(partial(shutil.rmtree, one) for one in folders if one.exists() and one not in in_use),
        ):
            try:
                step()
            except OSError as error:
                failures.append(explain(error))
        return failures


def _is_text(path: str | Path) -> bool:
    return Path(path).suffix.lower() == ".txt"


def _redacted(receipt: Receipt, redact: Callable[[str], str]) -> Receipt:
    copies = tuple(replace(one, path=redact(one.path)) for one in receipt.copies)
    left = tuple(map(redact, receipt.left))
    return replace(receipt, reason=redact(receipt.reason), copies=copies, left=left)
