"""The Cases page: the cases, or the review of one run."""

from functools import cached_property

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QStackedWidget

from sketchdesk.gui.cases.browser import Browser
from sketchdesk.gui.cases.review import ReviewView
from sketchdesk.gui.session import Session


class CasesPage(QStackedWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._browser = session, Browser(session)
        self.addWidget(self._browser)
        self._browser.review_wanted.connect(self.open_run)
        self._browser.candidate_wanted.connect(self._open_candidate)

    @Slot(int, bool)
    def open_run(self, key: int, blind: bool = False, rank: int | None = None) -> None:
        self._review.open_run(key, blind=blind, rank=rank)
        self.setCurrentWidget(self._review)

    @cached_property
    def _review(self) -> ReviewView:
        review = ReviewView(self._session)
        review.left.connect(self._show_case)
        self.addWidget(review)
        return review

    @Slot(int, int)
    def _open_candidate(self, key: int, rank: int) -> None:
        self.open_run(key, rank=rank or None)

    @Slot(str, int)
    def _show_case(self, number: str, run: int) -> None:
        self.setCurrentWidget(self._browser)
        self._browser.show_case(number, run)
        self._browser.setFocus()
