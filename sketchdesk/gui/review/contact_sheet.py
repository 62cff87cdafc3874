"""Many faces at once, or the finalists large."""

import math
from collections.abc import Callable

from PySide6.QtCore import QObject, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from sketchdesk.core.cases.reviews import Assessment
from sketchdesk.gui.common.card_grid import CardGrid, Index
from sketchdesk.gui.common.cards import Card, paint_pill
from sketchdesk.gui.common.pictures import paint_picture
from sketchdesk.gui.common.thumbnails import Thumbnails
from sketchdesk.gui.review.state import Listed
from sketchdesk.gui.theme import colour
from sketchdesk.imaging.alignment import HEAD

_FRAME = QSizeF(HEAD.width, HEAD.height)
_FACES = 40
"""On one screen; more where they fit at the thumbnails' own size."""
_MOST_FINALISTS = 8
_MARGIN = 3


def card_of(one: Listed, view: Assessment, title: str) -> Card:
    is_lead = one.tag.lower().endswith("lead")
    tag = one.tag if is_lead or not view.mark else view.mark.capitalize()
    ink = "accent" if view.mark == "flagged" else "warning" if tag and tag == one.tag else "muted"
    banner = " · ".join(filter(None, (tag, "note" * view.has_notes)))
    return Card(
        one.photo, title, badge=one.rank, tag=banner, tag_colour=ink,
        dimmed=view.mark == "excluded" and not one.pinned,
        tooltip="\n".join(filter(None, (one.title, *one.notices, view.comment))),
    )  # fmt: skip


class _Painter(QStyledItemDelegate):
    def __init__(self, sheet: "ContactSheet", parent: QObject) -> None:
        super().__init__(parent)
        self._sheet = sheet

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        position = index.row() * index.model().columnCount() + index.column()
        if position < self._sheet.count() and (card := self._sheet.card(position)):
            state = QStyle.StateFlag
            selected = bool(option.state & state.State_Selected)
            focused = bool(option.state & state.State_HasFocus)
            painter.save()
            _paint_frame(painter, QRectF(option.rect), selected=selected, focused=focused)
            _paint_face(painter, QRectF(option.rect), card, self._sheet.face(card.photo or 0))
            painter.restore()


def _paint_frame(painter: QPainter, cell: QRectF, *, selected: bool, focused: bool) -> None:
    if selected or focused:
        painter.setPen(QPen(colour("accent"), 2 if focused else 1))
        painter.setBrush(colour("selected") if selected else Qt.BrushStyle.NoBrush)
        painter.drawRect(cell.adjusted(1, 1, -1, -1))


def _paint_face(painter: QPainter, cell: QRectF, card: Card, image: QImage | None) -> None:
    metrics, inside = painter.fontMetrics(), cell.adjusted(_MARGIN, _MARGIN, -_MARGIN, -1)
    line = metrics.height()
    room = inside.size() - QSizeF(0, line)
    face = QRectF(inside.topLeft(), _FRAME.scaled(room, Qt.AspectRatioMode.KeepAspectRatio))
    face.translate((inside.width() - face.width()) / 2, (room.height() - face.height()) / 2)
    painter.setOpacity(0.25 if card.dimmed else 1)
    paint_picture(painter, face, image, "" if image is None else "no picture")
    painter.setOpacity(1)
    if card.tag:
        banner = QRectF(face.left(), face.bottom() - line, face.width(), line)
        paint_pill(painter, banner, card.tag, colour(card.tag_colour), colour("on_accent"))
    if card.badge:
        corner = QRectF(face.left(), face.top(), metrics.horizontalAdvance(card.badge) + 8, line)
        paint_pill(painter, corner, card.badge, QColor(20, 28, 40, 215), QColor("white"))
    painter.setPen(colour("muted" if card.dimmed else "text"))
    painter.drawText(
        QRectF(inside.left(), face.bottom(), inside.width(), line),
        Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine,
        metrics.elidedText(
            card.title,
            Qt.TextElideMode.ElideRight if " " in card.title else Qt.TextElideMode.ElideMiddle,
            int(inside.width()),
        ),
    )


class ContactSheet(CardGrid):
    """Its cells are as large as lets whole rows of the faces fill it."""

    large = False

    def __init__(self, small: Thumbnails, medium: Thumbnails) -> None:
        super().__init__("Candidates", small, several=True)
        self._small, self._medium = small, medium
        self.setItemDelegate(_Painter(self, self))
        self.setDragEnabled(False)
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerItem)
        medium.arrived.connect(self.refresh)

    def face(self, photo: int) -> QImage | None:
        return (self._medium.get(photo) if self.large else None) or self._small.get(photo)

    def show_cards(self, count: int, card_at: Callable[[int], Card]) -> None:
        self.set_cards(count, card_at, keep_place=True)
        self.reflow()

    def in_view(self) -> range:
        """The positions of the faces that are wholly on the screen."""
        columns, first = self.model().columnCount(), self.verticalScrollBar().value()
        rows = self.viewport().height() // self.verticalHeader().defaultSectionSize()
        return range(first * columns, min((first + rows) * columns, self.count()))

    def scroll_to_top(self, position: int) -> None:
        self.scrollTo(self.index_of(position), self.ScrollHint.PositionAtTop)

    def cell_size(self) -> QSize:
        room, text = self.viewport().size(), self.fontMetrics().height() + 2 * _MARGIN
        faces = min(max(self.count(), 2), _MOST_FINALISTS) if self.large else _FACES

        def face_width(rows: int) -> float:
            across = room.width() / math.ceil(faces / rows) - 2 * _MARGIN
            return min(across, (room.height() / rows - text) * HEAD.width / HEAD.height)

        rows = max(range(1, faces + 1), key=face_width)
        if not self.large:
            rows = max(rows, room.height() // (HEAD.height + text))
        width = room.width() // math.ceil(faces / rows)
        return QSize(
            max(width if self.large else min(width, HEAD.width + 2 * _MARGIN), 1),
            max(room.height() // rows, text),
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.scrollTo(self.currentIndex())
