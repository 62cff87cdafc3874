"""A frame of a video, with a box on each face."""

import numpy as np
from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen

from sketchdesk.core.arrays import Points
from sketchdesk.gui.common.pictures import PictureView
from sketchdesk.gui.theme import colour
from sketchdesk.imaging.alignment import face_size


class VideoScreen(PictureView):
    face_clicked = Signal()

    def __init__(self) -> None:
        super().__init__("Video frame", QSize(640, 360))
        self.faces: list[Points] = []
        self.marked = 0

    def _boxes(self) -> list[QRectF]:
        if not self.image:
            return []
        scale = min(self.width() / self.image.width(), self.height() / self.image.height())
        corner = (
            np.array(self.size().toTuple()) - scale * np.array(self.image.size().toTuple())
        ) / 2
        boxes = []
        for points in self.faces:
            (x, y), reach = (
                corner + scale * points.mean(axis=0),
                max(1.5 * scale * face_size(points), 10),
            )
            boxes.append(QRectF(x - reach, y - reach, 2 * reach, 2 * reach))
        return boxes

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            for place, box in enumerate(self._boxes()):
                marked = place == self.marked
                painter.setPen(QPen(colour("accent"), 3) if marked else QPen(Qt.GlobalColor.white))
                painter.drawRect(box)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for place, box in enumerate(self._boxes()):
            if box.contains(event.position()):
                self.marked = place
                self.update()
                self.face_clicked.emit()
                return
