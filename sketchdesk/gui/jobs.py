"""The one job runner. Work runs on a QThreadPool; its callbacks run on the window's thread."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QThreadPool, Signal, Slot
from shiboken6 import isValid

from sketchdesk.core.errors import CancelledError, explain
from sketchdesk.core.progress import Progress

Result = TypeVar("Result")


class Lane(Enum):
    """Each has a pool of its own, so that none starves another."""

    SEARCH = "search"
    BULK = "imports, training, exports"
    READ = "what a page shows"
    WRITE = "small edits, one at a time and in order"
    THUMBNAILS = "thumbnails"


_GIVE_WAY_SECONDS, _PAINT_SECONDS = 0.04, 0.008
_THREADS = {Lane.SEARCH: 2, Lane.BULK: 3, Lane.READ: 2, Lane.WRITE: 1, Lane.THUMBNAILS: 1}


@dataclass(eq=False)
class Job:
    """Also the Progress that its work is given. The strip polls it, so reports are cheap."""

    owner: QObject
    title: str | None
    key: object
    done: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    ended: Callable[[], object] | None
    started: float
    cancelled: bool = False
    superseded: bool = False
    state: tuple[str, int, int] = ("", 0, 0)
    stage_start: tuple[float, int] = (0.0, 0)

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if self.cancelled:
            raise CancelledError
        if stage != self.state[0]:
            self.stage_start = time.monotonic(), done
        self.state = stage, done, total

    def cancel(self) -> None:
        self.cancelled = True

    def seconds_left(self) -> float | None:
        (_, done, total), (start, first) = self.state, self.stage_start
        spent = time.monotonic() - start
        return (
            spent * (total - done) / (done - first)
            if total and done > first and spent > 1
            else None
        )


class Jobs(QObject):
    changed = Signal()
    unhandled = Signal(str)
    """The error of a job that has no `failed`."""
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.running: list[Job] = []
        self._closed = False
        self._pools = {lane: QThreadPool(self) for lane in Lane}
        for lane, pool in self._pools.items():
            pool.setMaxThreadCount(_THREADS[lane])
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(
        self,
        owner: QObject,
        work: Callable[[Progress], Result],
        done: Callable[[Result], object] | None = None,
        *,
        failed: Callable[[str], object] | None = None,
        ended: Callable[[], object] | None = None,
        lane: Lane = Lane.READ,
        title: str | None = None,
        key: object = None,
    ) -> Job:
        """Run `work`, which must call nothing of Qt but `to_image`.

        Even `QImage.fromData` takes a lock that the window's thread may hold while it waits for
        the interpreter, and then neither thread ever moves again.

        A job with a `title` shows in the progress strip. A newer job of the same `owner` and `key`
        supersedes this one, whose callbacks are then dropped, as they are if the owner is deleted.
        `ended` is called first, whether it was done, failed or was cancelled.
        """
        if key is not None:
            self.drop(owner, key)
        job = Job(owner, title, key, done, failed, ended, time.monotonic())
        if self._closed:
            return job

        def run() -> None:
            try:
                job.report("")
                self._finished.emit(job, [work(job)], None)
            except CancelledError:
                self._finished.emit(job, None, None)
            except Exception as error:  # it is shown to the user, not lost on a worker
                self._finished.emit(job, None, explain(error))

        self.running.append(job)
        self._pools[lane].start(run)
        self.changed.emit()
        return job

    def give_way_to_searches(self) -> None:
        """For work that starts beside a search and would slow it. It waits only briefly."""
        searches, deadline = self._pools[Lane.SEARCH], time.monotonic() + _GIVE_WAY_SECONDS
        if searches.activeThreadCount():
            while searches.activeThreadCount() and time.monotonic() < deadline:
                time.sleep(_PAINT_SECONDS / 2)
            time.sleep(_PAINT_SECONDS)

    def drop(self, owner: QObject, key: object) -> None:
        for job in self.running:
            if job.owner is owner and job.key == key:
                job.superseded = job.cancelled = True

    def close(self) -> None:
        """Cancel and wait. Edits that the user has already made are still written."""
        self._closed = True
        for job in self.running:
            job.superseded = True
            job.cancelled = job.cancelled or job.title is not None or job.key is not None
        for pool in self._pools.values():
            pool.waitForDone()
        self.running.clear()

    @Slot(object, object, object)
    def _deliver(self, job: Job, result: list[Any] | None, error: str | None) -> None:
        if job in self.running:
            self.running.remove(job)
        if not job.superseded and isValid(job.owner):
            if job.ended:
                job.ended()
            if error is not None:
                (job.failed or self.unhandled.emit)(error)
            elif result is not None and job.done:
                job.done(result[0])
        self.changed.emit()
