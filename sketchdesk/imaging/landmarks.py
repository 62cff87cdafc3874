"""The dense landmarks of a face, in named groups. Left is the picture's left."""

import numpy as np

from sketchdesk.core.arrays import Vector

# Each landmark is a vertex of MediaPipe's face mesh, whose model labelled the training faces.
_MESH: list[int] = []
_TWINS: dict[int, int] = {}


def _add(vertices: str) -> Vector:
    _MESH.extend(map(int, vertices.split()))
    return np.arange(len(_MESH) - len(vertices.split()), len(_MESH))


def _mirror(these: Vector, those: Vector) -> None:
    for this, that in zip(these.tolist(), those.tolist(), strict=True):
        _TWINS.update({this: that, that: this})


OUTLINE = _add(
    "10 338 297 332 284 251 389 356 454 323 361 288 397 365 379 378 400 377 "
    "152 148 176 149 150 136 172 58 132 93 234 127 162 21 54 103 67 109"
)
"""Closed, and clockwise from the top of the forehead."""
JAW = OUTLINE[8:29]
"""From the right ear to the left."""
CHIN = int(OUTLINE[18])
LEFT_BROW = _add("70 63 105 66 107 55 65 52 53 46")
RIGHT_BROW = _add("300 293 334 296 336 285 295 282 283 276")
"""Brows and eyes are closed: from the outer end along the top, and back along the bottom."""
LEFT_EYE = _add("33 246 161 160 159 158 157 173 133 155 154 153 145 144 163 7")
RIGHT_EYE = _add("263 466 388 387 386 385 384 398 362 382 381 380 374 373 390 249")
NOSE_BRIDGE = _add("168 6 197 195 5 4 1")
"""From between the eyes to the tip."""
NOSE = _add("193 188 217 209 129 64 98 97 2 326 327 294 358 429 437 412 417")
"""Down the left side, under the nostrils, and up the right."""
OUTER_LIPS = _add("61 185 40 39 37 0 267 269 270 409 291 375 321 405 314 17 84 181 91 146")
INNER_LIPS = _add("78 191 80 81 82 13 312 311 310 415 308 324 318 402 317 14 87 178 88 95")
"""Lips are closed: from the left corner along the top, and back along the bottom."""
CHEEKS = _add("50 205 216 280 425 436 9 199")
"""Three on each cheek, one between the brows and one on the chin."""

_mirror(OUTLINE, np.roll(OUTLINE[::-1], 1))
_mirror(LEFT_BROW, RIGHT_BROW)
_mirror(LEFT_EYE, RIGHT_EYE)
_mirror(NOSE, NOSE[::-1])
_mirror(OUTER_LIPS, np.roll(OUTER_LIPS[::-1], 11))
_mirror(INNER_LIPS, np.roll(INNER_LIPS[::-1], 11))
_mirror(CHEEKS[:3], CHEEKS[3:6])

MESH = np.array(_MESH)
COUNT = len(MESH)
MIRRORED = np.array([_TWINS.get(index, index) for index in range(COUNT)])
"""The order of the landmarks in a mirror image."""
