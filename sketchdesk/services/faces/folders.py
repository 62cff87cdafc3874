"""Faces read straight from a folder, and kept only in memory."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import numpy as np

from sketchdesk.core.arrays import Pixels, Points, Vector
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.notes import Note
from sketchdesk.core.parallel import collect
from sketchdesk.core.progress import Progress
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.decoding import decode
from sketchdesk.imaging.restoring import restored_at
from sketchdesk.intake.files.folders import PersonFrom, SourceFile, walk
from sketchdesk.intake.pictures import read_file, split_pictures
from sketchdesk.matching.channels import FaceModel
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces
from sketchdesk.services.faces.extraction import main_face
from sketchdesk.services.faces.identical_files import copies_among, copy_note
from sketchdesk.store.originals import sha256

MOST_FILES = 200_000


@dataclass(frozen=True, eq=False)
class FolderPhoto:
    file: SourceFile
    label: str
    person: str
    place: str
    """Photos with the same place are of one person."""
    position: int = 0
    sha256: str = ""
    points: Points | None = None
    templates: Sequence[Vector] = ()
    problem: str | None = None
    name: str | None = None

    def data(self) -> bytes:
        pictures = split_pictures(read_file(self.file.path))
        data = next((one.data for one in islice(pictures, self.position, None)), b"")
        if sha256(data) != self.sha256:
            raise InputError(f"{self.label} changed while it was in use")
        return data


def list_files(folder: Path, person_from: PersonFrom) -> list[SourceFile]:
    files = list(islice(walk([folder], person_from), MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise InputError(f"{printable(folder)} holds over {MOST_FILES:,} files: enrol them instead")
    if not files:
        raise InputError(f"there are no images in {printable(folder)}")
    return files


def _distinct(wanted: Collection[str]) -> list[str]:
    """A repeated id gets a suffix, and never one that a file such as "a (2).jpg" has."""
    reserved, ids = set(wanted), []
    uses: dict[str, int] = {}
    for one in wanted:
        count = uses.get(one, 0) + 1
        while count > 1 and f"{one} ({count})" in reserved:
            count += 1
        uses[one] = count
        ids.append(one if count == 1 else f"{one} ({count})")
    return ids


def _evaluated(
    photos: Sequence[FolderPhoto], probed: Collection[str]
) -> tuple[list[FolderPhoto], list[str]]:
    """Without copies, and without people who have neither a usable photo nor a probe."""
    copies = copies_among(
        [("" if one.problem else one.sha256, one.person) for one in photos], probed
    )
    kept = [one for row, one in enumerate(photos) if row not in copies]
    usable = {one.place: one.person for one in kept if not one.problem}
    found = set(usable.values())
    missed = {
        one.person: one.place
        for one in kept
        if one.person not in found and one.person.casefold() in probed
    }
    places = {*usable, *missed.values()}
    notes = [copy_note(photos[row].label, photos[own].label) for row, own in copies.items()]
    return [one for one in kept if one.place in places], notes


class FolderGallery:
    """Photos without a usable face stay in `photos`, so that an evaluation counts the misses.

    An evaluation gives `probed`: the ids of its probes, without letter case.
    """

    def __init__(
        self,
        folder: Path,
        person_from: PersonFrom,
        models: Sequence[FaceModel],
        progress: Progress,
        probed: Collection[str] | None = None,
    ) -> None:
        self.folder, self._models = folder, models
        files = collect(self._read, list_files(folder, person_from), progress, "Reading the folder")
        self.photos = [photo for photos in files for photo in photos]
        self.skipped = [Note(one.label, one.problem) for one in self.photos if one.problem]
        if len(self.skipped) == len(self.photos):
            first = self.skipped[0]
            raise InputError(
                f"no photo in {printable(folder)} can be used ({first.path}: {first.reason})"
            )
        self.notes: list[str] = []
        if probed is not None:
            self.photos, self.notes = _evaluated(self.photos, probed)
        numbers: dict[str, int] = {}
        for photo in self.photos:
            numbers.setdefault(photo.place, len(numbers))
        self.ids = _distinct({photo.place: photo.person for photo in self.photos}.values())
        rows = {
            one.id: np.array(
                [
                    photo.templates[index] if photo.templates else np.zeros(one.width, np.int8)
                    for photo in self.photos
                ]
            )
            for index, one in enumerate(models)
        }
        self.faces = MemoryFaces(
            np.array([numbers[photo.place] for photo in self.photos]),
            rows,
            {one.id: one.code for one in models},
            self._face,
            np.array([not photo.problem for photo in self.photos]),
        )

    def _face(self, key: int) -> tuple[Pixels, Points]:
        photo = self.photos[key]
        points = HEAD.anchors if photo.points is None else photo.points
        return restored_at(decode(photo.data()), points), points

    def _read(self, file: SourceFile) -> list[FolderPhoto]:
        photos = []
        try:
            if file.problem:
                raise InputError(file.problem)
            for position, picture in enumerate(split_pictures(read_file(file.path))):
                label = f"{file.label} ({picture.part})" if picture.part else file.label
                given = picture.booking.person if picture.booking else None
                place = f"id:{given}" if given else label if picture.part else file.place
                points, templates, problem = (
                    self._describe(picture.data) if not picture.skip else (None, [], picture.skip)
                )
                name = picture.booking.details.name if picture.booking else None
                photos.append(
                    FolderPhoto(
                        file,
                        label,
                        given or file.person,
                        place,
                        position,
                        sha256(picture.data),
                        points,
                        templates,
                        problem,
                        name,
                    )
                )
        except InputError as error:
            photos.append(
                FolderPhoto(file, file.label, file.person, file.place, problem=str(error))
            )
        return photos

    def _describe(self, data: bytes) -> tuple[Points | None, list[Vector], str | None]:
        try:
            pixels = decode(data)
        except InputError as error:
            return None, [], str(error)
        pixels, points, problem = main_face(pixels)
        if points is None:
            return None, [], problem
        return points, [one.template(pixels, points) for one in self._models], None
