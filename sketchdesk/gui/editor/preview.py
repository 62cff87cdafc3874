"""The crop panel's work on an image. All of it is for a worker."""

from dataclasses import dataclass, replace

from PySide6.QtGui import QImage

from sketchdesk.core.arrays import Points
from sketchdesk.core.people import Landmarks
from sketchdesk.core.queries import Tile
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.editor.viewport import pyramid
from sketchdesk.services.faces.probes import DetectedImage, examine


@dataclass(frozen=True)
class Look:
    examined: DetectedImage
    levels: list[QImage]
    aligned: QImage | None
    warnings: list[str]


def landmarks(points: Points) -> Landmarks:
    return tuple((x, y) for x, y in points.tolist())


def same_view(one: Tile, other: Tile) -> bool:
    """Whether the same faces would be found in both."""
    return (one.edits.crop, one.edits.rotation) == (other.edits.crop, other.edits.rotation)


def look_at(tile: Tile, before: Look | None) -> Look:
    """`before` is an earlier look at the same image."""
    if before and same_view(before.examined.tile, tile):
        examined, levels = before.examined.with_tile(tile), before.levels
    else:
        examined = examine(tile)
        levels = pyramid(examined.pixels)
    if examined.points is None:
        return Look(examined, levels, None, [])
    return Look(examined, levels, preview(examined, tile), examined.warnings())


def preview(examined: DetectedImage, tile: Tile) -> QImage:
    """Nothing is blanked: the user should see what a mark covers."""
    bare = replace(tile, edits=replace(tile.edits, covered=(), brush=()))
    return to_image(examined.with_tile(bare).aligned(1.5))


def every_face(tile: Tile) -> list[Landmarks]:
    return [landmarks(face.points) for face in examine(tile, thorough=True).faces]
