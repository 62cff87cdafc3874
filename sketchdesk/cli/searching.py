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
    UsageError,
    add_person_from,
    table,
)
from sketchdesk.cli.method_option import add_method
from sketchdesk.cli.query_options import add_filters, add_tile_options, filters_of, shaped
from sketchdesk.cli.video import add_video_options, register_video, tiles_of
from sketchdesk.core.errors import InputError, PolicyError
from sketchdesk.core.files import printable
from sketchdesk.core.queries import MODES, MOST_CANDIDATES, Tile
from sketchdesk.core.runs import DISCLAIMER, Run


def register(commands: Commands) -> None:
    commands.add("demo", demo, "search a sample gallery of generated faces")
    parser = commands.add("search", search, "rank people; several images form one query")
    parser.add_argument("images", nargs="*", metavar="IMAGE")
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
    parser.add_argument(
        "--export", type=Path, metavar="FILE", help=".csv, .xlsx, .json, .pdf or .zip"
    )
    _add_query_options(parser)
    add_filters(parser)
    parser = commands.add("compare", compare, "give one named person's rank, and log it as such")
    parser.add_argument("images", nargs="+", metavar="IMAGE")
    parser.add_argument("--person", required=True, metavar="ID")
    _add_query_options(parser)
    add_filters(parser)
    register_video(commands)


def _add_query_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--case", metavar="NAME", help="file the search under this case")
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


def run_json(run: Run) -> dict[str, Any]:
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
    }


def run_lines(run: Run) -> Iterator[str]:
    names = ", ".join(tile.name for tile in run.query.tiles)
    yield f"{names}: {run.people:,} people searched" + (
        f" (run {run.key}, case {run.case})" if run.key else ""
    )
    if filters := run.query.filters.in_words():
        yield f"Filters ({'; '.join(filters)}) removed {run.filtered_out:,} people."
    yield from (run.headline, *run.notes)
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
            raise InputError(f"{printable(path)} is a folder: use --each to search every image in it")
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
        workspace.exports.check(args.export)
    names = ("method", "top", "case", "gallery", "person_from", "export")
    options = {name: getattr(args, name) for name in names}
    options |= {"filters": filters_of(args), "progress": context.progress}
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
    options = {name: getattr(args, name) for name in ("person", "mode", "case")}
    run = workspace.compare(
        *_tiles(context), filters=filters_of(args), progress=context.progress, **options
    )
    return _show(context, [run])


def _show(context: Context, results: "Iterable[Run | sketchdesk.Failure]") -> int:
    done, skipped = 0, False
    for result in results:
        if isinstance(result, Run):
            for note in () if done else result.skipped:
                context.say(f"skipped {note.path}: {note.reason}")
            context.show(run_json(result), run_lines(result))
            done, skipped = done + 1, skipped or bool(result.skipped)
        else:
            context.show({"query": [result.path], "error": result.error}, [])
            context.say(f"sketchdesk: {result.path}: {result.error}")
            skipped = True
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
    context.show(run_json(run), run_lines(run))
    return 0
