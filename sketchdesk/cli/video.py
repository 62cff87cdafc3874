"""`video`, and the options with which `search` takes frames from one."""

import argparse
from pathlib import Path

import sketchdesk
from sketchdesk.cli.context import Commands, Context, table
from sketchdesk.core.queries import Tile
from sketchdesk.core.words import clock

_DEINTERLACE = {"auto": None, "yes": True, "no": False}


def register_video(commands: Commands) -> None:
    parser = commands.add("video", list_people, "list the people in a video, to search for one")
    parser.add_argument("path", metavar="VIDEO")
    parser.add_argument(
        "--faces", type=Path, metavar="FILE.png", help="save each person's face, with their number"
    )


def _moment(text: str) -> tuple[float, int | None]:
    time, _, face = text.partition("/")
    try:
        parts = enumerate(reversed(time.split(":")))
        return sum(float(part) * 60**place for place, part in parts), int(face) if face else None
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a time such as 1:07.2") from None


def add_video_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("video", "An IMAGE may be an MP4, AVI, MOV or MKV video.")
    group.add_argument(
        "--video-person",
        action="append",
        type=int,
        default=[],
        metavar="N",
        help="take the best frames of this person, as `video` numbers them",
    )
    group.add_argument("--frames", type=int, metavar="N", help="at most so many; default: 4")
    group.add_argument(
        "--at",
        action="append",
        type=_moment,
        default=[],
        metavar="TIME[/FACE]",
        help="take the frame at this time; 1:07.2/2 is the second face from the left",
    )
    group.add_argument("--deinterlace", choices=_DEINTERLACE, default="auto")


def tiles_of(path: str, context: Context) -> list[Tile]:
    from sketchdesk.intake.video import is_video

    if not is_video(path):
        return [sketchdesk.open_tile(path)]
    args, progress = context.args, context.progress
    video = sketchdesk.Video(path, deinterlace=_DEINTERLACE[args.deinterlace], progress=progress)
    tiles = [video.frame_at(*one) for one in args.at]
    if args.video_person or not tiles:
        count = {} if args.frames is None else {"count": args.frames}
        tiles = video.best_frames(*args.video_person, progress=progress, **count) + tiles
    for note in video.notes:
        context.say(note)
    return tiles


def list_people(context: Context) -> None:
    video = sketchdesk.Video(context.args.path, progress=context.progress)
    people = video.people(context.progress)
    best = {one: [moment.seconds for moment in video.best_moments(one.number)] for one in people}
    listed = [
        {
            "number": one.number,
            "spans": one.spans,
            "eye_gap": one.eye_gap,
            "best": best[one],
        }
        for one in people
    ]
    rows = (
        (one.number, one.in_view, one.eye_gap, " ".join(map(clock, best[one]))) for one in people
    )
    lines = table(("person", "in view", "pixels eye to eye", "best frames"), rows)
    facts = {"video": video.name, "sha256": video.sha256, "seconds": video.seconds}
    context.show(
        {**facts, "people": listed, "notes": video.notes},
        [*(lines if people else ["No face was found."]), *video.notes],
    )
    if people and context.args.faces:
        video.save_faces(context.args.faces)
