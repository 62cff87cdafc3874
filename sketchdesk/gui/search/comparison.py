"""The selected candidate beside the sketch, and why they scored as they did."""

from PySide6.QtCore import QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QScrollArea, QStackedWidget, QWidget

from sketchdesk.core.cases.runs import Candidate, Run
from sketchdesk.core.gallery.people import Person
from sketchdesk.core.queries import Tile
from sketchdesk.gui.common.pictures import PictureView, to_image
from sketchdesk.gui.common.portrait import PhotoView
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, loose_label, row
from sketchdesk.gui.search.gauges import Shares, StrangerScale
from sketchdesk.gui.search.state import SearchState
from sketchdesk.gui.search.wording import details_in_words, other_cases_in_words, score_in_words
from sketchdesk.gui.session import Session
from sketchdesk.services.faces.probes import examine

_SCALE = 3.0


class CandidatePanel(QFrame):
    example_offered = Signal(int, bool)
    """A photo's key, and whether it is a "not like this"."""
    review_wanted = Signal()

    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._session, self._state = session, state
        self._run: Run | None = None
        self._candidate: Candidate | None = None
        self._id_now = ""
        self._tile: Tile | None = None
        self._tile_shown: Tile | None = None
        self._title = loose_label(role="heading", wrap=True)
        self._details, self._score = loose_label(wrap=True), loose_label(wrap=True)
        self._details.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._probe, self._photo = (
            PictureView("Query image"),
            PhotoView("Candidate's photo", session),
        )
        self._caption, self._scale = loose_label(role="muted", wrap=True), StrangerScale()
        faces = row(
            column(self._probe, self._caption, spacing=2),
            column(self._photo, loose_label("Candidate", "muted", wrap=True), spacing=2),
            spacing=6,
        )
        faces.setStretch(0, 1)
        faces.setStretch(1, 1)
        self._by_tile, self._by_region = Shares("Score by image"), Shares("Score by region")
        facts, self._other_cases = QWidget(), Notice(closable=False)
        facts.setLayout(
            column(
                self._other_cases,
                self._details,
                self._score,
                self._scale,
                self._by_tile,
                self._by_region,
                None,
            )
        )
        area = QScrollArea(widgetResizable=True)
        area.setAccessibleName("About the candidate")
        area.setWidget(facts)
        actions = QGridLayout()
        actions.setSpacing(6)
        actions.addWidget(button("More like this", self._offer_like), 0, 0)
        actions.addWidget(button("Not like this", self._offer_unlike), 0, 1)
        actions.addWidget(button("Show in gallery", self._show_person), 1, 0)
        actions.addWidget(button("Review…", self._ask_review, "primary"), 1, 1)
        self._filled = QWidget()
        self._filled.setLayout(body := column(self._title, faces, area, actions))
        body.setStretchFactor(area, 1)
        self._stack = QStackedWidget()
        self._stack.addWidget(
            EmptyState(
                "Comparison", "After a search, select a candidate to see them beside the sketch."
            )
        )
        self._stack.addWidget(self._filled)
        self.setProperty("role", "panel")
        self.setLayout(column(self._stack, margin=10))
        # A held arrow key, or the list's first paint, should not wait behind these reads.
        self._soon = QTimer(self, singleShot=True, interval=20)
        self._soon.timeout.connect(self._read)
        state.candidate_changed.connect(self._follow)
        state.result_changed.connect(self._show_waiting)

    def resizeEvent(self, event: QResizeEvent) -> None:
        side = QSize(136, 160).scaled(
            self.width() // 2 - 14, self.height() * 2 // 5, Qt.AspectRatioMode.KeepAspectRatio
        )
        for picture in (self._probe, self._photo):
            picture.setFixedHeight(side.height())
            picture.setMinimumWidth(1)

    def _follow(self) -> None:
        state = self._state
        if not (state.run and state.candidate):
            self._clear()
            return
        if state.candidate is not self._candidate:
            self._show_candidate(state.run, state.candidate)
        flagged_in = state.flagged_in.get(state.candidate.rank, ())
        self._other_cases.warn(other_cases_in_words(state.candidate, flagged_in))

    def _clear(self) -> None:
        self._tile = self._tile_shown = None
        self._session.jobs.drop(self, "probe")
        self._start(None, None)
        self._probe.show_image(None)
        self._title.clear()
        self._by_tile.show_shares(())
        self._stack.setCurrentIndex(0)

    def _show_waiting(self) -> None:
        self._filled.setEnabled(not self._state.slow)

    def _show_candidate(self, run: Run, candidate: Candidate) -> None:
        self._start(run, candidate)
        leading = run.leading_tile(candidate)
        self._tile = run.query.tiles[leading]
        if self._tile != self._tile_shown:
            self._session.jobs.drop(self, "probe")
            self._tile_shown = None
            self._probe.show_image(None)
        self._caption.setText(f"Query image {leading + 1}" if run.query.tiles[1:] else "Query")
        self._title.setText(f"{candidate.rank}. {candidate.name or candidate.person}")
        self._score.setText(score_in_words(candidate, stands_out=run.stands_out(candidate)))
        bar = None if candidate.in_query else run.standout_score
        self._scale.setVisible(bar is not None)
        if bar is not None:
            self._scale.show_score(candidate.score, bar)
        pairs = enumerate(zip(run.query.tiles, candidate.tile_shares, strict=True), 1)
        shares = [(f"{n}. {tile.short_name}", share) for n, (tile, share) in pairs if tile.enabled]
        self._by_tile.show_shares(shares if len(shares) > 1 else ())
        regions = sorted(candidate.region_shares.items(), key=lambda pair: -pair[1])
        self._by_region.show_shares([(name.capitalize(), share) for name, share in regions])
        self._stack.setCurrentWidget(self._filled)
        self._soon.start()

    def _start(self, run: Run | None, candidate: Candidate | None) -> None:
        """Nothing of the last candidate may stand under the next one's name."""
        self._run, self._candidate, self._id_now = run, candidate, ""
        self._session.jobs.drop(self, "person")
        self._photo.show_photo(None)
        self._details.clear()

    @Slot()
    def _read(self) -> None:
        run, candidate, tile = self._run, self._candidate, self._tile
        if not (run and candidate and tile):
            return
        start, cases = self._session.jobs.start, self._session.workspace.cases
        self._photo.show_photo(candidate.photo_key)
        start(
            self,
            lambda _: cases.person_at(run, candidate.rank),
            self._take_person,
            failed=self._details.setText,
            key="person",
        )
        if tile != self._tile_shown:
            self._tile_shown = tile
            start(
                self,
                lambda _: to_image(examine(tile).aligned(_SCALE)),
                self._probe.show_image,
                key="probe",
            )

    def _take_person(self, person: Person) -> None:
        if self._candidate:
            self._id_now = person.id
            self._details.setText(details_in_words(person, self._candidate.photo_key))

    def _offer(self, *, unlike: bool) -> None:
        if self._candidate and self._candidate.photo_key:
            self.example_offered.emit(self._candidate.photo_key, unlike)

    @Slot()
    def _offer_like(self) -> None:
        self._offer(unlike=False)

    @Slot()
    def _offer_unlike(self) -> None:
        self._offer(unlike=True)

    @Slot()
    def _show_person(self) -> None:
        if self._candidate:
            self._session.person_wanted.emit(self._id_now or self._candidate.person)

    @Slot()
    def _ask_review(self) -> None:
        self.review_wanted.emit()
