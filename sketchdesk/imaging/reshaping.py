"""What each slider does to a face's landmarks, for retouching and for composites."""

from collections.abc import Mapping

import numpy as np

from sketchdesk.core.arrays import Matrix, Points, Vector
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import similarity_between, transform

_EYES, _BROWS = (marks.LEFT_EYE, marks.RIGHT_EYE), (marks.LEFT_BROW, marks.RIGHT_BROW)
_NOSE = np.r_[marks.NOSE, marks.NOSE_BRIDGE]
_LIPS = np.r_[marks.OUTER_LIPS, marks.INNER_LIPS]
_RIM = np.r_[marks.OUTLINE, marks.CHEEKS]
_ACROSS, _DOWN = np.eye(2)

# Age and weight are mixtures of the other sliders. With age, lips thin, lids and brows sink, the
# nose grows and the jowls fill.
_MIXTURES = {
    "age": {
        "lip_thickness": -0.6, "eye_height": -0.45, "brow_height": -0.25, "nose_length": 0.35,
        "nose_width": 0.3, "jaw_width": 0.4, "chin_length": 0.3, "mouth_height": -0.2,
    },
    "weight": {
        "face_width": 0.6, "jaw_width": 0.9, "chin_length": 0.4, "nose_width": 0.2,
        "eye_height": -0.2,
    },
}  # fmt: skip


def reshaped(landmarks: Points, sliders: Mapping[str, float]) -> Points:
    """The landmarks after the `core.edits.SLIDERS` have moved, at any size or tilt of the face."""
    eyes = np.array([landmarks[eye].mean(axis=0) for eye in _EYES])
    to_unit = similarity_between(eyes, np.array([(-0.5, 0), (0.5, 0)]))
    moves = _moves(transform(to_unit, landmarks))
    shift = sum((amount * moves[name] for name, amount in sliders.items()), 0 * landmarks)
    return np.asarray(landmarks + shift @ np.linalg.inv(to_unit[:, :2]).T)


def _moves(face: Points) -> dict[str, Points]:
    """Each slider's shift at +1, for an upright face whose eyes are at (-0.5, 0) and (0.5, 0).

    The sizes were set by eye: a plain change, which still leaves a possible face.
    """
    x, y = face.T
    mouth, chin = y[_LIPS].mean(), y[marks.CHIN]

    def move(group: Vector, shift: Matrix) -> Points:
        whole = np.zeros_like(face)
        whole[group] = np.broadcast_to(shift, face.shape)[group]
        return whole

    def grow(direction: Vector, share: float, *groups: Vector) -> Points:
        each = [move(one, (face - face[one].mean(axis=0)) * direction * share) for one in groups]
        return np.asarray(np.sum(each, axis=0))

    def ramp(start: float, end: float) -> Matrix:
        return np.asarray(np.clip((y - start) / (end - start), 0, 1)[:, None])

    outwards = np.sign(x)[:, None] * _ACROSS
    lips_apart = np.zeros_like(face)
    lips_apart[marks.OUTER_LIPS] = face[marks.OUTER_LIPS] - face[marks.INNER_LIPS]
    moves = {
        "face_width": grow(_ACROSS, 0.09, _RIM),
        "face_length": 0.08 * face * _DOWN * (1 - sum(move(eye, np.ones(2)) for eye in _EYES)),
        "jaw_width": grow(_ACROSS, 0.15, _RIM) * ramp(0.3, mouth),
        "chin_length": move(_RIM, 0.13 * ramp(mouth - 0.2, chin) * _DOWN),
        "brow_height": move(np.r_[_BROWS], -0.07 * _DOWN),
        "brow_thickness": sum(
            move(brow, 0.22 * (face - _reversed(face, brow)) * _DOWN) for brow in _BROWS
        ),
        "brow_spacing": move(np.r_[_BROWS], 0.05 * outwards),
        "eye_width": grow(_ACROSS, 0.16, *_EYES),
        "eye_height": grow(_DOWN, 0.3, *_EYES),
        "eye_spacing": move(np.r_[_EYES + _BROWS], 0.045 * outwards),
        "nose_width": grow(_ACROSS, 0.22, _NOSE),
        "nose_length": move(_NOSE, 0.08 * ramp(0, y[_NOSE].max()) * _DOWN),
        "mouth_width": grow(_ACROSS, 0.18, _LIPS),
        "lip_thickness": 0.4 * lips_apart * _DOWN,
        "mouth_height": move(_LIPS, -0.07 * _DOWN),
    }
    mixed = {
        name: sum(share * moves[part] for part, share in parts.items())
        for name, parts in _MIXTURES.items()
    }
    return {name: np.asarray(shift) for name, shift in (moves | mixed).items()}


def _reversed(face: Points, outline: Vector) -> Points:
    """The face with each point of a brow's top swapped for the one below it."""
    swapped = face.copy()
    swapped[outline] = face[outline[::-1]]
    return swapped
