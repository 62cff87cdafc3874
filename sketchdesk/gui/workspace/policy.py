"""The workspace's policy, as switches in plain words."""

from dataclasses import replace

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QWidget

from sketchdesk.core.cases.case import Policy
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.widgets import Notice, column, label
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session

_RULES = {
    "require_case": "Every search needs a case number",
    "require_second_review": "A search needs two reviewers' verdicts before it is exported",
    "forbid_sketches": "Searching with sketches is forbidden; photos only",
}
_ABOUT = "It binds the window, the commands and scripts alike. Every change is logged."


class PolicySwitches(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._boxes = {rule: QCheckBox(text) for rule, text in _RULES.items()}
        for rule, box in self._boxes.items():
            box.setObjectName(rule)
            box.clicked.connect(self._write)
        heading, about = label("Policy", "heading"), label(_ABOUT, "muted", wrap=True)
        self.setLayout(column(heading, about, *self._boxes.values(), self._notice))

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    def _read(self) -> None:
        """In the lane of the writes, so that it comes after them."""
        jobs, workspace = self._session.jobs, self._session.workspace
        jobs.start(self, lambda _: workspace.policy, self._show, lane=Lane.WRITE, key="read")

    def _show(self, policy: Policy) -> None:
        for rule, box in self._boxes.items():
            box.setChecked(getattr(policy, rule))

    @Slot(bool)
    def _write(self, on: bool) -> None:
        workspace, change = self._session.workspace, {self.sender().objectName(): on}

        def write(_: Progress) -> None:
            workspace.policy = replace(workspace.policy, **change)

        self._notice.clear()
        self._session.jobs.start(self, write, failed=self._notice.fail, lane=Lane.WRITE)
        self._read()
