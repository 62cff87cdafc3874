"""Cases, reviews and the audit trail."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Literal, TypeAlias

Mark: TypeAlias = Literal["flagged", "excluded"]
Likeness: TypeAlias = Literal["similar", "different", "not visible"]
Outcome: TypeAlias = Literal["lead", "no viable candidate"]

DEFAULT_CASE = "Unfiled"
COMPONENTS = (
    "outline", "hair", "forehead", "brows", "eyes", "cheeks", "nose", "ears", "mouth", "chin",
    "neck", "facial hair", "lines", "scars", "marks",
)  # fmt: skip


@dataclass(frozen=True)
class Case:
    number: str
    offence: str = ""
    offence_date: date | None = None
    purpose: str = ""
    examiner: str = ""
    notes: str = ""
    closed: bool = False

    def in_words(self) -> str:
        facts = (
            self.offence and f"offence: {self.offence}",
            self.offence_date and f"offence date: {self.offence_date}",
            self.purpose and f"purpose: {self.purpose}",
            self.examiner and f"examiner: {self.examiner}",
            self.notes and f"notes: {self.notes}",
        )
        state = f"case {self.number}, {'closed' if self.closed else 'open'}"
        return "; ".join([state, *(fact for fact in facts if isinstance(fact, str) and fact)])


@dataclass(frozen=True)
class Assessment:
    """One reviewer's view of one candidate."""

    mark: Mark | None = None
    comment: str = ""
    checklist: Mapping[str, Likeness] = field(default_factory=dict)


@dataclass(frozen=True)
class Review:
    """One reviewer's work on one run. It is final once it has an outcome."""

    run: int
    reviewer: str
    """The declared name."""
    user: str
    """The operating system's user."""
    assessments: Mapping[int, Assessment] = field(default_factory=dict)
    """By rank."""
    outcome: Outcome | None = None
    comment: str = ""
    blind: bool = False
    time: datetime | None = None

    @property
    def flagged(self) -> frozenset[int]:
        """By rank."""
        return frozenset(rank for rank, view in self.assessments.items() if view.mark == "flagged")


@dataclass(frozen=True)
class AuditEntry:
    number: int
    time: str
    user: str
    action: str
    text: str | None
    """None once expunged. `digest` stays, so the chain still verifies."""
    salt: str | None
    digest: str
    """SHA-256 of salt + text."""
    chain: str
    """SHA-256 of the previous entry's chain, number, time, user, action and digest, as lines."""


@dataclass(frozen=True)
class Policy:
    require_case: bool = False
    require_second_review: bool = False
    forbid_sketches: bool = False

    def in_words(self) -> str:
        return (
            f"case number {'required' if self.require_case else 'optional'}; "
            f"second review {'required' if self.require_second_review else 'optional'}; "
            f"sketches {'forbidden' if self.forbid_sketches else 'allowed'}"
        )
