"""The regions of an aligned face, and which of its pixels count."""

from functools import cache

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.core.queries import REGIONS, Edits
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


def blank_covered(pixels: Pixels, points: Points, keep: Matrix) -> Pixels:
    """Paint over what does not count, in the original, so that no channel can see it."""
    if keep.all():
        return pixels
    size = pixels.shape[1], pixels.shape[0]
    to_original = affine_between(HEAD.anchors, points)
    covered = cv2.warpAffine(keep, to_original, size, borderMode=cv2.BORDER_REPLICATE) < 0.99
    blanked = pixels.copy()
    blanked[covered] = 128
    # A flat patch would have edges, which look like features: blend the surroundings in instead.
    small = HEAD.scaled(0.25)
    eroded = cv2.erode(keep, np.ones((3, 3), np.uint8))
    holes = cv2.resize(eroded, (small.width, small.height), interpolation=cv2.INTER_AREA) < 1
    coarse = cv2.resize(
        align(blanked, points), (small.width, small.height), interpolation=cv2.INTER_AREA
    )
    filled = cv2.GaussianBlur(
        cv2.inpaint(coarse, holes.astype(np.uint8), 3, cv2.INPAINT_TELEA), (0, 0), 1
    )
    blanked[covered] = warp(filled, affine_between(small.anchors, points), size)[covered]
    return blanked
