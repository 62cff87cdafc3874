"""The filter on any imported column."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, Signal, Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.gallery.filters import Filters
from sketchdesk.gui.common.fields import (
    SeveralOf,
    combo_box,
    text_field,
)
from sketchdesk.gui.common.widgets import row
from sketchdesk.gui.session import Session


class ColumnFilter(QWidget):
    """The values of each imported column are ticked in turn; all the ticks stay in force."""

    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._jobs, self._gallery = session.jobs, session.workspace.gallery
        self._ticked: dict[str, Sequence[str]] = {}
        self._column = combo_box("Imported column")
        self._values = SeveralOf("Values of the column", ())
        self._other = text_field("Another value of the column", "or type one", self._add_typed)
        self._column.currentIndexChanged.connect(self._show_column)
        self._values.changed.connect(self._take_ticks)
        self.setLayout(layout := row(self._column, self._values, self._other, spacing=6))
        for place in range(3):
            layout.setStretch(place, 1)

    def pairs(self) -> tuple[tuple[str, str], ...]:
        return tuple((name, value) for name, values in self._ticked.items() for value in values)

    def show_filters(self, filters: Filters) -> None:
        self._ticked = dict(filters.by_column())
        self.offer([self._column.itemText(at) for at in range(self._column.count())])

    def offer(self, names: list[str]) -> None:
        spelt = {name.casefold(): name for name in (*names, *self._ticked)}
        shown = self._column.currentText()
        with QSignalBlocker(self._column):
            self._column.clear()
            self._column.addItems(list(spelt.values()))
            self._column.setCurrentText(
                shown if shown in self._ticked else next(iter(self._ticked), shown)
            )
        self.setEnabled(bool(spelt))
        self._show_column()

    @Slot()
    def _show_column(self) -> None:
        name = self._column.currentText()
        self._values.tick(self._ticked.get(name, ()))
        self._values.offer(())
        if name:
            # A column that nobody has any more offers nothing; the search then says why.
            self._jobs.start(
                self,
                lambda _: self._gallery.values_in(name),
                self._values.offer,
                failed=lambda _: None,
                key="values",
            )

    @Slot()
    def _add_typed(self) -> None:
        if text := self._other.text().strip():
            self._other.setText("")
            self._values.tick((*self._values.chosen(), text))
            self._take_ticks()

    @Slot()
    def _take_ticks(self) -> None:
        self._ticked[self._column.currentText()] = self._values.chosen()
        self.changed.emit()
