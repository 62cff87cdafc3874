"""Erasing a person for good, and the receipt."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QFormLayout, QPlainTextEdit, QWidget

from sketchdesk.core.people import Person
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.portrait import Portrait
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.widgets import Notice, button, label, row, set_role
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.gallery.wording import facts, full_name
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.admin.expungement import Receipt

_WARNING = (
    "This cannot be undone. It erases this person's photos, templates and details from the whole"
    " workspace, old searches and the audit log's text included, and holds them back from later"
    " imports."
)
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
        self._portrait = Portrait("The person to expunge", session)
        self._portrait.setFixedSize(136, 160)
        self.fill(warning, label(_OTHERWISE, wrap=True), row(self._portrait, form, spacing=14))
        warning.fail(_WARNING)
        self.setMinimumWidth(680)
        self._id.textChanged.connect(self._look_up)
        if person is not None:
            self._id.setText(person)
            self._id.setReadOnly(True)
        (self._id if person is None else self._reason).setFocus()
        self._check()

    @Slot()
    def act(self) -> None:
        workspace, person, reason = self.session.workspace, self._person(), self._reason.text()
        self.begin()
        self.notice.inform("Erasing…")
        self.session.jobs.start(
            self,
            lambda _: workspace.expunge(person, reason),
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
        self.go.setEnabled(bool(confirmed and self._reason.text().strip()))

    @Slot()
    def _look_up(self) -> None:
        gallery, person = self.session.workspace.gallery, self._person()
        self.session.jobs.start(
            self, lambda _: gallery.person(person), self._describe, failed=self._unknown, key="who"
        )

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
        words = QPlainTextEdit("\n\n".join(receipt.in_words()), readOnly=True, tabChangesFocus=True)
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
