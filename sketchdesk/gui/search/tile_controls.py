"""How one image takes part in the query."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QWidget

from sketchdesk.core.queries import Tile
from sketchdesk.gui.common.fields import choice, choose
from sketchdesk.gui.common.widgets import column, row, tip
from sketchdesk.gui.editor.tools import tool
from sketchdesk.gui.search.dialogs import OriginDialog
from sketchdesk.gui.search.state import SearchState
from sketchdesk.gui.session import Session


class TileControls(QWidget):
    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._session, self._state = session, state
        self._shown: tuple[Tile, int] | None = None
        kinds = {None: "Automatic", "sketch": "Sketch", "photo": "Photo"}
        self._kind = choice("Kind of image", kinds, self._tell)
        self._kind.setMinimumWidth(self.fontMetrics().horizontalAdvance("Sketch (guessed)") + 40)
        self._on, self._unlike = QCheckBox("On"), QCheckBox("Not like this")
        self._on.setAccessibleName("Use this image")
        self._unlike.setAccessibleName("Count this image against")
        self._unlike.setToolTip("People who look like this image get a lower score")
        self._weight = QDoubleSpinBox(prefix="Weight ", decimals=2, singleStep=0.25)
        self._weight.setKeyboardTracking(False)
        self._weight.lineEdit().setAcceptDrops(False)
        self._weight.setAccessibleName("Weight")
        self._weight.valueChanged.connect(self._tell)
        for box in (self._on, self._unlike):
            box.clicked.connect(self._tell)
        self._remove = tool("Remove", self._ask_removal)
        self._origin = tool("Witness…", self._ask_origin)
        self._among_others = QWidget()
        self._among_others.setLayout(row(self._on, self._unlike, None, self._weight))
        self.setLayout(
            column(row(self._kind, None, self._origin, self._remove), self._among_others, spacing=4)
        )
        state.images_changed.connect(self._follow)
        for event in (state.images_changed, state.filing_changed):
            event.connect(self._show_origin)

    def _show_origin(self) -> None:
        image = self._state.filed_image
        self._origin.setEnabled(image is not None)
        origin = image.origin() if image else ""
        self._origin.setToolTip(tip(origin or "Record this image's witness, artist and date"))

    @Slot()
    def _ask_origin(self) -> None:
        if image := self._state.filed_image:
            dialog = OriginDialog(self, self._session, image)
            dialog.saved.connect(self._session.cases_changed)
            dialog.open()

    def _follow(self) -> None:
        if not (image := self._state.current):
            return
        tile, guess, count = image.tile, image.guess, len(self._state.images)
        self._kind.setItemText(0, f"{guess.capitalize()} (guessed)" if guess else "Automatic")
        if self._shown and self._shown[0] is tile and self._shown[1] == count:
            return  # a weight may be half typed
        self._shown = tile, count
        choose(self._kind, tile.kind)
        self._on.setChecked(tile.enabled)
        self._unlike.setChecked(tile.unlike)
        self._weight.blockSignals(True)
        self._weight.setValue(tile.weight)
        self._weight.blockSignals(False)
        self._remove.setToolTip(tip(f"Take {tile.name} out of the query"))
        self._among_others.setVisible(
            count > 1 or tile.unlike or not tile.enabled or tile.weight != 1
        )

    @Slot()
    def _tell(self) -> None:
        self._state.change_image(
            kind=self._kind.currentData(),
            weight=self._weight.value(),
            enabled=self._on.isChecked(),
            unlike=self._unlike.isChecked(),
        )

    @Slot()
    def _ask_removal(self) -> None:
        self._state.remove_current()
