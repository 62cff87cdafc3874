"""The imports, their notes, and taking one back."""

import json
from collections.abc import Iterable, Iterator

from sketchdesk.core.errors import InputError
from sketchdesk.core.notes import Note
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.database import LISTED, Database, Row
from sketchdesk.store.gallery.changes import Recorder, RowChange
from sketchdesk.store.gallery.people import PeopleTable
from sketchdesk.store.gallery.summary import settle


class ImportTable:
    def __init__(self, db: Database) -> None:
        self._db, self._people = db, PeopleTable(db)

    def all(self) -> list[Row]:
        return self._db.rows("SELECT * FROM imports ORDER BY key DESC")

    def row(self, key: int) -> Row:
        if (row := self._db.row("SELECT * FROM imports WHERE key = ?", key)) is None:
            raise InputError(f"there is no import {key}")
        return row

    def begin(self, request: str, time: str) -> int:
        """An unfinished import of the same request goes on."""
        key: int | None = self._db.value(
            "SELECT key FROM imports WHERE state = 'unfinished' AND request = ?", request
        )
        if not key:
            return self._db.insert("imports", time=time, request=request, state="unfinished")
        # Every file is met again, so only what it enrolled and updated is carried over.
        self._db.run("DELETE FROM import_notes WHERE import = ?", key)
        self._db.update("imports", key, {"duplicates": 0})
        return key

    def count(self, key: int, *, enrolled: int, duplicates: int, updated: int) -> None:
        self._db.run(
            "UPDATE imports SET enrolled = enrolled + ?, duplicates = duplicates + ?, "
            "updated = updated + ? WHERE key = ?",
            *(enrolled, duplicates, updated, key),
        )

    def finish(self, key: int) -> None:
        self._db.update("imports", key, {"state": "finished"})

    def add_note(self, key: int, outcome: str, note: Note, photo: int | None = None) -> None:
        values = key, outcome, note.path, note.reason, photo
        self._db.run("INSERT INTO import_notes VALUES (?, ?, ?, ?, ?)", *values)

    def notes(self, key: int, *outcomes: str) -> tuple[Note, ...]:
        query = f"SELECT path, reason FROM import_notes WHERE import = ? AND outcome IN {LISTED}"
        return tuple(Note(*row) for row in self._db.rows(query, key, to_json(outcomes)))

    def account(self, key: int) -> Iterator[Row]:
        """The path, outcome, person and reason of every file and row."""
        return self._db.stream(
            "SELECT path, state, coalesce(id, former_id), '' FROM photos "
            "JOIN people ON people.key = person WHERE import = ?1 AND state != 'attention' "
            "UNION ALL SELECT path, outcome, '', reason FROM import_notes WHERE import = ?1",
            key,
        )

    def keep_changes(self, key: int, changes: Iterable[RowChange]) -> None:
        for change in changes:
            about = {"people": "person", "photos": "photo"}.get(change.table)
            keys = {"import": key} | ({about: change.key} if about else {})
            self._db.insert("import_changes", **keys, change=to_json(change))

    def undo(self, key: int) -> None:
        """Take back its photos, its rows and the ids that it gave. Call inside a transaction."""
        db = self._db
        if self.row(key)["state"] == "undone":
            raise InputError(f"import {key} is already undone")
        texts = db.column("SELECT change FROM import_changes WHERE import = ?", key)
        changes = [RowChange(**json.loads(text)) for text in texts]
        concerned = db.column(
            "SELECT filed FROM photos WHERE import = ?1 AND filed IS NOT NULL UNION "
            "SELECT person FROM records WHERE import = ?1 "
            "OR photo IN (SELECT key FROM photos WHERE import = ?1)",
            key,
        )
        concerned += [one.after["filed"] for one in changes if "filed" in one.after]
        Recorder(db).revert(changes)
        db.run("DELETE FROM import_changes WHERE import = ?", key)
        db.run("UPDATE records SET state = 'undone' WHERE import = ?", key)
        db.run(
            "UPDATE photos SET state = 'undone', stamp = NULL "
            "WHERE import = ? AND state != 'expunged'",
            key,
        )
        for change in changes:
            if given_id := change.after.get("given_id"):
                self._part_from_id(change.key, given_id)
        settle(db)
        self._retire(concerned)
        db.update("imports", key, {"state": "undone"})
        settle(db)

    def _part_from_id(self, person: int, given_id: str) -> None:
        """What later imports brought under an id does not stay with someone who has lost it."""
        mine = "claim = 'id:' || ?2 AND state != 'undone'"
        tables = {"photos": "filed", "records": "person"}
        found = (
            self._db.value(
                f"SELECT 1 FROM {table} WHERE {column} = ?1 AND {mine}", person, given_id
            )
            for table, column in tables.items()
        )
        if not self._people.key_with("given_id", given_id) and any(found):
            heir = self._people.add(given_id, given_id=given_id)
            for table, column in tables.items():
                query = f"UPDATE {table} SET {column} = ?3 WHERE {column} = ?1 AND {mine}"
                self._db.run(query, person, given_id, heir)

    def _retire(self, concerned: list[int]) -> None:
        """Free the ids of those of whom nothing is left."""
        retired = self._db.rows(
            f"SELECT * FROM people WHERE key IN {LISTED} AND id IS NOT NULL "
            "AND NOT EXISTS (SELECT 1 FROM photos WHERE filed = people.key AND state != 'undone') "
            "AND NOT EXISTS (SELECT 1 FROM records JOIN photos ON photos.key = photo "
            "WHERE records.person = people.key AND 'undone' NOT IN (records.state, photos.state))",
            to_json(concerned),
        )
        for row in retired:
            self._people.update(row, {"former_id": row["id"], "id": None})
        for row in retired:
            members = [one for one in self._people.merged_into(row["key"]) if one["id"]]
            query = "SELECT 1 FROM photos WHERE filed = ? AND state != 'undone' LIMIT 1"
            if heir := next((one for one in members if self._db.value(query, one["key"])), None):
                self._people.update(heir, {"joined": None})
                self._db.update("people", row["key"], {"joined": heir["key"]})
            else:
                for one in members:
                    self._people.update(one, {"former_id": one["id"], "id": None})
