"""Find faces despite ruled paper, negatives, backlight and halved frames, and undo those."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.imaging.alignment import slimness, stretch_of
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.detection import (
    Face,
    aligner_crop,
    confidences,
    face_at,
    find_faces,
    find_plain_faces,
    same_face,
)
from sketchdesk.imaging.parsing import Part, parse_face
from sketchdesk.imaging.ruling import without_rules

INVERTED = "it was a negative, or white on black, and was inverted"
UNRULED = "the lines of the paper were removed"
BRIGHTENED = "the face was very dark, and was brightened"
WIDENED = "it was stored at half its width, and was widened"
HEIGHTENED = "it was stored at half its height, and was stretched"
_STRETCHED = {(1, 1): (), (2, 1): (WIDENED,), (1, 2): (HEIGHTENED,)}

# The numbers were chosen on training pictures: `benchmarks.parsing` measures them.
_INNER_FACE, _UPPER_FACE = np.s_[19:54, 17:47], np.s_[17:31, 17:47]
_LEAST_COVER = 1200
"""In pixels of the aligned face: a mask or a full beard, and no mere moustache."""
_CLEAR_LOGIT = 6.5
"""A face that the aligner is this sure of needs no second opinion."""
_SLIM, _SQUAT = 0.76, 1.25
"""The aligner guesses a halved face's points towards the usual shape, but not within these."""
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
        """In words. Aligning a face stretches it, so that takes no repainting."""
        if not self.faces or self.faces[0].turn >= _MOST_TURN:
            return self.repainted
        return self.repainted + _STRETCHED[stretch_of(self.faces[0].points)]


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
    if not _SLIM <= (slim := slimness(faces[0].points)) <= _SQUAT:
        faces = _halved_faces(grey, (2, 1) if slim < _SLIM else (1, 2)) or faces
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
    # A face that was found as it is shows by its own shape whether it is halved.
    narrow = _halved_faces(grey, (2, 1))
    if narrow and not (faces and same_face(narrow[0].points, faces[0].points)):
        opinions.append(narrow)
    # Each further try is another chance of seeing a face in a cloud, so it must be a clear one.
    yield from (faces for faces in opinions if _confidence(faces) >= _CLEAR_LOGIT - 1)


def _halved_faces(grey: Pixels, stretch: tuple[int, int]) -> list[Face]:
    faces = find_plain_faces(cv2.resize(grey, None, None, *stretch))
    faces = [replace(face, points=(face.points + 0.5) / stretch - 0.5) for face in faces]
    is_halved = faces and stretch_of(faces[0].points) == stretch and faces[0].turn < _MOST_TURN
    return faces if is_halved else []


def _repaired(pixels: Pixels, grey: Pixels, face: Face) -> Restored:
    repairs, crop = [], aligner_crop(grey, face.points)[0]
    middle, is_negative = _tone(crop, _INNER_FACE)
    if (is_negative or middle < _DARK) and _is_covered_below(grey, face.points):
        middle, is_negative = _tone(crop, _UPPER_FACE)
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


def _is_covered_below(grey: Pixels, points: Points) -> bool:
    """A black scarf or beard must not pass for dark skin, or for the paper of a negative."""
    parts = parse_face(grey, points).parts
    return bool(np.isin(parts, (Part.MASK, Part.BEARD)).sum() > _LEAST_COVER)


def _tone(crop: Pixels, part: tuple[slice, slice]) -> tuple[float, bool]:
    """The middle grey of that part of the face, and whether the picture is a negative.

    The aligner prefers a photo to its negative, but hardly minds which way round a drawing is.
    There the middle grey tells, since most of a drawing is paper.
    """
    levels = np.sort(crop[part], axis=None, kind="stable")
    low, middle, high = (float(levels[round(share * len(levels))]) for share in (0.03, 0.5, 0.97))
    tone = (middle - low) / (high - low + 1)
    if tone > _SURELY_PAPER:
        return middle, False
    views = [255 - crop, crop] + ([_brightened(crop, middle, 0)] if middle < _DARK else [])
    inverted, *others = confidences(np.stack(views))
    weight = _TONE_WEIGHT * min((high - low) / _LEAST_INK, 1) ** 2
    return middle, bool(inverted - max(others) + weight * (0.5 - tone) > 0)


def _brightened(pixels: Pixels, middle: float, blur: float) -> Pixels:
    """The gamma curve that lifts `middle`. The blur calms the noise that it lifts too."""
    levels = cv2.GaussianBlur(pixels.astype(np.float32), (0, 0), max(blur, 0.3))
    black = min(float(np.percentile(levels[::4, ::4], 0.3)), middle / 2)
    gamma = np.log(_LIT / 255) / np.log(max(middle - black, 2) / 255)
    lifted = cv2.pow(np.maximum(levels - black, 0) / 255, float(gamma))
    return np.asarray(cv2.convertScaleAbs(lifted, alpha=255))
