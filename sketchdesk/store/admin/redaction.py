"""Take a person's mentions out of free text, and keep a list of what was found."""

import json
import unicodedata
from collections.abc import Callable
from typing import Any

from sketchdesk.core.cases.runs import REMOVED
from sketchdesk.core.gallery.receipts import Mention
from sketchdesk.core.serialisation import to_json
from sketchdesk.store.admin.mentions import Mentions

_CONTEXT_SIGNS = 30


class Redactor:
    """Removes the certain mentions, and those doubtful ones that the user has chosen."""

    def __init__(self, mentions: Mentions, is_chosen: Callable[[Mention], bool]) -> None:
        self.mentions, self._is_chosen = mentions, is_chosen
        self.removed: dict[Mention, None] = {}
        self.left: dict[Mention, None] = {}

    def prose(self, place: str, text: str) -> str:
        """Text that a user wrote, where a surname or a number may mean this person."""
        return self._redact(place, text, lambda _: True)

    def path(self, place: str, text: str) -> str:
        """In a file's name, a bare number is a date or a counter."""
        return self._redact(place, text, lambda found: not found.isdigit())

    def of_others(self, place: str, text: str) -> str:
        """Text about someone else, where a surname is that person's own."""
        return self._redact(place, text, lambda _: False)

    def json(self, place: str, text: str, *, spare: tuple[str, ...] = ()) -> str:
        """As `of_others`, for each text in a JSON value but those under the keys in `spare`."""

        def redacted(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: one if key in spare else redacted(one) for key, one in value.items()}
            if isinstance(value, list):
                return [redacted(one) for one in value]
            return self.of_others(place, value) if isinstance(value, str) else value

        value = json.loads(text)
        return text if (new := redacted(value)) == value else to_json(new)

    def _redact(self, place: str, text: str, may_be_meant: Callable[[str], bool]) -> str:
        if not self.mentions.may_be_in(text):
            return text
        composed, pieces, done = unicodedata.normalize("NFC", text), list[str](), 0
        for span in self.mentions.spans(composed):
            mention = _mention(place, composed, span.start, span.end)
            if not (span.certain or may_be_meant(mention.text)):
                continue
            if span.certain or self._is_chosen(mention):
                self.removed[mention] = None
                pieces += composed[done : span.start], f"[{REMOVED}]"
                done = span.end
            else:
                self.left[mention] = None
        return "".join([*pieces, composed[done:]]) if pieces else text


def _mention(place: str, text: str, start: int, end: int) -> Mention:
    """With the whole words around it."""
    first, last = max(start - _CONTEXT_SIGNS, 0), end + _CONTEXT_SIGNS
    before, after = text[first:start], text[end:last]
    if first:
        before = "… " + before.split(" ", 1)[-1]
    if last < len(text):
        after = after.rsplit(" ", 1)[0] + " …"
    return Mention(place, before, text[start:end], after)
