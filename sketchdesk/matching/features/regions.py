"""The regions of an aligned face, and which of its pixels count."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.core.edits import REGIONS, Discs, Edits
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import HEAD, affine_between, align, filled, warp
from sketchdesk.imaging.filling import grown, smooth_fill
from sketchdesk.imaging.parsing import ParsedFace, Part, mean_landmarks

_SHAPE = (HEAD.height, HEAD.width)
_ROWS = np.arange(HEAD.height)[:, None]
_BROWS, _EYES = np.r_[marks.LEFT_BROW, marks.RIGHT_BROW], np.r_[marks.LEFT_EYE, marks.RIGHT_EYE]
# Later ones lie on top. The margins, in pixels, take in the folds and shadows of each feature.
_FEATURES = (
    ("nose", np.r_[marks.NOSE, marks.NOSE_BRIDGE], 6),
    ("mouth", marks.OUTER_LIPS, 8),
    ("brows", _BROWS, 7),
    ("eyes", _EYES, 7),
)
_LEAST_WORN = 120
"""In pixels. Less than this was not really found."""


def region_map(aligned: Points | None = None) -> Pixels:
    """For each pixel of the aligned face, its index in REGIONS. Ears and neck go with the jaw.

    `aligned` is the face's landmarks in that frame; without them, the face is an average one.
    """
    aligned = mean_landmarks() if aligned is None else aligned
    labels = np.full(_SHAPE, REGIONS.index("hair"), np.uint8)
    labels[max(round(aligned[_EYES, 1].max()) + 7, 0) :] = REGIONS.index("jaw")
    for name, group, margin in _FEATURES:
        labels[_around(aligned[group], margin)] = REGIONS.index(name)
    return labels


def keep_mask(edits: Edits, parsed: ParsedFace) -> Matrix:
    """1 where the aligned face counts, and 0 where it is hidden or the user has left it out."""
    keep = parsed.visible.copy() if edits.auto_hide else np.ones(_SHAPE, np.float32)
    for name in edits.covered:
        keep[_place_of(name, parsed)] = 0
    _dab(keep, edits.uncovered, 1)
    _dab(keep, edits.brush, 0)
    keep[parsed.parts == Part.OUTSIDE] = 0
    return keep


def _place_of(name: str, parsed: ParsedFace) -> Matrix:
    """Where a region or a worn thing is found, and where one would be.

    A lens's rim or a moustache is often missed, and the user has said that it is there.
    """

    def found(*parts: Part) -> Matrix:
        return np.isin(parsed.parts, parts)

    face = parsed.aligned
    match name:
        case "headwear":
            if found(Part.HEADWEAR).sum() >= _LEAST_WORN:
                return grown(found(Part.HEADWEAR), 3)
            return np.broadcast_to(face[_BROWS, 1].min() - 3 > _ROWS, _SHAPE)
        case "glasses":
            eyes = _around(face[marks.LEFT_EYE], 3) | _around(face[marks.RIGHT_EYE], 3)
            frames = _around(face[_EYES], 12) | grown(found(Part.GLASSES, Part.SUNGLASSES), 3)
            return np.asarray(frames & ~eyes | found(Part.SUNGLASSES))
        case "beard":
            low = _around(face[marks.JAW], 6) & (face[marks.NOSE, 1].max() < _ROWS)
            beard = low | grown(found(Part.BEARD), 3)
            return np.asarray(beard & ~_around(face[marks.OUTER_LIPS], 0))
    region = region_map(face) == REGIONS.index(name)
    return np.asarray(region | found(Part.HAIR) if name == "hair" else region)


def _around(points: Points, margin: int) -> Matrix:
    return grown(filled(cv2.convexHull(points.astype(np.float32))[:, 0], _SHAPE), margin)


def _dab(keep: Matrix, discs: Discs, value: int) -> None:
    for x, y, radius in discs:
        cv2.circle(keep, (round(x), round(y)), round(radius), (value,), -1)


def blank_covered(pixels: Pixels, points: Points, keep: Matrix) -> Pixels:
    """Paint over what does not count, in the original, so that no channel can see it.

    The paint carries on from what is kept, since a flat patch's edge looks like a feature.
    """
    if keep.all():
        return pixels
    back, size = affine_between(HEAD.anchors, points), (pixels.shape[1], pixels.shape[0])
    covered = cv2.warpAffine(keep, back, size, borderMode=cv2.BORDER_REPLICATE) < 0.99
    blanked = pixels.copy()
    blanked[covered] = 128
    # The pixels at the very edge have already been mixed with the grey.
    filling = smooth_fill(align(blanked, points), ~grown(keep == 0, 2))
    blanked[covered] = warp(filling, back, size)[covered]
    return blanked
