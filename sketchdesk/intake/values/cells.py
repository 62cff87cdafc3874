"""What all cell parsers share: tidy text, unknown values, and a choice between readings."""

import re
import unicodedata
from collections.abc import Mapping
from typing import TypeVar

from sketchdesk.core.errors import InputError

Value = TypeVar("Value")

CERTAIN = ""
"""The key of a reading that does not depend on a unit or a date order."""

_INVISIBLE = re.compile(  # A terminal's colour codes, control characters and format characters.
    "\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]"
)
_UNKNOWN = re.compile(
    r"[\W_0]*|x{2,}|#?n[/.]a\.?|na|nan|nat|nil|null|none|\\n|unk|unkn|unknown|missing"
    r"|tb[acd]|pending|unassigned|no id"
    r"|not (known|recorded|available|stated|assigned)|#(value!|ref!|name\?|div/0!)",
    re.IGNORECASE,
)
_MARKS = str.maketrans("‘’′´`“”″–—‐−", "'''''\"\"\"----")


def tidy(text: str) -> str:
    """Single spaces, nothing invisible, composed accents."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", _INVISIBLE.sub("", text))
    return " ".join(text.split())


def simplified(text: str) -> str:
    """Lower case without accents, with typewriter quotes, dashes and digits."""
    text = tidy(text)
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text.translate(_MARKS).replace("½", ".5"))
        text = "".join(one for one in letters if not unicodedata.combining(one))
    return text.casefold()


def is_unknown(text: str) -> bool:
    return _UNKNOWN.fullmatch(text) is not None


def quoted(text: str) -> str:
    return f'"{text if len(text) <= 60 else text[:60] + "…"}"'


def choose(
    readings: Mapping[str, Value], choice: str | None, text: str, what: str, remedy: str
) -> Value:
    """The reading under `choice`, or the only one there is."""
    if CERTAIN in readings:
        return readings[CERTAIN]
    if not readings:
        raise InputError(f"{quoted(text)} is not {what}: {remedy}")
    if choice is not None:
        if choice not in readings:
            raise InputError(f"{quoted(text)} is not {what} in {choice}")
        return readings[choice]
    if len(set(readings.values())) > 1:
        raise InputError(f"{quoted(text)} could be in {' or '.join(readings)}: {remedy}")
    return next(iter(readings.values()))
