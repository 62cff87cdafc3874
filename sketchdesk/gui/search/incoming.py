"""Query images from files, drops and the clipboard. Each is read on a worker."""

from collections.abc import Callable, Sequence
from io import BytesIO
from pathlib import Path
from typing import TypeAlias

from PIL import Image
from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage

from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import MOST_TILES, Tile
from sketchdesk.gui.common.choosers import dropped_paths
from sketchdesk.gui.search.state import TOO_MANY
from sketchdesk.services.faces.probes import open_tile, tile_from_bytes

Source: TypeAlias = Callable[[], list[Tile]]


def from_files(paths: Sequence[Path]) -> Source:
    def read() -> list[Tile]:
        if len(paths) > MOST_TILES:
            raise InputError(f"{TOO_MANY}. To enrol photos, drop them on the Gallery page")
        return [open_tile(path) for path in paths]

    return read


def offers_images(mime: QMimeData) -> bool:
    return bool(dropped_paths(mime)) or mime.hasImage()


def from_picture(mime: QMimeData) -> Source:
    image = QImage(mime.imageData()) if mime.hasImage() else QImage()
    image.convertTo(QImage.Format.Format_RGBA8888)
    size, pixels = (image.width(), image.height()), bytes(image.constBits() or b"")

    def encode() -> list[Tile]:
        if not pixels:
            raise InputError("there is no image to paste: copy a picture or a file first")
        Image.frombytes("RGBA", size, pixels).save(png := BytesIO(), "PNG", compress_level=1)
        return [tile_from_bytes(png.getvalue(), "pasted image.png")]

    return encode
