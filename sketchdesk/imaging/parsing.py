"""Know what is face: its dense landmarks, and a map of what shows and what hides it."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cache, cached_property

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.imaging.alignment import HEAD, affine_between, align, inside, transform
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.networks import shipped_network


class Part(IntEnum):
    BACKGROUND = 0
    """With the neck and clothes."""
    FACE = 1
    HAIR = 2
    BEARD = 3
    GLASSES = 4
    """Clear ones, with what shows through them."""
    HEADWEAR = 5
    SUNGLASSES = 6
    MASK = 7
    OBJECT = 8
    """Anything else in front of the face, such as a label or a blank margin."""
    OUTSIDE = 9
    """Beyond the picture's edge. This one is geometry, and the network finds the others."""


FIRST_HIDING = Part.HEADWEAR
"""This part and all later ones hide the face."""

_NAMES = {
    Part.HEADWEAR: "headwear",
    Part.SUNGLASSES: "sunglasses",
    Part.MASK: "a mask",
    Part.OBJECT: "something that is not face",
}
_LEAST_NAMED = 300
"""In pixels. Smaller scraps are the edges of something else."""

PARSER_SIZE = (96, 112)
_SURE, _LIKELY, _LEAST_SURE_CELLS = 0.9, 0.4, 8
"""A patch is hidden as far as that is likely, if enough of its 24 x 28 cells are sure.

Chosen on held-out faces: see `benchmarks.parsing`.
"""


@dataclass(frozen=True, eq=False)
class ParsedFace:
    aligned: Points
    """The landmarks in the HEAD frame."""
    landmarks: Points
    """The same in the picture's pixels."""
    parts: Pixels
    """The Part at each pixel of the HEAD frame."""

    @cached_property
    def visible(self) -> Matrix:
        """1 where nothing hides the head, and 0 elsewhere."""
        return (self.parts < FIRST_HIDING).astype(np.float32)

    @property
    def hiding(self) -> list[str]:
        """The names of the things in front of the head."""
        areas = np.bincount(self.parts.ravel(), minlength=len(Part))
        return [name for part, name in _NAMES.items() if areas[part] >= _LEAST_NAMED]


def parse_face(pixels: Pixels, points: Points) -> ParsedFace:
    """`points` are the eyes and the mouth."""
    within = inside(pixels.shape, points)
    aligned, chances = _parsed(to_grey(align(pixels, points)), within)
    parts = _likeliest(chances[:FIRST_HIDING])
    if (hidden := _hidden(chances)).any():
        parts[hidden] = _likeliest(chances[FIRST_HIDING:])[hidden] + FIRST_HIDING
    parts[within == 0] = Part.OUTSIDE
    aligned = aligned.astype(float)
    return ParsedFace(aligned, transform(affine_between(HEAD.anchors, points), aligned), parts)


def parse_crop(crop: Pixels, within: Matrix) -> tuple[Points, Matrix]:
    """Only `aligned` and `visible`, from a grey HEAD crop and where it is `inside` its picture."""
    aligned, chances = _parsed(crop, within)
    return aligned, within * ~_hidden(chances)


@cache
def mean_landmarks() -> Points:
    """Those of the average face, in the HEAD frame."""
    return np.asarray(shipped_network("parser")(np.zeros((1, 2, *PARSER_SIZE[::-1])))[2][0], float)


def parser_input(crop: Pixels, within: Matrix) -> Matrix:
    """The standardised grey levels of a HEAD crop, and where they are real."""
    small = cv2.resize(crop, PARSER_SIZE).astype(np.float32)
    real = cv2.resize(within, PARSER_SIZE, interpolation=cv2.INTER_NEAREST_EXACT)
    mean, spread = (value.item() for value in cv2.meanStdDev(small, mask=real.astype(np.uint8)))
    return np.stack([(small - mean) / (spread + 4) * real, real])


def _parsed(crop: Pixels, within: Matrix) -> tuple[Points, Matrix]:
    """The landmarks, and each part's chance in each cell."""
    aligned, chances, _ = shipped_network("parser")(parser_input(crop, within)[None])
    return aligned[0], chances[0]


def _hidden(chances: Matrix) -> Matrix:
    """Nothing is hidden on a doubt."""
    hiding = chances[FIRST_HIDING:].sum(axis=0)
    if np.count_nonzero(hiding > _SURE) < _LEAST_SURE_CELLS:
        return np.zeros((HEAD.height, HEAD.width), bool)
    count, patches = cv2.connectedComponents((hiding > _LIKELY).astype(np.uint8))
    sure = np.bincount(patches[hiding > _SURE], minlength=count) >= _LEAST_SURE_CELLS
    hiding[(patches > 0) & ~sure[patches]] = 0
    return np.asarray(cv2.resize(hiding, (HEAD.width, HEAD.height)) > _LIKELY)


def _likeliest(chances: Matrix) -> Pixels:
    large = np.stack([cv2.resize(one, (HEAD.width, HEAD.height)).ravel() for one in chances])
    return cv2.reduceArgMax(large, 0).reshape(HEAD.height, HEAD.width).astype(np.uint8)
