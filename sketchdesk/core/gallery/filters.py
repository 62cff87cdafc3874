"""What a witness or the file says besides the face."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import date
from typing import Any, TypeAlias

from sketchdesk.core.gallery.people import FIELDS, Field, Sex

Span: TypeAlias = tuple[int | float, int | float]


@dataclass(frozen=True)
class Filters:
    """A person stays in unless their record rules them out.

    An attribute with the name of one of a person's fields filters on it, in every front end.
    """

    sex: Sex | None = None
    age: Span | None = None
    age_margin: int | float = 5
    offence_date: date | None = None
    """The day on which `age` applies; the case's date, or else today."""
    height_cm: Span | None = None
    height_margin_cm: int | float = 8
    eyes: tuple[str, ...] = ()
    hair: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()
    photo_from: date | None = None
    photo_until: date | None = None
    collections: tuple[str, ...] = ()
    columns: tuple[tuple[str, str], ...] = ()
    """Pairs of an imported column and a value. Several values of one column are alternatives."""

    def __post_init__(self) -> None:
        """A program may give one word for several, one number for a range, or a date as text."""
        for one in fields(self):
            value: Any = getattr(self, one.name)
            if isinstance(value, Mapping):
                value = tuple((name, text) for name in value for text in _several(value[name]))
            elif one.default == ():
                value = _several(value)
            elif one.type == Span | None and isinstance(value, int | float):
                value = value, value
            elif one.type == date | None and isinstance(value, str):
                value = date.fromisoformat(value)
            object.__setattr__(self, one.name, value)

    def by_column(self) -> dict[str, list[str]]:
        values: dict[str, list[str]] = {}
        for name, value in self.columns:
            values.setdefault(name, []).append(value)
        return values

    def in_words(self) -> list[str]:
        """One phrase per filter that is set."""
        age_day = f" on {self.offence_date}" if self.offence_date else ""
        phrases = [self._phrase(one) for one in FILTERED if getattr(self, one.name)]
        if self.age:
            age = f"age {_span(*self.age)} ± {self.age_margin}{age_day}"
            phrases.insert(bool(self.sex), age)
        others = (
            self.photo_from and f"photo from {self.photo_from}",
            self.photo_until and f"photo until {self.photo_until}",
            self.collections and f"in {' or '.join(self.collections)}",
            *(f"{name} {' or '.join(values)}" for name, values in self.by_column().items()),
        )
        return phrases + [phrase for phrase in others if isinstance(phrase, str)]

    def _phrase(self, field: Field) -> str:
        value = getattr(self, field.name)
        if field.kind == "measure":
            value = f"{_span(*value)} ± {getattr(self, margin_of(field))} {field.unit}"
        elif field.kind != "sex":
            value = (" and " if field.kind == "marks" else " or ").join(value)
        return f"{field.label.lower()} {value}"


FILTERED = tuple(FIELDS[one.name] for one in fields(Filters) if one.name in FIELDS)


def margin_of(measure: Field) -> str:
    """The attribute of `Filters` that says how far outside a range a person still stays in."""
    return f"{measure.stem}_margin_{measure.unit}"


def _several(value: Any) -> tuple[Any, ...]:
    return (value,) if isinstance(value, str) else tuple(value)


def _span(low: float, high: float) -> str:
    return str(low) if low == high else f"{low} to {high}"
