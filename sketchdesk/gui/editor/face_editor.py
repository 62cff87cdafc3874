"""The crop panel. It only ever changes a tile's edits, never its image."""

from dataclasses import replace

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from sketchdesk.core.edits import Edits
from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Landmarks
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Tile
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.widgets import Notice, column, label, row
from sketchdesk.gui.common.wording import sentence
from sketchdesk.gui.editor.canvas import Canvas, Tool
from sketchdesk.gui.editor.history import History
from sketchdesk.gui.editor.preview import Look, every_face, landmarks, look_at, preview, same_view
from sketchdesk.gui.editor.regions import AlignedFace, RegionToggles
from sketchdesk.gui.editor.toolbar import FramedCanvas
from sketchdesk.gui.session import Session
from sketchdesk.services.faces.probes import checked_points

_STEPS = (
    "Click the eye on the left.",
    "Now click the other eye.",
    "Now click the middle of the mouth.",
)
_HELP = "The face as it is compared. If it is askew, drag the points onto the pupils and mouth."


class FaceEditor(QWidget):
    edited = Signal(object)
    """The Tile, after each finished correction, undo or redo."""
    looked = Signal()
    """The image has been examined, after `load` or a correction: `points` is up to date."""

    def __init__(self, session: Session, *, for_query: bool) -> None:
        super().__init__()
        self._jobs, self._for_query = session.jobs, for_query
        self._tile: Tile | None = None
        self._look: Look | None = None
        self._history, self._previewing = History(Edits()), False
        self._canvas, self._face = Canvas(), AlignedFace(brushable=for_query)
        self._frame = FramedCanvas(self._canvas, for_query=for_query)
        self._regions, self._notice = RegionToggles(), Notice(closable=False)
        beside = self._regions if for_query else label(_HELP, "muted", wrap=True)
        layout = column(self._frame, self._notice, row(self._face, beside), spacing=4)
        layout.setStretch(0, 1)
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
        # The hunt for small faces would take a core from the search.
        self._later = QTimer(self, singleShot=True, interval=60)
        self._later.timeout.connect(self._seek_faces)
        for keys, slot in (("Ctrl+Z", self._frame.undo), ("Ctrl+Shift+Z Ctrl+Y", self._frame.redo)):
            shortcut = bind(self, keys, slot)
            if for_query:  # beside the gallery, Ctrl+Z has other work to do
                shortcut.setContext(Qt.ShortcutContext.WindowShortcut)
        self.clear()

    def load(self, tile: Tile, history: History | None = None) -> None:
        """Give the tile's `history` to go on undoing where an earlier visit left off."""
        self._start(tile, history or History(tile.edits))
        self._examine(tile)

    def clear(self) -> None:
        self._start(None, History(Edits()))

    def tile(self) -> Tile | None:
        return self._tile and replace(self._tile, edits=self._history.edits)

    def points(self) -> Landmarks | None:
        faces = self._look.examined.faces if self._look else ()
        return self._history.edits.points or (landmarks(faces[0].points) if faces else None)

    def _start(self, tile: Tile | None, history: History) -> None:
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
        if not (before and same_view(before.examined.tile, tile)):
            self._canvas.show_faces([landmarks(face.points) for face in look.examined.faces])
            self._later.start()
        if len(self._canvas.points()) not in (1, 2):  # which are being placed
            self._show(self._canvas.tool if self._canvas.tool == "crop" else "adjust")
        if before is None:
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
        for view in (self._canvas, self._face, self._regions):
            view.show_edits(edits)
        self._canvas.show_points(points, tool)
        self._frame.show_state(self._history)
        self._advise()

    def _advise(self) -> None:
        warnings = self._look.warnings if self._look and self._for_query else []
        if self._canvas.tool == "place":
            placed = len(self._canvas.points())
            cause = "" if placed or self.points() else "No face found. "
            self._notice.inform(f"{cause}{_STEPS[placed]}")
        elif self._canvas.tool == "crop":
            self._notice.inform("Drag a box around the face, or zoom in and press Enter.")
        else:
            choice = ["click another face to use it"] if self._canvas.choices() else []
            text = " ".join(map(sentence, warnings + choice))
            (self._notice.warn if warnings else self._notice.inform)(text)

    @Slot(object)
    def _correct(self, edits: Edits) -> None:
        if edits == self._history.edits:
            self._show()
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
            self._show()
            self._examine(tile)
            self.edited.emit(tile)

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
                lambda _: preview(look.examined, moved),
                lambda image: self._take_preview(image, points),
                failed=lambda _: self._take_preview(None, points),
                key="preview",
            )

    def _take_preview(self, image: QImage | None, points: Landmarks) -> None:
        self._previewing = False
        self._face.show_image(image, "Not a face")
        if points != self._canvas.points():
            self._follow_points()
