"""What the witness remembers besides the face."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.filters import Filters
from sketchdesk.core.people import EYE_COLOURS, HAIR_COLOURS
from sketchdesk.gui.common.fields import (
    SeveralOf,
    choice,
    choose,
    number_field,
    text_field,
)
from sketchdesk.gui.common.widgets import column, label, loose_label, row
from sketchdesk.intake.values.parsers import parse_date, parse_height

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

    def show_span(self, span: tuple[int, int] | None, margin: int, unit: str = "") -> None:
        for index, field in enumerate(self._ends):
            field.setText(f"{span[index]}{unit}" if span else "")
        self.margin.setValue(margin)


class FilterForm(QFrame):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        tell = self._tell
        self._sex = choice("Sex", _SEXES, tell)
        self._age = _Range("Age", "years", "years", tell)
        self._height = _Range("Height", "180 cm", "cm", tell)
        self._offence = text_field("Offence date", "offence date (the case's, or today)", tell)
        self._from = text_field("Photo from", "YYYY-MM-DD", tell)
        self._until = text_field("Photo until", "YYYY-MM-DD", tell)
        self._marks = text_field("Words in marks", "scar, tattoo", tell)
        self._eyes = SeveralOf("Eye colour", EYE_COLOURS)
        self._hair = SeveralOf("Hair colour", HAIR_COLOURS)
        self.collections = SeveralOf("Collections", (), "All collections")
        for menu in (self._eyes, self._hair, self.collections):
            menu.changed.connect(tell)
        dates = QWidget()
        dates.setLayout(row(self._from, label("to"), self._until, spacing=6))
        grid = QGridLayout()
        grid.setVerticalSpacing(5)
        left = {"Age": self._age, "Age on": self._offence, "Height": self._height, "Photo": dates}
        right = {"Sex": self._sex, "Eyes": self._eyes, "Hair": self._hair, "Marks": self._marks}
        for place, fields in enumerate((left, right)):
            for line, (name, field) in enumerate(fields.items()):
                grid.addWidget(label(name, "muted"), line, 2 * place)
                grid.addWidget(field, line, 2 * place + 1)
        grid.addWidget(label("Among", "muted"), len(left), 0)
        grid.addWidget(self.collections, len(left), 1)
        grid.setColumnStretch(1, 1)
        self._marks.setMaximumWidth(_NARROW)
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
        return Filters(
            sex=self._sex.currentData(),
            age=self._age.span(_parse_age),
            age_margin=self._age.margin.value(),
            offence_date=_read(self._offence, parse_date),
            height_cm=self._height.span(parse_height),
            height_margin_cm=self._height.margin.value(),
            eyes=self._eyes.chosen(),
            hair=self._hair.chosen(),
            marks=tuple(filter(None, map(str.strip, self._marks.text().split(",")))),
            photo_from=first,
            photo_until=last,
            collections=self.collections.chosen(),
        )

    def show_filters(self, filters: Filters) -> None:
        self.blockSignals(True)
        choose(self._sex, filters.sex)
        self._age.show_span(filters.age, filters.age_margin)
        self._height.show_span(filters.height_cm, filters.height_margin_cm, " cm")
        self._offence.setText(str(filters.offence_date or ""))
        self._from.setText(str(filters.photo_from or ""))
        self._until.setText(str(filters.photo_until or ""))
        self._marks.setText(", ".join(filters.marks))
        self._eyes.tick(filters.eyes)
        self._hair.tick(filters.hair)
        self.collections.tick(filters.collections)
        self.blockSignals(False)

    @Slot()
    def _tell(self) -> None:
        self.changed.emit()
