"""What goes to a second reviewer at another computer, and what comes back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from sketchdesk.core.cases.reviews import Assessment, Outcome

REVIEW_SUFFIX, ANSWER_SUFFIX = ".sdreview", ".sdverdict"


@dataclass(frozen=True)
class ReviewFile:
    """The index of a review file. Pictures are known by names that say nothing about them."""

    token: str
    runs_hash: str
    images: Mapping[str, tuple[str, ...]]
    """Of the person sought, each with its quality warnings."""
    candidates: tuple[tuple[str, ...], ...]
    """Each one's photos, in a shuffled order."""


@dataclass(frozen=True)
class Answer:
    token: str
    runs_hash: str
    file_hash: str
    """Of the review file that was opened."""
    reviewer: str
    user: str
    computer: str
    time: datetime
    outcome: Outcome
    comment: str
    seen: tuple[int, ...]
    assessments: Mapping[int, Assessment]
    """This and `seen` go by place in the review file."""
    check: str = ""
    """A digest of all the rest, which shows damage."""


@dataclass(frozen=True)
class SentFile:
    """What the workspace remembers of a review file."""

    sought: int
    runs: tuple[int, ...]
    runs_hash: str
    file_hash: str
    candidates: tuple[tuple[int, int], ...]
    """Each one's photo and run, in the file's order."""
    pictures: Mapping[str, str] = field(default_factory=dict)
    """The SHA-256 of the original behind each picture's name."""
    answers: tuple[str, ...] = ()
    """The checks of the answers that were recorded."""
