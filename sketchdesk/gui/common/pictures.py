"""Arrays as Qt images, and a widget that shows one."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from sketchdesk.core.arrays import Pixels
from sketchdesk.gui.theme import colour


def to_image(pixels: Pixels | None) -> QImage:
    """Safe to call on a worker. None gives a null image."""
    if pixels is None:
        return QImage()
    pixels = np.ascontiguousarray(pixels)
    kind = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_RGB888
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind).copy()


def paint_picture(painter: QPainter, box: QRectF, image: QImage | None, missing: str = "") -> None:
    """Fit an image into a box, or show a placeholder that says `missing`."""
    painter.save()
    if image is None or image.isNull():
        painter.fillRect(box, colour("well"))
        painter.setPen(colour("muted"))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, missing)
    else:
        target = QRectF(box)
        target.setSize(QSizeF(image.size()).scaled(box.size(), Qt.AspectRatioMode.KeepAspectRatio))
        target.moveCenter(box.center())
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)  # it is slow, and needless
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(target, image)
    painter.restore()


class PictureView(QWidget):
    """An image that fills the room it is given, in a face's proportions."""

    def __init__(self, name: str, size: QSize | None = None) -> None:
        super().__init__()
        self.image: QImage | None = None
        self._missing, self._size = "", size or QSize(136, 160)
        self.setAccessibleName(name)
        self.setMinimumSize(self._size / 2)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_image(self, image: QImage | None, missing: str = "") -> None:
        self.image, self._missing = image, missing
        self.update()

    def sizeHint(self) -> QSize:
        return self._size

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_picture(painter, QRectF(self.rect()), self.image, self._missing)
