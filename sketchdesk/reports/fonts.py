"""The PDF's fonts, and text made fit to print with them."""

import re
import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path

from fontTools.ttLib import TTFont

_FONT_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")
# Joiners, direction marks and variation selectors belong to spelling, and need no glyph.
_SPELLING = re.compile("[\u061c\u200b-\u200f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_NOT_PLAIN = re.compile("[^ -~“”±°…]")


def font_folders() -> list[Path]:
    """Only these are used, so a report looks the same on every machine."""
    return [Path(str(files(package))) for package in _FONT_PACKAGES]


def typesettable(text: str) -> str:
    """Spell out, as [U+202E], each character that would print as a box, hide or reorder text."""
    lines = re.split(r"\r\n?|\n", text.replace("\t", " "))
    return "\n".join(_isolated(_NOT_PLAIN.sub(_shown, line)) for line in lines)


def _shown(found: re.Match[str]) -> str:
    character = found[0]
    visible = unicodedata.category(character) not in ("Cc", "Cf") and ord(character) in _glyphs()
    return character if visible or _SPELLING.match(character) else f"[U+{ord(character):04X}]"


def _isolated(line: str) -> str:
    """Let a line with right-to-left letters take its direction from its first letter."""
    if line.isascii() or not {"R", "AL"} & set(map(unicodedata.bidirectional, line)):
        return line
    return f"\u2068{line}\u2069"


@cache
def _glyphs() -> frozenset[int]:
    covered: set[int] = set()
    for path in (path for folder in font_folders() for path in folder.glob("*.tt[fc]")):
        with TTFont(path, fontNumber=0, lazy=True) as font:
            covered.update(font.getBestCmap())
    return frozenset(covered)
