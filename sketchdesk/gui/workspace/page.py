"""The administrator's page."""

from PySide6.QtWidgets import QWidget

from sketchdesk.gui.common.tabs import LazyTabs
from sketchdesk.gui.common.widgets import column, panel, row
from sketchdesk.gui.session import Session
from sketchdesk.gui.workspace.audit import AuditTab
from sketchdesk.gui.workspace.backup import BackUp, Restore
from sketchdesk.gui.workspace.installation import Installation
from sketchdesk.gui.workspace.location import Location
from sketchdesk.gui.workspace.policy import PolicySwitches
from sketchdesk.gui.workspace.receipts import ReceiptsTab
from sketchdesk.gui.workspace.verify import Verify


def _two_columns(left: list[QWidget], right: list[QWidget]) -> QWidget:
    """The last panel of each takes the height that is left."""
    tab, layout = QWidget(), row(spacing=10)
    for sections in (left, right):
        panels = column(*(panel(column(one)) for one in sections), spacing=10)
        panels.setStretch(len(sections) - 1, 1)
        layout.addLayout(panels, 1)
    tab.setLayout(layout)
    return tab


def _general(session: Session) -> QWidget:
    return _two_columns([Location(session)], [PolicySwitches(session), Installation(session)])


def _upkeep(session: Session) -> QWidget:
    return _two_columns([Verify(session)], [BackUp(session), Restore(session)])


class WorkspacePage(LazyTabs):
    def __init__(self, session: Session) -> None:
        tabs = {
            "This workspace": _general,
            "Verify and back up": _upkeep,
            "Expungements": ReceiptsTab,
            "Audit log": AuditTab,
        }
        super().__init__("Workspace sections", session, tabs)
