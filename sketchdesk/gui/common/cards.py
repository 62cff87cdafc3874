"""One person or photo as a card."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QImage, QPainter, QPen

from sketchdesk.gui.common.pictures import paint_picture
from sketchdesk.gui.theme import colour

_PHOTO = QSize(112, 132)
_GAP, _PADDING = 3, 6


@dataclass(frozen=True)
class Card:
    photo: int | None
    title: str = ""
    subtitle: str = ""
    badge: str = ""
    """On the photo's corner, such as a rank."""
    figure: str = ""
    """Right of the subtitle, such as a score."""
    tag: str = ""
    """A banner across the foot of the photo."""
    tag_colour: str = "accent"
    dimmed: bool = False
    tooltip: str = ""

    @property
    def description(self) -> str:
        return ", ".join(
            filter(None, (self.badge, self.title, self.subtitle, self.figure, self.tag))
        )


def card_size(metrics: QFontMetrics) -> QSize:
    """The least room that a card needs."""
    return _PHOTO + QSize(0, 2 * metrics.height() + 4) + QSize(2, 2) * (_GAP + _PADDING)


def paint_card(
    painter: QPainter,
    cell: QRectF,
    card: Card,
    image: QImage | None,
    *,
    selected: bool,
    focused: bool,
) -> None:
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    box = cell.adjusted(_GAP, _GAP, -_GAP, -_GAP)
    painter.setPen(QPen(colour("accent" if selected or focused else "line"), 2 if focused else 1))
    painter.setBrush(colour("selected" if selected else "panel"))
    painter.drawRoundedRect(box, 7, 7)
    photo = QRectF(
        box.center().x() - _PHOTO.width() / 2, box.top() + _PADDING, _PHOTO.width(), _PHOTO.height()
    )
    painter.setOpacity(0.4 if card.dimmed else 1)
    paint_picture(painter, photo, image, "no picture" if image is not None else "")
    painter.setOpacity(1)
    plain, bold = QFont(painter.font()), QFont(painter.font())
    bold.setBold(True)
    line = painter.fontMetrics().height()
    if card.tag:
        banner = QRectF(photo.left(), photo.bottom() - line - 4, photo.width(), line + 4)
        paint_pill(painter, banner, card.tag, colour(card.tag_colour), colour("on_accent"))
    painter.setFont(bold)
    if card.badge:
        width = max(painter.fontMetrics().horizontalAdvance(card.badge) + 10, line + 4)
        paint_pill(
            painter,
            QRectF(photo.left(), photo.top(), width, line + 4),
            card.badge,
            QColor(20, 28, 40, 215),
            QColor("white"),
        )
    first = QRectF(box.left() + _PADDING, photo.bottom() + 4, box.width() - 2 * _PADDING, line)
    _text(painter, first, card.title, "text")
    second = first.translated(0, line)
    painter.setPen(colour("accent"))
    painter.drawText(second, Qt.AlignmentFlag.AlignRight, card.figure)
    taken = painter.fontMetrics().horizontalAdvance(f" {card.figure}") if card.figure else 0
    painter.setFont(plain)
    _text(painter, second.adjusted(0, 0, -taken, 0), card.subtitle, "muted")
    painter.restore()


def paint_pill(painter: QPainter, box: QRectF, text: str, back: QColor, ink: QColor) -> None:
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(back)
    painter.drawRoundedRect(box, 4, 4)
    painter.setPen(ink)
    painter.drawText(
        box,
        Qt.AlignmentFlag.AlignCenter,
        painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(box.width())),
    )


def _text(painter: QPainter, box: QRectF, text: str, ink: str) -> None:
    # Ids differ at their ends, so the middle gives way.
    shortened = painter.fontMetrics().elidedText(
        text, Qt.TextElideMode.ElideMiddle, int(box.width())
    )
    painter.setPen(colour(ink))
    painter.drawText(box, Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextSingleLine, shortened)
