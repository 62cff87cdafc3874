"""One chart. The pointer or the arrow keys read off its values."""

from collections.abc import Collection, Sequence

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QSize, Qt
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QToolTip

from sketchdesk.core.arrays import Vector
from sketchdesk.core.charts import COLOURS, Chart, Series
from sketchdesk.gui.common.keys import STEPS
from sketchdesk.gui.theme import colour


def _round_numbers(low: float, high: float) -> list[tuple[float, str]]:
    """Ticks for a logarithmic axis, which pyqtgraph would label as powers of ten."""
    steps = (1, 2, 5) if high - low < 2.5 else (1,)
    values = [step * 10.0**power for power in range(int(low) - 1, int(high) + 1) for step in steps]
    return [(np.log10(value), f"{value:g}") for value in values]


class Plot(pg.PlotWidget):  # type: ignore[misc]
    def __init__(self, chart: Chart) -> None:
        self._ink: QColor | None = None
        super().__init__(enableMenu=False)
        self.setAccessibleName(chart.title)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setMinimumHeight(130)
        self.setMouseEnabled(False, False)
        self.hideButtons()
        self.showGrid(x=True, y=True, alpha=0.15)
        self.getAxis("left").setTicks([[(value, str(value)) for value in range(0, 101, 20)]])
        self.show_chart(chart)

    def show_chart(self, chart: Chart, hidden: Collection[int] = ()) -> None:
        """`hidden` are the colours to leave out."""
        self._chart, self._hidden, self._ink = chart, hidden, colour("muted")
        self._series = [one for one in chart.series if one.colour not in hidden]
        self._stops = np.unique(np.concatenate([one.x for one in chart.series]))
        self._stop = -1
        self.clear()
        self.setBackground(colour("panel"))
        for side, text in (("bottom", chart.x_label), ("left", chart.y_label)):
            axis = self.getAxis(side)
            axis.setPen(self._ink)
            axis.setTextPen(self._ink)
            axis.enableAutoSIPrefix(False)
            axis.setLabel(text, color=colour("muted").name())
        low, high = self._across(self._stops[[0, -1]]) if chart.log_x else (0, 100)
        if chart.log_x:
            self.getAxis("bottom").setTicks([_round_numbers(low, high)])
        self.setRange(xRange=(low, high), yRange=(0, 100), padding=0.04)
        for series in reversed(self._series):
            self._add(series, (high - low) / 50)
        self._line = pg.InfiniteLine(pen=pg.mkPen(self._ink, style=Qt.PenStyle.DotLine))
        self.addItem(self._line, ignoreBounds=True)
        self._line.hide()

    def sizeHint(self) -> QSize:
        return QSize(320, 220)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pointer = self.getViewBox().mapSceneToView(self.mapToScene(event.position().toPoint()))
        self._read(int(np.abs(self._across(self._stops) - pointer.x()).argmin()))

    def leaveEvent(self, event: QEvent) -> None:
        self._line.hide()
        QToolTip.hideText()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if step := STEPS.get(Qt.Key(event.key())):
            self._read(min(max(self._stop + step, 0), len(self._stops) - 1))
        else:
            event.ignore()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if self._ink is not None and self._ink != colour("muted"):
            self.show_chart(self._chart, self._hidden)

    def _across(self, values: Vector | Sequence[float]) -> Vector:
        return np.log10(values) if self._chart.log_x else np.asarray(values)

    def _add(self, series: Series, cap: float) -> None:
        ink = COLOURS[series.colour]
        style = Qt.PenStyle.DashLine if series.dashed else Qt.PenStyle.SolidLine
        pixel = self.devicePixelRatioF()  # these pens are in device pixels
        pen = pg.mkPen(ink, width=2 * pixel, style=style)
        self.addItem(pg.PlotCurveItem(self._across(series.x), series.y, pen=pen, antialias=True))
        if series.band:
            at, low, high = series.band
            bars = {"x": self._across(at), "y": low, "top": high - low}
            self.addItem(
                pg.ErrorBarItem(**bars, bottom=0 * low, beam=cap, pen=pg.mkPen(ink, width=pixel))
            )
        if series.marker:
            x, y = series.marker
            dot = {"size": 10, "brush": ink, "pen": colour("panel"), "antialias": True}
            self.addItem(pg.ScatterPlotItem(self._across([x]), [y], **dot))

    def _read(self, stop: int) -> None:
        self._stop, x = stop, self._stops[stop]
        values = (f"{one.label}: {_value_at(one, x):.1f}%" for one in self._series)
        text = "\n".join([f"{self._chart.x_label}: {x:.4g}", *values])
        across = self._across([x])[0]
        self._line.setPos(across)
        self._line.show()
        # A tooltip, because a box inside the plot would be cut off by it with many methods.
        foot = self.mapFromScene(self.getViewBox().mapViewToScene(QPointF(across, 0)))
        QToolTip.showText(self.mapToGlobal(foot), text, self)
        self.setAccessibleDescription(text)


def _value_at(series: Series, x: float) -> float:
    """At the first point that reaches x: recall can stand still while precision falls."""
    return float(series.y[min(int(np.searchsorted(series.x, x)), len(series.x) - 1)])
