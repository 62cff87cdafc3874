"""Take a person out of every table. `Eraser.erase` runs inside one write transaction."""

import json
import re
import sqlite3
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from sketchdesk.core.casework import Case, Review
from sketchdesk.core.plain import from_json, to_json
from sketchdesk.core.queries import Query, Tile
from sketchdesk.core.runs import REMOVED, Candidate, Run
from sketchdesk.store.database import LISTED
from sketchdesk.store.folder import Store
from sketchdesk.store.reviews import save_review
from sketchdesk.store.runs import unpack_keys

# Anything shorter would also blank unrelated numbers and words in other people's notes.
_SHORTEST_TERM = 4
_BLANK_PHOTO = dict.fromkeys(
    (
        "person",
        "reason",
        "sha256",
        "path",
        "source",
        "stamp",
        "claim",
        "points",
        "photo_date",
        "booking_number",
    )
)
# These entries never hold users' text, and the log's own checks need them.
_SEALS = ("search", "redact run", "erase entries", "expunge")


def _terms(people: list[sqlite3.Row], photos: list[sqlite3.Row]) -> Iterator[str]:
    """Patterns for how someone may be named in free text: by id, by name, or by a photo's file."""
    texts = [row[name] for row in people for name in ("id", "former_id", "given_id")]
    for photo in photos:
        texts += [photo["path"], photo["source"], photo["booking_number"], photo["sha256"].hex()]
        texts.append(
            PurePath(photo["path"]).name if PurePath(photo["path"]).stem in texts else None
        )
    yield from (re.escape(text) for text in texts if text and len(text) >= _SHORTEST_TERM)
    for name in filter(None, (row["name"] for row in people)):
        words = re.findall(r"[^\W_]+", name)
        orders = (words[turn:] + words[:turn] for turn in range(len(words)))
        yield from (r"[\W_]{1,3}".join(order) for order in orders)
        yield re.escape(name)


class Eraser:
    def __init__(self, store: Store, people: Iterable[int], photos: Iterable[int] = ()) -> None:
        self._store, self._db = store, store.db
        listed = to_json(list(people))
        self.people = self._db.rows(
            f"SELECT * FROM people WHERE key IN {LISTED} OR merged_into IN {LISTED}", listed, listed
        )
        self._people = [row["key"] for row in self.people]
        own = self._db.column(
            f"SELECT sha256 FROM photos WHERE person IN {LISTED} OR (key IN {LISTED} AND sha256 IS NOT NULL)",
            *(to_json(self._people), to_json(list(photos))),
        )
        self.hashes = {digest.hex() for digest in own}
        # The same picture under another id shows this person all the same.
        self.photos = [
            row for digest in sorted(self.hashes) for row in store.photos.with_hash(digest)
        ]
        self._photos = [row["key"] for row in self.photos]
        terms = sorted(set(_terms(self.people, self.photos)), key=len, reverse=True)
        self._mention = re.compile(
            rf"(?<![^\W_])(?:{'|'.join(terms) or '(?!)'})(?![^\W_])", re.IGNORECASE
        )
        self.runs: list[int] = []
        self.trainings: list[int] = []

    def scrub(self, text: str) -> str:
        return self._mention.sub(f"[{REMOVED}]", text)

    def erase(self) -> None:
        self._erase_runs()
        self._erase_casework()
        self._erase_imports()
        self._erase_training_pairs()
        self._erase_audit_texts()
        for key in self._photos:
            self._db.update("photos", key, {**_BLANK_PHOTO, "state": "expunged", "linked": False})
        for key in self._people:
            self._store.people.blank(key)

    def copies(self) -> list[sqlite3.Row]:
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
            if self._mention.search(path):
                self._db.run("UPDATE copies SET path = ? WHERE rowid = ?", self.scrub(path), rowid)

    def _erase_runs(self) -> None:
        people, photos = set(self._people), set(self._photos)
        for key, title, hashes, listed_photos, listed_people in self._db.rows(
            "SELECT key, title, hashes, photos, people FROM runs"
        ):
            ranked = zip(
                unpack_keys(listed_photos).tolist(),
                unpack_keys(listed_people).tolist(),
                strict=True,
            )
            ranks = {
                rank
                for rank, (photo, person) in enumerate(ranked, 1)
                if photo in photos or person in people
            }
            if ranks or self._mention.search(title) or not self.hashes.isdisjoint(hashes.split()):
                remaining = np.where(
                    np.isin(np.arange(1, len(listed_people) // 8 + 1), list(ranks)),
                    0,
                    unpack_keys(listed_people),
                )
                self._store.runs.redact(
                    self._redacted(self._store.runs.get(key), ranks), remaining.tolist()
                )
                self._drop_assessments(key, ranks)
                self.runs.append(key)

    def _redacted(self, run: Run, ranks: set[int]) -> Run:
        candidates = tuple(
            Candidate(one.rank, REMOVED, None, REMOVED, None, one.score, expunged=True)
            if one.rank in ranks
            else one
            for one in run.candidates
        )
        gone = [tile.name for tile in run.query.tiles if tile.sha256 in self.hashes]
        notes = tuple(self.scrub(note) for note in run.notes if not note.startswith(tuple(gone)))
        return replace(run, candidates=candidates, query=self._cleared(run.query), notes=notes)

    def _cleared(self, query: Query) -> Query:
        def cleared(tile: Tile) -> Tile:
            if tile.sha256 in self.hashes:
                return Tile(
                    REMOVED, "", weight=tile.weight, enabled=tile.enabled, unlike=tile.unlike
                )
            return replace(tile, name=self.scrub(tile.name))

        return replace(query, tiles=tuple(map(cleared, query.tiles)))

    def _drop_assessments(self, run: int, ranks: set[int]) -> None:
        for record in self._db.column("SELECT record FROM reviews WHERE run = ?", run):
            review = from_json(Review, record)
            kept = {rank: view for rank, view in review.assessments.items() if rank not in ranks}
            save_review(self._db, replace(review, assessments=kept))

    def _erase_casework(self) -> None:
        for record in self._db.column("SELECT record FROM reviews"):
            review = from_json(Review, record)
            views = {
                rank: replace(view, comment=self.scrub(view.comment))
                for rank, view in review.assessments.items()
            }
            if (
                scrubbed := replace(review, assessments=views, comment=self.scrub(review.comment))
            ) != review:
                save_review(self._db, scrubbed)
        for key, record in self._db.rows("SELECT key, record FROM cases"):
            case = from_json(Case, record)
            case = replace(
                case,
                offence=self.scrub(case.offence),
                purpose=self.scrub(case.purpose),
                notes=self.scrub(case.notes),
            )
            self._db.update("cases", key, {"record": to_json(case)})
        for rowid, name, query in self._db.rows("SELECT rowid, name, query FROM saved_queries"):
            new_name = name if self.scrub(name) == name else f"{self.scrub(name)} {rowid}"
            cleared = to_json(self._cleared(from_json(Query, query)))
            self._db.run(
                "UPDATE saved_queries SET name = ?, query = ? WHERE rowid = ?",
                new_name,
                cleared,
                rowid,
            )

    def _erase_imports(self) -> None:
        people, photos = to_json(self._people), to_json(self._photos)
        self._db.run(
            f"DELETE FROM import_changes WHERE person IN {LISTED} OR photo IN {LISTED}",
            people,
            photos,
        )
        self._db.run(f"DELETE FROM import_notes WHERE photo IN {LISTED}", photos)
        notes = self._db.rows("SELECT rowid, path || ' ' || reason FROM import_notes")
        named = [rowid for rowid, text in notes if self._mention.search(text)]
        self._db.run(f"DELETE FROM import_notes WHERE rowid IN {LISTED}", to_json(named))
        for key, request in self._db.rows("SELECT key, request FROM imports"):
            values = json.loads(request)
            values["sources"] = [self.scrub(source) for source in values["sources"]]
            self._db.update("imports", key, {"request": to_json(values)})

    def _erase_training_pairs(self) -> None:
        ids = {row[name] for row in self.people for name in ("id", "former_id", "given_id")}
        for rowid, training, person, photo in self._db.rows(
            "SELECT rowid, training, person, photo FROM training_pairs"
        ):
            if photo.hex() in self.hashes or person in ids or self._mention.search(person):
                self._db.run("DELETE FROM training_pairs WHERE rowid = ?", rowid)
                self.trainings.append(training)

    def _erase_audit_texts(self) -> None:
        rows = self._db.rows(
            f"SELECT number, text, coalesce(person, photo) FROM audit WHERE text IS NOT NULL AND (person IN {LISTED} "
            f"OR photo IN {LISTED} OR (person IS NULL AND photo IS NULL AND action NOT IN {LISTED}))",
            *map(to_json, (self._people, self._photos, _SEALS)),
        )
        self._store.audit.erase(
            number for number, text, is_theirs in rows if is_theirs or self._mention.search(text)
        )
