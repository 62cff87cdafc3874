"""Read one typed or exported value. Unknown gives None; unreadable or ambiguous, InputError."""

import re
from collections.abc import Callable
from datetime import date
from typing import Any

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Field, Sex
from sketchdesk.intake.values.cells import choose, is_unknown, quoted, simplified, tidy
from sketchdesk.intake.values.dates import date_readings
from sketchdesk.intake.values.measures import height_readings, weight_readings

YOUNGEST_AGE = 7
"""A two-digit birth year that would make someone younger belongs to the century before."""

# NCIC's codes; then English, German, French, Spanish and Dutch.
_COLOUR_SPELLINGS = {
    "bald": "bal glatze chauve calvo kaal",
    "black": "blk bk schwarz noir noirs negro negros zwart",
    "blond": "bln blonde blnd dunkelblond hellblond blonds rubio",
    "blue": "blu blau bleu bleus azul azules blauw",
    "brown": "bro brn br brwn brunette braun dunkelbraun hellbraun brun bruns marron chatain "
    "castano marrones bruin",
    "green": "grn grun vert verts verde verdes groen",
    "grey": "gry gy gray grau gris grises canoso grijs",
    "hazel": "haz hzl noisette avellana",
    "maroon": "mar",
    "multicoloured": "mul multi multicolored multicolor",
    "orange": "ong",
    "pink": "pnk",
    "purple": "ple",
    "red": "auburn ginger rot roux pelirrojo rood",
    "sandy": "sdy",
    "white": "whi wht weiss blanc blancs blanco wit",
}
_COLOURS = {
    spelling: name
    for name, spellings in _COLOUR_SPELLINGS.items()
    for spelling in (name, *spellings.split())
}
_SEX_SPELLINGS: dict[Sex | None, str] = {
    "M": "m h male man masculine mannlich masculin masculino homme hombre",
    "F": "f female woman feminine w weiblich feminin femenino femme mujer",
    "X": "x nonbinary non-binary nb other diverse divers intersex",
    None: "u unspecified",
}
_SEXES = {word: sex for sex, words in _SEX_SPELLINGS.items() for word in words.split()}
_ALSO_NAMES = {"Na", "Nan", "Nat", "Nil", "Null", "NAN", "NAT"}


def parse_date(text: str, order: str | None = None) -> date | None:
    """`order` is "dmy", "mdy" or "ymd". A two-digit year is never in a later year than this."""
    return _date(text, order, date.today().year)


def parse_birth_date(text: str, order: str | None = None) -> date | None:
    born = _date(text, order, date.today().year - YOUNGEST_AGE)
    if born and born > date.today():
        raise InputError(f"{quoted(text)} is in the future")
    return born


def parse_height(text: str, unit: str | None = None) -> int | None:
    """Centimetres. `unit` applies to bare numbers."""
    if unit == "ft-in" and re.fullmatch(r"[3-7][.,]1", text.strip()):  # spreadsheets trim 5.10
        raise InputError(f"{quoted(text)} could end in one inch or in ten: write it like 5'10\"")
    return choose(height_readings(text), unit, text, "a height", "write 180 cm or 5'11\"")


def parse_weight(text: str, unit: str | None = None) -> int | None:
    """Kilograms. `unit` applies to bare numbers."""
    return choose(weight_readings(text), unit, text, "a weight", "write 80 kg or 176 lb")


def parse_sex(text: str) -> Sex | None:
    word = simplified(text).rstrip(".")
    if word in _SEXES or is_unknown(word):
        return _SEXES.get(word)
    raise InputError(f"{quoted(text)} is not a sex: write M, F or X")


def colour(text: str) -> str | None:
    """The known colours that the text names, as in "black/grey"; or else it in lower case."""
    if is_unknown(text := tidy(text).lower()):
        return None
    named = (_COLOURS.get(word) for word in re.findall("[a-z]+", simplified(text)))
    return "/".join(dict.fromkeys(filter(None, named))) or text


def parse_text(text: str) -> str | None:
    text = tidy(text)
    return None if is_unknown(text) else text


def parse_name(text: str) -> str | None:
    text = tidy(text)
    return text if text in _ALSO_NAMES else parse_text(text)


def parse_aliases(text: str) -> tuple[str, ...]:
    """A comma is part of a name, as in "Smith, John"."""
    return tuple(dict.fromkeys(filter(None, map(parse_name, re.split(r"[;|\n]", text)))))


def parser_of(field: Field) -> Callable[..., Any]:
    parser: Callable[..., Any] = globals()[field.parser]
    return parser


def _date(text: str, order: str | None, latest_year: int) -> date | None:
    readings = date_readings(text, latest_year, order)
    days = sorted({day for day in readings.values() if day})
    if order is None and len(days) > 1:
        meanings = " or ".join(f"{day.day} {day:%B %Y}" for day in days)
        spellings = " or ".join(map(str, days))
        raise InputError(f"{quoted(text)} could be {meanings}: write {spellings}")
    return choose(readings, order, text, "a date", "write it as YYYY-MM-DD")
