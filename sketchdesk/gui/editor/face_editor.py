"""The editor of one image. It only ever changes a tile's edits, never its image."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QSize, Qt, QTimer, Signal, Slot
from PySide6.QtGui import QImage, QTransform
from PySide6.QtWidgets import QBoxLayout, QWidget

from sketchdesk.core.edits import WIDEST_STROKE, Edits, Stroke
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Landmarks
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Tile
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.widgets import Notice, column, label, row
from sketchdesk.gui.common.wording import sentence
from sketchdesk.gui.editor.canvas import EditorCanvas, Tool
from sketchdesk.gui.editor.hatching import brushed, left_out
from sketchdesk.gui.editor.history import EditHistory
from sketchdesk.gui.editor.page_dialog import PageDialog
from sketchdesk.gui.editor.preview import Look, every_face, landmarks, look_at, preview
from sketchdesk.gui.editor.regions import AlignedFace, RegionToggles
from sketchdesk.gui.editor.retouch_panel import RetouchPanel
from sketchdesk.gui.editor.toolbar import FramedCanvas
from sketchdesk.gui.session import Session
from sketchdesk.services.faces.probes import checked_points, same_view

_STEPS = (
    "Click the eye on the left.",
    "Now click the other eye.",
    "Now click the middle of the mouth.",
)
_HINTS = {
    "crop": "Drag a box around the face, or zoom in and press Enter.",
    "hide": "Brush over what must not count. [ and ] change the brush's size.",
    "show": "Brush over a hatched part to let it count again.",
    "draw": "Drag to draw. The original file does not change.",
    "rub": "Drag over a line or a mark to rub it out.",
}
_HELP = "The face as it is compared. If it is askew, drag the points onto the pupils and mouth."


class FaceEditor(QWidget):
    edited = Signal(object)
    """The Tile, after each finished correction, undo or redo."""
    looked = Signal()
    """The image has been examined, after `load` or a correction: `points` is up to date."""

    def __init__(self, session: Session, *, for_query: bool, retouching: bool = False) -> None:
        super().__init__()
        self._session, self._jobs, self._for_query = session, session.jobs, for_query
        self._tile: Tile | None = None
        self._look: Look | None = None
        self._history, self._previewing = EditHistory(Edits()), False
        self._retouches = self._history, self._history
        self._canvas, self._face = EditorCanvas(), AlignedFace(brushable=for_query)
        self._frame = FramedCanvas(self._canvas, for_query=for_query, retouching=retouching)
        self._regions, self._notice = RegionToggles(), Notice(closable=False)
        beside = self._regions if for_query else label(_HELP, "muted", wrap=True)
        self._retouch = RetouchPanel(self._canvas) if retouching else None
        layout: QBoxLayout = column(self._frame, self._notice, spacing=4)
        layout.setStretch(0, 1)
        if self._retouch:
            layout = row(layout, column(row(self._face, beside), self._retouch), spacing=12)
            layout.setStretch(0, 1)
            self._retouch.changed.connect(self._correct)
            self._retouch.trying.connect(self._try)
            self._retouch.page_wanted.connect(self._ask_page)
        else:
            layout.addLayout(row(self._face, beside))
        self.setLayout(layout)
        self.setFocusProxy(self._canvas)
        for changed in (self._frame.changed, self._regions.changed, self._face.brushed):
            changed.connect(self._correct)
        self._frame.stepped.connect(self._step)
        self._frame.tool_chosen.connect(self._show)
        self._canvas.tool_dropped.connect(self._show)
        self._canvas.points_moving.connect(self._follow_points)
        self._canvas.points_chosen.connect(self._take_points)
        self._canvas.cropped.connect(self._crop)
        self._canvas.stroked.connect(self._take_stroke)
        self._frame.retouch_wanted.connect(self._ask_retouch)
        # The hunt for small faces would take a core from the search.
        self._later = QTimer(self, singleShot=True, interval=60)
        self._later.timeout.connect(self._seek_faces)
        for keys, slot in (("Ctrl+Z", self._frame.undo), ("Ctrl+Shift+Z Ctrl+Y", self._frame.redo)):
            shortcut = bind(self, keys, slot)
            if for_query:  # beside the gallery, Ctrl+Z has other work to do
                shortcut.setContext(Qt.ShortcutContext.WindowShortcut)
        self.clear()

    def load(self, tile: Tile, history: EditHistory | None = None) -> None:
        """Give the tile's `history` to go on undoing where an earlier visit left off."""
        self._start(tile, history or EditHistory(tile.edits))
        self._examine(tile)

    def clear(self) -> None:
        self._start(None, EditHistory(Edits()))

    def tile(self) -> Tile | None:
        return self._tile and replace(self._tile, edits=self._history.edits)

    def points(self) -> Landmarks | None:
        faces = self._look.examined.faces if self._look else ()
        return self._history.edits.points or (landmarks(faces[0].points) if faces else None)

    def _start(self, tile: Tile | None, history: EditHistory) -> None:
        for key in ("look", "faces", "preview"):
            self._jobs.drop(self, key)
        self._tile, self._history, self._look, self._previewing = tile, history, None, False
        self._canvas.clear()
        self._canvas.show_faces([])
        self._face.show_image(None)
        self._face.drop_stroke()
        self.setEnabled(tile is not None)
        self._show()

    def _examine(self, tile: Tile) -> None:
        before = self._look

        def look(_: Progress) -> Look:
            self._jobs.give_way_to_searches()
            return look_at(tile, before)

        self._jobs.start(self, look, self._take_look, failed=self._notice.fail, key="look")

    def _take_look(self, look: Look) -> None:
        before, self._look, tile = self._look, look, look.examined.tile
        self._canvas.levels = look.levels
        self._face.show_image(look.aligned, "No face yet")
        if not (before and same_view(before.examined.tile.edits, tile.edits)):
            self._canvas.show_faces([landmarks(face.points) for face in look.examined.faces])
            self._later.start()
        if len(self._canvas.points()) not in (1, 2):  # which are being placed
            self._show("adjust" if self._canvas.tool == "place" else self._canvas.tool)
        if before is None or before.examined.tile.edits.page != tile.edits.page:
            self._canvas.fit()
            self._canvas.present_face()
        self.looked.emit()

    @Slot()
    def _seek_faces(self) -> None:
        if self._look:
            tile = self._look.examined.tile
            self._jobs.start(self, lambda _: every_face(tile), self._take_faces, key="faces")

    def _take_faces(self, faces: list[Landmarks]) -> None:
        self._canvas.show_faces(faces)
        self._advise()

    @Slot()
    @Slot(str)
    def _show(self, tool: Tool = "adjust") -> None:
        edits, points = self._history.edits, self.points()
        if tool == "adjust" and self._look and not points:
            tool = "place"
        parsed = self._look.parsed if self._look and self._for_query else None
        self._canvas.show_points(points, tool)
        self._canvas.show_hidden(left_out(edits, parsed), self._aligned_to_image())
        self._face.show_edits(edits, parsed)
        self._canvas.show_edits(edits)
        self._regions.show_edits(edits)
        if self._retouch:
            self._retouch.show_edits(edits)
        self._frame.show_state(self._history)
        self._advise()

    def _aligned_to_image(self) -> QTransform:
        return QTransform(*self._look.aligned_to_image.T.ravel()) if self._look else QTransform()

    def _brush_in_hand(self) -> Tool:
        """A brush stays in hand after an edit; the other tools are used once."""
        return "adjust" if self._canvas.tool in ("crop", "place") else self._canvas.tool

    def _advise(self) -> None:
        warnings = self._look.warnings if self._look and self._for_query else []
        if self._canvas.tool == "place":
            placed = len(self._canvas.points())
            cause = "" if placed or self.points() else "No face found. "
            self._notice.inform(f"{cause}{_STEPS[placed]}")
        elif self._canvas.tool in _HINTS:
            self._notice.inform(_HINTS[self._canvas.tool])
        else:
            choice = ["click another face to use it"] if self._canvas.choices() else []
            steps = self._look.automatic_steps if self._look else []
            text = " ".join(map(sentence, warnings + steps + choice))
            (self._notice.warn if warnings else self._notice.inform)(text)

    @Slot(object)
    def _correct(self, edits: Edits) -> None:
        if edits == self._history.edits:
            self._show(self._brush_in_hand())
            if self._look and self._look.examined.tile.edits != edits:  # a slider came back
                self._try(edits)
        else:
            self._history.record(edits)
            self._publish()

    @Slot(int)
    def _step(self, by: int) -> None:
        if self._history.can_step(by):
            self._history.step(by)
            self._publish()

    def _publish(self) -> None:
        if tile := self.tile():
            self._jobs.drop(self, "preview")
            self._previewing = False
            self._show(self._brush_in_hand())
            self._examine(tile)
            self.edited.emit(tile)

    @Slot(object)
    def _try(self, edits: Edits) -> None:
        """Show these edits without recording them."""
        if self._tile:
            self._examine(replace(self._tile, edits=edits))

    @Slot(object, float)
    def _take_stroke(self, path: list[QPointF], radius: float) -> None:
        edits, tool = self._history.edits, self._canvas.tool
        if tool in ("draw", "rub"):
            spots = tuple((round(spot.x(), 1), round(spot.y(), 1)) for spot in path)
            width = min(max(round(2 * radius, 1), 1), WIDEST_STROKE)
            stroke = Stroke(spots, width, self._canvas.shade if tool == "draw" else None)
            self._correct(replace(edits, strokes=(*edits.strokes, stroke)))
        elif self._look and self._look.parsed:
            to_face = self._aligned_to_image().inverted()[0]
            radius *= abs(to_face.determinant()) ** 0.5
            path = [to_face.map(spot) for spot in path]
            self._correct(brushed(edits, path, radius, hide=tool == "hide"))

    @Slot()
    def _ask_page(self) -> None:
        if self._look:
            original, edits = self._look.examined.original, self._history.edits
            PageDialog(self, self._session, original, edits, self._correct).open()

    @Slot()
    def _ask_retouch(self) -> None:
        """The same editor, large and with more tools. Its steps join this one's when it is done."""
        if not (tile := self.tile()):
            return
        dialog = Dialog(self, self._session, "Retouch", "Done")
        editor = FaceEditor(self._session, for_query=True, retouching=True)
        hint = "The original file never changes. Every edit is recorded, and shown in the report."
        dialog.extra.addWidget(label(hint, "muted"))
        dialog.heading.hide()
        dialog.fill(editor)
        dialog.resize(self.window().size().boundedTo(QSize(1200, 900)) * 0.95)
        dialog.accepted.connect(self._take_retouches)
        self._retouches = self._history, EditHistory(tile.edits)
        editor.load(tile, self._retouches[1])
        dialog.open()

    @Slot()
    def _take_retouches(self) -> None:
        began_with, steps = self._retouches
        if began_with is self._history and steps.can_step(-1):
            self._history.adopt(steps)
            self._publish()

    @Slot(object)
    def _crop(self, box: tuple[int, int, int, int]) -> None:
        edits, (left, top, right, bottom) = self._history.edits, box
        kept = all(left <= x < right and top <= y < bottom for x, y in edits.points or ())
        self._correct(replace(edits, crop=box, points=edits.points if kept else None))

    @Slot()
    def _take_points(self) -> None:
        try:
            points = landmarks(checked_points(self._canvas.points()))
        except InputError as error:
            self._show()
            self._face.show_image(self._look.aligned if self._look else None, "No face yet")
            self._notice.fail(f"{error}: try again")
        else:
            self._correct(replace(self._history.edits, points=points))

    @Slot()
    def _follow_points(self) -> None:
        """One preview at a time: superseding them would show none while a large scan is dragged."""
        tile, look, points = self.tile(), self._look, self._canvas.points()
        if len(points) < 3:
            self._advise()
        elif tile and look and not self._previewing:
            moved, self._previewing = replace(tile, edits=replace(tile.edits, points=points)), True
            self._jobs.start(
                self,
                lambda _: preview(look.examined.with_tile(moved)),
                lambda image: self._take_preview(image, points),
                failed=lambda _: self._take_preview(None, points),
                key="preview",
            )

    def _take_preview(self, image: QImage | None, points: Landmarks) -> None:
        self._previewing = False
        self._face.show_image(image, "Not a face")
        if points != self._canvas.points():
            self._follow_points()
