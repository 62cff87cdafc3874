"""Aligned grey faces as a witness would give them: from memory, or from a kit of parts."""

import cv2
import numpy as np

from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.sketching import composite, distort, draw_sketch

DOWN, ACROSS = np.indices((HEAD.height, HEAD.width), np.float32)
MIDLINE = (HEAD.width - 1) / 2
# Each part's distance from the midline, height, half width and half height.
FEATURES = {
    "brows": (21, 55, 20, 8),
    "eyes": (21, 69, 18, 8),
    "nose": (0, 90, 17, 14),
    "mouth": (0, 115, 26, 12),
}


def _oval(across, down, half_width, half_height, softness=2.0):
    """Two ovals, mirror images of each other, which fade out over `softness` pixels."""
    reach = np.hypot((np.abs(ACROSS - MIDLINE) - across) / half_width, (DOWN - down) / half_height)
    return 1 / (1 + np.exp(np.minimum((reach - 1) * half_height / softness * 2, 30)))


PARTS = {
    "jaw": np.ones_like(DOWN),
    "hair": (1 - _oval(0, 95, 44, 52)) * np.clip((100 - DOWN) / 20, 0, 1),
    **{name: _oval(*place) for name, place in FEATURES.items()},
}
HEAD_WITHOUT_NECK = np.maximum(_oval(0, 62, 62, 62), _oval(0, 92, 48, 57))


def symmetric(crop, rng):
    """One half and its mirror image; the hair keeps its parting."""
    half = (ACROSS < MIDLINE) == (rng.random() < 0.5)
    share = half * _oval(0, 105, 70, 62, 5) * rng.uniform(0.6, 1)
    return (crop * (1 - share) + crop[:, ::-1] * share).astype(np.uint8)


def exaggerated(crop, rng):
    """One feature grows or shrinks."""
    across, down, half_width, half_height = [*FEATURES.values()][rng.integers(len(FEATURES))]
    change = _oval(across, down, 1.3 * half_width, 1.3 * half_height, 6)
    wider, taller = rng.normal(0, 0.18, 2).astype(np.float32)
    centre = MIDLINE + across * np.tanh((ACROSS - MIDLINE) / 5)
    places = ACROSS - change * wider * (ACROSS - centre), DOWN - change * taller * (DOWN - down)
    return cv2.remap(crop, *places, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _toned_like(other, crop):
    skin = np.s_[75:105, 35:100]
    return np.minimum(other * np.float32(crop[skin].mean() / (other[skin].mean() + 1)), 255)


def remembered(crop, others, rng):
    """Some features are forgotten and come from `others`; the rest is evened out and misjudged."""
    face = crop.astype(np.float32)
    for name in rng.choice([*FEATURES], rng.integers(1, 3), replace=False):
        stock = _toned_like(others[rng.integers(len(others))], crop)
        face += (stock - face) * PARTS[name] * rng.uniform(0.5, 1)
    return distort(exaggerated(symmetric(face, rng), rng), rng.uniform(1, 2.5), rng)


class Kit:
    """Composite software: every part of a face is swapped for a near one from a small library."""

    def __init__(self, crops, rng):
        self.rng, self.faces = rng, np.array([symmetric(self._evenly_lit(c), rng) for c in crops])
        self.outlines = np.array([self._outline(face) for face in self.faces])
        inner = sum(PARTS[name] for name in FEATURES)
        judged = PARTS | {"jaw": (DOWN > 75) * (1 - inner).clip(0) * HEAD_WITHOUT_NECK}
        self.judged = {name: mask[::4, ::4].ravel() for name, mask in judged.items()}

    @staticmethod
    def _evenly_lit(crop):
        light = cv2.GaussianBlur(crop, (0, 0), 12) + np.float32(20)
        even = crop * (light + light[:, ::-1]) / (2 * light)
        return np.minimum(even * 190 / (np.percentile(even[75:105, 35:100], 70) + 1), 255)

    @staticmethod
    def _outline(face):
        small = cv2.resize(np.float32(face), (34, 40), interpolation=cv2.INTER_AREA)
        return (small - 0.7 * cv2.GaussianBlur(small, (0, 0), 2)).ravel()

    def assembled(self, crop):
        rng, target = self.rng, self._evenly_lit(crop)
        errors, face = np.square(self.outlines - self._outline(target)), target
        for name, mask in PARTS.items():
            part = self.faces[np.argsort(errors @ self.judged[name])[rng.integers(3)]]
            face = face + (part - face) * mask
        # The operator then moves and retouches the parts towards the description.
        face += (symmetric(target, rng) - face) * rng.uniform(0.1, 0.45)
        drawn = draw_sketch(face.astype(np.uint8), HEAD.anchors, rng, rng.choice([composite, None]))
        return (255 - (255 - drawn) * HEAD_WITHOUT_NECK).astype(np.uint8)
