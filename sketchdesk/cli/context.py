"""What every command shares: its options, its workspace, and where its words go."""

import argparse
import glob
import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import sketchdesk
from sketchdesk.core.serialisation import to_json

if TYPE_CHECKING:
    from sketchdesk.services.workspace import Workspace

FAILED, SOME_SKIPPED = 1, 3
OpenWindow = Callable[[Path | None, Sequence[Path]], int]

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_QUIET_SECONDS = 0.5


class UsageError(Exception):
    """Options that make no sense together."""


class Files(argparse.Action):
    """Several paths. Windows passes `*.jpg` on as it is, and no file there has such a name."""

    def __call__(
        self, parser: object, namespace: argparse.Namespace, values: Any, option: object = None
    ) -> None:
        paths: list[str | Path] = []
        for one in values:
            pattern = str(one).replace("[", "[[]")
            is_pattern = sys.platform == "win32" and re.search("[*?]", pattern)
            found = sorted(glob.glob(pattern)) if is_pattern else ()
            paths += map(type(one), found or [one])
        setattr(namespace, self.dest, paths)


def harmless(text: object) -> str:
    """A name must not be able to move the cursor or fake a line."""
    return _CONTROL.sub(lambda sign: repr(sign[0])[1:-1], "" if text is None else str(text))


class ProgressBar:
    """Shown on a terminal only, and only for work that takes a while."""

    def __init__(self) -> None:
        self._bar: Any = None
        self._stage, self._start = "", time.monotonic()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if time.monotonic() - self._start < _QUIET_SECONDS or not sys.stderr.isatty():
            return
        from tqdm import tqdm

        if self._bar is None or stage != self._stage:
            self.clear()
            self._bar, self._stage = tqdm(desc=stage, initial=done, leave=False, unit=""), stage
        self._bar.total = total or None
        self._bar.update(done - self._bar.n)

    def clear(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None


class Context:
    def __init__(self, args: argparse.Namespace, open_window: OpenWindow) -> None:
        self.args, self.open_window, self.progress = args, open_window, ProgressBar()
        self._workspace: Workspace | None = None

    def workspace(self, *, create: bool = False, folder: Path | None = None) -> "Workspace":
        if self._workspace is None:
            self._workspace = sketchdesk.Workspace(folder or self.args.workspace, create=create)
        return self._workspace

    def show(self, value: Any, lines: Iterable[str] | str) -> None:
        """A result: `value` for --json, else `lines`."""
        self.progress.clear()
        if self.args.json:
            print(to_json(value))
        else:
            for line in [lines] if isinstance(lines, str) else lines:
                print(harmless(line))

    def say(self, *lines: str) -> None:
        self.progress.clear()
        print(*map(harmless, lines), sep="\n", file=sys.stderr)

    def close(self) -> None:
        self.progress.clear()
        if self._workspace:
            self._workspace.close()


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [[harmless(cell) for cell in row] for row in (header, *rows)]
    widths = [min(max(map(len, column)), 48) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]


class Commands:
    """Adds commands that all take --workspace and --json after their name."""

    def __init__(self, parser: argparse.ArgumentParser, *, required: bool) -> None:
        self._commands = parser.add_subparsers(metavar="COMMAND", required=required)

    def add(
        self, name: str, run: Callable[[Context], int | None] | None, summary: str
    ) -> argparse.ArgumentParser:
        parser = self._commands.add_parser(name, help=summary, description=summary)
        unset = argparse.SUPPRESS  # or this would undo the same option given before the name
        parser.add_argument(
            "-w",
            "--workspace",
            type=Path,
            metavar="DIR",
            default=unset,
            help="default: the per-user one",
        )
        parser.add_argument("--json", action="store_true", default=unset, help="print JSON")
        parser.set_defaults(run=run, parser=parser)
        return parser

    def group(
        self, name: str, run: Callable[[Context], int | None] | None, summary: str
    ) -> "Commands":
        """A command with commands of its own; `run` is what it does without one."""
        return Commands(self.add(name, run, summary), required=run is None)


def add_person_from(parser: argparse.ArgumentParser, default: str | None = "file") -> None:
    parser.add_argument(
        "--person-from",
        choices=("file", "folder"),
        default=default,
        help="take a person's id from the photo's path without its suffix, or its folder's name",
    )
