"""The PDFs' fonts: Noto Sans, which ships with SketchDesk, and the system's for other scripts."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cache
from typing import Any

import typst

from sketchdesk.core.resources import resource

# Joiners, direction marks and variation selectors belong to spelling, and need no glyph.
_SPELLING = re.compile("[\u061c\u200b-\u200f\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_NOT_PLAIN = re.compile("[^\n -~]")
_NEVER_DRAWN = ("Cc", "Cf", "Cs", "Co")


@cache
def fonts(*, system: bool) -> typst.Fonts:
    return typst.Fonts(system, False, [resource("fonts")])


class Typesetter:
    """Knows which signs of one document can be printed on this computer."""

    def __init__(self, text: str) -> None:
        signs = sorted(sign for sign in set(_NOT_PLAIN.findall(text)) if not _SPELLING.match(sign))
        visible = [sign for sign in signs if unicodedata.category(sign) not in _NEVER_DRAWN]
        # Where Noto Sans is enough, a document looks the same on every computer.
        self.fonts = fonts(system=not _draws(fonts(system=False), visible))
        self._spelled = {*signs} - {*visible} | {*_lacking(self.fonts, visible)}
        self.has_spelled = False

    def typesettable(self, text: str) -> str:
        """Spell out, as [U+202E], each sign that would print as a box, hide or reorder text."""
        lines = re.split(r"\r\n?|\n", text.replace("\t", " "))
        return "\n".join(_isolated(_NOT_PLAIN.sub(self._shown, line)) for line in lines)

    def _shown(self, found: re.Match[str]) -> str:
        if found[0] not in self._spelled:
            return found[0]
        self.has_spelled = True
        return f"[U+{ord(found[0]):04X}]"


def _isolated(line: str) -> str:
    """Let a line with right-to-left letters take its direction from its first letter."""
    if line.isascii() or not {"R", "AL"} & set(map(unicodedata.bidirectional, line)):
        return line
    return f"\u2068{line}\u2069"


def _lacking(available: typst.Fonts, signs: Sequence[str]) -> list[str]:
    if _draws(available, signs):
        return []
    half = len(signs) // 2
    parts = (signs[:half], signs[half:])
    return [sign for part in parts for sign in _lacking(available, part)] if half else [*signs]


def _draws(available: typst.Fonts, signs: Sequence[str]) -> bool:
    """PDF/A forbids the empty box that stands for a missing glyph, so Typst itself can tell."""
    compiler: Any = typst.Compiler(font_paths=available)
    source = b'#set text(font: "Noto Sans")\n#sys.inputs.text'
    try:
        compiler.compile(source, sys_inputs={"text": "\n".join(signs)}, pdf_standards="a-2b")
    except typst.TypstError:
        return False
    return True
