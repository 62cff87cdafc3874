"""`export`."""

from pathlib import Path

from sketchdesk.cli.casework import add_sought_option
from sketchdesk.cli.context import Commands, Context, UsageError
from sketchdesk.cli.searching import add_extras
from sketchdesk.reports.registry import KINDS, SUFFIXES, kind_for


def register(commands: Commands) -> None:
    parser = commands.add("export", export, "save a report, a lead sheet, a table or a disclosure")
    parser.add_argument("file", type=Path, metavar="FILE", help=", ".join(SUFFIXES))
    which = parser.add_mutually_exclusive_group(required=True)
    which.add_argument("--case", metavar="NUMBER")
    which.add_argument("--run", dest="key", type=int, metavar="KEY")
    parser.add_argument("--kind", choices=KINDS, help="default: the first that has FILE's suffix")
    add_sought_option(parser)
    parser.add_argument("--person", metavar="ID", help="the lead, if there are several")
    add_extras(parser)
    parser.add_argument(
        "--heading",
        action="append",
        metavar="LINE",
        help="the agency's heading, kept for later exports; repeat it for more lines",
    )
    parser.add_argument("--preview", action="store_true", help="only say what it would hold")


def export(context: Context) -> None:
    from sketchdesk.services.exports.gathering import ExportScope

    args = context.args
    if args.sought and args.case is None:
        raise UsageError("--sought goes with --case")
    workspace, kind = context.workspace(), kind_for(args.file, args.kind)
    exports, runs = workspace.exports, [] if args.key is None else [workspace.cases.run(args.key)]
    chosen = ExportScope(args.case, runs, args.sought, args.person, args.include)
    exports.check(args.file, kind.name)
    preview = exports.preview(chosen, kind.name, context.progress)
    result = {"file": args.file, "kind": kind.name, **vars(preview)}
    if args.preview:
        context.show(result | {"file": None}, [kind.title, *preview.lines()])
        return
    if args.heading:
        exports.heading = "\n".join(args.heading)
    for line in (kind.title, *preview.lines()):
        context.say(line)
    exports.write(chosen, args.file, kind.name, context.progress)
    context.show(result, f"Saved {args.file}.")
