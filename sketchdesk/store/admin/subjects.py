"""Whom an expungement concerns, and the salted hashes by which they are known afterwards."""

import json
import re
from collections.abc import Collection, Iterable

from sketchdesk.core.serialisation import to_json
from sketchdesk.store.admin.mentions import SHORTEST_TERM
from sketchdesk.store.database import LISTED, Row
from sketchdesk.store.folder import Store
from sketchdesk.store.people import details_of

_RENAMED = re.compile(r'; name: ("(?:[^"\\]|\\.)*") to ')
# A nickname alone is a word in other people's notes too.
_WHOLE_NAME = re.compile(r"\s*(?!no(?:t|ne)? )\S+ +\S", re.IGNORECASE)
_ALIAS = re.compile(r"alias|\ba\W?k\W?a\b|nickname|(?:maiden|former|other) ?name", re.IGNORECASE)


class Subject:
    """A person's rows, with those merged into them, and every copy of their photos."""

    def __init__(self, store: Store, people: Iterable[int], hashes: Iterable[str] = ()) -> None:
        self._store = store
        self.people = store.db.rows(
            f"SELECT * FROM people WHERE key IN {LISTED} OR merged_into IN {LISTED}",
            *[to_json(list(people))] * 2,
        )
        own = store.db.column(
            f"SELECT sha256 FROM photos WHERE person IN {LISTED}", to_json(_keys(self.people))
        )
        self.hashes = {*hashes, *(digest.hex() for digest in own)}
        # The same picture under another id shows this person all the same.
        self.photos = [row for one in sorted(self.hashes) for row in store.photos.with_hash(one)]

    def other_names(self) -> set[str]:
        """Their aliases, and the names that an import or an edit has since replaced."""
        db, keys = self._store.db, to_json(_keys(self.people))
        names = set(
            db.column(
                "SELECT json_extract(change, '$.before.name') FROM import_changes "
                f"WHERE person IN {LISTED}",
                keys,
            )
        )
        edits = db.column(
            f"SELECT text FROM audit WHERE action = 'edit' AND person IN {LISTED}", keys
        )
        names |= {json.loads(name) for text in edits for name in _RENAMED.findall(text or "")}
        for row in self.people:
            for header, text in details_of(row).extra.items():
                aliases = text.split(";") if _ALIAS.search(header) else ()
                names.update(filter(_WHOLE_NAME.match, aliases))
        return {name.strip() for name in names if name and len(name.strip()) >= SHORTEST_TERM}

    def marks(self) -> tuple[str, ...]:
        """An id from a file's name is not held back: the next 001.jpg is someone else."""
        marks = [("photo", digest) for digest in sorted(self.hashes)]
        for row in self.people:
            typed = (row["id"] or row["former_id"]) if "id" in row["edited"].split() else None
            marks += [("id", row["given_id"]), ("id", typed), ("folder", row["folder"])]
        return tuple(self._store.salted(*mark).hex() for mark in marks if mark[1])


def _keys(rows: Iterable[Row]) -> list[int]:
    return [row["key"] for row in rows]


def subject_named(store: Store, person: str) -> Subject:
    """With what undone imports left of them; but not of a stranger whose file had their name."""
    undone = "SELECT coalesce(merged_into, key) FROM people WHERE photos = 0 AND id IS NULL AND "
    keys = store.db.column(f"{undone} former_id = ?", person)
    if not keys or store.people.key_if_known(person):
        keys = [store.people.key_of(person)]
    known = Subject(store, keys)
    keys += store.db.column(
        f"{undone} (key IN {LISTED} OR given_id IN {LISTED} OR folder IN {LISTED})",
        to_json([photo["person"] for photo in known.photos]),
        *(to_json([row[name] for row in known.people]) for name in ("given_id", "folder")),
    )
    return Subject(store, keys)


def subject_marked(store: Store, marks: Collection[str], salt: str) -> Subject:
    """Whoever a receipt's hashes stand for in an older state of the workspace."""
    wanted, db = set(map(bytes.fromhex, marks)), store.db

    def is_listed(kind: str, value: str | None) -> bool:
        return value is not None and store.salted(kind, value, salt) in wanted

    held = db.stream(
        "SELECT lower(hex(sha256)) FROM photos WHERE sha256 IS NOT NULL "
        "UNION ALL SELECT lower(hex(photo)) FROM training_pairs"
    )
    hashes = {digest for (digest,) in held if is_listed("photo", digest)}
    hashes |= {digest for digest in store.probe_hashes() if is_listed("photo", digest)}
    people = {
        key
        for key, given_id, folder in db.stream("SELECT key, given_id, folder FROM people")
        if is_listed("id", given_id) or is_listed("folder", folder)
    }
    for owner in {photo["person"] for one in hashes for photo in store.photos.with_hash(one)}:
        row = store.people.row(owner)
        theirs = db.column("SELECT lower(hex(sha256)) FROM photos WHERE person = ?", owner)
        # Someone with an id of their own, which is not listed, only shares the picture.
        if not (row["id"] and row["given_id"]) and hashes.issuperset(theirs):
            people.add(owner)
    return Subject(store, people, hashes)
