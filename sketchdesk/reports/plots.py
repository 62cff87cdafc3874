"""Charts as PNG and CSV files, without Qt."""

import math
from collections.abc import Iterable, Sequence
from itertools import pairwise
from pathlib import Path
from textwrap import fill

import numpy as np
from numpy.typing import ArrayLike
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from sketchdesk.core.charts import COLOURS, Chart, Series
from sketchdesk.core.files import FileKind, head_of, replacing
from sketchdesk.reports.tabular import write_csv

CHART_PNG = FileKind("chart", lambda path: b"Software\0SketchDesk" in head_of(path))
CHART_CSV = FileKind.starting_with("chart", "series,")
FIGURES_CSV = FileKind.starting_with("table of figures", "method,")

_SIZE = 1350, 750
_LEFT, _TOP, _RIGHT, _BOTTOM = 100, 70, 1020, 600
_SMOOTHING = 2
"""Pillow's lines are jagged, so the picture is drawn this much larger and then reduced."""
_MOST_PERCENT = 103
_DASH = 9


def write_table_csv(
    header: Sequence[str], rows: Iterable[Sequence[str | float]], path: Path
) -> None:
    with replacing(path) as file:
        write_csv(file, header, rows)


def write_chart_csv(chart: Chart, path: Path) -> None:
    rows = (
        (one.label, x, y)
        for one in chart.series
        for x, y in zip(one.x.tolist(), one.y.tolist(), strict=True)
    )
    write_table_csv(("series", chart.x_label, chart.y_label), rows, path)


def write_chart_png(chart: Chart, path: Path) -> None:
    drawing, info = _Drawing(chart), PngInfo()
    drawing.axes()
    # Where curves coincide the first stays on top, as in the window.
    for row, one in reversed(list(enumerate(chart.series))):
        drawing.series(one, row)
    info.add_text("Software", "SketchDesk")
    with replacing(path) as file:
        drawing.image.reduce(_SMOOTHING).save(file, "PNG", pnginfo=info)


class _Drawing:
    def __init__(self, chart: Chart) -> None:
        self.image = Image.new("RGB", (_SIZE[0] * _SMOOTHING, _SIZE[1] * _SMOOTHING), "white")
        self._chart, self._draw = chart, ImageDraw.Draw(self.image)
        self._span, self._ticks = (0.0, float(_MOST_PERCENT)), np.arange(0.0, 101, 20)
        if chart.log_x:
            xs = np.log10(np.concatenate([one.x for one in chart.series]))
            self._span = low, high = xs.min() - 0.05, xs.max() + 0.05
            ticks = np.outer(10.0 ** np.arange(math.floor(low), high), (1, 2, 5)).ravel()
            self._ticks = ticks[(ticks >= 10**low) & (ticks <= 10**high)]

    def axes(self) -> None:
        chart, middle = self._chart, (_LEFT + _RIGHT) / 2
        for tick, (x, _) in zip(self._ticks, self._placed(self._ticks, 0), strict=True):
            self._line([(x, _TOP), (x, _BOTTOM)], "#e2e2e2", 1)
            self._text(f"{tick:g}", x, _BOTTOM + 18, "mm")
        for percent in range(0, 101, 20):
            ((_, y),) = self._placed([1], percent)
            self._line([(_LEFT, y), (_RIGHT, y)], "#e2e2e2", 1)
            self._text(str(percent), _LEFT - 10, y, "rm")
        self._line([(_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM)], "black", 1)
        title = f"{chart.title}: {chart.group.lower()}" if chart.group else chart.title
        self._text(title, middle, 25, "mm", 24)
        self._text(chart.y_label, _LEFT - 45, _TOP - 18, "lm")
        self._text(chart.x_label, middle, _BOTTOM + 52, "mm")
        self._text(fill(chart.reading, 120), _LEFT, _BOTTOM + 105, "lm", 17)

    def series(self, one: Series, row: int) -> None:
        colour, key = COLOURS[one.colour % len(COLOURS)], _TOP + 12 + 30 * row
        for points in self._placed(one.x, one.y), [(_RIGHT + 20, key), (_RIGHT + 65, key)]:
            for piece in _dashes(points) if one.dashed else [points]:
                self._line(piece, colour, 3)
        self._text(one.label, _RIGHT + 75, key, "lm", 17)
        if one.marker:
            ((x, y),) = np.multiply(self._placed([one.marker[0]], one.marker[1]), _SMOOTHING)
            self._draw.circle((x, y), 6 * _SMOOTHING, colour)
        if one.band:
            lows, highs = (self._placed(one.band[0], ends) for ends in one.band[1:])
            for (x, low), (_, high) in zip(lows, highs, strict=True):
                bar = [
                    (x - 6, low),
                    (x + 6, low),
                    (x, low),
                    (x, high),
                    (x - 6, high),
                    (x + 6, high),
                ]
                self._line(bar, colour, 2)

    def _placed(self, x: ArrayLike, y: ArrayLike) -> list[tuple[float, float]]:
        along = np.log10(x) if self._chart.log_x else np.asarray(x, float)
        across = np.interp(along, self._span, (_LEFT, _RIGHT))
        down = _BOTTOM - np.asarray(y) * (_BOTTOM - _TOP) / _MOST_PERCENT
        return list(zip(across, np.broadcast_to(down, across.shape), strict=True))

    def _line(self, points: Sequence[tuple[float, float]], colour: str, width: int) -> None:
        scaled = np.multiply(points, _SMOOTHING).ravel().tolist()
        self._draw.line(scaled, colour, width * _SMOOTHING, "curve")

    def _text(self, text: str, x: float, y: float, anchor: str, size: int = 19) -> None:
        font = ImageFont.load_default(size * _SMOOTHING)
        self._draw.text((x * _SMOOTHING, y * _SMOOTHING), text, "#222222", font, anchor)


def _dashes(points: Sequence[tuple[float, float]]) -> Sequence[Sequence[tuple[float, float]]]:
    x, y = np.transpose(points)
    run = np.r_[0, np.hypot(np.diff(x), np.diff(y)).cumsum()]
    ends = np.arange(0, run[-1] + _DASH, _DASH)
    return [*pairwise(zip(np.interp(ends, run, x), np.interp(ends, run, y), strict=True))][::2]
