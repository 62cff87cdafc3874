"""Erasing a person for good, and the receipt."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QFormLayout, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from sketchdesk.core.gallery.people import Person
from sketchdesk.core.gallery.receipts import Erasure, Receipt
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.portrait import PhotoView
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.widgets import Notice, button, column, label, named, panel, row, set_role
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.gallery.wording import facts, full_name
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session

_WARNING = "This cannot be undone. Later imports of this person are held back."
_DOUBTFUL = "These may mean this person, or someone else. Tick each one to remove."
_OTHERWISE = (
    "Use it when a court or the law orders it. To take someone out of searches and be able to"
    " bring them back, use Remove instead."
)
_FORMATS = {".txt": "Text, to print or file", ".json": "JSON, to apply to a restored backup"}


class ExpungeDialog(Dialog):
    """With no `person`, it asks for the id: the gallery does not list those of undone imports."""

    def __init__(
        self, parent: QWidget, session: Session, history: History, person: str | None = None
    ) -> None:
        super().__init__(parent, session, "Expunge a person", "Expunge for good")
        self._history = history
        self._id, self._who = line_edit("Id to expunge"), label(role="muted", wrap=True)
        self._reason = line_edit("Reason", "Such as the court order's number")
        self._again = line_edit("Type the id to confirm")
        warning, form = Notice(closable=False), QFormLayout()
        for field in (self._id, self._reason, self._again):
            form.addRow(field.accessibleName(), field)
            field.textChanged.connect(self._check)
        form.insertRow(1, "", self._who)
        set_role(self.go, "danger")
        self.go.setDefault(False)
        self._portrait = PhotoView("The person to expunge", session)
        self._portrait.setFixedSize(136, 160)
        self._goes = named(
            QPlainTextEdit(readOnly=True, tabChangesFocus=True), "What will be erased"
        )
        self._mentions = named(QListWidget(), "Doubtful mentions")
        self._mentions.setWordWrap(True)
        self._erasure: Erasure | None = None
        self._question = panel(
            column(row(label(_DOUBTFUL), None, button("Tick all", self._tick_all)), self._mentions)
        )
        self._question.hide()
        self.fill(
            warning,
            label(_OTHERWISE, wrap=True),
            row(self._portrait, form, spacing=14),
            label("What will be erased", "heading"),
            self._goes,
            self._question,
        )
        warning.fail(_WARNING)
        self.resize(720, 660)
        self._id.textChanged.connect(self._look_up)
        if person is not None:
            self._id.setText(person)
            self._id.setReadOnly(True)
        (self._id if person is None else self._reason).setFocus()
        self._check()

    @Slot()
    def act(self) -> None:
        workspace, person, reason = self.session.workspace, self._person(), self._reason.text()
        doubtful = self._erasure.doubtful if self._erasure else ()
        chosen = [
            one
            for index, one in enumerate(doubtful)
            if self._mentions.item(index).checkState() == Qt.CheckState.Checked
        ]
        self.begin()
        self.notice.inform("Erasing…")
        self.session.jobs.start(
            self,
            lambda _: workspace.expungement.expunge(person, reason, chosen),
            self._erased,
            failed=self.fail,
            ended=self.session.refresh,
            lane=Lane.WRITE,
        )

    def _person(self) -> str:
        return self._id.text() if self._id.isReadOnly() else self._id.text().strip()

    @Slot()
    def _check(self) -> None:
        typed = self._again.text().strip()
        confirmed = typed and typed == self._id.text().strip()
        self.go.setEnabled(bool(confirmed and self._erasure and self._reason.text().strip()))

    @Slot()
    def _look_up(self) -> None:
        gallery, person = self.session.workspace.gallery, self._person()
        self.session.jobs.start(
            self, lambda _: gallery.person(person), self._describe, failed=self._unknown, key="who"
        )
        expungement = self.session.workspace.expungement
        self._show(None, "Working it out…")
        self.session.jobs.start(
            self,
            lambda _: expungement.preview(person),
            self._show,
            failed=lambda _: self._show(None, "Nothing is known under this id."),
            key="preview",
        )

    def _show(self, erasure: Erasure | None, otherwise: str = "") -> None:
        self._erasure = erasure
        self._goes.setPlainText("\n".join(erasure.in_words()) if erasure else otherwise)
        self._mentions.clear()
        for mention in erasure.doubtful if erasure else ():
            item = QListWidgetItem(mention.in_words(), self._mentions)
            item.setCheckState(Qt.CheckState.Unchecked)
        self._question.setVisible(self._mentions.count() > 0)
        self._check()

    @Slot()
    def _tick_all(self) -> None:
        for index in range(self._mentions.count()):
            self._mentions.item(index).setCheckState(Qt.CheckState.Checked)

    def _describe(self, person: Person) -> None:
        self._who.setText(f"{full_name(person)}\n{facts(person)} in searches")
        self._portrait.show_person(person)

    def _unknown(self, _: str) -> None:
        self._who.setText("Nobody in the gallery has this id now.")
        self._portrait.show_person(None)

    def _erased(self, receipt: Receipt) -> None:
        self._history.forget()
        self.accept()
        ReceiptDialog(self.parentWidget() or self, self.session, receipt).open()


class ReceiptDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, receipt: Receipt) -> None:
        super().__init__(parent, session, "Expunged", "Close")
        session.expunged.disconnect(self.forget)
        self._receipt = receipt
        words = QPlainTextEdit("\n".join(receipt.in_words()), readOnly=True, tabChangesFocus=True)
        words.setAccessibleName("Receipt")
        self.extra.addWidget(button("Save the receipt…", self._save))
        hint = "Save it now if it must name the person: the workspace's own copy does not."
        self.fill(label(hint, wrap=True), words)
        self.cancel.hide()
        self.resize(620, 400)

    @Slot()
    def _save(self) -> None:
        receipt, expungement = self._receipt, self.session.workspace.expungement
        save_file(
            self.session.jobs,
            self.notice,
            f"receipt {receipt.id}",
            _FORMATS,
            lambda path, _: expungement.save_receipts([receipt], path),
        )
