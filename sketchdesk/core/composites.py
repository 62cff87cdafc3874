"""A composite: what the witness has chosen so far, and the log of how they came to it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias

from sketchdesk.core.edits import REGIONS, SLIDERS

Code: TypeAlias = tuple[float, ...]
"""A face, as numbers of the composite's own face model."""

PARTS = tuple(region for region in REGIONS if region != "hair")
"""What can be locked, or taken from another face. The jaw includes the face's outline."""
STYLED = {"hair": "Hair", "hair_tone": "Hair colour", "beard": "Beard", "glasses": "Glasses"}
FACE_SLIDERS = {"skin": "Lighter skin"} | SLIDERS
HAIR_TONES = {
    "black": 0.07, "dark brown": 0.16, "brown or red": 0.28, "fair": 0.45, "blond": 0.62,
    "grey": 0.52, "white": 0.8,
}  # fmt: skip
"""How bright each is in a grey picture."""


@dataclass(frozen=True)
class Blemish:
    """Places are in eye gaps, right and down from between the eyes. They move with the skin."""

    kind: Literal["mole", "scar"]
    start: tuple[float, float]
    end: tuple[float, float]


@dataclass(frozen=True)
class Looks:
    """What is added to the bare face. None is not chosen."""

    hair: str | None = None
    hair_tone: str | None = None
    beard: str | None = None
    glasses: str | None = None
    sliders: Mapping[str, float] = field(default_factory=dict)
    """FACE_SLIDERS, each from -1 to 1."""
    blemishes: tuple[Blemish, ...] = ()

    def changes_from(self, before: "Looks") -> list[str]:
        """One phrase for each difference."""
        names = [name for name in STYLED if getattr(self, name) != getattr(before, name)]
        phrases = [
            f"{STYLED[name].lower()}: {getattr(self, name) or 'none chosen'}" for name in names
        ]
        for name, title in FACE_SLIDERS.items():
            if (amount := self.sliders.get(name, 0)) != before.sliders.get(name, 0):
                phrases.append(f"{title.lower()}: {amount:+.2f}")
        phrases += [f"added a {one.kind}" for one in self.blemishes if one not in before.blemishes]
        gone = (one for one in before.blemishes if one not in self.blemishes)
        return phrases + [f"removed a {one.kind}" for one in gone]


@dataclass(frozen=True)
class Draft:
    """A composite at one moment. A screen is known by the number of the step that made it."""

    screen: int = 0
    choices: tuple[tuple[int, tuple[int, ...]], ...] = ()
    """Each screen that was judged, and its picks."""
    face: Code = ()
    """The best guess from the choices, or a face that was taken whole."""
    locked: Mapping[str, Code] = field(default_factory=dict)
    """PARTS that stay as they are in these faces."""
    looks: Looks = field(default_factory=Looks)


@dataclass(frozen=True)
class Step:
    number: int
    """From 0."""
    time: datetime
    user: str
    text: str
    draft: Draft
    undo: int | None = None
    """The step whose draft Undo returns to."""
    redo: tuple[int, ...] = ()
    codes: tuple[Code, ...] = ()
    """Of the screen that this step made."""
    morphed: tuple[int, ...] = ()
    """The composites from which this one is made."""


@dataclass(frozen=True)
class CompositeSummary:
    key: int
    case: str
    sought: str
    """The label of the person sought; empty lets the case decide."""
    witness: str
    description: str
    """What the witness knew beforehand, or which composites were morphed."""
    started: datetime
    sha256: str | None
    """Of the finished picture. None until it is frozen."""

    @property
    def finished(self) -> bool:
        return self.sha256 is not None


@dataclass(frozen=True)
class CompositeLog:
    """Everything that one witness saw and chose."""

    summary: CompositeSummary
    steps: tuple[Step, ...]
    pictures: tuple[bytes, ...]
    """For each step a JPEG, of the screen that was shown or else of the face; or nothing."""
