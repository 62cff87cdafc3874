"""What a search answered, frozen with everything that produced it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from sketchdesk.core.queries import Query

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
    """This very photo is one of the query's images, so it is no find."""
    expunged: bool = False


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
        if not self.candidates:
            return "Nobody was left to search."
        if self.standout is None:
            return "Whether any candidate stands out from strangers is not known for this search."
        if self.standout:
            return "A candidate stands out from strangers. That identifies nobody."
        return "No candidate stands out from strangers. That excludes nobody."
