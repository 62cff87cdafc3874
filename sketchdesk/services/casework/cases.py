"""Cases, with their runs and saved queries."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.case import DEFAULT_CASE, NEW_SOUGHT, Case, SoughtImage
from sketchdesk.core.cases.reviews import Verdict
from sketchdesk.core.cases.runs import REMOVED, Run
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.gallery.people import Details, Person, Photo
from sketchdesk.core.queries import Query, Tile
from sketchdesk.services.casework.filing import check_open, images_of_runs, refile
from sketchdesk.services.casework.second_review import check_second_review
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.gallery.browsing import read_people
from sketchdesk.services.policy import read_policy
from sketchdesk.store.casework.runs import RunRow
from sketchdesk.store.folder import Store


@dataclass(frozen=True)
class RunSummary(RunRow):
    verdicts: int


class Cases:
    def __init__(self, store: Store) -> None:
        self._store, self._db, self._table = store, store.db, store.cases

    def all(self) -> list[Case]:
        """The default case, then the newest first."""
        return list(self._table.all().values())

    def find(self, number: str) -> Case | None:
        key = self._table.find(number)
        return self._table.get(key) if key else None

    def get(self, number: str) -> Case:
        return self._table.get(self.key_of(number))

    def key_of(self, number: str, *, create: bool = False) -> int:
        if create:
            with self._db.write():
                if self._table.find(number) is None:
                    self.create(Case(number))
        return self._table.key_of(number)

    def create(self, case: Case) -> Case:
        with self._db.write():
            case = self._with_free_number(case, None)
            self._store.audit.add("open case", case.in_words(), case=self._table.add(case))
        return case

    def update(self, number: str, case: Case) -> Case:
        with self._db.write():
            key, before = self.key_of(number), self.get(number)
            if before.number == DEFAULT_CASE:
                raise InputError(
                    "the default case cannot be changed: move its runs to a case of their own"
                )
            case = self._with_free_number(case, key)
            if case.closed and not before.closed:
                check_second_review(self._store, [one.key for one in self.runs(number)])
            self._table.update(key, case)
            self._store.audit.add("edit case", case.in_words(), case=key)
        return case

    def runs(self, number: str, *, sought: int | None = None, limit: int = -1) -> list[RunSummary]:
        """The newest first."""
        with self._db.read():
            case, table = self.key_of(number), self._store.runs
            rows = (
                table.rows("sought", sought, limit)
                if sought
                else table.rows("case_key", case, limit)
            )
            verdicts = self._store.reviews.of(Verdict, list({one.sought for one in rows}))
        counts = Counter(
            (one.sought, run) for one in verdicts if not one.adjudication for run in one.runs
        )
        return [RunSummary(**vars(one), verdicts=counts[one.sought, one.key]) for one in rows]

    def run(self, key: int) -> Run:
        """As it was when it ran, unless an expungement has changed it."""
        return self._store.runs.get(key)

    def file_run(
        self, run: Run, owners: Sequence[int], summary: str, sought: int | str | None = None
    ) -> Run:
        """Freeze a run under its case and a person sought, both of which are added if need be.

        `sought` is a key or a label. With none, it is whoever has this face already; or else the
        only person whom the case seeks; or else a new one.
        """
        with self._db.write():
            self.keep_originals(run.query)
            case, table = self.key_of(run.case, create=True), self._store.sought
            tiles = table.showing(run.query)
            whom = table.choose(case, tiles, sought)
            for tile in tiles:
                table.keep_image(whom, SoughtImage(tile))
            key = self._store.runs.add(run, case, whom, owners, summary)
            return replace(run, key=key, sought=table.get(whom).label)

    def related_runs(self, key: int) -> list[int]:
        """This run, and the others of its person sought that share an image with it."""
        with self._db.read():
            tiles = self._store.sought.showing(self.run(key).query)
            rows = self._store.runs.rows("sought", self._store.runs.sought_of(key))
        hashes = {tile.sha256 for tile in tiles}
        return sorted(one.key for one in rows if one.key == key or one.hashes & hashes)

    def move_run(self, key: int, number: str, sought: int | str | None = None) -> None:
        """With its related runs, so that no sketch stays behind in the wrong case.

        Later searches of an unfiled image may be for another case, so they stay unfiled.
        """
        with self._db.write():
            is_unfiled = self.run(key).case == DEFAULT_CASE
            related = [one for one in self.related_runs(key) if one <= key or not is_unfiled]
            self.move_runs(related, number, sought)

    def move_runs(self, keys: Sequence[int], number: str, sought: int | str | None = None) -> None:
        """Exactly these runs, with their images and the marks that were made on them."""
        with self._db.write():
            groups: dict[int, list[int]] = {}
            for key in sorted(set(keys)):
                groups.setdefault(self._store.runs.sought_of(key), []).append(key)
            for source, runs in groups.items():
                check_open(self.get(self._store.sought.get(source).case))
                images = images_of_runs(self._store, source, runs)
                target = self.destination(number, source, images, sought)
                refile(self._store, source, target, runs, images)

    def destination(
        self, number: str, source: int, images: Sequence[SoughtImage], sought: int | str | None
    ) -> int:
        """The person sought whom these images of another go to."""
        key = self.key_of(number, create=True)
        check_open(case := self._table.get(key))
        if read_policy(self._store).require_case and case.number == DEFAULT_CASE:
            raise PolicyError("this workspace's policy requires a case number for every search")
        if sought == NEW_SOUGHT and self._store.sought.case_of(source) == key:
            return self._store.sought.add(key)
        table, tiles = self._store.sought, [image.tile for image in images]
        return table.wanted(key, sought) or table.choose(key, tiles, sought)

    def person_at(self, run: Run, rank: int) -> Person:
        """Whoever has that rank's photo now. Their id may have changed since."""
        return self.people_with([run.at(rank).photo_key or 0])[0]

    def people_with(self, photos: Sequence[int]) -> list[Person]:
        """Whoever has each of these photos now."""
        with self._db.read():
            owners = self._store.candidates.owners(photos)
            known = dict(zip(owners, read_people(self._store, list(owners.values())), strict=True))
        return [known.get(photo, Person(REMOVED, Details(), ())) for photo in photos]

    def photos_beside(self, photo: int) -> list[Photo]:
        """This photo, even if it is removed now, then its person's other photos by date."""
        return self._store.candidates.photos_beside(photo)

    def portraits(self, query: Query, scale: float) -> list[Pixels | None]:
        """The face in each image of a stored query; None where it is gone or has no face."""

        def portrait(tile: Tile) -> Pixels | None:
            try:
                return examine(tile).portrait(scale)
            except InputError:
                return None

        return [portrait(tile) for tile in self.restore(query).tiles]

    def restore(self, query: Query) -> Query:
        """A stored query with its images' bytes."""
        return replace(query, tiles=tuple(map(self.restore_tile, query.tiles)))

    def restore_tile(self, tile: Tile) -> Tile:
        """An image that is gone is switched off."""
        data = self._store.original(tile.sha256) if tile.sha256 else None
        return replace(tile, data=data) if data else replace(tile, enabled=False)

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
            self._table.save_query(key, name.strip(), query)
            self._store.audit.add("save query", name.strip(), case=key)

    def saved_queries(self, number: str) -> dict[str, Query]:
        return self._table.saved_queries(self.key_of(number))

    def _with_free_number(self, case: Case, own: int | None) -> Case:
        number = case.number.strip()
        if not number:
            raise InputError("a case needs a number")
        if self._table.find(number) not in (None, own):
            raise InputError(f"there is already a case {number!r}")
        return replace(case, number=number)
