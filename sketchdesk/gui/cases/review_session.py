"""A review in the window: first who is reviewing, then their shortlist."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QCheckBox, QStackedWidget, QWidget

from sketchdesk.core.cases.case import Sought
from sketchdesk.core.cases.runs import Candidate
from sketchdesk.gui.cases.parts import back_button
from sketchdesk.gui.cases.reviewers import ReviewerBox
from sketchdesk.gui.common.keys import bind
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, loose_label, row
from sketchdesk.gui.common.wording import user_units
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.review.screen import ReviewScreen
from sketchdesk.gui.review.sources import WorkspaceSource
from sketchdesk.gui.session import Session

_WHO = (
    "Choose your own name. It is logged beside your system account. "
    "You see nobody else's marks or verdict here until you have given your own."
)
_FINAL = "Your verdict is recorded, and is final. After a new search you can give another."
_NOT_BLIND = "You have seen the ranked list before, so this review is not recorded as blind."


class ReviewSession(QStackedWidget):
    left = Signal(object)
    """The Sought whose case to show, or None after a blind review, which must not pass it."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice, self._title = session, Notice(), loose_label(role="heading")
        self._sought: Sought | None = None
        self._wanted: Candidate | None = None
        self._screen: ReviewScreen | None = None
        self._reviewer, self._blind = ReviewerBox(session), QCheckBox("Blind")
        self._blind.setToolTip("Hide names and ranks, and shuffle the order")
        self._begin = button("Begin review", self._start, "primary")
        header = row(back_button("Back", self._leave), self._title)
        header.setStretch(1, 1)
        question = EmptyState("Who is reviewing?", _WHO, self._reviewer, self._blind, self._begin)
        curtain, layout = QWidget(), column(header, self._notice, question)
        layout.setStretch(2, 1)
        curtain.setLayout(layout)
        self.addWidget(curtain)
        bind(self._reviewer, "Return Enter", self._start)
        session.gallery_changed.connect(self._reload)
        session.cases_changed.connect(self._reload)
        session.expunged.connect(self._forget)

    def open_shortlist(
        self, sought: int = 0, *, run: int = 0, rank: int = 0, blind: bool = False
    ) -> None:
        """Of a person sought, or of the one whom a run is for, at the candidate of that rank."""
        workspace = self._session.workspace

        def read(_: object) -> tuple[Sought, Candidate | None, str]:
            whom = workspace.sought.of_run(run) if run else workspace.sought.get(sought)
            wanted = workspace.cases.run(run).at(rank) if rank else None
            # Offering a name would show that person's work to whoever sits here now.
            is_begun = (
                blind
                or workspace.reviews.worksheets(whom.key)
                or workspace.reviews.verdicts(whom.key)
            )
            usual = workspace.reviews.usual_reviewer(workspace.cases.get(whom.case))
            return whom, wanted, "" if is_begun else usual

        def show(found: tuple[Sought, Candidate | None, str]) -> None:
            self._sought, self._wanted, usual = found
            self._title.setText(f"{self._sought.case} · {self._sought.label}")
            self._ask_name(usual)

        self._close_screen()
        self._sought = None
        self._title.clear()
        self._blind.setChecked(blind)
        self._session.jobs.start(
            self, read, show, failed=self._notice.fail, lane=Lane.WRITE, key="read"
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _ask_name(self, offered: str = "") -> None:
        self._close_screen()
        self._reviewer.offer(offered)
        self._reviewer.setFocus()

    def _close_screen(self) -> None:
        self._session.jobs.drop(self, "read")
        self._notice.clear()
        if screen := self._screen:
            screen.flush()
            self._screen = None
            self.removeWidget(screen)
            screen.deleteLater()

    @Slot()
    def _change_reviewer(self) -> None:
        self._wanted = None  # the next one must not start where this one did
        self._ask_name()

    @Slot()
    def _start(self) -> None:
        sought, name, blind = self._sought, self._reviewer.name(), self._blind.isChecked()
        reviews = self._session.workspace.reviews
        if not (sought and name):
            return self._notice.fail("choose your name, or add it to the list")

        def begin(_: object) -> tuple[bool, bool]:
            """A review that was begun blind resumes blind."""
            own = reviews.worksheet(sought.key, name)
            is_blind = blind or (own.blind and not reviews.has_verdict(sought.key, name))
            return is_blind, reviews.mark(sought.key, name, blind=is_blind).blind

        self._session.jobs.start(
            self, begin, lambda found: self._show(sought, name, *found),
            failed=self._notice.fail, lane=Lane.WRITE, key="read",
        )  # fmt: skip
        return None

    def _show(self, sought: Sought, name: str, blind: bool, counts_as_blind: bool) -> None:
        session, wanted = self._session, None if blind else self._wanted
        self._close_screen()
        self._blind.setChecked(blind)
        source = WorkspaceSource(
            session.workspace, sought.key, name, user_units(), blind=blind, wanted=wanted
        )
        self._screen = screen = ReviewScreen(
            session.jobs, source, back_button("Back", self._leave),
            button("Change reviewer", self._change_reviewer),
        )  # fmt: skip
        self.setCurrentIndex(self.addWidget(screen))
        if blind and not counts_as_blind:
            screen.notice.warn(_NOT_BLIND)

        def begin() -> None:
            screen.board.go_to(source.start)
            self._say_if_final()

        screen.concluded.connect(self._say_if_final)
        screen.load(begin)
        screen.setFocus()

    @Slot()
    def _say_if_final(self) -> None:
        if self._screen and self._screen.board.state.loaded.finished:
            self._screen.notice.inform(_FINAL, "See leads and verdicts", self._open_case)

    def _open_case(self) -> None:
        self._close_screen()
        self.left.emit(self._sought)

    @Slot()
    def _reload(self) -> None:
        if self._screen and self.isVisible():
            self._screen.load()

    @Slot()
    def _forget(self) -> None:
        if self._screen:
            self._screen.board.read_pictures()
            self._screen.load()

    @Slot()
    def _leave(self) -> None:
        self._close_screen()
        self.left.emit(None if self._blind.isChecked() else self._sought)
