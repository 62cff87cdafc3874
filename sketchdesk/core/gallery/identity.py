"""Whether two sets of details can be those of one person. Faces play no part in this."""

import re
import unicodedata
from collections.abc import Iterable
from datetime import date
from enum import IntEnum

from sketchdesk.core.gallery.people import Details

# Runs of digits or letters; Chinese, Japanese and Korean names have no spaces, so each sign counts.
_WORD = re.compile(r"\d+|[\u2e80-\ud7af]|[^\W\d_\u2e80-\ud7af]+")
_STROKED = str.maketrans("øłđıħ", "oldih", "'’")


class Agreement(IntEnum):
    NONE = 0
    PARTLY = 1
    """A marriage, a misspelling or a slip of the finger; or else a relative."""
    FULLY = 2


def words_of(text: str) -> list[str]:
    """Without letter case or accents."""
    text = text.casefold().translate(_STROKED)
    if not text.isascii():
        parts = unicodedata.normalize("NFKD", text)
        bare = "".join(sign for sign in parts if not unicodedata.combining(sign))
        text = unicodedata.normalize("NFC", bare)
    return _WORD.findall(text)


def names_agree(names: Iterable[str | None], others: Iterable[str | None]) -> Agreement | None:
    """How well the closest two agree. None if a side has no name."""
    left, right = (
        [words for name in side if (words := words_of(name or ""))] for side in (names, others)
    )
    return max((_words_agree(one, other) for one in left for other in right), default=None)


def have_one_name(one: Details, other: Details) -> bool:
    return _names_agree(one, other) == Agreement.FULLY


def is_someone_else(known: Details, given: Details, *, same_photo: bool = False) -> bool:
    """Whether a row under a person's id must be doubted.

    One difference is taken for a slip or a new name only if something else confirms the person.
    A row that repeats the id and the photo of an earlier one is confirmed by those.
    """
    name, birth = _names_agree(known, given), _births_agree(known.birth_date, given.birth_date)
    other_sex = {known.sex, given.sex} == {"M", "F"}
    other_name, other_birth = (one not in (None, Agreement.FULLY) for one in (name, birth))
    if other_name and (other_birth or other_sex):
        return True
    if same_photo:
        return name is None and birth == Agreement.NONE and other_sex
    return (
        birth == Agreement.NONE
        or (name == Agreement.NONE and birth is None)
        or (other_sex and (other_birth or name is None))
    )


def _names_agree(one: Details, other: Details) -> Agreement | None:
    return names_agree((one.name, *one.aliases), (other.name, *other.aliases))


def _words_agree(one: list[str], other: list[str]) -> Agreement:
    """Fully, if the shorter name is in the longer one; a word may be cut, as in "J. Nunez"."""
    shorter, longer = sorted((one, other), key=len)
    found = [word for word in shorter if any(_is_short_for(word, full) for full in longer)]
    if len(found) == len(shorter) and (len(found) > 1 or len(found[0]) > 1 or one == other):
        return Agreement.FULLY
    shared = (word for word in one if word in other and (len(word) > 1 or not word.isascii()))
    return Agreement.PARTLY if any(shared) else Agreement.NONE


def _is_short_for(one: str, other: str) -> bool:
    return one == other or (not one.isdigit() and (one.startswith(other) or other.startswith(one)))


def _births_agree(one: date | None, other: date | None) -> Agreement | None:
    """Partly, if one of the three numbers differs, or day and month have changed places."""
    if not (one and other):
        return None
    if one == other:
        return Agreement.FULLY
    same = (one.year == other.year) + (one.month == other.month) + (one.day == other.day)
    swapped = (one.year, one.month, one.day) == (other.year, other.day, other.month)
    return Agreement.PARTLY if same == 2 or swapped else Agreement.NONE
