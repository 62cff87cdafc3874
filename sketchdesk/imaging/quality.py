"""What makes a query image a poor one."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels
from sketchdesk.imaging.alignment import align, face_size
from sketchdesk.imaging.finding import Face

_LEAST_SIZE = 24
_LEAST_SHARPNESS = 0.19
_MOST_TURN = 0.25


def sharpness(crop: Pixels) -> float:
    """Fine detail over coarse in the inner face, so contrast does not matter."""
    inner = crop[45:130, 30:106].astype(np.float32)
    fine, middle, coarse = (cv2.GaussianBlur(inner, (0, 0), sigma) for sigma in (0.6, 1.2, 4))
    return float(np.std(fine - middle) / (np.std(middle - coarse) + 1e-3))


def warnings_about(grey: Pixels, face: Face) -> list[str]:
    notes = []
    if (size := face_size(face.points)) < _LEAST_SIZE:
        notes.append(
            f"the face is too small: about {size:.0f} pixels between the eyes, where {_LEAST_SIZE} are needed"
        )
    elif sharpness(align(grey, face.points)) < _LEAST_SHARPNESS:
        notes.append("the face is blurred")
    if face.turn > _MOST_TURN:
        notes.append("the head is turned, and frontal faces compare best")
    return notes
