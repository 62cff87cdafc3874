"""One person's id and details, to edit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.people import Person
from sketchdesk.gui.common.fields import line_edit
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.session import Session
from sketchdesk.intake import values
from sketchdesk.services.editing import Change

# Title, example, parser.
_FIELDS: dict[str, tuple[str, str, Callable[[str], Any]]] = {
    "id": ("Id", "", str),
    "name": ("Name", "", values.parse_name),
    "sex": ("Sex", "M, F or X", values.parse_sex),
    "birth_date": ("Born", "YYYY-MM-DD", values.parse_birth_date),
    "height_cm": ("Height", "cm, or ft and in", values.parse_height),
    "weight_kg": ("Weight", "kg or lb", values.parse_weight),
    "eyes": ("Eyes", "", values.colour),
    "hair": ("Hair", "", values.colour),
    "marks": ("Marks", "Scars, marks, tattoos", values.parse_text),
}
_ROWS = (
    ("id",), ("name",), ("sex", "birth_date"), ("height_cm", "weight_kg"), ("eyes", "hair"),
    ("marks",),
)  # fmt: skip
_UNITS = {"height_cm": " cm", "weight_kg": " kg"}


def _texts(person: Person | None) -> dict[str, str]:
    known = {"id": person.id, **vars(person.details)} if person else {}
    return {
        name: f"{known[name]}{_UNITS.get(name, '')}" if known.get(name) else "" for name in _FIELDS
    }


class DetailsForm(QWidget):
    def __init__(self, session: Session, history: History) -> None:
        super().__init__()
        self._workspace, self._history = session.workspace, history
        self._person: Person | None = None
        self._shown = _texts(None)
        self._fields = {name: line_edit(title, hint) for name, (title, hint, _) in _FIELDS.items()}
        grid = QGridLayout()
        grid.setSpacing(6)
        for line, names in enumerate(_ROWS):
            for place, name in enumerate(names):
                grid.addWidget(label(_FIELDS[name][0], "muted"), line, 2 * place)
                grid.addWidget(self._fields[name], line, 2 * place + 1, 1, 5 - 2 * len(names))
                self._fields[name].textChanged.connect(self._offer_saving)
                self._fields[name].returnPressed.connect(self._save)
        self.notice, self.buttons = Notice(closable=False), QWidget()
        """The owner puts these two where they cannot scroll out of sight."""
        self.buttons.setLayout(
            row(
                None,
                button("Discard", self._discard),
                button("Save details", self._save, "primary"),
            )
        )
        self.buttons.hide()
        self.setLayout(column(grid))

    def show_person(self, person: Person | None) -> None:
        """What is being typed outlasts a refresh, and is not lost silently to another person."""
        before, typed = self._person, self._typed()
        same = before and person and before.id == person.id
        if typed and before and not same:
            self._history.notice.warn(
                f"Your changes to {before.id} are not saved.",
                "Save them",
                partial(self._history.edit, partial(self._write, before.id, typed)),
            )
        self._person, self._shown = person, _texts(person)
        if not (same and typed):
            self.notice.clear()
        self._fill(self._shown | typed if same else self._shown)

    @Slot()
    def _discard(self) -> None:
        self.notice.clear()
        self._fill(self._shown)

    def forget(self) -> None:
        self._discard()
        self.show_person(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._discard()
        else:
            super().keyPressEvent(event)

    def _fill(self, texts: dict[str, str]) -> None:
        for name, field in self._fields.items():
            if field.text() != texts[name]:
                field.setText(texts[name])
                field.setCursorPosition(0)
        self._offer_saving()

    def _typed(self) -> dict[str, str]:
        texts = {name: field.text() for name, field in self._fields.items()}
        return {name: text for name, text in texts.items() if text != self._shown[name]}

    @Slot()
    def _offer_saving(self) -> None:
        self.buttons.setVisible(bool(self._typed()))

    @Slot()
    def _save(self) -> None:
        person, typed = self._person, self._typed()
        if person and typed:

            def saved() -> None:
                if self._person and self._person.id == person.id:
                    self._shown |= typed
                    self._offer_saving()
                self.notice.clear()

            write = partial(self._write, person.id, typed)
            self._history.edit(write, done=saved, failed=self.notice.fail)

    def _write(self, person: str, typed: dict[str, str]) -> Change:
        parsed = {}
        for name, text in typed.items():
            title, _, parse = _FIELDS[name]
            try:
                parsed[name] = parse(text)
            except InputError as error:
                raise InputError(f"{title}: {error}") from error
        new_id = parsed.pop("id", None)
        details = replace(self._workspace.gallery.person(person).details, **parsed)
        return self._workspace.editing.set_details(person, details, new_id=new_id)
