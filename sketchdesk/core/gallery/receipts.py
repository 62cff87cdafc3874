"""What an expungement will erase, and the receipt for what it erased."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime

from sketchdesk.core.serialisation import to_json
from sketchdesk.core.words import counted

_DOUBTED = (
    "These photos came under this id with another person's details, and go too. If one shows "
    "someone else, first move it or split it off; or import it again afterwards:"
)


@dataclass(frozen=True)
class Copy:
    """An export or a backup."""

    time: str
    kind: str
    path: str


@dataclass(frozen=True)
class Mention:
    """A place in free text that names the person, or may."""

    place: str
    before: str
    text: str
    after: str

    def in_words(self) -> str:
        return " ".join(f"{self.place}: {self.before}«{self.text}»{self.after}".split())


@dataclass(frozen=True)
class Erasure:
    """What goes with a person, and what stays."""

    ids: tuple[str, ...]
    names: tuple[str, ...]
    photos: tuple[str, ...]
    """By path."""
    doubted_photos: tuple[str, ...]
    """Those of them whose row describes someone else."""
    runs: int
    training_pairs: int
    certain: tuple[Mention, ...]
    doubtful: tuple[Mention, ...]
    """These stay, unless the user chooses them."""
    kept: tuple[str, ...]
    """In words: what may be theirs too, but belongs to someone else or to nobody."""
    copies: tuple[Copy, ...]
    linked_files: tuple[str, ...]

    def in_words(self) -> list[str]:
        lines = [
            *_listed(_DOUBTED, self.doubted_photos),
            f"Ids: {', '.join(self.ids)}",
            f"Names: {'; '.join(self.names) or 'none recorded'}",
            *_listed("Photos, with the details that came with them:", self.photos),
            f"Their place in {counted(self.runs, 'old search', 'old searches')}, and "
            f"{counted(self.training_pairs, 'training pair')}.",
            *_listed("Mentions in text:", (one.in_words() for one in self.certain)),
            *_listed("Not erased:", self.kept),
        ]
        return lines + _elsewhere(self.copies, self.linked_files)


@dataclass(frozen=True)
class Receipt:
    id: str
    time: datetime
    user: str
    reason: str
    photos: int
    runs: int
    """How many old runs now show "removed"."""
    copies: tuple[Copy, ...]
    """Exports and backups that still hold the person: SketchDesk does not touch them."""
    salt: str
    hashes: tuple[str, ...]
    """Of the person's ids and photos, so that `restore` can erase them from an older backup."""
    check: str = ""
    """Of the id, salt and hashes: a damaged receipt would otherwise let the person back in."""
    left: tuple[str, ...] = ()
    """What may concern the person and was left. The workspace's own copy has only the places."""
    person: str | None = None
    """This and the rest are only on the receipt that `expunge` returns, and are not stored."""
    linked_files: tuple[str, ...] = ()
    unfinished: str | None = None
    """Why some files are still to be wiped. Each opening of the workspace tries again."""

    def checked(self) -> "Receipt":
        sealed = to_json([self.id, self.salt, self.hashes]).encode()
        return replace(self, check=hashlib.sha256(sealed).hexdigest())

    def in_words(self) -> list[str]:
        who = f" {self.person}" if self.person else ""
        lines = [
            f"Receipt {self.id}: expunged{who} on {self.time.isoformat()}, by {self.user}.",
            f"Reason: {self.reason}",
            f"Photos erased: {self.photos}. Old runs that now show “removed”: {self.runs}.",
        ]
        if self.unfinished:
            lines.append(
                f"Not finished: {self.unfinished}. The person can no longer be found, but some "
                "files are not yet wiped. Mend the cause, then open the workspace again."
            )
        lines += _listed("These may concern the person, and were left:", self.left)
        return lines + _elsewhere(self.copies, self.linked_files)


def _listed(heading: str, items: Iterable[str]) -> list[str]:
    lines = [f"  {item}" for item in items]
    return [heading, *lines] if lines else []


def _elsewhere(copies: Iterable[Copy], linked_files: Iterable[str]) -> list[str]:
    places = [f"{one.kind} of {one.time}: {one.path}" for one in copies]
    places += [f"linked original: {path}" for path in linked_files]
    heading = "These lie outside the workspace and still hold this person:"
    return _listed(heading, places) or ["No export or backup is known to hold this person."]
