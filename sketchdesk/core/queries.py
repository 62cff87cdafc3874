"""What an investigator asks: images, the corrections made to them, and filters."""

from dataclasses import dataclass, field
from datetime import date
from pathlib import PureWindowsPath
from typing import Literal, TypeAlias

from sketchdesk.core.edits import Edits
from sketchdesk.core.people import Sex
from sketchdesk.core.words import clock

Kind: TypeAlias = Literal["sketch", "photo"]
Method: TypeAlias = Literal["auto", "mcca", "cica"]
Mode: TypeAlias = Literal["same", "mix"]

METHODS: dict[Method, str] = {"auto": "Best", "mcca": "MCCA", "cica": "cICA"}
EVALUATED: dict[str, str] = {str(method): title for method, title in METHODS.items()} | {
    "mcca-no-bagging": "MCCA, no bagging",
    "cca": "CCA",
    "pls": "PLS",
    "pca-lda": "PCA + LDA",
    "lfda": "LFDA",
}
"""The methods, and the MCCA paper's baselines, which only evaluations run."""
MODES: dict[Mode, str] = {"same": "The same person", "mix": "A mix of these people"}
MOST_TILES = 16
MOST_CANDIDATES = 10_000


def method_named(text: str) -> str:
    """A method's key, from its key or its title in any letter case."""
    name = text.strip().casefold()
    return next((key for key, title in EVALUATED.items() if title.casefold() == name), name)


def _span(low: int, high: int) -> str:
    return str(low) if low == high else f"{low} to {high}"


@dataclass(frozen=True)
class VideoFrame:
    """Where in a video an image was taken."""

    sha256: str
    """Of the whole video file."""
    number: int
    """From 0."""
    seconds: float
    deinterlaced: bool = False

    def in_words(self) -> str:
        treatment = ", deinterlaced" if self.deinterlaced else ""
        where = f"frame {self.number:,} at {clock(self.seconds)}{treatment}"
        return f"{where}, of the video with SHA-256 {self.sha256}"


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
class Filters:
    """A person whose value is unknown always stays in."""

    sex: Sex | None = None
    age: tuple[int, int] | None = None
    age_margin: int = 5
    offence_date: date | None = None
    """The day on which `age` applies; the case's date, or else today."""
    height_cm: tuple[int, int] | None = None
    height_margin_cm: int = 8
    eyes: tuple[str, ...] = ()
    hair: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    photo_from: date | None = None
    photo_until: date | None = None
    collections: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        """A program may give one word for several, one number for a range, or a date as text."""
        for name, value in vars(self).items():
            if name in ("eyes", "hair", "marks", "collections") and isinstance(value, str):
                object.__setattr__(self, name, (value,))
            elif name in ("age", "height_cm") and isinstance(value, int):
                object.__setattr__(self, name, (value, value))
            elif name in ("offence_date", "photo_from", "photo_until") and isinstance(value, str):
                object.__setattr__(self, name, date.fromisoformat(value))

    def in_words(self) -> list[str]:
        """One phrase per filter that is set."""
        age_day = f" on {self.offence_date}" if self.offence_date else ""
        phrases = [
            self.sex and f"sex {self.sex}",
            self.age and f"age {_span(*self.age)} ± {self.age_margin}{age_day}",
            self.height_cm and f"height {_span(*self.height_cm)} ± {self.height_margin_cm} cm",
            self.eyes and f"eyes {' or '.join(self.eyes)}",
            self.hair and f"hair {' or '.join(self.hair)}",
            self.marks and f"marks {' and '.join(self.marks)}",
            self.photo_from and f"photo from {self.photo_from}",
            self.photo_until and f"photo until {self.photo_until}",
            self.collections and f"in {' or '.join(self.collections)}",
        ]
        return [phrase for phrase in phrases if isinstance(phrase, str)]


@dataclass(frozen=True)
class Query:
    tiles: tuple[Tile, ...]
    method: Method = "auto"
    mode: Mode = "same"
    filters: Filters = field(default_factory=Filters)
    top: int = 50
