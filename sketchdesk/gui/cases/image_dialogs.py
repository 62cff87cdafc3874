"""The forms that add, describe and remove an image of a person sought."""

from collections.abc import Callable, Sequence
from datetime import date
from functools import partial
from typing import TypeAlias

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QLineEdit, QScrollArea, QWidget

from sketchdesk.core.cases.case import NEW_SOUGHT, Sought, SoughtImage
from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Tile
from sketchdesk.gui.cases.parts import FACE, fixed_picture
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.fields import choose, combo_box
from sketchdesk.gui.common.widgets import column, row
from sketchdesk.gui.session import Session
from sketchdesk.intake.values.parsers import parse_date

FoundFace: TypeAlias = tuple[Tile, QImage, int]
"""With the key of the person sought whom it probably shows."""
_FACES_ACROSS = 5


class _OriginForm(Form):
    def ask_origin(self, witness: str = "", artist: str = "", made: date | None = None) -> None:
        self._fields = (
            QLineEdit(witness, placeholderText="Optional"),
            QLineEdit(artist, placeholderText="Optional"),
            QLineEdit(str(made or ""), placeholderText="YYYY-MM-DD"),
        )
        for name, field in zip(("Witness", "Artist", "Date made"), self._fields, strict=True):
            self.add(name, field)
        self._fields[0].setFocus()

    def typed(self) -> list[str]:
        return [field.text() for field in self._fields]


class ImageDialog(_OriginForm):
    def __init__(self, parent: QWidget, session: Session, image: SoughtImage) -> None:
        hint = "Who described this face, who drew it, and when."
        super().__init__(parent, session, image.tile.short_name, hint, "Save")
        self._key = image.key
        self.ask_origin(image.witness, image.artist, image.made)

    def change(self) -> Callable[[], SoughtImage]:
        describe, (witness, artist, day) = (
            self.session.workspace.sought.describe_image,
            self.typed(),
        )
        return lambda: describe(self._key, witness=witness, artist=artist, made=parse_date(day))


class RemoveImageDialog(Form):
    def __init__(self, parent: QWidget, session: Session, image: SoughtImage) -> None:
        hint = "For an image that was added by mistake, and not searched. Your own file stays."
        super().__init__(parent, session, f"Remove {image.tile.short_name}", hint, "Remove")
        self._key = image.key

    def change(self) -> Callable[[], Sought]:
        return partial(self.session.workspace.sought.remove_image, self._key)


class AddImageDialog(_OriginForm):
    """`saved` gives the person sought who got the first face."""

    def __init__(
        self, parent: QWidget, session: Session, case: str, people: Sequence[Sought],
        faces: Sequence[FoundFace],
    ) -> None:  # fmt: skip
        hint = "Under each face, choose whom it shows."
        super().__init__(parent, session, "Add an image", hint, "Save")
        self._case, self._choices, line = case, list[tuple[Tile, QComboBox]](), row()
        for number, (tile, picture, key) in enumerate(faces, 1):
            box = combo_box(f"Face {number} shows")
            for one in people:
                box.addItem(one.label, one.key)
            box.addItem("A new person sought", NEW_SOUGHT)
            box.addItem("Do not add", None)
            choose(box, key)
            self._choices.append((tile, box))
            line.addLayout(column(fixed_picture(tile.short_name, picture), box, None))
        line.addStretch(1)
        holder, scroll = QWidget(), QScrollArea(widgetResizable=True)
        holder.setLayout(line)
        scroll.setWidget(holder)
        across = min(len(faces), _FACES_ACROSS) * (FACE.width() + line.spacing())
        scroll.setMinimumSize(across, holder.sizeHint().height() + 14)
        self.fields.addRow(scroll)
        self.ask_origin()

    def change(self) -> Callable[[], Sought]:
        sought, (witness, artist, day) = self.session.workspace.sought, self.typed()
        chosen = [(tile, box.currentData()) for tile, box in self._choices]

        def write() -> Sought:
            made = parse_date(day)
            added = [
                sought.add_image(self._case, tile, key, witness=witness, artist=artist, made=made)
                for tile, key in chosen
                if key is not None
            ]
            if not added:
                raise InputError("choose a face to add")
            return sought.get(added[0].sought)

        return write
