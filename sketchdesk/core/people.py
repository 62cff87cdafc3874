"""Who is in the gallery. Unknown values are None; none of them is inferred from a face."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal, TypeAlias, TypeVar

Sex: TypeAlias = Literal["M", "F", "X"]
PhotoState: TypeAlias = Literal["enrolled", "attention", "removed", "undone", "expunged"]
Landmarks: TypeAlias = tuple[tuple[float, float], ...]
"""Left eye, right eye and mouth centre, in the pixels of the decoded original."""
EYE_COLOURS = (
    "black", "blue", "brown", "green", "grey", "hazel", "maroon", "multicoloured", "pink",
)  # fmt: skip
HAIR_COLOURS = (
    "bald", "black", "blond", "blue", "brown", "green", "grey", "orange", "pink", "purple", "red",
    "sandy", "white",
)  # fmt: skip


@dataclass(frozen=True)
class Details:
    name: str | None = None
    sex: Sex | None = None
    birth_date: date | None = None
    height_cm: int | None = None
    weight_kg: int | None = None
    eyes: str | None = None
    hair: str | None = None
    marks: str | None = None
    extra: Mapping[str, str] = field(default_factory=dict)
    """Columns of an imported table that have no field of their own."""


@dataclass(frozen=True)
class Booking:
    """What a table row or a NIST record says about one photo."""

    person: str | None = None
    details: Details = field(default_factory=Details)
    photo_date: date | None = None
    number: str | None = None


Record = TypeVar("Record", Booking, Details)


def overlaid(record: Record, other: Record) -> Record:
    """`other` wins wherever it says anything."""
    return replace(record, **{name: value for name, value in vars(other).items() if value})


@dataclass(frozen=True)
class Photo:
    key: int
    person: str
    path: str
    """Where it came from, as the user named it."""
    sha256: str
    state: PhotoState
    reason: str | None
    """Why it needs attention."""
    points: Landmarks | None
    photo_date: date | None
    booking_number: str | None
    linked: bool


@dataclass(frozen=True)
class Person:
    id: str
    details: Details
    photos: tuple[Photo, ...]
