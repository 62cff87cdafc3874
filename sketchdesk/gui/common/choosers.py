"""Asking for files, and reading what is dropped."""

from collections.abc import Mapping
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QFileDialog, QWidget

PHOTO_MIME = "application/x-sketchdesk-photo"
"""A dragged gallery photo: its key, as ASCII digits."""
IMAGES = (
    "Images and scans (*.jpg *.jpeg *.png *.tif *.tiff *.bmp *.gif *.webp *.pgm *.jp2 *.heic "
    "*.pdf *.an2 *.eft);;All files (*)"
)
_LAST_FOLDER = "last_folder"
"""Kept on the window and not in the settings, because a folder's name may name a person."""


def choose_files(parent: QWidget, title: str, kinds: str = IMAGES) -> list[Path]:
    return [Path(name) for name in QFileDialog.getOpenFileNames(parent, title, filter=kinds)[0]]


def choose_file(parent: QWidget, title: str, kinds: str = IMAGES) -> Path | None:
    name = QFileDialog.getOpenFileName(parent, title, filter=kinds)[0]
    return Path(name) if name else None


def choose_folder(parent: QWidget, title: str) -> Path | None:
    name = QFileDialog.getExistingDirectory(parent, title)
    return Path(name) if name else None


def choose_destination(
    parent: QWidget, title: str, name: str, formats: Mapping[str, str]
) -> Path | None:
    """`formats` maps suffixes to titles. A name typed without one gets the chosen format's."""
    suffixes = {f"{text} (*{suffix})": suffix for suffix, text in formats.items()}
    safe = "".join(sign if sign.isalnum() or sign in " -_" else "-" for sign in name)
    window = parent
    while above := window.parentWidget():
        window = above
    offered = str(Path(window.property(_LAST_FOLDER) or "", safe))
    typed, chosen = QFileDialog.getSaveFileName(parent, title, offered, ";;".join(suffixes))
    if typed:
        window.setProperty(_LAST_FOLDER, str(Path(typed).parent))
    if not typed or Path(typed).suffix.lower() in formats:
        return Path(typed) if typed else None
    # The dialog did not ask about replacing the file with the suffix, so none is replaced.
    suffix = suffixes.get(chosen) or next(iter(formats))
    path, number = Path(typed + suffix), 1
    while path.exists():
        number += 1
        path = Path(f"{typed} ({number}){suffix}")
    return path


def dropped_photo(mime: QMimeData) -> int:
    return int(bytes(mime.data(PHOTO_MIME).data()))


def dropped_paths(mime: QMimeData) -> list[Path]:
    """Local files only: a link is never fetched."""
    return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]


def accept_files(event: QDropEvent) -> list[Path]:
    """Always as a copy: after a move, the file manager would delete the user's files."""
    paths = dropped_paths(event.mimeData())
    event.setDropAction(Qt.DropAction.CopyAction)
    event.setAccepted(bool(paths))
    return paths
