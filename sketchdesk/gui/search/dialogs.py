"""The Search page's dialogs, besides the one for video."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QSize, Signal, Slot
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from sketchdesk.core.cases.case import SoughtImage
from sketchdesk.core.gallery.people import Person
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Query
from sketchdesk.gui.common.card_grid import CardGrid
from sketchdesk.gui.common.cards import Card
from sketchdesk.gui.common.dialog import Dialog, Form
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.pictures import PictureView, to_image
from sketchdesk.gui.common.widgets import column, label, loose_label, named, row
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.intake.values.parsers import parse_date
from sketchdesk.services.faces.probes import examine
from sketchdesk.services.search.links import CAUTION, CaseLink

_MOST_PEOPLE, _MOST_LINKS = 48, 20


def face_list(name: str) -> QListWidget:
    faces = named(QListWidget(), name)
    faces.setIconSize(QSize(68, 80))
    return faces


def add_face(faces: QListWidget, face: QImage, text: str) -> None:
    icon = QIcon(picture := QPixmap(face))
    icon.addPixmap(picture, QIcon.Mode.Selected)  # or Qt would tint the face
    QListWidgetItem(icon, text, faces)


class SaveDialog(Form):
    def __init__(self, parent: QWidget, session: Session, query: Query, case: str) -> None:
        hint = f"It replaces any query of the same name in case {case}."
        super().__init__(parent, session, "Save query", hint, "Save")
        self._case, self._query, self._name = case, query, QLineEdit()
        self.add("Name", self._name)

    def change(self) -> Callable[[], str]:
        cases, name = self.session.workspace.cases, self._name.text().strip()

        def write() -> str:
            cases.save_query(self._case, name, self._query)
            return f"Saved “{name}” in case {self._case}. Open it from the Cases page."

        return write


class OriginDialog(Form):
    def __init__(self, parent: QWidget, session: Session, image: SoughtImage) -> None:
        hint = f"This is kept with {image.tile.short_name} in its case."
        super().__init__(parent, session, "Where the image came from", hint, "Save")
        self._image = image
        self._fields = [
            QLineEdit(one) for one in (image.witness, image.artist, f"{image.made or ''}")
        ]
        self._fields[2].setPlaceholderText("YYYY-MM-DD")
        for name, field in zip(("Witness", "Artist", "Date made"), self._fields, strict=True):
            self.add(name, field)

    def change(self) -> Callable[[], object]:
        witness, artist, made = (field.text().strip() for field in self._fields)
        sought, key = self.session.workspace.sought, self._image.key
        return lambda: sought.describe_image(
            key, witness=witness, artist=artist, made=parse_date(made) if made else None
        )


class NamedPersonDialog(Dialog):
    chosen = Signal(str)
    """A person's id."""

    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Compare a named person", "Compare")
        self._people: Sequence[Person] = ()
        self._find = line_edit("Find a person", "Type an id or a name")
        self._grid, self._count = CardGrid("People found", session.thumbnails), label(role="muted")
        hint = "You will see this person's rank. The log records that you chose them by name."
        self.fill(label(hint, "muted", wrap=True), self._find, self._grid, self._count)
        self.resize(600, 420)
        self._find.textChanged.connect(self._look_up)
        self._grid.opened.connect(self.act)
        self._grid.current_changed.connect(self._enable)
        self._find.setFocus()
        self._show(([], 0))

    @Slot()
    def act(self) -> None:
        if (place := self._grid.current()) is not None:
            self.accept()
            self.chosen.emit(self._people[place].id)

    @Slot()
    def _look_up(self) -> None:
        text, workspace = self._find.text().strip(), self.session.workspace

        def find(_: Progress) -> tuple[list[Person], int]:
            found = workspace.people(text) if text else []
            return list(found[:_MOST_PEOPLE]), len(found)

        self._show(([], 0))
        self.session.jobs.start(self, find, self._show, failed=self.notice.fail, key="find")

    def _show(self, found: tuple[list[Person], int]) -> None:
        self._people, count = found
        cards = [Card(one.photos[0].key, one.details.name or one.id, one.id) for one in found[0]]
        self._grid.set_cards(len(cards), cards.__getitem__)
        more = " Type more to see the others." * (count > len(cards))
        self._count.setText(f"People found: {count:,}.{more}" if self._find.text() else "")
        self.go.setEnabled(False)
        if count == 1:
            self._grid.set_current(0)

    @Slot()
    def _enable(self) -> None:
        self.go.setEnabled(True)


class UnsolvedCasesDialog(Dialog):
    """The query beside the closest images of other open cases."""

    def __init__(self, parent: QWidget, session: Session, query: Query, case: str) -> None:
        super().__init__(parent, session, "Similar faces in unsolved cases", "Close")
        self._found: list[tuple[CaseLink, QImage]] = []
        self._list = face_list("Similar faces")
        self._list.setFixedWidth(320)
        self._own, self._other = PictureView("Your image"), PictureView("The other case's image")
        self._caption = loose_label(role="muted")
        faces = row(
            column(self._own, loose_label("Your image", "muted")),
            column(self._other, self._caption),
        )
        self.fill(label(CAUTION, "muted", wrap=True), row(self._list, faces))
        self.cancel.hide()
        self.resize(940, 540)
        self._list.currentRowChanged.connect(self._select)
        self.notice.inform("Searching…")
        workspace = session.workspace

        def search(progress: Progress) -> tuple[QImage, list[tuple[CaseLink, QImage]]]:
            links = workspace.links.search(query, case, progress)[:_MOST_LINKS]
            own = next(tile for tile in query.tiles if tile.counts and not tile.unlike)
            faces = (to_image(workspace.sought.face(one.image, 2.5).pixels) for one in links)
            return to_image(examine(own).portrait(2.5)), list(zip(links, faces, strict=True))

        title = "Searching the unsolved cases"
        job = session.jobs.start(
            self, search, self._show, failed=self.notice.fail, lane=Lane.BULK, title=title
        )
        self.finished.connect(job.cancel)

    def _show(self, found: tuple[QImage, list[tuple[CaseLink, QImage]]]) -> None:
        own, self._found = found
        self._own.show_image(own)
        self.notice.inform("" if self._found else "No other open case has an image to compare.")
        for link, face in self._found:
            score = "The same picture as yours" if link.same_image else f"Score {link.score:z.2f}"
            text = f"{link.rank}. Case {link.sought.case}\n{link.sought.label}\n{score}"
            add_face(self._list, face, text)
        self._list.setCurrentRow(0)

    @Slot(int)
    def _select(self, place: int) -> None:
        if place >= 0:
            link, face = self._found[place]
            self._other.show_image(face, "The picture is gone")
            self._caption.setText(", ".join(filter(None, (link.sought.case, link.image.origin()))))
