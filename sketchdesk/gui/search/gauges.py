"""Small drawings of where a score falls, and of what it is made of."""

from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from sketchdesk.gui.theme import colour

_LEFT, _RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight


class StrangerScale(QWidget):
    """From the average stranger, who scores 0, to beyond the score that stands out."""

    def __init__(self) -> None:
        super().__init__()
        self._score, self._bar = 0.0, 1.0
        self.setAccessibleName("The score among strangers")
        self.setFixedHeight(self.fontMetrics().height() + 20)

    def show_score(self, score: float, bar: float) -> None:
        self._score, self._bar = score, bar
        self.setAccessibleDescription(f"Score {score:z.2f}; above {bar:z.2f} stands out")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        most, width = max(1.35 * self._bar, 1.05 * self._score, 1), self.width() - 14
        score, bar = (7 + width * max(value, 0) / most for value in (self._score, self._bar))
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for ink, start, end in (("line", 7, bar), ("selected", bar, 7 + width)):
                painter.fillRect(QRectF(start, 5, end - start, 8), colour(ink))
            painter.setPen(QPen(colour("text"), 1.5))
            painter.drawLine(QLineF(bar, 1, bar, 17))
            painter.setPen(QPen(colour("panel"), 1.5))
            painter.setBrush(colour("accent"))
            painter.drawEllipse(QPointF(score, 9), 6, 6)
            painter.setPen(colour("muted"))
            words = QRectF(0, 19, self.width(), self.height() - 19)
            zero, mark = "0: average stranger", f"{self._bar:z.2f}: stands out"
            measure = self.fontMetrics().horizontalAdvance
            start = max(min(bar - 4, self.width() - measure(mark)), 0)
            painter.drawText(words.adjusted(start, 0, 0, 0), _LEFT, mark)
            for text in (zero, "0: average", "0"):
                if measure(f"{text}  ") <= start:
                    painter.drawText(words, _LEFT, text)
                    break


class Shares(QWidget):
    """Bars for the parts of a score. Those that lowered it point left."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self._shares: Sequence[tuple[str, float]] = ()
        self.setAccessibleName(name)

    def show_shares(self, shares: Sequence[tuple[str, float]]) -> None:
        self._shares = shares
        self.setAccessibleDescription(", ".join(f"{name} {share:+z.2f}" for name, share in shares))
        self.setFixedHeight(len(shares) * self._line() + self._line() + 2)
        self.setVisible(bool(shares))
        self.update()

    def _line(self) -> int:
        return self.fontMetrics().height() + 1

    def paintEvent(self, event: QPaintEvent) -> None:
        metrics, line = self.fontMetrics(), self._line()
        values = [0.0, *(share for _, share in self._shares)]
        names = int(0.36 * self.width())
        room = self.width() - names - metrics.horizontalAdvance("  +00.00")
        unit = room / (max(values) - min(values) or 1)
        zero = names - min(values) * unit
        with QPainter(self) as painter:
            painter.setPen(colour("muted"))
            painter.drawText(self.rect(), _LEFT, self.accessibleName())
            painter.setPen(colour("text"))
            for place, (name, share) in enumerate(self._shares, 1):
                box = QRectF(0, place * line + 2, self.width(), line)
                shortened = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, names - 6)
                painter.drawText(box, _LEFT, shortened)
                painter.drawText(box, _RIGHT, f"{share:+z.2f}")
                bar = QRectF(zero, box.center().y() - 4, share * unit, 8).normalized()
                painter.fillRect(bar, colour("accent" if share > 0 else "danger"))
