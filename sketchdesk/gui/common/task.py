"""Slow work that a button starts."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtWidgets import QWidget

from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.jobs import Job, Jobs, Lane

Result = TypeVar("Result")


def run_task(
    jobs: Jobs,
    control: QWidget,
    notice: Notice,
    title: str,
    work: Callable[[Progress], Result],
    done: Callable[[Result], object],
) -> Job:
    """`control` is disabled meanwhile, and an error appears in `notice`."""
    notice.clear()
    control.setEnabled(False)
    ended = partial(control.setEnabled, True)
    return jobs.start(
        control,
        work,
        done,
        failed=notice.fail,
        ended=ended,
        lane=Lane.BULK,
        title=title,
        key="task",
    )


def abandon_task(jobs: Jobs, control: QWidget) -> None:
    jobs.drop(control, "task")
    control.setEnabled(True)
