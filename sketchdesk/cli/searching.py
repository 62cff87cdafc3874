"""`search` and `demo`."""

import argparse
import os
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import sketchdesk
from sketchdesk.cli.context import (
    FAILED,
    SOME_SKIPPED,
    Commands,
    Context,
    Files,
    UsageError,
    add_person_from,
    table,
)
from sketchdesk.cli.method_option import add_method
from sketchdesk.cli.query_options import add_filters, add_tile_options, filters_of, parsed, shaped
from sketchdesk.cli.video import add_video_options, register_video, tiles_of
from sketchdesk.core.cases.dossier import EXTRAS
from sketchdesk.core.cases.runs import DISCLAIMER, Run
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.files import printable
from sketchdesk.core.queries import MODES, MOST_CANDIDATES, Query, Tile
from sketchdesk.reports.registry import SUFFIXES

Flagged = dict[int, tuple[str, ...]]
"""By rank, the other cases in which a candidate is flagged."""
_NONE: Flagged = {}


def register(commands: Commands) -> None:
    commands.add("demo", demo, "search a sample gallery of generated faces")
    parser = commands.add("search", search, "rank people; several images form one query")
    parser.add_argument("images", nargs="*", action=Files, metavar="IMAGE")
    add_method(parser)
    parser.add_argument("--top", type=int, default=50, metavar="N", help="default: %(default)s")
    parser.add_argument(
        "--each", action="store_true", help="one search per image, or per image below a folder"
    )
    parser.add_argument(
        "--gallery",
        type=Path,
        metavar="DIR",
        help="search this folder; nothing is enrolled or kept",
    )
    add_person_from(parser)
    parser.add_argument("--export", type=Path, metavar="FILE", help=", ".join(SUFFIXES))
    add_extras(parser)
    _add_query_options(parser)
    add_filters(parser)
    parser.add_argument("--witness", default="", metavar="NAME", help="who described the face")
    parser.add_argument("--artist", default="", metavar="NAME", help="who made the image")
    parser.add_argument(
        "--made", type=parsed("parse_date"), metavar="DATE", help="when it was made"
    )
    parser = commands.add("compare", compare, "give one named person's rank, and log it as such")
    parser.add_argument("images", nargs="+", action=Files, metavar="IMAGE")
    parser.add_argument("--person", required=True, metavar="ID")
    _add_query_options(parser)
    add_filters(parser)
    parser = commands.add("unsolved", unsolved, "rank the faces of the other unsolved cases")
    parser.add_argument("images", nargs="+", action=Files, metavar="IMAGE")
    parser.add_argument("--top", type=int, default=20, metavar="N", help="default: %(default)s")
    _add_query_options(parser, filed=False)
    register_video(commands)


def add_extras(parser: argparse.ArgumentParser) -> None:
    for name, text in EXTRAS.items():
        parser.add_argument(
            f"--with-{name}",
            dest="include",
            action="append_const",
            const=name,
            default=[],
            help=f"also export {text.lower()}",
        )


def _add_query_options(parser: argparse.ArgumentParser, *, filed: bool = True) -> None:
    parser.add_argument("--case", metavar="NAME", help="file the search under this case")
    if filed:
        summary = "the person sought; a new label adds one"
        parser.add_argument("--sought", metavar="LABEL", help=summary)
    parser.add_argument(
        "--mode", choices=MODES, default="same", help="the images show the same person, or a mix"
    )
    parser.add_argument(
        "--like", action="append", default=[], metavar="PERSON", help="add a gallery person's photo"
    )
    parser.add_argument(
        "--unlike", action="append", default=[], metavar="IMAGE", help='add a "not like this" image'
    )
    add_tile_options(parser)
    add_video_options(parser)


def run_json(run: Run, flagged: Flagged = _NONE) -> dict[str, Any]:
    return {
        "query": [tile.name for tile in run.query.tiles],
        "frames": [tile.frame for tile in run.query.tiles],
        "method": run.query.method,
        "standout": run.standout,
        "candidates": run.candidates,
        "notice": DISCLAIMER,
        "notes": run.notes,
        "run": run.key or None,
        "case": run.case,
        "people": run.people,
        "filtered_out": run.filtered_out,
        "standout_score": run.standout_score,
        "models": run.models,
        "headline": run.headline,
        "withheld": run.withheld,
        "reading": [{"depth": depth, "share": share} for depth, share in run.reading],
        "named": run.named,
        "sought": run.sought,
        "flagged_elsewhere": [
            {"rank": rank, "person": run.at(rank).person, "cases": cases}
            for rank, cases in sorted(flagged.items())
        ],
    }


def run_lines(run: Run, flagged: Flagged = _NONE) -> Iterator[str]:
    names = ", ".join(tile.name for tile in run.query.tiles)
    yield f"{names}: {run.people:,} people searched" + (
        f" (run {run.key}, case {run.case}, {run.sought})" if run.key else ""
    )
    if filters := run.query.filters.in_words():
        yield f"Filters ({'; '.join(filters)}) removed {run.filtered_out:,} people."
    yield from (run.headline, *run.notes)
    if run.reading and not run.named and min(run.reading[0][0], run.people) > len(run.candidates):
        yield f"This list shows {len(run.candidates):,}: use --top for more."
    for rank, cases in sorted(flagged.items()):
        yield f"Rank {rank} is flagged in another case: {', '.join(cases)}."
    several = len(run.query.tiles) > 1
    rows = (
        (
            one.rank, one.person, one.name, f"{one.score:z.2f}",
            one.photo + (" (already in your query)" if one.in_query else ""),
            " ".join(f"{share:+z.2f}" for share in one.tile_shares) if several else "",
        )
        for one in run.candidates
    )  # fmt: skip
    yield from table(
        ("rank", "person", "name", "score", "photo", "by image" if several else ""), rows
    )
    yield from (DISCLAIMER, "")


def _tiles(context: Context) -> tuple[Tile, ...]:
    args, tiles = context.args, []
    for index, path in enumerate([*args.images, *args.unlike]):
        if os.path.isdir(path):
            raise InputError(
                f"{printable(path)} is a folder: use --each to search every image in it"
            )
        tiles += [replace(one, unlike=index >= len(args.images)) for one in tiles_of(path, context)]
    gallery = context.workspace().gallery
    return shaped([*tiles, *map(gallery.tile_of_person, args.like)], args)


def search(context: Context) -> int:
    args = context.args
    if not args.images and not args.like:
        raise UsageError("give at least one IMAGE")
    if args.each and (args.like or args.unlike):
        raise UsageError("--each searches single images, so it takes no --like or --unlike")
    if not 1 <= args.top <= MOST_CANDIDATES:
        raise UsageError(f"--top takes 1 to {MOST_CANDIDATES}")
    workspace = context.workspace(create=bool(args.gallery))
    if args.export:  # a bad name is no failure of the query
        preview = workspace.exports.check(args.export, include=args.include)
        for line in (f"Export to {args.export}", *preview.lines()):
            context.say(line)
    names = ("method", "top", "case", "sought", "gallery", "person_from", "export", "include")
    options = {name: getattr(args, name) for name in names}
    options |= {"filters": filters_of(args), "progress": context.progress}
    if args.witness or args.artist or args.made:
        options["origin"] = sketchdesk.Origin(args.witness, args.artist, args.made)
    if args.each:
        (pattern,) = shaped([Tile("", "")], args)
        return _show(context, workspace.search_each(*args.images, pattern=pattern, **options))
    try:
        return _show(context, [workspace.search(*_tiles(context), mode=args.mode, **options)])
    except (InputError, PolicyError) as error:
        context.show({"query": args.images, "error": str(error)}, [])
        raise


def compare(context: Context) -> int:
    args, workspace = context.args, context.workspace()
    options = {name: getattr(args, name) for name in ("person", "mode", "case", "sought")}
    run = workspace.compare(
        *_tiles(context), filters=filters_of(args), progress=context.progress, **options
    )
    return _show(context, [run])


def unsolved(context: Context) -> None:
    from sketchdesk.services.search.links import CAUTION

    args = context.args
    query = Query(_tiles(context), mode=args.mode, top=args.top)
    links = context.workspace().links.search(query, args.case, context.progress)
    listed = [
        {
            "rank": one.rank,
            "case": one.sought.case,
            "sought": one.sought.label,
            "score": one.score,
            "image": one.image.tile.name,
            "same_image": one.same_image,
        }
        for one in links
    ]
    header = ("rank", "case", "sought", "score", "image")
    lines = table(header, ([one[name] for name in header] for one in listed))
    context.show(
        {"query": args.images, "cases": listed, "notice": CAUTION},
        [*lines, CAUTION] if links else "No other open case has an image to compare.",
    )


def _show(context: Context, results: "Iterable[Run | sketchdesk.Failure]") -> int:
    done, skipped, has_photo = 0, False, False
    for result in results:
        if isinstance(result, Run):
            for note in () if done else result.skipped:
                context.say(f"skipped {note.path}: {note.reason}")
            flagged = context.workspace().flagged_elsewhere(result)
            context.show(run_json(result, flagged), run_lines(result, flagged))
            done, skipped = done + 1, skipped or bool(result.skipped)
            has_photo |= result.query.has_photo
        else:
            context.show({"query": [result.path], "error": result.error}, [])
            context.say(f"sketchdesk: {result.path}: {result.error}")
            skipped = True
    if has_photo and (offer := context.workspace().models.offer()):
        context.say(*offer.splitlines())
    return FAILED if not done else SOME_SKIPPED if skipped else 0


def _has_display() -> bool:
    platform = os.environ.get("QT_QPA_PLATFORM", "")
    screen = (
        sys.platform in ("win32", "darwin")
        or os.environ.get("DISPLAY")
        or os.environ.get("WAYLAND_DISPLAY")
    )
    return bool(screen) and not platform.startswith(("offscreen", "minimal"))


def demo(context: Context) -> int:
    from sketchdesk.services.demo import build_demo

    if context.args.workspace:
        context.say("The demo has a workspace of its own, and leaves yours alone.")
    sample = build_demo(context.progress)
    if _has_display() and not context.args.json:
        return context.open_window(sample.workspace, sample.sketches[:1])
    run = context.workspace(folder=sample.workspace).search(sample.sketches[0], top=10)
    context.say(f"All faces are generated. The sketch shows {sample.sketches[0].stem}.")
    return _show(context, [run])
