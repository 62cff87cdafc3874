"""Find where free text names a person: by id, by name, or by one of their photos."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import PureWindowsPath

from sketchdesk.core.runs import REMOVED
from sketchdesk.store.database import Row

# Anything shorter would also blank unrelated numbers and words in other people's notes.
SHORTEST_TERM = 4
# Chinese, Japanese and Korean put no space around a name.
_SPACED = r"[^\W_\u2e80-\ud7af]"
_JSON_ESCAPE = re.compile(r"\\(?:([\\\"])|[nrt])")


@cache
def _bare(sign: str) -> str:
    parts = unicodedata.normalize("NFD", sign)
    return parts[0] if all(map(unicodedata.combining, parts[1:])) else sign


def _folded(text: str) -> str:
    """Without accents, and with every sign where it is in the text's composed form."""
    return text if text.isascii() else "".join(map(_bare, unicodedata.normalize("NFC", text)))


def file_name(path: str) -> str:
    """Whichever way the slashes lean."""
    return PureWindowsPath(path).name


def ids_of(people: Sequence[Row]) -> set[str]:
    return {row[name] for row in people for name in ("id", "former_id", "given_id") if row[name]}


def _short_forms(name: str) -> Iterator[str]:
    """The first given name with the surname, and with a middle initial between them."""
    last, comma, given = name.partition(",")
    words = given.split() if comma else name.split()[:-1]
    if words[1:]:
        surname = last if comma else name.rsplit(maxsplit=1)[-1]
        yield from (f"{words[0]} {surname}", f"{words[0]} {words[1][0]} {surname}")


def _patterns(
    people: Sequence[Row], photos: Sequence[Row], other_names: Iterable[str]
) -> Iterator[str]:
    ids = ids_of(people)
    texts = set(ids)
    for photo in photos:
        texts |= {photo["path"], photo["source"], photo["booking_number"], photo["sha256"].hex()}
        if PureWindowsPath(photo["path"]).stem in ids:
            texts.add(file_name(photo["path"]))
    yield from (re.escape(_folded(text)) for text in texts if len(text or "") >= SHORTEST_TERM)
    names = [*filter(None, (row["name"] for row in people)), *other_names]
    for name in map(_folded, (form for one in names for form in (one, *_short_forms(one)))):
        words = re.findall(r"[^\W_]+", name)
        gap = r"[\W_]{0,3}" if len("".join(words)) >= SHORTEST_TERM else r"[\W_]{1,3}"
        yield from (gap.join(words[turn:] + words[:turn]) for turn in range(len(words)))
        yield re.escape(name)


class Mentions:
    """Letter case, accents, and whether the surname comes first do not matter."""

    def __init__(
        self,
        people: Sequence[Row],
        photos: Sequence[Row],
        other_names: Iterable[str] = (),
    ) -> None:
        choices = "|".join(
            sorted(set(_patterns(people, photos, other_names)), key=len, reverse=True)
        )
        self._pattern = re.compile(
            rf"(?<!{_SPACED})(?:{choices or '(?!)'})(?!{_SPACED})", re.IGNORECASE
        )

    def found_in(self, text: str) -> bool:
        """The text may be JSON, where a name at the start of a line follows the letter n."""
        readings = {text, _JSON_ESCAPE.sub(lambda escape: escape[1] or " ", text)}
        return any(self._pattern.search(_folded(one)) for one in readings)

    def scrub(self, text: str) -> str:
        spans = [found.span() for found in self._pattern.finditer(_folded(text))]
        text = unicodedata.normalize("NFC", text) if spans else text
        for start, end in reversed(spans):
            text = f"{text[:start]}[{REMOVED}]{text[end:]}"
        return text
