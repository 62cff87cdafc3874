"""Repaint a copy of a query image: erase glasses or a beard, reshape or age the face, and draw."""

from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.core.edits import Edits, Stroke
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.ageing import age_lines
from sketchdesk.imaging.alignment import HEAD, affine_between, align, filled, transform, warp
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.filling import blended, grown, shaded, smooth_fill
from sketchdesk.imaging.parsing import ParsedFace, Part, parse_face
from sketchdesk.imaging.reshaping import reshaped
from sketchdesk.imaging.warping import thin_plate, warp_by_points

# Painting is done on the aligned face at this size, 126 pixels between the eyes, and pasted back.
# The sizes below are in its pixels, and were set by eye.
_EASEL = HEAD.scaled(3)
_SIZE = (_EASEL.width, _EASEL.height)
_ROWS = np.arange(_EASEL.height)[:, None]
_LONG_BEARD = 3000
"""This many pixels of beard beyond the jaw hide the neck too."""
_STILL_BEYOND = 1.7
"""Reshaping moves nothing that is this many times as far out as the face's outline."""


def retouched_face(pixels: Pixels, points: Points, edits: Edits) -> tuple[Pixels, Points]:
    """The picture after the edits that follow the face, and where its eyes and mouth then are."""
    sliders = dict(edits.sliders)
    if not (edits.erased or sliders):
        return pixels, points
    parsed = parse_face(pixels, points)
    if edits.erased or "age" in sliders:
        easel = _Easel(align(pixels, points, _EASEL), parsed)
        if "glasses" in edits.erased:
            easel.erase_glasses()
        if "beard" in edits.erased:
            easel.erase_beard()
        easel.age(sliders.get("age", 0))
        back, size = affine_between(_EASEL.anchors, points), (pixels.shape[1], pixels.shape[0])
        share = cv2.warpAffine(easel.changed, back, size)
        pixels = blended(pixels, warp(easel.face, back, size), share)
    return _reshaped(pixels, points, parsed.landmarks, sliders) if sliders else (pixels, points)


def drawn_on(pixels: Pixels, strokes: Sequence[Stroke], origin: Points | int = 0) -> Pixels:
    """`origin` is where these pixels begin in the picture that was drawn on."""
    pixels = pixels.copy() if strokes else pixels
    for stroke in strokes:
        path = np.array([stroke.path[0], *stroke.path]) - origin
        box, corner = _around(path, stroke.width + 4, pixels)
        if (patch := pixels[box]).size:
            line = np.zeros(patch.shape[:2], np.uint8)
            spots = np.round((path - corner) * 16).astype(np.int32)
            cv2.polylines(line, [spots], False, (255,), max(round(stroke.width), 1), cv2.LINE_AA, 4)
            if stroke.shade is None:
                patch[:] = smooth_fill(patch, line == 0)
            else:
                patch[:] = blended(patch, np.full_like(patch, stroke.shade), line / 255)
    return pixels


def _around(points: Points, margin: float, pixels: Pixels) -> tuple[tuple[slice, slice], Points]:
    """The part of the picture around some points, and its top left corner."""
    edges = [points.min(axis=0) - margin, points.max(axis=0) + margin + 1]
    (left, top), (right, bottom) = np.clip(edges, 0, pixels.shape[1::-1]).astype(int)
    return np.s_[top:bottom, left:right], np.array([left, top])


def _reshaped(
    pixels: Pixels, points: Points, landmarks: Points, sliders: Mapping[str, float]
) -> tuple[Pixels, Points]:
    centre = landmarks[marks.OUTLINE].mean(axis=0)
    ring = centre + (landmarks[marks.OUTLINE] - centre) * _STILL_BEYOND
    before, after = (np.vstack([one, ring]) for one in (landmarks, reshaped(landmarks, sliders)))
    box, corner = _around(ring, 0, pixels)
    pixels = pixels.copy()
    if (patch := pixels[box]).size:
        bent = warp_by_points(patch, before - corner, after - corner)
        patch[:] = blended(patch, bent, filled(ring - corner, patch.shape))
    return pixels, thin_plate(before, after)(points)


def _soft(mask: Matrix, by: float) -> Matrix:
    return cv2.GaussianBlur(mask.astype(np.float32), (0, 0), by)


class _Easel:
    """An enlarged aligned face, and where it has been repainted."""

    def __init__(self, face: Pixels, parsed: ParsedFace) -> None:
        self.face, self.changed = face, np.zeros(face.shape[:2], np.float32)
        self._marks = transform(affine_between(HEAD.anchors, _EASEL.anchors), parsed.aligned)
        self._parts = cv2.resize(parsed.parts, _SIZE, interpolation=cv2.INTER_NEAREST_EXACT)
        self._outline = self._within(marks.OUTLINE)
        self._eyes = grown(self._within(marks.LEFT_EYE, marks.RIGHT_EYE), 7)
        self._brows = self._within(marks.LEFT_BROW, marks.RIGHT_BROW)
        self._lips = self._within(marks.OUTER_LIPS)
        self._nostrils = grown(self._within(marks.NOSE[3:-3]), 3)
        self._features = self._eyes | self._brows | self._lips | self._nostrils

    def erase_glasses(self) -> None:
        """Frames and glints are the thin things around the lenses that are no part of the face."""
        lenses = self._parts == Part.GLASSES
        grey = to_grey(self.face)
        skin = cv2.medianBlur(grey, 41)
        is_odd = cv2.absdiff(grey, skin) > 0.09 * skin + 4
        with_arms = cv2.dilate(lenses.astype(np.uint8), np.ones((1, 41), np.uint8))
        spared = self._features | grown(self._brows, 3) | self._within(marks.NOSE[2:-2])
        frames = grown(is_odd, 3) & grown(with_arms, 20) & self._outline & ~spared
        frames &= (self._parts != Part.HAIR) & (self._marks[marks.LEFT_BROW, 1].min() < _ROWS)
        known = ~frames & ~spared & self._outline
        self._paint(smooth_fill(self.face, known), grown(frames, 1), 1.5)

    def erase_beard(self) -> None:
        """With the moustache. Nobody knows the chin beneath, so it gets an average one."""
        found = self._parts == Part.BEARD
        upper_lip = self._marks[np.r_[marks.NOSE[5:-5], marks.OUTER_LIPS[10::-1]]]
        moustache = cv2.dilate(filled(upper_lip, found.shape), np.ones((7, 41), np.uint8)) > 0
        beard, bare_skin = grown(found, 14) | moustache, self._outline
        if (found & ~self._outline).sum() > _LONG_BEARD:
            left, right = self._marks[marks.JAW[[-5, 4]]]
            neck = filled(np.array([left, right, right + (0, 300), left + (0, 300)]), found.shape)
            bare_skin = self._outline | (neck > 0)
            beard |= grown(bare_skin, 25) & (self._marks[marks.NOSE, 1].max() < _ROWS)
            # Strands that hang over the lips run downwards, and the lips' own lines run across.
            self._paint(cv2.blur(self.face, (25, 1)), self._lips, 2)
        spared = self._lips | self._nostrils
        beard &= ~spared
        grey = to_grey(self.face)
        skin = (self._parts == Part.FACE) & self._outline & ~beard & ~grown(self._features, 6)
        skin &= grey >= np.percentile(grey[skin | self._eyes], 25)
        beyond = smooth_fill(self.face, ~beard & ~bare_skin)
        bare = blended(beyond, smooth_fill(self.face, skin), _soft(bare_skin, 1.5))
        # Flat paint would leave no jaw: shade it, and under the lip.
        shadows = np.zeros(beard.shape, np.float32)
        for line, drop in ((marks.JAW, 0), (marks.OUTER_LIPS[13:18], 9)):
            path = (self._marks[line] + (0, drop)).round().astype(np.int32)
            cv2.polylines(shadows, [path], False, (0.5 if drop else 1,), 3)
        bare = shaded(bare, 1 - 0.35 * _soft(shadows, 2) - _soft(shadows, 12))
        self._paint(bare, beard, 4, spared)

    def age(self, amount: float) -> None:
        """Older skin is lined and older hair is grey; younger skin is smooth."""
        skin, grey = (self._parts == Part.FACE) & self._outline, to_grey(self.face)
        if amount > 0:
            lined = shaded(self.face, np.exp(-amount * age_lines(self._marks, skin.shape)))
            self._paint(lined, skin, 3)
            is_dark = grey < 0.6 * np.median(grey[skin | self._eyes])
            hair = np.isin(self._parts, (Part.HAIR, Part.BEARD)) & is_dark
            self._paint(np.full_like(self.face, 190), hair * amount / 4, 5)
        elif amount < 0:
            smooth = cv2.GaussianBlur(cv2.medianBlur(self.face, 19), (0, 0), 2)
            plain = skin & ~grown(self._features | ~self._outline, 5)
            self._paint(smooth, plain * -0.75 * amount, 4)

    def _within(self, *outlines: Matrix) -> Matrix:
        masks = [filled(self._marks[outline], self.face.shape) for outline in outlines]
        return np.asarray(np.any(masks, axis=0))

    def _paint(
        self, paint: Pixels, where: Matrix, edge: float, spared: Matrix | None = None
    ) -> None:
        share = _soft(where, edge)
        if spared is not None:
            share = np.minimum(_soft(where | spared, edge), 1 - _soft(spared, 1.5))
        self.face = blended(self.face, paint, share)
        self.changed = np.maximum(self.changed, np.clip(4 * share, 0, 1))
