"""Any image of the person sought against any photo of a candidate."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QLineEdit, QSlider, QWidget

from sketchdesk.core.arrays import Pixels
from sketchdesk.core.cases.reviews import Annotation
from sketchdesk.gui.common.fields import choice, combo_box
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.widgets import button, column, label, named, row
from sketchdesk.gui.review.canvas import ReviewCanvas, View
from sketchdesk.gui.review.sources import UprightImage

_SKETCH, _PHOTO = 0, 1
_NEAR = 0.03
"""A click within this share of the face from an annotation edits it."""


def adjusted(pixels: Pixels, brightness: float, contrast: float) -> Pixels:
    """Both go from -1 to 1. Brightness is a gamma, which lifts shadows and keeps highlights."""
    levels = np.linspace(0, 1, 256) ** 3**-brightness
    table = np.clip((levels - 0.5) * 3**contrast + 0.5, 0, 1)
    return np.asarray(np.rint(table * 255).astype(np.uint8)[pixels])


def _slider(name: str, least: int, value: int) -> QSlider:
    slider = named(QSlider(Qt.Orientation.Horizontal), name)
    slider.setRange(least, 100)
    slider.setValue(value)
    slider.setSingleStep(5)
    slider.setMaximumWidth(150)
    slider.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return slider


class Comparison(QWidget):
    annotated = Signal(object)
    """All of the candidate's annotations, after a change."""

    def __init__(self) -> None:
        super().__init__()
        self.canvas = ReviewCanvas()
        self._faces: list[UprightImage | None] = [None, None]
        self._tones = [(0, 0), (0, 0)]
        self._photos: Sequence[UprightImage] = ()
        self._annotations: tuple[Annotation, ...] = ()
        self._editing: Annotation | None = None
        self._view = choice("View (V)", {one: one.value for one in View}, self._apply_view)
        self._blend = _slider("How much of the sketch shows", 0, 50)
        self._photo = combo_box("Candidate's photos (N)", 20)
        self._annotate = button("Annotate", self._switch_annotating)
        self._annotate.setCheckable(True)
        self._annotate.setToolTip("Click a spot on either face to put a note there (A)")
        self._side = choice("Adjust", {_PHOTO: "Photo", _SKETCH: "Sketch"}, self._show_tones)
        self._brightness, self._contrast = (
            _slider("Brightness", -100, 0),
            _slider("Contrast", -100, 0),
        )
        reset = button("Reset", self.reset)
        reset.setToolTip("Undo zoom, brightness and contrast (0). Scroll to zoom; drag to pan.")
        for tool in (reset, self._annotate):
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._note = named(QLineEdit(self.canvas, placeholderText="Note, then Enter"), "Annotation")
        self._note.hide()
        tones = (
            label("Brightness", "muted"),
            self._brightness,
            label("Contrast", "muted"),
            self._contrast,
        )
        self.setLayout(
            column(
                row(self._view, self._blend, None, self._annotate, self._photo),
                self.canvas,
                row(self._side, *tones, None, reset),
                spacing=6,
            )
        )
        self.setFocusProxy(self.canvas)
        self._blend.valueChanged.connect(self._apply_view)
        self._photo.currentIndexChanged.connect(self._show_photo)
        for slider in (self._brightness, self._contrast):
            slider.valueChanged.connect(self._adjust)
        self.canvas.pointed.connect(self._begin_note)
        self._note.editingFinished.connect(self.commit)
        actions: dict[str, Callable[[], object]] = {
            "V": self._next_view, "N": self._next_photo, "A": self._annotate.click, "0": self.reset,
            "+ =": partial(self.canvas.zoom, 1), "-": partial(self.canvas.zoom, -1),
        }  # fmt: skip
        for keys, action in actions.items():
            bind(self, keys, action)
        self._apply_view()

    @Slot(object)
    def show_sketch(self, sketch: UprightImage | None) -> None:
        self._show(_SKETCH, sketch)

    def await_photos(self, preview: QImage | None) -> None:
        """The last candidate's face goes at once: it must never show under this one's name."""
        self._tones[_PHOTO] = 0, 0
        self._show_tones()
        self.show_photos(())
        self.canvas.show_face(_PHOTO, preview)

    def show_photos(self, photos: Sequence[UprightImage]) -> None:
        self._photos = photos
        self._photo.clear()
        self._photo.addItems(
            [f"{at} of {len(photos)}: {one.caption}" for at, one in enumerate(photos, 1)]
        )
        self._show_photo()

    def show_annotations(self, annotations: tuple[Annotation, ...], *, editable: bool) -> None:
        self._annotations = annotations
        self._annotate.setEnabled(editable)
        self._annotate.setChecked(editable and self._annotate.isChecked())
        self._switch_annotating()
        self.canvas.pins = [
            [one for one in annotations if face and one.picture == face.name]
            for face in self._faces
        ]
        self.canvas.update()

    @Slot()
    def commit(self) -> None:
        """A note that is left empty is removed."""
        if spot := self._editing:
            self._editing, text = None, self._note.text().strip()
            if self._note.hasFocus():
                self.canvas.setFocus()
            self._note.hide()
            kept = [one for one in self._annotations if one != spot]
            self.annotated.emit(
                (*kept, *[Annotation(spot.picture, spot.x, spot.y, text)] * bool(text))
            )

    @Slot()
    def reset(self) -> None:
        self._tones = [(0, 0), (0, 0)]
        self._show_tones()
        self.canvas.fit()
        for side, face in enumerate(self._faces):
            self._show(side, face)

    def _show(self, side: int, face: UprightImage | None) -> None:
        self._faces[side], pixels = face, face.pixels if face else None
        if pixels is not None and any(tones := self._tones[side]):
            pixels = adjusted(pixels, *(tone / 100 for tone in tones))
        self.canvas.show_face(side, to_image(pixels), "no picture" * bool(face))
        self.show_annotations(self._annotations, editable=self._annotate.isEnabled())

    @Slot()
    def _show_photo(self) -> None:
        index = self._photo.currentIndex()
        self._show(_PHOTO, self._photos[index] if 0 <= index < len(self._photos) else None)

    @Slot()
    def _next_photo(self) -> None:
        self._photo.setCurrentIndex((self._photo.currentIndex() + 1) % max(self._photo.count(), 1))

    @Slot()
    def _next_view(self) -> None:
        self._view.setCurrentIndex((self._view.currentIndex() + 1) % len(View))
        self._apply_view()

    @Slot()
    def _apply_view(self) -> None:
        self.canvas.view = list(View)[self._view.currentIndex()]
        self.canvas.blend = self._blend.value() / 100
        self._blend.setVisible(self.canvas.view is not View.SIDE_BY_SIDE)
        self.canvas.update()

    @Slot()
    def _show_tones(self) -> None:
        tones = self._tones[self._side.currentData()]
        for slider, tone in zip((self._brightness, self._contrast), tones, strict=True):
            slider.blockSignals(True)
            slider.setValue(tone)
            slider.blockSignals(False)

    @Slot()
    def _adjust(self) -> None:
        side = self._side.currentData()
        self._tones[side] = self._brightness.value(), self._contrast.value()
        self._show(side, self._faces[side])

    @Slot()
    def _switch_annotating(self) -> None:
        self.canvas.set_pointing(self._annotate.isChecked())

    @Slot(int, float, float)
    def _begin_note(self, side: int, x: float, y: float) -> None:
        self.commit()
        if face := self._faces[side]:
            near = (
                one for one in self.canvas.pins[side] if abs(one.x - x) + abs(one.y - y) < _NEAR
            )
            self._editing = spot = next(near, Annotation(face.name, round(x, 4), round(y, 4)))
            self._note.setText(spot.text)
            self._note.resize(self._note.sizeHint())
            place = self.canvas.spot(side, spot).toPoint()
            self._note.move(
                min(place.x(), self.canvas.width() - self._note.width()),
                min(place.y(), self.canvas.height() - self._note.height()),
            )
            self._note.show()
            self._note.setFocus()
