"""An evaluation's curves."""

from pathlib import Path

import numpy as np

from sketchdesk.core.charts import Chart, Series
from sketchdesk.core.queries import EVALUATED
from sketchdesk.evaluation.protocols import Identification, Retrieval
from sketchdesk.reports.plots import write_chart_csv, write_chart_png
from sketchdesk.services.evaluating import IdentificationReport, RetrievalReport


def charts_of(report: IdentificationReport | RetrievalReport) -> list[Chart]:
    if isinstance(report, IdentificationReport):
        return _identification_charts(report.results)
    return _retrieval_charts(report.results)


def save_charts(report: IdentificationReport | RetrievalReport, folder: str | Path) -> None:
    """A PNG and a CSV file for each chart."""
    Path(folder).mkdir(parents=True, exist_ok=True)
    for chart in charts_of(report):
        write_chart_png(chart, Path(folder, f"{chart.name}.png"))
        write_chart_csv(chart, Path(folder, f"{chart.name}.csv"))


def _identification_charts(results: tuple[Identification, ...]) -> list[Chart]:
    cmc, roc = [], []
    for colour, one in enumerate(results):
        shown = [
            (rank, 100 * rate.low, 100 * rate.high)
            for rank, rate in one.rates.items()
            if rank <= len(one.cmc[0])
        ]
        ranks, low, high = np.array(shown).T
        cmc.append(
            Series(
                EVALUATED[one.method], one.cmc[0], 100 * one.cmc[1], colour, band=(ranks, low, high)
            )
        )
        roc.append(Series(EVALUATED[one.method], 100 * one.roc[0], 100 * one.roc[1], colour))
    return [
        Chart(
            "cmc",
            "Found by rank (CMC)",
            "Rank",
            "Probes whose person is listed, %",
            True,
            tuple(cmc),
        ),
        Chart(
            "roc",
            "Verification (ROC)",
            "Strangers accepted, %",
            "Right people accepted, %",
            True,
            tuple(roc),
        ),
    ]


def _retrieval_charts(results: tuple[Retrieval, ...]) -> list[Chart]:
    by_count, against = [], []
    for colour, one in enumerate(results):
        label = f"{EVALUATED[one.method]}, {one.images} image{'s' * (one.images > 1)}"
        precision, recall, even = 100 * one.precision, 100 * one.recall, 100 * one.break_even.value
        retrieved, crossing = (
            np.arange(1, len(recall) + 1),
            int(np.abs(precision - recall).argmin()),
        )
        by_count.append(
            Series(
                f"{label}: precision",
                retrieved,
                precision,
                colour,
                marker=(crossing + 1, float(precision[crossing])),
            )
        )
        by_count.append(Series(f"{label}: recall", retrieved, recall, colour, dashed=True))
        against.append(Series(label, recall, precision, colour, marker=(even, even)))
    return [
        Chart(
            "precision-recall",
            "Precision against recall; dots are break-even points",
            "Recall, %",
            "Precision, %",
            False,
            tuple(against),
        ),
        Chart(
            "retrieved",
            "Precision and recall by list length",
            "Photos retrieved",
            "Precision or recall, %",
            True,
            tuple(by_count),
        ),
    ]
