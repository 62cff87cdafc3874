"""Pictures for the report and the bundle."""

import base64
import hashlib
import io

from PIL import Image

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.errors import InputError
from sketchdesk.imaging.decoding import decode

_LONG_SIDE = 640


def encode(pixels: Pixels, kind: str) -> bytes:
    return _saved(Image.fromarray(pixels), kind)


def _saved(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=90)
    return buffer.getvalue()


def preview(original: bytes | None) -> Pixels | None:
    """None where the original is gone or no longer readable: the rest of a report still prints."""
    try:
        return decode(original) if original else None
    except InputError:
        return None


class Album:
    """The PDF's pictures by file name, each stored once however often it is shown."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}

    def add(self, pixels: Pixels | None) -> str | None:
        if pixels is None:
            return None
        image = Image.fromarray(pixels)
        image.thumbnail((_LONG_SIDE, _LONG_SIDE))
        jpeg = _saved(image, "JPEG")
        name = f"{hashlib.sha256(jpeg).hexdigest()}.svg"
        # Typst takes only text from memory. Wrapping the JPEG keeps faces out of temporary files.
        size = f'width="{image.width}" height="{image.height}"'
        self.files[name] = (
            f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} '
            f'href="data:image/jpeg;base64,{base64.b64encode(jpeg).decode()}"/></svg>'
        ).encode()
        return name
