"""A probe whose person did not come first, with the pictures that show why."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.errors import InputError
from sketchdesk.imaging.alignment import HEAD, align
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.files.folders import SourceFile
from sketchdesk.services.faces.folders import FolderPhoto
from sketchdesk.services.faces.probes import examine, open_tile

_SCALE = 2


@dataclass(frozen=True)
class Miss:
    probe: str
    person: str
    rank: int | None
    """None if the probe, or the person's photo, had no usable face."""
    own_photo: str
    first_photo: str | None
    first_person: str | None
    _sources: tuple[Path, FolderPhoto, FolderPhoto | None] = field(
        repr=False, compare=False, metadata={"stored": False}
    )

    @classmethod
    def of(
        cls, probe: SourceFile, rank: int | None, own: FolderPhoto, first: FolderPhoto | None
    ) -> Self:
        label, person = (first.label, first.person) if first else (None, None)
        return cls(
            probe.label, probe.person, rank, own.label, label, person, (probe.path, own, first)
        )

    def pictures(self) -> list[Pixels | None]:
        """The probe, its person's photo and the first candidate's, as they were compared.

        An image without a usable face is given whole; one that cannot be read is None.
        """
        probe, own, first = self._sources
        return [
            _probe_picture(probe),
            *(_gallery_picture(one) if one else None for one in (own, first)),
        ]


def _probe_picture(path: Path) -> Pixels | None:
    with suppress(InputError):
        examined = examine(open_tile(path))
        return examined.aligned(_SCALE) if examined.faces else examined.pixels
    return None


def _gallery_picture(photo: FolderPhoto) -> Pixels | None:
    with suppress(InputError):
        pixels = decode(photo.data())
        return pixels if photo.points is None else align(pixels, photo.points, HEAD.scaled(_SCALE))
    return None
