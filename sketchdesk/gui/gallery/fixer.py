"""The face editor, on a photo of the gallery."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from sketchdesk.core.gallery.people import Photo
from sketchdesk.gui.common.widgets import Notice, column
from sketchdesk.gui.editor.face_editor import FaceEditor
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.session import Session


class Fixer(QWidget):
    def __init__(self, session: Session, history: History) -> None:
        super().__init__()
        self._session, self._history = session, history
        self._photo: Photo | None = None
        self._editor, self._notice = FaceEditor(session, for_query=False), Notice(closable=False)
        self.setLayout(column(self._notice, self._editor))

    def show_photo(self, photo: Photo | None) -> None:
        """Points that are being placed on the same photo stay."""
        if photo == self._photo:
            return
        self._photo, jobs = photo, self._session.jobs
        self._notice.clear()
        self._editor.clear()
        jobs.drop(self, "tile")
        if photo:
            read = self._session.workspace.gallery.tile
            jobs.start(
                self,
                lambda _: read(photo.key),
                self._editor.load,
                failed=self._notice.fail,
                key="tile",
            )

    def save(
        self, *, failed: Callable[[str], object], done: Callable[[], object] | None = None
    ) -> None:
        photo, points = self._photo, self._editor.points()
        if photo is None or points is None:
            failed("place the points on the eyes and the mouth first")
            return
        editing = self._session.workspace.editing
        self._history.edit(lambda: editing.set_face(photo.key, points), done=done, failed=failed)
