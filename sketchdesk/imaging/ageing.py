"""The lines and hollows that age leaves in a face, for retouching and for composites."""

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Points
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import similarity_between, transform

_EYE_GAP, _SIDE, _CENTRE = 96, 320, (160, 128)
# Each is drawn on both sides, and was set by eye: the place that it starts from, three points of
# its curve from there in eye gaps (outwards, down), its width and its depth.
_LINES = (
    ("brow", ((-0.9, -0.25), (-0.2, -0.3), (0.3, -0.2)), 0.012, 0.13),
    ("brow", ((-0.8, -0.38), (-0.2, -0.42), (0.25, -0.34)), 0.012, 0.12),
    ("brow", ((-0.7, -0.5), (-0.2, -0.54), (0.12, -0.48)), 0.012, 0.08),
    ("brow", ((-0.42, -0.08), (-0.45, 0.08), (-0.4, 0.24)), 0.014, 0.17),
    ("eye", ((-0.24, 0.07), (-0.05, 0.33), (0.28, 0.2)), 0.018, 0.17),
    ("eye", ((-0.18, 0.08), (0.03, 0.2), (0.24, 0.07)), 0.009, 0.15),
    ("eye", ((-0.25, 0.05), (-0.05, 0.25), (0.25, 0.2)), 0.06, 0.08),
    ("eye", ((0.22, 0.02), (0.33, 0.03), (0.43, 0.11)), 0.008, 0.17),
    ("eye", ((0.24, -0.01), (0.34, -0.02), (0.44, -0.02)), 0.008, 0.13),
    ("eye", ((0.22, 0.06), (0.32, 0.12), (0.37, 0.23)), 0.008, 0.12),
    ("nose", ((-0.02, -0.1), (0.22, 0.1), (0.27, 0.58)), 0.015, 0.2),
    ("nose", ((0, -0.06), (0.23, 0.1), (0.3, 0.5)), 0.05, 0.1),
    ("mouth", ((-0.01, -0.02), (0.09, 0.16), (0.06, 0.48)), 0.022, 0.17),
    ("mouth", ((0.36, -0.4), (0.37, 0), (0.24, 0.38)), 0.06, 0.07),
    ("mouth", ((-0.6, 0.33), (-0.3, 0.26), (-0.12, 0.38)), 0.02, 0.08),
)


def age_lines(landmarks: Points, shape: tuple[int, ...]) -> Matrix:
    """For a picture of this shape: multiply it by exp(-amount * lines), with 1 for old age."""
    eyes = np.array([landmarks[eye].mean(axis=0) for eye in (marks.LEFT_EYE, marks.RIGHT_EYE)])
    to_unit = similarity_between(eyes, np.array([(-0.5, 0), (0.5, 0)]))
    face = transform(to_unit, landmarks)
    along = np.linspace(0, 1, 40)[:, None]
    bends = np.hstack([(1 - along) ** 2, 2 * along * (1 - along), along**2])
    lines = np.zeros((_SIDE, _SIDE), np.float32)
    for place, curve, width, depth in _LINES:
        line = np.zeros_like(lines)
        for side in (-1, 1):
            path = _start(face, place, side) + bends @ curve * (side, 1)
            path[:, 1] += 0.004 * np.sin(path[:, 0] * 17 + path[:, 1] * 40)
            x, y = (path * _EYE_GAP + _CENTRE).round().astype(int).clip(0, _SIDE - 1).T
            pressure = np.sin(np.pi * along[:, 0]).clip(0) ** 0.8
            for joint in range(len(path) - 1):
                ends = [(int(x[at]), int(y[at])) for at in (joint, joint + 1)]
                cv2.line(line, ends[0], ends[1], (pressure[joint],))
        soft = cv2.GaussianBlur(line, (0, 0), width * _EYE_GAP)
        crease = soft * (depth / (soft.max() + 1e-6))
        # Light comes from above, so the skin just below a crease is brighter.
        lines += crease - 0.4 * np.roll(crease, round(2.5 * width * _EYE_GAP), axis=0)
    back = cv2.invertAffineTransform(to_unit * _EYE_GAP + np.c_[np.zeros((2, 2)), _CENTRE])
    return cv2.warpAffine(lines, back, (shape[1], shape[0]))


def _start(face: Points, place: str, side: int) -> Points:
    right = int(side > 0)
    group = {
        "brow": (marks.LEFT_BROW, marks.RIGHT_BROW)[right],
        "eye": (marks.LEFT_EYE, marks.RIGHT_EYE)[right],
        "nose": marks.NOSE[[(4, -5)[right]]],
        "mouth": marks.OUTER_LIPS[[10 * right]],
    }[place]
    return np.asarray(face[group].mean(axis=0))
