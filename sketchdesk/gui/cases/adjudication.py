"""A third person settles the leads on which the reviewers disagree."""

from collections.abc import Callable, Sequence

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QPlainTextEdit, QScrollArea, QWidget

from sketchdesk.core.cases.reviews import Lead
from sketchdesk.core.errors import InputError
from sketchdesk.gui.cases.parts import FACE, fixed_picture
from sketchdesk.gui.cases.reviewers import ReviewerBox
from sketchdesk.gui.cases.verdicts import lead_name
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.widgets import column, loose_label, named, row
from sketchdesk.gui.session import Session

_MOST_IMAGES = 2
_RULINGS = ("Uphold the lead", "Reject the lead")


class AdjudicationDialog(Form):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        images: Sequence[QImage],
        disputed: Sequence[tuple[Lead, QImage]],
    ) -> None:
        hint = "The reviewers disagree. A third person decides on each lead. The decision is final."
        super().__init__(parent, session, "Adjudicate", hint, "Record decision")
        self._sought, self._rulings = disputed[0][0].sought, dict[str, QComboBox]()
        rows = column()
        for lead, face in disputed:
            ruling = named(QComboBox(placeholderText="Decide"), f"Decision on {lead.person}")
            ruling.addItems(_RULINGS)
            self._rulings[lead.person] = ruling
            opinions = (loose_label(one.in_words(), wrap=True) for one in lead.opinions)
            said = column(
                loose_label(lead_name(lead), "heading"), *opinions, row(ruling, None), None
            )
            sketches = (
                fixed_picture("Image of the person sought", one) for one in images[-_MOST_IMAGES:]
            )
            rows.addLayout(row(*sketches, fixed_picture(lead.person, face), said))
        holder, scroll = QWidget(), QScrollArea(widgetResizable=True)
        holder.setLayout(rows)
        scroll.setWidget(holder)
        scroll.setMinimumSize(940, (FACE.height() + 8) * min(len(disputed), 2))
        self.fields.addRow(scroll)
        self._reviewer, self._reasons = ReviewerBox(session), QPlainTextEdit(tabChangesFocus=True)
        self._reasons.setMaximumHeight(4 * self.fontMetrics().height())
        self.add("Adjudicator", self._reviewer)
        self.add("Reasons", self._reasons)
        self._reviewer.offer()

    def change(self) -> Callable[[], object]:
        rulings = {person: box.currentIndex() for person, box in self._rulings.items()}
        reviews, name = self.session.workspace.reviews, self._reviewer.name()
        reasons, upheld = self._reasons.toPlainText(), [one for one in rulings if not rulings[one]]

        def write() -> object:
            if min(rulings.values()) < 0:
                raise InputError("decide on each lead")
            return reviews.adjudicate(self._sought, name, upheld, reasons, among=list(rulings))

        return write
