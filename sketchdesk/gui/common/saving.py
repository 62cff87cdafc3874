"""Ask where a file goes, write it in the background, and say so."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sketchdesk.core.files import printable
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.choosers import choose_destination
from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.jobs import Jobs, Lane


def save_file(
    jobs: Jobs,
    notice: Notice,
    name: str,
    formats: Mapping[str, str],
    write: Callable[[Path, Progress], object],
    *,
    ended: Callable[[], object] | None = None,
) -> None:
    """`name` is the one proposed. `formats` maps suffixes to titles, the usual one first."""
    if path := choose_destination(notice.window(), f"Save {name}", name, formats):
        notice.clear()
        jobs.start(
            notice,
            lambda progress: write(path, progress),
            lambda _: notice.inform(f"Saved {printable(path)}."),
            failed=notice.fail,
            ended=ended,
            lane=Lane.BULK,
            title=f"Saving {name}",
        )
