"""The three ways to see a shortlist, and the keys that mark it."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

from PySide6.QtCore import QTimer, Signal, Slot
from PySide6.QtWidgets import QStackedWidget, QWidget

from sketchdesk.core.cases.reviews import Assessment, Mark
from sketchdesk.gui.common.cards import Card
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.thumbnails import Thumbnails
from sketchdesk.gui.common.widgets import (
    EmptyState,
    column,
    label,
    loose_label,
    row,
)
from sketchdesk.gui.jobs import Jobs
from sketchdesk.gui.review.compare_page import ComparePage
from sketchdesk.gui.review.contact_sheet import ContactSheet, card_of
from sketchdesk.gui.review.side_panel import SidePanel
from sketchdesk.gui.review.sources import Source
from sketchdesk.gui.review.state import Listed, Loaded, ReviewState
from sketchdesk.gui.review.view_bar import Pane, ViewBar

_MARK_KEYS = "P flag · X exclude · U unmark · Ctrl+Z undo"
_KEYS = {
    Pane.SHEET: f"{_MARK_KEYS} · R exclude the rest on this screen · Space compare · S finalists",
    Pane.FINALISTS: f"{_MARK_KEYS} · Space compare",
    Pane.COMPARE: f"← → candidate · {_MARK_KEYS} · C comment · Space back",
}
_GLANCE_MILLISECONDS = 700
"""Faces that stay on the screen this long count as looked at; scrolling past them does not."""


class Board(QWidget):
    changed = Signal(object)
    """New assessments by photo, to be saved."""
    more_wanted = Signal()
    commit_wanted = Signal()
    pictures_stale = Signal()

    def __init__(self, jobs: Jobs, source: Source) -> None:
        super().__init__()
        self._jobs, self._source, self.state = jobs, source, ReviewState()
        self._current: Listed | None = None
        self._grid_tab = Pane.SHEET
        self._small = Thumbnails(source.small, jobs, self)
        self._medium = Thumbnails(source.medium, jobs, self)
        self._sheet, self._side = ContactSheet(self._small, self._medium), SidePanel()
        self._nobody = EmptyState("", "")
        self.bar = ViewBar(self._exclude_rest, self.more_wanted.emit)
        self._tally, self._keys = label(role="muted"), loose_label(role="muted")
        self._glance = QTimer(self, singleShot=True, interval=_GLANCE_MILLISECONDS)
        self._arrange()
        self._connect()
        self._show_tab()

    def take(self, loaded: Loaded) -> None:
        """The current candidate stays."""
        self.state.take(loaded)
        self.bar.take(loaded)
        self._list()

    def go_to(self, photo: int | None) -> None:
        self._list(photo)
        self.focus()

    def go_to_unseen(self) -> None:
        """The first such face comes to the top of the screen."""
        state = self.state
        self.go_to(next((one.photo for one in state.shown if one.photo not in state.seen), None))
        self._sheet.scroll_to_top(self._sheet.current() or 0)

    def read_pictures(self) -> None:
        """Also after an expungement, when none that is held may stay."""
        self._small.forget()
        self._medium.forget()
        self.pictures_stale.emit()
        self._jobs.start(
            self, lambda _: self._source.sketches(), self._side.show_sketches, key="sketches"
        )

    def _turn_to(self, tab: Pane) -> None:
        self.bar.tabs.setCurrentIndex(tab)

    def commit(self) -> None:
        """What is being typed."""
        self.commit_wanted.emit()

    def _arrange(self) -> None:
        self._pages = QStackedWidget()
        for page in (self._sheet, self._nobody):
            self._pages.addWidget(page)
        body, foot = row(self._side, self._pages), row(self._tally, self._keys, spacing=24)
        foot.setStretch(1, 1)
        layout = column(self.bar, body, foot, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._sheet)

    def _connect(self) -> None:
        self.bar.tabs.currentChanged.connect(self._show_tab)
        self._sheet.current_changed.connect(self._show_current)
        self._sheet.opened.connect(self._switch_comparing)
        self._sheet.verticalScrollBar().valueChanged.connect(self._restart_glance)
        self._glance.timeout.connect(self.note_seen)
        self.bar.sifted.connect(self._sift)
        self.bar.done.connect(self.focus)
        self.bar.caption.currentIndexChanged.connect(self._sheet.refresh)
        actions: dict[str, Callable[[], object]] = {
            "P Shift+P": partial(self._mark, "flagged"),
            "X Shift+X": partial(self._mark, "excluded"),
            "U": partial(self._mark, None), "Ctrl+Z": self._undo, "I": self._side.next_sketch,
            "C": self._comment, "S": partial(self._turn_to, Pane.FINALISTS),
            "H": self.bar.hide_excluded.click, "F": self.bar.flagged_only.click,
        }  # fmt: skip
        for keys, action in actions.items():
            bind(self, keys, action)
        bind(self._sheet, "R", self._exclude_rest).setAutoRepeat(False)
        bind(self._sheet, "Space", self._switch_comparing)  # elsewhere, it presses a button

    @cached_property
    def _compare(self) -> ComparePage:
        """Built when it is first wanted, so that the contact sheet opens sooner."""
        self._pages.addWidget(page := ComparePage(self._jobs, self._source, self.state))
        comparison, assessment = page.comparison, page.assessment
        comparison.show_sketch(self._side.sketch)
        self.commit_wanted.connect(page.commit)
        self.pictures_stale.connect(page.forget)
        self._side.sketch_changed.connect(comparison.show_sketch)
        page.changed.connect(self._assess)
        assessment.mark_wanted.connect(self._mark)
        assessment.undo_wanted.connect(self._undo)
        assessment.finished.connect(self.focus)
        bind(comparison, "Space Esc", self._switch_comparing)
        for key, step in (("Left", -1), ("Right", 1)):
            bind(comparison.canvas, key, partial(self._step, step))
        return page

    def _card(self, position: int) -> Card:
        one = self.state.shown[position]
        return card_of(one, self.state.view(one.photo), self.bar.caption_of(one))

    @Slot()
    def _show_tab(self) -> None:
        self.commit()
        if (tab := self.bar.tab) in (Pane.SHEET, Pane.FINALISTS):
            self._grid_tab = tab
        self._sheet.large = self._grid_tab == Pane.FINALISTS
        self._side.arrange(picture=tab != Pane.COMPARE, large=tab == Pane.FINALISTS)
        self._keys.setText(_KEYS[tab])
        self._sift()
        self.focus()

    @Slot()
    def _sift(self) -> None:
        self.commit()
        state, bar = self.state, self.bar
        state.hide_excluded, state.filter = bar.hide_excluded.isChecked(), bar.filter.text()
        state.flagged_only = bar.flagged_only.isChecked() or self._grid_tab == Pane.FINALISTS
        state.sift()
        self._list()

    def _list(self, wanted: int | None = None) -> None:
        """If the current candidate is no longer shown, the next takes their place."""
        state, tab, current = self.state, self.bar.tab, self._current
        position = state.position_of(wanted or (current.photo if current else None))
        if position is None:
            order = {one.photo: at for at, one in enumerate(state.loaded.candidates)}
            gone = order.get(current.photo, 0) if current else 0
            position = min(
                sum(order[one.photo] < gone for one in state.shown), len(state.shown) - 1
            )
        self._sheet.show_cards(len(state.shown), self._card)
        self._sheet.set_current(position)
        had_focus = self._pages.isAncestorOf(self.window().focusWidget() or self)
        page = (
            (self._compare if tab == Pane.COMPARE else self._sheet) if state.shown else self._nobody
        )
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            if had_focus:
                self.focus()
        self._nobody.title.setText("Nobody to show" * bool(state.loaded.title))
        self._nobody.hint.setText(_why_nobody(state))
        self.bar.arrange(state.loaded, finalists=self._grid_tab == Pane.FINALISTS)
        self._show_current()
        self._restart_glance()

    @Slot()
    def _show_current(self) -> None:
        position, state = self._sheet.current(), self.state
        current = (
            state.shown[position] if position is not None and position < len(state.shown) else None
        )
        if current != self._current:
            self._current = current
            self._side.show_candidate(current)
        if current and self.bar.tab == Pane.COMPARE:
            self._compare.show_candidate(current.photo, self._small.get(current.photo))
        self._tally.setText(state.tally())

    @Slot()
    def focus(self) -> None:
        page = self._pages.currentWidget()
        (page if page and page is not self._nobody else self.bar.tabs).setFocus()

    @Slot()
    def _switch_comparing(self) -> None:
        self._turn_to(self._grid_tab if self.bar.tab == Pane.COMPARE else Pane.COMPARE)

    def _step(self, step: int) -> None:
        self.commit()
        self._sheet.set_current((self._sheet.current() or 0) + step)

    def _comment(self) -> None:
        self._turn_to(Pane.COMPARE)
        self._compare.assessment.begin_comment()

    @Slot(object)
    def _mark(self, mark: Mark | None) -> None:
        """The same mark again clears it. Otherwise the next candidate comes up."""
        self.commit()
        state, tab = self.state, self.bar.tab
        if not self._current:
            return
        positions = (self._sheet.selected() if tab != Pane.COMPARE else []) or [
            self._sheet.current() or 0
        ]
        photos = [state.shown[position].photo for position in positions]
        if all(state.view(photo).mark == mark for photo in photos):
            mark = None
        self.note_seen()
        views = state.change(state.with_mark(photos, mark))
        if mark:
            self._advance(views, positions[-1] + 1)
        else:
            self._saved(views)

    @Slot()
    def _exclude_rest(self) -> None:
        state = self.state
        if self.bar.tab == Pane.SHEET and self.note_seen():
            end = self._sheet.in_view().stop
            self._advance(state.change(state.with_mark(self._unmarked(), "excluded")), end)
            self.focus()

    def _on_screen(self) -> list[Listed]:
        screen = self._sheet.in_view()
        return self.state.shown[screen.start : screen.stop]

    def _unmarked(self) -> list[int]:
        photos = (one.photo for one in self._on_screen() if not one.pinned)
        return [photo for photo in photos if not self.state.view(photo).mark]

    def _advance(self, views: Mapping[int, Assessment], position: int) -> None:
        """The sheet turns a whole screen at once, and only when every face on it has a mark."""
        following = next((one.photo for one in self.state.shown[position:]), None)
        turns = self.bar.tab == Pane.SHEET and position >= self._sheet.in_view().stop
        if turns and self._unmarked():
            following = None
        self._saved(views, following)
        if turns and following:
            self._sheet.scroll_to_top(self._sheet.current() or 0)

    @Slot(int, object)
    def _assess(self, photo: int, view: Assessment) -> None:
        if any(one.photo == photo for one in self.state.loaded.candidates):
            self._saved(self.state.change({photo: view}))

    @Slot()
    def _undo(self) -> None:
        self.commit()
        views = self.state.undo()
        self._saved(views, next(iter(views), None))

    def _saved(self, views: Mapping[int, Assessment], following: int | None = None) -> None:
        if self.state.sift():
            self._list(following)
        elif (position := self.state.position_of(following)) is not None:
            self._sheet.set_current(position)
        self._show_current()
        self._sheet.refresh()
        if views:
            self.changed.emit(views)

    @Slot()
    def _restart_glance(self) -> None:
        self._glance.start()

    @Slot()
    def note_seen(self) -> bool:
        """Returns whether all faces on the screen have arrived; only those count."""
        if not self._sheet.isVisible():
            return False
        photos = {one.photo for one in self._on_screen()}
        arrived = {photo for photo in photos if self._small.get(photo) is not None}
        self.state.seen |= arrived
        self._tally.setText(self.state.tally())
        if arrived != photos:
            self._glance.start()
        return bool(photos) and arrived == photos


def _why_nobody(state: ReviewState) -> str:
    if not state.loaded.title:
        return ""
    if not state.loaded.candidates:
        return "Search with an image of this person first."
    if state.filter.strip():
        return "Nobody here has those words. Clear the filter."
    if state.flagged_only:
        return "Nobody is flagged. On the contact sheet, press P on a face that looks alike."
    return "Everyone is excluded. Untick Hide excluded to see them, or give your verdict."
