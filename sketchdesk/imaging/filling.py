"""Paint through masks: fill holes, shade and blend."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels


def smooth_fill(pixels: Pixels, known: Matrix) -> Pixels:
    """Keep the pixels where `known` is 1, and spread them into the rest, softer with distance."""
    if not known.any():
        return pixels
    return cv2.convertScaleAbs(_spread(pixels.astype(np.float32), known.astype(np.float32)))


def _spread(levels: Matrix, known: Matrix) -> Matrix:
    if known.min() > 0.999 or known.size == 1:
        return levels
    weights = cv2.pyrDown(known)
    coarse = cv2.pyrDown(levels * _per_channel(known, levels)) / _per_channel(
        weights + 1e-9, levels
    )
    around = cv2.pyrUp(_spread(coarse, np.minimum(4 * weights, 1)), dstsize=known.shape[::-1])
    return cv2.blendLinear(levels, around, known, 1 - known)


def _per_channel(mask: Matrix, pixels: Pixels) -> Matrix:
    return mask[..., None] if pixels.ndim == 3 else mask


def grown(mask: Matrix, by: int) -> Matrix:
    """True within `by` pixels of the mask."""
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * by + 1,) * 2)
    return cv2.dilate(mask.astype(np.uint8), disc) > 0


def shaded(pixels: Pixels, factors: Matrix) -> Pixels:
    """Each pixel times its factor."""
    return cv2.convertScaleAbs(pixels * _per_channel(factors, pixels))


def blended(pixels: Pixels, paint: Pixels, share: Matrix) -> Pixels:
    """The paint over the pixels, as far as `share` says from 0 to 1."""
    share = share.astype(np.float32)
    return cv2.blendLinear(paint, pixels, share, 1 - share)
