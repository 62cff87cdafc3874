"""What kind of picture a query image is, and what makes it a poor one."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels
from sketchdesk.imaging.alignment import align, face_size
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.detection import Face

_INNER_FACE = np.s_[45:130, 30:106]
_MARGINS = np.r_[:10, -10:0]
_LEAST_SIZE = 24
_LEAST_SHARPNESS = 0.19
_MOST_TURN = 0.25


def sharpness(crop: Pixels) -> float:
    """Fine detail over coarse in the inner face, so contrast does not matter."""
    inner = crop[_INNER_FACE].astype(np.float32)
    fine, middle, coarse = (cv2.GaussianBlur(inner, (0, 0), sigma) for sigma in (0.6, 1.2, 4))
    return float(np.std(fine - middle) / (np.std(middle - coarse) + 1e-3))


def warnings_about(grey: Pixels, face: Face, scale: float = 1.0) -> list[str]:
    """`scale` is how many of the file's own pixels make one of these."""
    notes = []
    if (size := face_size(face.points) * scale) < _LEAST_SIZE:
        gap = f"{size:.0f} pixels between the eyes"
        notes.append(f"the face is too small: about {gap}, where {_LEAST_SIZE} are needed")
    elif sharpness(align(grey, face.points)) < _LEAST_SHARPNESS:
        notes.append("the face is blurred")
    if face.turn > _MOST_TURN:
        notes.append("the head is turned, and frontal faces compare best")
    return notes


def looks_drawn(pixels: Pixels, face: Face) -> bool:
    """The aligner's guess, leaning to "photo" for coloured skin and to "sketch" for bare paper."""
    crop = align(pixels, face.points)
    inner = crop[_INNER_FACE]
    if inner.ndim == 3:
        whole = pixels[::8, ::8].reshape(-1, 3)
        paper = np.percentile(whole, 90, axis=0) + 1  # a phone photo tints the whole page
        tint = (inner.reshape(-1, 3).mean(axis=0) + 1) / paper
        if tint.max() > 1.15 * tint.min():
            return face.drawn > 2
    grey = to_grey(crop)
    middle, bright = np.percentile(grey[_INNER_FACE], (50, 90))
    # In dim light, paper shows only as highlights that are nearly as bright as the margins.
    margins = np.percentile(grey[:, _MARGINS], 90) + 1
    is_bare = middle > 0.79 * bright and (bright > 205 or 0.83 < bright / margins < 1)
    return face.drawn > (-6.5 if is_bare else -3)
