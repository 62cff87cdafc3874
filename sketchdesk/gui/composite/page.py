"""The Composite page: start, choose, refine, and then search or publish."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from sketchdesk.composites.publishing import Style
from sketchdesk.core.queries import Query, Tile
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.widgets import (
    Notice,
    button,
    column,
    label,
    loose_label,
    named,
    panel,
    row,
)
from sketchdesk.gui.composite.choosing import ChoosingView
from sketchdesk.gui.composite.faces import FaceView, WitnessView
from sketchdesk.gui.composite.refining import RefiningView
from sketchdesk.gui.composite.replay import ReplayDialog
from sketchdesk.gui.composite.starting import StartView
from sketchdesk.gui.composite.state import CompositeState
from sketchdesk.gui.session import Session
from sketchdesk.services.composites.composite import Composite

_FREEZING = "Once it is finished, the composite can never be changed. Is the witness satisfied?"
_FROZEN = (
    "It is frozen and filed under the case. Let the witness leave before you search: "
    "seeing candidates can spoil a later identification."
)
_NO_PICKS = "The witness has picked no face yet, so this is only the gallery's average face. "
_NO_HAIR = "No hair was chosen, so a search leaves the hair out."


class CompositePage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.notice = session, Notice()
        self.state = state = CompositeState(session, self)
        self.start = StartView(state, self.notice)
        self.choosing, self.refining = ChoosingView(state), RefiningView(state)
        self._bar, self._finished, self._stack = (
            self._make_bar(),
            self._make_finished(),
            QStackedWidget(),
        )
        for view in (self.start, self.choosing, self.refining, self._finished):
            self._stack.addWidget(view)
        self.setLayout(layout := column(self._bar, self.notice, self._stack))
        layout.setStretch(2, 1)
        bind(self, "Ctrl+Z", self._undo_button.click)
        bind(self, "Ctrl+Y Ctrl+Shift+Z", self._redo_button.click)
        state.changed.connect(self._show)
        state.failed.connect(self.notice.fail)
        self._show()

    def _make_bar(self) -> QWidget:
        self._stages = named(QTabBar(drawBase=False), "Stage")
        self._stages.addTab("1. Choose faces")
        self._stages.addTab("2. Hair and details")
        self._stages.currentChanged.connect(self._change_stage)
        self._title = loose_label(role="muted")
        self._undo_button = button("Undo", partial(self._do, Composite.undo))
        self._redo_button = button("Redo", partial(self._do, Composite.redo))
        bar = QWidget()
        bar.setLayout(layout := row(
            self._stages, self._title, self._undo_button, self._redo_button,
            button("Witness view", self._show_witness), button("Save and close", self._close),
            button("Finish…", self._ask_to_finish),
        ))  # fmt: skip
        layout.setStretch(1, 1)
        return bar

    def _make_finished(self) -> QWidget:
        self._heading, self._facts = label(role="title"), loose_label(role="muted", wrap=True)
        side = panel(column(
            self._heading, self._facts, label(_FROZEN, wrap=True),
            button("Search with it", self._search, "primary"),
            label("For a bulletin", "heading"),
            button("Save as a photo…", partial(self._save, "photo")),
            button("Save as a pencil drawing…", partial(self._save, "pencil")),
            None, button("Replay", self._replay), button("Back to the list", self._close),
        ))  # fmt: skip
        side.setFixedWidth(self.fontMetrics().averageCharWidth() * 48)
        view = QWidget()
        view.setLayout(row(FaceView(self.state), side))
        return view

    @Slot()
    def _show(self) -> None:
        state, shown = self.state, self.state.shown
        self._session.witness_present.emit(state.has_witness)
        self._bar.setVisible(state.has_witness)
        self._undo_button.setEnabled(
            bool(shown and state.has_witness and shown.step.undo is not None)
        )
        self._redo_button.setEnabled(bool(shown and state.has_witness and shown.step.redo))
        working = self.choosing if state.choosing else self.refining
        view = self.start if not shown else working if state.has_witness else self._finished
        if view is not self._stack.currentWidget():
            self._stack.setCurrentWidget(view)
            if view is self.choosing:
                self.choosing.grid.setFocus()
            elif view is self._finished:
                self._session.cases_changed.emit()
        if shown:
            summary = shown.summary
            self._stages.setCurrentIndex(0 if state.choosing else 1)
            self._heading.setText(f"Composite {summary.key}")
            self._title.setText(f"Composite {summary.key}, case {summary.case}")
            facts = (
                f"Case: {summary.case}", summary.sought and f"Person sought: {summary.sought}",
                summary.witness and f"Witness: {summary.witness}",
                summary.description and f"Made from: {summary.description}",
                not shown.step.draft.looks.hair and _NO_HAIR,
            )  # fmt: skip
            self._facts.setText("\n".join(fact for fact in facts if isinstance(fact, str) and fact))

    def _do(self, change: Callable[[Composite], object], *_: object) -> None:
        self.notice.clear()
        self.state.do(change)

    @Slot(int)
    def _change_stage(self, stage: int) -> None:
        if (stage == 0) != self.state.choosing:
            self.state.set_choosing(stage == 0)

    @Slot()
    def _show_witness(self) -> None:
        if not any(view.isVisible() for view in self.findChildren(WitnessView)):
            WitnessView(self.state, self)

    @Slot()
    def _ask_to_finish(self) -> None:
        if shown := self.state.shown:
            draft = shown.step.draft
            is_average = not (draft.choices or draft.locked or any(draft.face))
            question = _NO_PICKS + _FREEZING if is_average else _FREEZING
            self.notice.warn(question, "Finish and freeze", partial(self._do, Composite.finish))

    @Slot()
    def _close(self) -> None:
        self.notice.clear()
        self.state.open(None)

    @Slot()
    def _search(self) -> None:
        if composite := self.state.composite:
            self._session.jobs.start(
                self,
                lambda _: composite.finish(),
                self._offer,
                failed=self.notice.fail,
                key="search",
            )

    def _offer(self, tile: Tile) -> None:
        if shown := self.state.shown:
            self._session.query_offered.emit(
                Query((tile,)), shown.summary.case, shown.summary.sought
            )

    def _save(self, style: Style, *_: object) -> None:
        if composite := self.state.composite:
            save_file(
                self._session.jobs, self.notice, f"Composite {composite.key} {style}",
                {".png": "PNG picture", ".jpg": "JPEG picture"},
                lambda path, _: composite.save(path, style),
            )  # fmt: skip

    @Slot()
    def _replay(self) -> None:
        if composite := self.state.composite:
            ReplayDialog(self, self._session, composite.key).open()
