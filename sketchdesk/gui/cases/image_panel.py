"""The images of one person sought, and adding, describing, moving and removing them."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from sketchdesk.core.cases.case import NEW_SOUGHT, Sought, SoughtImage
from sketchdesk.core.queries import MOST_TILES
from sketchdesk.gui.cases.dialogs import MoveDialog
from sketchdesk.gui.cases.image_dialogs import (
    AddImageDialog,
    FoundFace,
    ImageDialog,
    RemoveImageDialog,
)
from sketchdesk.gui.common.choosers import choose_file
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.widgets import Notice, button, column, label, panel, row, tip
from sketchdesk.gui.common.wording import sentence
from sketchdesk.gui.search.dialogs import add_face, face_list
from sketchdesk.gui.session import Session
from sketchdesk.services.casework.sought import SoughtFace
from sketchdesk.services.faces.probes import examine, open_tile

SCALE = 1.5
"""Of the faces on a case's page: sharp on a screen of high density too."""


class ImagePanel(QWidget):
    changed = Signal(object)
    """What the change returned."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__()
        self._session, self._notice, self._service = session, notice, session.workspace.sought
        self._case, self._key = "", NEW_SOUGHT
        self._people: Sequence[Sought] = ()
        self._images: list[SoughtImage] = []
        self._list = face_list("Images")
        self._list.setWordWrap(True)
        self._list.setSpacing(2)
        self._list.setIconSize(QSize(119, 140))
        self._tools = (
            button("Witness and artist…", self._describe),
            button("Move image…", self._move),
            button("Remove", self._remove),
        )
        header = row(label("Images", "heading"), None, button("Add image…", self.choose_file))
        self.setLayout(row(panel(column(header, self._list, row(*self._tools)))))
        self._list.itemActivated.connect(self._describe)

    def file_under(self, case: str, people: Sequence[Sought], key: int) -> None:
        self._case, self._people, self._key = case, people, key

    def show_faces(self, faces: Sequence[tuple[SoughtFace, QImage]]) -> None:
        chosen, self._images = max(self._list.currentRow(), 0), [face.image for face, _ in faces]
        self._list.clear()
        for at, (face, picture) in enumerate(faces):
            origin = face.image.origin() or "no witness, artist or date is recorded"
            lines = face.image.tile.short_name, *map(sentence, (origin, *face.warnings))
            add_face(self._list, picture, "\n".join(lines))
            self._list.item(at).setToolTip(tip(face.image.tile.name))
        self._list.setCurrentRow(min(chosen, len(faces) - 1))
        for tool in self._tools:
            tool.setEnabled(bool(faces))

    @Slot()
    def choose_file(self) -> None:
        if path := choose_file(self, "Add an image of the person sought"):
            self.add_files([path])

    def add_files(self, paths: Sequence[Path]) -> None:
        case, people, key = self._case, self._people, self._key
        if len(paths) > MOST_TILES:
            return self._notice.fail(f"add at most {MOST_TILES} images at a time")

        def read(_: object) -> list[FoundFace]:
            return [
                (tile, to_image(examine(tile).portrait(SCALE)), NEW_SOUGHT if at else key)
                for path in paths
                for at, tile in enumerate(self._service.faces_in(open_tile(path)))
            ]

        def ask(faces: list[FoundFace]) -> None:
            self._ask(AddImageDialog(self, self._session, case, people, faces))

        self._notice.clear()
        self._session.jobs.start(self, read, ask, failed=self._notice.fail, key="add")
        return None

    @property
    def _image(self) -> SoughtImage:
        return self._images[max(self._list.currentRow(), 0)]

    def _ask(self, dialog: Form) -> None:
        dialog.saved.connect(self.changed)
        dialog.open()

    @Slot()
    def _describe(self) -> None:
        self._ask(ImageDialog(self, self._session, self._image))

    @Slot()
    def _move(self) -> None:
        move, name = partial(self._service.move_image, self._image.key), self._image.tile.short_name
        self._ask(MoveDialog(self, self._session, name, self._case, move))

    @Slot()
    def _remove(self) -> None:
        self._ask(RemoveImageDialog(self, self._session, self._image))
