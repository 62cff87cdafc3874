"""Find faces in photos and sketches: a detector proposes, an aligner refines and confirms."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points, Vector
from sketchdesk.imaging.alignment import Frame, face_size, transform, upright_map, warp
from sketchdesk.imaging.networks import shipped_network

ALIGNER_FRAME = Frame(64, 64, 22, 24, 24)
DETECTOR_STRIDE = 8

# The detector sees eye gaps of 7 to 44 pixels, so each larger view finds smaller faces.
_VIEW_SIDES = (112, 320, 800)
_PROPOSAL_LOGIT = -1.5
_FACE_LOGIT = 2.5
_SURE_LOGIT = 5.0
_MOST_PROPOSALS = 40
_SMALLEST_FACE = 7
_MOST_PASSES, _SETTLED = 5, 0.08
_MAIN_FACE_LEAD, _LEAST_SIZE_LEAD = 1.4, 1.3
"""The main face is this much more prominent than any other, and this much larger than a rival."""
_HEAD_REACH = 1.0
_MIRRORED = [1, 0, 2, 4, 3]


@dataclass(frozen=True, eq=False)
class Face:
    points: Points
    """The eye on the left of the upright face, the other eye, and the mouth centre."""
    confidence: float
    drawn: float
    """A logit: above 0, it is more likely a sketch than a photo."""
    turn: float
    """How far the nose lies off the midline, in eye gaps: 0 is frontal."""


def load_finder() -> None:
    for name in ("detector", "aligner", "parser"):
        shipped_network(name)


def find_faces(grey: Pixels, *, thorough: bool = False) -> list[Face]:
    """The faces in an image, the most prominent first.

    Small and sideways faces are sought only when no plain one shows, unless `thorough`.
    """
    return _find(grey, _VIEW_SIDES, (0, 1, 3, 2), thorough)


def find_plain_faces(grey: Pixels) -> list[Face]:
    """The same, but quick to give up: it seeks no sideways or very small face."""
    return _find(grey, _VIEW_SIDES[:2], (0,), thorough=False)


def _find(
    grey: Pixels, sides: tuple[int, ...], turns: tuple[int, ...], thorough: bool
) -> list[Face]:
    faces: list[Face] = []
    for index, side in enumerate(sides):
        for quarter_turns in turns:
            for proposal in propose(grey, side, quarter_turns):
                if not any(same_face(proposal, face.points) for face in _sure(faces)):
                    faces += refine(grey, proposal)
            if _sure(faces):
                break
        if (_sure(faces) and (index or not thorough)) or side >= max(grey.shape):
            break
    faces.sort(key=lambda face: -face.confidence)
    distinct = [
        face
        for index, face in enumerate(_sure(faces) or faces)
        if not any(same_face(face.points, better.points) for better in faces[:index])
    ]
    return sorted(distinct, key=lambda face: -_prominence(face, grey.shape))


def has_main_face(faces: list[Face], shape: tuple[int, ...]) -> bool:
    """Whether the first face stands out so far that the photo is of that person.

    Standing in the middle of a row of equals is not enough.
    """
    if len(faces) < 2:
        return bool(faces)
    is_prominent = _prominence(faces[0], shape) >= _MAIN_FACE_LEAD * _prominence(faces[1], shape)
    return is_prominent and not any(_is_rival(face, faces[0], shape) for face in faces[1:])


def _is_rival(other: Face, main: Face, shape: tuple[int, ...]) -> bool:
    """Whether a face is about as large, with its whole head in the picture: no mere bystander."""
    size, centre = face_size(other.points), other.points.mean(axis=0)
    room = min(*centre, *(shape[1::-1] - centre))
    return size * _LEAST_SIZE_LEAD > face_size(main.points) and room > _HEAD_REACH * size


def _sure(faces: list[Face]) -> list[Face]:
    return [face for face in faces if face.confidence >= _SURE_LOGIT]


def _prominence(face: Face, shape: tuple[int, ...]) -> float:
    off_centre = face.points.mean(axis=0) / (shape[1], shape[0]) - 0.5
    return face_size(face.points) * float(np.exp(-5 * off_centre @ off_centre))


def same_face(one: Points, other: Points) -> bool:
    apart = np.hypot(*(one - other).mean(axis=0))
    return bool(apart < 0.8 * max(face_size(one), face_size(other)))


def propose(grey: Pixels, side: int, quarter_turns: int) -> list[Points]:
    height, width = grey.shape
    scale = side / max(height, width)
    size = (max(round(width * scale), 8), max(round(height * scale), 8))
    shrink = np.array([[scale, 0, 0], [0, scale, 0]])
    view = np.rot90(warp(grey, shrink, size), quarter_turns)
    output = shipped_network("detector")(view[None, None])[0][0]
    logits = output[0]
    peaks = (logits > _PROPOSAL_LOGIT) & (logits == cv2.dilate(logits, np.ones((3, 3), np.uint8)))
    rows, columns = np.nonzero(peaks)
    proposals = []
    for best in np.argsort(-logits[peaks])[:_MOST_PROPOSALS]:
        row, column = rows[best], columns[best]
        points = (output[1:, row, column].reshape(3, 2) + (column, row)) * DETECTOR_STRIDE
        for turn in range(quarter_turns, 0, -1):
            points = np.column_stack([size[(turn - 1) % 2] - 1 - points[:, 1], points[:, 0]])
        proposals.append(points / scale)
    return proposals


def face_at(grey: Pixels, points: Points) -> Face:
    """The face at points that a user placed, which stay as they are."""
    return replace(_look(grey, points, both_ways=True), points=points)


def aligner_crop(grey: Pixels, points: Points) -> tuple[Pixels, Matrix]:
    """The face as the aligner sees it, and the map that takes it there."""
    to_crop = upright_map(points, ALIGNER_FRAME.anchors)
    return warp(grey, to_crop, (ALIGNER_FRAME.width, ALIGNER_FRAME.height)), to_crop


def confidences(crops: Pixels) -> Vector:
    """How sure the aligner is that each crop in its frame shows a face."""
    return shipped_network("aligner")(crops[:, None])[0][:, 10]


def refine(grey: Pixels, points: Points) -> list[Face]:
    """The face near the proposed points, if the aligner agrees that there is one."""
    for number in range(_MOST_PASSES):
        if face_size(points) < _SMALLEST_FACE:
            return []
        face = _look(grey, points, both_ways=number > 0)
        moved, points = np.linalg.norm(face.points - points, axis=1).max(), face.points
        # The proposal of a face that is small on its page can be a chin's length off.
        if number and (moved < _SETTLED * face_size(points) or face.confidence < 0):
            break
    return [face] if face.confidence >= _FACE_LOGIT else []


def _look(grey: Pixels, points: Points, *, both_ways: bool) -> Face:
    """One pass of the aligner; `both_ways` averages it with a pass on the mirror image."""
    side, (crop, to_crop) = ALIGNER_FRAME.width, aligner_crop(grey, points)
    crops = np.stack([crop, crop[:, ::-1]] if both_ways else [crop])
    (output,) = shipped_network("aligner")(crops[:, None])
    five = output[0, :10].reshape(5, 2)
    if both_ways:
        five = (five + output[1, :10].reshape(5, 2)[_MIRRORED] * (-1, 1) + (side - 1, 0)) / 2
    three = np.array([five[0], five[1], (five[3] + five[4]) / 2])
    confidence, drawn = output[:, 10:].mean(axis=0)
    turn = abs(five[2, 0] - three[:, 0].mean()) / np.hypot(*(five[1] - five[0]))
    found = transform(cv2.invertAffineTransform(to_crop), three)
    return Face(found, float(confidence), float(drawn), float(turn))
