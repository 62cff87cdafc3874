"""What an investigator asks: images, the corrections made to them, and filters."""

from dataclasses import dataclass, field
from pathlib import PureWindowsPath
from typing import Literal, TypeAlias

from sketchdesk.core.edits import Edits
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.words import clock

Kind: TypeAlias = Literal["sketch", "photo"]
Mode: TypeAlias = Literal["same", "mix"]

MODES: dict[Mode, str] = {"same": "The same person", "mix": "A mix of these people"}
MOST_TILES = 16
MOST_CANDIDATES = 10_000


@dataclass(frozen=True)
class VideoFrame:
    """Where in a video an image was taken."""

    sha256: str
    """Of the whole video file."""
    seconds: float
    deinterlaced: bool = False

    def in_words(self) -> str:
        treatment = ", deinterlaced" if self.deinterlaced else ""
        return (
            f"the frame at {clock(self.seconds)}{treatment}; the video's SHA-256 is {self.sha256}"
        )


@dataclass(frozen=True)
class Tile:
    """One image of a query."""

    name: str
    sha256: str
    edits: Edits = field(default_factory=Edits)
    kind: Kind | None = None
    """None lets SketchDesk guess."""
    weight: float = 1.0
    enabled: bool = True
    unlike: bool = False
    """"Not like this": resemblance to this image lowers a score."""
    data: bytes = field(default=b"", repr=False, compare=False, metadata={"stored": False})
    """The untouched original. Empty in a stored run; `Cases.restore` fills it again."""
    frame: VideoFrame | None = None

    @property
    def short_name(self) -> str:
        return PureWindowsPath(self.name).name  # which knows both kinds of slash

    @property
    def counts(self) -> bool:
        return self.enabled and self.weight != 0


@dataclass(frozen=True)
class Query:
    tiles: tuple[Tile, ...]
    method: str = "auto"
    mode: Mode = "same"
    filters: Filters = field(default_factory=Filters)
    top: int = 50

    @property
    def has_photo(self) -> bool:
        return any(one.kind == "photo" and one.counts and not one.unlike for one in self.tiles)
