"""A screen of faces beside the composite so far, whose parts can be locked."""

from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from sketchdesk.core.composites import PARTS
from sketchdesk.gui.common.widgets import button, column, label, loose_label, named, panel, row
from sketchdesk.gui.composite.faces import PICK_HINT, FaceGrid, FaceView
from sketchdesk.gui.composite.state import CompositeState
from sketchdesk.services.composites.composite import Composite

_USUAL_SCREENS = 8
_ENOUGH_HINT = "When the faces get no closer, go on to “2. Hair and details”."


class ChoosingView(QWidget):
    def __init__(self, state: CompositeState) -> None:
        super().__init__()
        self._state, self.grid = state, FaceGrid(state)
        self._count, self._donor = label(role="heading"), label(role="muted", wrap=True)
        self._hint = loose_label(PICK_HINT)
        self._next = button("Next screen", state.next_screen, "primary")
        self._locks = {part: QCheckBox(f"Lock the {part}") for part in PARTS}
        self._takers = [button("Take the whole face", partial(self._take, None))]
        parts = QGridLayout()
        parts.setVerticalSpacing(4)
        for line, (part, lock) in enumerate(self._locks.items()):
            lock.clicked.connect(partial(self._lock, part))
            self._takers.append(
                named(button("Take", partial(self._take, part)), f"Take the {part}")
            )
            parts.addWidget(named(lock, lock.text()), line, 0)
            parts.addWidget(self._takers[-1], line, 1)
        side = panel(
            column(label("So far", "heading"), FaceView(state), self._donor, parts, self._takers[0])
        )
        side.setFixedWidth(self.fontMetrics().horizontalAdvance("Lock the mouth Take") + 130)
        foot = row(self._count, self._hint, button("None is alike", self._skip), self._next)
        foot.setStretch(1, 1)
        self.setLayout(row(column(self.grid, foot), side))
        state.redrawn.connect(self._show)

    @Slot()
    def _show(self) -> None:
        if not (shown := self._state.shown):
            return
        draft, picks = shown.step.draft, self._state.picks
        is_enough = (done := len(draft.choices)) >= _USUAL_SCREENS
        self._count.setText(
            f"Round {done + 1}" + ("" if is_enough else f" of about {_USUAL_SCREENS}")
        )
        self._hint.setText(_ENOUGH_HINT if is_enough else PICK_HINT)
        self._next.setEnabled(bool(picks))
        donor = (
            f"face {picks[-1] + 1}, the last one picked" if picks else "another face: pick it first"
        )
        self._donor.setText(f"Lock a part that is right, or take it from {donor}.")
        for part, lock in self._locks.items():
            lock.setChecked(part in draft.locked)
        for taker in self._takers:
            taker.setEnabled(bool(picks))

    def _lock(self, part: str, *_: object) -> None:
        locked = self._locks[part].isChecked()
        self._state.do(partial(Composite.lock if locked else Composite.unlock, part=part))

    def _take(self, part: str | None, *_: object) -> None:
        self._state.do(partial(Composite.take, face=self._state.picks[-1], part=part))

    @Slot()
    def _skip(self) -> None:
        self._state.do(Composite.skip)
