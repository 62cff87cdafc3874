"""The offer of a face-recognition network, for the pages where one would help."""

from PySide6.QtCore import Slot

from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.session import Session

_OFFER = (
    "A free face-recognition network (dlib or SFace) finds more people, above all from a photo."
)


class NetworkOffer(Notice):
    """It stays hidden once a network is added, or once the user has closed it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._wanted, self._closed = session, False, False
        self._showing = False
        session.gallery_changed.connect(self._read)

    def offer(self, wanted: bool = True) -> None:
        if wanted != self._wanted:
            self._wanted = wanted
            self._read()

    @Slot()
    def _read(self) -> None:
        if self._wanted:
            models = self._session.workspace.models
            self._session.jobs.start(self, lambda _: not models.all(), self._take, key="offer")
        else:
            self._take(False)

    def _take(self, lacking: bool) -> None:
        self._closed |= self._showing and not self.text()
        self._showing = lacking and self._wanted and not self._closed
        self.inform(_OFFER if self._showing else "", "Add a network…", self._open)

    def _open(self) -> None:
        self._session.page_wanted.emit("evaluate")
        self._session.models_wanted.emit()
