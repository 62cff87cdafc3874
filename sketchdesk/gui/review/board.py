"""The three ways to see a shortlist, and the keys that mark it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QTimer, Signal, Slot
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QTabBar, QWidget

from sketchdesk.core.reviews import Annotation, Assessment, Mark
from sketchdesk.gui.common.cards import Card
from sketchdesk.gui.common.fields import combo_box, line_edit
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.thumbnails import Thumbnails
from sketchdesk.gui.common.widgets import (
    EmptyState,
    button,
    column,
    label,
    loose_label,
    named,
    panel,
    row,
)
from sketchdesk.gui.jobs import Jobs
from sketchdesk.gui.review.assessment import AssessmentPanel
from sketchdesk.gui.review.comparison import Comparison
from sketchdesk.gui.review.contact_sheet import ContactSheet
from sketchdesk.gui.review.fact_sheet import FactSheet
from sketchdesk.gui.review.side_panel import SidePanel
from sketchdesk.gui.review.sources import Source
from sketchdesk.gui.review.state import Listed, Loaded, ReviewState

SHEET, FINALISTS, COMPARE, VERDICTS = range(4)
_TABS = ("Contact sheet", "Finalists", "Compare", "Verdicts")
_MARK_KEYS = "P flag · X exclude · U unmark · Ctrl+Z undo"
_KEYS = {
    SHEET: f"{_MARK_KEYS} · R exclude the rest on this screen · Space compare",
    FINALISTS: f"{_MARK_KEYS} · Space compare",
    COMPARE: f"← → candidate · {_MARK_KEYS} · C comment · Space back",
    VERDICTS: "",
}
_GLANCE_MILLISECONDS = 700
"""Faces that stay on the screen this long count as looked at; scrolling past them does not."""


class Board(QWidget):
    changed = Signal(object)
    """New assessments by photo, to be saved."""
    more_wanted = Signal()

    def __init__(self, jobs: Jobs, source: Source) -> None:
        super().__init__()
        self._jobs, self._source, self.state = jobs, source, ReviewState()
        self._current: Listed | None = None
        self._compared: int | None = None
        self._grid_tab = SHEET
        self._small = Thumbnails(source.small, jobs, self)
        self._medium = Thumbnails(source.medium, jobs, self)
        self._sheet, self._side = ContactSheet(self._small, self._medium), SidePanel()
        self._comparison, self._assessment = Comparison(), AssessmentPanel()
        self._verdicts, self._nobody = FactSheet("Verdicts"), EmptyState("", "")
        self._tabs = named(
            QTabBar(expanding=False, drawBase=False, usesScrollButtons=False), "Views"
        )
        for title in _TABS:
            self._tabs.addTab(title)
        self._tabs.setTabVisible(VERDICTS, False)
        self._hide, self._only = QCheckBox("Hide excluded"), QCheckBox("Flagged only")
        self._find = line_edit("Filter", "Filter by name or detail")
        self._find.setClearButtonEnabled(True)
        self._find.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(self._find.placeholderText()) + 44
        )
        self._caption = combo_box("Show under each face", 10)
        self._caption.setToolTip("What stands under each face")
        self._caption.currentIndexChanged.connect(self._sheet.refresh)
        self.more = button("More", self.more_wanted.emit)
        self._rest = button("Exclude the rest", self._exclude_rest)
        self._rest.setToolTip("Exclude every unmarked face on this screen, and go to the next (R)")
        self._tally, self._keys = label(role="muted"), loose_label(role="muted")
        self._glance = QTimer(self, singleShot=True, interval=_GLANCE_MILLISECONDS)
        self._arrange()
        self._connect()
        self._show_tab()

    def take(self, loaded: Loaded) -> None:
        """The current candidate stays."""
        self.state.take(loaded)
        labels = dict.fromkeys(name for one in loaded.candidates for name, _ in one.facts)
        chosen = self._caption.currentText()
        self._caption.clear()
        self._caption.addItems(["Name", *labels])
        self._caption.setCurrentText(chosen)
        self.more.setText(loaded.more)
        self.more.setAccessibleName(loaded.more)
        self._verdicts.setHtml(loaded.verdicts)
        self._tabs.setTabVisible(VERDICTS, bool(loaded.verdicts))
        self._list()

    def go_to(self, photo: int | None) -> None:
        self._list(photo)
        self.focus()

    def read_pictures(self) -> None:
        """Also after an expungement, when none that is held may stay."""
        self._small.forget()
        self._medium.forget()
        self._compared = None
        self._jobs.start(
            self, lambda _: self._source.sketches(), self._side.show_sketches, key="sketches"
        )

    def show_tab(self, tab: int) -> None:
        self._tabs.setCurrentIndex(tab)

    def commit(self) -> None:
        """What is being typed."""
        self._assessment.commit()
        self._comparison.commit()

    def _arrange(self) -> None:
        self._assessment.setFixedWidth(270)
        self._pair = panel(row(self._comparison, self._assessment, spacing=12))
        self._pair.setFocusProxy(self._comparison)
        self._pages = QStackedWidget()
        self._written = panel(column(self._verdicts))
        for page in (self._sheet, self._pair, self._written, self._nobody):
            self._pages.addWidget(page)
        tools = self._find, self._caption, self._hide, self._only, self._rest, self.more
        body, foot = row(self._side, self._pages), row(self._tally, self._keys, spacing=24)
        foot.setStretch(1, 1)
        layout = column(row(self._tabs, None, *tools), body, foot, spacing=4)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self._sheet)

    def _connect(self) -> None:
        self._tabs.currentChanged.connect(self._show_tab)
        self._sheet.current_changed.connect(self._show_current)
        self._sheet.opened.connect(self._switch_comparing)
        self._sheet.verticalScrollBar().valueChanged.connect(self._restart_glance)
        self._glance.timeout.connect(self.note_seen)
        self._side.sketch_changed.connect(self._comparison.show_sketch)
        self._comparison.annotated.connect(self._annotate)
        self._assessment.changed.connect(self._assess)
        self._assessment.mark_wanted.connect(self._mark)
        self._assessment.undo_wanted.connect(self._undo)
        self._assessment.finished.connect(self.focus)
        self._find.textChanged.connect(self._sift)
        self._find.returnPressed.connect(self.focus)
        for box, key in ((self._hide, "H"), (self._only, "F")):
            box.setToolTip(key)
            box.toggled.connect(self._sift)
            box.clicked.connect(self.focus)
            bind(self, key, box.click)
        actions: dict[str, Callable[[], object]] = {
            "P Shift+P": partial(self._mark, "flagged"),
            "X Shift+X": partial(self._mark, "excluded"),
            "U": partial(self._mark, None), "Ctrl+Z": self._undo, "I": self._side.next_sketch,
            "C": self._comment, "S": partial(self.show_tab, FINALISTS),
        }  # fmt: skip
        for keys, action in actions.items():
            bind(self, keys, action)
        bind(self._sheet, "R", self._exclude_rest).setAutoRepeat(False)
        for widget in (
            self._sheet,
            self._comparison,
        ):  # elsewhere, Space presses what has the focus
            bind(widget, "Space", self._switch_comparing)
        bind(self._comparison, "Esc", self._switch_comparing)
        for key, step in (("Left", -1), ("Right", 1)):
            bind(self._comparison.canvas, key, partial(self._step, step))

    def _card(self, position: int) -> Card:
        one = self.state.shown[position]
        view = self.state.view(one.photo)
        is_lead = one.tag.lower().endswith("lead")
        tag = one.tag if is_lead or not view.mark else view.mark.capitalize()
        ink = "accent" if view.mark == "flagged" else "warning" if tag == one.tag else "muted"
        title = (
            dict(one.facts).get(self._caption.currentText(), "–")
            if self._caption.currentIndex() > 0
            else one.title
        )
        banner = " · ".join(filter(None, (tag, "note" * view.has_notes)))
        return Card(
            one.photo, title, badge=one.rank, tag=banner,
            tag_colour=ink if tag else "muted", dimmed=view.mark == "excluded" and not one.pinned,
            tooltip="\n".join(filter(None, (one.title, *one.notices, view.comment))),
        )  # fmt: skip

    @Slot()
    def _show_tab(self) -> None:
        self.commit()
        if (tab := self._tabs.currentIndex()) in (SHEET, FINALISTS):
            self._grid_tab = tab
        self._sheet.large = self._grid_tab == FINALISTS
        self._side.arrange(picture=tab != COMPARE, large=tab == FINALISTS)
        self._side.setVisible(tab != VERDICTS)
        self._keys.setText(_KEYS[tab])
        self._sift()
        self.focus()

    @Slot()
    def _sift(self) -> None:
        self.commit()
        state, is_final = self.state, self._grid_tab == FINALISTS
        state.hide_excluded, state.flagged_only = (
            self._hide.isChecked(),
            self._only.isChecked() or is_final,
        )
        state.words = self._find.text().casefold().split()
        state.sift()
        self._list()

    def _list(self, wanted: int | None = None) -> None:
        """If the current candidate is no longer shown, the next takes their place."""
        state, tab, current = self.state, self._tabs.currentIndex(), self._current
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
        page = {COMPARE: self._pair, VERDICTS: self._written}.get(tab, self._sheet)
        page = page if state.shown or tab == VERDICTS else self._nobody
        if page is not self._pages.currentWidget():
            self._pages.setCurrentWidget(page)
            if had_focus:
                self.focus()
        self._nobody.title.setText("Nobody to show" * bool(state.loaded.title))
        self._nobody.hint.setText(_why_nobody(state))
        for box in (self._hide, self._only):
            box.setVisible(tab != VERDICTS and self._grid_tab == SHEET)
        for tool in (self._caption, self._find):  # a blind review has nothing to filter by
            tool.setVisible(tab != VERDICTS and self._caption.count() > 1)
        self._rest.setVisible(tab == SHEET and not state.loaded.finished)
        self.more.setVisible(tab == SHEET and bool(state.loaded.more))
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
        if current and self._tabs.currentIndex() == COMPARE:
            self._compare(current.photo)
        self._tally.setText(state.tally())

    def _compare(self, photo: int) -> None:
        view, editable = self.state.view(photo), not self.state.loaded.finished
        self._assessment.show_view(photo, view, editable=editable, can_undo=self.state.can_undo)
        self._comparison.show_annotations(view.annotations, editable=editable)
        self.state.seen.add(photo)
        if photo != self._compared:
            self._compared = photo
            self._comparison.await_photos(self._small.get(photo))
            self._jobs.start(
                self,
                lambda _: self._source.photos(photo),
                self._comparison.show_photos,
                key="photos",
            )

    @Slot()
    def focus(self) -> None:
        page = self._pages.currentWidget()
        (page if page in (self._sheet, self._pair) and page else self._tabs).setFocus()

    @Slot()
    def _switch_comparing(self) -> None:
        self.show_tab(self._grid_tab if self._tabs.currentIndex() == COMPARE else COMPARE)

    def _step(self, step: int) -> None:
        self.commit()
        self._sheet.set_current((self._sheet.current() or 0) + step)

    def _comment(self) -> None:
        self.show_tab(COMPARE)
        self._assessment.begin_comment()

    @Slot(object)
    def _mark(self, mark: Mark | None) -> None:
        """The same mark again clears it. Otherwise the next candidate comes up."""
        self.commit()
        state, tab = self.state, self._tabs.currentIndex()
        if not self._current or tab == VERDICTS:
            return
        positions = (self._sheet.selected() if tab != COMPARE else []) or [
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
        if self._tabs.currentIndex() == SHEET and self.note_seen():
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
        turns = self._tabs.currentIndex() == SHEET and position >= self._sheet.in_view().stop
        if turns and self._unmarked():
            following = None
        self._saved(views, following)
        if turns and following:
            self._sheet.scroll_to_top(self._sheet.current() or 0)

    @Slot(int, object)
    def _assess(self, photo: int, view: Assessment) -> None:
        if any(one.photo == photo for one in self.state.loaded.candidates):
            self._saved(self.state.change({photo: view}))

    @Slot(object)
    def _annotate(self, annotations: tuple[Annotation, ...]) -> None:
        if self._compared:
            self._assess(
                self._compared, replace(self.state.view(self._compared), annotations=annotations)
            )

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
    if state.words:
        return "Nobody here has those words. Clear the filter."
    if state.flagged_only:
        return "Nobody is flagged. On the contact sheet, press P on a face that looks alike."
    return "Everyone is excluded. Untick Hide excluded to see them, or give your verdict."
