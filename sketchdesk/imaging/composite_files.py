"""A composite's picture file. Its EXIF says how to search it, in any workspace."""

import io
from base64 import b64decode, b64encode
from dataclasses import dataclass

import numpy as np
from PIL import ExifTags, Image

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Landmarks
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.imaging.decoding import decode

SIGNATURE = "SketchDesk composite"
MOST_BASELINE = 8
_NOTE = ExifTags.Base.ImageHistory


@dataclass(frozen=True)
class CompositeNote:
    size: tuple[int, int]
    """Of the picture. Once another program has cropped or scaled it, `points` no longer hold."""
    points: Landmarks
    unchosen: tuple[str, ...]
    """Regions that the witness had no say in."""
    baseline: tuple[tuple[str, Landmarks], ...]
    """Random faces of the same face model, each a JPEG in base 64 with its points. What they share
    with the composite says nothing about the person sought."""

    def baseline_faces(self) -> list[tuple[Pixels, Points]]:
        try:
            return [(decode(b64decode(face)), np.array(at)) for face, at in self.baseline]
        except ValueError as error:
            raise InputError("this composite's file is damaged: export it again") from error


def encode_picture(pixels: Pixels, kind: str = "JPEG", quality: int = 85, **more: object) -> bytes:
    Image.fromarray(pixels).save(file := io.BytesIO(), kind, quality=quality, **more)
    return file.getvalue()


def encode_composite(
    face: tuple[Pixels, Points],
    unchosen: tuple[str, ...],
    baseline: list[tuple[Pixels, Points]],
    kind: str,
) -> bytes:
    def listed(points: Points) -> Landmarks:
        return tuple(map(tuple, points.round(2).tolist()))

    pixels, points = face
    others = tuple((b64encode(encode_picture(one)).decode(), listed(at)) for one, at in baseline)
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = SIGNATURE
    size = pixels.shape[1], pixels.shape[0]
    exif[_NOTE] = to_json(CompositeNote(size, listed(points), unchosen, others))
    return encode_picture(pixels, kind, 95, exif=exif)


def composite_note(data: bytes) -> tuple[CompositeNote, bool] | None:
    """The note, and whether the picture still has its size. None for any other file."""
    if SIGNATURE.encode() not in data[: 2**17]:
        return None
    try:
        with Image.open(io.BytesIO(data)) as image:
            note = from_json(CompositeNote, image.getexif()[_NOTE])
            return (note, image.size == note.size) if len(note.baseline) <= MOST_BASELINE else None
    except (OSError, KeyError, TypeError, ValueError):
        return None
