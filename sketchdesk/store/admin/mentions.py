"""Find where free text names a person, and tell the certain mentions from the doubtful."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import PureWindowsPath

# Chinese, Japanese and Korean put no space around a name.
_UNSPACED = "\u2e80-\ud7af"
_LETTER = rf"[^\W_{_UNSPACED}]"
_WORD = re.compile(r"[^\W_]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]")
_NAME_GAP, _MOST_GAP = r"[\W_]{0,3}", 18
"""Between a name's words; and the most signs that JSON takes to spell that."""
_WHOLE_NUMBER = r"(?<!\d[-./:,]){}(?![-./:,]\d| \(\d+\))"
"""Not the 2026 of 2026-12-01."""
_WHOLE_ID = r"{}(?![-.]\d| \(\d+\))"
"""A100-2 and "A100 (2)" are other people."""
_SHORTEST_CERTAIN = 4
"""Signs in an id or a name: shorter ones are also room numbers and ordinary words."""
_SHORTEST_CERTAIN_NUMBER = 12
"""Digits alone: shorter ones are also years, amounts, dates and telephone numbers."""
_PARTICLES = frozenset("the van von der den del della bin ibn not none unknown".split())  # noqa: SIM905


@cache
def _bare(sign: str) -> str:
    parts = unicodedata.normalize("NFD", sign)
    return parts[0] if all(map(unicodedata.combining, parts[1:])) else sign


def folded(text: str) -> str:
    """Without accents, and with every sign where it is in the text's composed form."""
    if text.isascii():
        return text
    return _NOT_ASCII.sub(lambda sign: _bare(sign[0]), unicodedata.normalize("NFC", text))


def file_name(path: str) -> str:
    """Whichever way the slashes lean."""
    return PureWindowsPath(path).name


def _is_distinctive(code: str) -> bool:
    """Like A100 or BK-77120; unlike 2026, 26-114, p1 or Smith."""
    digits, letters = sum(map(str.isdigit, code)), sum(map(str.isalpha, code))
    if letters:
        return digits >= 2 and digits + letters >= _SHORTEST_CERTAIN
    return digits >= _SHORTEST_CERTAIN_NUMBER


def _spellings(name: str) -> Iterator[list[str]]:
    """Surname first or last, and with the middle names whole, as an initial or left out."""
    last, comma, given = name.partition(",")
    words = _WORD.findall(name)
    first, surname = (
        (_WORD.findall(given), _WORD.findall(last)) if comma else (words[:-1], words[-1:])
    )
    forms = [words]
    if first[1:] and surname:
        forms += [[first[0], *surname], [first[0], first[1][0], *surname]]
    for form in forms:
        yield from (form[turn:] + form[:turn] for turn in range(len(form)))


def _is_whole_name(name: str) -> bool:
    words = [word for word in _WORD.findall(name.lower()) if word not in _PARTICLES]
    if re.search(f"[{_UNSPACED}]", name):
        return len("".join(words)) > 2
    named = [word for word in words if len(word) > 1 and not word.isdigit()]
    return len(named) > 1 and len("".join(named)) >= _SHORTEST_CERTAIN


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    choices = "|".join(sorted(set(patterns), key=lambda one: (-len(one), one))) or "(?!)"
    apart = rf"(?:(?<!{_LETTER})|(?!{_LETTER}))"
    return re.compile(rf"{apart}(?:{choices}){apart}", re.IGNORECASE)


def _longest(words: frozenset[str]) -> str:
    return max(sorted(words), key=len)


def _readings(text: str) -> str:
    text = folded(text).lower()
    return text + "\n" + text.replace("\\\\", "\\") if "\\" in text else text


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    certain: bool


class Mentions:
    """Letter case, accents and the order of the names do not matter.

    A whole name, a distinctive id and an `exact` text (a full path, a hash) are certain, unless
    `is_shared` finds someone else by that name or id. Any part of a name is doubtful.
    """

    def __init__(
        self,
        *,
        names: Iterable[str] = (),
        ids: Iterable[str] = (),
        exact: Iterable[str] = (),
        doubtful_names: Iterable[str] = (),
        is_shared: Callable[[str], bool] = lambda _: False,
    ) -> None:
        names, ids, exact, doubtful_names = set(names), set(ids), set(exact), set(doubtful_names)
        # A path that is only the end of a longer one names another file.
        certain = [rf"(?<![\\/]){re.escape(folded(text))}" for text in exact]
        doubtful: list[str] = []
        self._certain_words: set[frozenset[str]] = set()
        for code in ids:
            # An id from a file's name may be the person's name, or words such as "booking photo".
            in_id = " ".join(re.findall(r"[^\W\d_]+", file_name(code)))
            if _is_whole_name(in_id) and not re.search(r"\d.*[^\W\d_]", file_name(code)):
                (doubtful_names if in_id.islower() else names).add(in_id)
            is_certain = _is_distinctive(code) and not is_shared(code)
            pattern = (_WHOLE_NUMBER if code.isdigit() else _WHOLE_ID).format(
                re.escape(folded(code))
            )
            (certain if is_certain else doubtful).append(pattern)
            if is_certain:
                self._certain_words.add(frozenset([folded(code).lower()]))
        for name in names | doubtful_names:
            for words in _spellings(folded(name)):
                spelled = " ".join(words)
                is_certain = name in names and _is_whole_name(spelled) and not is_shared(spelled)
                (certain if is_certain else doubtful).append(_NAME_GAP.join(words))
                if is_certain:
                    self._certain_words.add(frozenset(map(str.lower, words)))
                doubtful += [
                    word
                    for word in words
                    if len(word) > 1 and not word.isdigit() and word.lower() not in _PARTICLES
                ]
        self._certain, self._doubtful = _any_of(certain), _any_of(doubtful)
        words = _WORD.findall(folded(" ".join(names | doubtful_names)).lower())
        self._exact = {folded(text).lower() for text in exact}
        self.fragments = {word for word in words if len(word) > 1} | self._exact
        self.fragments |= {folded(code).lower() for code in ids}
        """Text that holds none of these, whatever its letter case and accents, holds no mention."""
        self.certain_fragments = {_longest(words) for words in self._certain_words}
        """Likewise for a certain mention of their name or id."""

    def may_be_in(self, text: str) -> bool:
        """A quick test, also of JSON."""
        readings = _readings(text)
        return any(fragment in readings for fragment in self.fragments)

    def may_be_certain_in(self, text: str) -> bool:
        """Likewise. A common name's words must be close together, as a long text has them all."""
        readings = _readings(text)
        for words in self._certain_words:
            at, longest, reach = -1, _longest(words), sum(len(one) + _MOST_GAP for one in words)
            while (at := readings.find(longest, at + 1)) >= 0:
                if all(word in readings[max(at - reach, 0) : at + reach] for word in words):
                    return True
        return any(text in readings for text in self._exact)

    def spans(self, text: str) -> list[Span]:
        """In order, by their places in the text's composed form (NFC)."""
        # In JSON, a name at the start of a line follows the letter n.
        readings = {folded(text), re.sub(r"\\[nrt]", "  ", folded(text))}
        spans: list[Span] = []
        for pattern in (self._certain, self._doubtful):
            for found in (one for reading in sorted(readings) for one in pattern.finditer(reading)):
                if all(found.end() <= one.start or one.end <= found.start() for one in spans):
                    spans.append(Span(*found.span(), pattern is self._certain))
        return sorted(spans, key=lambda span: span.start)
