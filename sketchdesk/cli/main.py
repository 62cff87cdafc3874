"""Parse the arguments, run one command, and turn whatever goes wrong into one line."""

import argparse
import errno
import io
import os
import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from sketchdesk import __version__
from sketchdesk.cli import (
    casework,
    editing,
    enrolling,
    evaluating,
    exporting,
    expunging,
    models,
    reviewing,
    searching,
    upkeep,
)
from sketchdesk.cli.context import FAILED, Commands, Context, OpenWindow, UsageError
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.core.errors import explain

_GROUPS = (
    searching,
    enrolling,
    editing,
    models,
    evaluating,
    casework,
    reviewing,
    exporting,
    expunging,
    upkeep,
)


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "sketchdesk",
        description="Search a photo gallery with a face sketch. With no command, opens the window.",
        epilog=DISCLAIMER,
    )
    parser.add_argument("--version", action="version", version=f"SketchDesk {__version__}")
    parser.add_argument("-w", "--workspace", type=Path, metavar="DIR", help="the workspace to open")
    parser.set_defaults(
        json=False, run=lambda context: context.open_window(context.args.workspace, ())
    )
    commands = Commands(parser, required=False)
    for group in _GROUPS:
        group.register(commands)
    return parser


def run(arguments: Sequence[str], open_window: OpenWindow) -> int:
    parser = build_parser()
    args = parser.parse_args(arguments)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            for_programs = stream is sys.stdout and args.json
            stream.reconfigure(
                encoding="utf-8" if for_programs else None, errors="backslashreplace"
            )
    context = Context(args, open_window)
    try:
        with closing(context):
            status: int = args.run(context) or 0
            sys.stdout.flush()
            return status
    except UsageError as error:
        args.parser.error(str(error))
    except KeyboardInterrupt:
        context.say("sketchdesk: cancelled. What was finished is kept.")
    except Exception as error:  # a user never sees a traceback
        if _is_closed_pipe(error):  # the reader, such as `head`, has seen enough
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        else:
            context.say(f"sketchdesk: {explain(error)}")
    return FAILED


def _is_closed_pipe(error: Exception) -> bool:
    """Windows reports one as an invalid argument, with no file's name."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return error.filename is None
    return isinstance(error, BrokenPipeError)
