"""Why a file was left out of an import, a training or an evaluation."""

from dataclasses import dataclass

HELD_BACK = "held back: this person or photo was expunged"


@dataclass(frozen=True)
class Note:
    path: str
    reason: str
