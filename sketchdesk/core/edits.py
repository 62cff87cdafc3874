"""The corrections that a user makes to a query image. The image itself is never changed."""

from dataclasses import dataclass
from typing import TypeAlias

from sketchdesk.core.people import Landmarks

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
    page: tuple[tuple[float, float], ...] | None = None
    """The four corners of a page that was photographed at a slant, in the original's pixels."""
    erased: tuple[str, ...] = ()
    """ERASABLE things that are painted out."""
    sliders: tuple[tuple[str, float], ...] = ()
    """Names of SLIDERS, each with its amount."""
    strokes: tuple[Stroke, ...] = ()

    @property
    def retouches(self) -> bool:
        return bool(self.page or self.erased or self.sliders or self.strokes)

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
