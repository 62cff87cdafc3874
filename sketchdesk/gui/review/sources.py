"""Where a review gets its faces and puts its marks. Workers call these methods."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

import cv2

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.reviews import LEAD_STATES, Assessment, Outcome
from sketchdesk.core.cases.runs import Candidate
from sketchdesk.core.gallery.people import Units, described
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.thumbnails import stored_thumbnail
from sketchdesk.gui.review.state import Listed, Loaded, letters
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.services.casework.leads import REFILED
from sketchdesk.services.casework.review_files import OpenedReviewFile
from sketchdesk.services.casework.reviews import MOST_COVERED
from sketchdesk.services.casework.shortlist import Entry
from sketchdesk.services.workspace import Workspace

PAGE = 200
"""Candidates that are read at first, and with each request for more."""
_LARGE, _MEDIUM = 5, 3
"""The scales of a face in the comparison, and among the finalists."""
_MOST_PHOTOS = 12


@dataclass(frozen=True, eq=False)
class UprightImage:
    """A sketch or a photo, upright."""

    name: str
    """What annotations know it by."""
    caption: str
    pixels: Pixels | None
    warnings: Sequence[str] = ()


class Source(Protocol):
    reviewer: str
    """Empty if the verdict must ask for it."""

    def load(self) -> Loaded: ...
    def more(self, progress: Progress) -> None: ...
    def sketches(self) -> list[UprightImage]: ...
    def small(self, photo: int) -> Pixels | None: ...
    def medium(self, photo: int) -> Pixels | None: ...
    def photos(self, photo: int) -> list[UprightImage]: ...
    def save(self, views: Mapping[int, Assessment], seen: Collection[int]) -> None: ...
    def conclude(self, reviewer: str, outcome: Outcome, comment: str) -> None: ...


class WorkspaceSource:
    def __init__(
        self, workspace: Workspace, sought: int, reviewer: str, units: Units, *,
        blind: bool, wanted: Candidate | None = None,
    ) -> None:  # fmt: skip
        self._workspace, self._reviews, self._sought = workspace, workspace.reviews, sought
        self.reviewer, self._units, self._blind = reviewer, units, blind
        self._wanted, self._depth, self._length = wanted and wanted.photo_key, PAGE, 0
        self._runs: list[int] = []
        self._entries: dict[int, Entry] = {}
        self.start: int | None = None
        """The listed photo of the wanted candidate."""

    def load(self) -> Loaded:
        reviews, key = self._reviews, self._sought
        sought, self._runs = self._workspace.sought.get(key), self._workspace.sought.runs(key)
        title = f"{sought.case} · {sought.label} · Reviewer: {self.reviewer}"
        if self._blind:
            entries = reviews.blind_list(key, self.reviewer)
            listed = [
                Listed(one.photo, f"Candidate {letters(at)}") for at, one in enumerate(entries)
            ]
            total, more = len(entries), ""
        else:
            entries, total = self._first_entries(), min(self._length, MOST_COVERED)
            listed, more = self._listed(entries, sought.case), self._more(entries, sought.case)
        self._entries |= {one.photo: one for one in entries}
        return Loaded(
            f"{title} · Blind" if self._blind else title,
            listed,
            {one.photo: one.assessment for one in entries if one.assessment},
            frozenset(reviews.seen(key, self.reviewer, [one.photo for one in entries])),
            total,
            more,
            reviews.is_finished(key, self.reviewer),
        )

    def more(self, progress: Progress) -> None:
        if self._depth >= self._length:
            self._workspace.search_deeper(self._sought, progress)
        self._depth = max(min(self._depth, self._length) + PAGE, self._depth)

    def sketches(self) -> list[UprightImage]:
        return [
            UprightImage(
                face.image.tile.sha256,
                f"Image {number}"
                if self._blind
                else ", ".join(filter(None, (face.image.tile.short_name, face.image.origin()))),
                face.pixels,
                face.warnings,
            )
            for number, face in enumerate(self._workspace.sought.faces(self._sought, _LARGE), 1)
        ]

    def small(self, photo: int) -> Pixels | None:
        return stored_thumbnail(self._workspace.gallery, photo)

    def medium(self, photo: int) -> Pixels | None:
        face = self._workspace.gallery.portrait(photo, _MEDIUM)
        return self.small(photo) if face is None else face

    def photos(self, photo: int) -> list[UprightImage]:
        found = []
        for one in self._workspace.cases.photos_beside(photo)[:_MOST_PHOTOS]:
            use = (
                ""
                if one.key != photo
                else "searched"
                if one.state == "enrolled"
                else "since removed"
            )
            caption = ", ".join(filter(None, (str(one.photo_date or "undated"), use)))
            found.append(
                UprightImage(one.sha256, caption, self._workspace.gallery.portrait(one.key, _LARGE))
            )
        return found

    def save(self, views: Mapping[int, Assessment], seen: Collection[int]) -> None:
        marked = [(self._entries[photo], view) for photo, view in views.items()]
        self._reviews.mark(self._sought, self.reviewer, marked, seen=seen, blind=self._blind)

    def conclude(self, reviewer: str, outcome: Outcome, comment: str) -> None:
        self._reviews.give_verdict(
            self._sought, reviewer, outcome, comment, blind=self._blind, runs=self._runs
        )

    def _first_entries(self) -> list[Entry]:
        whole = self._reviews.shortlist(self._sought, self.reviewer)
        self._length = len(whole)
        wanted = whole.positions_of(list(whole.owners_of([self._wanted or 0]).values()))
        self.start = whole[wanted[0]].photo if wanted else None
        return whole.at(sorted({*range(min(self._depth, len(whole))), *whole.marked(), *wanted}))

    def _more(self, entries: Sequence[Entry], case: str) -> str:
        if left := self._length - len(entries):
            return f"Show {min(left, PAGE):,} more"
        is_open = not self._workspace.cases.get(case).closed
        return (
            "Search deeper" if is_open and self._workspace.sought.short_lists(self._sought) else ""
        )

    def _listed(self, entries: Sequence[Entry], case: str) -> list[Listed]:
        people = self._workspace.cases.people_with([one.photo for one in entries])
        elsewhere = self._reviews.flagged_elsewhere((one.photo for one in entries), case)
        listed = []
        for entry, person in zip(entries, people, strict=True):
            others = ", ".join(elsewhere.get(entry.photo, ()))
            notices = {
                "Lead" if entry.lead not in ("rejected", "withdrawn") else "Former lead":
                    entry.lead and f"{LEAD_STATES[entry.lead]}.",
                "Check record": entry.refiled and REFILED,
                "Other case": others and f"Flagged in another case: {others}.",
                "By name": entry.named and "Compared by name: a user chose this person.",
                "Removed": not person.photos and "No longer in the gallery.",
            }  # fmt: skip
            said = {tag: text for tag, text in notices.items() if isinstance(text, str) and text}
            best = f"{entry.best_rank:,}, in run {entry.best_run}" if entry.best_rank else "none"
            facts = (
                ("Id", entry.person),
                *described(person.details, self._units),
                ("Best rank", best),
            )
            listed.append(
                Listed(
                    entry.photo, entry.name or entry.person, str(entry.best_rank or ""), facts,
                    tuple(said.values()), next(iter(said), ""), bool(entry.lead or entry.refiled),
                )
            )  # fmt: skip
        return listed


class FileSource:
    """A candidate's number is their place in the file, plus one."""

    reviewer = ""

    def __init__(self, file: OpenedReviewFile) -> None:
        self._file, self._views, self._seen = file, dict[int, Assessment](), set[int]()
        self.destination = Path()
        self.finished = False

    @property
    def unsaved(self) -> bool:
        return any(self._views.values()) and not self.finished

    def load(self) -> Loaded:
        count = len(self._file.index.candidates)
        listed = [Listed(at + 1, f"Candidate {letters(at)}") for at in range(count)]
        title = f"{self._file.path.name} · Blind"
        return Loaded(
            title, listed, dict(self._views), frozenset(self._seen), count, "", self.finished
        )

    def more(self, progress: Progress) -> None:
        """A file holds all that it has."""

    def sketches(self) -> list[UprightImage]:
        return [
            UprightImage(name, f"Image {number}", self._file.picture(name), warnings)
            for number, (name, warnings) in enumerate(self._file.index.images.items(), 1)
        ]

    def small(self, photo: int) -> Pixels:
        return cv2.resize(
            self.medium(photo), (HEAD.width, HEAD.height), interpolation=cv2.INTER_AREA
        )

    def medium(self, photo: int) -> Pixels:
        return self._file.picture(self._file.index.candidates[photo - 1][0])

    def photos(self, photo: int) -> list[UprightImage]:
        names = enumerate(self._file.index.candidates[photo - 1], 1)
        return [
            UprightImage(name, f"Photo {number}", self._file.picture(name))
            for number, name in names
        ]

    def save(self, views: Mapping[int, Assessment], seen: Collection[int]) -> None:
        self._views |= views
        self._seen.update(seen)

    def conclude(self, reviewer: str, outcome: Outcome, comment: str) -> None:
        views = {photo - 1: view for photo, view in self._views.items()}
        seen = (photo - 1 for photo in self._seen)
        self._file.answer(self.destination, reviewer, outcome, comment, views, seen)
        self.finished = True
