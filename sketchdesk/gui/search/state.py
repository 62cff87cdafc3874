"""All that the Search page shows. Widgets call its methods and follow its events. No Qt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.case import DEFAULT_CASE, SoughtImage
from sketchdesk.core.cases.differences import what_differs
from sketchdesk.core.cases.runs import Candidate, Run
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.queries import MOST_TILES, Kind, Query, Tile
from sketchdesk.gui.editor.history import EditHistory
from sketchdesk.services.video.video import Video

TOO_MANY = f"a query takes at most {MOST_TILES} images"


class Event:
    def __init__(self) -> None:
        self._followers: list[Callable[[], object]] = []

    def connect(self, follower: Callable[[], object]) -> None:
        self._followers.append(follower)

    def emit(self) -> None:
        for follower in self._followers:
            follower()


@dataclass(eq=False)
class QueryImage:
    tile: Tile
    history: EditHistory = field(init=False)
    face: Pixels | None = None
    guess: Kind | None = None
    pictured: bool = False
    """Whether `face` and `guess` are up to date."""

    def __post_init__(self) -> None:
        self.history = EditHistory(self.tile.edits)


@dataclass(frozen=True)
class Message:
    """What stands in place of a list."""

    title: str
    hint: str
    error: str = ""


NO_SEARCH = Message(
    "No search yet", "Drop a sketch anywhere on this page. The closest people appear here."
)


@dataclass(frozen=True)
class Filing:
    case: str = DEFAULT_CASE
    sought: str = ""
    """The person sought. Empty lets the case's earlier images decide."""

    def __str__(self) -> str:
        is_named = self.sought and self.case != DEFAULT_CASE
        return f"{self.case}, {self.sought}" if is_named else self.case

    def holds(self, other: "Filing") -> bool:
        same_case = self.case.casefold() == other.case.casefold()
        return same_case and self.sought.casefold() in ("", other.sought.casefold())


class SearchState:
    """A query lasts from a new image to the next. Its runs stay in one case until they are moved.

    So choosing another case can never file the sketch on the screen there by accident.
    """

    def __init__(self) -> None:
        self.images: list[QueryImage] = []
        self.place = 0
        self.video: Video | None = None
        """The last one opened, for choosing other frames."""
        self.settings = Query(())
        """The method, mode, filters and length of the list."""
        self.filter_error = ""
        self.chosen = Filing()
        """Where the next new image goes."""
        self.latest: Run | None = None
        """This query's latest run, even if a later search failed."""
        self.difference = ""
        """From the run before it."""
        self.filed_images: Sequence[SoughtImage] = ()
        self.run_keys: list[tuple[int, str | None]] = []
        """Each run of this query with its person sought, also those that were never shown."""
        self.searching = self.slow = False
        self.stage = ""
        """What a slow search is doing or waiting for."""
        self.run: Run | None = None
        self.last_list: Run | None = None
        self.message = NO_SEARCH
        self.candidate: Candidate | None = None
        self.flagged_in: Mapping[int, Sequence[str]] = {}
        """By rank, the other cases in which a candidate is flagged."""
        self._followed: str | None = None
        self._filters_case = ""
        self.query_begun, self.query_changed, self.images_changed = Event(), Event(), Event()
        self.query_changed.connect(self.images_changed.emit)
        self.filing_changed, self.result_changed, self.candidate_changed = Event(), Event(), Event()

    @property
    def current(self) -> QueryImage | None:
        return self.images[self.place] if self.images else None

    @property
    def answer(self) -> Run | None:
        """The run on the screen, unless a newer search is under way."""
        return None if self.searching else self.run

    def query(self) -> Query:
        if self.filter_error:
            raise InputError(self.filter_error)
        return replace(self.settings, tiles=tuple(image.tile for image in self.images))

    # The query

    def begin(self, tiles: Sequence[Tile]) -> None:
        if self.filters_will_clear:
            self.settings, self.filter_error = replace(self.settings, filters=Filters()), ""
        self.load(replace(self.settings, tiles=tuple(tiles), mode="same"), self.chosen)

    def load(self, query: Query, filing: Filing) -> None:
        if query.filters is not self.settings.filters:
            self.filter_error = ""
        self.images, self.place = [QueryImage(tile) for tile in query.tiles], 0
        self.settings, self._followed = replace(query, tiles=()), None
        self.chosen, self._filters_case = filing, filing.case
        self.latest, self.last_list, self.run_keys, self.filed_images = None, None, [], ()
        self.query_begun.emit()
        self.query_changed.emit()
        self.filing_changed.emit()

    def add(self, tiles: Sequence[Tile]) -> None:
        """An image that is already here with the same edits is replaced, not counted twice."""
        if not self.images:
            self.begin(tiles)
            return
        images, place = list(self.images), self.place
        for tile in tiles:
            known = [(one.tile.sha256, one.tile.edits) for one in images]
            place = (known + [(tile.sha256, tile.edits)]).index((tile.sha256, tile.edits))
            images[place : place + 1] = [QueryImage(tile)]
        if len(images) > MOST_TILES:
            raise InputError(f"{TOO_MANY}: remove one first")
        self.images, self.place = images, place
        self.query_changed.emit()

    def remove(self, unwanted: Sequence[QueryImage], *, search: bool = True) -> None:
        self.images = [image for image in self.images if image not in unwanted]
        self.place = max(min(self.place, len(self.images) - 1), 0)
        if self.images:
            (self.query_changed if search else self.images_changed).emit()
        else:
            self.begin(())

    def remove_current(self) -> None:
        self.remove(self.images[self.place : self.place + 1])

    def select_image(self, place: int) -> None:
        self.place = place
        self.images_changed.emit()

    def change_image(self, **changes: Any) -> None:
        if image := self.current:
            image.tile = replace(image.tile, **changes)
            image.pictured &= "edits" not in changes
            self.query_changed.emit()

    def picture(self, image: QueryImage, face: Pixels | None, guess: Kind | None) -> None:
        image.face, image.guess, image.pictured = face, guess, True
        self.images_changed.emit()

    def change_settings(self, **changes: Any) -> None:
        self.settings = replace(self.settings, **changes)
        self.query_changed.emit()

    def set_filters(self, filters: Filters, error: str = "") -> None:
        if (filters, error) != (self.settings.filters, self.filter_error):
            self._filters_case = self.chosen.case
        self.filter_error = error
        self.change_settings(filters=filters)

    @property
    def filters_will_clear(self) -> bool:
        """One case's witness says nothing about another case."""
        were_used = self.filed is not None or self._filters_case != DEFAULT_CASE
        return were_used and self._filters_case.casefold() not in ("", self.chosen.case.casefold())

    # Filing

    @property
    def filed(self) -> Filing | None:
        return Filing(self.latest.case, self.latest.sought or "") if self.latest else None

    @property
    def filed_image(self) -> SoughtImage | None:
        """The current image as its case knows it."""
        digest = self.current.tile.sha256 if self.current else None
        return next((one for one in self.filed_images if one.tile.sha256 == digest), None)

    @property
    def destination(self) -> Filing:
        """Of this query's next run. After the first, its face decides the person sought."""
        return Filing(self.filed.case) if self.filed else self.chosen

    @property
    def is_elsewhere(self) -> bool:
        return self.filed is not None and not self.chosen.holds(self.filed)

    def choose(self, filing: Filing) -> None:
        if filing != self.chosen:
            self.chosen = filing
            self.filing_changed.emit()

    def runs_to_move(self) -> list[int]:
        """Within one case, the runs of another face in the picture stay with their own person."""
        if not self.filed:
            return []
        leaves_case = not Filing(self.chosen.case).holds(self.filed)
        return [key for key, sought in self.run_keys if leaves_case or sought == self.filed.sought]

    def show_casework(
        self, filed: Filing, images: Sequence[SoughtImage], flagged_in: Mapping[int, Sequence[str]]
    ) -> None:
        """The latest run may have been moved, or its case renumbered: its corrections follow it."""
        if (before := self.filed) and filed != before:
            if not self.is_elsewhere:
                self.chosen = filed if self.chosen.sought else Filing(filed.case)
            self.run_keys[:] = [
                (key, filed.sought if sought == before.sought else sought)
                for key, sought in self.run_keys
            ]
            self._filters_case = filed.case
            self.run, self.latest, self.last_list = (
                run and replace(run, case=filed.case, sought=filed.sought)
                for run in (self.run, self.latest, self.last_list)
            )
        self.filed_images, self.flagged_in = images, flagged_in
        self.filing_changed.emit()
        self.candidate_changed.emit()

    # The result

    def show_slow(self, stage: str) -> None:
        if (self.slow, self.stage) != (True, stage):
            self.slow, self.stage = True, stage
            self.result_changed.emit()

    def show_run(self, run: Run) -> None:
        """The selection stays with a person whom the user chose, or else goes to the first."""
        if not (run.named or (self.last_list and run.key == self.last_list.key)):
            self.difference = what_differs(run.query, self.latest.query) if self.latest else ""
            self.last_list = run
        self.run = self.latest = run
        self._show_result(
            min(
                run.candidates,
                key=lambda one: (one.in_query, one.person != self._followed),
                default=None,
            )
        )

    def show_message(self, message: Message) -> None:
        self.run = self.last_list = self._followed = None
        self.message = message
        self._show_result(None)

    def select_candidate(self, place: int) -> None:
        if self.answer and (candidate := self.answer.candidates[place]) is not self.candidate:
            self.candidate, self._followed = candidate, candidate.person
            self.candidate_changed.emit()

    def _show_result(self, candidate: Candidate | None) -> None:
        self.searching = self.slow = False
        self.candidate, self.flagged_in = candidate, {}
        for event in (self.result_changed, self.candidate_changed, self.filing_changed):
            event.emit()
