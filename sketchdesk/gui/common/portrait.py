"""One gallery photo, large."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from sketchdesk.core.gallery.people import Person
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.pictures import PictureView, to_image
from sketchdesk.gui.session import Session


class PhotoView(PictureView):
    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name, QSize(272, 320))
        self._session = session
        self._photo: int | None = None

    def show_person(self, person: Person | None) -> None:
        self.show_photo(person.photos[-1].key if person and person.photos else None)

    def show_photo(self, photo: int | None) -> None:
        if photo == self._photo:
            return
        self._photo, session = photo, self._session
        session.jobs.drop(self, "photo")
        self.show_image(None)
        if photo is not None:

            def read(_: Progress) -> QImage:
                image = to_image(session.workspace.gallery.aligned(photo, 3))
                return session.thumbnails.read([photo])[photo] if image.isNull() else image

            session.jobs.start(self, read, self._take, key="photo")

    def _take(self, image: QImage) -> None:
        self.show_image(image, "The photo is gone")
