"""The method, the length of the list, and the filters."""

from contextlib import suppress

from PySide6.QtCore import Qt, Signal, Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.queries import MOST_CANDIDATES, Filters, Mode, Query, Tile
from sketchdesk.core.runs import Run
from sketchdesk.gui.common.fields import choice, choose, number_field
from sketchdesk.gui.common.widgets import Notice, button, column, label, row, tip
from sketchdesk.gui.search.filter_form import FilterForm
from sketchdesk.gui.session import Session
from sketchdesk.matching.methods.registry import search_methods

_SET_ASIDE = "They are cleared for the next search."


class SettingsBar(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._aside: Filters | None = None
        self._method = choice(
            "Method", {one.key: one.title for one in search_methods()}, self._tell
        )
        for index, one in enumerate(search_methods()):
            self._method.setItemData(index, tip(one.summary), Qt.ItemDataRole.ToolTipRole)
        self._top = number_field("Length of the list", 1, MOST_CANDIDATES, self._tell)
        self._top.setSingleStep(10)
        self._form, self._active = FilterForm(), Notice(closable=False)
        self._opener = button("Filters", self._show_form)
        self._opener.setCheckable(True)
        method = row(label("Method", "muted"), self._method)
        top = row(method, label("List", "muted"), self._top, None, self._opener)
        self.setLayout(column(top, self._form, self._active, spacing=6))
        self._form.hide()
        self._form.changed.connect(self._tell)
        self.show_query(Query(()))

    def query(self, tiles: tuple[Tile, ...], mode: Mode) -> Query:
        method, filters = self._method.currentData(), self._form.filters()
        return Query(tiles, method, mode, filters, self._top.value())

    def show_query(self, query: Query) -> None:
        self.blockSignals(True)
        choose(self._method, query.method)
        self._top.setValue(query.top)
        self._form.show_filters(query.filters)
        self.blockSignals(False)
        self.show_active(None)

    def show_active(self, run: Run | None) -> None:
        """The filters in force stay in sight, with the form open or shut."""
        try:
            phrases = (run.query.filters if run else self._form.filters()).in_words()
        except InputError:
            self._active.warn("A filter cannot be read.", "Clear filters", self._clear)
            return
        if not phrases:
            self._active.clear()
            return
        text = f"Filters: {'; '.join(phrases)}."
        if run:
            text += (
                f" They removed {run.filtered_out:,} of {run.filtered_out + run.people:,} people."
            )
        if run and self._aside:
            self._active.inform(f"{text} {_SET_ASIDE}")
        else:
            self._active.warn(text, "Clear filters", self._clear)

    def set_filters_aside(self) -> None:
        """One case's witness says nothing about another case. Nothing is searched again."""
        with suppress(InputError):
            self._aside = self._form.filters()
        self._form.show_filters(Filters())
        if shown := self._active.text():
            self._active.inform(f"{shown} {_SET_ASIDE}")

    def restore_filters(self) -> None:
        if self._aside:
            self._form.show_filters(self._aside)
        self.forget_old_filters()

    def forget_old_filters(self) -> None:
        self._aside = None

    def _clear(self) -> None:
        self._form.show_filters(Filters())
        self.changed.emit()

    @Slot()
    def _show_form(self) -> None:
        self._form.setVisible(self._opener.isChecked())
        read = self._session.workspace.gallery.collections
        self._session.jobs.start(self, lambda _: read(), self._form.collections.offer, key="names")

    @Slot()
    def _tell(self) -> None:
        self.changed.emit()
