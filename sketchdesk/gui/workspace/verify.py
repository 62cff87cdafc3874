"""Checking the whole workspace."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from sketchdesk.gui.common.task import abandon_task, run_task
from sketchdesk.gui.common.widgets import Notice, button, column, label, named, row
from sketchdesk.gui.session import Session
from sketchdesk.services.admin.verification import Verification

_ABOUT = (
    "Checks the audit log's chain, the database, every original and every template, and rebuilds "
    "what can be rebuilt. You can go on working meanwhile."
)
_MOST_LISTED = 200


def _listed(kind: str, findings: list[str]) -> list[str]:
    more = len(findings) - _MOST_LISTED
    rest = [f"…and {more:,} more, which “sketchdesk verify” lists."] if more > 0 else []
    return [*(f"{kind}: {one}." for one in findings[:_MOST_LISTED]), *rest]


class Verify(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice(closable=False)
        self._verify = button("Verify now", self._start, "primary")
        self._findings = named(QPlainTextEdit(readOnly=True), "Findings")
        self._findings.setPlaceholderText("Press “Verify now”, and the findings appear here.")
        heading, about = label("Verify", "heading"), label(_ABOUT, "muted", wrap=True)
        self.setLayout(
            column(heading, about, row(self._verify, None), self._notice, self._findings)
        )
        session.expunged.connect(self._forget)

    @Slot()
    def _start(self) -> None:
        jobs, workspace = self._session.jobs, self._session.workspace
        self._findings.clear()
        run_task(jobs, self._verify, self._notice, "Verifying", workspace.verify, self._show)

    def _show(self, found: Verification) -> None:
        lines = [*_listed("Problem", found.problems), *_listed("Repaired", found.repaired)]
        if found.audit_head:
            lines.append(
                f"The audit log had {found.audit_entries:,} entries, ending in this hash. Kept "
                f"elsewhere, it shows later whether the log was rewritten.\n{found.audit_head}"
            )
        self._findings.setPlainText("\n\n".join(lines) or "Nothing was wrong.")
        if not found.ok:
            self._notice.fail(
                f"problems that could not be repaired: {len(found.problems):,}. "
                "Put the files back, or restore a backup"
            )
        else:
            self._notice.inform(
                f"The workspace is sound{', after repairs' * bool(found.repaired)}."
            )
        if found.repaired:
            self._session.thumbnails.forget()

    @Slot()
    def _forget(self) -> None:
        abandon_task(self._session.jobs, self._verify)
        self._findings.clear()
        self._notice.clear()
