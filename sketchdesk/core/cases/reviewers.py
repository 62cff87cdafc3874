"""Telling reviewers apart by their names."""

import re
import unicodedata

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.identity import words_of

# "Examiner" and "Second examiner" are two roles, not one name written short and long.
_COUNTING = re.compile(r"\d+|first|second|third|other|blind|senior|junior|jr|sr")


def folded(reviewer: str) -> str:
    """Another spacing or letter case does not make another reviewer."""
    if not reviewer.strip():
        raise InputError("a review needs the reviewer's name")
    return " ".join(unicodedata.normalize("NFC", reviewer).casefold().split())


def may_be_one(first: str, second: str) -> bool:
    """Whether one name could be the other with words left out, shortened or reordered."""
    fewer, more = sorted((words_of(first), words_of(second)), key=len)
    if fewer and "".join(fewer) == "".join(more):
        return True
    shared = set(fewer) & set(more)
    rest = [word for word in more if word not in shared]
    if not any(len(word) > 1 for word in shared) or any(map(_COUNTING.fullmatch, rest)):
        return False
    return all(
        word in shared or any(word == other[0] or other == word[0] for other in rest)
        for word in fewer
    )
