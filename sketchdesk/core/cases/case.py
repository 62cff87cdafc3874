"""Cases, the people they seek, and the audit trail."""

from dataclasses import dataclass
from datetime import date, datetime

from sketchdesk.core.queries import Tile

DEFAULT_CASE = "Unfiled"
NEW_SOUGHT = 0
"""In place of a person sought: a new one, unless the case already has this face."""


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
class Identification:
    """Who a person sought proved to be, by evidence other than their face."""

    evidence: str
    user: str
    time: datetime
    person: str = ""
    """Their id in the gallery now. This and the name are filled in on reading."""
    name: str | None = None


@dataclass(frozen=True)
class Sought:
    """An unknown person whom a case seeks."""

    key: int
    case: str
    label: str
    description: str = ""
    identification: Identification | None = None


@dataclass(frozen=True)
class SoughtImage:
    """One face in one picture, with the corrections that it was last searched with."""

    tile: Tile
    witness: str = ""
    artist: str = ""
    made: date | None = None
    key: int = 0
    sought: int = 0

    def origin(self) -> str:
        facts = (
            self.witness and f"witness {self.witness}",
            self.artist and f"artist {self.artist}",
            self.made and f"made {self.made}",
        )
        return ", ".join(fact for fact in facts if fact)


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
