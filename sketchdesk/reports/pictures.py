"""Pictures as the bytes of a file."""

import io

from PIL import Image

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.errors import InputError
from sketchdesk.imaging.decoding import decode


def png(pixels: Pixels) -> bytes:
    return saved(Image.fromarray(pixels), "PNG")


def saved(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=90)
    return buffer.getvalue()


def decoded(original: bytes | None) -> Pixels | None:
    """None where the original is gone or no longer readable: the rest of a report still prints."""
    try:
        return decode(original) if original else None
    except InputError:
        return None
