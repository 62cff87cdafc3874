"""The rarer things to do about a person sought."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QMenu, QPushButton

from sketchdesk.core.cases.case import Sought
from sketchdesk.core.cases.review_files import REVIEW_SUFFIX
from sketchdesk.core.cases.runs import Run
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Query
from sketchdesk.gui.cases.dialogs import IdentifyDialog, JoinDialog, SoughtDialog
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.widgets import Notice
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.search.dialogs import NamedPersonDialog, UnsolvedCasesDialog
from sketchdesk.gui.session import Session


class SoughtMenu(QPushButton):
    changed = Signal(object)
    """What the change returned."""

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__("More  ")
        self._session, self._notice, self._workspace = session, notice, session.workspace
        self.setAccessibleName("More")
        self.setMenu(QMenu(self))

    def offer(
        self, sought: Sought, people: Sequence[Sought], *, has_images: bool, searched: bool
    ) -> None:
        self._sought, self._people, is_known = sought, people, bool(sought.identification)
        self.menu().clear()
        for text, action, is_possible in (
            ("Compare with a named person…", self._compare_named, has_images),
            ("Search the unsolved cases…", self._search_unsolved, has_images),
            ("Save a review file for another computer…", self._send, searched),
            ("Record a confirmed identification…", self._identify, not is_known),
            ("Withdraw the identification", self._withdraw, is_known),
            ("Rename or describe…", self._rename, True),
            ("Join to another person sought…", self._join, len(people) > 1),
        ):
            self.menu().addAction(text, action).setEnabled(is_possible)

    def _ask(self, dialog: Form) -> None:
        dialog.saved.connect(self.changed)
        dialog.open()

    def with_query(self, then: Callable[[Query], object]) -> None:
        key = self._sought.key
        self._session.jobs.start(
            self,
            lambda _: self._workspace.sought.query(key),
            then,
            failed=self._notice.fail,
            key="query",
        )

    def _compare_named(self) -> None:
        dialog = NamedPersonDialog(self, self._session)
        dialog.chosen.connect(self._compare_with)
        dialog.open()

    @Slot(str)
    def _compare_with(self, person: str) -> None:
        workspace, sought = self._workspace, self._sought

        def compare(progress: Progress) -> Run:
            query = workspace.sought.query(sought.key)
            return workspace.searching.run(
                query, case=sought.case, sought=sought.key, person=person, progress=progress
            )

        def show(run: Run) -> None:
            opening = partial(self._session.review_wanted.emit, run.key, run.candidates[0].rank)
            self._notice.inform(f"{person}. {run.headline}", "See in the shortlist", opening)
            self._session.cases_changed.emit()

        self._session.jobs.start(
            self, compare, show, failed=self._notice.fail, lane=Lane.SEARCH, title="Comparing"
        )

    def _search_unsolved(self) -> None:
        case = self._sought.case
        self.with_query(lambda query: UnsolvedCasesDialog(self, self._session, query, case).open())

    def _send(self) -> None:
        files, key = self._workspace.review_files, self._sought.key
        save_file(
            self._session.jobs, self._notice, "review", {REVIEW_SUFFIX: "SketchDesk review file"},
            lambda path, progress: files.write(key, path, progress),
        )  # fmt: skip

    def _identify(self) -> None:
        self._ask(IdentifyDialog(self, self._session, self._sought))

    def _withdraw(self) -> None:
        withdraw, key = self._workspace.sought.withdraw_identification, self._sought.key
        self._session.jobs.start(
            self,
            lambda _: withdraw(key),
            self.changed.emit,
            failed=self._notice.fail,
            lane=Lane.WRITE,
        )

    def _rename(self) -> None:
        self._ask(SoughtDialog(self, self._session, self._sought.case, self._sought))

    def _join(self) -> None:
        self._ask(JoinDialog(self, self._session, self._sought, self._people))
