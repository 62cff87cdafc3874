"""`evaluate`."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import sketchdesk
from sketchdesk.cli.context import (
    SOME_SKIPPED,
    Commands,
    Context,
    add_person_from,
    table,
)
from sketchdesk.cli.method_option import add_methods
from sketchdesk.core.errors import NoWorkspaceError

if TYPE_CHECKING:
    from sketchdesk.services.evaluation.results import Report
    from sketchdesk.services.workspace import Workspace


def register(commands: Commands) -> None:
    evaluate = commands.group("evaluate", None, "measure accuracy on your own data")
    first = evaluate.add("identification", identification, "CMC, ROC and absent-person figures")
    first.add_argument("--gallery", type=Path, metavar="DIR", help="default: the enrolled people")
    first.add_argument(
        "--probes", type=Path, metavar="DIR", help="default: the images of identified cases"
    )
    first.add_argument(
        "--table", type=Path, metavar="FILE", help="the people's details, to report by"
    )
    first.add_argument(
        "--by", action="append", default=[], metavar="COLUMN", help="also report by this column"
    )
    first.add_argument(
        "--train",
        type=Path,
        metavar="PAIRS",
        help="learn from these pairs, for this evaluation only",
    )
    add_person_from(first)
    second = evaluate.add(
        "retrieval", retrieval, "precision and recall for queries of 1, 2 and 3 images"
    )
    second.add_argument("folder", type=Path, metavar="DIR", help="with a folder for each person")
    add_person_from(second, default="folder")
    for parser in (first, second):
        add_methods(parser)
        parser.add_argument(
            "--plots", type=Path, metavar="DIR", help="save the curves as PNG and CSV"
        )


@contextmanager
def _models_of(context: Context, *, needed: bool = False) -> Iterator["Workspace"]:
    """The user's workspace, for its models; or an empty one that is gone afterwards."""
    try:
        workspace = context.workspace()
    except NoWorkspaceError:
        if needed:
            raise
        with TemporaryDirectory() as folder, sketchdesk.Workspace(folder) as workspace:
            yield workspace
    else:
        yield workspace


def _finish(
    context: Context,
    report: "Report",
    value: dict[str, Any],
    lines: list[str],
) -> int:
    from sketchdesk.services.evaluation.charts import save_charts

    skipped = [
        f"counted as a miss, or not used: {one.path}: {one.reason}" for one in report.skipped
    ]
    context.show(
        {**value, "people": report.people, "skipped": report.skipped, "notes": report.notes},
        [
            *lines,
            "Figures are percentages, with 95% intervals over people.",
            *report.notes,
            *skipped,
        ],
    )
    if context.args.plots:
        save_charts(report, context.args.plots)
    return SOME_SKIPPED if skipped else 0


def _ranks(rates: Mapping[int, object]) -> dict[str, object]:
    return {f"rank_{rank}": rate for rank, rate in rates.items()}


def identification(context: Context) -> int:
    args, methods = context.args, context.args.method or ["auto"]
    with _models_of(context, needed=not (args.gallery and args.probes)) as workspace:
        report = workspace.evaluate.identification(
            args.gallery,
            args.probes,
            train=args.train,
            table=args.table,
            by=args.by,
            methods=methods,
            person_from=args.person_from,
            progress=context.progress,
        )
    results = [
        {
            "method": one.method,
            **_ranks(one.rates),
            "true_accepts_at_0.1%": one.true_accepts,
            "absent_person_standouts": one.false_standouts,
            "right_standouts": one.true_standouts,
            "misses": report.misses[one.method],
            "groups": [
                {key: getattr(group, key) for key in ("column", "value", "people", "probes")}
                | _ranks(group.rates)
                for group in report.groups
                if group.method == one.method
            ],
        }
        for one in report.results
    ]
    lines = [
        f"{report.probes:,} probes, and {report.strangers:,} of absent people, "
        f"against {report.people:,} people",
        *table(*report.table()),
        *(["", *table(*report.group_table())] if report.groups else ()),
    ]
    return _finish(context, report, {"results": results, "probes": report.probes}, lines)


def retrieval(context: Context) -> int:
    args, methods = context.args, context.args.method or ["auto"]
    with _models_of(context) as workspace:
        report = workspace.evaluate.retrieval(
            args.folder, methods=methods, person_from=args.person_from, progress=context.progress
        )
    keys = ("method", "images", "break_even", "break_even_left_out")
    results = [{key: getattr(one, key) for key in keys} for one in report.results]
    lines = [f"{report.photos:,} photos of {report.people:,} people", *table(*report.table())]
    return _finish(context, report, {"results": results, "photos": report.photos}, lines)
