"""One reviewer at work on one shortlist. The widgets follow this, and hold nothing themselves."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from string import ascii_uppercase

from sketchdesk.core.cases.reviews import Assessment, Mark
from sketchdesk.core.gallery.identity import words_of


def letters(position: int) -> str:
    """A to Z, then AA: a number would be taken for a rank."""
    before, last = divmod(position, len(ascii_uppercase))
    return (letters(before - 1) if before else "") + ascii_uppercase[last]


@dataclass(frozen=True)
class Listed:
    """All that is said of a candidate. In a blind review that is a letter."""

    photo: int
    title: str
    rank: str = ""
    facts: tuple[tuple[str, str], ...] = ()
    notices: tuple[str, ...] = ()
    tag: str = ""
    """The first notice in a word or two."""
    pinned: bool = False
    """In view whatever is hidden."""

    def fits(self, wanted: str) -> bool:
        """Each word begins one of their words; or, after "column:", that column's value does."""
        column, colon, start = wanted.partition(":")
        values = [value for name, value in self.facts if words_of(name) == words_of(column)]
        if colon and values:
            start = " ".join(words_of(start))
            start += " " * start[-1:].isdigit()  # precinct 1 is not precinct 12
            parts = (" ".join(words_of(part)) for value in values for part in value.split(";"))
            return any(f"{part} ".startswith(start) for part in parts)
        own = words_of(" ".join((self.title, *(value for _, value in self.facts))))
        return all(any(one.startswith(word) for one in own) for word in words_of(wanted))


@dataclass(frozen=True)
class Loaded:
    title: str = ""
    candidates: Sequence[Listed] = ()
    views: Mapping[int, Assessment] = field(default_factory=dict)
    """This and `seen` go by photo."""
    seen: frozenset[int] = frozenset()
    total: int = 0
    """How many candidates a verdict would cover."""
    more: str = ""
    """What the button for more candidates says, if there can be any."""
    finished: bool = False


class ReviewState:
    def __init__(self) -> None:
        self.loaded = Loaded()
        self.views: dict[int, Assessment] = {}
        self.seen: set[int] = set()
        self.shown: list[Listed] = []
        self.hide_excluded = self.flagged_only = False
        self.filter = ""
        self.edits = 0
        """Grows with each change, so that a reading from before it is known to be stale."""
        self._history: list[dict[int, Assessment]] = []

    def take(self, loaded: Loaded) -> None:
        self.loaded, self.views = loaded, dict(loaded.views)
        photos = {one.photo for one in loaded.candidates}
        self.seen = photos & (self.seen | loaded.seen)
        self._history = [step for step in self._history if step.keys() <= photos]
        self.sift()

    def sift(self) -> bool:
        """Returns whether that changed who is shown."""
        before, self.shown = self.shown, list(filter(self._is_shown, self.loaded.candidates))
        return before != self.shown

    @property
    def can_undo(self) -> bool:
        return bool(self._history) and not self.loaded.finished

    def view(self, photo: int) -> Assessment:
        return self.views.get(photo) or Assessment()

    def marked(self, mark: Mark) -> list[Listed]:
        return [one for one in self.loaded.candidates if self.view(one.photo).mark == mark]

    def position_of(self, photo: int | None) -> int | None:
        return next((place for place, one in enumerate(self.shown) if one.photo == photo), None)

    def with_mark(self, photos: Iterable[int], mark: Mark | None) -> dict[int, Assessment]:
        return {photo: replace(self.view(photo), mark=mark) for photo in photos}

    def change(self, views: Mapping[int, Assessment]) -> dict[int, Assessment]:
        """One step to undo. Returns those that differ from before."""
        changed = {photo: view for photo, view in views.items() if view != self.view(photo)}
        if self.loaded.finished or not changed:
            return {}
        self._history.append({photo: self.view(photo) for photo in changed})
        return self._put(changed)

    def undo(self) -> dict[int, Assessment]:
        return self._put(self._history.pop()) if self.can_undo else {}

    def tally(self) -> str:
        flagged, excluded = len(self.marked("flagged")), len(self.marked("excluded"))
        looked_at = f"Looked at {len(self.seen):,} of {self.loaded.total:,}"
        return f"{looked_at} · {flagged:,} flagged · {excluded:,} excluded"

    def _put(self, views: dict[int, Assessment]) -> dict[int, Assessment]:
        self.views |= views
        self.edits += 1
        return views

    def _is_shown(self, one: Listed) -> bool:
        mark = self.view(one.photo).mark
        is_hidden = (
            mark != "flagged" if self.flagged_only else self.hide_excluded and mark == "excluded"
        )
        return one.pinned or (not is_hidden and (not self.filter or one.fits(self.filter)))
