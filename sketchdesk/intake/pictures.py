"""Read a source file and split it into the pictures that it holds."""

import io
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from PIL import Image

from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Booking
from sketchdesk.imaging.decoding import check_size, decode, page_numbers
from sketchdesk.intake.files.reading import opened
from sketchdesk.intake.nist.transaction import NIST_FIELDS, is_nist, nist_images


@dataclass(frozen=True, slots=True)
class Picture:
    data: bytes
    """A complete image file; empty if `skip` is set."""
    part: str = ""
    """Where it lies in a file that holds several."""
    booking: Booking | None = None
    skip: str | None = None
    """Why it is not to be enrolled."""


def read_file(path: Path) -> bytes:
    with opened(path) as (file, size):
        check_size(size)
        return file.read()


def split_pictures(data: bytes, nist_fields: Mapping[str, int] = NIST_FIELDS) -> Iterator[Picture]:
    """An ordinary image passes through unread: `decode` is what finds its faults."""
    if is_nist(data):
        for image in nist_images(data, nist_fields):
            yield Picture(image.data, f"record {image.record}", image.booking, image.skip)
        return
    pages = page_numbers(data)
    if len(pages) == 1:
        yield Picture(data)
    else:
        for number, page in enumerate(pages, 1):
            yield _page(data, page, f"page {number}")


def _page(data: bytes, page: int, part: str) -> Picture:
    try:
        pixels = decode(data, page)
    except InputError as error:
        return Picture(b"", part, skip=str(error))
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, "PNG", compress_level=3)
    return Picture(file.getvalue(), part)
