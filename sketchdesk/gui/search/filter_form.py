"""What the witness remembers besides the face."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QSignalBlocker, Signal, Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QGridLayout, QLineEdit, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.filters import FILTERED, Filters, margin_of
from sketchdesk.core.gallery.people import Field
from sketchdesk.gui.common.fields import (
    SeveralOf,
    choice,
    choose,
    number_field,
    text_field,
)
from sketchdesk.gui.common.widgets import column, label, loose_label, row
from sketchdesk.gui.common.wording import user_units
from sketchdesk.gui.search.column_filter import ColumnFilter
from sketchdesk.gui.session import Session
from sketchdesk.intake.values.parsers import parse_date, parser_of

Value = TypeVar("Value")
_SEXES = {None: "Any", "M": "Male", "F": "Female", "X": "X"}
_OLDEST = 120
_NARROW = 112


def _parse_age(text: str) -> int:
    if not (text.isdecimal() and int(text) <= _OLDEST):
        raise InputError(f"“{text}” is not an age: write one number of years in each box")
    return int(text)


def _read(field: QLineEdit, parse: Callable[[str], Value | None]) -> Value | None:
    try:
        return parse(text) if (text := field.text().strip()) else None
    except InputError as error:
        raise InputError(f"filter “{field.accessibleName()}”: {error}") from error


class _Range(QWidget):
    """Two ends and a margin. One end alone is an estimate, not an open range."""

    def __init__(self, name: str, example: str, unit: str, changed: Callable[[], None]) -> None:
        super().__init__()
        self._ends = (
            text_field(f"{name} from", example, changed),
            text_field(f"{name} to", "the same", changed),
        )
        self.margin = number_field(f"{name} margin", 0, 999, changed)
        self.margin.setPrefix("± ")
        self.margin.setSuffix(f" {unit}")
        self.margin.setToolTip("Witnesses estimate, so people this far outside the range stay in")
        self.margin.setFixedWidth(self.fontMetrics().horizontalAdvance("± 99 years") + 40)
        self.setLayout(row(self._ends[0], label("to"), self._ends[1], self.margin, spacing=6))

    def span(self, parse: Callable[[str], int | None]) -> tuple[int, int] | None:
        ends = [end for field in self._ends if (end := _read(field, parse)) is not None]
        return (min(ends), max(ends)) if ends else None

    def show_span(self, texts: Sequence[str], margin: float) -> None:
        for field, text in zip(self._ends, texts or ("", ""), strict=True):
            field.setText(text)
        self.margin.setValue(round(margin))


def _exactly(field: Field, value: float) -> str:
    """In the user's units, unless rounding to those would change the filter."""
    text = field.shown(value, user_units())
    try:
        return text if parser_of(field)(text) == value else field.shown(value)
    except InputError:  # a program gave a value that nobody would type
        return field.shown(value)


class FilterForm(QFrame):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._jobs, self._gallery, tell = session.jobs, session.workspace.gallery, self._tell
        self._offered: tuple[list[str], list[str]] | None = None
        self._age = _Range("Age", "years", "years", tell)
        self._offence = text_field("Offence date", "offence date (the case's, or today)", tell)
        self._from = text_field("Photo from", "YYYY-MM-DD", tell)
        self._until = text_field("Photo until", "YYYY-MM-DD", tell)
        self._fields = {field: self._control(field) for field in FILTERED}
        self._collections = SeveralOf("Collections", (), "All collections")
        self._columns = ColumnFilter(session)
        self._collections.changed.connect(tell)
        self._columns.changed.connect(tell)
        session.gallery_changed.connect(self._offer)
        session.expunged.connect(self._forget)
        dates = QWidget()
        dates.setLayout(row(self._from, label("to"), self._until, spacing=6))
        grid = QGridLayout()
        grid.setVerticalSpacing(5)
        left: dict[str, QWidget] = {"Age": self._age, "Age on": self._offence}
        right: dict[str, QWidget] = {}
        for field, control in self._fields.items():
            (left if field.kind == "measure" else right)[field.label] = control
        left |= {"Photo": dates, "Among": self._collections}
        for place, controls in enumerate((left, right)):
            for line, (name, widget) in enumerate(controls.items()):
                grid.addWidget(label(name, "muted"), line, 2 * place)
                grid.addWidget(widget, line, 2 * place + 1)
        grid.addWidget(label("Column", "muted"), line := grid.rowCount(), 0)
        grid.addWidget(self._columns, line, 1, 1, 3)
        grid.setColumnStretch(1, 1)
        grid.setColumnMinimumWidth(3, _NARROW)
        self.setProperty("role", "panel")
        note = loose_label("A person whose value is unknown always stays in.", "muted", wrap=True)
        self.setLayout(column(grid, note, margin=10, spacing=6))
        self.show_filters(Filters())

    def filters(self) -> Filters:
        """Raises InputError, naming the field, if one cannot be read."""
        first, last = _read(self._from, parse_date), _read(self._until, parse_date)
        if first and last and first > last:
            raise InputError("the photo dates are the wrong way round: put the earlier one first")
        values: dict[str, Any] = {}
        for field, control in self._fields.items():
            if isinstance(control, _Range):
                values[field.name] = control.span(parser_of(field))
                values[margin_of(field)] = control.margin.value()
            elif isinstance(control, QLineEdit):
                values[field.name] = tuple(filter(None, map(str.strip, control.text().split(","))))
            elif isinstance(control, QComboBox):
                values[field.name] = control.currentData()
            else:
                values[field.name] = control.chosen()
        return Filters(
            age=self._age.span(_parse_age),
            age_margin=self._age.margin.value(),
            offence_date=_read(self._offence, parse_date),
            photo_from=first,
            photo_until=last,
            collections=self._collections.chosen(),
            columns=self._columns.pairs(),
            **values,
        )

    def show_filters(self, filters: Filters) -> None:
        with QSignalBlocker(self):
            self._age.show_span([str(end) for end in filters.age or ()], filters.age_margin)
            self._offence.setText(str(filters.offence_date or ""))
            self._from.setText(str(filters.photo_from or ""))
            self._until.setText(str(filters.photo_until or ""))
            self._collections.tick(filters.collections)
            self._columns.show_filters(filters)
            for field, control in self._fields.items():
                value = getattr(filters, field.name)
                if isinstance(control, _Range):
                    ends = [_exactly(field, end) for end in value or ()]
                    control.show_span(ends, getattr(filters, margin_of(field)))
                elif isinstance(control, QLineEdit):
                    control.setText(", ".join(value))
                elif isinstance(control, QComboBox):
                    choose(control, value)
                else:
                    control.tick(value)

    def showEvent(self, _event: QShowEvent) -> None:
        self._offered = None
        self._offer()

    def _control(self, field: Field) -> _Range | SeveralOf | QLineEdit | QComboBox:
        if field.kind == "measure":
            examples = field.example.split(" or ")
            example = examples[-1 if user_units() == "imperial" else 0]
            return _Range(field.label, example, field.unit, self._tell)
        if field.kind == "sex":
            return choice(field.label, _SEXES, self._tell)
        if field.kind == "marks":
            words = text_field(f"Words in {field.label.lower()}", field.example, self._tell)
            words.setMaximumWidth(_NARROW)
            return words
        menu = SeveralOf(field.label, field.choices)
        menu.changed.connect(self._tell)
        return menu

    @Slot()
    def _offer(self) -> None:
        def take(names: tuple[list[str], list[str]]) -> None:
            if names != self._offered:
                self._offered = names
                self._collections.offer(names[0])
                self._columns.offer(names[1])

        if self.isVisible():
            gallery = self._gallery
            self._jobs.start(
                self, lambda _: (gallery.collections(), gallery.columns()), take, key="names"
            )

    @Slot()
    def _forget(self) -> None:
        """The values on offer may be those of the erased person."""
        self._offered = None
        self._columns.offer([])

    @Slot()
    def _tell(self) -> None:
        self.changed.emit()
