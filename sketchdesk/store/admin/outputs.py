"""Files that leave the workspace. Each is noted, so that an expungement's receipt can list it."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from sketchdesk.core.errors import InputError
from sketchdesk.core.files import FileKind, is_same_file, partial_name, printable, replacing
from sketchdesk.core.gallery.receipts import Copy
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.audit import AuditLog, now
from sketchdesk.store.database import Database
from sketchdesk.store.guard import Guard
from sketchdesk.store.scratch import scratch_folder

_HASH_BYTES = 8


@dataclass(frozen=True)
class Contents:
    """Whom a file may hold."""

    runs: Sequence[int] = ()
    """Everyone in these stored runs."""
    gallery: bool = False
    """Anyone who has been imported so far."""
    photos: Collection[str] = ()
    """SHA-256s of pictures that no stored run names, as after a search of a folder."""
    ids: Collection[str] = ()
    """Likewise, people's ids."""
    case: int | None = None
    """The key of the case in whose log it is noted, if it names no run."""


class Outputs:
    def __init__(self, db: Database, audit: AuditLog, salted: Callable[[str, str], bytes]) -> None:
        self._db, self._audit, self._salted = db, audit, salted

    def check(self, path: Path, kind: FileKind) -> None:
        """Call before slow work. `write` checks again."""
        # Not by name: some file systems ignore letter case.
        if any(is_same_file(parent, self._db.path.parent) for parent in path.resolve().parents):
            raise InputError("choose a place outside the workspace's own folder")
        for key, table in self._db.rows("SELECT key, request ->> 'table' FROM imports"):
            if table and is_same_file(path, table):
                raise InputError(
                    f"{printable(path)} is the table of import {key}: choose another name"
                )
        kind.check_place(path)

    @contextmanager
    def write(
        self, path: Path, kind: FileKind, contents: Contents, guard: Guard | None = None
    ) -> Iterator[BinaryIO]:
        """A private file that appears whole or not at all. Pass the guard of any earlier reads."""
        self.check(path, kind)
        guard, partial, noted = guard or Guard(self._db), partial_name(path), None
        try:
            with (
                scratch_folder(self._db.path.parent, outside=partial),
                replacing(path, partial) as file,
            ):
                try:
                    yield file
                finally:  # an expungement takes files away, so it is the likely cause of a failure
                    guard.check()
                file.flush()
                kind.check_place(path)
                # Noted first: after a crash, a needless entry does less harm than an unlisted file.
                with guard.write():
                    noted = self.note(path, kind.name, contents)
        except OSError:
            if noted:
                with self._db.write():
                    self._db.run("DELETE FROM copies WHERE key = ?", noted)
                    self._log("export failed", kind.name, path, contents)
            raise

    def note(self, path: Path, kind: str, contents: Contents) -> int:
        with self._db.write():
            self._log("backup" if kind == "backup" else "export", kind, path, contents)
            last_photo = self._db.value("SELECT coalesce(max(key), 0) FROM photos")
            return self._db.insert(
                "copies",
                time=now().isoformat(),
                kind=kind,
                path=printable(path.absolute()),
                runs=to_json(list(contents.runs)),
                last_photo=last_photo if contents.gallery else None,
                hashes=b"".join(self._hashes(contents)),
            )

    def holding(self, person: Contents, first_photo: int | None) -> list[Copy]:
        """The files that may hold any of these runs, pictures or ids, or this photo."""
        runs, hashes = set(person.runs), self._hashes(person)
        return [
            Copy(row["time"], row["kind"], row["path"])
            for row in self._db.stream("SELECT * FROM copies")
            if runs.intersection(json.loads(row["runs"]))
            or (first_photo and (row["last_photo"] or 0) >= first_photo)
            or any(one in row["hashes"] for one in hashes)
        ]

    def _hashes(self, contents: Contents) -> list[bytes]:
        hashes = [self._salted("photo", digest) for digest in contents.photos]
        hashes += [self._salted("id", person) for person in contents.ids]
        return [one[:_HASH_BYTES] for one in hashes]

    def _log(self, action: str, kind: str, path: Path, contents: Contents) -> None:
        text = f"{kind}: {printable(path.absolute())}"
        for run in contents.runs:
            self._audit.add(action, f"run {run} as {text}", run=run)
        if not contents.runs:
            self._audit.add(action, text, case=contents.case)
