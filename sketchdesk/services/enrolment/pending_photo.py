"""A picture on its way into the gallery."""

from dataclasses import dataclass, field
from pathlib import Path

from sketchdesk.core.gallery.people import Booking
from sketchdesk.intake.files.folders import SourceFile
from sketchdesk.services.faces.extraction import Prepared
from sketchdesk.store.database import Row
from sketchdesk.store.folder import Store


@dataclass(frozen=True)
class PendingPhoto:
    """One picture on its way in, or the reason why a file gave none."""

    file: SourceFile
    by_folder: bool = False
    booking: Booking = field(default_factory=Booking)
    part: str = ""
    sha256: str = ""
    stamp: int | None = None
    source: str | None = None
    linked: bool = False
    prepared: Prepared | None = None
    """None for a picture that the gallery already has."""
    staged: Path | None = None
    """Its copy; None if it is linked or already stored."""
    skip: str | None = None
    remark: str | None = None
    doubt: str | None = None
    """Why the booking may describe someone else."""
    unreadable: tuple[str, ...] = ()

    @property
    def label(self) -> str:
        return f"{self.file.label} ({self.part})" if self.part else self.file.label

    @property
    def folder(self) -> str | None:
        """The pages of one file are never joined by its folder."""
        return self.file.place if self.by_folder and not self.part else None

    @property
    def claim(self) -> str | None:
        if self.booking.person:
            return f"id:{self.booking.person}"
        return f"folder:{self.file.person}" if self.folder else None

    def is_file_of(self, photo: Row) -> bool:
        return bool(self.label == photo["path"] or (self.source and self.source == photo["source"]))

    def repeats(self, store: Store) -> Row | None:
        return store.photos.repeated_by(self.sha256, self.claim, self.source)

    def is_held_back(self, store: Store) -> bool:
        marks = ("photo", self.sha256), ("id", self.booking.person), ("folder", self.folder)
        return any(value and store.is_held_back(kind, value) for kind, value in marks)
