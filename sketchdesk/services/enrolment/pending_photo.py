"""A picture on its way into the gallery, and whether the gallery knows it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sketchdesk.core.people import Booking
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
    prepared: Prepared | None = None
    """None for a picture that the gallery already has."""
    staged: Path | None = None
    """Its copy; None if it is linked or already stored."""
    skip: str | None = None
    remark: str | None = None
    doubt: str | None = None
    """Why the booking may describe someone else."""

    @property
    def label(self) -> str:
        return f"{self.file.label} ({self.part})" if self.part else self.file.label

    def is_file_of(self, photo: Row) -> bool:
        return bool(self.label == photo["path"] or (self.source and self.source == photo["source"]))

    @property
    def folder(self) -> str | None:
        """The pages of one file are never joined by its folder."""
        return self.file.place if self.by_folder and not self.part else None

    @property
    def claim(self) -> str | None:
        if self.booking.person:
            return f"id:{self.booking.person}"
        return f"folder:{self.file.person}" if self.folder else None


def known_photos(store: Store, sha256: str) -> list[Row]:
    return [photo for photo in store.photos.with_hash(sha256) if photo["state"] != "undone"]


def is_held_back(store: Store, arrival: PendingPhoto) -> bool:
    marks = (("photo", arrival.sha256), ("id", arrival.booking.person), ("folder", arrival.folder))
    return any(value and store.is_held_back(kind, value) for kind, value in marks)


def conflict(one: str | None, other: str | None) -> bool:
    """Two ids disagree only if the user gave both in the same way."""
    return bool(one and other and one != other and one.split(":")[0] == other.split(":")[0])


def is_repeat(known: Sequence[Row], arrival: PendingPhoto) -> bool:
    return any(not conflict(photo["claim"], arrival.claim) for photo in known)
