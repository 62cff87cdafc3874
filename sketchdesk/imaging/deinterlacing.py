"""Find and remove the combing of interlaced video."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels

# Combing: rows that each differ from both neighbours by so many grey levels, over so many pixels.
_COMB_LEVELS, _COMB_WIDTH, _COMB_ROWS, _COMBED_SHARE = 6, 9, 7, 0.003


def one_field(pixels: Pixels) -> Pixels:
    """Deinterlaced: each odd row becomes the mean of its neighbours."""
    field = pixels.copy()
    if len(field) > 2:
        field[1:-1:2] = cv2.addWeighted(pixels[:-2:2], 0.5, pixels[2::2], 0.5, 0)
    return field


def is_combed(grey: Pixels) -> bool:
    """Whether the odd and even rows show different moments."""
    steps = np.diff(cv2.blur(grey.astype(np.float32), (_COMB_WIDTH, 1)), axis=0)
    turns = (steps[:-1] * steps[1:] < -(_COMB_LEVELS**2)).astype(np.uint8)
    # A thin line turns once, and noise is blurred away. Combing turns on row after row.
    rows = np.ones((_COMB_ROWS, 1), np.uint8)
    return bool(turns.size and cv2.erode(turns, rows).mean() > _COMBED_SHARE)
