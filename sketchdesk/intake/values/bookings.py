"""Build a booking from the texts of a table row or a NIST record."""

from collections.abc import Callable, Mapping
from functools import lru_cache, partial
from typing import Any

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import FIELDS, Booking, Details
from sketchdesk.intake.values import parsers


class BookingReader:
    def __init__(
        self, date_order: str | None, height_unit: str | None, weight_unit: str | None
    ) -> None:
        remembering = lru_cache(maxsize=50_000)  # A century of dates.
        hints = {"birth_date": date_order, "height": height_unit, "weight": weight_unit}
        self._parsers: dict[str, Callable[[str], Any]] = {
            **dict.fromkeys(("first_name", "middle_name", "last_name"), parsers.parse_name),
            "photo_date": remembering(partial(parsers.parse_date, order=date_order)),
            "booking_number": parsers.parse_text,
        }
        for field in FIELDS.values():
            parse = parsers.parser_of(field)
            if hint := hints.get(field.stem):
                parse = partial(parse, **{"unit" if field.unit else "order": hint})
            self._parsers[field.stem] = parse if field.kind == "text" else remembering(parse)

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
        found["name"] = _full_name(found)
        known = {name: found[one.stem] for name, one in FIELDS.items() if one.stem in found}
        day, number = found.get("photo_date"), found.get("booking_number")
        return Booking(person, Details(**known, extra=kept), day, number), problems


def _full_name(found: Mapping[str, str | None]) -> str | None:
    name, last = found.get("name"), found.get("last_name")
    if name and (not last or f" {last} ".casefold() in f" {name} ".replace(",", " ").casefold()):
        return name
    # Beside a surname that it lacks, a "name" is the given name.
    given = " ".join(filter(None, (found.get("first_name") or name, found.get("middle_name"))))
    return ", ".join(filter(None, (last, given))) or None
