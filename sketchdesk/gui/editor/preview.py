"""The crop panel's work on an image. All of it is for a worker."""

from dataclasses import dataclass, field

import numpy as np
from PySide6.QtGui import QImage

from sketchdesk.core.arrays import Matrix, Points
from sketchdesk.core.gallery.people import Landmarks
from sketchdesk.core.queries import Tile
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.editor.viewport import pyramid
from sketchdesk.imaging.parsing import ParsedFace
from sketchdesk.services.faces.probes import DetectedImage, examine, same_view


@dataclass(frozen=True)
class Look:
    examined: DetectedImage
    levels: list[QImage]
    aligned: QImage | None = None
    parsed: ParsedFace | None = None
    aligned_to_image: Matrix = field(default_factory=lambda: np.eye(2, 3))
    warnings: list[str] = field(default_factory=list)
    automatic_steps: list[str] = field(default_factory=list)


def landmarks(points: Points) -> Landmarks:
    return tuple((x, y) for x, y in points.tolist())


def look_at(tile: Tile, before: Look | None) -> Look:
    """`before` is an earlier look at the same image."""
    if before and same_view(before.examined.tile.edits, tile.edits):
        examined = before.examined.with_tile(tile)
    else:
        examined = examine(tile)
    unchanged = before and before.examined.pixels is examined.pixels
    levels = before.levels if before and unchanged else pyramid(examined.pixels)
    if examined.points is None:
        return Look(examined, levels)
    return Look(
        examined,
        levels,
        preview(examined),
        examined.parsed,
        examined.aligned_to_page(),
        examined.warnings(),
        examined.automatic_steps(),
    )


def preview(examined: DetectedImage) -> QImage:
    """Nothing is blanked: the user should see what a mark covers."""
    return to_image(examined.aligned(1.5, bare=True))


def every_face(tile: Tile) -> list[Landmarks]:
    return [landmarks(face.points) for face in examine(tile, thorough=True).faces]
