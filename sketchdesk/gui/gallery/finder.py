"""A box to find people by id or name, over a grid of those found."""

from PySide6.QtCore import QObject, Slot

from sketchdesk.core.words import counted
from sketchdesk.gui.common.fields import combo_box, line_edit
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.widgets import label
from sketchdesk.gui.gallery.lazy_grid import LazyGrid
from sketchdesk.gui.gallery.wording import person_card
from sketchdesk.gui.session import Session
from sketchdesk.store.gallery.people import MOST_FOUND


class Finder(QObject):
    """Its owner lays out `text`, `collection`, `tally` and `grid`."""

    def __init__(self, session: Session, parent: QObject) -> None:
        super().__init__(parent)
        self._session, self._gallery = session, session.workspace.gallery
        self.text = line_edit("Find by id or name", "Id, name, alias or booking no.")
        self.text.setClearButtonEnabled(True)
        self.collection, self.tally = combo_box("Collection to show", 16), label(role="muted")
        self.collection.addItem("All collections")
        self.collections: list[str] = []
        self.grid = LazyGrid("People", session, person_card)
        self.text.textChanged.connect(self._ask_anew)
        self.collection.currentIndexChanged.connect(self._ask_anew)
        self.grid.loaded.connect(self._count)
        bind(self.text, "Down", self._enter_grid)
        session.expunged.connect(self._forget)

    @Slot()
    def reload(self, *, afresh: bool = False) -> None:
        text, collection = self.text.text(), self.collection.currentData()
        self.grid.load(lambda: self._gallery.people(text, collection=collection), afresh=afresh)
        self._session.jobs.start(
            self, lambda _: self._gallery.collections(), self._offer, key="collections"
        )

    @Slot()
    def _ask_anew(self) -> None:
        self.reload(afresh=True)

    @Slot()
    def clear(self) -> None:
        self.text.setText("")  # which, unlike clear, also empties its undo
        self.collection.setCurrentIndex(0)

    @Slot()
    def _forget(self) -> None:
        """The text may be the erased name. The reload that follows keeps the selection."""
        self.text.blockSignals(True)
        self.text.setText("")
        self.text.blockSignals(False)

    @Slot()
    def _enter_grid(self) -> None:
        self.grid.setFocus()
        self.grid.set_current(self.grid.current() or 0)

    def _offer(self, names: list[str]) -> None:
        if names != self.collections:
            self.collections, chosen = names, self.collection.currentData()
            self.collection.blockSignals(True)
            while self.collection.count() > 1:
                self.collection.removeItem(1)
            for name in names:
                self.collection.addItem(name, name)
            self.collection.setCurrentIndex(names.index(chosen) + 1 if chosen in names else 0)
            self.collection.blockSignals(False)
            if chosen and chosen not in names:
                self.reload(afresh=True)

    @Slot()
    def _count(self) -> None:
        count = self.grid.count()
        if not self.text.text().strip():
            self.tally.setText(counted(count, "person", "people"))
        elif count >= MOST_FOUND:
            self.tally.setText(f"The first {count:,} found: type more to narrow them down")
        else:
            self.tally.setText(f"{count:,} found")
