"""Details as records hold them, and how several records add up to one person.

Facts are a flat JSON object. A key is the name of a field, or starts with one of the prefixes
below. Only an edit holds null, for a value that the user cleared.
"""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, TypeAlias

from sketchdesk.core.gallery.identity import words_of
from sketchdesk.core.gallery.people import FIELDS, Booking, Details

Facts: TypeAlias = dict[str, Any]

COLUMN, COLLECTION = "column:", "collection:"
OF_THE_PHOTO = ("photo_date", "booking_number")
FORMER_ID = "former_id"
ADDING_UP = tuple(name for name, one in FIELDS.items() if one.kind in ("list", "marks"))
_DATES = tuple(name for name, one in FIELDS.items() if one.kind == "date")
_NOT_DETAILS = frozenset((*OF_THE_PHOTO, FORMER_ID))


def facts_of(details: Details) -> Facts:
    facts = {name: getattr(details, name) for name in FIELDS}
    facts |= {name: facts[name] and facts[name].isoformat() for name in _DATES}
    facts |= {name: list(value) for name, value in facts.items() if isinstance(value, tuple)}
    facts |= {COLUMN + name: text for name, text in details.extra.items()}
    return {name: value for name, value in facts.items() if value}


def facts_of_booking(booking: Booking) -> Facts:
    about_photo = booking.photo_date and booking.photo_date.isoformat(), booking.number
    pairs = zip(OF_THE_PHOTO, about_photo, strict=True)
    return facts_of(booking.details) | {name: value for name, value in pairs if value}


def details_from(facts: Mapping[str, Any]) -> Details:
    values = {name: value for name, value in facts.items() if name in FIELDS and value}
    values |= {name: date.fromisoformat(values[name]) for name in _DATES if name in values}
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    return Details(**values, extra=prefixed(facts, COLUMN))


def prefixed(facts: Mapping[str, Any], prefix: str) -> Facts:
    return {name[len(prefix) :]: one for name, one in facts.items() if name.startswith(prefix)}


def items_of(value: str | list[str] | None) -> list[str]:
    """The entries of a field that adds up."""
    parts = value.split(";") if isinstance(value, str) else value or ()
    return [part.strip() for part in parts if part.strip()]


def value_of(name: str, items: Iterable[str]) -> str | list[str] | None:
    distinct = list({item.casefold(): item for item in items}.values())
    return (distinct if FIELDS[name].kind == "list" else "; ".join(distinct)) or None


def added_up(sources: list[Facts]) -> Facts:
    """Later sources lead, and earlier ones fill their gaps. Marks and other names add up."""
    facts: Facts = {}
    for source in sources:
        facts |= source
    if len(sources) > 1:
        own = set(words_of(facts.get("name") or ""))
        names = dict.fromkeys(filter(None, (source.get("name") for source in sources)))
        others = {"aliases": [name for name in names if not own.issuperset(words_of(name))]}
        for name in ADDING_UP:
            values = [one[name] for one in (*sources, others) if one.get(name)]
            if values:
                items = (item for value in values for item in items_of(value))
                facts[name] = value_of(name, items) if values[1:] else values[0]
    return {name: value for name, value in facts.items() if name not in _NOT_DETAILS}
