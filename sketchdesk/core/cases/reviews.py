"""What reviewers say of candidates, and the leads that come of it.

A mark belongs to the photo that the reviewer saw, and shows on whoever has that photo now. So no
merge, split or move in the gallery can leave it with another face.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, TypeAlias, get_args

from sketchdesk.core.errors import InputError

Mark: TypeAlias = Literal["flagged", "excluded"]
Likeness: TypeAlias = Literal["similar", "different", "not visible"]
Outcome: TypeAlias = Literal["lead", "no viable candidate"]
LeadState: TypeAlias = Literal["single", "agreed", "disputed", "upheld", "rejected", "withdrawn"]

COMPONENTS = (
    "outline", "hair", "forehead", "brows", "eyes", "cheeks", "nose", "ears", "mouth", "chin",
    "neck", "facial hair", "lines", "scars", "marks",
)  # fmt: skip
LEAD_STATES: dict[LeadState, str] = {
    "single": "Lead, with no second review yet",
    "agreed": "Lead: the reviewers agree",
    "disputed": "Lead: the reviewers disagree",
    "upheld": "Lead: upheld by an adjudicator",
    "rejected": "Former lead: rejected by an adjudicator",
    "withdrawn": "Former lead: withdrawn by the reviewer",
}


@dataclass(frozen=True)
class Annotation:
    """A note on one spot of a face."""

    picture: str
    """The SHA-256 of the sketch or photo."""
    x: float
    y: float
    """From 0 to 1, across and down the portrait that the comparison shows."""
    text: str = ""


@dataclass(frozen=True)
class Assessment:
    """One reviewer's view of one candidate."""

    mark: Mark | None = None
    comment: str = ""
    checklist: Mapping[str, Likeness] = field(default_factory=dict)
    annotations: tuple[Annotation, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.mark or self.has_notes)

    @property
    def has_notes(self) -> bool:
        return bool(self.comment or self.checklist or self.annotations)

    def check(self) -> None:
        if self.mark not in (None, *get_args(Mark)):
            raise InputError(f"a mark is {' or '.join(get_args(Mark))}")
        for component, likeness in self.checklist.items():
            if component not in COMPONENTS or likeness not in get_args(Likeness):
                parts, values = ", ".join(COMPONENTS), ", ".join(get_args(Likeness))
                raise InputError(f"the checklist takes {parts}; each {values}")
        if not all(0 <= one.x <= 1 and 0 <= one.y <= 1 for one in self.annotations):
            raise InputError("an annotation's x and y are from 0 to 1")


@dataclass(frozen=True)
class Marking:
    """An assessment of one photo, and where it was made."""

    assessment: Assessment
    run: int
    owner: int
    """The key of the person who had the photo then."""


@dataclass(frozen=True, kw_only=True)
class Work:
    """What a worksheet and a verdict share."""

    sought: int
    reviewer: str
    user: str
    """The operating system's account."""
    time: datetime | None = None
    blind: bool = False
    """Only if every step was."""
    markings: Mapping[int, Marking] = field(default_factory=dict)
    """By photo."""
    key: int = 0

    @property
    def flagged(self) -> list[int]:
        """By photo."""
        return [key for key, one in self.markings.items() if one.assessment.mark == "flagged"]


@dataclass(frozen=True, kw_only=True)
class Worksheet(Work):
    """One reviewer's marks on one shortlist, as they stand now."""

    seen: tuple[int, ...] = ()
    """The photos that were on their screen."""


@dataclass(frozen=True, kw_only=True)
class Verdict(Work):
    """A reviewer's conclusion, frozen with the marks behind it."""

    outcome: Outcome
    comment: str = ""
    runs: tuple[int, ...] = ()
    offered: tuple[int, ...] = ()
    """A photo of each candidate whom the verdict covers."""
    looked_at: int | None = None
    """How many of those were looked at. Release 0.1 did not count."""
    adjudication: bool = False
    computer: str = ""
    """Its name, if the verdict came back in a review file."""

    def coverage(self) -> str:
        if self.looked_at is None:
            return f"{len(self.offered):,} listed; how many were looked at was not recorded"
        return f"{self.looked_at:,} of {len(self.offered):,} looked at"


@dataclass(frozen=True)
class Review:
    """A worksheet or a verdict, as it bears on one run. It is final once it has an outcome."""

    run: int
    reviewer: str
    user: str
    assessments: Mapping[int, Assessment] = field(default_factory=dict)
    """By rank."""
    outcome: Outcome | None = None
    comment: str = ""
    blind: bool = False
    time: datetime | None = None
    looked_at: int | None = None
    listed: int | None = None
    """How many candidates the verdict covers, on all of its lists."""

    @property
    def flagged(self) -> frozenset[int]:
        """By rank."""
        return frozenset(rank for rank, view in self.assessments.items() if view.mark == "flagged")


@dataclass(frozen=True)
class Opinion:
    """What one verdict says of one lead."""

    verdict: Verdict
    assessment: Assessment

    @property
    def supports(self) -> bool:
        return self.assessment.mark == "flagged"

    def in_words(self) -> str:
        given = self.verdict
        if given.adjudication:
            return (
                f"{given.reviewer} {'upheld' if self.supports else 'rejected'} it: {given.comment}"
            )
        how = "; ".join(filter(None, ("blind" * given.blind, given.coverage())))
        # The reasons for a lead on someone else say nothing of this candidate.
        general = given.comment * (self.supports or given.outcome != "lead")
        notes = dict.fromkeys(filter(None, (self.assessment.comment, general)))
        reasons = " ".join(one if one.endswith((".", "?", "!")) else f"{one}." for one in notes)
        mark = self.assessment.mark or "not flagged"
        return f"{given.reviewer}: {mark} ({how}). {reasons}".strip()


@dataclass(frozen=True)
class Lead:
    """A candidate whom a verdict flagged."""

    sought: int
    person: str
    """The id of whoever has the flagged photo now."""
    name: str | None
    photo: int
    run: int | None
    rank: int | None
    """Their best list and rank. None if those runs were moved elsewhere."""
    state: LeadState
    opinions: tuple[Opinion, ...]
    """Each reviewer's latest, then any adjudication."""
    warnings: tuple[str, ...]

    @property
    def state_in_words(self) -> str:
        return LEAD_STATES[self.state]

    @property
    def stands(self) -> bool:
        """Whether it can be handed over."""
        return self.state in ("single", "agreed", "upheld")


def check_outcome(outcome: Outcome, *, flagged: bool) -> None:
    """A verdict must agree with the reviewer's flags."""
    if outcome not in get_args(Outcome):
        raise InputError(f"a verdict is {' or '.join(map(repr, get_args(Outcome)))}")
    if outcome == "lead" and not flagged:
        raise InputError("flag the candidate who is the lead first")
    if outcome != "lead" and flagged:
        raise InputError("a candidate is still flagged: unflag them, or record a lead")


def mostly_unseen(looked_at: int, listed: int) -> bool:
    """Whether to ask before a verdict."""
    return 2 * looked_at < listed
