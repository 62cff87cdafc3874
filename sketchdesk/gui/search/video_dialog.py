"""Pick a person in a video, and the frames to search with."""

from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListWidget, QSlider, QWidget

from sketchdesk.core.arrays import Points
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import MOST_TILES, Tile
from sketchdesk.core.words import clock, counted
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.fields import choice, choose
from sketchdesk.gui.common.keys import on_delete
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.widgets import button, column, label, named, row
from sketchdesk.gui.search.dialogs import add_face, face_list
from sketchdesk.gui.search.state import TOO_MANY
from sketchdesk.gui.search.video_screen import VideoScreen
from sketchdesk.gui.session import Session
from sketchdesk.imaging.decoding import decode
from sketchdesk.intake.video import Still
from sketchdesk.services.video.video import Video, VideoPerson

_DEINTERLACE = {
    "auto": "Deinterlace if needed",
    "yes": "Always deinterlace",
    "no": "Never deinterlace",
}
_SETTING = {"auto": None, "yes": True, "no": False}
_HINT = (
    "Choose the person, and their best frames are taken. If one person is listed twice, "
    "select both with Ctrl. To add another frame, move the slider and click the face."
)


@dataclass(frozen=True, eq=False)
class _Frame:
    still: Still
    image: QImage
    faces: list[Points]


@dataclass(frozen=True, eq=False)
class _Pick:
    seconds: float
    points: Points | None


class VideoDialog(Dialog):
    chosen = Signal(object)
    """The list of tiles."""

    def __init__(self, parent: QWidget, session: Session, video: Video) -> None:
        """`video` has been tracked."""
        super().__init__(parent, session, "Faces in the video", "Search with these frames")
        self._video = video
        self._frame: _Frame | None = None
        self._picks: list[_Pick] = []
        self._cut: dict[_Pick, tuple[Tile, QImage]] = {}
        self._people, self._strip = face_list("People in the video"), face_list("Chosen frames")
        self._people.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self._people.setFixedWidth(250)
        self._strip.setViewMode(QListWidget.ViewMode.IconMode)
        self._strip.setMovement(QListWidget.Movement.Static)
        self._strip.setWrapping(False)
        self._strip.setFixedHeight(self._strip.iconSize().height() + 32)
        for one in video.people():
            text = (
                f"Person {one.number} of the video\n{one.in_view}\n{one.eye_gap} pixels eye to eye"
            )
            add_face(self._people, to_image(one.portrait), text)
        self._screen, self._time = VideoScreen(), label(role="muted")
        self._slider = named(QSlider(Qt.Orientation.Horizontal), "Time in the video")
        self._slider.setRange(0, max(round(video.seconds / video.frame_seconds) - 1, 0))
        self._slider.setPageStep(max(round(1 / video.frame_seconds), 1))
        self._slider.setToolTip("Arrow keys move one frame; Page Up and Page Down one second")
        self._other = button("Other face", self._mark_next)
        self._add = button("Add this frame", self._add_frame)
        self._fields = choice("Deinterlace", _DEINTERLACE, self._retake)
        choose(self._fields, next(key for key, to in _SETTING.items() if to is video.deinterlace))
        self.extra.addWidget(self._fields)
        self.extra.addWidget(button("Remove frame", self._remove))
        player = column(self._screen, row(self._slider, self._time, self._other, self._add))
        hint = label(" ".join([_HINT, *video.notes]), "muted", wrap=True)
        self.fill(hint, row(self._people, column(player, self._strip)))
        self.resize(1000, 640)
        self._people.itemSelectionChanged.connect(self._take_best)
        self._slider.valueChanged.connect(self._show_frame)
        self._screen.face_clicked.connect(self._add_frame)
        self._strip.itemClicked.connect(self._go_to_chosen)
        on_delete(self._strip, self._remove)
        self.go.setEnabled(False)
        self._show_frame()
        if not video.people():
            self.notice.warn("No face was found. Choose a frame, then mark the face yourself.")
        elif len(video.people()) == 1:
            self._people.setCurrentRow(0)

    @Slot()
    def act(self) -> None:
        self.accept()
        self.chosen.emit([self._cut[one][0] for one in self._picks])

    def _selected(self) -> list[VideoPerson]:
        return [self._video.people()[one.row()] for one in self._people.selectedIndexes()]

    def _go_to(self, seconds: float) -> None:
        self._slider.setValue(int(seconds / self._video.frame_seconds + 0.1))

    @Slot()
    def _take_best(self) -> None:
        people = self._selected()
        best = self._video.best_moments(*(one.number for one in people)) if people else []
        self._picks = [_Pick(one.seconds, one.points) for one in best]
        if people:
            self._go_to(people[-1].moments[0].seconds)
            self._show_frame()
        self._cut_out()

    def _cut_out(self) -> None:
        """The button waits, so that what is searched is what is shown."""
        video, picks, known = self._video, list(self._picks), self._cut

        def work(progress: Progress) -> None:
            for one in picks:
                progress.report("")
                if one not in known:
                    tile = video.tile(video.still(one.seconds), one.points)
                    known[one] = tile, to_image(decode(tile.data))

        self.go.setEnabled(False)
        self._strip.clear()
        self.session.jobs.start(self, work, self._show_picks, failed=self.notice.fail, key="tiles")

    def _show_picks(self, _: None) -> None:
        self._cut = {one: self._cut[one] for one in self._picks}
        for one, (_tile, image) in self._cut.items():
            add_face(self._strip, image, clock(one.seconds))
        self.go.setEnabled(bool(self._picks))

    @Slot()
    def _show_frame(self) -> None:
        video, seconds = self._video, self._slider.value() * self._video.frame_seconds

        def work(_: Progress) -> _Frame:
            still = video.still(seconds)
            image = to_image(cv2.cvtColor(still.pixels, cv2.COLOR_BGR2RGB))
            return _Frame(still, image, video.faces(still))

        self._time.setText(clock(seconds))
        self._add.setEnabled(False)
        self.session.jobs.start(self, work, self._take_frame, failed=self.notice.fail, key="frame")

    def _take_frame(self, frame: _Frame) -> None:
        self._frame, screen, now = frame, self._screen, frame.still.seconds
        moments = [moment for one in self._selected() for moment in one.moments]
        near = min(moments, key=lambda one: abs(one.seconds - now), default=None)
        gaps = [np.abs(one - near.points).sum() if near else 0 for one in frame.faces]
        screen.faces, screen.marked = frame.faces, int(np.argmin(gaps)) if gaps else 0
        screen.show_image(frame.image)
        screen.setAccessibleDescription(counted(len(frame.faces), "face"))
        self._time.setText(clock(now))
        self._add.setEnabled(True)
        self._other.setEnabled(len(frame.faces) > 1)

    @Slot()
    def _mark_next(self) -> None:
        self._screen.marked = (self._screen.marked + 1) % max(len(self._screen.faces), 1)
        self._screen.update()

    @Slot()
    def _add_frame(self) -> None:
        """With no face in it, the whole frame is taken, for the user to mark."""
        if frame := self._frame:
            now = frame.still.seconds
            others = [one for one in self._picks if one.seconds != now]
            if len(others) >= MOST_TILES:
                self.notice.fail(f"{TOO_MANY}: remove one first")
                return
            points = frame.faces[self._screen.marked] if frame.faces else None
            self._picks = [*others, _Pick(now, points)]
            self._cut_out()

    @Slot()
    def _retake(self) -> None:
        self._video.deinterlace, self._cut = _SETTING[self._fields.currentData()], {}
        self._cut_out()

    @Slot()
    def _go_to_chosen(self) -> None:
        self._go_to(self._picks[self._strip.currentRow()].seconds)

    @Slot()
    def _remove(self) -> None:
        if (place := self._strip.currentRow()) >= 0:
            del self._picks[place]
            self._cut_out()
