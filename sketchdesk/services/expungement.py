"""Erasing a person for good, and holding them back from later imports."""

import json
import secrets
import shutil
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable, replacing
from sketchdesk.core.plain import from_json, to_json
from sketchdesk.matching.builtin import CODE, TEMPLATE_BYTES, builtin_model
from sketchdesk.services.identity_models import IdentityModels
from sketchdesk.store.audit import now, os_user
from sketchdesk.store.erasure import Eraser
from sketchdesk.store.folder import Store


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
    person: str | None = None
    """This and the next are only on the receipt that `expunge` returns; the workspace forgets them."""
    linked_files: tuple[str, ...] = ()

    def in_words(self) -> list[str]:
        lines = [
            f"Receipt {self.id}: expunged{f' {self.person}' if self.person else ''} on {self.time.isoformat()}, by {self.user}.",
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
        text = path.read_text(encoding="utf-8-sig")
        parts = [text] if "\n{" not in text else text.strip().splitlines()
        receipts = [from_json(Receipt, part) for part in parts]
        if all(
            isinstance(one.salt, str) and all(map(bytes.fromhex, one.hashes)) for one in receipts
        ):
            return receipts
    except (ValueError, TypeError, KeyError, RecursionError):
        pass
    raise InputError(f"{printable(path)} is not an expungement receipt")


class Expungement:
    def __init__(self, store: Store, identity: IdentityModels) -> None:
        self._store, self._db, self._identity = store, store.db, identity

    def expunge(self, person: str, reason: str) -> Receipt:
        if not reason.strip():
            raise InputError("an expungement needs a reason, such as the court order's number")
        with self._db.write():
            # Their photos may also lie in imports that were undone.
            keys = self._db.column("SELECT key FROM people WHERE former_id = ?", person)
            if not keys or self._store.people.key_if_known(person):
                keys.append(self._store.people.key_of(person))
            eraser = Eraser(self._store, keys)
            hashes = tuple(self._store.salted(*mark).hex() for mark in _marks(eraser))
            salt = self._db.setting("salt") or ""
            receipt = Receipt(
                secrets.token_hex(8), now(), os_user(), reason.strip(), 0, 0, (), salt, hashes
            )
            receipt = self._erase(eraser, receipt)
        self.finish()
        linked = tuple(photo["source"] for photo in eraser.photos if photo["linked"])
        return replace(receipt, person=person, linked_files=linked)

    def apply(self, receipts: Iterable[Receipt]) -> int:
        """Repeat expungements that this workspace has not seen. Returns how many there were."""
        known = {receipt.id for receipt in self.receipts()}
        fresh = {one.id: one for one in receipts if one.id not in known}.values()
        if any(receipt.salt != self._db.setting("salt") for receipt in fresh):
            raise InputError("those expungements were made in a different workspace")
        for receipt in fresh:
            with self._db.write():
                self._erase(
                    self._eraser_for(receipt), replace(receipt, person=None, linked_files=())
                )
        self.finish()
        return len(fresh)

    def receipts(self) -> list[Receipt]:
        return [
            from_json(Receipt, text) for text in self._db.column("SELECT receipt FROM expungements")
        ]

    def save_receipts(self, receipts: Iterable[Receipt], path: str | Path) -> None:
        """As JSON, which `restore` reads; or in words, to a .txt file."""
        self._store.check_outside(Path(path))
        in_words = Path(path).suffix.lower() == ".txt"
        with replacing(Path(path)) as file:
            for receipt in receipts:
                lines = receipt.in_words() if in_words else [to_json(receipt)]
                file.writelines(f"{line}\n".encode() for line in lines)

    def release(self, person: str, reason: str) -> None:
        """Let an id be imported again, as after a new arrest. The old photos stay held back."""
        with self._db.write():
            if not self._store.is_held_back("id", person):
                raise InputError(f"the id {person!r} is not held back")
            self._db.run("DELETE FROM held_back WHERE hash = ?", self._store.salted("id", person))
            self._store.audit.add("release", f"{person}: {reason}")

    def finish(self) -> None:
        """Wipe the files of committed expungements. After a crash, the next opening does it."""
        pending = self._db.rows("SELECT key, pending FROM expungements WHERE pending IS NOT NULL")
        if not pending:
            return
        with self._db.write():
            for _, work in pending:
                self._wipe(**json.loads(work))
            self._db.run(
                "UPDATE expungements SET pending = ? WHERE pending IS NOT NULL", to_json(_NOTHING)
            )
        self._db.scrub()
        self._db.run("UPDATE expungements SET pending = NULL WHERE key <= ?", pending[-1]["key"])

    def _erase(self, eraser: Eraser, receipt: Receipt) -> Receipt:
        eraser.erase()
        copies = tuple(Copy(one["time"], one["kind"], one["path"]) for one in eraser.copies())
        receipt = replace(receipt, photos=len(eraser.photos), runs=len(eraser.runs), copies=copies)
        eraser.scrub_copies()
        kept = replace(
            receipt,
            reason=eraser.scrub(receipt.reason),
            copies=tuple(replace(one, path=eraser.scrub(one.path)) for one in copies),
        )
        for digest in receipt.hashes:
            self._db.run("INSERT OR IGNORE INTO held_back VALUES (?)", bytes.fromhex(digest))
        for added in self._identity.all():  # its calibration averaged faces of the gallery
            self._identity.set_calibration(added, None)
        work = {
            "photos": [photo["key"] for photo in eraser.photos],
            "originals": sorted(eraser.hashes),
        }
        self._db.insert("expungements", receipt=to_json(kept), pending=to_json(work))
        self._store.log_model_change(
            "expunge", f"receipt {kept.id}: {kept.photos} photos; {kept.reason}"
        )
        return receipt

    def _eraser_for(self, receipt: Receipt) -> Eraser:
        wanted = set(map(bytes.fromhex, receipt.hashes))

        def is_listed(kind: str, value: str | None) -> bool:
            return value is not None and self._store.salted(kind, value, receipt.salt) in wanted

        photos = {
            key: person
            for key, person, digest in self._db.stream(
                "SELECT key, person, sha256 FROM photos WHERE sha256 IS NOT NULL"
            )
            if is_listed("photo", digest.hex())
        }
        people = {
            key
            for key, given_id, folder in self._db.stream("SELECT key, given_id, folder FROM people")
            if is_listed("id", given_id) or is_listed("folder", folder)
        }
        own = "SELECT key FROM photos WHERE person = ?"
        people |= {
            person
            for person in photos.values()
            if all(key in photos for key in self._db.column(own, person))
        }
        return Eraser(self._store, people, photos)

    def _wipe(self, photos: list[int], originals: list[str]) -> None:
        store = self._store
        store.clear_abandoned_import()
        for digest in originals:
            store.originals.discard(digest)
        current = [
            store.templates(builtin_model(), TEMPLATE_BYTES, CODE),
            *map(self._identity.files, self._identity.all()),
        ]
        # Rows past the last photo were written by an import that died before its commit.
        beyond = store.photos.last_key() + 1
        for file in (
            store.thumbnails,
            *(file for files in current for file in (files.rows, files.codes)),
        ):
            file.write(
                {key: b"" for key in (*photos, *range(beyond, len(file))) if key < len(file)}
            )
        in_use = {files.rows.path.parent for files in current}
        for folder in (
            store.ensembles,
            *store.folder.glob("templates/*"),
            *store.folder.glob(".scratch*"),
        ):
            if folder.exists() and folder not in in_use:
                shutil.rmtree(folder)


_NOTHING: dict[str, list[str]] = {"photos": [], "originals": []}


def _marks(eraser: Eraser) -> Iterator[tuple[str, str]]:
    """An id that came from a file's name is not held back: the next 001.jpg is someone else."""
    yield from (("photo", digest) for digest in sorted(eraser.hashes))
    for row in eraser.people:
        typed = row["id"] if "id" in row["edited"].split() else None
        marks = (("id", row["given_id"]), ("id", typed), ("folder", row["folder"]))
        yield from ((kind, value) for kind, value in marks if value)
