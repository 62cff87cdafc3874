"""Take a person out of every table, inside one write transaction."""

from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import PureWindowsPath

import msgspec

from sketchdesk.core.gallery.identity import words_of
from sketchdesk.core.gallery.receipts import Erasure, Mention
from sketchdesk.core.serialisation import to_json
from sketchdesk.core.words import counted
from sketchdesk.store.admin.mentions import Mentions, file_name
from sketchdesk.store.admin.outputs import Contents
from sketchdesk.store.admin.redaction import Redactor
from sketchdesk.store.admin.sifting import rows_holding
from sketchdesk.store.casework.erasure import SEAL_ACTIONS, erase_casework, rewrite_texts
from sketchdesk.store.database import LISTED, Row
from sketchdesk.store.folder import Store
from sketchdesk.store.gallery import holdings
from sketchdesk.store.gallery.holdings import Holdings
from sketchdesk.store.gallery.people import details_of
from sketchdesk.store.gallery.summary import settle

_SEALS = (*SEAL_ACTIONS, "finish composite", "erase entries")
"""These entries name nobody in the gallery, and `verify` needs their texts."""
_SHORTEST_FILE_NAME = 7
"""Without its suffix. DSC9911 is one photo's; a, 001 and mug01 are in every folder."""


class Eraser:
    def __init__(self, store: Store, person: Holdings, is_chosen: Callable[[Mention], bool]):
        self._store, self._db, self._person = store, store.db, person
        self._photos = [row["key"] for row in person.photos]
        self.redactor = Redactor(self._mentions(), is_chosen)

    def erase(self) -> Erasure:
        store, person, redactor = self._store, self._person, self.redactor
        with ThreadPoolExecutor(1) as beside:
            # That thread sees the runs as they were before this transaction, which only takes away.
            naming = beside.submit(store.runs.whose_record, self._may_be_in_run)
            runs = erase_casework(store, person.people, self._photos, person.pictures)
            holdings.erase(self._db, person.people, self._photos)
            self._redact_imports()
            kept = self._redact_other_people()
        mentioned = rewrite_texts(store, redactor.prose, redactor.of_others, naming.result())
        store.composites.erase(self._photos)
        store.composites.rewrite_texts(partial(redactor.prose, "the details of a composite"))
        pairs = self._erase_training_pairs()
        exported = Contents([*runs, *mentioned], photos=person.pictures, ids=person.ids)
        copies = store.outputs.holding(exported, min(self._photos, default=None))
        for key, path in self._db.rows("SELECT key, path FROM copies"):
            if (new := redactor.path("the name of an exported file", path)) != path:
                self._db.update("copies", key, {"path": new})
        self._redact_audit_log()
        kept += [f"the same picture under the id {other}" for _, other in person.shared]
        if unknown := len(list(store.originals.aside.glob("*"))):
            kept.append(f"{counted(unknown, 'unknown picture')} in {store.originals.aside}")
        return Erasure(
            ids=tuple(sorted(person.ids)),
            names=tuple(sorted(person.names)),
            photos=tuple(row["path"] for row in person.photos),
            doubted_photos=tuple(
                row["path"]
                for row in person.photos
                if row["sha256"].hex() in person.strangers_pictures
            ),
            runs=len(runs),
            training_pairs=pairs,
            certain=tuple(redactor.removed),
            doubtful=tuple(redactor.left),
            kept=tuple(dict.fromkeys(kept)),
            copies=tuple(copies),
            linked_files=tuple(
                row["source"]
                for row in person.photos
                if row["linked"] and row["sha256"].hex() in person.pictures
            ),
        )

    def _mentions(self) -> Mentions:
        person = self._person
        own = [row for row in person.photos if row["sha256"].hex() in person.pictures]
        paths = {
            row["path"]
            for row in own
            if len(PureWindowsPath(row["path"]).stem) >= _SHORTEST_FILE_NAME
        }
        paths -= set(
            self._db.column(
                f"SELECT path FROM photos WHERE path IN {LISTED} AND key NOT IN {LISTED}",
                *map(to_json, (sorted(paths), self._photos)),
            )
        )
        return Mentions(
            names=person.names,
            doubtful_names=person.doubtful_names,
            ids=person.ids | person.booking_numbers,
            exact={*person.pictures, *paths, *filter(None, (row["source"] for row in own))},
            is_shared=self._is_someone_elses,
        )

    def _is_someone_elses(self, term: str) -> bool:
        """Whether another person has this id or booking number, or all the words of this name."""
        people, wanted = self._store.people, set(words_of(term))
        others = [key for key in people.find(term) if key not in self._person.people]
        for row in people.rows(others).values():
            details = details_of(row)
            names: tuple[str, ...] = (details.name or "", *details.aliases)
            if not any(map(str.isdigit, term)):
                names += (row["id"],)
            if row["id"] == term or any(wanted <= set(words_of(name)) for name in names):
                return True
        return bool(
            self._db.row(
                "SELECT 1 FROM photos WHERE booking_number = ? COLLATE NOCASE "
                f"AND key NOT IN {LISTED} AND state = 'enrolled'",
                *(term, to_json(self._photos)),
            )
        )

    def _candidates(self, table: str, text: str, *, names_only: bool = False) -> list[Row]:
        """The rows whose `text` may hold a mention; or else a certain one of their name or id."""
        mentions = self.redactor.mentions
        fragments = mentions.certain_fragments if names_only else mentions.fragments
        test = mentions.may_be_certain_in if names_only else mentions.may_be_in
        return [row for row in rows_holding(self._db, table, text, fragments) if test(row[0])]

    def _may_be_in_run(self, record: str) -> bool:
        """Of the candidates, who are other people, only a certain mention counts."""
        mentions = self.redactor.mentions
        query = msgspec.json.decode(record, type=dict[str, msgspec.Raw]).get("query", b"")
        return mentions.may_be_in(str(query, "utf-8")) or mentions.may_be_certain_in(record)

    def _set(self, table: str, row: Row, **values: str | None) -> None:
        for column, value in values.items():
            if value != row[column]:
                self._db.run(
                    f"UPDATE {table} SET {column} = ? WHERE rowid = ?", value, row["row_key"]
                )

    def _redact_imports(self) -> None:
        redactor = self.redactor
        files = {file_name(row["path"]).casefold() for row in self._person.photos}
        # A row of a table that brought no photo is known by its id, or by its file's name.
        rows = "SELECT rowid, path, reason FROM import_notes WHERE reason LIKE 'line %'"
        theirs = [
            rowid
            for rowid, path, reason in self._db.stream(f"{rows} AND photo IS NULL")
            if _names_row(reason, path, self._person.ids)
            or ("(id " not in reason and file_name(path).casefold() in files)
        ]
        self._db.run(f"DELETE FROM import_notes WHERE rowid IN {LISTED}", to_json(theirs))
        for row in self._candidates("import_notes", "path || ' ' || reason"):
            place = f"the report of import {row['import']}"
            redact = redactor.of_others if row["photo"] else redactor.path
            texts = {name: redact(place, row[name]) for name in ("path", "reason")}
            self._set("import_notes", row, **texts)
        for row in self._candidates("imports", "request"):
            self._set("imports", row, request=redactor.json(f"import {row['key']}", row["request"]))
        for row in self._candidates("import_changes", "change", names_only=True):
            change = redactor.json(f"import {row['import']}", row["change"], spare=("id",))
            self._set("import_changes", row, change=change)

    def _redact_other_people(self) -> list[str]:
        """Returns the mentions that must stay, since someone else is found by them."""
        redactor, kept = self.redactor, []

        def is_named_in(text: str | None) -> bool:
            return any(span.certain for span in redactor.mentions.spans(text or ""))

        for row in self._candidates("records", "facts", names_only=True):
            place = f"the details of {self._store.people.row(row['person'])['id']}"
            facts = redactor.json(place, row["facts"], spare=("name", "aliases"))
            self._set("records", row, facts=facts)
        for row in self._candidates("photos", "concat(source, ' ', path)", names_only=True):
            place = f"the file name of photo {row['key']}"
            self._set("photos", row, path=redactor.of_others(place, row["path"]))
            if row["source"] and not row["linked"]:
                self._set("photos", row, source=redactor.of_others(place, row["source"]))
            elif is_named_in(row["source"]):
                kept.append(f"the path of linked photo {row['key']}, which is someone else's")
        for row in self._candidates("people", "concat(id, ' ', folder)", names_only=True):
            if is_named_in(row["id"]) or is_named_in(row["folder"]):
                kept.append(f"the id or folder of {row['id']}, who is listed as another person")
        settle(self._db)
        return kept

    def _erase_training_pairs(self) -> int:
        theirs = [
            rowid
            for rowid, name, photo in self._db.rows(
                "SELECT rowid, person, photo FROM training_pairs"
            )
            if photo.hex() in self._person.pictures
            or self.redactor.prose("the name of a training pair", name) != name
        ]
        self._db.run(f"DELETE FROM training_pairs WHERE rowid IN {LISTED}", to_json(theirs))
        return len(theirs)

    def _redact_audit_log(self) -> None:
        """An entry can only be blanked whole, so what it says of others is logged again."""
        redactor, audit = self.redactor, self._store.audit
        entries = self._db.rows(
            f"SELECT * FROM audit WHERE (person IN {LISTED} OR photo IN {LISTED} "
            "OR coalesce(person, photo) IS NULL) AND text IS NOT NULL",
            *map(to_json, (self._person.people, self._photos)),
        )
        theirs = {row["number"] for row in entries if row["person"] or row["photo"]}
        # Nearly all of a large log is about single photos, and holds no other photo's path or hash.
        rows = self._candidates("audit", "text", names_only=True)
        rows = [row for row in rows if row["person"] or row["photo"]]
        rows += [row for row in entries if redactor.mentions.may_be_in(row["text"])]
        copies = []
        for row in rows:
            if row["number"] in theirs or row["action"] in _SEALS:
                continue
            if row["person"] or row["photo"]:
                redact = redactor.of_others
            else:
                redact = redactor.prose if row["case_key"] else redactor.path
            if (text := redact(f"entry {row['number']} of the log", row["text"])) != row["text"]:
                copies.append((row, text))
        audit.erase([*theirs, *(row["number"] for row, _ in copies)])
        for row, text in copies:
            audit.add(
                "redacted copy",
                f"entry {row['number']} ({row['action']}, {row['user']}, {row['time']}): {text}",
                case=row["case_key"],
                run=row["run"],
                person=row["person"],
                photo=row["photo"],
            )


def _names_row(reason: str, path: str, ids: Collection[str]) -> bool:
    return any(f" (id {one}): " in reason for one in ids) or ("(id " not in reason and path in ids)
