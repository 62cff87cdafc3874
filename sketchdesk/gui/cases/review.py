"""The review of one frozen run: who is reviewing, whether blind, and their verdict."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QCheckBox, QLineEdit, QStackedWidget, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.reviews import Outcome, check_outcome
from sketchdesk.gui.cases.dialogs import VerdictDialog
from sketchdesk.gui.cases.review_panel import ReviewPanel
from sketchdesk.gui.cases.review_session import ReviewSession
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    loose_label,
    row,
)
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.session import Session

_WHO = (
    "Type your own name. It is logged beside your system account. "
    "You see nobody else's marks or verdict until you have given your own."
)


class ReviewView(QWidget):
    left = Signal(str, int)
    """The case and the run that were open."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._bench, self._notice = session, ReviewPanel(session), Notice()
        self._key, self._case, self._reviewer = 0, "", ""
        self._rank: int | None = None
        self._declared: dict[str, str] = {}
        """By case, the name that was typed last."""
        self._saw_ranks: set[tuple[int, str]] = set()
        self._title, self._summary = loose_label(role="heading"), loose_label(role="muted")
        self._blind = QCheckBox("Blind")
        self._blind.setToolTip("Hide names, ranks and scores, and shuffle the order")
        self._change = button("Change reviewer", self._change_reviewer)
        self._lead = button("Record a lead…", self._record_lead, "primary")
        self._nobody = button("No viable candidate…", self._record_nobody, "primary")
        for verdict in (self._lead, self._nobody):
            verdict.setMinimumWidth(self._nobody.sizeHint().width())
            verdict.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # the keys still work after Cancel
        self._name = QLineEdit(placeholderText="Your name")
        self._name.setAccessibleName("Reviewer")
        self._name.setMinimumWidth(260)
        begin = button("Begin review", self._declare, "primary")
        self._curtain = EmptyState("Who is reviewing?", _WHO, self._name, begin)
        self._body = QStackedWidget()
        for part in (self._bench, self._curtain):
            self._body.addWidget(part)
        back = button("‹ Case", self._leave)
        back.setAccessibleName("Back to the case")
        back.setShortcut("Alt+Left")
        names = column(self._title, self._summary, spacing=0)
        header = row(back, names, self._blind, self._change, self._lead, self._nobody)
        header.setStretch(1, 1)
        layout = column(header, self._notice, self._body)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._name.returnPressed.connect(self._declare)
        self._blind.clicked.connect(self._switch_blind)
        self._bench.not_saved.connect(self._not_saved)
        session.expunged.connect(self._reload)

    def open_run(self, key: int, *, blind: bool, rank: int | None) -> None:
        self._bench.commit()
        self._notice.clear()
        self._key, self._rank, self._case = key, rank, ""
        self._blind.setChecked(blind)
        self._draw_curtain(self._bench)
        workspace = self._session.workspace

        def read(_: object) -> tuple[str, str, bool]:
            case = workspace.cases.get(workspace.cases.run(key).case)
            return (
                case.number,
                workspace.reviews.usual_reviewer(case),
                bool(workspace.reviews.of_runs([key])),
            )

        self._session.jobs.start(
            self, read, self._take_run, failed=self._notice.fail, lane=Lane.WRITE, key="read"
        )

    def _take_run(self, found: tuple[str, str, bool]) -> None:
        self._case, usual, begun = found
        if begun:  # offering a name would show that person's work to whoever sits here now
            self._ask_name()
        else:
            self._ask_name(self._declared.get(self._case, usual))

    def _draw_curtain(self, shown: QWidget) -> None:
        self._session.jobs.drop(self, "read")
        self._bench.clear()
        self._body.setCurrentWidget(shown)
        self._title.setText(f"Run {self._key} · {self._case}".removesuffix(" · "))
        self._summary.clear()
        for tool in (self._change, self._lead, self._nobody):
            tool.hide()

    @Slot()
    def _change_reviewer(self) -> None:
        self._rank = None  # the next one must not start where this one ended
        self._ask_name()

    def _ask_name(self, offered: str = "") -> None:
        self._bench.commit()
        self._draw_curtain(self._curtain)
        self._name.setText(offered)
        self._name.selectAll()
        self._name.setFocus()

    @Slot()
    def _declare(self) -> None:
        self._notice.clear()
        if name := self._name.text().strip():
            self._declared[self._case] = name
        self._read(self._name.text(), self._take_sitting)

    def _read(self, reviewer: str, then: Callable[[ReviewSession], None]) -> None:
        """On the lane of the writes, so that it sees them all."""
        workspace, key = self._session.workspace, self._key
        self._session.jobs.start(
            self,
            lambda _: ReviewSession(workspace.reviews, workspace.cases.run(key), reviewer),
            then,
            failed=self._notice.fail,
            lane=Lane.WRITE,
            key="read",
        )

    def _take_sitting(self, sitting: ReviewSession) -> None:
        self._reviewer = sitting.review.reviewer
        if sitting.review.blind and not sitting.review.outcome:  # begun blind, it resumes blind
            self._blind.setChecked(True)
        self._bench.clear()
        self._body.setCurrentWidget(self._bench)
        self._show(sitting, None if self._blind.isChecked() else self._rank)
        self._bench.setFocus()

    def _show(self, sitting: ReviewSession, rank: int | None) -> None:
        sitting.blind, who = self._blind.isChecked(), (self._key, self._reviewer.casefold())
        if not sitting.blind:
            self._saw_ranks.add(who)
        sitting.saw_ranks = who in self._saw_ranks
        self._bench.show_sitting(sitting, rank)
        self._title.setText(f"Run {self._key} · {self._case} · Reviewer: {self._reviewer}")
        self._summary.setText(sitting.summary())
        self._change.show()
        for verdict in (self._lead, self._nobody):
            verdict.setVisible(not sitting.review.outcome)

    @Slot()
    def _switch_blind(self) -> None:
        self._bench.commit()
        self._notice.clear()
        if sitting := self._bench.sitting:
            self._show(sitting, None if self._blind.isChecked() else self._bench.rank)
            self._bench.setFocus()
            if not sitting.blind:
                unblind, who = self._session.workspace.reviews.look, (self._key, self._reviewer, ())
                self._session.jobs.start(self, lambda _: unblind(*who), lane=Lane.WRITE)
            elif not sitting.review.outcome:
                self._notice.inform(
                    "You have seen the ranked list, so this review is not recorded as blind. "
                    "For one that is, choose Review blind in the case."
                )

    @Slot()
    def _reload(self) -> None:
        """The reviewer works on meanwhile: the candidate, the focus and what is typed all stay."""
        self._bench.commit()
        if (shown := self._bench.sitting) is None:
            return
        written = shown.review

        def swap(sitting: ReviewSession) -> None:
            self._bench.commit()
            if shown.review is written:
                self._show(sitting, self._bench.rank)
            else:
                self._reload()

        self._read(self._reviewer, swap)

    @Slot(str)
    def _not_saved(self, error: str) -> None:
        cause = error.partition(" at rank")[0] if self._blind.isChecked() else error
        report = self._notice.fail if self.isVisible() else self._session.jobs.unhandled.emit
        report(f"a change to the review was not saved: {cause}")
        self._reload()

    @Slot()
    def _record_lead(self) -> None:
        self._confirm("lead")

    @Slot()
    def _record_nobody(self) -> None:
        self._confirm("no viable candidate")

    def _confirm(self, outcome: Outcome) -> None:
        self._bench.commit()
        self._notice.clear()
        if sitting := self._bench.sitting:
            try:
                check_outcome(outcome, flagged=bool(sitting.review.flagged))
            except InputError as error:
                self._notice.fail(str(error))
                self._bench.setFocus()
                return
            dialog = VerdictDialog(self, self._session, sitting, outcome)
            dialog.saved.connect(self._reload)
            dialog.accepted.connect(self._session.cases_changed)
            dialog.open()

    @Slot()
    def _leave(self) -> None:
        self._bench.commit()
        self.left.emit(self._case, self._key)
        self._case, self._key = "", 0
        self._draw_curtain(self._bench)
