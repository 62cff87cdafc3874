"""The regions of an aligned face, and which of its pixels count."""

from functools import cache

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.core.edits import REGIONS, Edits
from sketchdesk.imaging.alignment import HEAD, affine_between, align, warp


@cache
def region_map() -> Pixels:
    """For each pixel of the aligned face, its index in REGIONS. Ears and neck go with the jaw."""
    labels = np.full((HEAD.height, HEAD.width), REGIONS.index("hair"), np.uint8)
    boxes = {  # left, top, right, bottom; later ones lie on top
        "jaw": (0, 79, 136, 160),
        "brows": (26, 46, 110, 61),
        "eyes": (26, 61, 110, 79),
        "nose": (50, 79, 86, 103),
        "mouth": (40, 103, 96, 128),
    }
    for name, (left, top, right, bottom) in boxes.items():
        labels[top:bottom, left:right] = REGIONS.index(name)
    return labels


def keep_mask(edits: Edits) -> Matrix:
    """1 where the aligned face counts, 0 where it is covered."""
    covered = [name in edits.covered for name in REGIONS]
    keep = np.where(covered, 0, 1).astype(np.uint8)[region_map()]
    for x, y, radius in edits.brush:
        cv2.circle(keep, (round(x), round(y)), round(radius), (0,), -1)
    return keep.astype(np.float32)


def grey_out(pixels: Pixels, points: Points, keep: Matrix) -> Pixels:
    """Paint over what does not count, for a person to see."""
    return pixels if keep.all() else _greyed(pixels, _covered(pixels, points, keep))


def blank_covered(pixels: Pixels, points: Points, keep: Matrix) -> Pixels:
    """Paint over what does not count, in the original, so that no channel can see it."""
    if keep.all():
        return pixels
    covered = _covered(pixels, points, keep)
    blanked = _greyed(pixels, covered)
    filling = _continued(align(blanked, points), keep)
    blanked[covered] = warp(filling, affine_between(HEAD.anchors, points), covered.shape[::-1])[
        covered
    ]
    return blanked


def _covered(pixels: Pixels, points: Points, keep: Matrix) -> Matrix:
    to_original, size = affine_between(HEAD.anchors, points), pixels.shape[1::-1]
    return cv2.warpAffine(keep, to_original, size, borderMode=cv2.BORDER_REPLICATE) < 0.99


def _greyed(pixels: Pixels, covered: Matrix) -> Pixels:
    painted = pixels.copy()
    painted[covered] = 128
    return painted


def _continued(crop: Pixels, keep: Matrix) -> Pixels:
    """Carry the nearest kept pixels on, ever softer: a flat patch's edge looks like a feature."""
    # The pixels at the very edge have already been mixed with the paint.
    hole = cv2.dilate((keep == 0).astype(np.uint8), np.ones((3, 3), np.uint8))
    if hole.all():
        return crop
    distance, nearest = cv2.distanceTransformWithLabels(
        hole, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    carried = crop[hole == 0][nearest - 1]
    softness = np.clip(distance / 8, 0, 1)
    return cv2.blendLinear(carried, cv2.GaussianBlur(carried, (0, 0), 8), 1 - softness, softness)
