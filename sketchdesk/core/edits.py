"""The corrections that a user makes to a query image. The image itself is never changed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Landmarks

Discs: TypeAlias = tuple[tuple[float, float, float], ...]
"""x, y and radius in the pixels of the aligned face, whose frame never changes."""

REGIONS = ("hair", "brows", "eyes", "nose", "mouth", "jaw")
WORN = ("headwear", "glasses", "beard")
ERASABLE = ("glasses", "beard")
SLIDERS = {
    "age": "Age",
    "weight": "Weight",
    "face_width": "Face width",
    "face_length": "Face length",
    "jaw_width": "Jaw width",
    "chin_length": "Chin length",
    "brow_height": "Brow height",
    "brow_thickness": "Brow thickness",
    "brow_spacing": "Brow spacing",
    "eye_width": "Eye width",
    "eye_height": "Eye height",
    "eye_spacing": "Eye spacing",
    "nose_width": "Nose width",
    "nose_length": "Nose length",
    "mouth_width": "Mouth width",
    "lip_thickness": "Lip thickness",
    "mouth_height": "Mouth height",
}
"""Each goes from -1 to 1."""
WIDEST_STROKE = 2000


@dataclass(frozen=True)
class Stroke:
    """A line drawn on the picture, in its pixels."""

    path: tuple[tuple[float, float], ...]
    width: float
    shade: int | None = 40
    """From 0, black, to 255, white. None rubs out: the surroundings fill the line."""


@dataclass(frozen=True)
class Edits:
    """How to read an image. Positions are in its pixels, after `page` has straightened it."""

    points: Landmarks | None = None
    """None lets SketchDesk find the face."""
    crop: tuple[int, int, int, int] | None = None
    """Left, top, right, bottom; what lies outside is not looked at."""
    rotation: float = 0.0
    """Degrees clockwise by which the image is shown and scanned for faces."""
    mirrored: bool = False
    covered: tuple[str, ...] = ()
    """REGIONS and WORN things that do not count."""
    brush: Discs = ()
    """What does not count."""
    uncovered: Discs = ()
    """What counts, although it was found hidden or is in `covered`."""
    auto_hide: bool = True
    """Whether headwear, sunglasses, masks and other things in front of the face are left out."""
    auto_repair: bool = True
    """Whether ruled lines are removed, a negative is inverted and a dark face is brightened."""
    page: tuple[tuple[float, float], ...] | Literal["auto"] | None = None
    """The four corners of a page that was photographed at a slant, in the original's pixels.

    "auto" finds them, and a run records what was found.
    """
    erased: tuple[str, ...] = ()
    """ERASABLE things that are painted out."""
    sliders: tuple[tuple[str, float], ...] = ()
    """Names of SLIDERS, each with its amount."""
    strokes: tuple[Stroke, ...] = ()

    def __post_init__(self) -> None:
        """A program may give one name for several, and the sliders as a dictionary."""
        for name, value in vars(self).items():
            if name in ("covered", "erased") and isinstance(value, str):
                object.__setattr__(self, name, (value,))
            elif name == "sliders" and isinstance(value, Mapping):
                object.__setattr__(self, name, tuple(value.items()))

    def check(self) -> None:
        _check_names(self.covered, REGIONS + WORN, "a region")
        _check_names(self.erased, ERASABLE, "a thing to erase")
        _check_names(dict(self.sliders), SLIDERS, "a slider")
        if not all(abs(amount) <= 1 for _, amount in self.sliders):
            raise InputError("a slider goes from -1 to 1")
        if isinstance(self.page, str) and self.page != "auto":
            raise InputError('a page is four corners, or "auto"')
        discs = (*self.brush, *self.uncovered)
        if not all(_are_near(disc) and disc[2] >= 0 for disc in discs):
            raise InputError("a brush mark needs a place near the face, and a radius from 0 up")
        for stroke in self.strokes:
            if not (
                stroke.path
                and all(map(_are_near, stroke.path))
                and 0 < stroke.width <= WIDEST_STROKE
            ):
                raise InputError("a stroke needs points on the picture, and a width in pixels")
            if not 0 <= (stroke.shade or 0) <= 255:
                raise InputError("a stroke's shade goes from 0, black, to 255, white")

    def in_words(self) -> list[str]:
        """One phrase for each correction."""
        phrases = [
            self.page and "page straightened",
            self.crop and "cropped to left {}, top {}, right {}, bottom {}".format(*self.crop),
            self.rotation and f"turned {self.rotation:g}° clockwise",
            self.mirrored and "mirrored",
            self.erased and f"erased: {', '.join(self.erased)}",
            *(f"{SLIDERS[name].lower()} {amount:+g}" for name, amount in self.sliders),
            self.strokes and f"lines drawn or rubbed out: {len(self.strokes)}",
            self.covered and f"covered: {', '.join(self.covered)}",
            self.brush and "parts left out with the brush",
            self.uncovered and "parts brought back with the brush",
            not self.auto_hide and "hidden parts not left out automatically",
            not self.auto_repair and "no automatic repairs",
        ]
        return [phrase for phrase in phrases if isinstance(phrase, str)]


def _check_names(given: Iterable[str], known: Iterable[str], what: str) -> None:
    if unknown := set(given) - set(known):
        raise InputError(f"{min(unknown)!r} is not {what}: choose from {', '.join(known)}")


def _are_near(numbers: Iterable[float]) -> bool:
    return all(abs(number) < 1e5 for number in numbers)
