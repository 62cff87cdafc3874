"""A composite's picture file. Its EXIF says how to search it, in any workspace."""

import io
from base64 import b64decode, b64encode
from dataclasses import dataclass, replace

from PIL import ExifTags, Image

from sketchdesk.core.arrays import Pixels, Points
from sketchdesk.core.edits import Edits
from sketchdesk.core.gallery.people import Landmarks
from sketchdesk.core.serialisation import from_json, to_json

SIGNATURE = "SketchDesk composite"
_MOST_BASELINE, _HEAD_BYTES = 8, 2**17
_MOST_BASELINE_BYTES = 52_000
"""A JPEG holds 65,533 bytes of EXIF."""
_NOTE = ExifTags.Base.ImageHistory


@dataclass(frozen=True)
class CompositeNote:
    size: tuple[int, int]
    points: Landmarks | None
    """None once another program has cropped or scaled the picture."""
    unchosen: tuple[str, ...]
    """Regions that the witness had no say in."""
    baseline: tuple[tuple[str, Landmarks], ...]
    """Random faces of the same face model, each a JPEG in base 64 with its points. What they share
    with the composite says nothing about the person sought."""

    def edits(self) -> Edits:
        return Edits(self.points, covered=self.unchosen)

    def faces(self, edits: Edits) -> list[tuple[bytes, Edits]]:
        """The baseline's files, each with the same parts left out as the composite has."""
        shared = Edits(None, None, 0, edits.mirrored, edits.covered, edits.brush, edits.uncovered)
        return [(b64decode(face), replace(shared, points=at)) for face, at in self.baseline]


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
    for quality in (85, 70, 40):  # pencil strokes take more room
        others = tuple(
            (b64encode(encode_picture(one, quality=quality)).decode(), listed(at))
            for one, at in baseline
        )
        if sum(len(text) for text, _ in others) < _MOST_BASELINE_BYTES:
            break
    exif = Image.Exif()
    exif[ExifTags.Base.Software] = SIGNATURE
    size = pixels.shape[1], pixels.shape[0]
    exif[_NOTE] = to_json(CompositeNote(size, listed(points), unchosen, others))
    return encode_picture(pixels, kind, 95, exif=exif)


def composite_note(data: bytes) -> CompositeNote | None:
    """None for any other file, and for one whose note is damaged."""
    if SIGNATURE.encode() not in data[:_HEAD_BYTES]:
        return None
    try:
        with Image.open(io.BytesIO(data), formats=("JPEG", "PNG")) as image:
            note = from_json(CompositeNote, image.getexif()[_NOTE])
        files = [data for data, _ in note.faces(Edits())]
    except (OSError, KeyError, TypeError, ValueError, Image.DecompressionBombError):
        return None
    if len(files) > _MOST_BASELINE or any(SIGNATURE.encode() in one for one in files):
        return None
    return note if image.size == note.size else replace(note, points=None)
