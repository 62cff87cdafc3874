"""What does not count, as a hatched shape; and how a brush stroke changes it."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QBrush, QColor, QPainter, QPainterPath, QPolygonF

from sketchdesk.core.edits import Discs, Edits
from sketchdesk.imaging.parsing import ParsedFace
from sketchdesk.matching.features.regions import keep_mask

SHADE, STRIPES = QColor(30, 38, 52, 130), QColor("#ffb020")
_FINENESS = 3


def left_out(edits: Edits, parsed: ParsedFace | None) -> QPainterPath:
    """In the aligned face's pixels."""
    path = QPainterPath()
    if parsed is not None:
        fine = cv2.resize(keep_mask(edits, parsed), None, fx=_FINENESS, fy=_FINENESS)
        hidden = (fine < 0.5).astype(np.uint8)
        for outline in cv2.findContours(hidden, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
            corners = (outline[:, 0] + 0.5) / _FINENESS - 0.5
            path.addPolygon(QPolygonF([QPointF(x, y) for x, y in corners.tolist()]))
            path.closeSubpath()
    return path


def hatch(painter: QPainter, path: QPainterPath) -> None:
    painter.fillPath(path, SHADE)
    painter.fillPath(path, QBrush(STRIPES, Qt.BrushStyle.BDiagPattern))


def brushed(edits: Edits, path: list[QPointF], radius: float, *, hide: bool) -> Edits:
    """After a stroke along `path` that leaves out, or brings back. The later stroke wins."""
    radius, spots = max(round(radius, 1), 1.0), path[:1]
    for _, end in pairwise(path):
        line = QLineF(spots[-1], end)
        steps = int(line.length() / (radius / 2))
        spots += [line.pointAt(step / steps) for step in range(1, steps + 1)]
    discs = tuple((round(spot.x(), 1), round(spot.y(), 1), radius) for spot in spots)
    if hide:
        return replace(edits, brush=(*edits.brush, *discs))
    return replace(edits, brush=_clear_of(edits.brush, discs), uncovered=(*edits.uncovered, *discs))


def _clear_of(marks: Discs, discs: Discs) -> Discs:
    """Marks lie on top of what is brought back, so each shrinks until it is clear of the discs."""
    if not marks:
        return marks
    old, new = np.array(marks), np.array(discs)
    room = (np.linalg.norm(old[:, None, :2] - new[:, :2], axis=2) - new[:, 2]).min(axis=1)
    radii = np.minimum(old[:, 2], room).round(1).tolist()
    return tuple((x, y, left) for (x, y, _), left in zip(marks, radii, strict=True) if left >= 1)
