"""Build a booking from the texts of a table row or a NIST record."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Booking, Details
from sketchdesk.intake.values import parsers


class BookingReader:
    def __init__(
        self, date_order: str | None, height_unit: str | None, weight_unit: str | None
    ) -> None:
        remembering = lru_cache(maxsize=50_000)  # A century of dates.
        self._parsers: dict[str, Callable[[str], Any]] = {
            "name": parsers.parse_name,
            "first_name": parsers.parse_name,
            "middle_name": parsers.parse_name,
            "last_name": parsers.parse_name,
            "sex": remembering(parsers.parse_sex),
            "birth_date": remembering(partial(parsers.parse_birth_date, order=date_order)),
            "photo_date": remembering(partial(parsers.parse_date, order=date_order)),
            "height": remembering(partial(parsers.parse_height, unit=height_unit)),
            "weight": remembering(partial(parsers.parse_weight, unit=weight_unit)),
            "eyes": remembering(parsers.colour),
            "hair": remembering(parsers.colour),
            "marks": parsers.parse_text,
            "booking_number": parsers.parse_text,
        }

    def read(
        self, person: str | None, texts: Mapping[str, str], extra: Mapping[str, str]
    ) -> tuple[Booking, list[str]]:
        """`texts` is by field. What cannot be read stays in `extra`, and the list says why."""
        found, problems, kept = {}, [], dict(extra)
        for field, text in texts.items():
            try:
                found[field] = self._parsers[field](text)
            except InputError as error:
                problems.append(str(error))
                kept[f"{field.replace('_', ' ')} as written"] = text
        get = found.get
        details = Details(
            _full_name(found), get("sex"), get("birth_date"), get("height"), get("weight"),
            get("eyes"), get("hair"), get("marks"), kept,
        )  # fmt: skip
        return Booking(person, details, get("photo_date"), get("booking_number")), problems


def _full_name(found: Mapping[str, str | None]) -> str | None:
    name, last = found.get("name"), found.get("last_name")
    if name and (not last or f" {last} ".casefold() in f" {name} ".replace(",", " ").casefold()):
        return name
    # Beside a surname that it lacks, a "name" is the given name.
    given = " ".join(filter(None, (found.get("first_name") or name, found.get("middle_name"))))
    return ", ".join(filter(None, (last, given))) or None
