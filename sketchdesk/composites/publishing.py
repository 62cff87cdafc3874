"""A finished composite as a file, and a screen as one picture."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, TypeAlias

import cv2
import numpy as np

from sketchdesk.composites.frame import SIZE, blur, step
from sketchdesk.composites.model import BareFace
from sketchdesk.composites.painting import paint
from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.composites import Looks
from sketchdesk.imaging.alignment import transform, warp
from sketchdesk.imaging.composite_files import encode_composite
from sketchdesk.imaging.sketching import pencil

Style: TypeAlias = Literal["photo", "pencil"]
COLUMNS = 6
CAPTION = "Made from a witness's memory. Not a photograph."
_BASELINE_SCALE, _BULLETIN_SCALE = 0.5, 2
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def screen_picture(faces: Sequence[Pixels]) -> Pixels:
    """The faces are numbered as in the window and the log."""
    faces = [
        cv2.putText(face.copy(), str(number), (8, 34), _FONT, 1.1, (90,), 2, cv2.LINE_AA)
        for number, face in enumerate(faces, 1)
    ]
    return np.vstack([np.hstack(faces[at : at + COLUMNS]) for at in range(0, len(faces), COLUMNS)])


def enlarged(pixels: Pixels) -> Pixels:
    """Sharper than a window's own scaling would leave it."""
    crisp = cv2.addWeighted(pixels, 1.6, cv2.GaussianBlur(pixels, (0, 0), 0.9), -0.6, 0)
    scale = _BULLETIN_SCALE
    return cv2.resize(crisp, None, fx=scale, fy=scale, interpolation=cv2.INTER_CUBIC)


def composite_file(
    heads: Sequence[BareFace], looks: Looks, kind: str, bulletin: Style | None
) -> bytes:
    """`heads` are the composite's and then its baseline's. A bulletin is larger, and captioned."""
    own, *others = heads
    if not looks.hair:  # the same hair on all of them cancels what a search still sees of it
        others = [replace(one, traits=np.r_[one.traits[0], own.traits[1:]]) for one in others]
    plain = Looks(hair_tone=None if looks.hair else looks.hair_tone)
    faces = [paint(own, looks), *(paint(one, plain) for one in others)]
    if bulletin:
        faces = [_scaled(face, _BULLETIN_SCALE) for face in faces]
    if bulletin == "pencil":
        faces = [(_drawn(pixels), points) for pixels, points in faces]
    baseline = [_scaled(face, _BASELINE_SCALE * SIZE[0] / face[0].shape[1]) for face in faces[1:]]
    pixels, points = faces[0]
    unchosen = () if looks.hair else ("hair",)
    return encode_composite(
        (_captioned(pixels) if bulletin else pixels, points), unchosen, baseline, kind
    )


def _scaled(face: tuple[Pixels, Points], scale: float) -> tuple[Pixels, Points]:
    pixels, points = face
    move = np.column_stack([np.eye(2) * scale, np.full(2, (scale - 1) / 2)])
    size = round(pixels.shape[1] * scale), round(pixels.shape[0] * scale)
    return warp(pixels, move, size) if scale < 1 else enlarged(pixels), transform(move, points)


def _drawn(pixels: Pixels) -> Pixels:
    """Lines over hatched tone, on paper as light as the wall."""
    # Or pores would be drawn as freckles.
    smooth = cv2.bilateralFilter(cv2.bilateralFilter(pixels, 13, 22, 5), 13, 12, 5)
    rng, tone = np.random.default_rng(0), smooth.astype(np.float32) / pixels[0, 0]
    strokes = cv2.filter2D(
        rng.standard_normal(tone.shape, np.float32), -1, np.eye(15, dtype=np.float32)[::-1] / 4
    )
    shading = np.clip(0.9 - blur(tone, 1), 0, 1) ** 1.3 * (0.85 + 0.17 * strokes)
    lines = pencil(tone, 1.3, rng)
    lines *= step(blur(lines, 1.5) - 0.16, 0.22)  # faint ones would look like spots
    return np.asarray(250 * np.exp(-1.5 * np.maximum(shading + 0.55 * lines - 0.02, 0)), np.uint8)


def _captioned(pixels: Pixels) -> Pixels:
    band = np.full((44, pixels.shape[1]), 255, np.uint8)
    font = _FONT, 0.7
    (width, _), _ = cv2.getTextSize(CAPTION, *font, 1)
    cv2.putText(band, CAPTION, ((band.shape[1] - width) // 2, 29), *font, (0,), 1, cv2.LINE_AA)
    return np.vstack([pixels, band])
