"""Query images: reading them, finding their faces, and applying the user's corrections."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np

from sketchdesk.core.arrays import Matrix, Pixels, Points
from sketchdesk.core.edits import Edits
from sketchdesk.core.errors import InputError, NoFaceError
from sketchdesk.core.files import printable
from sketchdesk.core.gallery.people import Landmarks
from sketchdesk.core.queries import Kind, Tile
from sketchdesk.imaging.alignment import (
    BLANK,
    HEAD,
    affine_between,
    as_compared,
    face_size,
    mirror,
    transform,
    upright,
    upright_map,
)
from sketchdesk.imaging.composite_files import composite_note
from sketchdesk.imaging.decoding import decode, original_scale, to_grey
from sketchdesk.imaging.detection import Face, face_at, find_faces
from sketchdesk.imaging.pages import find_page, straightened
from sketchdesk.imaging.parsing import ParsedFace, parse_face
from sketchdesk.imaging.quality import looks_drawn, warnings_about
from sketchdesk.imaging.restoring import Restored, restore, restore_at
from sketchdesk.imaging.retouching import drawn_on, retouched_face
from sketchdesk.intake.pictures import read_file, split_pictures
from sketchdesk.matching.channels import Probe
from sketchdesk.matching.features.regions import blank_covered, keep_mask
from sketchdesk.store.originals import sha256

_LEAST_KEPT = 0.03


def tile_from_bytes(data: bytes, name: str) -> Tile:
    if not data:  # a tile without bytes stands for one whose original is stored
        raise InputError("the file is empty")
    if note := composite_note(data):
        return Tile(name, sha256(data), note.edits(), "sketch", data=data)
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
    original: Pixels
    page: Pixels
    """The original, or its page if that was straightened. Positions are in its pixels."""
    found: Restored
    """The part inside the crop, repaired, with the faces in it."""
    scale: float = 1.0
    """The file's pixels to one of these: a very large picture is reduced as it is read."""
    pictures_left_out: bool = False

    def with_tile(self, tile: Tile) -> "DetectedImage":
        """Cheap, for a tile that has the `same_view`."""
        _check(tile)
        return replace(self, tile=tile)

    @property
    def faces(self) -> list[Face]:
        """Those found inside the crop, the most prominent first."""
        return [replace(face, points=face.points + self._corner) for face in self.found.faces]

    @property
    def points(self) -> Points | None:
        if self.tile.edits.points is not None:
            return checked_points(self.tile.edits.points)
        return self.faces[0].points if self.faces else None

    def face(self) -> Face:
        """The face in use."""
        return replace(self._restored.faces[0], points=self._sure_points())

    @cached_property
    def guessed_kind(self) -> Kind:
        return "sketch" if looks_drawn(self._restored.pixels, self._restored.faces[0]) else "photo"

    def kind(self) -> Kind:
        return self.tile.kind or self.guessed_kind

    def settled(self) -> Tile:
        """The tile with the points and the kind that are used."""
        points = tuple((x, y) for x, y in self.face().points.tolist())
        return replace(self.tile, edits=replace(self.tile.edits, points=points), kind=self.kind())

    def warnings(self) -> list[str]:
        restored = self._restored
        notes = warnings_about(to_grey(restored.pixels), restored.faces[0], self.scale)
        if len(self.faces) > 1 and self.tile.edits.points is None:
            notes.append(f"it shows {len(self.faces)} faces, and the most prominent was used")
        if self.pictures_left_out:
            notes.append("it holds several pages or pictures, and the first with a face was used")
        return notes

    def automatic_steps(self) -> list[str]:
        """What was repaired, and what was left out, without being asked."""
        hidden = self.parsed.hiding if self.tile.edits.auto_hide else []
        left_out = [f"left out: {', '.join(hidden)}"] if hidden else []
        return [*self._restored.repairs, *left_out]

    @cached_property
    def pixels(self) -> Pixels:
        """The whole page, with the part inside the crop repaired and retouched."""
        if self.points is None:
            return drawn_on(self.page, self.tile.edits.strokes)
        if self.tile.edits.crop is None:
            return self._retouched[0]
        whole = self.page.copy()
        _cropped(whole, self.tile.edits)[0][:] = self._retouched[0]
        return whole

    @cached_property
    def parsed(self) -> ParsedFace:
        """The landmarks and the parts of the face as it is compared."""
        return parse_face(*self._compared)

    @cached_property
    def keep(self) -> Matrix:
        """1 where the aligned face counts."""
        return keep_mask(self.tile.edits, self.parsed)

    def aligned_to_page(self) -> Matrix:
        """The map from the aligned face, where brush marks lie, to `pixels`."""
        points = self._retouched[1] + self._corner
        return affine_between(
            HEAD.anchors, points[[1, 0, 2]] if self.tile.edits.mirrored else points
        )

    def aligned(self, scale: float = 1.0, *, bare: bool = False) -> Pixels:
        """The face as it is compared. What does not count is grey, unless `bare`."""
        pixels, points = self._compared
        frame = HEAD.scaled(scale)
        face = as_compared(pixels, points, frame)
        if not bare:
            face[cv2.resize(self.keep, (frame.width, frame.height)) < 0.5] = BLANK
        return face

    def portrait(self, scale: float) -> Pixels:
        """The face in its own proportions, to be judged. What the user left out is grey."""
        (pixels, points), frame = self._compared, HEAD.scaled(scale)
        face = upright(pixels, points, frame)
        keep = keep_mask(replace(self.tile.edits, auto_hide=False), self.parsed)
        corners = transform(upright_map(points, frame.anchors), points)
        to_face, size = affine_between(HEAD.anchors, corners), (frame.width, frame.height)
        face[cv2.warpAffine(keep, to_face, size, borderMode=cv2.BORDER_REPLICATE) < 0.5] = BLANK
        return face

    def probe(self) -> Probe:
        tile, keep, (pixels, points) = self.tile, self.keep, self._compared
        if keep.mean() < _LEAST_KEPT:
            raise InputError("the whole face is marked as covered, so nothing is left to compare")
        blanked = blank_covered(pixels, points, keep)
        probe = Probe(blanked, points, keep, self.kind(), tile.weight, tile.unlike, self.parsed)
        if note := composite_note(tile.data):
            faces = (replace(tile, data=data, edits=at) for data, at in note.faces(tile.edits))
            return replace(probe, baseline=tuple(examine(face).probe() for face in faces))
        return probe

    def _sure_points(self) -> Points:
        if (points := self.points) is None:
            raise NoFaceError
        return points

    @cached_property
    def _corner(self) -> Points:
        return _cropped(self.page, self.tile.edits)[1]

    @cached_property
    def _restored(self) -> Restored:
        """The part inside the crop, repaired for the face in use, which is its first."""
        points, edits = self._sure_points() - self._corner, self.tile.edits
        if self.found.faces and np.allclose(self.found.faces[0].points, points):
            return self.found
        inside = _cropped(self.page, edits)[0]
        restored = restore_at(inside, points) if edits.auto_repair else Restored(inside, [])
        return replace(restored, faces=[face_at(to_grey(restored.pixels), points)])

    @cached_property
    def _retouched(self) -> tuple[Pixels, Points]:
        edits, points = self.tile.edits, self._sure_points() - self._corner
        pixels, points = retouched_face(self._restored.pixels, points, edits)
        return drawn_on(pixels, edits.strokes, self._corner), points

    @cached_property
    def _compared(self) -> tuple[Pixels, Points]:
        return mirror(*self._retouched) if self.tile.edits.mirrored else self._retouched


def examine(tile: Tile, *, thorough: bool = False) -> DetectedImage:
    """`thorough` also looks for small faces beside a plain one, to offer them as choices."""
    _check(tile)
    pictures = (one for one in split_pictures(tile.data) if not one.skip)
    first: DetectedImage | None = None
    for picture in pictures:
        page = original = decode(picture.data)
        if tile.edits.page == "auto":
            tile = replace(tile, edits=replace(tile.edits, page=_page_in(original)))
        if tile.edits.page is not None:
            page = straightened(original, np.array(tile.edits.page, float))
        found = _faces_in(_cropped(page, tile.edits)[0], tile.edits, thorough)
        scale = original_scale(picture.data)
        examined = DetectedImage(tile, original, page, found, scale, bool(picture.part))
        if found.faces:
            return examined
        first = first or examined
    if first is None:
        raise InputError("the file holds no picture of a face")
    return first


def same_view(one: Edits, other: Edits) -> bool:
    """Whether the same faces would be found with both."""
    names = ("crop", "rotation", "page", "auto_repair")
    return all(getattr(one, name) == getattr(other, name) for name in names)


def before_and_after(tile: Tile) -> tuple[Pixels, Pixels] | None:
    """The untouched picture and the one that was searched, if it was retouched or repaired."""
    examined = examine(tile)
    before, after = examined.original, examined.pixels
    if tile.edits.page is None:
        before = _cropped(before, tile.edits)[0]
    after = _cropped(after, tile.edits)[0]
    return None if np.array_equal(before, after) else (before, after)


def _check(tile: Tile) -> None:
    if not (math.isfinite(tile.weight) and tile.weight >= 0):
        raise InputError("a weight must be a number from 0 up")
    tile.edits.check()


def _page_in(pixels: Pixels) -> Landmarks:
    corners = find_page(pixels)
    if corners is None:
        raise InputError("the edges of the page cannot be seen: give its four corners")
    return tuple((x, y) for x, y in corners.round(1).tolist())


def _cropped(pixels: Pixels, edits: Edits) -> tuple[Pixels, Points]:
    left, top, right, bottom = (
        max(round(edge), 0) for edge in edits.crop or (0, 0, *pixels.shape[1::-1])
    )
    inside = pixels[top:bottom, left:right]
    if not inside.size:
        raise InputError("the crop leaves nothing of the image")
    return inside, np.array([left, top], float)


def _faces_in(pixels: Pixels, edits: Edits, thorough: bool) -> Restored:
    def look(view: Pixels) -> Restored:
        if edits.auto_repair:
            return restore(view, thorough=thorough)
        return Restored(view, find_faces(to_grey(view), thorough=thorough))

    if not edits.rotation % 360:
        return look(pixels)
    height, width = pixels.shape[:2]
    turn = cv2.getRotationMatrix2D((width / 2, height / 2), -edits.rotation, 1)
    size = np.abs(turn[:, :2]) @ (width, height)
    turn[:, 2] += (size - (width, height)) / 2
    view = cv2.warpAffine(
        to_grey(pixels), turn, size.round().astype(int).tolist(), borderMode=cv2.BORDER_REPLICATE
    )
    back = cv2.invertAffineTransform(turn)
    faces = [replace(face, points=transform(back, face.points)) for face in look(view).faces]
    if faces and edits.auto_repair:
        return replace(restore_at(pixels, faces[0].points), faces=faces)
    return Restored(pixels, faces)
