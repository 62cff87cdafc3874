"""After the screens: hair, beard, glasses, sliders, scars and moles."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QIcon, QImage, QPainter, QPen, QPixmap, QShowEvent
from PySide6.QtWidgets import (
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QSlider,
    QTabWidget,
    QWidget,
)

from sketchdesk.composites.painting import CHOICES
from sketchdesk.core.arrays import Pixels
from sketchdesk.core.composites import FACE_SLIDERS, STYLED
from sketchdesk.gui.common.fields import choice, choose
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.widgets import button, column, label, named, panel, row
from sketchdesk.gui.composite.faces import FaceView
from sketchdesk.gui.composite.state import CompositeState
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.theme import colour

_ICON, _NOTCHES = QSize(84, 105), 20
_MARK_HINTS = {
    "": "",
    "mole": "Click where the mole is. Drag a little to make it larger.",
    "scar": "Drag from one end of the scar to the other.",
}


class _Styles(QListWidget):
    """Each choice of one thing, tried on the composite."""

    def __init__(self, state: CompositeState, field: str, none: str) -> None:
        super().__init__()
        self.setViewMode(self.ViewMode.IconMode)
        self.setIconSize(_ICON)
        self._state, self._field, self._names = state, field, [None, *CHOICES[field]]
        self._drawn_for: object = None
        self.setAccessibleName(STYLED[field])
        self.setMovement(self.Movement.Static)
        self.setResizeMode(self.ResizeMode.Adjust)
        self.setGridSize(_ICON + QSize(14, self.fontMetrics().height() + 12))
        blank = QPixmap(_ICON)
        blank.fill(Qt.GlobalColor.lightGray)
        for name in self._names:
            QListWidgetItem(QIcon(blank), (name or none).capitalize(), self)
        self.currentRowChanged.connect(self._choose)
        state.changed.connect(self._show)

    def showEvent(self, event: QShowEvent) -> None:
        self._show()

    @Slot(int)
    def _choose(self, at: int) -> None:
        self._state.do(lambda composite: composite.adjust(**{self._field: self._names[at]}))

    @Slot()
    def _show(self) -> None:
        state = self._state
        if not (state.has_witness and state.shown and state.composite and self.isVisible()):
            return
        composite, draft = state.composite, state.shown.step.draft
        self.blockSignals(True)
        self.setCurrentRow(self._names.index(getattr(draft.looks, self._field)))
        self.blockSignals(False)
        showing = composite.key, draft.face, draft.locked, vars(draft.looks) | {self._field: None}
        if showing != self._drawn_for:
            self._drawn_for = showing
            for at, name in enumerate(self._names):
                draw = partial(composite.picture, **{self._field: name})
                state.session.jobs.start(
                    self, partial(_image, draw), partial(self._set_icon, at),
                    failed=lambda _: None, lane=Lane.THUMBNAILS, key=at,
                )  # fmt: skip

    def _set_icon(self, at: int, image: QImage) -> None:
        icon, picture = QIcon(), QPixmap.fromImage(image)
        icon.addPixmap(picture, QIcon.Mode.Normal)
        with QPainter(framed := picture.copy()) as painter:
            painter.setPen(QPen(colour("accent"), picture.width() / 12))
            painter.drawRect(framed.rect())
        icon.addPixmap(framed, QIcon.Mode.Selected)
        self.item(at).setIcon(icon)


def _image(draw: Callable[[], Pixels], _: object) -> QImage:
    return to_image(draw())


class _Slider(QSlider):
    def __init__(self, state: CompositeState, name: str) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setRange(-_NOTCHES, _NOTCHES)
        self.setPageStep(5)
        self._state, self._name = state, name
        self.setAccessibleName(FACE_SLIDERS[name])
        self.setTickPosition(self.TickPosition.TicksBelow)
        self.setTickInterval(_NOTCHES)
        self.setTracking(False)  # a drag is one change in the log, made when it ends
        self.sliderMoved.connect(self._try)
        self.sliderReleased.connect(self._keep)
        self.valueChanged.connect(self._keep)
        state.changed.connect(self._show)

    @Slot(int)
    def _try(self, position: int) -> None:
        self._state.try_out(**{self._name: position / _NOTCHES})

    @Slot()
    def _keep(self) -> None:
        change = {self._name: self.sliderPosition() / _NOTCHES}
        self._state.do(lambda composite: composite.adjust(**change))

    @Slot()
    def _show(self) -> None:
        if (shown := self._state.shown) and not self.isSliderDown():
            self.blockSignals(True)
            self.setValue(round(shown.step.draft.looks.sliders.get(self._name, 0) * _NOTCHES))
            self.blockSignals(False)


class RefiningView(QWidget):
    def __init__(self, state: CompositeState) -> None:
        super().__init__()
        self._state, self.face, self._marking = state, FaceView(state), ""
        tones = {None: "Not chosen"} | {name: name.capitalize() for name in CHOICES["hair_tone"]}
        self._tone = choice(STYLED["hair_tone"], tones, self._choose_tone)
        sliders = QGridLayout()
        sliders.setSpacing(14)
        lines = -(-len(FACE_SLIDERS) // 2)
        for at, (name, title) in enumerate(FACE_SLIDERS.items()):
            sliders.addWidget(label(title), at % lines, at // lines * 2)
            sliders.addWidget(_Slider(state, name), at % lines, at // lines * 2 + 1)
        self._tools = {
            kind: button(f"Add a {kind}", partial(self._set_marking, kind))
            for kind in ("mole", "scar")
        }
        for tool in self._tools.values():
            tool.setCheckable(True)
        self._remove, self._hint = (
            button("Remove the last mark", self._remove_mark),
            label(role="muted"),
        )
        pages = {
            "Hair": column(
                row(label("Colour of hair and beard"), self._tone, None),
                _Styles(state, "hair", "not seen"),
            ),
            "Beard": column(_Styles(state, "beard", "none")),
            "Glasses": column(_Styles(state, "glasses", "none")),
            "Shape and age": column(
                sliders, label("Left is less, and right is more.", "muted"), None
            ),
        }
        self.tabs = named(QTabWidget(), "What to change")
        for title, layout in pages.items():
            self.tabs.addTab(panel(layout), title)
        left = column(self.face, self._hint, row(None, *self._tools.values(), self._remove, None))
        self.setLayout(both := row(left, self.tabs))
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        self.face.marked.connect(self._add_mark)
        state.changed.connect(self._show)

    @Slot()
    def _show(self) -> None:
        if shown := self._state.shown:
            choose(self._tone, shown.step.draft.looks.hair_tone)
            self._remove.setEnabled(bool(shown.step.draft.looks.blemishes))

    @Slot()
    def _choose_tone(self) -> None:
        tone = self._tone.currentData()
        self._state.do(lambda composite: composite.adjust(hair_tone=tone))

    def _set_marking(self, kind: str, *_: object) -> None:
        self._marking = "" if kind == self._marking else kind
        for name, tool in self._tools.items():
            tool.setChecked(name == self._marking)
        self._hint.setText(_MARK_HINTS[self._marking])
        self.face.set_marking(bool(self._marking))

    @Slot(object, object)
    def _add_mark(self, start: tuple[float, float], end: tuple[float, float]) -> None:
        kind = self._marking
        self._set_marking("")
        self._state.do(lambda composite: composite.add_blemish(kind, start, end))

    @Slot()
    def _remove_mark(self) -> None:
        self._state.do(lambda one: one.adjust(blemishes=one.draft.looks.blemishes[:-1]))
