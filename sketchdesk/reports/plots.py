"""Charts as PNG and CSV files, without Qt."""

from pathlib import Path

from sketchdesk.core.charts import Chart
from sketchdesk.core.files import replacing
from sketchdesk.reports.tabular import write_csv


def write_chart_csv(chart: Chart, path: Path) -> None:
    rows = (
        (one.label, x, y)
        for one in chart.series
        for x, y in zip(one.x.tolist(), one.y.tolist(), strict=True)
    )
    with replacing(path) as file:
        write_csv(file, ("series", chart.x_label, chart.y_label), rows)


def write_chart_png(chart: Chart, path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure((8, 5), dpi=150, layout="constrained")
    axes = figure.subplots()
    for one in chart.series:
        colour = f"C{one.colour}"
        axes.plot(one.x, one.y, "--" if one.dashed else "-", color=colour, label=one.label)
        if one.marker:
            axes.plot(*one.marker, "o", color=colour)
        if one.band:
            axes.vlines(*one.band, color=colour, alpha=0.5)
    axes.set(title=chart.title, xlabel=chart.x_label, ylabel=chart.y_label, ylim=(0, 101))
    axes.set_xscale("log" if chart.log_x else "linear")
    axes.grid(alpha=0.3)
    axes.legend()
    with replacing(path) as file:
        figure.savefig(file, format="png")
