"""The controls that repaint a query image."""

from dataclasses import replace

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QCheckBox, QFormLayout, QScrollArea, QSlider, QWidget

from sketchdesk.core.edits import ERASABLE, SLIDERS, Edits
from sketchdesk.gui.common.widgets import column, label, named, row
from sketchdesk.gui.editor.canvas import BRUSHES, EditorCanvas
from sketchdesk.gui.editor.tools import tool

_STEPS = 10


def _slider(name: str, low: int, high: int) -> QSlider:
    slider = named(QSlider(Qt.Orientation.Horizontal), name)
    slider.setRange(low, high)
    slider.setPageStep((high - low) // 4)
    return slider


class RetouchPanel(QScrollArea):
    changed = Signal(object)
    trying = Signal(object)
    """The edits while a slider is held."""
    page_wanted = Signal()

    def __init__(self, canvas: EditorCanvas) -> None:
        super().__init__(widgetResizable=True)
        self._canvas, self._edits = canvas, Edits()
        self._erased = {name: QCheckBox(f"Erase the {name}") for name in ERASABLE}
        self._repair = QCheckBox("Repair automatically")
        self._repair.setToolTip("Remove ruled lines, invert a negative and brighten a dark face")
        for box in (*self._erased.values(), self._repair):
            named(box, box.text()).clicked.connect(self._change)
        self._size, self._shade = _slider("Brush size", 1, 40), _slider("Pencil shade", 0, 255)
        self._shade.setValue(canvas.shade)
        self._size.valueChanged.connect(canvas.set_radius)
        self._shade.valueChanged.connect(self._take_shade)
        canvas.radius_changed.connect(self._size.setValue)
        self._sliders = {name: _slider(title, -_STEPS, _STEPS) for name, title in SLIDERS.items()}
        form = QFormLayout(verticalSpacing=2)
        for slider in (self._size, self._shade):
            form.addRow(slider.accessibleName(), slider)
        form.addRow(label("Face: less on the left, more on the right", "muted"))
        for slider in self._sliders.values():
            slider.setTracking(False)
            slider.valueChanged.connect(self._change)
            slider.sliderMoved.connect(self._try)
            slider.sliderReleased.connect(self._change)
            form.addRow(slider.accessibleName(), slider)
        page = tool("Straighten the page…", self.page_wanted.emit, hint="For a photo of a page")
        named(page, "Straighten the page")
        body = QWidget()
        body.setLayout(
            column(row(page, self._repair), row(*self._erased.values()), form, None, margin=6)
        )
        self.setWidget(body)
        self.setFrameShape(QScrollArea.Shape.NoFrame)
        self.setFixedWidth(body.sizeHint().width() + 24)

    def show_edits(self, edits: Edits) -> None:
        self._edits, amounts = edits, dict(edits.sliders)
        self._repair.setChecked(edits.auto_repair)
        self._size.setValue(self._canvas.radius)
        self._size.setEnabled(self._canvas.tool in BRUSHES)
        self._shade.setEnabled(self._canvas.tool == "draw")
        for name, box in self._erased.items():
            box.setChecked(name in edits.erased)
        for name, slider in self._sliders.items():
            if not slider.isSliderDown():
                slider.blockSignals(True)
                slider.setValue(round(amounts.get(name, 0) * _STEPS))
                slider.blockSignals(False)

    def _read(self) -> Edits:
        """A slider that was not moved keeps its amount, which a program may have set finer."""
        amounts = dict(self._edits.sliders)
        for name, slider in self._sliders.items():
            if slider.sliderPosition() != round(amounts.get(name, 0) * _STEPS):
                amounts[name] = slider.sliderPosition() / _STEPS
        return replace(
            self._edits,
            erased=tuple(name for name, box in self._erased.items() if box.isChecked()),
            sliders=tuple((name, amount) for name, amount in amounts.items() if amount),
            auto_repair=self._repair.isChecked(),
        )

    @Slot()
    def _change(self) -> None:
        self.changed.emit(self._read())

    @Slot()
    def _try(self) -> None:
        self.trying.emit(self._read())

    @Slot(int)
    def _take_shade(self, shade: int) -> None:
        self._canvas.shade = shade
