"""What can be done with the query or its list as a whole."""

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import Query
from sketchdesk.gui.common.widgets import Notice, button, column, row
from sketchdesk.gui.exporting import open_export
from sketchdesk.gui.search.dialogs import NamedPersonDialog, SaveDialog, UnsolvedCasesDialog
from sketchdesk.gui.search.state import SearchState
from sketchdesk.gui.session import Session


class Actions(QWidget):
    person_named = Signal(str)

    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._session, self._state, self._notice = session, state, Notice()
        self._save = button("Save query…", self._ask_name)
        self._export = button("Export…", self._open_export)
        self._named = button("Named person…", self._ask_person)
        self._named.setToolTip("Compare a person whom you name with this query, and see their rank")
        self._unsolved = button("Unsolved cases…", self._search_cases)
        self._unsolved.setToolTip("Look for a similar face in the other open cases")
        buttons = row(self._named, self._unsolved, None, self._save, self._export, spacing=6)
        self.setLayout(column(self._notice, buttons, spacing=6))
        state.result_changed.connect(self._follow)

    def _follow(self) -> None:
        self._notice.clear()
        for control in (self._save, self._unsolved):
            control.setEnabled(bool(self._state.images))
        for control in (self._export, self._named):
            control.setEnabled(self._state.answer is not None)

    def _query(self) -> Query | None:
        """Also one whose search failed."""
        try:
            return self._state.answer.query if self._state.answer else self._state.query()
        except InputError as error:
            self._notice.fail(str(error))
            return None

    @Slot()
    def _ask_name(self) -> None:
        if query := self._query():
            dialog = SaveDialog(self, self._session, query, self._state.destination.case)
            dialog.saved.connect(self._saved)
            dialog.open()

    @Slot()
    def _ask_person(self) -> None:
        dialog = NamedPersonDialog(self, self._session)
        dialog.chosen.connect(self.person_named)
        dialog.open()

    @Slot()
    def _search_cases(self) -> None:
        if query := self._query():
            UnsolvedCasesDialog(self, self._session, query, self._state.destination.case).open()

    @Slot(object)
    def _saved(self, text: str) -> None:
        self._notice.inform(text)
        self._session.cases_changed.emit()

    @Slot()
    def _open_export(self) -> None:
        if run := self._state.answer:
            open_export(self._session, self._notice, run=run.key, kind="csv")
