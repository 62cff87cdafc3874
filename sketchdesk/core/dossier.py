"""All that an export may show. Reports read this and nothing else."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.casework import AuditEntry, Case
from sketchdesk.core.reviews import Review
from sketchdesk.core.runs import Candidate, Run


@dataclass(frozen=True)
class Dossier:
    case: Case
    runs: tuple[Run, ...]
    reviews: tuple[Review, ...]
    audit: tuple[AuditEntry, ...]
    exported_by: str
    exported_at: datetime
    version: str
    methods: Mapping[str, tuple[str, str]]
    """Each method's title, and a paragraph on how it works."""
    limits: tuple[str, ...]
    """The measured limits of sketch search, a paragraph each."""
    original: Callable[[str], bytes | None]
    """The untouched file with this SHA-256, or None if it was expunged or is gone."""
    photo_hash: Callable[[Candidate], str | None]
    """The SHA-256 of a candidate's photo, or None if it was expunged or never enrolled."""
    aligned_tile: Callable[[Run, int], Pixels | None]
    """A query image as it was compared: aligned, with covered regions blanked."""
    aligned_photo: Callable[[Candidate], Pixels | None]

    def method_title(self, run: Run) -> str:
        return self.methods.get(run.query.method, (run.query.method,))[0]
