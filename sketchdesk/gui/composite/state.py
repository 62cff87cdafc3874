"""The open composite, as the operator's page and the witness view both show it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal, Slot
from PySide6.QtGui import QImage

from sketchdesk.composites.publishing import enlarged
from sketchdesk.core.composites import CompositeSummary, Step
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.composites.composite import Composite

MOST_PICKS = 6


@dataclass(frozen=True)
class CompositeView:
    summary: CompositeSummary
    step: Step
    picture: QImage
    faces: list[QImage]
    """Empty unless the witness is choosing."""


class CompositeState(QObject):
    changed = Signal()
    redrawn = Signal()
    """Only the picks or the picture are new."""
    failed = Signal(str)

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self.session = session
        self.composite: Composite | None = None
        self.shown: CompositeView | None = None
        self.picture = QImage()
        """The composite, with a slider that is still being moved."""
        self.choosing, self.picks, self.current = True, list[int](), 0
        self._waiting, self._trying, self._is_drawing = 0, dict[str, Any](), False
        session.expunged.connect(self._refit)

    @property
    def has_witness(self) -> bool:
        return self.shown is not None and not self.shown.summary.finished

    def open(self, composite: Composite | None) -> None:
        self.composite, self.shown, self.choosing, self.picks = composite, None, True, []
        self.changed.emit()
        self.do(lambda _: None)

    def set_choosing(self, choosing: bool) -> None:
        self.choosing = choosing
        self.do(lambda _: None)

    def toggle(self, face: int) -> None:
        if face in self.picks:
            self.picks.remove(face)
        elif len(self.picks) < MOST_PICKS and not self._waiting:
            self.picks.append(face)
        self.point_at(face)

    def point_at(self, face: int) -> None:
        self.current = face
        self.redrawn.emit()

    @Slot()
    def next_screen(self) -> None:
        if self.picks and not self._waiting:  # a second click must not judge a screen unseen
            self.do(partial(Composite.choose, picks=list(self.picks)))

    def do(self, change: Callable[[Composite], object], title: str | None = None) -> None:
        """Changes are made in order, and each is then shown."""
        if not (composite := self.composite):
            return
        choosing = self.choosing

        def work(progress: Progress) -> CompositeView:
            if not composite.summary.finished:
                composite.prepare(progress)
            change(composite)
            faces = composite.faces() if choosing and not composite.summary.finished else []
            picture = to_image(enlarged(composite.picture()))
            return CompositeView(
                composite.summary, composite.step, picture, list(map(to_image, faces))
            )

        self._waiting += 1
        self._trying = {}
        self.session.jobs.start(
            self,
            work,
            self._take,
            failed=self.failed.emit,
            ended=self._end,
            lane=Lane.WRITE,
            title=title,
        )

    def try_out(self, **changes: Any) -> None:
        """Redraw without logging. While one picture is made, only the latest wish is kept."""
        self._trying = changes
        if not self._is_drawing and (composite := self.composite):
            self._is_drawing = True

            def drawn(picture: QImage) -> None:
                if self._trying:
                    self.picture = picture
                    self.redrawn.emit()
                    if self._trying is not changes:
                        self.try_out(**self._trying)

            self.session.jobs.start(
                self, lambda _: to_image(enlarged(composite.picture(**changes))), drawn,
                failed=self.failed.emit, ended=self._end_drawing, lane=Lane.WRITE,
            )  # fmt: skip

    def _end(self) -> None:
        self._waiting -= 1

    def _end_drawing(self) -> None:
        self._is_drawing = False

    def _take(self, shown: CompositeView) -> None:
        if self.composite and shown.summary.key == self.composite.key:
            if not self.shown or self.shown.step.draft.screen != shown.step.draft.screen:
                self.picks = []
            self.shown, self.picture = shown, shown.picture
            self.changed.emit()
            self.redrawn.emit()

    @Slot()
    def _refit(self) -> None:
        if self.has_witness:
            self.do(lambda _: None, "Making the faces again")
