"""Read frames from a local video file, one at a time."""

import hashlib
import os
import threading
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, cast

import cv2
import numpy as np

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.errors import InputError
from sketchdesk.core.progress import Progress
from sketchdesk.core.words import clock
from sketchdesk.intake.files.reading import opened

SUFFIXES = (".mp4", ".avi", ".mov", ".mkv", ".m4v", ".webm", ".3gp")
RECORDER_SUFFIXES = (
    ".dav", ".264", ".h264", ".265", ".h265", ".g64", ".g64x", ".sec", ".cva", ".irf", ".ts",
    ".mts", ".mpg", ".mpeg", ".asf", ".wmv", ".flv",
)  # fmt: skip
"""Not read, but known for videos, so that the user is told what to do."""
MOST_HOURS, MOST_MEGAPIXELS = 2, 13

_REMEDY = (
    "Open it in the recorder's own player and export it as MP4 (H.264), "
    "or save a still picture of the face"
)
_TOO_LONG = f"the video is over {MOST_HOURS} hours long: export only the part that shows the person"
_MOST_BAD_PACKETS = 500
"""In a row. The end of the file looks the same, and costs nothing to ask for again."""
_FFMPEG_OPTIONS = {
    "OPENCV_FFMPEG_CAPTURE_OPTIONS": "format_whitelist;mov,avi,matroska|protocol_whitelist;none",
    "OPENCV_FFMPEG_LOGLEVEL": "-8",
}
_OPENING = threading.Lock()
_MOV_BOXES = (b"ftyp", b"moov", b"mdat", b"wide", b"free", b"skip")


def is_video(path: str | Path) -> bool:
    return Path(path).suffix.lower() in SUFFIXES + RECORDER_SUFFIXES


@dataclass(frozen=True, eq=False)
class Still:
    seconds: float
    pixels: Pixels
    """BGR, upright, with square pixels."""


class VideoFile:
    """It holds no file open between calls, and several threads may use it."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._stamp: tuple[int, int] | None = None
        self.notes: list[str] = []
        """What `stills` could not read."""
        with self._capture() as capture:
            rate = capture.get(cv2.CAP_PROP_FPS)
            self.frame_seconds = 1 / rate if rate > 0 else 0.04
            self.seconds = max(capture.get(cv2.CAP_PROP_FRAME_COUNT), 0) * self.frame_seconds
            size = capture.get(cv2.CAP_PROP_FRAME_WIDTH) * capture.get(cv2.CAP_PROP_FRAME_HEIGHT)
            if self.seconds > MOST_HOURS * 3600:
                raise InputError(_TOO_LONG)
            if size > MOST_MEGAPIXELS * 1e6:
                raise InputError(
                    f"the video's frames are over {MOST_MEGAPIXELS} megapixels: export it smaller"
                )
            if next(self._times(capture), None) is None:
                raise InputError(f"no frame of this video can be read. {_REMEDY}")

    def sha256(self, progress: Progress) -> str:
        digest = hashlib.sha256()
        with self._file() as (file, size):
            while block := file.read(2**22):
                digest.update(block)
                progress.report("Reading the video", file.tell() >> 20, size >> 20)
        return digest.hexdigest()

    def stills(self, every: float) -> Generator[Still, None, None]:
        """From start to end, `every` so many seconds. Afterwards `seconds` is what was read."""
        due = last = 0.0
        with self._capture(skim=every >= 4 * self.frame_seconds) as capture:
            for last in self._times(capture):
                if last > MOST_HOURS * 3600:
                    raise InputError(_TOO_LONG)
                if last >= due - self.frame_seconds / 2:
                    due = last + every
                    yield _still(capture, last)
        if (end := last + self.frame_seconds) < 0.95 * self.seconds - 1:
            self.notes.append(
                f"The video ends at {clock(end)}, but should last {clock(self.seconds)}. "
                "It may be damaged or cut short: copy or export it again."
            )
        self.seconds = end

    def still_at(self, seconds: float) -> Still:
        """The first frame at or after that time."""
        wanted = seconds - min(self.frame_seconds / 2, 0.005)
        # OpenCV seeks by the mean frame rate, and overshoots where the rate varies.
        for margin in (0.3, 3, 30, 300, np.inf) if 0 <= seconds < np.inf else ():
            with self._capture() as capture:
                if sought := seconds > margin:
                    capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * (seconds - margin))
                for count, time in enumerate(self._times(capture)):
                    if time >= wanted and (count or not sought):
                        return _still(capture, time)
                    if time >= wanted:
                        break
                    sought = False
                if not sought:
                    break
        raise InputError(f"the video has no frame at {seconds:g} s: it lasts {clock(self.seconds)}")

    def _times(self, capture: cv2.VideoCapture) -> Iterator[float]:
        """Decodes each frame in turn, and gives its time."""
        bad, last = 0, None
        while bad < _MOST_BAD_PACKETS:
            if not capture.grab():
                bad += 1
                continue
            time = max(capture.get(cv2.CAP_PROP_POS_MSEC) / 1000, 0)
            # An AVI gives its last frames no time.
            last = time if last is None or time > last else last + self.frame_seconds
            if bad and not self.notes:
                self.notes.append(f"Damaged frames were skipped, the first before {clock(last)}.")
            bad = 0
            yield round(last, 3)

    @contextmanager
    def _file(self) -> Iterator[tuple[IO[bytes], int]]:
        with opened(self._path) as (file, size):
            stamp = size, os.fstat(file.fileno()).st_mtime_ns
            if self._stamp not in (None, stamp):  # or its hash would be another file's
                raise InputError("the video file has changed: open it again")
            self._stamp = stamp
            yield file, size

    @contextmanager
    def _capture(self, *, skim: bool = False) -> Iterator[cv2.VideoCapture]:
        """`skim` leaves out frames that no other depends on: 40% less work on usual H.264."""
        with self._file() as (file, _):
            start = file.read(12)
            is_avi = start[8:] == b"AVI "
            if not (start[4:8] in _MOV_BOXES or is_avi or start[:4] == b"\x1aE\xdf\xa3"):
                what = "is not an MP4, AVI, MOV or MKV video" if start else "is empty"
                raise InputError(f"the file {what}. {_REMEDY}")
            file.seek(0)
            capture = _open(file, skim=skim and not is_avi)  # an AVI has no times, only an order
            try:
                if not capture.isOpened():
                    raise InputError(
                        "the video is damaged, incomplete, or in a recorder's own coding. "
                        f"Copy it again. If that fails: {_REMEDY[0].lower()}{_REMEDY[1:]}"
                    )
                yield capture
            finally:
                capture.release()


def _open(file: IO[bytes], *, skim: bool) -> cv2.VideoCapture:
    """FFmpeg gets the bytes and no name, and may open nothing, so a playlist leads nowhere.

    OpenCV takes these options only from the environment, which a calling program gets back.
    """
    with _OPENING:
        theirs = {name: os.environ[name] for name in _FFMPEG_OPTIONS if name in os.environ}
        os.environ.update(_FFMPEG_OPTIONS)
        os.environ["OPENCV_FFMPEG_CAPTURE_OPTIONS"] += "|avdiscard;nonref" * skim
        cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
        try:
            return cv2.VideoCapture(cast(cv2.IStreamReader, file), cv2.CAP_FFMPEG, [])
        finally:
            for name in _FFMPEG_OPTIONS:
                del os.environ[name]
            os.environ.update(theirs)


def _still(capture: cv2.VideoCapture, seconds: float) -> Still:
    is_read, pixels = capture.retrieve()
    if not is_read:
        raise InputError(f"the frame at {clock(seconds)} cannot be read. {_REMEDY}")
    shape = capture.get(cv2.CAP_PROP_SAR_NUM) / max(capture.get(cv2.CAP_PROP_SAR_DEN), 1)
    if shape != 1 and 0.25 <= shape <= 4:  # only along the rows, which keeps the fields apart
        is_turned = capture.get(cv2.CAP_PROP_ORIENTATION_META) % 180
        pixels = cv2.resize(pixels, None, None, *((1, shape) if is_turned else (shape, 1)))
    return Still(seconds, pixels)
