"""`enroll`, `imports` and `list`."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sketchdesk
from sketchdesk.cli.context import (
    SOME_SKIPPED,
    Commands,
    Context,
    Files,
    UsageError,
    add_person_from,
    table,
)
from sketchdesk.core.files import printable
from sketchdesk.core.gallery.people import Person, described
from sketchdesk.core.serialisation import to_json

if TYPE_CHECKING:
    from sketchdesk.services.enrolment.request import ImportReport

_MOST_TABLES = 3


def register(commands: Commands) -> None:
    parser = commands.add("enroll", enroll, "add files and folders to the gallery")
    parser.add_argument("sources", nargs="+", action=Files, type=Path, metavar="SOURCE")
    add_person_from(parser)
    parser.add_argument(
        "--link",
        action="store_true",
        help="leave the originals in place, outside backups and expungement",
    )
    parser.add_argument("--collection", metavar="NAME", help="put these people in a collection")
    parser.add_argument(
        "--report", type=Path, metavar="FILE", help="save a CSV that accounts for every file"
    )
    parser.add_argument("--scheduler", metavar="ADDRESS", help="do the work on a Dask cluster")
    parser.add_argument(
        "--nist-fields", type=Path, metavar="FILE", help="your agency's Type-2 field numbers"
    )
    group = parser.add_argument_group(
        "table", "Whatever cannot be told from the table is asked for."
    )
    group.add_argument(
        "--table", type=Path, metavar="FILE", help="CSV, TSV or XLSX with the people's details"
    )
    group.add_argument("--sheet", metavar="NAME")
    group.add_argument("--header-row", type=int, metavar="LINE", help="0 if there is none")
    group.add_argument("--column", action="append", default=[], metavar="FIELD=HEADER")
    group.add_argument("--encoding", help="such as cp1252")
    group.add_argument("--date-order", choices=("dmy", "mdy", "ymd"))
    group.add_argument("--height-unit", metavar="UNIT", help="cm, m, mm, in, ft-in or ft")
    group.add_argument("--weight-unit", choices=("kg", "lb"))

    parser = commands.add("list", list_people, "list people and their photos")
    parser.add_argument(
        "--find", default="", metavar="TEXT", help="by id, name, alias or booking number"
    )
    parser.add_argument("--details", action="store_true", help="with every imported column")
    parser.add_argument("--collection", metavar="NAME")
    parser.add_argument(
        "--attention", action="store_true", help="the photos that need attention instead"
    )
    parser.add_argument("--removed", action="store_true", help="the removed photos instead")

    imports = commands.group("imports", list_imports, "list, resume, report or undo imports")
    for name, run, summary in (
        ("resume", resume, "finish an import, or take in what changed since"),
        ("undo", undo, "take an import's photos out again"),
        ("report", save_report, "save an import's report as CSV"),
    ):
        parser = imports.add(name, run, summary)
        parser.add_argument("key", type=int, metavar="IMPORT")
    parser.add_argument("file", type=Path, metavar="FILE")


def enroll(context: Context) -> int:
    from sketchdesk.intake.files.folders import survey
    from sketchdesk.services.enrolment.imports import check_sources

    args = context.args
    if not all("=" in pair for pair in args.column):
        raise UsageError("write --column FIELD=HEADER")
    columns = dict(pair.split("=", 1) for pair in args.column) or None
    options = sketchdesk.TableOptions(
        args.sheet,
        args.header_row,
        columns,
        args.encoding,
        args.date_order,
        args.height_unit,
        args.weight_unit,
    )
    check_sources(args.sources, args.table, args.nist_fields)
    workspace = context.workspace(create=True)
    if args.report:
        workspace.imports.check_report_place(args.report)
    report = workspace.enroll(
        *args.sources, person_from=args.person_from, table=args.table, table_options=options,
        link=args.link, collection=args.collection, nist_fields=args.nist_fields,
        scheduler=args.scheduler, progress=context.progress,
    )  # fmt: skip
    status = _show_report(context, report)
    if tables := () if args.table else survey(args.sources).tables:
        names = " or ".join(map(printable, tables[:_MOST_TABLES]))
        context.say(f"A table was not used. For its ids and details, repeat with --table {names}")
    if args.link:
        context.say("The linked originals stay where they are: outside backups and expungement.")
    if args.report:
        workspace.imports.save_report(report.key, args.report)
    is_first = report.enrolled == workspace.gallery.totals().photos > 0
    if is_first and (offer := workspace.models.offer()):
        context.say(*offer.splitlines())
    return status


def _show_report(context: Context, report: "ImportReport") -> int:
    from sketchdesk.services.enrolment.request import OUTCOMES

    lists = {name: getattr(report, name) for name in OUTCOMES}
    lines = [
        f"Enrolled {report.enrolled:,}, duplicates {report.duplicates:,}, "
        f"skipped {len(report.skipped):,}, people updated {report.updated:,} (import {report.key})."
    ]
    for name, notes in lists.items():
        lines += [f"{name.replace('_', ' ')}: {note.path}: {note.reason}" for note in notes]
    context.show(
        {
            "enrolled": report.enrolled,
            "duplicates": report.duplicates,
            "updated": report.updated,
            **lists,
            "import": report.key,
        },
        lines,
    )
    return (
        SOME_SKIPPED if report.skipped or report.rows_without_file or report.unreadable_cells else 0
    )


def _person_json(person: Person) -> dict[str, Any]:
    photos = person.photos
    return {
        "person": person.id,
        **vars(person.details),
        "photos": [photo.path for photo in photos],
        "photo_details": [
            {
                "key": one.key,
                "photo_date": one.photo_date,
                "booking_number": one.booking_number,
                "linked": one.linked,
            }
            for one in photos
        ],
    }


def list_people(context: Context) -> None:
    args, gallery = context.args, context.workspace().gallery
    if args.attention or args.removed:
        photos = (gallery.needing_attention() if args.attention else gallery.removed())[:]
        rows = ((one.key, one.person, one.path, one.reason) for one in photos)
        context.show({"photos": photos}, table(("photo", "person", "path", "reason"), rows))
        return
    people = gallery.people(args.find, collection=args.collection)
    if args.json:  # written piece by piece, since there may be ten million
        print('{"people": [', end="")
        for index, person in enumerate(people):
            print(", " if index else "", to_json(_person_json(person)), sep="", end="")
        print("]}")
        return

    def lines() -> Iterator[str]:
        for person in people:
            yield f"{person.id}  {person.details.name or ''}".rstrip()
            if args.details:
                yield from (f"    {label}: {text}" for label, text in described(person.details))
            yield from (f"    photo {photo.key}: {photo.path}" for photo in person.photos)
        yield f"{len(people):,} people"

    context.show(None, lines())


def list_imports(context: Context) -> None:
    imports = context.workspace().imports.all()
    rows = (
        (
            one.key,
            one.time.isoformat(),
            one.state,
            one.enrolled,
            ", ".join(map(str, one.request.sources)),
        )
        for one in imports
    )
    context.show(
        {"imports": imports}, table(("import", "time", "state", "enrolled", "sources"), rows)
    )


def resume(context: Context) -> int:
    workspace = context.workspace()
    report = workspace.imports.resume(context.args.key, context.progress)
    return _show_report(context, report)


def undo(context: Context) -> None:
    context.workspace().imports.undo(context.args.key, context.progress)
    context.show({"undone": context.args.key}, f"Import {context.args.key} is undone.")


def save_report(context: Context) -> None:
    context.workspace().imports.save_report(context.args.key, context.args.file)
    context.show({"file": context.args.file}, f"Saved {context.args.file}.")
