"""Where a reviewer works: the candidates, the comparison and the assessment, with their keys."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QTabWidget, QWidget

from sketchdesk.core.reviews import Assessment
from sketchdesk.gui.cases.assessment import AssessmentPanel
from sketchdesk.gui.cases.comparison import Comparison
from sketchdesk.gui.cases.review_session import ReviewSession
from sketchdesk.gui.cases.sheet import Sheet
from sketchdesk.gui.cases.verdicts import verdicts_html
from sketchdesk.gui.common.card_grid import CardGrid
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import column, label, panel, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session

_KEYS = (
    "Arrows: candidate   ·   Space: view   ·   P: flag   ·   X: exclude   ·   C: comment   ·   "
    "Ctrl+Z: undo   ·   I: next image   ·   N: next photo   ·   + −: zoom"
)


class ReviewPanel(QWidget):
    not_saved = Signal(str)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sitting: ReviewSession | None = None
        self.rank: int | None = None
        self._grid = CardGrid("Candidates", session.thumbnails)
        self._grid.setDragEnabled(False)
        self._comparison, self._assessment = Comparison(session), AssessmentPanel()
        self._verdicts = Sheet("Verdicts")
        self._tally, keys = label(role="muted"), label(_KEYS, "muted")
        keys.setMinimumWidth(1)
        self._tabs = QTabWidget(tabBarAutoHide=True)
        self._finished = panel(column(self._verdicts))
        self._tabs.addTab(panel(column(self._comparison)), "Compare")
        self._finished.setParent(self._tabs)
        self._finished.hide()
        parts = (self._grid, 274), (self._tabs, 670), (panel(column(self._assessment)), 310)
        splitter = Splitter("review", parts)
        splitter.setStretchFactor(1, 1)
        layout = column(splitter, row(self._tally, None, keys), spacing=6)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._grid)
        self._grid.current_changed.connect(self._select)
        self._assessment.changed.connect(self._assess)
        self._assessment.undo_wanted.connect(self._undo)
        self._assessment.finished.connect(self._grid.setFocus)
        session.gallery_changed.connect(self._read_photos)
        self._bind_keys()

    def show_sitting(self, sitting: ReviewSession, rank: int | None) -> None:
        self.sitting, self.rank = sitting, None
        self._grid.set_cards(
            len(sitting.run.candidates), lambda position: sitting.card(sitting.rank_at(position))
        )
        self._comparison.show_query(sitting)
        self._grid.set_current(sitting.position_of(rank) if rank else 0)
        self._show_tally(sitting)
        if sitting.review.outcome:
            self._verdicts.setHtml(verdicts_html(sitting))
            if self._tabs.count() == 1:
                self._tabs.setCurrentIndex(self._tabs.addTab(self._finished, "Verdicts"))

    def clear(self) -> None:
        """Drops everything, also a comment that was not committed."""
        self.sitting = self.rank = None
        self._assessment.clear()
        self._grid.set_cards(0, lambda _: None)
        self._comparison.clear()
        self._comparison.canvas.fit()
        self._verdicts.clear()
        self._tabs.removeTab(1)
        self._tally.clear()

    def commit(self) -> None:
        self._assessment.commit()

    def _bind_keys(self) -> None:
        comparison, canvas = self._comparison, self._comparison.canvas
        bind(self, "P Shift+P", self._assessment.flag)
        bind(self, "X Shift+X", self._assessment.exclude)
        bind(self, "C Shift+C", self._assessment.begin_comment)
        bind(self, "Ctrl+Z", self._undo)
        bind(self, "I", comparison.next_image)
        bind(self, "N", comparison.next_photo)
        bind(self, "+ =", canvas.zoom_in)
        bind(self, "-", canvas.zoom_out)
        bind(self, "0", canvas.fit)
        for widget in (self._grid, canvas):  # elsewhere, Space presses what has the focus
            bind(widget, "Space", comparison.next_view)

    @Slot(int)
    def _select(self, position: int) -> None:
        self.commit()
        if sitting := self.sitting:
            self.rank = sitting.rank_at(position)
            self._assessment.show_candidate(sitting, self.rank)
            self._comparison.show_candidate(sitting, self.rank)
            self._tabs.setCurrentIndex(0)

    @Slot()
    def _read_photos(self) -> None:
        if self.sitting and self.rank:
            self._comparison.read_photos(self.sitting, self.rank)

    @Slot(int, object)
    def _assess(self, rank: int, view: Assessment) -> None:
        if self.sitting:
            self.sitting.assess(rank, view)
            self._save(self.sitting, rank)

    @Slot()
    def _undo(self) -> None:
        self.commit()
        if (sitting := self.sitting) and sitting.can_undo:
            rank = sitting.undo()
            self._save(sitting, rank)
            self._assessment.show_candidate(sitting, rank)
            self._grid.set_current(sitting.position_of(rank))

    def _save(self, sitting: ReviewSession, rank: int) -> None:
        """With no key or title, so that neither a later job nor quitting cancels it."""
        review, view, blind = sitting.review, sitting.assessment(rank), sitting.unbiased
        assess = self._session.workspace.reviews.assess
        self._session.jobs.start(
            self,
            lambda _: assess(review.run, review.reviewer, rank, view, blind=blind),
            failed=self.not_saved.emit,
            lane=Lane.WRITE,
        )
        self._grid.refresh()
        self._show_tally(sitting)

    def _show_tally(self, sitting: ReviewSession) -> None:
        flagged, excluded = len(sitting.marked("flagged")), len(sitting.marked("excluded"))
        self._tally.setText(
            f"Candidates: {len(sitting.run.candidates):,} · {flagged} flagged · {excluded} excluded"
        )
