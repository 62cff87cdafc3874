"""The people in a video, and their frames as query images."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

import cv2

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.edits import Edits
from sketchdesk.core.errors import InputError
from sketchdesk.core.files import printable
from sketchdesk.core.parallel import one_blas_thread, side_by_side
from sketchdesk.core.progress import SILENT, Progress
from sketchdesk.core.queries import Tile, VideoFrame
from sketchdesk.core.words import clock, counted
from sketchdesk.imaging.alignment import face_size
from sketchdesk.imaging.deinterlacing import is_combed, one_field
from sketchdesk.intake.video import Still, VideoFile, is_video
from sketchdesk.services.faces.probes import open_tile, tile_from_bytes
from sketchdesk.services.video.sheet import save_sheet
from sketchdesk.services.video.tracking import (
    LOOK_SECONDS,
    MOST_MOMENTS,
    MOST_PEOPLE,
    Moment,
    Tracker,
    around,
    best_apart,
    faces_in,
)

BEST_FRAMES = 4
_LEAST_QUALITY = 0.6
"""Of the person's best frame: a far poorer one would only add noise."""


@dataclass(frozen=True, eq=False)
class VideoPerson:
    number: int
    """From 1, in the order in which they appear."""
    spans: tuple[tuple[float, float], ...]
    """When they are in view, in seconds."""
    portrait: Pixels
    moments: tuple[Moment, ...]
    """The best first."""

    @property
    def in_view(self) -> str:
        return f"{clock(self.spans[0][0])} to {clock(self.spans[-1][1])}"

    @property
    def eye_gap(self) -> int:
        """In pixels, in the best frame."""
        return round(face_size(self.moments[0].points))


class Video:
    """A local MP4, AVI, MOV or MKV file. Nothing of it is kept until its frames are searched.

    `deinterlace` None treats a face that shows combing, and leaves the others whole.
    """

    def __init__(
        self, path: str | Path, *, deinterlace: bool | None = None, progress: Progress = SILENT
    ) -> None:
        self.name, self.deinterlace = printable(path), deinterlace
        self._people: list[VideoPerson] | None = None
        with self._named():
            self._file = VideoFile(Path(path))
            self.sha256 = self._file.sha256(progress)
        self.notes = self._file.notes
        """What could not be read or listed."""

    @property
    def seconds(self) -> float:
        return self._file.seconds

    @property
    def frame_seconds(self) -> float:
        return self._file.frame_seconds

    def people(self, progress: Progress = SILENT) -> list[VideoPerson]:
        """The first call reads the whole video."""
        if self._people is None:
            with self._named(), one_blas_thread():
                self._people = self._track(progress)
        return self._people

    def best_frames(
        self, *people: int, count: int = BEST_FRAMES, progress: Progress = SILENT
    ) -> list[Tile]:
        """Give several numbers if one person is listed twice, or none if there is only one."""
        self.people(progress)
        moments = self.best_moments(*people, count=count)
        return side_by_side(lambda one: self.tile(self.still(one.seconds), one.points), moments)

    def best_moments(self, *people: int, count: int = BEST_FRAMES) -> list[Moment]:
        if not 1 <= count <= MOST_MOMENTS:
            raise InputError(f"ask for 1 to {MOST_MOMENTS} best frames; add others by their time")
        known = {one.number: one for one in self.people()}
        if not known:
            raise InputError(f"{self.name}: no face found")
        if (not people and len(known) > 1) or set(people) - set(known):
            there = counted(len(known), "person", "people")
            remedy = "choose one of the numbers that `sketchdesk video` lists"
            raise InputError(f"{self.name} shows {there}: {remedy}")
        moments = [moment for one in people or known for moment in known[one].moments]
        best = best_apart(moments, count)
        return [one for one in best if one.quality >= _LEAST_QUALITY * best[0].quality]

    def frame_at(self, seconds: float, face: int | None = None) -> Tile:
        """The face at that time. If there are several, `face` counts them from the left, from 1."""
        faces = self.faces(still := self.still(seconds))
        if len(faces) != 1 if face is None else not 1 <= face <= len(faces):
            remedy = "choose one by its number from the left" if faces else "choose another time"
            there = counted(len(faces), "face")
            raise InputError(f"{self.name} shows {there} at {clock(still.seconds)}: {remedy}")
        return self.tile(still, faces[(face or 1) - 1])

    def still(self, seconds: float) -> Still:
        with self._named():
            return self._file.still_at(seconds)

    def faces(self, still: Still) -> list[Points]:
        """From left to right."""
        return sorted((one.points for one in faces_in(still)), key=lambda points: points[0, 0])

    def tile(self, still: Still, points: Points | None) -> Tile:
        """The head at `points`, so that no bystander is kept; or else the whole frame."""
        pixels, edits = still.pixels, Edits()
        if points is not None:
            pixels, corner = around(pixels, points)
            edits = Edits(points=tuple((x, y) for x, y in (points - corner).round(2).tolist()))
        deinterlace = self.deinterlace
        if deinterlace is None:
            deinterlace = is_combed(cv2.cvtColor(pixels, cv2.COLOR_BGR2GRAY))
        png = cv2.imencode(".png", one_field(pixels) if deinterlace else pixels)[1].tobytes()
        tile = tile_from_bytes(png, f"{self.name} at {clock(still.seconds)}")
        frame = VideoFrame(self.sha256, still.seconds, deinterlace)
        return replace(tile, edits=edits, frame=frame)

    def save_faces(self, path: Path) -> None:
        """A sheet of everyone's best face with their number, for choosing without the window."""
        if not (people := self.people()):
            raise InputError(f"{self.name}: no face found")
        save_sheet([one.portrait for one in people], path)

    def _track(self, progress: Progress) -> list[VideoPerson]:
        tracker = Tracker()
        # The next frame is decoded while this one is looked at.
        with closing(self._file.stills(LOOK_SECONDS)) as stills, ThreadPoolExecutor(1) as reader:
            coming = reader.submit(next, stills, None)
            while still := coming.result():
                coming = reader.submit(next, stills, None)
                progress.report("Tracking faces", int(still.seconds), round(self.seconds))
                tracker.look(still)
        tracks = tracker.people()
        if tracker.dropped:
            self.notes.append(
                f"Only the {MOST_PEOPLE} clearest people are listed. "
                "For the others, choose a frame yourself or export a shorter part."
            )
        return [
            VideoPerson(number, tuple(one.spans), one.best.portrait, tuple(one.moments))
            for number, one in enumerate(tracks, 1)
        ]

    @contextmanager
    def _named(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}: {error}") from error


def open_images(
    images: Iterable[str | Path | Tile], progress: Progress = SILENT
) -> tuple[Tile, ...]:
    """Files as query images. A video that shows one person gives their best frames."""
    tiles: list[Tile] = []
    for image in images:
        if isinstance(image, Tile):
            tiles.append(image)
        elif is_video(image):
            tiles += Video(image, progress=progress).best_frames(progress=progress)
        else:
            tiles.append(open_tile(image))
    return tuple(tiles)
