"""Ask where an export goes, and write it in the background."""

from collections.abc import Callable
from pathlib import Path

from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.choosers import choose_destination
from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.reports import FORMATS


def export(
    session: Session, notice: Notice, name: str, write: Callable[[Path, Progress], None]
) -> None:
    suffixes = sorted(FORMATS, key=lambda suffix: suffix != ".pdf")
    titles = {suffix: FORMATS[suffix].title for suffix in suffixes}
    if path := choose_destination(notice.window(), f"Export {name}", name, titles):
        notice.clear()
        session.jobs.start(
            notice,
            lambda progress: write(path, progress),
            lambda _: notice.inform(f"Saved {path}."),
            failed=notice.fail,
            lane=Lane.BULK,
            title=f"Exporting {name}",
        )
