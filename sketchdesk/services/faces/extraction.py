"""The work done on each gallery photo, here or on a cluster: bytes in, bytes out."""

from dataclasses import dataclass

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.imaging.alignment import HEAD, transform, upright, upright_map
from sketchdesk.imaging.decoding import decode
from sketchdesk.imaging.detection import has_main_face
from sketchdesk.imaging.restoring import restore
from sketchdesk.matching.models.registry import main_model
from sketchdesk.store.folder import THUMBNAIL_BYTES
from sketchdesk.store.gallery.photos import pack_points, unpack_points


@dataclass(frozen=True)
class Prepared:
    points: bytes | None
    template: bytes
    thumbnail: bytes
    problem: str | None = None
    """Why a person must look at it."""


def main_face(pixels: Pixels) -> tuple[Pixels, Points | None, str | None]:
    """A gallery photo, repaired; and its subject's points as stored, or why it has none."""
    restored = restore(pixels)
    faces = restored.faces
    if not faces:
        return pixels, None, "no face found"
    if not has_main_face(faces, pixels.shape):
        return pixels, None, f"{len(faces)} faces, and none is clearly the main one"
    return restored.pixels, unpack_points(pack_points(faces[0].points)), None


def prepare(data: bytes) -> Prepared:
    pixels, points, problem = main_face(decode(data))
    if points is None:
        return Prepared(None, b"", thumbnail(pixels, None), problem)
    template = main_model().template(pixels, points)
    return Prepared(pack_points(points), template.tobytes(), thumbnail(pixels, points))


def thumbnail(pixels: Pixels, points: Points | None) -> bytes:
    """A JPEG of the head, upright and undistorted; or of the whole image if it has no points."""
    if points is None:
        scale = min(HEAD.width / pixels.shape[1], HEAD.height / pixels.shape[0])
        size = max(round(pixels.shape[1] * scale), 1), max(round(pixels.shape[0] * scale), 1)
        small = cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)
    else:
        small = upright(pixels, points)
    small = small if small.ndim == 2 else cv2.cvtColor(small, cv2.COLOR_RGB2BGR)
    for quality in (80, 65, 45, 20, 5):
        jpeg = cv2.imencode(".jpg", small, (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
        if len(jpeg) <= THUMBNAIL_BYTES:
            return jpeg.tobytes()
    return b""


def points_in_thumbnail(points: Points) -> Points:
    return transform(upright_map(points, HEAD.anchors), np.asarray(points))
