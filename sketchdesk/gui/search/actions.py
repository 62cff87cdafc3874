"""What can be done with the query or its list as a whole."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.gui.common.saving import report_formats, save_file
from sketchdesk.gui.common.widgets import Notice, button, column, row
from sketchdesk.gui.search.dialogs import SaveDialog
from sketchdesk.gui.search.state import SearchState
from sketchdesk.gui.session import Session


class Actions(QWidget):
    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._session, self._state, self._notice = session, state, Notice()
        self._save = button("Save query…", self._ask_name)
        self._export = button("Export…", self._ask_path)
        self.setLayout(column(self._notice, row(None, self._save, self._export), spacing=6))
        state.result_changed.connect(self._follow)

    def _follow(self) -> None:
        self._notice.clear()
        self._save.setEnabled(bool(self._state.images))
        self._export.setEnabled(self._state.answer is not None)

    @Slot()
    def _ask_name(self) -> None:
        """A query can be saved even if its search failed."""
        try:
            query = self._state.answer.query if self._state.answer else self._state.query()
        except InputError as error:
            self._notice.fail(str(error))
            return
        dialog = SaveDialog(self, self._session, query, self._state.destination.case)
        dialog.saved.connect(self._saved)
        dialog.open()

    @Slot(object)
    def _saved(self, text: str) -> None:
        self._notice.inform(text)
        self._session.cases_changed.emit()

    @Slot()
    def _ask_path(self) -> None:
        if run := self._state.answer:
            exports = self._session.workspace.exports
            save_file(
                self._session.jobs,
                self._notice,
                f"{run.case} run {run.key}",
                report_formats(".csv"),
                lambda path, progress: exports.runs([run], path, progress=progress),
            )
