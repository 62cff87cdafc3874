"""A stand-in for "the same face on another day", made from a single photo."""

from functools import cache

import cv2
import numpy as np
from numpy.random import Generator

from sketchdesk.core.arrays import Matrix, Pixels
from sketchdesk.imaging.alignment import HEAD


@cache
def _inner_face() -> Matrix:
    mask = np.zeros((HEAD.height, HEAD.width), np.float32)
    cv2.ellipse(mask, (68, 90), (40, 50), 0, 0, 360, (1,), -1)
    return cv2.GaussianBlur(mask, (0, 0), 5)


def augment(crop: Pixels, other: Pixels, rng: Generator) -> Pixels:
    """Mirror an aligned grey face, and give it another person's hair, backdrop and light.

    A model that recognises faces shrugs this off. One that recognises pictures does not.
    """
    face, donor, mask = crop[:, ::-1] + np.float32(8), other + np.float32(8), _inner_face()
    light, donor_light = (
        cv2.GaussianBlur(one, (0, 0), rng.uniform(9, 12)) for one in (face, donor)
    )
    staged = face * donor_light / light * mask + donor * (1 - mask)
    return np.asarray(np.clip(staged - 8, 0, 255), np.uint8)
