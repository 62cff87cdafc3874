"""People who may be in the gallery twice, side by side. Only the user merges them."""

from collections.abc import Callable

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStackedWidget, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Person
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.portrait import PhotoView
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import EmptyState, button, column, label, loose_label, panel, row
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.gallery.tab import Tab
from sketchdesk.gui.gallery.wording import facts, full_name
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.gallery.duplicates import NEWEST_PHOTOS, Suggestion

_SCOPE = (
    "Names and birth dates are compared for everyone, and the faces of the newest"
    f" {NEWEST_PHOTOS:,} photos with all others. Nobody is merged until you say so."
)
_CAUTION = "Namesakes and look-alikes exist. Merge only if the records show one person."


class _Side(QWidget):
    def __init__(self, session: Session, which: str, keep: Callable[[], object]) -> None:
        super().__init__()
        self._portrait = PhotoView(f"The {which} person", session)
        self._name, self._facts = (
            loose_label(role="heading"),
            loose_label("", "muted", wrap=True),
        )
        self._facts.setFixedHeight(2 * self.fontMetrics().height() + 2)
        self.keep = button(f"Merge, keeping the {which} id", keep)
        self.setLayout(column(self._portrait, self._name, self._facts, self.keep, spacing=4))

    def show_person(self, person: Person | None) -> None:
        self._portrait.show_person(person)
        self._name.setText(full_name(person) if person else "")
        self._facts.setText(facts(person) if person else "")


class DuplicatesTab(Tab):
    def __init__(self, session: Session, history: History) -> None:
        super().__init__(session)
        self._history = history
        self._pairs: list[Suggestion] = []
        self._shown: tuple[Person, ...] = ()
        self._list = TextTable("Likely duplicates", "Left", "Right", "Why")
        self._state = label(role="muted", wrap=True)
        self._list.row_changed.connect(self.reload)
        self._sides = (
            _Side(session, "left", self._keep_left),
            _Side(session, "right", self._keep_right),
        )
        self._start = EmptyState(
            "Is anyone in the gallery twice?",
            _SCOPE,
            button("Find duplicates", self._find, "primary"),
        )
        left, self._stack = QWidget(), QStackedWidget()
        left.setLayout(column(self._list, row(button("Find again", self._find), None)))
        compared = panel(column(self._state, row(*self._sides, spacing=16)))
        self._stack.addWidget(self._start)
        self._stack.addWidget(Splitter("duplicates", [(left, 520), (compared, 730)]))
        self.setLayout(column(self._stack))
        session.expunged.connect(self._forget)

    @Slot()
    def reload(self) -> None:
        place = self._list.current()
        if place is None:
            return
        pair = self._pairs[place]

        def read(_: Progress) -> tuple[Person, ...]:
            try:
                return tuple(map(self.workspace.gallery.person, (pair.person, pair.other)))
            except InputError:  # renamed since
                return ()

        self.session.jobs.start(self, read, self._compare, key="pair")

    def _compare(self, people: tuple[Person, ...]) -> None:
        self._shown = people
        are_two = len({person.id for person in people if person.photos}) == 2
        gone = "One of these two was renamed or removed. Choose Find again."
        merged = people and people[0].id == people[1].id
        self._state.setText(
            _CAUTION if are_two else "These two are now one person." if merged else gone
        )
        for side, person in zip(self._sides, people or (None, None), strict=True):
            side.show_person(person)
            side.keep.setEnabled(are_two)

    @Slot()
    def _find(self) -> None:
        self.session.jobs.start(
            self,
            self.workspace.likely_duplicates,
            self._found,
            failed=self._history.notice.fail,
            lane=Lane.BULK,
            title="Looking for duplicates",
            key="find",
        )

    def _found(self, pairs: list[Suggestion]) -> None:
        self._list_pairs(pairs)
        if not pairs:
            self._start.title.setText("No likely duplicates were found")

    def _list_pairs(self, pairs: list[Suggestion]) -> None:
        self._pairs = pairs
        self._compare(())
        rows = [(pair.person, pair.other, pair.reason) for pair in pairs]
        self._list.set_rows(rows, current=0)
        self._stack.setCurrentIndex(int(bool(pairs)))

    @Slot()
    def _keep_left(self) -> None:
        self._merge(*self._shown)

    @Slot()
    def _keep_right(self) -> None:
        self._merge(*reversed(self._shown))

    def _merge(self, kept: Person, other: Person) -> None:
        self._history.edit(lambda: self.workspace.editing.merge(other.id, into=kept.id))

    @Slot()
    def _forget(self) -> None:
        self.session.jobs.drop(self, "find")
        self.session.jobs.drop(self, "pair")
        self._list_pairs([])
