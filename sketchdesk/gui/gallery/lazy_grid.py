"""A grid over a list too long to hold: it reads the pages in view, off the window's thread."""

from collections.abc import Callable, Sequence
from typing import Generic, Protocol, TypeVar, overload

import numpy as np
from PySide6.QtCore import QTimer, Signal, Slot

from sketchdesk.core.arrays import Vector
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.card_grid import CardGrid
from sketchdesk.gui.common.cards import Card
from sketchdesk.gui.session import Session

Item = TypeVar("Item")
Pages = dict[int, list[Card]]

_PAGE = 60
_KEPT_PAGES = 40
_PAGES_IN_VIEW = 6


class Listing(Protocol[Item]):
    def __len__(self) -> int: ...
    @overload
    def __getitem__(self, index: int) -> Item: ...
    @overload
    def __getitem__(self, index: slice) -> list[Item]: ...
    def keys_at(self, positions: Vector) -> Vector: ...
    def positions_of(self, keys: Vector) -> Vector: ...


class LazyGrid(CardGrid, Generic[Item]):
    loaded = Signal()
    chosen = Signal()
    """The selection, or what it holds, may have changed."""

    def __init__(self, name: str, session: Session, card_of: Callable[[Item], Card]) -> None:
        super().__init__(name, session.thumbnails, several=True)
        self._jobs, self._card_of = session.jobs, card_of
        self._items: Listing[Item] | None = None
        self._pages: Pages = {}
        self._wanted: dict[int, None] = {}
        self._afresh = False
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        self.selection_changed.connect(self.chosen)
        session.expunged.connect(self._forget)

    def load(self, read: Callable[[], Listing[Item]], *, afresh: bool = False) -> None:
        """Unless `afresh`, the same items stay selected and the view stays where it is."""
        self._afresh |= afresh
        top = max(self.rowAt(0), 0) * self.model().columnCount() // _PAGE
        first = 0 if self._afresh else top

        def work(_: Progress) -> tuple[Listing[Item], Pages]:
            items = read()
            return items, self._read(items, range(first, first + 3))

        self._jobs.start(self, work, self._take, key="list")

    @property
    def loading(self) -> bool:
        """Whether another list is about to take this one's place."""
        return self._afresh

    def reader(self) -> Callable[[], list[Item]]:
        """Reads what is selected now, later and on a worker."""
        items, positions = self._items, self.selected()
        return lambda: [items[position] for position in positions] if items else []

    def _read(self, items: Listing[Item], pages: Sequence[int]) -> Pages:
        return {
            page: [self._card_of(item) for item in items[page * _PAGE : (page + 1) * _PAGE]]
            for page in pages
        }

    def _take(self, result: tuple[Listing[Item], Pages]) -> None:
        self._jobs.drop(self, "pages")
        before, afresh, self._afresh = self._items, self._afresh, False
        self._items, self._pages = result
        current, selected = self.current(), self.selected()
        wanted: list[int] = []
        if before and not afresh:
            keys = before.keys_at(np.array(selected, np.int64))
            wanted = sorted(self._items.positions_of(keys).tolist())
        self.blockSignals(True)
        if afresh or len(self._items) != self.count():
            self.set_cards(len(self._items), self._card_at, keep_place=not afresh)
        if wanted and wanted != selected:
            self._choose_in_place(wanted)
        elif not wanted and (afresh or selected or current is None) and self.count():
            # What was selected is gone, so whatever took its place comes next.
            place = selected[0] if selected and not afresh else 0
            self._choose_in_place([min(place, self.count() - 1)])
        self.blockSignals(False)
        self.refresh()
        self.loaded.emit()
        self.chosen.emit()

    def _choose_in_place(self, positions: list[int]) -> None:
        scrolled = self.verticalScrollBar().value()
        self.set_current(positions[0])
        self.select(positions)
        self.verticalScrollBar().setValue(scrolled)

    def _card_at(self, position: int) -> Card | None:
        page, place = divmod(position, _PAGE)
        if page in self._pages:
            return self._pages[page][place]
        self._wanted[page] = None
        self._soon.start()
        return None

    @Slot()
    def _fetch(self) -> None:
        if items := self._items:
            # Only the latest wishes: a fast scroll has left the others behind.
            pages, self._wanted = list(self._wanted)[-_PAGES_IN_VIEW:], {}
            self._jobs.start(self, lambda _: self._read(items, pages), self._add, key="pages")

    def _add(self, pages: Pages) -> None:
        self._pages = dict(list((self._pages | pages).items())[-_KEPT_PAGES:])
        self.refresh()

    @Slot()
    def _forget(self) -> None:
        self._jobs.drop(self, "list")
        self._jobs.drop(self, "pages")
        self._pages = {}
        self.refresh()
