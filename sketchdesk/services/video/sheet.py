"""One picture of numbered faces."""

from pathlib import Path

import cv2
import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.files import FileKind, head_of, replacing

_SHEET_MARK = "SketchDesk video faces"
_SHEET = FileKind("video faces", lambda path: _SHEET_MARK.encode() in head_of(path))


def save_sheet(portraits: list[Pixels], path: Path) -> None:
    faces = [one.copy() for one in portraits]
    for number, face in enumerate(faces, 1):
        cv2.rectangle(face, (0, 0), (12 * len(str(number)) + 8, 22), (0, 0, 0), cv2.FILLED)
        cv2.putText(face, str(number), (4, 17), cv2.FONT_HERSHEY_SIMPLEX, 0.55, (255, 255, 255))
    across = min(len(faces), 10)
    faces += [np.zeros_like(faces[0])] * (-len(faces) % across)
    sheet = np.vstack([np.hstack(faces[at : at + across]) for at in range(0, len(faces), across)])
    (notes := PngInfo()).add_text("Software", _SHEET_MARK)
    _SHEET.check_place(path)
    with replacing(path) as file:
        Image.fromarray(sheet).save(file, "PNG", pnginfo=notes)
