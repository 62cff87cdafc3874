"""One candidate beside the image of the person sought, with the reviewer's view of them."""

from dataclasses import replace

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from sketchdesk.core.cases.reviews import Annotation
from sketchdesk.gui.common.widgets import panel, row
from sketchdesk.gui.jobs import Jobs
from sketchdesk.gui.review.assessment import AssessmentPanel
from sketchdesk.gui.review.comparison import Comparison
from sketchdesk.gui.review.sources import Source
from sketchdesk.gui.review.state import ReviewState


class ComparePage(QWidget):
    changed = Signal(int, object)
    """A candidate's photo and their new Assessment."""

    def __init__(self, jobs: Jobs, source: Source, state: ReviewState) -> None:
        super().__init__()
        self._jobs, self._source, self._state, self._photo = jobs, source, state, 0
        self.comparison, self.assessment = Comparison(), AssessmentPanel()
        self.assessment.setFixedWidth(270)
        self.setLayout(row(panel(row(self.comparison, self.assessment, spacing=12))))
        self.setFocusProxy(self.comparison)
        self.comparison.annotated.connect(self._annotate)
        self.assessment.changed.connect(self.changed)

    def show_candidate(self, photo: int, preview: QImage | None) -> None:
        state, show = self._state, self.comparison.show_photos
        view, editable = state.view(photo), not state.loaded.finished
        self.assessment.show_view(photo, view, editable=editable, can_undo=state.can_undo)
        self.comparison.show_annotations(view.annotations, editable=editable)
        state.seen.add(photo)
        if photo != self._photo:
            self._photo = photo
            self.comparison.await_photos(preview)
            self._jobs.start(self, lambda _: self._source.photos(photo), show, key="photos")

    @Slot()
    def forget(self) -> None:
        self._photo = 0

    @Slot()
    def commit(self) -> None:
        """What is being typed."""
        self.assessment.commit()
        self.comparison.commit()

    @Slot(object)
    def _annotate(self, annotations: tuple[Annotation, ...]) -> None:
        if photo := self._photo:
            self.changed.emit(photo, replace(self._state.view(photo), annotations=annotations))
