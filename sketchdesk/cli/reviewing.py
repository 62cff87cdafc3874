"""`review`, and `reviews`: the reviewers, the queue, adjudication and review files."""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import get_args

from sketchdesk.cli.casework import add_sought_option
from sketchdesk.cli.context import Commands, Context, table
from sketchdesk.core.cases.reviews import Assessment, Mark, Outcome, mostly_unseen
from sketchdesk.core.errors import InputError

_MARKS: dict[str, Mark | None] = {"flag": "flagged", "exclude": "excluded", "unmark": None}


def register(commands: Commands) -> None:
    parser = commands.add(
        "review", review, "flag or exclude a run's candidates, and give a verdict"
    )
    parser.add_argument("key", type=int, metavar="RUN")
    parser.add_argument("--reviewer", required=True, metavar="NAME")
    for name in _MARKS:
        parser.add_argument(f"--{name}", action="append", type=int, default=[], metavar="RANK")
    parser.add_argument("--looked-at", type=int, metavar="N", help="the first N were looked at")
    parser.add_argument("--verdict", choices=get_args(Outcome), help="it is final")
    parser.add_argument("--comment", default="", metavar="TEXT")

    reviews = commands.group("reviews", show_queue, "what awaits review, and second opinions")
    reviews.add("queue", show_queue, "what awaits review").add_argument(
        "--reviewer", metavar="NAME"
    )
    parser = reviews.add("reviewers", reviewers, "list the reviewers, or add one")
    parser.add_argument("--add", metavar="NAME", help="another person than all who are listed")
    _about_a_case(reviews.add("leads", show_leads, "a case's leads, and what became of them"))
    parser = _about_a_case(reviews.add("adjudicate", adjudicate, "settle a disagreement"))
    parser.add_argument("--reviewer", required=True, metavar="NAME")
    parser.add_argument(
        "--uphold", action="append", default=[], metavar="PERSON", help="the rest are rejected"
    )
    parser.add_argument("--reasons", required=True, metavar="TEXT")
    parser = _about_a_case(reviews.add("send", send, "write a file for a blind review elsewhere"))
    parser.add_argument("file", type=Path, metavar="FILE")
    parser = reviews.add("open", open_file, "review such a file in the window, with no workspace")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser = reviews.add("take", take, "record the verdict that came back")
    parser.add_argument("file", type=Path, metavar="FILE")
    parser.add_argument("--reviewer", metavar="NAME", help="default: the name in the file")


def _about_a_case(parser: argparse.ArgumentParser) -> argparse.ArgumentParser:
    parser.add_argument("number", metavar="NUMBER")
    add_sought_option(parser)
    return parser


def _sought(context: Context) -> int:
    return context.workspace().sought.find(context.args.number, context.args.sought).key


def review(context: Context) -> None:
    args, reviews = context.args, context.workspace().reviews
    if args.comment and not (args.flag or args.exclude or args.unmark or args.verdict):
        raise InputError("a comment goes with --flag, --exclude, --unmark or --verdict")
    own = reviews.own(args.key, args.reviewer)
    if args.looked_at:
        ranks = [one.rank for one in context.workspace().cases.run(args.key).candidates]
        reviews.look(args.key, args.reviewer, ranks[: max(args.looked_at, 0)])
    for name, mark in _MARKS.items():
        for rank in getattr(args, name):
            view = own.assessments.get(rank, Assessment())
            view = replace(view, mark=mark, comment=args.comment or view.comment)
            own = reviews.assess(args.key, args.reviewer, rank, view)
    if args.verdict:
        own = reviews.conclude(args.key, args.reviewer, args.verdict, args.comment)
        if mostly_unseen(own.looked_at or 0, own.listed or 0):
            context.say(
                f"The verdict records that {own.looked_at} of {own.listed} candidates were "
                "looked at. Before a verdict, --looked-at says how many you saw."
            )
    shown = [own, *reviews.others(args.key, args.reviewer)]
    rows = (
        (
            one.reviewer,
            one.outcome or "not finished",
            ", ".join(f"{rank} {view.mark}" for rank, view in one.assessments.items() if view.mark),
        )
        for one in shown
    )
    warnings = []
    if own.outcome:
        given = reviews.verdicts(context.workspace().sought.of_run(args.key).key)
        warnings = reviews.warnings([one for one in given if args.key in one.runs])
    lines = table(("reviewer", "verdict", "marks"), rows)
    context.show({"reviews": shown, "warnings": warnings}, [*lines, *warnings])


def show_queue(context: Context) -> None:
    waiting = context.workspace().reviews.queue(getattr(context.args, "reviewer", None))
    header = ("case", "sought", "awaits")
    rows = [(one.sought.case, one.sought.label, one.awaits) for one in waiting]
    lines = table(header, rows) if rows else "Nothing awaits review."
    context.show({"queue": [dict(zip(header, row, strict=True)) for row in rows]}, lines)


def reviewers(context: Context) -> None:
    listed = context.workspace().reviews.reviewers
    if context.args.add is not None:
        listed.add(context.args.add, another=True)
    context.show({"reviewers": listed.all()}, listed.all() or "No reviewer is listed yet.")


def show_leads(context: Context) -> None:
    leads, lines = context.workspace().reviews.leads(_sought(context)), []
    shown = []
    for lead in leads:
        opinions = [one.in_words() for one in lead.opinions]
        shown.append({**vars(lead), "opinions": opinions})
        lines.append(f"{lead.person}: {lead.state_in_words}")
        lines += [f"  {line}" for line in (*opinions, *lead.warnings)]
    context.show({"leads": shown}, lines or "No lead is recorded.")


def adjudicate(context: Context) -> None:
    args = context.args
    context.workspace().reviews.adjudicate(
        _sought(context), args.reviewer, args.uphold, args.reasons
    )
    show_leads(context)


def send(context: Context) -> None:
    file = context.args.file
    count = context.workspace().review_files.write(_sought(context), file, context.progress)
    context.show({"file": file, "candidates": count}, f"Saved {file}, with {count} candidates.")


def open_file(context: Context) -> int:
    from sketchdesk.services.casework.review_files import OpenedReviewFile

    return context.open_window(None, [OpenedReviewFile(context.args.file).path])


def take(context: Context) -> None:
    given = context.workspace().review_files.take_answer(context.args.file, context.args.reviewer)
    sought = context.workspace().sought.get(given.sought)
    said = (
        f"{given.reviewer} on {sought.case}, {sought.label}: {given.outcome}; {given.coverage()}."
    )
    context.show({"case": sought.case, "sought": sought.label, "verdict": given}, said)
