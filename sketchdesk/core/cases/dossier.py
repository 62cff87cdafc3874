"""All that an export may show. Reports read this and nothing else."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Protocol

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.case import AuditEntry, Case, Sought, SoughtImage
from sketchdesk.core.cases.reviews import Lead, Review, Verdict, Worksheet
from sketchdesk.core.cases.runs import Candidate, Run
from sketchdesk.core.composites import CompositeLog
from sketchdesk.core.gallery.people import Details, Photo
from sketchdesk.core.queries import Query, Tile

EXTRAS = {
    "notes": "Case notes and descriptions",
    "paths": "File names and paths",
    "names": "Names of witnesses, and of candidates whom nobody flagged",
}
"""What a document leaves out unless the user asks for it."""


class Pictures(Protocol):
    """Each is None where the picture was expunged, is gone or cannot be read."""

    def original(self, sha256: str) -> bytes | None: ...

    def photo_hash(self, candidate: Candidate) -> str | None: ...

    def thumbnail(self, candidate: Candidate) -> Pixels | None: ...

    def portrait(self, photo: int) -> Pixels | None: ...

    def face(self, image: SoughtImage) -> tuple[Pixels | None, tuple[str, ...]]:
        """With nothing masked or retouched, and the warnings about its quality."""

    def compared(self, tile: Tile) -> Pixels | None:
        """Aligned, with covered regions blanked."""

    def before_and_after(self, tile: Tile) -> tuple[Pixels, Pixels] | None:
        """None too if it was neither retouched nor repaired."""


@dataclass(frozen=True)
class LeadRecord:
    lead: Lead
    details: Details
    photo: Photo
    places: Mapping[int, Candidate]
    """By run: where this person is on its list."""


@dataclass(frozen=True)
class SoughtRecord:
    """One person sought, as far as the exported runs concern them."""

    sought: Sought
    images: tuple[SoughtImage, ...]
    runs: tuple[Run, ...]
    leads: tuple[LeadRecord, ...] = ()
    other_leads: int = 0
    """How many leads that still stand are not among `leads`."""
    verdicts: tuple[Verdict, ...] = ()
    worksheets: tuple[Worksheet, ...] = ()
    warnings: tuple[str, ...] = ()
    """Where the verdicts may not be different people's."""


@dataclass(frozen=True)
class Dossier:
    case: Case
    sought: tuple[SoughtRecord, ...]
    reviews: tuple[Review, ...]
    audit: tuple[AuditEntry, ...]
    exported_by: str
    exported_at: datetime
    version: str
    methods: Mapping[str, tuple[str, str]]
    """Each method's title, and a paragraph on how it works."""
    limits: tuple[str, ...]
    """The measured limits of sketch search, a paragraph each. The first stands on its own."""
    pictures: Pictures
    heading: str = ""
    """The agency's name, then any further lines."""
    extras: frozenset[str] = frozenset()
    """The EXTRAS that the file is to hold."""
    left_out: tuple[str, ...] = ()
    """The parts of the case that are not here, a phrase each."""
    saved_queries: Mapping[str, Query] = field(default_factory=dict)
    composites: tuple[CompositeLog, ...] = ()
    """Each composite's log of screens and choices."""

    @property
    def runs(self) -> list[Run]:
        return sorted((run for one in self.sought for run in one.runs), key=lambda run: run.key)

    def composite_of(self, tile: Tile) -> CompositeLog | None:
        return next((one for one in self.composites if one.summary.sha256 == tile.sha256), None)

    def method_title(self, run: Run) -> str:
        return self.methods.get(run.query.method, (run.query.method,))[0]
