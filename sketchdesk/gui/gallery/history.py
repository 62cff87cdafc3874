"""Runs the page's edits in order, says what each did, and takes them back."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal, Slot

from sketchdesk.core.progress import Progress
from sketchdesk.core.words import counted
from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session
from sketchdesk.services.gallery.editing import Change

_LEVELS = 100


@dataclass(frozen=True)
class _Step:
    summary: str
    undo: Callable[[], object]
    is_empty: bool
    moves_a_face: bool = False


class History(QObject):
    changed = Signal()

    def __init__(self, session: Session, notice: Notice, parent: QObject) -> None:
        super().__init__(parent)
        self.notice, self._session, self._editing = notice, session, session.workspace.editing
        self._steps: list[_Step] = []
        """Pushed and popped on the lane of the writes, so an undo follows the edit before it."""
        session.expunged.connect(self.forget)

    @property
    def latest(self) -> str | None:
        return next((step.summary for step in self._steps[-1:]), None)

    def edit(
        self,
        work: Callable[[], Change],
        *,
        done: Callable[[], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def step() -> _Step:
            change = work()
            moved = any("points" in row.after for row in change.rows)
            return _Step(change.summary, lambda: self._editing.undo(change), not change.rows, moved)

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
                not changed,
            )

        self._run(step, done, failed)

    @Slot()
    def undo(self) -> None:
        def take_back(_: Progress) -> _Step | None:
            try:
                step = self._steps.pop()
            except IndexError:
                return None
            step.undo()
            return step

        def tell(step: _Step | None) -> None:
            self.notice.inform(f"Undone: {step.summary}." if step else "There is nothing to undo.")
            if step and step.moves_a_face:
                self._session.thumbnails.forget()

        self._session.jobs.start(
            self, take_back, tell, failed=self.notice.fail, ended=self._ended, lane=Lane.WRITE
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
        def write(_: Progress) -> _Step:
            if not (step := work()).is_empty:
                self._steps.append(step)
                del self._steps[:-_LEVELS]
            return step

        def tell(step: _Step) -> None:
            if not step.is_empty:
                self.notice.inform(f"{step.summary}.", "Undo", self.undo)
            if step.moves_a_face:
                self._session.thumbnails.forget()
            if done:
                done()

        self._session.jobs.start(
            self, write, tell, failed=failed or self.notice.fail, ended=self._ended, lane=Lane.WRITE
        )

    def _ended(self) -> None:
        self.changed.emit()
        self._session.refresh()
