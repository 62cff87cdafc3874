"""Runs the page's edits in order, says what each did, and takes them back."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal, Slot

from sketchdesk.core.words import counted
from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.editing import Change

_LEVELS = 100


@dataclass(frozen=True)
class _Step:
    summary: str
    undo: Callable[[], object]


class History(QObject):
    changed = Signal()

    def __init__(self, session: Session, notice: Notice, parent: QObject) -> None:
        super().__init__(parent)
        self.notice, self._session, self._editing = notice, session, session.workspace.editing
        self._steps: deque[_Step] = deque(maxlen=_LEVELS)
        session.expunged.connect(self.forget)

    @property
    def latest(self) -> str | None:
        return self._steps[-1].summary if self._steps else None

    def edit(
        self,
        work: Callable[[], Change],
        *,
        done: Callable[[], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def step() -> _Step:
            change = work()
            return _Step(change.summary, lambda: self._editing.undo(change))

        self._run(step, done, failed)

    def set_collection(
        self,
        name: str,
        people: Callable[[], Sequence[str]],
        *,
        member: bool,
        done: Callable[[], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def step() -> _Step:
            changed = self._editing.set_collection(name, people(), member=member)
            verb, where = ("Added", "to") if member else ("Took", "out of")
            return _Step(
                f"{verb} {counted(len(changed), 'person', 'people')} {where} “{name.strip()}”",
                lambda: self._editing.set_collection(name, changed, member=not member),
            )

        self._run(step, done, failed)

    @Slot()
    def undo(self) -> None:
        if not self._steps:
            self.notice.inform("There is nothing to undo.")
            return
        step = self._steps.pop()
        self.changed.emit()
        self._session.jobs.start(
            self,
            lambda _: step.undo(),
            lambda _: self.notice.inform(f"Undone: {step.summary}."),
            failed=self.notice.fail,
            ended=self._session.refresh,
            lane=Lane.WRITE,
        )

    @Slot()
    def forget(self) -> None:
        """The steps hold old names and details."""
        self._steps.clear()
        self.notice.clear()
        self.changed.emit()

    def _run(
        self,
        work: Callable[[], _Step],
        done: Callable[[], object] | None,
        failed: Callable[[str], object] | None,
    ) -> None:
        def record(step: _Step) -> None:
            self._steps.append(step)
            self.notice.inform(f"{step.summary}.", "Undo", self.undo)
            self.changed.emit()
            if done:
                done()

        self._session.jobs.start(
            self,
            lambda _: work(),
            record,
            failed=failed or self.notice.fail,
            ended=self._session.refresh,
            lane=Lane.WRITE,
        )
