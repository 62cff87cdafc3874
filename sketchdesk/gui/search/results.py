"""The ranked candidates, and what may be said about them."""

from functools import partial

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from sketchdesk.core.cases.runs import Candidate, Run
from sketchdesk.core.queries import MOST_CANDIDATES
from sketchdesk.gui.common.card_grid import CardGrid
from sketchdesk.gui.common.cards import Card
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    label,
    loose_label,
    tip,
)
from sketchdesk.gui.evaluate.offer import NetworkOffer
from sketchdesk.gui.search.state import Message, SearchState
from sketchdesk.gui.session import Session

_NOTE_LINES = 4
_NOBODY = Message("The gallery is empty", "Add photos first: there is nobody to search.")


def card_of(candidate: Candidate, run: Run, *, flagged: bool, stale: bool) -> Card:
    tags = (
        (candidate.in_query, "In your query", "muted"),
        (run.stands_out(candidate), "Stands out", "accent"),
        (candidate.other_lists, "Often listed", "warning"),
        (flagged, "In another case", "warning"),
    )
    tag, colour = next(((tag, ink) for applies, tag, ink in tags if applies), ("", "accent"))
    return Card(
        candidate.photo_key,
        candidate.name or candidate.person,
        candidate.person if candidate.name else "",
        str(candidate.rank),
        f"{candidate.score:z.2f}",
        tag,
        colour,
        dimmed=stale or candidate.in_query,
    )


def notes_of(run: Run) -> str:
    text = "\n".join((f"{run.advice} People searched: {run.people:,}.", *run.notes))
    for tile in run.query.tiles:
        text = text.replace(f"\n{tile.name}: ", f"\n{tile.short_name}: ")
    return text


class Results(QWidget):
    review_wanted = Signal()
    again_wanted = Signal()

    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._session, self._state = session, state
        self._notice, self._offer = Notice(closable=False), NetworkOffer(session)
        self._headline, self._notes = (
            label(role="heading", wrap=True),
            loose_label(role="muted", wrap=True),
        )
        self._notes.setAlignment(Qt.AlignmentFlag.AlignTop)
        self._note_area = QScrollArea(widgetResizable=True)
        self._note_area.setAccessibleName("Notes on the search")
        self._note_area.setWidget(self._notes)
        self._grid = CardGrid("Candidates", session.thumbnails)
        self._grid.current_changed.connect(self._select)
        self._grid.opened.connect(self.review_wanted)
        bind(self._grid, "Space", self.review_wanted.emit)
        self._list, self._filed = QWidget(), loose_label(role="muted")
        self._list.setLayout(
            column(self._headline, self._note_area, self._grid, self._filed, spacing=4)
        )
        self._to_gallery = button("Go to the Gallery page", self._open_gallery, "primary")
        self._again = button("Search again", self._ask_again)
        self._empty = EmptyState("", "", self._to_gallery, self._again)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._list)
        self.setLayout(column(self._notice, self._stack, self._offer, spacing=6))
        self.setFocusProxy(self._grid)
        state.result_changed.connect(self._follow)
        state.candidate_changed.connect(self._grid.refresh)
        state.filing_changed.connect(self._show_filed)
        session.gallery_changed.connect(self._offer_again)

    def _follow(self) -> None:
        state, run = self._state, self._state.run
        self._notice.clear()
        self._offer.offer(bool(run and run.query.has_photo))
        if state.slow:
            doing = "Refreshing the results" if run else "Searching"
            self._headline.setText(f"{doing if state.stage in ('', 'Searching') else state.stage}…")
            self._notes.setText("The faded list is from the search before." if run else "")
            self._stack.setCurrentWidget(self._list)
            self._grid.refresh()
        elif run and state.candidate:
            self._show_list(run, state.candidate)
        elif run:
            self._show(Message(run.finding, "The filters removed everybody. Widen or clear them."))
        else:
            self._show(state.message if self._session.totals.people else _NOBODY)

    def _show(self, message: Message) -> None:
        self._notes.clear()
        self._grid.set_cards(0, self._card)
        self._empty.title.setText(message.title)
        self._empty.hint.setText(message.hint)
        self._to_gallery.setVisible(message is _NOBODY)
        self._again.setVisible(message is self._state.message and bool(self._state.images))
        self._stack.setCurrentWidget(self._empty)
        if message.error:
            self._notice.fail(message.error)

    def _show_list(self, run: Run, selected: Candidate) -> None:
        self._grid.set_cards(len(run.candidates), self._card)
        self._stack.setCurrentWidget(self._list)
        self._headline.setText(run.finding)
        self._notes.setText(notes_of(run))
        needed = self._notes.heightForWidth(self.width())
        self._note_area.setFixedHeight(min(needed, _NOTE_LINES * self.fontMetrics().lineSpacing()))
        self._grid.set_current(run.place(selected.rank))
        depth = min(run.reading[0][0], MOST_CANDIDATES) if run.reading else 0
        if min(depth, run.people) > len(run.candidates) and not (run.named or run.standout):
            longer = partial(self._state.change_settings, top=depth)
            self._notice.inform(
                f"The list shows {len(run.candidates):,}.", f"Show {depth:,}", longer
            )
        self._offer_again()
        if run.named and self._state.last_list:
            self._notice.inform("You chose this person by name.", "Back to the list", self._back)

    def _back(self) -> None:
        if self._state.last_list:
            self._state.show_run(self._state.last_list)

    def _show_filed(self) -> None:
        run, filed = self._state.run, self._state.filed
        change = f" Changed: {self._state.difference}." if self._state.difference else ""
        text = (
            f"Run {run.key}, filed under {filed}.{'' if run.named else change}"
            if run and filed
            else ""
        )
        self._filed.setText(text)
        self._filed.setToolTip(tip(text))

    def _card(self, place: int) -> Card | None:
        state, run = self._state, self._state.run
        if not run or place >= len(run.candidates):
            return None
        one = run.candidates[place]
        return card_of(one, run, flagged=one.rank in state.flagged_in, stale=state.slow)

    @Slot()
    def _offer_again(self) -> None:
        if (run := self._state.answer) and self._session.totals.revision > run.gallery_revision:
            text = "The gallery or the models have changed."
            self._notice.inform(text, "Search again", self._ask_again)

    @Slot(int)
    def _select(self, place: int) -> None:
        self._state.select_candidate(place)

    @Slot()
    def _ask_again(self) -> None:
        self.again_wanted.emit()

    @Slot()
    def _open_gallery(self) -> None:
        self._session.page_wanted.emit("gallery")
