"""Who is in the gallery. Unknown values are None; none of them is inferred from a face."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_type_hints

Sex: TypeAlias = Literal["M", "F", "X"]
Units: TypeAlias = Literal["metric", "imperial"]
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
CM_PER_INCH, KG_PER_POUND = 2.54, 0.45359237


@dataclass(frozen=True)
class Field:
    """How one of a person's details is named, read, shown and filtered."""

    label: str
    parser: str
    """A function of `intake.values.parsers`."""
    kind: Literal["text", "list", "sex", "date", "measure", "choices", "marks"] = "text"
    example: str = ""
    unit: str = ""
    choices: tuple[str, ...] = ()
    """A value names one or more of these, as in "black/grey". Other words rule nobody out."""
    name: str = ""
    """Its attribute in `Details`."""

    @property
    def stem(self) -> str:
        """Its name in a table's columns and on the command line."""
        return self.name.removesuffix(f"_{self.unit}")

    def shown(self, value: Any, units: Units = "metric") -> str:
        """A text that the field's parser reads."""
        if not value:
            return ""
        if (units, self.unit) == ("imperial", "cm"):
            return "{}'{}\"".format(*divmod(round(value / CM_PER_INCH), 12))
        if (units, self.unit) == ("imperial", "kg"):
            return f"{round(value / KG_PER_POUND)} lb"
        is_list = isinstance(value, tuple | list)
        return "; ".join(value) if is_list else f"{value} {self.unit}".rstrip()


@dataclass(frozen=True)
class Details:
    """A field declared here is imported, stored, shown and edited. `Filters` may name it too."""

    name: Annotated[str | None, Field("Name", "parse_name")] = None
    sex: Annotated[Sex | None, Field("Sex", "parse_sex", "sex", "M, F or X")] = None
    birth_date: Annotated[date | None, Field("Born", "parse_birth_date", "date", "YYYY-MM-DD")] = (
        None
    )
    height_cm: Annotated[
        int | None, Field("Height", "parse_height", "measure", "180 cm or 5'11\"", "cm")
    ] = None
    weight_kg: Annotated[
        int | None, Field("Weight", "parse_weight", "measure", "80 kg or 176 lb", "kg")
    ] = None
    eyes: Annotated[str | None, Field("Eyes", "colour", "choices", choices=EYE_COLOURS)] = None
    hair: Annotated[str | None, Field("Hair", "colour", "choices", choices=HAIR_COLOURS)] = None
    marks: Annotated[str | None, Field("Marks", "parse_text", "marks", "neck tattoo, scar")] = None
    extra: Mapping[str, str] = field(default_factory=dict)
    """Columns of an imported table that have no field of their own."""
    aliases: Annotated[
        tuple[str, ...], Field("Aliases", "parse_aliases", "list", "One; another")
    ] = ()


FIELDS: dict[str, Field] = {
    name: replace(hint.__metadata__[0], name=name)
    for name, hint in get_type_hints(Details, include_extras=True).items()
    if hasattr(hint, "__metadata__")
}


def described(details: Details, units: Units = "metric") -> list[tuple[str, str]]:
    """The label and text of all that is known besides the name, with the imported columns last."""
    known = ((one, getattr(details, name)) for name, one in FIELDS.items() if name != "name")
    declared = [(one.label, one.shown(value, units)) for one, value in known if value]
    aliases = "; ".join(details.aliases)  # format 1 kept these as a column, and still does
    return [*declared, *((name, text) for name, text in details.extra.items() if text != aliases)]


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
