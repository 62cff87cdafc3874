"""The Search page's dialogs."""

from collections.abc import Callable

from PySide6.QtWidgets import QLineEdit, QWidget

from sketchdesk.core.queries import Query
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.session import Session


class SaveDialog(Form):
    def __init__(self, parent: QWidget, session: Session, query: Query, case: str) -> None:
        hint = f"It replaces any query of the same name in case {case}."
        super().__init__(parent, session, "Save query", hint, "Save")
        self._case, self._query, self._name = case, query, QLineEdit()
        self.add("Name", self._name)

    def change(self) -> Callable[[], str]:
        cases, name = self.session.workspace.cases, self._name.text().strip()

        def write() -> str:
            cases.save_query(self._case, name, self._query)
            return f"Saved “{name}” in case {self._case}. Open it from the Cases page."

        return write
