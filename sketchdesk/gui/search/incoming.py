"""Query images from files, drops and the clipboard. Each is read on a worker."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeAlias

from PySide6.QtCore import QBuffer, QMimeData
from PySide6.QtGui import QImage, QImageWriter

from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import MOST_TILES, Tile
from sketchdesk.gui.common.choosers import dropped_paths
from sketchdesk.services.probes import open_tile, tile_from_bytes

Source: TypeAlias = Callable[[], list[Tile]]
TOO_MANY = f"a query takes at most {MOST_TILES} images"


def from_files(paths: Sequence[Path]) -> Source:
    def read() -> list[Tile]:
        if len(paths) > MOST_TILES:
            raise InputError(f"{TOO_MANY}. To enrol photos, drop them on the Gallery page")
        return [open_tile(path) for path in paths]

    return read


def offers_images(mime: QMimeData) -> bool:
    return bool(dropped_paths(mime)) or mime.hasImage()


def from_mime(mime: QMimeData) -> Source:
    """A file is preferred to its picture: it is the untouched original."""
    if paths := dropped_paths(mime):
        return from_files(paths)
    image = QImage(mime.imageData()) if mime.hasImage() else QImage()

    def encode() -> list[Tile]:
        buffer = QBuffer()
        if not QImageWriter(buffer, b"png").write(image):
            raise InputError("there is no image to paste: copy a picture or a file first")
        return [tile_from_bytes(bytes(buffer.data().data()), "pasted image.png")]

    return encode
