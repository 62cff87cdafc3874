"""What the ranker asks of a gallery, a query image and a way of comparing them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.core.edits import REGIONS
from sketchdesk.core.queries import Kind
from sketchdesk.imaging.alignment import HEAD, align
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.parsing import ParsedFace, parse_crop
from sketchdesk.matching.bit_index import BitIndex
from sketchdesk.matching.features.cells import cell_means
from sketchdesk.matching.features.regions import region_map

COHORT = 1500
_STEPS_FROM = 256
_EVERYTHING = np.ones((HEAD.height, HEAD.width), np.float32)
PARTS = (*REGIONS, "whole face")
"""What a score is split into. The last takes whatever a channel cannot trace to a region."""


@dataclass(frozen=True, eq=False)
class Probe:
    """A query image, with whatever does not count already painted over."""

    pixels: Pixels
    points: Points
    keep: Matrix
    kind: Kind
    weight: float = 1.0
    unlike: bool = False
    parsed: ParsedFace | None = None
    """From before the painting."""
    baseline: tuple["Probe", ...] = ()
    """For a composite, random faces of its face model. Only how it differs from them is scored."""

    @classmethod
    def of_face(cls, pixels: Pixels, points: Points, kind: Kind) -> "Probe":
        return cls(pixels, points, _EVERYTHING, kind)

    @cached_property
    def shares(self) -> Matrix:
        """(PARTS, CELLS): how much of each cell counts, and lies in each region."""
        regions = region_map(self.parsed.aligned if self.parsed else None)
        return np.array([cell_means(self.keep * (regions == part)) for part in range(len(PARTS))])

    @cached_property
    def crop(self) -> Pixels:
        return align(to_grey(self.pixels), self.points)

    @cached_property
    def landmarks(self) -> Points:
        """In `crop`. Found again if the user left something out, so that it cannot count."""
        if self.parsed and np.array_equal(self.keep, self.parsed.visible):
            return self.parsed.aligned
        return parse_crop(self.crop, _EVERYTHING)[0]


class Faces(Protocol):
    """The photos to search, each known by an integer key."""

    @property
    def allowed(self) -> Vector:
        """True at the key of each photo that may be a candidate."""

    def size(self) -> int:
        """How many photos there are, whatever the filters."""

    def cohort(self) -> Vector:
        """The keys of a fixed sample of photos, to stand for strangers."""

    def with_siblings(self, keys: Vector) -> tuple[Vector, Vector]:
        """All allowed photos of these photos' people, by key; and each one's person."""

    def codes(self, model: str) -> Matrix:
        """Every photo's short code, by key."""

    def bit_index(self, models: tuple[str, ...]) -> BitIndex:
        """Of these models' codes. Making one reads them all, so it is kept."""

    def templates(self, model: str, keys: Vector) -> Matrix:
        """int8 rows; all zeros for a photo that the model has not indexed yet."""

    def face(self, key: int, /) -> tuple[Pixels, Points]:
        """A photo and its eye and mouth points. Slow: it is read from its file."""


def untraced(vector: Vector) -> Matrix:
    """A probe's vector as PARTS, for a channel that cannot tell the regions apart."""
    parts = np.zeros((len(PARTS), len(vector)), np.float32)
    parts[-1] = vector
    return parts


def crop_of(faces: Faces, key: int) -> Pixels:
    pixels, points = faces.face(key)
    return align(to_grey(pixels), points)


def cohort_of(enrolled: Vector) -> Vector:
    """A sample, in random order, of the keys at which `enrolled` is true.

    Each key has a fixed lot, and new photos join only in steps of 3 to 6% of the gallery. Between
    steps, enrolling someone changes nobody else's score.
    """
    keys = np.flatnonzero(enrolled)
    if len(keys) >= _STEPS_FROM:
        keys = keys[: len(keys) - len(keys) % 2 ** (len(keys).bit_length() - 5)]
    lots = np.random.default_rng(0).random(len(enrolled))[keys]
    drawn = np.flatnonzero(lots < 2 * COHORT / max(len(keys), 1))
    return keys[drawn[np.argsort(lots[drawn])[:COHORT]]]


@dataclass(frozen=True, eq=False)
class Space:
    """A channel adapted to one gallery. The dot product of a probe and a photo is their score."""

    photos: Callable[[Matrix], Matrix]
    """Templates to vectors."""
    probe: Callable[[Probe], Matrix]
    """One row for each of PARTS; their sum is the probe's vector."""
    penalty: bool = False
    """Its scores are added as they are, and are not put on strangers' scale."""


class Channel(Protocol):
    @property
    def model(self) -> str:
        """Names the stored templates that it reads."""

    def weight(self, kind: Kind) -> float: ...

    def boost(self, kind: Kind) -> float:
        """See `Fusion.score`."""

    def spread(self, kind: Kind) -> float:
        """The standard deviation of strangers' scores, for galleries too small to measure it."""

    def fit(self, cohort: Matrix) -> Space: ...


class FaceModel(Protocol):
    """Makes templates. It is given whole images, and crops them in a frame of its own choice."""

    @property
    def id(self) -> str:
        """Names its stored templates. It changes whenever a photo's template would."""

    @property
    def width(self) -> int:
        """Of a template."""

    @property
    def code(self) -> Vector:
        """The columns of a template that make its short code."""

    @property
    def channels(self) -> Sequence[Channel]: ...

    def template(self, pixels: Pixels, points: Points) -> Vector:
        """A gallery photo's, as int8 and not all zeros."""

    def probe_template(self, probe: Probe) -> Vector:
        """The same numbers for a probe, before rounding."""
