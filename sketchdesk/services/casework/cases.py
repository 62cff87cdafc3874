"""Cases, with their runs and saved queries."""

from dataclasses import dataclass, replace
from datetime import date, datetime

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.casework import DEFAULT_CASE, Case
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.people import Person, Photo
from sketchdesk.core.queries import Query, Tile
from sketchdesk.core.runs import Run
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.gallery.browsing import read_people
from sketchdesk.services.policy import read_policy
from sketchdesk.store.folder import Store

_VERDICTS = (
    "(SELECT count(*) FROM reviews WHERE run = runs.key "
    "AND json_extract(reviews.record, '$.outcome') IS NOT NULL)"
)


@dataclass(frozen=True)
class RunSummary:
    key: int
    time: datetime
    title: str
    superseded: bool
    """A later run of the case used the same images."""
    verdicts: int


class Cases:
    def __init__(self, store: Store) -> None:
        self._store, self._db = store, store.db

    def all(self) -> list[Case]:
        """The default case, then the newest first."""
        records = self._db.column("SELECT record FROM cases ORDER BY key = 1 DESC, key DESC")
        return [from_json(Case, record) for record in records]

    def find(self, number: str) -> Case | None:
        record = self._db.value("SELECT record FROM cases WHERE number = ?", number.strip())
        return from_json(Case, record) if record else None

    def get(self, number: str) -> Case:
        return from_json(
            Case, self._db.value("SELECT record FROM cases WHERE key = ?", self.key_of(number))
        )

    def key_of(self, number: str, *, create: bool = False) -> int:
        if create:
            with self._db.write():
                if self.find(number) is None:
                    self.create(Case(number))
        key: int | None = self._db.value("SELECT key FROM cases WHERE number = ?", number.strip())
        if key is None:
            raise InputError(f"there is no case {number!r}")
        return key

    def create(self, case: Case) -> Case:
        with self._db.write():
            case = self._with_free_number(case, None)
            key = self._db.insert("cases", number=case.number, record=to_json(case))
            self._store.audit.add("open case", case.in_words(), case=key)
        return case

    def update(self, number: str, case: Case) -> Case:
        with self._db.write():
            key, before = self.key_of(number), self.get(number)
            if before.number == DEFAULT_CASE:
                raise InputError(
                    "the default case cannot be changed: move its runs to a case of their own"
                )
            case = self._with_free_number(case, before)
            if case.closed and not before.closed:
                self.check_reviewed([one.key for one in self.runs(number) if not one.superseded])
            self._db.update("cases", key, {"number": case.number, "record": to_json(case)})
            self._store.audit.add("edit case", case.in_words(), case=key)
        return case

    def runs(self, number: str, *, limit: int = -1) -> list[RunSummary]:
        """The newest first."""
        rows = self._db.rows(
            f"SELECT key, time, title, superseded, {_VERDICTS} FROM runs WHERE case_key = ? "
            "ORDER BY key DESC LIMIT ?",
            self.key_of(number),
            limit,
        )
        return [
            RunSummary(key, datetime.fromisoformat(time), title, bool(old), verdicts)
            for key, time, title, old, verdicts in rows
        ]

    def run(self, key: int) -> Run:
        """As it was when it ran, unless an expungement has changed it."""
        return self._store.runs.get(key)

    def person_at(self, run: Run, rank: int) -> Person:
        """As they are now. Their id may have changed since, and even gone to someone else."""
        return read_people(self._store, [self._person_key(run, rank)])[0]

    def photos_of(self, run: Run, rank: int) -> list[Photo]:
        """The photo that was ranked, even if it is removed now, then the person's other photos."""
        key = run.candidates[rank - 1].photo_key
        photos = self._store.photos.where(
            "(photos.key = ? AND state != 'expunged') OR (person = ? AND state = 'enrolled')",
            key,
            self._person_key(run, rank),
        )
        return sorted(photos, key=lambda one: (one.key != key, one.photo_date or date.max))

    def portraits(self, query: Query, scale: float) -> list[Pixels | None]:
        """The face in each image of a stored query; None where it is gone or has no face."""

        def portrait(tile: Tile) -> Pixels | None:
            try:
                return examine(tile).portrait(scale)
            except InputError:
                return None

        return [portrait(tile) for tile in self.restore(query).tiles]

    def move_run(self, key: int, number: str) -> None:
        """Earlier runs of the same images go with it: they are its edits."""
        with self._db.write():
            own, target = self.get(self.run(key).case), self.key_of(number, create=True)
            for case in (own, self.get(number)):
                if case.closed:
                    raise InputError(f"case {case.number} is closed: reopen it first")
            if read_policy(self._store).require_case and self.get(number).number == DEFAULT_CASE:
                raise PolicyError("this workspace's policy requires a case number for every search")
            ((source, hashes),) = self._db.rows(
                "SELECT case_key, hashes FROM runs WHERE key = ?", key
            )
            for moved in self._db.column(
                "SELECT key FROM runs WHERE case_key = ? AND hashes = ? AND key <= ?",
                source,
                hashes,
                key,
            ):
                self._db.update("runs", moved, {"case_key": target, "superseded": False})
                if source != target:  # the old case's disclosure must show that it had this run
                    self._store.audit.add("move run", f"run {moved} to another case", case=source)
                self._store.audit.add("move run", f"run {moved} to case {number}", run=moved)
            self._store.runs.mark_superseded(target, hashes)

    def restore(self, query: Query) -> Query:
        """A stored query with its images' bytes. An image that is gone is switched off."""

        def filled(tile: Tile) -> Tile:
            data = self._store.original(tile.sha256) if tile.sha256 else None
            return replace(tile, data=data) if data else replace(tile, enabled=False)

        return replace(query, tiles=tuple(map(filled, query.tiles)))

    def is_held_back(self, tile: Tile) -> bool:
        """Whether this image is a photo that was expunged."""
        return self._store.is_held_back("photo", tile.sha256)

    def keep_originals(self, query: Query) -> None:
        for tile in query.tiles:
            if self.is_held_back(tile):
                raise PolicyError(f"{tile.name} was expunged, so it cannot be used or kept")
        for tile in query.tiles:
            if tile.data and not self._store.originals.path(tile.sha256).exists():
                self._store.originals.put(tile.sha256, tile.data)

    def save_query(self, number: str, name: str, query: Query) -> None:
        """A query of the same name is replaced."""
        if not name.strip():
            raise InputError("a saved query needs a name")
        with self._db.write():
            key = self.key_of(number, create=True)
            self.keep_originals(query)
            self._db.run(
                "INSERT OR REPLACE INTO saved_queries VALUES (?, ?, ?)",
                key,
                name.strip(),
                to_json(query),
            )
            self._store.audit.add("save query", name.strip(), case=key)

    def saved_queries(self, number: str) -> dict[str, Query]:
        rows = self._db.rows(
            "SELECT name, query FROM saved_queries WHERE case_key = ?", self.key_of(number)
        )
        return {name: from_json(Query, query) for name, query in rows}

    def check_reviewed(self, runs: list[int]) -> None:
        if not read_policy(self._store).require_second_review:
            return
        finished = f"SELECT {_VERDICTS} FROM runs WHERE key = ?"
        if lacking := [key for key in runs if (self._db.value(finished, key) or 0) < 2]:
            which = f"run {lacking[0]}" if lacking[0] else "a search of a folder"
            raise PolicyError(
                f"this workspace's policy requires two reviewers' verdicts, which {which} lacks"
            )

    def _person_key(self, run: Run, rank: int) -> int:
        return self._store.people.survivor(int(self._store.runs.people(run.key)[rank - 1]))

    def _with_free_number(self, case: Case, own: Case | None) -> Case:
        number = case.number.strip()
        if not number:
            raise InputError("a case needs a number")
        if self.find(number) not in (None, own):
            raise InputError(f"there is already a case {number!r}")
        return replace(case, number=number)
