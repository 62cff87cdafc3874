"""`cases`, `review` and `export`."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from sketchdesk.cli.context import SOME_SKIPPED, Commands, Context, table
from sketchdesk.cli.query_options import parsed
from sketchdesk.cli.searching import run_json, run_lines
from sketchdesk.core.casework import Assessment, Case, Outcome
from sketchdesk.core.errors import InputError

_TEXTS = ("offence", "purpose", "examiner", "notes")


def register(commands: Commands) -> None:
    cases = commands.group("cases", list_cases, "list cases, and work with their runs")
    parser = cases.add("set", set_case, "open a case, or change it")
    parser.add_argument("number", metavar="NUMBER")
    for name in _TEXTS:
        parser.add_argument(f"--{name}", default=argparse.SUPPRESS, metavar="TEXT")
    parser.add_argument(
        "--date",
        dest="offence_date",
        type=parsed("parse_date"),
        default=argparse.SUPPRESS,
        help="of the offence",
    )
    parser.add_argument(
        "--closed", action=argparse.BooleanOptionalAction, default=argparse.SUPPRESS
    )
    cases.add("show", show_case, "a case and its runs").add_argument("number", metavar="NUMBER")
    cases.add("run", show_run, "a run, as it was").add_argument("key", type=int, metavar="RUN")
    parser = cases.add("move", move_run, "file a run under another case")
    parser.add_argument("key", type=int, metavar="RUN")
    parser.add_argument("number", metavar="NUMBER")
    parser = cases.add("again", run_again, "run a case's searches again, and show who is new")
    parser.add_argument("number", nargs="?", metavar="NUMBER", help="default: every open case")

    parser = commands.add(
        "review", review, "flag or exclude a run's candidates, and give a verdict"
    )
    parser.add_argument("key", type=int, metavar="RUN")
    parser.add_argument("--reviewer", required=True, metavar="NAME")
    for name in ("flag", "exclude", "unmark"):
        parser.add_argument(f"--{name}", action="append", type=int, default=[], metavar="RANK")
    parser.add_argument("--verdict", choices=get_args(Outcome), help="it is final")
    parser.add_argument("--comment", default="", metavar="TEXT")

    parser = commands.add("export", export, "export a run or a whole case")
    parser.add_argument("file", type=Path, metavar="FILE", help=".csv, .xlsx, .json, .pdf or .zip")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--case", metavar="NUMBER")
    which.add_argument("--run", dest="key", type=int, metavar="KEY")


def list_cases(context: Context) -> None:
    cases = context.workspace().cases.all()
    rows = (
        (one.number, "closed" if one.closed else "open", one.offence, one.examiner) for one in cases
    )
    context.show({"cases": cases}, table(("case", "state", "offence", "examiner"), rows))


def set_case(context: Context) -> None:
    args, cases = context.args, context.workspace().cases
    changes = {
        name: value
        for name, value in vars(args).items()
        if name in (*_TEXTS, "offence_date", "closed")
    }
    if known := cases.find(args.number):
        cases.update(args.number, replace(known, **changes))
    else:
        cases.create(Case(args.number, **changes))
    show_case(context)


def show_case(context: Context) -> None:
    cases, number = context.workspace().cases, context.args.number
    case, runs = cases.get(number), cases.runs(number)
    facts = [f"{name.replace('_', ' ')}: {value}" for name, value in vars(case).items() if value]
    rows = ((one.key, one.time.isoformat(), one.verdicts, one.title) for one in runs)
    context.show(
        {"case": case, "runs": runs}, [*facts, *table(("run", "time", "verdicts", "images"), rows)]
    )


def show_run(context: Context) -> None:
    run = context.workspace().cases.run(context.args.key)
    context.show(run_json(run), run_lines(run))


def move_run(context: Context) -> None:
    context.workspace().cases.move_run(context.args.key, context.args.number)
    show_case(context)


def run_again(context: Context) -> int:
    reruns = context.workspace().run_again(context.args.number, context.progress)
    for one in reruns:
        new = ", ".join(f"{candidate.person} (rank {candidate.rank})" for candidate in one.new)
        outcome = one.error or (f"new: {new}" if new else "nobody is new")
        context.show(
            {**vars(one), "run": one.run and one.run.key}, f"{one.case}, {one.title}: {outcome}"
        )
    if not reruns:
        context.say("There is no search to run again.")
    return SOME_SKIPPED if any(one.error for one in reruns) else 0


def review(context: Context) -> None:
    args, reviews = context.args, context.workspace().reviews
    context.workspace().cases.run(args.key)
    if args.comment and not (args.flag or args.exclude or args.unmark or args.verdict):
        raise InputError("a comment goes with --flag, --exclude, --unmark or --verdict")
    own = reviews.own(args.key, args.reviewer)
    for ranks, mark in ((args.flag, "flagged"), (args.exclude, "excluded"), (args.unmark, None)):
        for rank in ranks:
            view = own.assessments.get(rank, Assessment())
            view = replace(view, mark=mark, comment=args.comment or view.comment)  # type: ignore[arg-type]
            own = reviews.assess(args.key, args.reviewer, rank, view)
    if args.verdict:
        own = reviews.conclude(args.key, args.reviewer, args.verdict, args.comment)
    shown = [own, *reviews.others(args.key, args.reviewer)]
    rows = (
        (
            one.reviewer,
            one.outcome or "not finished",
            ", ".join(f"{rank} {view.mark}" for rank, view in one.assessments.items() if view.mark),
        )
        for one in shown
    )
    context.show({"reviews": shown}, table(("reviewer", "verdict", "marks"), rows))


def export(context: Context) -> None:
    args, workspace = context.args, context.workspace()
    if args.case is not None:
        workspace.exports.case(args.case, args.file, context.progress)
    else:
        workspace.exports.runs(
            [workspace.cases.run(args.key)], args.file, progress=context.progress
        )
    context.show({"file": args.file}, f"Saved {args.file}.")
