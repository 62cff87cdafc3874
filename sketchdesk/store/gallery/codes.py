"""The numbers by which filters know a person's details. Zero means unknown."""

import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sketchdesk.core.gallery.marks import KIND, PLACE, SIDE, recorded_marks
from sketchdesk.core.gallery.people import FIELDS, Field
from sketchdesk.store.gallery.facts import COLLECTION, COLUMN, Facts, items_of

OWNER, PHOTO_DATE = "photo owner", "photo date"
"""These two are by photo. The owner is zero unless the photo is enrolled."""
SEXES = {"M": 0b01, "F": 0b10, "X": 0b11}
_ANY_COLOUR = "multicoloured"
_PLACE_SHIFT = (PLACE & -PLACE).bit_length() - 1
# A long list of marks is read in parts, so that adding to it reads only the last part again.
_MARKS_AT_ONCE = 50


def codes_of(facts: Facts) -> dict[str, int]:
    codes: dict[str, int] = {}
    for name, value in facts.items():
        if name.startswith(COLUMN):
            codes[name] = text_code(value)
        elif name.startswith(COLLECTION):
            codes[name] = 1
        elif (field := FIELDS[name]).kind == "marks":
            codes |= _marks_codes(name, value)
        elif field.kind == "choices":
            codes[name] = choices_code(field, value.split("/"))
        elif field.kind == "sex":
            codes[name] = SEXES[value]
        elif field.kind in ("date", "measure"):
            codes[name] = day_code(value) if field.kind == "date" else int(value)
    return codes


def day_code(iso: str | None) -> int:
    """19840325, in which 29 February of any year still sorts in the right place."""
    return int(iso.replace("-", "")) if iso else 0


def choices_code(field: Field, names: Iterable[str]) -> int:
    """Words such as "dark" or "dyed" name no colour, and so set no bit."""
    named = {field.choices.index(name) for name in names if name in field.choices}
    return sum(1 << at for at in named if field.choices[at] != _ANY_COLOUR)


def text_code(text: str) -> int:
    """The same whatever the letter case, accents, spacing, or zeros before a number."""
    parts = unicodedata.normalize("NFKD", " ".join(text.casefold().split()))
    bare = "".join(sign for sign in parts if not unicodedata.combining(sign))
    bare = bare.lstrip("0") if bare.isdecimal() else bare
    return zlib.crc32(bare.encode(errors="replace")) or 1


def mark_fields(name: str, mark: int) -> Iterator[tuple[str, int]]:
    """One field for each kind and side that a mark may have, with its places as the bits."""
    kinds = [KIND] if mark & KIND == KIND else _bits(mark & KIND)
    for kind in kinds:
        for side in _bits(mark & SIDE):
            yield f"{name} {kind} {side}", (mark & PLACE) >> _PLACE_SHIFT


def _marks_codes(name: str, text: str) -> dict[str, int]:
    items = items_of(text)
    starts = range(0, len(items), _MARKS_AT_ONCE)
    parts = [_recorded("; ".join(items[start : start + _MARKS_AT_ONCE])) for start in starts]
    codes = {name: int(bool(parts) and all(parts))}
    for mark in {mark for part in parts for mark in part} if codes[name] else ():
        # Also under "any kind", so that a search for a place alone reads two fields, not all.
        for kind in (*_bits(mark & KIND), KIND) if mark & KIND else ():
            for field, places in mark_fields(name, mark & ~KIND | kind):
                codes[field] = codes.get(field, 0) | places
    return codes


_recorded = lru_cache(maxsize=1000)(recorded_marks)


def _bits(number: int) -> list[int]:
    return [1 << at for at in range(number.bit_length()) if number >> at & 1]
