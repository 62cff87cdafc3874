"""Any image of the query against any photo of a candidate."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QSize, Qt, Slot
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import (
    QButtonGroup,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QSlider,
    QWidget,
)

from sketchdesk.core.people import Photo
from sketchdesk.core.runs import REMOVED
from sketchdesk.gui.cases.canvas import Canvas, View
from sketchdesk.gui.cases.review_session import ReviewSession
from sketchdesk.gui.cases.table import without_folders
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.widgets import button, column, label, row, tip
from sketchdesk.gui.session import Session

_SCALE = 5
_ICON = QSize(37, 44)
_GONE = "no picture"


@dataclass(frozen=True)
class _Choice:
    text: str
    tooltip: str
    image: QImage


class _Strip(QListWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setFlow(self.Flow.LeftToRight)
        self.setIconSize(_ICON)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_ICON.height() + 18)

    def offer(self, choices: Sequence[_Choice], current: int) -> None:
        self.clear()
        for choice in choices:
            icon = QIcon()
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt tints the face
                icon.addPixmap(QPixmap.fromImage(choice.image), mode)
            item = QListWidgetItem(icon, choice.text, self)
            item.setToolTip(tip(choice.tooltip or choice.text))
        self.setCurrentRow(current)

    def step(self) -> None:
        if self.count():
            self.setCurrentRow((self.currentRow() + 1) % self.count())


class Comparison(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.canvas = session, Canvas()
        self._faces: list[QImage] = []
        self._photos: list[Photo] = []
        self._tiles, self._strip = _Strip("Query images"), _Strip("Candidate's photos")
        self._views = QButtonGroup(self)
        for index, view in enumerate(View):
            choice = QPushButton(view.value)
            choice.setCheckable(True)
            choice.setChecked(view is self.canvas.view)
            choice.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            self._views.addButton(choice, index)
        self._blend = QSlider(Qt.Orientation.Horizontal)
        self._blend.setMaximum(100)
        self._blend.setValue(50)
        self._blend.setSingleStep(5)
        self._blend.setAccessibleName("How much of the query image shows")
        self._blend.setMaximumWidth(180)
        self._blend_name, self._photos_name = label(role="muted"), label(role="muted")
        fit = button("Fit", self.canvas.fit)
        fit.setToolTip("Show the whole faces (0). Scroll or press + and − to zoom; drag to pan.")
        for tool in (fit, self._blend):
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        views = row(*self._views.buttons(), spacing=2)
        strips = row(
            column(label("Query images", "muted"), self._tiles, spacing=2),
            column(self._photos_name, self._strip, spacing=2),
        )
        tools = row(views, self._blend_name, self._blend, None, fit)
        layout = column(tools, self.canvas, strips, spacing=6)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self._views.idToggled.connect(self._apply_view)
        self._blend.valueChanged.connect(self._apply_view)
        self._tiles.currentRowChanged.connect(self._show_tile)
        self._strip.currentRowChanged.connect(self._show_photo)
        self._apply_view()

    @Slot()
    def next_view(self) -> None:
        self._views.button((self._views.checkedId() + 1) % len(View)).setChecked(True)

    @Slot()
    def next_image(self) -> None:
        self._tiles.step()

    @Slot()
    def next_photo(self) -> None:
        self._strip.step()

    def clear(self) -> None:
        self._session.jobs.drop(self, "query")
        self._tiles.clear()
        self._faces = []
        self.canvas.show_face(0, None)
        self._clear_candidate()

    def show_query(self, sitting: ReviewSession) -> None:
        cases, query = self._session.workspace.cases, sitting.run.query
        first = next((index for index, tile in enumerate(query.tiles) if tile.enabled), 0)
        current = self._tiles.currentRow() if self._faces else first

        def read(_: object) -> list[QImage]:
            return list(map(to_image, cases.portraits(query, _SCALE)))

        def show(faces: list[QImage]) -> None:
            self._faces, names = faces, map(sitting.image_name, range(len(faces)))
            choices = [
                _Choice(self._short(name), name, face)
                for name, face in zip(names, faces, strict=True)
            ]
            self._tiles.offer(choices, current)

        self._tiles.clear()
        self._session.jobs.start(self, read, show, key="query")

    def show_candidate(self, sitting: ReviewSession, rank: int) -> None:
        """The last candidate's face goes at once: it must never show under this one's name."""
        self._clear_candidate()
        key = sitting.candidate(rank).photo_key
        self.canvas.show_face(
            1, self._session.thumbnails.get(key) if key else None, "" if key else REMOVED
        )
        if key:
            self.read_photos(sitting, rank)

    def read_photos(self, sitting: ReviewSession, rank: int) -> None:
        workspace, run = self._session.workspace, sitting.run

        def read(_: object) -> tuple[list[Photo], list[QImage]]:
            photos = workspace.cases.photos_of(run, rank)
            return photos, list(self._session.thumbnails.read(one.key for one in photos).values())

        def show(found: tuple[list[Photo], list[QImage]]) -> None:
            photos, thumbnails = found
            if photos == self._photos:
                return
            ranked = sitting.candidate(rank).photo_key
            choices = [
                _Choice(_about(photo, ranked), "" if sitting.blind else photo.path, image)
                for photo, image in zip(photos, thumbnails, strict=True)
            ]
            self._strip.clear()
            self._photos = photos
            self._photos_name.setText(f"Candidate's photos ({len(photos)})")
            self._strip.offer(choices, 0)

        self._session.jobs.start(self, read, show, key="photos")

    def _clear_candidate(self) -> None:
        for key in ("photos", "photo"):
            self._session.jobs.drop(self, key)
        self._strip.clear()
        self._photos = []
        self._photos_name.setText("Candidate's photos")
        self.canvas.show_face(1, None)

    def _short(self, name: str) -> str:
        return self.fontMetrics().elidedText(
            without_folders(name), Qt.TextElideMode.ElideMiddle, 150
        )

    @Slot()
    def _apply_view(self) -> None:
        self.canvas.view = view = list(View)[self._views.checkedId()]
        self.canvas.blend = self._blend.value() / 100
        self._blend_name.setText("Opacity" if view is View.OVERLAY else "Position")
        for part in (self._blend_name, self._blend):
            part.setVisible(view is not View.SIDE_BY_SIDE)
        self.canvas.update()

    @Slot(int)
    def _show_tile(self, index: int) -> None:
        if index >= 0:
            self.canvas.show_face(0, self._faces[index], _GONE)

    @Slot(int)
    def _show_photo(self, index: int) -> None:
        if index < 0:
            return
        key, gallery = self._photos[index].key, self._session.workspace.gallery
        self._session.jobs.start(
            self,
            lambda _: to_image(gallery.portrait(key, _SCALE)),
            lambda image: self.canvas.show_face(1, image, _GONE),
            key="photo",
        )


def _about(photo: Photo, ranked: int | None) -> str:
    day = str(photo.photo_date or "undated")
    if photo.key != ranked:
        return day
    return f"{day}\n{'(searched)' if photo.state == 'enrolled' else '(since removed)'}"
