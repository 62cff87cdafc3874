"""`cases`."""

import argparse
from dataclasses import asdict, replace
from pathlib import Path

import sketchdesk
from sketchdesk.cli.context import SOME_SKIPPED, Commands, Context, table
from sketchdesk.cli.query_options import parsed
from sketchdesk.cli.searching import run_json, run_lines
from sketchdesk.core.cases.case import Case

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
    add_sought_option(parser)
    parser = cases.add("shortlist", show_shortlist, "everyone on any list of a case, once")
    parser.add_argument("number", metavar="NUMBER")
    parser.add_argument("--reviewer", metavar="NAME", help="show this reviewer's marks")
    add_sought_option(parser)
    _add_sought_commands(cases)
    parser = cases.add("again", run_again, "run a case's searches again, and show who is new")
    parser.add_argument("number", nargs="?", metavar="NUMBER", help="default: every open case")


def add_sought_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sought", metavar="LABEL", help="the person sought, if there are several")


def _add_sought_commands(cases: Commands) -> None:
    parser = cases.add("sought", set_sought, "add a person sought to a case, or change one")
    parser.add_argument("number", metavar="NUMBER")
    parser.add_argument("label", metavar="LABEL")
    parser.add_argument("--rename", metavar="LABEL")
    parser.add_argument("--description", metavar="TEXT")
    parser.add_argument("--same-as", metavar="LABEL", help="join them to this person sought")
    parser = cases.add("image", add_image, "add an image of a person sought, or say who made it")
    parser.add_argument("number", metavar="NUMBER")
    parser.add_argument("image", type=Path, metavar="IMAGE")
    add_sought_option(parser)
    for name in ("witness", "artist"):
        parser.add_argument(f"--{name}", default="", metavar="NAME")
    parser.add_argument("--date", type=parsed("parse_date"), help="when it was made")
    parser = cases.add("identify", identify, "record who a person sought proved to be")
    parser.add_argument("number", metavar="NUMBER")
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("person", nargs="?", metavar="PERSON", help="their id in the gallery")
    which.add_argument("--withdraw", action="store_true")
    parser.add_argument("--evidence", default="", metavar="TEXT")
    add_sought_option(parser)


def list_cases(context: Context) -> None:
    found = context.workspace().reviews.statuses()
    cases = [{**asdict(one.case), "status": one.status, "outcome": one.outcome} for one in found]
    header = ("number", "status", "outcome", "offence", "examiner")
    context.show({"cases": cases}, table(header, ([one[name] for name in header] for one in cases)))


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
    workspace, number = context.workspace(), context.args.number
    case, runs = workspace.cases.get(number), workspace.cases.runs(number)
    sought = {one.key: one for one in workspace.sought.of_case(number)}
    images = {key: workspace.sought.images(key) for key in sought}
    lines = [f"{name.replace('_', ' ')}: {value}" for name, value in asdict(case).items() if value]
    for key, one in sought.items():
        known = one.identification
        lines.append(f"seeks {one.label}" + (f", identified as {known.person}" if known else ""))
        lines += [f"  {image.tile.name}  {image.origin()}".rstrip() for image in images[key]]
    rows = (
        (one.key, one.time.isoformat(), sought[one.sought].label, one.verdicts, one.title)
        for one in runs
    )
    context.show(
        {
            "case": case,
            "sought": [{**vars(one), "images": images[key]} for key, one in sought.items()],
            "runs": [{**vars(one), "hashes": sorted(one.hashes)} for one in runs],
        },
        [*lines, *table(("run", "time", "sought", "verdicts", "images"), rows)],
    )


def show_shortlist(context: Context) -> None:
    args, workspace = context.args, context.workspace()
    reviews, reviewer = workspace.reviews, args.reviewer
    if args.sought:
        found = reviews.shortlist(workspace.sought.find(args.number, args.sought).key, reviewer)
    else:
        found = reviews.case_shortlist(args.number, reviewer)
    people = [
        {
            "person": one.person, "name": one.name, "mark": one.assessment.mark,
            "comment": one.assessment.comment, "best_rank": one.best_rank,
            "runs": found.runs_of(one), "lead": one.lead, "refiled": one.refiled,
        }
        for one in found
    ]  # fmt: skip
    header = ("best_rank", "person", "name", "mark", "lead", "comment")
    lines = [] if args.json else table(header, ([one[name] for name in header] for one in people))
    context.show({"people": people}, lines)


def set_sought(context: Context) -> None:
    args, sought = context.args, context.workspace().sought
    labels = [one.label.casefold() for one in sought.of_case(args.number)]
    if args.label.casefold() not in labels and not (args.rename or args.same_as):
        sought.add(args.number, args.label, args.description or "")
    elif args.same_as:
        keys = (sought.find(args.number, label).key for label in (args.label, args.same_as))
        sought.join(next(keys), into=next(keys))
    else:
        known = sought.find(args.number, args.label)
        description = known.description if args.description is None else args.description
        sought.update(known.key, args.rename or known.label, description)
    show_case(context)


def add_image(context: Context) -> None:
    args, sought = context.args, context.workspace().sought
    faces = sought.faces_in(sketchdesk.open_tile(args.image))
    for tile in faces:
        sought.add_image(
            args.number, tile, args.sought, witness=args.witness, artist=args.artist, made=args.date
        )
    if faces[1:]:
        context.say(f"The picture shows {len(faces)} faces. Each is a person sought of its own.")
    show_case(context)


def identify(context: Context) -> None:
    args, sought = context.args, context.workspace().sought
    key = sought.find(args.number, args.sought).key
    if args.withdraw:
        sought.withdraw_identification(key)
    else:
        sought.identify(key, args.person, args.evidence)
    show_case(context)


def show_run(context: Context) -> None:
    run = context.workspace().cases.run(context.args.key)
    context.show(run_json(run), run_lines(run))


def move_run(context: Context) -> None:
    context.workspace().cases.move_run(context.args.key, context.args.number, context.args.sought)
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
