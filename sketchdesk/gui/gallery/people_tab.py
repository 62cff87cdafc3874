"""Everyone in the gallery, beside the selected person."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtWidgets import QStackedWidget, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Person
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.keys import on_delete
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import EmptyState, button, column, label, panel, row
from sketchdesk.gui.gallery.expunging import ExpungeDialog
from sketchdesk.gui.gallery.finder import Finder
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.gallery.person_panel import PersonPanel
from sketchdesk.gui.gallery.prompts import CollectionPrompt, PersonPrompt
from sketchdesk.gui.gallery.tab import Tab
from sketchdesk.gui.gallery.wording import full_name
from sketchdesk.gui.session import Session


class PeopleTab(Tab):
    def __init__(
        self, session: Session, history: History, start_import: Callable[[], object]
    ) -> None:
        super().__init__(session)
        self._history, self._finder = history, Finder(session, self)
        self._grid, self._sought = self._finder.grid, ""
        self._empty = EmptyState(
            "The gallery is empty",
            "Drop photos or folders here to enrol them, with a table of details if you have one.",
            button("Choose photos…", start_import, "primary"),
        )
        nobody = EmptyState(
            "Nobody was found",
            "Type the start of an id or of any word of a name or alias. People whose photos are"
            " all removed, or need attention, are under those tabs.",
            button("Show everyone", self._finder.clear),
        )
        self._left, self._right, self._whole = QStackedWidget(), QStackedWidget(), QStackedWidget()
        self._person, self._several = PersonPanel(session, history), label(role="muted", wrap=True)
        self._several.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._for_any = button("Collections…", self._collect), button("Remove", self._remove)
        self._for_one = button("Merge…", self._merge), button("Expunge…", self._expunge, "danger")
        actions = row(
            self._for_any[0], self._for_one[0], self._for_any[1], None, self._for_one[1], spacing=6
        )
        browser, finder = QWidget(), self._finder
        bar = row(finder.text, finder.collection, finder.tally, None)
        finder.text.setMinimumWidth(220)
        browser.setLayout(column(bar, self._left))
        split = Splitter("people", [(browser, 790), (panel(column(self._right, actions)), 460)])
        split.setStretchFactor(0, 1)
        for stack, parts in (
            (self._left, (self._grid, nobody)),
            (self._right, (self._several, self._person)),
            (self._whole, (split, self._empty)),
        ):
            for part in parts:
                stack.addWidget(part)
        self.setLayout(column(self._whole))
        self._whole.setCurrentIndex(int(not session.totals.people))
        self._grid.refused.connect(history.notice.warn)
        self._grid.loaded.connect(self._loaded)
        self._grid.chosen.connect(self._chosen)
        self._grid.opened.connect(self._person.take_focus)
        # If a read is slow, the last person must not stand beside another's selection.
        self._patience = QTimer(self, singleShot=True, interval=100)
        self._patience.timeout.connect(self._show_nobody)
        self._grid.selection_changed.connect(self._patience.start)
        on_delete(self._grid, self._remove)
        session.expunged.connect(self._forget)

    def reload(self) -> None:
        self._finder.reload()

    def start_finding(self) -> None:
        self._finder.text.setFocus()
        self._finder.text.selectAll()

    def show_person(self, person: str) -> None:
        self._sought = person
        self._finder.clear()
        self.reload()

    @Slot()
    def _loaded(self) -> None:
        self._left.setCurrentIndex(int(not self._grid.count()))
        self._whole.setCurrentIndex(int(not self.session.totals.people))
        person, self._sought = self._sought, ""
        if person:

            def place(_: Progress) -> int:
                position = self.workspace.gallery.people().position(person)
                if position is None:
                    raise InputError(
                        f"{person!r} has no photo in searches: see Removed and Needs attention"
                    )
                return position

            self.session.jobs.start(
                self, place, self._go_to, failed=self._history.notice.fail, key="place"
            )

    def _go_to(self, position: int) -> None:
        self._grid.set_current(position)
        self._grid.scrollTo(self._grid.index_of(position), self._grid.ScrollHint.PositionAtCenter)
        self._grid.setFocus()

    @Slot()
    def _chosen(self) -> None:
        count = len(self._grid.selected())
        for one in self._for_any:
            one.setEnabled(count > 0)
        for one in self._for_one:
            one.setEnabled(count == 1)
        self._right.setCurrentIndex(int(count == 1))
        self._several.setText(
            f"{count:,} people are selected." if count else "Select a person to see their details."
        )
        if count != 1:
            self.session.jobs.drop(self, "person")
            self._show_nobody()
            return
        read = self._grid.reader()

        def work(_: Progress) -> tuple[Person | None, list[str]]:
            (person,) = read()
            if not person.photos:  # removed or expunged since the list was made
                return None, []
            return person, self.workspace.gallery.collections_of(person.id)

        self.session.jobs.start(self, work, lambda found: self._show(*found), key="person")

    def _show(self, person: Person | None, collections: list[str]) -> None:
        self._patience.stop()
        self._person.show_person(person, collections)

    @Slot()
    def _show_nobody(self) -> None:
        self._show(None, [])

    def _ids(self) -> Callable[[], list[str]]:
        read = self._grid.reader()
        return lambda: [person.id for person in read() if person.photos]

    @Slot()
    def _remove(self) -> None:
        if self._grid.selected():
            ids = self._ids()
            self._history.edit(lambda: self.workspace.editing.remove_people(ids()))

    @Slot()
    def _collect(self) -> None:
        names = self._finder.collections
        CollectionPrompt(self, self.session, self._history, names, self._ids()).open()

    @Slot()
    def _merge(self) -> None:
        if person := self._person.person:
            hint = (
                f"Choose who {full_name(person)} really is. That person keeps their id, and gains"
                " these photos, these collections and any details that they lack. To part them"
                " again, split these photos off under their old id."
            )
            PersonPrompt(
                self,
                self.session,
                self._history,
                ("Merge into another person", hint, "Merge"),
                lambda into: self.workspace.editing.merge(person.id, into=into),
            ).open()

    @Slot()
    def _expunge(self) -> None:
        if person := self._person.person:
            ExpungeDialog(self, self.session, self._history, person.id).open()

    @Slot()
    def _forget(self) -> None:
        self.session.jobs.drop(self, "person")
        self._person.forget()
