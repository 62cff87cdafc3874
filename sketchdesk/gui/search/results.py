"""The ranked candidates, and what may be said about them."""

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QScrollArea, QStackedWidget, QWidget

from sketchdesk.core.errors import NoFaceError
from sketchdesk.core.runs import Candidate, Run
from sketchdesk.gui.common.card_grid import CardGrid
from sketchdesk.gui.common.cards import Card
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, label, loose_label
from sketchdesk.gui.search.draft import short_name
from sketchdesk.gui.session import Session

_NOTE_LINES = 4


def card_of(candidate: Candidate, run: Run, *, stale: bool) -> Card:
    return Card(
        candidate.photo_key,
        candidate.name or candidate.person,
        candidate.person if candidate.name else "",
        str(candidate.rank),
        f"{candidate.score:z.2f}",
        "In query: no find"
        if candidate.in_query
        else "Stands out"
        if run.stands_out(candidate)
        else "",
        "muted" if candidate.in_query else "accent",
        dimmed=stale or candidate.in_query,
    )


def notes_of(run: Run) -> str:
    text = "\n".join((f"People searched: {run.people:,}.", *run.notes))
    for tile in run.query.tiles:
        text = text.replace(f"\n{tile.name}: ", f"\n{short_name(tile)}: ")
    return text


class Results(QWidget):
    selected = Signal(object, object)
    """The Run and the Candidate."""
    review_wanted = Signal()
    again_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._stale = session, False
        self._run: Run | None = None
        self._followed: str | None = None
        self._notice = Notice(closable=False)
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
        self._list = QWidget()
        self._list.setLayout(column(self._headline, self._note_area, self._grid, spacing=4))
        self._to_gallery = button("Go to the Gallery page", self._open_gallery, "primary")
        self._again = button("Search again", self._ask_again)
        self._empty = EmptyState("", "", self._to_gallery, self._again)
        self._stack = QStackedWidget()
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self._list)
        self.setLayout(column(self._notice, self._stack, spacing=6))
        self.setFocusProxy(self._grid)

    def show_nothing(self, title: str, hint: str, *, again: bool = False) -> None:
        self._run = self._followed = None
        self._notice.clear()
        self._notes.clear()
        self._grid.set_cards(0, self._card)
        nobody = not self._session.totals.people
        if nobody:
            title, hint = "The gallery is empty", "Add photos first: there is nobody to search."
        self._empty.title.setText(title)
        self._empty.hint.setText(hint)
        self._to_gallery.setVisible(nobody)
        self._again.setVisible(again and not nobody)
        self._stack.setCurrentWidget(self._empty)

    def show_failure(self, error: str) -> None:
        hint = "Put right what the message names, and the search runs again."
        if error.endswith(str(NoFaceError())):
            hint = "Click the eyes and the mouth in the image marked “?”, and the search starts."
        self.show_nothing("No results", hint, again=True)
        if self._session.totals.people:
            self._notice.fail(error)

    def points_to_gallery(self) -> bool:
        return self._to_gallery.isVisibleTo(self)

    def unfollow(self) -> None:
        """The next list answers another question, so its selection starts at the top."""
        self._followed = None

    def show_waiting(self) -> None:
        self._stale = True
        self._notice.clear()
        self._headline.setText("Refreshing the results…" if self._run else "Searching…")
        self._stack.setCurrentWidget(self._list)
        self._grid.refresh()

    def show_run(self, run: Run) -> None:
        """The selection stays with a person whom the user chose, or else goes to the first find."""
        if not run.candidates:
            self.show_nothing(run.headline, "The filters removed everybody. Widen or clear them.")
            return
        self._run, self._stale, followed = run, False, self._followed
        self._grid.set_cards(len(run.candidates), self._card)
        self._notice.clear()
        self._stack.setCurrentWidget(self._list)
        self._headline.setText(run.headline)
        self._notes.setText(notes_of(run))
        needed = self._notes.heightForWidth(self.width())
        self._note_area.setFixedHeight(min(needed, _NOTE_LINES * self.fontMetrics().lineSpacing()))
        first = min(run.candidates, key=lambda one: (one.in_query, one.person != followed))
        self._grid.set_current(first.rank - 1)
        self._followed = followed

    def offer_again(self) -> None:
        self._notice.inform(
            "The gallery or the models have changed.", "Search again", self._ask_again
        )

    def _card(self, position: int) -> Card | None:
        run = self._run
        return card_of(run.candidates[position], run, stale=self._stale) if run else None

    @Slot(int)
    def _select(self, position: int) -> None:
        if self._run and not self._stale and position < len(self._run.candidates):
            candidate = self._run.candidates[position]
            self._followed = candidate.person
            self.selected.emit(self._run, candidate)

    @Slot()
    def _ask_again(self) -> None:
        self.again_wanted.emit()

    @Slot()
    def _open_gallery(self) -> None:
        self._session.page_wanted.emit("gallery")
