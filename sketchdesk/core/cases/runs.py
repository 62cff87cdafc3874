"""What a search answered, frozen with everything that produced it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from sketchdesk.core.errors import InputError
from sketchdesk.core.notes import Note
from sketchdesk.core.queries import Query
from sketchdesk.core.words import counted

DISCLAIMER = "Investigative lead only. Not an identification."
REMOVED = "removed"


@dataclass(frozen=True)
class Candidate:
    rank: int
    person: str
    """The id when the search ran, or REMOVED after an expungement."""
    name: str | None
    photo: str
    photo_key: int | None
    """None after an expungement, and for a folder that was searched directly."""
    score: float
    """Higher is closer; never a probability.

    With "auto", 0 is the average stranger, and most strangers lie within 2 of it.
    """
    strangers: float | None = None
    """How many strangers in a gallery of this size would score as high; None if not calibrated."""
    tile_shares: tuple[float, ...] = ()
    """The part of the score that each tile gave, in the query's order."""
    region_shares: Mapping[str, float] = field(default_factory=dict)
    """The part of the score that each facial region gave."""
    in_query: bool = False
    """This very photo is one of the query's images, so its score means nothing."""
    expunged: bool = False
    other_lists: int = 0
    """How many unrelated searches listed this person near the top, if far more than chance."""


@dataclass(frozen=True)
class Run:
    key: int
    case: str
    time: datetime
    user: str
    query: Query
    """With each tile's points and kind as they were used."""
    candidates: tuple[Candidate, ...]
    standout: bool | None
    standout_score: float | None
    """The score above which a candidate stands out from strangers."""
    notes: tuple[str, ...]
    """Warnings about the images, and how the search was made."""
    models: Mapping[str, str]
    people: int
    """How many people were searched, after the filters."""
    filtered_out: int
    gallery_revision: int
    folder: str | None = None
    """The folder that was searched in place of the gallery."""
    skipped: tuple[Note, ...] = ()
    """The files of that folder that could not be used."""
    sought: str | None = None
    """The person sought, under whom the run is filed."""
    named: bool = False
    """A comparison with a person whom the user named: the only candidate, with their true rank."""
    withheld: str | None = None
    """Why `standout` is None, if the images are the cause."""
    reading: tuple[tuple[int, float], ...] = ()
    """The depth to read and longer ones, each with the share of mates that tests put within it."""

    def place(self, rank: int) -> int:
        """Where in `candidates` this rank stands."""
        place = rank - self.candidates[0].rank if self.candidates else -1
        if not 0 <= place < len(self.candidates):
            raise InputError(f"run {self.key} has no rank {rank}")
        return place

    def at(self, rank: int) -> Candidate:
        return self.candidates[self.place(rank)]

    def stands_out(self, candidate: Candidate) -> bool:
        return self.standout_score is not None and candidate.score > self.standout_score

    def leading_tile(self, candidate: Candidate) -> int:
        """Of the images that count in favour, the sketch (or else the photo) that gave the most."""
        merits = [
            (tile.enabled and tile.weight > 0 and not tile.unlike, tile.kind == "sketch", share)
            for tile, share in zip(self.query.tiles, candidate.tile_shares, strict=True)
        ]
        return merits.index(max(merits))

    @property
    def headline(self) -> str:
        return " ".join(filter(None, (self.finding, self.advice)))

    @property
    def finding(self) -> str:
        """The headline's first sentence."""
        if not self.candidates:
            return "Nobody was left to search."
        if self.named:
            return f"Compared by name: rank {self.candidates[0].rank:,} of {self.people:,} people."
        if self.standout:
            several = sum(self.stands_out(one) and not one.in_query for one in self.candidates) > 1
            who = "Several candidates stand" if several else "One candidate stands"
            return f"{who} out from strangers."
        if self.withheld:
            return f"These results are weak: {self.withheld}."
        if self.reading and (depth := self.reading[0][0]) < self.people:
            return f"Look at the first {depth:,} candidates."
        return "Look at every candidate."

    @property
    def advice(self) -> str:
        """What the finding does and does not mean."""
        if not self.candidates:
            return ""
        if self.named:
            return "The user chose this person; the search did not. This is not an identification."
        if self.standout:
            return "This is not an identification: a look-alike can stand out too."
        if self.withheld:
            return "SketchDesk cannot tell whether anybody stands out."
        if self.standout is None:
            return "For this kind of search, SketchDesk cannot tell whether anybody stands out."
        advice = "Nobody stands out. That does not rule anybody out."
        if self.reading and (depth := self.reading[0][0]) < self.people:
            tenths = min(round(10 * self.reading[0][1]), 9)
            often = f"about {counted(tenths, 'time')}" if tenths else "less than 1 time"
            advice += (
                f" If the person is in the gallery, a good sketch puts them in the first {depth:,} "
                f"{often} in 10. "
            )
            is_photo = self.query.has_photo
            advice += "A clear photo does better." if is_photo else "One from memory does worse."
            advice += " Filters help in a gallery of this size." * (tenths <= 5)
        return advice
