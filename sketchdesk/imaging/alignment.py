"""Warp a face so that its eyes and mouth land on fixed places."""

from dataclasses import dataclass
from math import hypot

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, once_per_picture


@dataclass(frozen=True)
class Frame:
    """The size of an aligned crop, and where the eyes and the mouth sit in it."""

    width: int
    height: int
    eye_gap: float
    eye_y: float
    mouth_drop: float

    @property
    def anchors(self) -> Points:
        middle, half = (self.width - 1) / 2, self.eye_gap / 2
        return np.array(
            [
                [middle - half, self.eye_y],
                [middle + half, self.eye_y],
                [middle, self.eye_y + self.mouth_drop],
            ]
        )

    def scaled(self, factor: float) -> "Frame":
        return Frame(
            round(self.width * factor),
            round(self.height * factor),
            self.eye_gap * factor,
            (self.eye_y + 0.5) * factor - 0.5,
            self.mouth_drop * factor,
        )


HEAD = Frame(136, 160, 42, 68, 46)
"""The frame that users see and brush on. Stored runs depend on it, so it never changes."""

BLANK = 128
"""The grey that people see where there is no picture, or where it does not count."""

_AS_COMPLEX = np.array([1, 1j])
_HALF_WIDTH, _HALF_HEIGHT = 0.6, 1.55
"""The slimness of 160 faces lay between 0.76 and 1.12. These are beyond that, and within reach
of all of them at half their width or height."""


def transform(matrix: Matrix, points: Points) -> Points:
    moved: Points = points @ matrix[:, :2].T + matrix[:, 2]
    return moved


def affine_between(source: Points, target: Points) -> Matrix:
    """The 2x3 map that takes three points exactly onto three others."""
    return np.linalg.solve(np.column_stack([source, np.ones(3)]), target).T


def similarity_between(source: Points, target: Points) -> Matrix:
    """The least-squares turn, scale and shift from source to target, as a 2x3 map."""
    here, there = source @ _AS_COMPLEX, target @ _AS_COMPLEX
    centre = here.sum() / len(here)
    centred = here - centre
    turn = np.vdot(centred, there) / np.vdot(centred, centred)
    shift = there.sum() / len(there) - turn * centre
    return np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])


def face_size(points: Points) -> float:
    """A length near the eye gap of a frontal face that hardly changes when the head turns."""
    return sum(_gap_and_drop(points)) / 2.1


def slimness(points: Points) -> float:
    """The eye gap over the drop from the eyes to the mouth: about 0.95."""
    gap, drop = _gap_and_drop(points)
    return gap / max(drop, 1e-9)


def _gap_and_drop(points: Points) -> tuple[float, float]:
    (left_x, left_y), (right_x, right_y), (mouth_x, mouth_y) = points[:3].tolist()
    drop = hypot(mouth_x - (left_x + right_x) / 2, mouth_y - (left_y + right_y) / 2)
    return hypot(right_x - left_x, right_y - left_y), drop


def stretch_of(points: Points) -> tuple[int, int]:
    """Across and down, what makes up for a recorder that keeps every second column or row."""
    across, down = np.abs(points[1] - points[0])
    if across <= down:
        return 1, 1
    slim = slimness(points)
    return 1 + (slim < _HALF_WIDTH), 1 + (slim > _HALF_HEIGHT)


def upright_map(points: Points, anchors: Points) -> Matrix:
    """The map that takes a face near the anchors in its true proportions."""
    stretch = stretch_of(points)
    return similarity_between(points * stretch, anchors) * (*stretch, 1)


def mirror(image: Pixels, points: Points) -> tuple[Pixels, Points]:
    return cv2.flip(image, 1), points[[1, 0, 2]] * (-1, 1) + (image.shape[1] - 1, 0)


def warp(image: Pixels, matrix: Matrix, size: tuple[int, int]) -> Pixels:
    """Apply a 2x3 map. The source is blurred before it shrinks, or pencil lines would alias."""
    scale = abs(matrix[0, 0] * matrix[1, 1] - matrix[0, 1] * matrix[1, 0]) ** 0.5
    while scale < 0.4:
        image = _halved(image)
        matrix, scale = matrix * (2, 2, 1), scale * 2
    if scale < 0.85:
        image = cv2.GaussianBlur(image, (5, 5), 0.5 * (1 / scale**2 - 1) ** 0.5)
    return cv2.warpAffine(image, matrix, size, borderMode=cv2.BORDER_REPLICATE)


@once_per_picture
def _halved(image: Pixels) -> Pixels:
    return cv2.pyrDown(image)


def upright(image: Pixels, points: Points, frame: Frame = HEAD) -> Pixels:
    """Crop a face for people to look at: turned and scaled, but never stretched as by `align`."""
    return _to_look_at(image, upright_map(points, frame.anchors), frame)


def as_compared(image: Pixels, points: Points, frame: Frame = HEAD) -> Pixels:
    """`align`, for people to look at."""
    return _to_look_at(image, affine_between(points, frame.anchors), frame)


def _to_look_at(image: Pixels, matrix: Matrix, frame: Frame) -> Pixels:
    face = warp(image, matrix, (frame.width, frame.height))
    if not (covered := _covered_by(image.shape, matrix, frame)).all():
        face[covered == 0] = BLANK
    return face


def align(image: Pixels, points: Points, frame: Frame = HEAD) -> Pixels:
    """Crop a face by its left eye, right eye and mouth. Swapping the eyes mirrors the crop."""
    return warp(image, affine_between(points, frame.anchors), (frame.width, frame.height))


def inside(shape: tuple[int, ...], points: Points, frame: Frame = HEAD) -> Matrix:
    """1 where `align` shows a picture of this shape, and 0 where it only repeats the border."""
    return _covered_by(shape, affine_between(points, frame.anchors), frame).astype(np.float32)


def _covered_by(shape: tuple[int, ...], matrix: Matrix, frame: Frame) -> Pixels:
    right, bottom = shape[1] - 0.5, shape[0] - 0.5
    corners = np.array([(-0.5, -0.5), (right, -0.5), (right, bottom), (-0.5, bottom)])
    return filled(transform(matrix, corners), (frame.height, frame.width))


def filled(outline: Points, shape: tuple[int, ...]) -> Pixels:
    """A mask that is 1 inside a closed outline."""
    mask = np.zeros(shape[:2], np.uint8)
    cv2.fillPoly(mask, [np.round(outline * 16).astype(np.int32)], (1,), shift=4)
    return mask
