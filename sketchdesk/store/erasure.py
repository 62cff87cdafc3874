"""Take a person out of every table. `Eraser.erase` runs inside one write transaction."""

import json

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.admin.mentions import Mentions, file_name, ids_of
from sketchdesk.store.admin.subjects import Subject
from sketchdesk.store.casework.erasure import SEAL_ACTIONS, erase_casework, rewrite_texts
from sketchdesk.store.database import LISTED, Row
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery.holdings import erase

# These entries never name anyone in the gallery, and the log's own checks need them.
_SEALS = ("erase entries", *SEAL_ACTIONS)


class Eraser:
    def __init__(self, store: Store, subject: Subject) -> None:
        self._store, self._db, self._hashes = store, store.db, subject.hashes
        self._people = [row["key"] for row in subject.people]
        self._photos = [row["key"] for row in subject.photos]
        self._ids = ids_of(subject.people)
        self._files = {file_name(row["path"]).casefold() for row in subject.photos}
        mentions = Mentions(subject.people, subject.photos, subject.other_names())
        self._is_named_in, self.scrub = mentions.found_in, mentions.scrub
        self.runs: list[int] = []

    def erase(self) -> None:
        self.runs = erase_casework(self._store, self._people, self._photos, self._hashes)
        rewrite_texts(self._store, lambda _, text: self.scrub(text), lambda _: True)
        self._erase_imports()
        self._erase_training_pairs()
        self._erase_audit_texts()
        erase(self._db, self._people, self._photos)

    def copies(self) -> list[Row]:
        """The exports and backups known to hold the person. Call after `erase`."""
        first_photo, runs = min(self._photos, default=None), set(self.runs)
        return [
            copy
            for copy in self._db.rows("SELECT rowid, * FROM copies")
            if runs.intersection(json.loads(copy["runs"]))
            or (first_photo and (copy["last_photo"] or 0) >= first_photo)
        ]

    def scrub_copies(self) -> None:
        for rowid, path in self._db.rows("SELECT rowid, path FROM copies"):
            if self._is_named_in(path):
                self._db.run("UPDATE copies SET path = ? WHERE rowid = ?", self.scrub(path), rowid)

    def _erase_imports(self) -> None:
        people, photos = to_json(self._people), to_json(self._photos)
        self._db.run(
            f"DELETE FROM import_changes WHERE person IN {LISTED} OR photo IN {LISTED}",
            people,
            photos,
        )
        self._db.run(f"DELETE FROM import_notes WHERE photo IN {LISTED}", photos)
        notes = self._db.stream("SELECT rowid, path, reason FROM import_notes WHERE photo IS NULL")
        named = [rowid for rowid, path, reason in notes if self._is_own_note(path, reason)]
        self._db.run(f"DELETE FROM import_notes WHERE rowid IN {LISTED}", to_json(named))
        for key, request in self._db.rows("SELECT key, request FROM imports"):
            values = json.loads(request)
            values["sources"] = [self.scrub(source) for source in values["sources"]]
            values["table"] = values["table"] and self.scrub(values["table"])
            self._db.update("imports", key, {"request": to_json(values)})

    def _is_own_note(self, path: str, reason: str) -> bool:
        """A table's row is known by its id, or by its file as the table spells it."""
        is_row = reason.startswith("line ")
        is_by_id = path in self._ids or any(f" (id {one}): " in reason for one in self._ids)
        return self._is_named_in(f"{path} {reason}") or (
            is_row and (is_by_id or file_name(path).casefold() in self._files)
        )

    def _erase_training_pairs(self) -> None:
        for rowid, person, photo in self._db.rows(
            "SELECT rowid, person, photo FROM training_pairs"
        ):
            if photo.hex() in self._hashes or person in self._ids or self._is_named_in(person):
                self._db.run("DELETE FROM training_pairs WHERE rowid = ?", rowid)

    def _erase_audit_texts(self) -> None:
        rows = self._db.rows(
            "SELECT number, text, coalesce(person, photo) FROM audit WHERE text IS NOT NULL "
            f"AND (person IN {LISTED} OR photo IN {LISTED} "
            f"OR (person IS NULL AND photo IS NULL AND action NOT IN {LISTED}))",
            *map(to_json, (self._people, self._photos, _SEALS)),
        )
        self._store.audit.erase(
            number for number, text, is_theirs in rows if is_theirs or self._is_named_in(text)
        )
