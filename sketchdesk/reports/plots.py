"""Charts as PNG and CSV files, without Qt."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from sketchdesk.core.charts import COLOURS, Chart
from sketchdesk.core.files import replacing
from sketchdesk.reports.tabular import write_csv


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
    from matplotlib.figure import Figure

    figure = Figure((9, 5), dpi=150, layout="constrained")
    axes = figure.subplots()
    for one in chart.series:
        # Where curves coincide the first stays on top, as in the window.
        look: dict[str, Any] = {"color": COLOURS[one.colour], "zorder": 20 - one.colour}
        axes.plot(one.x, one.y, "--" if one.dashed else "-", label=one.label, **look)
        if one.marker:
            axes.plot(*one.marker, "o", **look)
        if one.band:
            ranks, low, high = one.band
            axes.errorbar(ranks, low, (0 * low, high - low), fmt="none", capsize=4, **look)
    title = f"{chart.title}: {chart.group.lower()}" if chart.group else chart.title
    axes.set(title=title, xlabel=chart.x_label, ylabel=chart.y_label, ylim=(0, 103))
    if chart.log_x:
        axes.set_xscale("log")
        axes.xaxis.set_major_formatter("{x:g}")
        axes.tick_params(which="minor", labelbottom=False)
    else:
        axes.set_xlim(0, 103)
    axes.grid(alpha=0.3)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize="small")
    figure.supxlabel(chart.reading, fontsize="small", color="0.35")
    with replacing(path) as file:
        figure.savefig(file, format="png")
