"""The probes whose person did not come first, beside their own photo and the first one."""

from collections.abc import Mapping, Sequence
from pathlib import PurePath

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QSizePolicy, QWidget

from sketchdesk.gui.common.pictures import PictureView, to_image
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import EmptyState, column, label, named, row, set_role, tip
from sketchdesk.gui.jobs import Jobs
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.services.evaluation.misses import Miss

_SIDES = ("Probe", "The person's own photo", "First candidate")


class Misses(QFrame):
    def __init__(self, jobs: Jobs, misses: Mapping[str, Sequence[Miss]]) -> None:
        super().__init__()
        set_role(self, "panel")
        self._jobs, self._misses = jobs, misses
        self._method = named(QComboBox(), "Misses of")
        for method, missed in misses.items():
            self._method.addItem(f"{METHODS[method].title}: {len(missed):,} not first", method)
        self._table = TextTable("Misses, the worst first", "Rank", "Probe")
        self._pictures = [PictureView(name) for name in _SIDES]
        self._captions = [label(role="muted") for _ in _SIDES]
        self._faces = QWidget()
        grid = QGridLayout(self._faces)
        for index, name in enumerate(_SIDES):
            title, caption = label(name), self._captions[index]
            for text in (title, caption):
                text.setAlignment(Qt.AlignmentFlag.AlignCenter)
                text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            for line, part in enumerate((title, self._pictures[index], caption)):
                grid.addWidget(part, line, index)
        self._empty = EmptyState("No misses", "This method put every probe's person first.")
        layout = row(column(self._method, self._table), margin=10)
        layout.setStretch(0, 1)
        layout.addWidget(self._faces, 3)
        layout.addWidget(self._empty, 3)
        self.setLayout(layout)
        self._method.currentIndexChanged.connect(self._list)
        self._table.row_changed.connect(self._show)
        self._list()

    def _missed(self) -> Sequence[Miss]:
        return self._misses[self._method.currentData()]

    @Slot()
    def _list(self) -> None:
        missed = self._missed()
        self._faces.setVisible(bool(missed))
        self._empty.setVisible(not missed)
        rows = [(str(one.rank or "no face"), PurePath(one.probe).name) for one in missed]
        self._table.set_rows(rows, current=0)

    @Slot()
    def _show(self) -> None:
        if (current := self._table.current()) is None:
            return
        miss = self._missed()[current]
        captions = (
            (PurePath(miss.probe).name, miss.probe),
            (
                f"{f'Rank {miss.rank:,}' if miss.rank else 'Not found'}: {miss.person}",
                miss.own_photo,
            ),
            (f"Rank 1: {miss.first_person}" if miss.first_person else "Nobody", miss.first_photo),
        )
        for caption, picture, (text, path) in zip(
            self._captions, self._pictures, captions, strict=True
        ):
            caption.setText(text)
            picture.setToolTip(tip(path or text))
            picture.show_image(None)
        self._jobs.start(
            self,
            lambda _: list(map(to_image, miss.pictures())),
            self._take,
            key="pictures",
        )

    def _take(self, images: Sequence[QImage]) -> None:
        for picture, image in zip(self._pictures, images, strict=True):
            picture.show_image(image, "no picture")
