"""What the page's dialogs share: a heading, a place for errors, Cancel and one action."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QDialog, QWidget

from sketchdesk.gui.common.widgets import Notice, Part, button, column, label, row
from sketchdesk.gui.session import Session


class Dialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, title: str, action: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(title)
        self.session, self.working = session, False
        self.heading, self.notice = label(title, "title"), Notice(closable=False)
        self.cancel, self.go = button("Cancel", self.reject), button(action, self.act, "primary")
        self.extra = row()
        self._focused: QWidget | None = None
        self.go.setDefault(True)
        session.expunged.connect(self.reject)

    def fill(self, *parts: Part) -> None:
        buttons = row(self.extra, None, self.cancel, self.go)
        self.setLayout(column(self.heading, *parts, self.notice, buttons, margin=16, spacing=10))

    @Slot()
    def act(self) -> None:
        self.accept()

    def begin(self) -> None:
        """Stay open until `accept` or `fail`, so that the outcome has somewhere to go."""
        self.working = True
        self._focused = self.focusWidget()
        self.notice.clear()
        self.setEnabled(False)

    def fail(self, error: str) -> None:
        self.working = False
        self.setEnabled(True)
        if self._focused:
            self._focused.setFocus()
        self.notice.fail(error)

    @Slot()
    def reject(self) -> None:
        if not self.working:
            super().reject()
