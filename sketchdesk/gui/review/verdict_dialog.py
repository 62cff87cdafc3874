"""Confirming a verdict."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QCheckBox, QDialog, QFormLayout, QLineEdit, QPlainTextEdit, QWidget

from sketchdesk.core.cases.reviews import Outcome, mostly_unseen
from sketchdesk.gui.common.widgets import Notice, button, column, label, named, row
from sketchdesk.gui.review.state import ReviewState

_MOST_NAMED = 8


class VerdictDialog(QDialog):
    """It is shown without a workspace too."""

    def __init__(self, parent: QWidget, state: ReviewState, reviewer: str, reasons: str) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        flagged = [one.title for one in state.marked("flagged")]
        self.outcome: Outcome = "lead" if flagged else "no viable candidate"
        self.setWindowTitle(title := f"Verdict: {self.outcome}")
        self.reviewer = named(QLineEdit(reviewer, readOnly=bool(reviewer)), "Reviewer")
        self.reasons = named(QPlainTextEdit(reasons, tabChangesFocus=True), "Reasons")
        seen, total = len(state.seen), state.loaded.total
        fields = QFormLayout()
        fields.addRow("Reviewer", self.reviewer)
        if flagged:
            rest = [f"and {len(flagged) - _MOST_NAMED} more"] * (len(flagged) > _MOST_NAMED)
            fields.addRow("Flagged", label("\n".join(flagged[:_MOST_NAMED] + rest), wrap=True))
        fields.addRow("Looked at", label(f"{seen:,} of {total:,} candidates"))
        fields.addRow("Reasons", self.reasons)
        question, self._anyway = (
            Notice(closable=False),
            QCheckBox("Yes, give the verdict without looking at them"),
        )
        self._go = button("Record verdict", self.accept, "primary")
        self._go.setDefault(True)
        hint = "A verdict is final. It keeps your marks and comments, and how many you looked at."
        buttons = row(None, button("Cancel", self.reject), self._go)
        parts = (
            label(title, "title"),
            label(hint, "muted", wrap=True),
            fields,
            question,
            self._anyway,
        )
        self.setLayout(column(*parts, buttons, margin=16, spacing=10))
        self.setMinimumWidth(500)
        if mostly_unseen(seen, total):
            question.warn(
                f"You have not looked at {total - seen:,} candidates. "
                "The right person is often far down the list. Are you sure?"
            )
        else:
            self._anyway.hide()
        (self.reasons if reviewer else self.reviewer).setFocus()
        self._anyway.toggled.connect(self._allow)
        self.reviewer.textChanged.connect(self._allow)
        self._allow()

    @Slot()
    def _allow(self) -> None:
        is_sure = self._anyway.isHidden() or self._anyway.isChecked()
        self._go.setEnabled(is_sure and bool(self.reviewer.text().strip()))
