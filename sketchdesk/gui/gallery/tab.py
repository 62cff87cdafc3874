"""What the page's tabs share."""

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from sketchdesk.gui.session import Session


class Tab(QWidget):
    """Reads the gallery again when it changes, but only while it is in sight."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.workspace = session, session.workspace
        session.gallery_changed.connect(self.reload_if_shown)

    def reload(self) -> None:
        raise NotImplementedError

    @Slot()
    def reload_if_shown(self) -> None:
        if self.isVisible():
            self.reload()

    def showEvent(self, event: QShowEvent) -> None:
        self.reload()
