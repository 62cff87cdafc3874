"""One person's id and details, to edit."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import FIELDS, Field, Person
from sketchdesk.gui.common.fields import choice, choose, line_edit
from sketchdesk.gui.common.widgets import Notice, button, column, label, row
from sketchdesk.gui.common.wording import user_units
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.session import Session
from sketchdesk.intake.values.parsers import parser_of
from sketchdesk.services.gallery.editing import Change

_FIELDS = {"id": Field("Id", "", name="id"), **FIELDS}
_UNITS = {"metric": "cm and kg", "imperial": "feet and pounds"}
_WIDE = ("text", "list", "marks")


def _texts(person: Person | None) -> dict[str, str]:
    known, units = {"id": person.id, **vars(person.details)} if person else {}, user_units()
    return {name: field.shown(known.get(name), units) for name, field in _FIELDS.items()}


class DetailsForm(QWidget):
    def __init__(self, session: Session, history: History) -> None:
        super().__init__()
        self._workspace, self._jobs, self._history = session.workspace, session.jobs, history
        self._unsaved, self._settings = session.unsaved_details, session.settings
        self._person: Person | None = None
        self._shown = _texts(None)
        self._fields = {name: line_edit(one.label, one.example) for name, one in _FIELDS.items()}
        grid, cell = QGridLayout(), 0
        grid.setSpacing(6)
        for name, field in _FIELDS.items():
            is_wide = field.kind in _WIDE
            cell += cell % 2 * is_wide
            line, place = divmod(cell, 2)
            grid.addWidget(label(field.label, "muted"), line, 2 * place)
            grid.addWidget(self._fields[name], line, 2 * place + 1, 1, 3 if is_wide else 1)
            self._fields[name].textEdited.connect(self._note_typing)
            self._fields[name].returnPressed.connect(self._save)
            cell += 1 + is_wide
        self._units = choice("Units", _UNITS, self._choose_units)
        self._units.setToolTip("How heights and weights are shown, on every page")
        choose(self._units, user_units())
        grid.addWidget(label("Units", "muted"), line := grid.rowCount(), 0)
        grid.addWidget(self._units, line, 1)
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
        """What was typed for someone is there again whenever they are shown."""
        before, typed = self._person, self._unsaved.get(person.id, {}) if person else {}
        same = before and person and before.id == person.id
        if before and before.id in self._unsaved and not same:
            save = partial(self._save_person, before.id, self._history.notice.fail)
            self._history.notice.warn(
                f"Your changes to {before.id} are not saved.", "Save them", save
            )
        self._person, self._shown = person, _texts(person)
        if not (same and typed):
            self.notice.clear()
        self._fill(self._shown | typed)

    @Slot()
    def _choose_units(self) -> None:
        self._settings.setValue("units", self._units.currentData())
        self.show_person(self._person)

    @Slot()
    def _discard(self) -> None:
        self.notice.clear()
        self._fill(self._shown)

    def forget(self) -> None:
        """Someone was expunged. What was typed for the others is kept."""
        self._person, people, gallery = None, list(self._unsaved), self._workspace.gallery
        self.show_person(None)

        def drop(gone: list[str]) -> None:
            for person in gone:
                self._unsaved.pop(person, None)

        self._jobs.start(self, lambda _: [one for one in people if not gallery.has(one)], drop)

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
        self._note_typing()

    def _typed(self) -> dict[str, str]:
        texts = {name: field.text() for name, field in self._fields.items()}
        return {name: text for name, text in texts.items() if text != self._shown[name]}

    @Slot()
    def _note_typing(self) -> None:
        self.buttons.setVisible(bool(typed := self._typed()))
        if self._person and typed:
            self._unsaved[self._person.id] = typed
        elif self._person:
            self._unsaved.pop(self._person.id, None)

    @Slot()
    def _save(self) -> None:
        if self._person:
            self._save_person(self._person.id, self.notice.fail)

    def _save_person(self, person: str, failed: Callable[[str], object]) -> None:
        def saved() -> None:
            if self._person and self._person.id == person:
                self._shown |= typed
                self._note_typing()
                self.notice.clear()
            else:
                self._unsaved.pop(person, None)

        if typed := self._unsaved.get(person, {}):
            self._history.edit(partial(self._write, person, typed), done=saved, failed=failed)

    def _write(self, person: str, typed: dict[str, str]) -> Change:
        parsed = {}
        for name in typed.keys() & FIELDS.keys():
            try:
                parsed[name] = parser_of(FIELDS[name])(typed[name])
            except InputError as error:
                raise InputError(f"{FIELDS[name].label}: {error}") from error
        details = replace(self._workspace.gallery.person(person).details, **parsed)
        return self._workspace.editing.set_details(person, details, new_id=typed.get("id"))
