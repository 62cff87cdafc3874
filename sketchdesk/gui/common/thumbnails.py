"""Gallery thumbnails, loaded when they are first drawn."""

from collections import OrderedDict
from collections.abc import Callable, Iterable

from PySide6.QtCore import QObject, QTimer, Signal, Slot
from PySide6.QtGui import QImage

from sketchdesk.core.arrays import Pixels
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.jobs import Jobs, Lane
from sketchdesk.imaging.decoding import decode
from sketchdesk.services.gallery.viewing import Gallery

_KEPT = 600
_BATCH = 120


def stored_thumbnail(gallery: Gallery, photo: int) -> Pixels | None:
    data = gallery.thumbnail(photo)
    return decode(data) if data else None


class Thumbnails(QObject):
    arrived = Signal()
    """Some that were asked for are now here: repaint."""

    def __init__(self, load: Callable[[int], Pixels | None], jobs: Jobs, parent: QObject) -> None:
        """A worker calls `load` with a photo's key."""
        super().__init__(parent)
        self._pixels_of, self._jobs = load, jobs
        self._images: OrderedDict[int, QImage] = OrderedDict()
        self._wanted: dict[int, None] = {}
        self._loading = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)

    def get(self, photo: int) -> QImage | None:
        """None while it loads; a null image if there is none."""
        if photo in self._images:
            self._images.move_to_end(photo)
            return self._images[photo]
        self._wanted[photo] = None
        self._soon.start()
        return None

    def read(self, photos: Iterable[int]) -> dict[int, QImage]:
        """For a worker that knows what will be drawn next. Hand the result to `add`."""
        return {key: to_image(self._pixels_of(key)) for key in photos}

    def forget(self) -> None:
        self._jobs.drop(self, "load")
        self._images.clear()
        self._loading = False
        self.arrived.emit()

    @Slot()
    def _load(self) -> None:
        if self._loading or not self._wanted:
            return
        # Only the latest wishes: a fast scroll has left the others behind.
        keys, self._wanted, self._loading = list(self._wanted)[-_BATCH:], {}, True
        self._jobs.start(
            self,
            lambda _: self.read(keys),
            self.add,
            lane=Lane.THUMBNAILS,
            key="load",
            ended=self._rest,
        )

    def _rest(self) -> None:
        self._loading = False

    def add(self, images: dict[int, QImage]) -> None:
        self._images.update(images)
        while len(self._images) > _KEPT:
            self._images.popitem(last=False)
        self._wanted = {key: None for key in self._wanted if key not in self._images}
        self._soon.start()
        self.arrived.emit()
