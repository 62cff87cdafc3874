"""Choosing a reviewer from the workspace's list."""

from collections.abc import Callable

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.fields import combo_box
from sketchdesk.gui.common.widgets import button, row
from sketchdesk.gui.session import Session


class _NewReviewer(Form):
    def __init__(self, parent: QWidget, session: Session, name: str) -> None:
        hint = "Each person is on the list once. Use the name that should stand on reports."
        super().__init__(parent, session, "Add a reviewer", hint, "Add")
        self._name, self._another = QLineEdit(name), QCheckBox("This is another person")
        self.add("Name", self._name)
        self.fields.addRow("", self._another)
        self._another.hide()

    def change(self) -> Callable[[], str]:
        name, another = self._name.text(), self._another.isChecked()
        return lambda: self.session.workspace.reviews.reviewers.add(name, another=another)

    def fail(self, error: str) -> None:
        self._another.setVisible(bool(self._name.text().strip()))
        super().fail(error)


class ReviewerBox(QWidget):
    chosen = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._proposed = session, ""
        self._box = combo_box("Reviewer", 24)
        self._box.setPlaceholderText("Choose a name")
        self.setLayout(line := row(self._box, button("Add a reviewer…", self._add)))
        line.setStretch(0, 1)
        self.setFocusProxy(self._box)
        self._box.currentIndexChanged.connect(self.chosen)

    def name(self) -> str:
        """Empty until one is chosen."""
        return self._box.currentText()

    def offer(self, name: str = "") -> None:
        """Read the list, and choose this name. One that is not on it is proposed for adding."""
        reviewers = self._session.workspace.reviews.reviewers

        def show(names: list[str]) -> None:
            self._box.addItems(names)
            self._box.setCurrentIndex(self._box.findText(name))
            self._proposed = "" if name in names else name

        self._box.clear()
        self._session.jobs.start(self, lambda _: reviewers.all(), show, key="read")

    @Slot()
    def _add(self) -> None:
        dialog = _NewReviewer(self, self._session, self._proposed)
        dialog.saved.connect(self._take)
        dialog.open()

    @Slot(object)
    def _take(self, name: str) -> None:
        self.offer(name)
