"""A composite's log, step by step, with the very pictures that the witness saw."""

from PySide6.QtCore import QSize, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from sketchdesk.core.composites import CompositeLog
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.pictures import PictureView
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import row
from sketchdesk.gui.session import Session


class ReplayDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, key: int) -> None:
        super().__init__(parent, session, f"Replay of composite {key}", "Close")
        self._pictures: tuple[bytes, ...] = ()
        self.steps = TextTable("Steps", "Step", "Time", "Operator", "What happened")
        self.picture = PictureView("What the witness saw", QSize(720, 450))
        self.fill(both := row(self.steps, self.picture))
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        self.cancel.hide()
        self.resize(parent.window().size() * 0.92)
        self.steps.row_changed.connect(self._show_step)
        log = session.workspace.composites.log
        session.jobs.start(self, lambda _: log(key), self._show_log, failed=self.fail)

    def _show_log(self, log: CompositeLog) -> None:
        self._pictures = log.pictures
        rows = [
            (str(one.number + 1), f"{one.time.astimezone():%d %b %H:%M:%S}", one.user, one.text)
            for one in log.steps
        ]
        self.steps.set_rows(rows, current=0)
        self.steps.setFocus()

    @Slot()
    def _show_step(self) -> None:
        if (at := self.steps.current()) is not None:
            self.picture.show_image(QImage.fromData(self._pictures[at]))
