"""An evaluation's curves."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np

from sketchdesk.core.charts import Chart, Series
from sketchdesk.core.words import counted
from sketchdesk.evaluation.protocols import IdentificationResult, Retrieval
from sketchdesk.matching.methods.registry import METHODS
from sketchdesk.reports.plots import (
    CHART_CSV,
    CHART_PNG,
    FIGURES_CSV,
    write_chart_csv,
    write_chart_png,
    write_table_csv,
)
from sketchdesk.services.evaluation.results import IdentificationReport, Report


def charts_of(report: Report) -> list[Chart]:
    if isinstance(report, IdentificationReport):
        return [_cmc(report.results), _roc(report.results)]
    if len({one.method for one in report.results}) == 1:
        by_size = {
            f"{METHODS[one.method].title}, {counted(one.images, 'image')}": one
            for one in report.results
        }
        return _retrieval_charts(by_size)
    # Every method at every size would be too many curves for one plot.
    return [
        chart
        for size in sorted({one.images for one in report.results})
        for chart in _retrieval_charts(
            {METHODS[one.method].title: one for one in report.results if one.images == size}, size
        )
    ]


def save_charts(report: Report, folder: str | Path) -> None:
    """A PNG and a CSV file for each chart, and the tables as figures.csv and groups.csv."""
    folder, charts = Path(folder), charts_of(report)
    tables = {"figures": report.table()}
    if isinstance(report, IdentificationReport) and report.groups:
        tables["groups"] = report.group_table()
    folder.mkdir(parents=True, exist_ok=True)
    for name in tables:
        FIGURES_CSV.check_place(folder / f"{name}.csv")
    for chart in charts:
        CHART_PNG.check_place(folder / f"{chart.name}.png")
        CHART_CSV.check_place(folder / f"{chart.name}.csv")
    for name, table in tables.items():
        write_table_csv(*table, folder / f"{name}.csv")
    for chart in charts:
        write_chart_png(chart, folder / f"{chart.name}.png")
        write_chart_csv(chart, folder / f"{chart.name}.csv")


def _cmc(results: tuple[IdentificationResult, ...]) -> Chart:
    series = []
    for colour, one in enumerate(results):
        ranks, found = one.cmc
        at, low, high = np.array(
            [(rank, rate.low, rate.high) for rank, rate in one.rates.items() if rank <= len(ranks)]
        ).T
        band = at, 100 * low, 100 * high
        series.append(Series(METHODS[one.method].title, ranks, 100 * found, colour, band=band))
    return Chart(
        "cmc",
        "Found by rank (CMC)",
        "Rank",
        "Probes found, %",
        True,
        tuple(series),
        "How often the right person is in a list of this length. Higher is better; "
        "the bars are 95% intervals.",
    )


def _roc(results: tuple[IdentificationResult, ...]) -> Chart:
    return Chart(
        "roc",
        "Verification (ROC)",
        "Strangers accepted, %",
        "Right people accepted, %",
        True,
        tuple(
            Series(METHODS[one.method].title, 100 * one.roc[0], 100 * one.roc[1], colour)
            for colour, one in enumerate(results)
        ),
        "A lower threshold lets in more right people, but also more strangers. "
        "Nearer the top left is better.",
    )


def _retrieval_charts(results: Mapping[str, Retrieval], size: int | None = None) -> list[Chart]:
    by_length, against = [], []
    for colour, (label, one) in enumerate(results.items()):
        precision, recall, even = 100 * one.precision, 100 * one.recall, 100 * one.break_even.value
        lengths = np.arange(1, len(recall) + 1)
        # Both are 0 until the first right photo is listed, which is no crossing.
        crossing = int(np.where(recall > 0, np.abs(precision - recall), np.inf).argmin())
        marker = crossing + 1, float(precision[crossing])
        against.append(Series(label, recall, precision, colour, marker=(even, even)))
        by_length += [
            Series(f"{label}: precision", lengths, precision, colour, marker=marker),
            Series(f"{label}: recall", lengths, recall, colour, dashed=True),
        ]
    suffix, group = (f"-{size}", f"Queries of {counted(size, 'image')}") if size else ("", "")
    return [
        Chart(
            f"precision-recall{suffix}",
            "Precision against recall",
            "Recall, %",
            "Precision, %",
            False,
            tuple(against),
            "Precision is how much of the list is right; recall, how many of the person's photos "
            "it holds. They are equal at the dots: break-even.",
            group,
        ),
        Chart(
            f"retrieved{suffix}",
            "By length of the list",
            "Photos retrieved",
            "Precision or recall, %",
            True,
            tuple(by_length),
            "As the list grows, precision (solid) falls and recall (dashed) rises. "
            "The higher they cross, the better.",
            group,
        ),
    ]
