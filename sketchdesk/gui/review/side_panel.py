"""Beside the faces: the image of the person sought, and what is known of the current candidate."""

from collections.abc import Sequence

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.gui.common.fields import combo_box
from sketchdesk.gui.common.pictures import PictureView, to_image
from sketchdesk.gui.common.widgets import column, loose_label, tip
from sketchdesk.gui.common.wording import sentence
from sketchdesk.gui.review.fact_sheet import FactSheet, html_table, html_warnings
from sketchdesk.gui.review.sources import UprightImage
from sketchdesk.gui.review.state import Listed
from sketchdesk.imaging.alignment import HEAD

_WIDTHS = {False: 204, True: 290}
"""Beside the contact sheet, and beside the finalists, whose faces are about as large."""


class SidePanel(QWidget):
    sketch_changed = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._sketches: Sequence[UprightImage] = ()
        self._picture, self._choice = (
            PictureView("Image of the person sought"),
            combo_box("Image (I)"),
        )
        self._warnings, self._title = loose_label(wrap=True), loose_label(role="heading", wrap=True)
        self._warnings.setProperty("role", "warning")
        self._warnings.setMargin(5)
        self._facts = FactSheet("Record of the candidate")
        layout = column(
            self._picture, self._choice, self._warnings, self._title, self._facts, spacing=5
        )
        layout.setStretch(4, 1)
        self.setLayout(layout)
        self._choice.currentIndexChanged.connect(self._show_sketch)

    def arrange(self, *, picture: bool, large: bool) -> None:
        self.setFixedWidth(width := _WIDTHS[large])
        self._picture.setFixedHeight(width * HEAD.height // HEAD.width)
        self._picture.setVisible(picture)

    def show_sketches(self, sketches: Sequence[UprightImage]) -> None:
        chosen, self._sketches = max(self._choice.currentIndex(), 0), sketches
        self._choice.clear()
        self._choice.addItems([one.caption for one in sketches])
        self._choice.setCurrentIndex(min(chosen, len(sketches) - 1))
        self._show_sketch()

    @Slot()
    def next_sketch(self) -> None:
        self._choice.setCurrentIndex(
            (self._choice.currentIndex() + 1) % max(self._choice.count(), 1)
        )

    def show_candidate(self, candidate: Listed | None) -> None:
        self._title.setText(candidate.title if candidate else "")
        self._facts.setHtml(
            html_warnings(candidate.notices) + html_table(candidate.facts, share=40)
            if candidate
            else ""
        )

    @property
    def sketch(self) -> UprightImage | None:
        index = self._choice.currentIndex()
        return self._sketches[index] if 0 <= index < len(self._sketches) else None

    @Slot()
    def _show_sketch(self) -> None:
        sketch = self.sketch
        self._picture.show_image(
            to_image(sketch.pixels if sketch else None), "No picture" * bool(sketch)
        )
        self._choice.setToolTip(tip(sketch.caption) if sketch else "")
        self._warnings.setText(" ".join(map(sentence, sketch.warnings if sketch else ())))
        self._warnings.setVisible(bool(self._warnings.text()))
        self.sketch_changed.emit(sketch)
