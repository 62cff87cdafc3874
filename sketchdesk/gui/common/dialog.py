"""What all dialogs share: a heading, a place for errors, Cancel and one action."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QDialog, QFormLayout, QWidget

from sketchdesk.gui.common.widgets import Notice, Part, button, column, label, named, row
from sketchdesk.gui.jobs import Lane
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
        session.expunged.connect(self.forget)

    def fill(self, *parts: Part) -> None:
        buttons = row(self.extra, None, self.cancel, self.go)
        self.setLayout(column(self.heading, *parts, self.notice, buttons, margin=16, spacing=10))

    @Slot()
    def act(self) -> None:
        self.accept()

    @Slot()
    def forget(self) -> None:
        """A slot of its own: PySide keeps a connection to `reject` after the dialog is deleted."""
        self.reject()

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
        # Qt's least height leaves out wrapped lines, and would squash the fields.
        self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))

    @Slot()
    def reject(self) -> None:
        if not self.working:
            super().reject()


class Form(Dialog):
    """Named fields for one write. It stays open with the reason if that fails."""

    saved = Signal(object)
    """What the write returned."""

    def __init__(self, parent: QWidget, session: Session, title: str, hint: str, verb: str) -> None:
        super().__init__(parent, session, title, verb)
        self.fields = QFormLayout()
        self.fill(label(hint, "muted", wrap=True), self.fields)
        self.setMinimumWidth(480)

    def add(self, name: str, field: QWidget) -> None:
        self.fields.addRow(name, named(field, name))
        if self.fields.rowCount() == 1:
            field.setFocus()
        self.setTabOrder(field, self.go)
        self.setTabOrder(self.go, self.cancel)

    def change(self) -> Callable[[], object]:
        """Reads the fields, and returns the work for another thread."""
        raise NotImplementedError

    @Slot()
    def act(self) -> None:
        write = self.change()
        self.begin()
        self.session.jobs.start(
            self, lambda _: write(), self._finish, failed=self.fail, lane=Lane.WRITE
        )

    def _finish(self, result: object) -> None:
        self.accept()
        self.saved.emit(result)
