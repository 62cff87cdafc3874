"""Photos that are not searched: those that need attention, and those that were removed."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from sketchdesk.core.gallery.people import Photo
from sketchdesk.gui.common.keys import on_delete
from sketchdesk.gui.common.portrait import PhotoView
from sketchdesk.gui.common.splitter import Splitter
from sketchdesk.gui.common.widgets import EmptyState, button, column, loose_label, panel, row
from sketchdesk.gui.common.wording import sentence
from sketchdesk.gui.gallery.expunging import ExpungeDialog
from sketchdesk.gui.gallery.fixer import Fixer
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.gallery.lazy_grid import LazyGrid
from sketchdesk.gui.gallery.prompts import SplitPrompt, move_prompt
from sketchdesk.gui.gallery.tab import Tab
from sketchdesk.gui.gallery.wording import set_aside_card
from sketchdesk.gui.session import Session
from sketchdesk.services.gallery.editing import Change


class _SetAside(Tab):
    def __init__(self, session: Session, history: History, name: str) -> None:
        super().__init__(session)
        self.history, self.grid = history, LazyGrid(name, session, set_aside_card)
        self._photo: Photo | None = None
        self._heading, self._about = (
            loose_label(role="heading"),
            loose_label("", "muted", wrap=True),
        )
        self._stack, self._expunge_button = (
            QStackedWidget(),
            button("Expunge…", self._expunge, "danger"),
        )
        self.grid.refused.connect(history.notice.warn)
        self.grid.chosen.connect(self._chosen)
        session.expunged.connect(self._forget)

    def fill(self, view: QWidget, width: int, empty: EmptyState, *actions: QPushButton) -> None:
        buttons = row(*actions, None, self._expunge_button)
        side = column(self._heading, self._about, view, buttons)
        side.setStretch(2, 1)
        parts = [(self.grid, 1250 - width), (panel(side), width)]
        self._stack.addWidget(empty)
        self._stack.addWidget(Splitter(self.grid.accessibleName(), parts))
        self.setLayout(column(self._stack))

    def show_photo(self, photo: Photo | None) -> None:
        self._photo, count = photo, len(self.grid.selected())
        self._heading.setText(photo.person if photo else f"{count:,} photos are selected")
        about = (photo.reason and sentence(photo.reason), photo.path) if photo else ()
        self._about.setText("\n".join(filter(None, about)))
        self._expunge_button.setEnabled(photo is not None)

    def edit_selected(self, edit: Callable[[Sequence[int]], Change]) -> None:
        if self.grid.selected():
            read = self.grid.reader()
            self.history.edit(lambda: edit([photo.key for photo in read()]))

    @Slot()
    def _chosen(self) -> None:
        self._stack.setCurrentIndex(int(self.grid.count() > 0))
        if len(self.grid.selected()) == 1:
            read = self.grid.reader()
            self.session.jobs.start(self, lambda _: read()[0], self.show_photo, key="photo")
        else:
            self._forget()

    @Slot()
    def _forget(self) -> None:
        self.session.jobs.drop(self, "photo")
        self.show_photo(None)

    @Slot()
    def _expunge(self) -> None:
        if self._photo:
            ExpungeDialog(self, self.session, self.history, self._photo.person).open()


class AttentionTab(_SetAside):
    def __init__(self, session: Session, history: History) -> None:
        super().__init__(session, history, "Photos that need attention")
        self._fixer = Fixer(session, history)
        self._for_one = (
            button("Enrol this face", self._enrol, "primary"),
            button("Move to…", self._move),
            button("Split off…", self._split_off),
        )
        empty = EmptyState(
            "Nothing needs attention",
            "A photo waits here, out of searches, if it shows no face or several, if it came"
            " under two ids, or if its row describes someone else.",
        )
        self.fill(self._fixer, 680, empty, *self._for_one, button("Remove", self._remove))
        on_delete(self.grid, self._remove)

    def reload(self) -> None:
        self.grid.load(self.workspace.gallery.needing_attention)

    def show_photo(self, photo: Photo | None) -> None:
        super().show_photo(photo)
        self._fixer.show_photo(photo)
        for one in self._for_one:
            one.setEnabled(photo is not None)

    @Slot()
    def _enrol(self) -> None:
        self._fixer.save(failed=self.history.notice.fail)

    @Slot()
    def _move(self) -> None:
        if self._photo:
            move_prompt(self, self.session, self.history, [self._photo.key]).open()

    @Slot()
    def _split_off(self) -> None:
        if self._photo:
            SplitPrompt(self, self.session, self.history, [self._photo.key]).open()

    @Slot()
    def _remove(self) -> None:
        self.edit_selected(self.workspace.editing.remove)


class RemovedTab(_SetAside):
    def __init__(self, session: Session, history: History) -> None:
        super().__init__(session, history, "Removed photos")
        self._picture = PhotoView("The removed photo", session)
        empty = EmptyState(
            "Nothing has been removed",
            "Photos that you remove leave the searches but stay here, to be restored.",
        )
        self.fill(self._picture, 400, empty, button("Restore", self._restore, "primary"))

    def reload(self) -> None:
        self.grid.load(self.workspace.gallery.removed)

    def show_photo(self, photo: Photo | None) -> None:
        super().show_photo(photo)
        self._picture.show_photo(photo.key if photo else None)

    @Slot()
    def _restore(self) -> None:
        self.edit_selected(self.workspace.editing.restore)
