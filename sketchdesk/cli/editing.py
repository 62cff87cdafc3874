"""`gallery`: change people and photos by hand."""

import argparse
from dataclasses import replace
from typing import TYPE_CHECKING

from sketchdesk.cli.context import Commands, Context, table
from sketchdesk.cli.query_options import parsed
from sketchdesk.core.gallery.people import FIELDS

if TYPE_CHECKING:
    from sketchdesk.services.gallery.editing import Change


def register(commands: Commands) -> None:
    gallery = commands.group("gallery", None, "edit, merge, split and remove people and photos")
    parser = gallery.add("edit", edit, "change a person's details; an empty value means unknown")
    parser.add_argument("person", metavar="PERSON")
    parser.add_argument("--id", help="a new id")
    for name, field in FIELDS.items():
        flag, read = f"--{field.stem.replace('_', '-')}", parsed(field.parser)
        parser.add_argument(flag, dest=name, type=read, default=argparse.SUPPRESS, metavar="VALUE")
    parser = gallery.add("merge", merge, "join two people")
    parser.add_argument("person", metavar="PERSON")
    parser.add_argument("into", metavar="INTO")
    for name, run, summary, target in (
        ("move", move, "give photos to another person", "PERSON"),
        ("split", split, "make a new person of some photos", "NEW_ID"),
        ("remove", remove, "take photos out of searches", None),
        ("restore", restore, "put removed photos back", None),
    ):
        parser = gallery.add(name, run, summary)
        if target:
            parser.add_argument("person", metavar=target)
        parser.add_argument(
            "photos", nargs="+", type=int, metavar="PHOTO", help="a number from `list`"
        )
    parser = gallery.add("collect", collect, "put people in a collection")
    parser.add_argument("name", metavar="NAME")
    parser.add_argument("people", nargs="+", metavar="PERSON")
    parser.add_argument("--remove", action="store_true", help="take them out instead")
    gallery.add("duplicates", duplicates, "suggest people who may be in the gallery twice")


def _done(context: Context, change: "Change") -> None:
    context.show({"done": change.summary}, f"{change.summary}.")


def edit(context: Context) -> None:
    args, workspace = context.args, context.workspace()
    changes = {field: value for field, value in vars(args).items() if field in FIELDS}
    details = replace(workspace.gallery.person(args.person).details, **changes)
    _done(context, workspace.editing.set_details(args.person, details, new_id=args.id))


def merge(context: Context) -> None:
    _done(context, context.workspace().editing.merge(context.args.person, into=context.args.into))


def move(context: Context) -> None:
    _done(context, context.workspace().editing.move(context.args.photos, context.args.person))


def split(context: Context) -> None:
    _done(context, context.workspace().editing.split(context.args.photos, context.args.person))


def remove(context: Context) -> None:
    _done(context, context.workspace().editing.remove(context.args.photos))


def restore(context: Context) -> None:
    _done(context, context.workspace().editing.restore(context.args.photos))


def collect(context: Context) -> None:
    args = context.args
    context.workspace().editing.set_collection(args.name, args.people, member=not args.remove)
    context.show({"collection": args.name}, f"Changed the collection {args.name}.")


def duplicates(context: Context) -> None:
    found = context.workspace().likely_duplicates(context.progress)
    rows = ((one.person, one.other, one.reason) for one in found)
    context.show({"duplicates": found}, table(("person", "other", "reason"), rows))
