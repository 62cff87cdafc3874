"""The method, the length of the list, and the filters."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.queries import MOST_CANDIDATES
from sketchdesk.gui.common.fields import choice, choose, number_field
from sketchdesk.gui.common.widgets import Notice, button, column, label, row, tip
from sketchdesk.gui.search.filter_form import FilterForm
from sketchdesk.gui.search.state import SearchState
from sketchdesk.gui.session import Session
from sketchdesk.matching.methods.registry import search_methods


class SettingsBar(QWidget):
    def __init__(self, session: Session, state: SearchState) -> None:
        super().__init__()
        self._state = state
        self._in_form: Filters | None = None
        methods = search_methods()
        self._method = choice("Method", {one.key: one.title for one in methods}, self._tell)
        for index, one in enumerate(methods):
            self._method.setItemData(index, tip(one.summary), Qt.ItemDataRole.ToolTipRole)
        self._top = number_field("Length of the list", 1, MOST_CANDIDATES, self._tell)
        self._top.setSingleStep(10)
        self._form, self._active = FilterForm(session), Notice(closable=False)
        self._opener = button("Filters", self._show_form)
        self._opener.setCheckable(True)
        method = row(label("Method", "muted"), self._method)
        top = row(method, label("Show", "muted"), self._top, None, self._opener)
        self.setLayout(column(top, self._form, self._active, spacing=6))
        self._form.hide()
        self._form.changed.connect(self._take_filters)
        state.query_changed.connect(self._follow)
        for event in (state.query_changed, state.result_changed, state.filing_changed):
            event.connect(self._show_active)

    def _follow(self) -> None:
        settings = self._state.settings
        choose(self._method, settings.method)
        if self._top.value() != settings.top:
            self._top.blockSignals(True)
            self._top.setValue(settings.top)
            self._top.blockSignals(False)
        if settings.filters is not self._in_form:  # or what is half typed would be lost
            self._in_form = settings.filters
            self._form.show_filters(settings.filters)

    def _show_active(self) -> None:
        """The filters in force stay in sight, with the form open or shut."""
        state, run = self._state, self._state.answer
        if state.filter_error:
            self._active.warn("A filter cannot be read.", "Clear filters", self._clear)
        elif phrases := (run.query if run else state.settings).filters.in_words():
            text = f"Filters: {'; '.join(phrases)}."
            if run:
                everyone = run.filtered_out + run.people
                text += f" They removed {run.filtered_out:,} of {everyone:,} people."
            if state.filters_will_clear:
                text += " They are cleared for the next search in the new case."
            self._active.warn(text, "Clear filters", self._clear)
        else:
            self._active.clear()

    def _clear(self) -> None:
        self._state.set_filters(Filters())

    @Slot()
    def _take_filters(self) -> None:
        try:
            self._in_form = self._form.filters()
        except InputError as error:
            self._state.set_filters(self._state.settings.filters, str(error))
        else:
            self._state.set_filters(self._in_form)

    @Slot()
    def _show_form(self) -> None:
        self._form.setVisible(self._opener.isChecked())

    @Slot()
    def _tell(self) -> None:
        self._state.change_settings(method=self._method.currentData(), top=self._top.value())
