"""Find faces despite ruled paper, negatives, backlight and half-width video, and undo those."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.imaging.alignment import is_half_width, slimness
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.detection import (
    Face,
    aligner_crop,
    confidences,
    face_at,
    find_faces,
    find_plain_faces,
)
from sketchdesk.imaging.ruling import without_rules

INVERTED = "it was a negative, or white on black, and was inverted"
UNRULED = "the lines of the paper were removed"
BRIGHTENED = "the face was very dark, and was brightened"
WIDENED = "it was stored at half its width, and was widened"

# The numbers were chosen on training pictures: `benchmarks.parsing` measures them.
_INNER_FACE = np.s_[19:54, 17:47]
_CLEAR_LOGIT = 6.5
"""A face that the aligner is this sure of needs no second opinion."""
_SLIM = 0.76
"""The aligner widens a half-width face by a guess, but not beyond this."""
_MOST_TURN = 0.3
"""A head that is turned further is slim for that reason."""
_TONE_WEIGHT, _SURELY_PAPER, _LEAST_INK = 12, 0.8, 60
"""These told all of 500 photos and drawings from their negatives."""
_DARK, _LIT = 45, 110
"""A face whose middle grey is below the first is brought up to the second."""
_SURELY_PHOTO, _PAPER = -7, 150
"""Ruled lines are not sought in a picture that is both this unlike a drawing and this dark."""


@dataclass(frozen=True, eq=False)
class Restored:
    pixels: Pixels
    """Of the original's size, so that positions hold in both."""
    faces: list[Face]
    """The most prominent first."""
    repainted: tuple[str, ...] = ()

    @property
    def repairs(self) -> tuple[str, ...]:
        """In words. Aligning a face widens it, so that takes no repainting."""
        is_narrow = bool(self.faces) and is_half_width(self.faces[0].points)
        return (*self.repainted, WIDENED) if is_narrow else self.repainted


def restore(pixels: Pixels, *, thorough: bool = False) -> Restored:
    grey = to_grey(pixels)
    faces = find_plain_faces(grey)
    if not faces or faces[0].confidence < _CLEAR_LOGIT:
        faces = max(_second_opinions(grey), key=_confidence)
    if not faces:
        return Restored(pixels, [])
    restored = _repaired(pixels, grey, faces[0])
    if restored.repainted or thorough:
        grey = to_grey(restored.pixels)
        faces = find_faces(grey, thorough=thorough) or faces
    if slimness(faces[0].points) < _SLIM:
        faces = _half_width_faces(grey) or faces
    return replace(restored, faces=faces)


def restore_at(pixels: Pixels, points: Points) -> Restored:
    """The same for a face whose points are known."""
    grey = to_grey(pixels)
    return _repaired(pixels, grey, face_at(grey, points))


def restored_at(pixels: Pixels, points: Points) -> Pixels:
    return restore_at(pixels, points).pixels


def _confidence(faces: list[Face]) -> float:
    return faces[0].confidence if faces else -np.inf


def _second_opinions(grey: Pixels) -> Iterator[list[Face]]:
    """The faces in the picture as it is; then, unless that is clear, in each repair of it."""
    yield (faces := find_faces(grey))
    if _confidence(faces) >= _CLEAR_LOGIT:
        return
    views = [without_rules(grey), without_rules(255 - grey)]
    dark = float(np.percentile(grey[::4, ::4], 25))
    views += [_brightened(grey, dark, 1)] if dark < _DARK else []
    opinions = [find_plain_faces(view) for view in views if view is not grey]
    opinions.append(_half_width_faces(grey))
    # Each further try is another chance of seeing a face in a cloud, so it must be a clear one.
    yield from (faces for faces in opinions if _confidence(faces) >= _CLEAR_LOGIT - 1)


def _half_width_faces(grey: Pixels) -> list[Face]:
    faces = find_plain_faces(cv2.resize(grey, None, fx=2, fy=1))
    faces = [replace(face, points=(face.points - (0.5, 0)) / (2, 1)) for face in faces]
    return faces if faces and is_half_width(faces[0].points) and faces[0].turn < _MOST_TURN else []


def _repaired(pixels: Pixels, grey: Pixels, face: Face) -> Restored:
    repairs, crop = [], aligner_crop(grey, face.points)[0]
    levels = np.sort(crop[_INNER_FACE], axis=None, kind="stable")
    low, middle, high = (float(levels[round(share * len(levels))]) for share in (0.03, 0.5, 0.97))
    is_negative = _is_negative(crop, low, middle, high)
    if is_negative:
        pixels, middle = 255 - pixels, 255 - middle
        repairs.append(INVERTED)
    if is_negative or face.drawn > _SURELY_PHOTO or middle > _PAPER:
        plain = without_rules(pixels)
        repairs += [UNRULED] if plain is not pixels else []
        pixels = plain
    if middle < _DARK:
        gap = float(np.hypot(*(face.points[1] - face.points[0])))
        pixels = _brightened(pixels, middle, gap / 60)
        repairs.append(BRIGHTENED)
    return Restored(pixels, [face], tuple(repairs))


def _is_negative(crop: Pixels, low: float, middle: float, high: float) -> bool:
    """Given the darkest, the middle and the lightest grey of the inner face.

    The aligner prefers a photo to its negative, but hardly minds which way round a drawing is.
    There the middle grey tells, since most of a drawing is paper.
    """
    tone = (middle - low) / (high - low + 1)
    if tone > _SURELY_PAPER:
        return False
    views = [255 - crop, crop] + ([_brightened(crop, middle, 0)] if middle < _DARK else [])
    inverted, *others = confidences(np.stack(views))
    weight = _TONE_WEIGHT * min((high - low) / _LEAST_INK, 1) ** 2
    return bool(inverted - max(others) + weight * (0.5 - tone) > 0)


def _brightened(pixels: Pixels, middle: float, blur: float) -> Pixels:
    """The gamma curve that lifts `middle`. The blur calms the noise that it lifts too."""
    levels = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), max(blur, 0.3))
    black = min(float(np.percentile(levels[::4, ::4], 0.3)), middle / 2)
    gamma = np.log(_LIT / 255) / np.log(max(middle - black, 2) / 255)
    lifted = cv2.pow(np.maximum(levels - black, 0) / 255, float(gamma))
    return np.asarray(cv2.convertScaleAbs(lifted, alpha=255))
