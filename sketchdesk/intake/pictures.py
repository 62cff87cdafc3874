"""Read a source file and split it into the pictures that it holds."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from PIL import Image

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Booking
from sketchdesk.imaging.decoding import check_size, decode, page_numbers
from sketchdesk.intake.files.reading import opened
from sketchdesk.intake.files.signatures import is_nist
from sketchdesk.intake.nist.field_maps import FieldMap
from sketchdesk.intake.nist.transaction import nist_images

_UNSEEN_STRETCH = 0.02


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes
    """A complete image file; empty if `skip` is set."""
    part: str = ""
    """Where it lies in a file that holds several."""
    booking: Booking | None = None
    skip: str | None = None
    """Why it is not to be enrolled."""
    problems: tuple[str, ...] = ()
    """What could not be read of its booking."""


def read_file(path: Path) -> bytes:
    with opened(path) as (file, size):
        check_size(size)
        return file.read(size)


def split_pictures(data: bytes, nist_fields: FieldMap | None = None) -> Iterator[Picture]:
    """An ordinary image passes through unread: `decode` is what finds its faults."""
    if is_nist(data):
        for image in nist_images(data, nist_fields or {}):
            part, shape = f"record {image.record}", image.pixel_shape
            picture = Picture(image.data, part, image.booking, image.skip, image.problems)
            yield _redrawn(picture, 0, shape) if abs(shape - 1) > _UNSEEN_STRETCH else picture
        return
    pages = page_numbers(data)
    if len(pages) == 1:
        yield Picture(data)
    else:
        for number, page in enumerate(pages, 1):
            yield _redrawn(Picture(data, f"page {number}"), page)


def _redrawn(picture: Picture, page: int, pixel_shape: float = 1.0) -> Picture:
    """As a PNG file with square pixels."""
    try:
        image = Image.fromarray(decode(picture.data, page))
    except InputError as error:
        return replace(picture, data=b"", skip=str(error))
    size = round(image.width * max(1, 1 / pixel_shape)), round(image.height * max(1, pixel_shape))
    file = io.BytesIO()
    image.resize(size).save(file, "PNG", compress_level=3)
    return replace(picture, data=file.getvalue())
