"""How to read a table, and what to ask when that cannot be worked out."""

from collections.abc import Mapping
from dataclasses import dataclass

from sketchdesk.core.errors import InputError
from sketchdesk.intake.tables.headers import FIELDS
from sketchdesk.intake.values.cells import quoted
from sketchdesk.intake.values.dates import DATE_ORDERS
from sketchdesk.intake.values.measures import HEIGHT_UNITS, WEIGHT_UNITS


@dataclass(frozen=True)
class TableOptions:
    """None means: work it out."""

    sheet: str | None = None
    header_row: int | None = None
    """The header's line, from 1; 0 if there is none."""
    columns: Mapping[str, str] | None = None
    """Header by field, on top of what is recognised. An empty header leaves the field out."""
    encoding: str | None = None
    date_order: str | None = None
    height_unit: str | None = None
    weight_unit: str | None = None

    def __post_init__(self) -> None:
        for what, value, choices in (
            ("date order", self.date_order, DATE_ORDERS),
            ("height unit", self.height_unit, HEIGHT_UNITS),
            ("weight unit", self.weight_unit, WEIGHT_UNITS),
            *(("field", field, FIELDS) for field in self.columns or ()),
        ):
            if value is not None and value not in choices:
                raise InputError(f"{quoted(value)} is not a {what}: use {', '.join(choices)}")
        try:
            "".encode(self.encoding or "utf-8")
        except (LookupError, ValueError) as error:
            raise InputError(f'"{self.encoding}" is not an encoding: try cp1252') from error


@dataclass(frozen=True)
class Question:
    option: str
    """The field of TableOptions that answers it. For "columns": the header of the field "file"."""
    text: str
    choices: tuple[str, ...]
    line: int
    value: str

    def __str__(self) -> str:
        flag = "column file=HEADER" if self.option == "columns" else self.option.replace("_", "-")
        choices = ", ".join(self.choices[:12])
        value = f", {quoted(self.value)}" if self.value else ""
        return f"line {self.line}{value}: {self.text} Set --{flag} ({choices})."


class OpenQuestionError(InputError):
    def __init__(self, question: Question) -> None:
        super().__init__(str(question))
        self.question = question
