"""Query images: reading them, finding their faces, and applying the user's corrections."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.core.edits import REGIONS, Edits
from sketchdesk.core.errors import InputError, NoFaceError
from sketchdesk.core.files import printable
from sketchdesk.core.people import Landmarks
from sketchdesk.core.queries import Kind, Tile
from sketchdesk.imaging.alignment import HEAD, align, face_size, mirror, transform, upright
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.detection import Face, face_at, find_faces
from sketchdesk.imaging.quality import looks_drawn, warnings_about
from sketchdesk.intake.pictures import read_file, split_pictures
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.features.regions import blank_covered, grey_out, keep_mask
from sketchdesk.store.originals import sha256

_LEAST_KEPT = 0.03


def tile_from_bytes(data: bytes, name: str) -> Tile:
    if not data:  # a tile without bytes stands for one whose original is stored
        raise InputError("the file is empty")
    return Tile(name, sha256(data), data=data)


def open_tile(path: str | Path) -> Tile:
    """A file as a query image."""
    try:
        return tile_from_bytes(read_file(Path(path)), printable(path))
    except InputError as error:
        raise InputError(f"{printable(path)}: {error}") from error


def checked_points(points: Landmarks) -> Points:
    array = np.array(points, float)
    if array.shape != (3, 2) or not (np.abs(array) < 1e5).all():
        raise InputError("a face needs three points: left eye, right eye and mouth")
    (eye_x, eye_y), (mouth_x, mouth_y) = array[1] - array[0], array[2] - array[0]
    area, size = eye_x * mouth_y - eye_y * mouth_x, face_size(array)
    if size < 4 or abs(area) < 0.2 * size**2:
        raise InputError("the eye and mouth points are too close together, or nearly in a line")
    # Eyes marked right to left would silently mirror the face.
    return array if area > 0 else array[[1, 0, 2]]


@dataclass(frozen=True, eq=False)
class DetectedImage:
    """A query image, decoded and looked at."""

    tile: Tile
    pixels: Pixels
    """The whole original."""
    faces: tuple[Face, ...]
    """Those found inside the crop, the most prominent first."""
    pictures_left_out: bool = False

    def with_tile(self, tile: Tile) -> "DetectedImage":
        """Cheap, for edits that leave the crop and the rotation alone."""
        return replace(self, tile=tile)

    @property
    def points(self) -> Points | None:
        if self.tile.edits.points is not None:
            return checked_points(self.tile.edits.points)
        return self.faces[0].points if self.faces else None

    def face(self) -> Face:
        """The face in use."""
        return self._face

    @cached_property
    def _face(self) -> Face:
        points = self.points
        if points is None:
            raise NoFaceError
        found = (face for face in self.faces if np.array_equal(face.points, points))
        return next(found, None) or face_at(to_grey(self.pixels), points)

    @cached_property
    def guessed_kind(self) -> Kind:
        return "sketch" if looks_drawn(self.pixels, self.face()) else "photo"

    def kind(self) -> Kind:
        return self.tile.kind or self.guessed_kind

    def settled(self) -> Tile:
        """The tile with the points and the kind that are used."""
        points = tuple((x, y) for x, y in self.face().points.tolist())
        return replace(self.tile, edits=replace(self.tile.edits, points=points), kind=self.kind())

    def warnings(self) -> list[str]:
        notes = warnings_about(to_grey(self.pixels), self.face())
        if len(self.faces) > 1 and self.tile.edits.points is None:
            notes.append(f"it shows {len(self.faces)} faces, and the most prominent was used")
        if self.pictures_left_out:
            notes.append("it holds several pages or pictures, and the first with a face was used")
        return notes

    def aligned(self, scale: float = 1.0) -> Pixels:
        """The face as it is compared."""
        return align(*self._corrected(grey_out), HEAD.scaled(scale))

    def portrait(self, scale: float) -> Pixels:
        """The face with the user's corrections, in its own proportions."""
        return upright(*self._corrected(grey_out), HEAD.scaled(scale))

    def probe(self) -> Probe:
        tile, keep = self.tile, keep_mask(self.tile.edits)
        if keep.mean() < _LEAST_KEPT:
            raise InputError("the whole face is marked as covered, so nothing is left to compare")
        return Probe(*self._corrected(blank_covered), keep, self.kind(), tile.weight, tile.unlike)

    def _corrected(
        self, cover: Callable[[Pixels, Points, Matrix], Pixels]
    ) -> tuple[Pixels, Points]:
        edits, points = self.tile.edits, self.points
        if points is None:
            raise NoFaceError
        pixels, corner = _cropped(self.pixels, edits)
        points = points - corner
        if edits.mirrored:
            pixels, points = mirror(pixels, points)
        return cover(pixels, points, keep_mask(edits)), points


def examine(tile: Tile, *, thorough: bool = False) -> DetectedImage:
    """`thorough` also looks for small faces beside a plain one, to offer them as choices."""
    _check(tile)
    pictures = (one for one in split_pictures(tile.data) if not one.skip)
    first: DetectedImage | None = None
    for picture in pictures:
        pixels = decode(picture.data)
        faces = _faces_in(pixels, tile.edits, thorough)
        examined = DetectedImage(tile, pixels, faces, bool(picture.part))
        if faces:
            return examined
        first = first or examined
    if first is None:
        raise InputError("the file holds no picture of a face")
    return first


def _check(tile: Tile) -> None:
    if not (math.isfinite(tile.weight) and tile.weight >= 0):
        raise InputError("a weight must be a number from 0 up")
    if unknown := set(tile.edits.covered) - set(REGIONS):
        raise InputError(f"{min(unknown)!r} is not a region: choose from {', '.join(REGIONS)}")


def _cropped(pixels: Pixels, edits: Edits) -> tuple[Pixels, Points]:
    left, top, right, bottom = (
        max(round(edge), 0) for edge in edits.crop or (0, 0, *pixels.shape[1::-1])
    )
    inside = pixels[top:bottom, left:right]
    if not inside.size:
        raise InputError("the crop leaves nothing of the image")
    return inside, np.array([left, top], float)


def _faces_in(pixels: Pixels, edits: Edits, thorough: bool) -> tuple[Face, ...]:
    inside, corner = _cropped(pixels, edits)
    view, back = to_grey(inside), np.column_stack([np.eye(2), corner])
    if edits.rotation % 360:
        height, width = view.shape
        turn = cv2.getRotationMatrix2D((width / 2, height / 2), -edits.rotation, 1)
        size = np.abs(turn[:, :2]) @ (width, height)
        turn[:, 2] += (size - (width, height)) / 2
        view = cv2.warpAffine(
            view, turn, size.round().astype(int).tolist(), borderMode=cv2.BORDER_REPLICATE
        )
        back = cv2.invertAffineTransform(turn)
        back[:, 2] += corner
    faces = find_faces(view, thorough=thorough)
    return tuple(replace(face, points=transform(back, face.points)) for face in faces)
