"""A group of charts side by side, under a legend that also hides and shows their curves."""

from collections.abc import Sequence

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QCheckBox, QComboBox, QFrame, QGridLayout

from sketchdesk.core.charts import COLOURS, Chart
from sketchdesk.gui.common.widgets import column, label, named, row, set_role
from sketchdesk.gui.evaluate.plot import Plot


class Curves(QFrame):
    def __init__(self, charts: Sequence[Chart]) -> None:
        super().__init__()
        set_role(self, "panel")
        self._charts, self._group = charts, named(QComboBox(), "Size of the queries")
        self._group.addItems(list(dict.fromkeys(chart.group for chart in charts)))
        self._legend: dict[int, QCheckBox] = {}
        for series in charts[0].series:
            self._legend[series.colour] = box = QCheckBox(series.label)
            box.setChecked(True)
            ink = COLOURS[series.colour]
            box.setStyleSheet(
                f"::indicator {{ border-color: {ink} }} ::indicator:checked {{ background: {ink} }}"
            )
            box.setAccessibleName(f"Show {series.label}")
            box.toggled.connect(self._draw)
        self._plots, grid = [], QGridLayout()
        for index, chart in enumerate(self._shown()):
            self._plots.append(plot := Plot(chart))
            grid.addWidget(label(chart.title, "heading"), 0, index)
            grid.addWidget(plot, 1, index)
            grid.addWidget(label(chart.reading, "muted", wrap=True), 2, index)
            grid.setColumnStretch(index, 1)
        grid.setRowStretch(1, 1)
        grid.setHorizontalSpacing(20)
        grid.setVerticalSpacing(2)
        legend = row(*self._legend.values(), None, self._group, spacing=12)
        self.setLayout(column(legend, grid, margin=10))
        self._group.setVisible(self._group.count() > 1)
        self._group.currentIndexChanged.connect(self._draw)

    def _shown(self) -> list[Chart]:
        return [chart for chart in self._charts if chart.group == self._group.currentText()]

    @Slot()
    def _draw(self) -> None:
        hidden = {colour for colour, box in self._legend.items() if not box.isChecked()}
        for plot, chart in zip(self._plots, self._shown(), strict=True):
            plot.show_chart(chart, hidden)
