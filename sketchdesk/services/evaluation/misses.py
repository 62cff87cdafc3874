"""The pictures of an evaluation, and the probes whose person did not come first."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Self

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Tile
from sketchdesk.imaging.alignment import HEAD, align
from sketchdesk.services.faces.probes import examine

_SCALE = 2


@dataclass(frozen=True, eq=False)
class ProbeImage:
    label: str
    person: str
    sha256: str
    tile: Callable[[], Tile]

    def picture(self) -> Pixels:
        found = examine(self.tile())
        return found.pixels if found.points is None else found.aligned(_SCALE)


@dataclass(frozen=True, eq=False)
class GalleryImage:
    label: str
    person: str
    sha256: str
    face: Callable[[], tuple[Pixels, Points | None]]

    def picture(self) -> Pixels:
        pixels, points = self.face()
        return pixels if points is None else align(pixels, points, HEAD.scaled(_SCALE))


@dataclass(frozen=True)
class Miss:
    probe: str
    person: str
    rank: int | None
    """None if the probe, or the person's photo, had no usable face."""
    own_photo: str
    first_photo: str | None
    first_person: str | None
    _sources: tuple[ProbeImage, GalleryImage, GalleryImage | None] = field(
        repr=False, compare=False, metadata={"stored": False}
    )

    @classmethod
    def of(
        cls, probe: ProbeImage, rank: int | None, own: GalleryImage, first: GalleryImage | None
    ) -> Self:
        label, person = (first.label, first.person) if first else (None, None)
        return cls(probe.label, probe.person, rank, own.label, label, person, (probe, own, first))

    def pictures(self) -> list[Pixels | None]:
        """The probe, its person's photo and the first candidate's, as they were compared.

        An image without a usable face is given whole; one that cannot be read is None.
        """
        return list(map(_picture, self._sources))


def _picture(image: ProbeImage | GalleryImage | None) -> Pixels | None:
    with suppress(InputError):
        return image.picture() if image else None
    return None
