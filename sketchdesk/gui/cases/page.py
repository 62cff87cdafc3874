"""The Cases page: all cases and the queue, one case, or the review of one shortlist."""

from functools import cached_property

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStackedWidget, QWidget

from sketchdesk.core.cases.case import Sought
from sketchdesk.gui.cases.case_view import CaseView
from sketchdesk.gui.cases.overview import Overview
from sketchdesk.gui.cases.review_session import ReviewSession
from sketchdesk.gui.session import Session


class CasesPage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._overview = session, Overview(session)
        self.addWidget(self._overview)
        self._overview.case_wanted.connect(self.open_case)
        self._overview.shortlist_wanted.connect(self.open_shortlist)
        self._overview.candidate_wanted.connect(self.open_run)

    @Slot(str, int)
    def open_case(self, number: str, sought: int = 0) -> None:
        self._case.open_case(number, sought)
        self._turn_to(self._case)

    @Slot(int, bool)
    def open_shortlist(self, sought: int, blind: bool = False) -> None:
        self._review.open_shortlist(sought, blind=blind)
        self._turn_to(self._review)

    @Slot(int, int)
    def open_run(self, key: int, rank: int = 0) -> None:
        """The shortlist that this run is part of, at the candidate of this rank."""
        self._review.open_shortlist(run=key, rank=rank)
        self._turn_to(self._review)

    @cached_property
    def _case(self) -> CaseView:
        self.addWidget(view := CaseView(self._session))
        view.left.connect(self._back)
        view.shortlist_wanted.connect(self.open_shortlist)
        view.candidate_wanted.connect(self.open_run)
        return view

    @cached_property
    def _review(self) -> ReviewSession:
        self.addWidget(review := ReviewSession(self._session))
        review.left.connect(self._back)
        return review

    def _turn_to(self, screen: QWidget) -> None:
        self.setCurrentWidget(screen)
        screen.setFocus()

    @Slot(object)
    def _back(self, sought: Sought | None) -> None:
        if sought:
            self.open_case(sought.case, sought.key)
        else:
            self._turn_to(self._overview)
