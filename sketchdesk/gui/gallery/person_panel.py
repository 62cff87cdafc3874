"""The selected person: their photos and details, and what can be done with them."""

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import QScrollArea, QWidget

from sketchdesk.core.gallery.people import Person, Photo
from sketchdesk.core.words import counted
from sketchdesk.gui.common.card_grid import CardGrid
from sketchdesk.gui.common.cards import card_size
from sketchdesk.gui.common.keys import on_delete
from sketchdesk.gui.common.widgets import button, column, label, loose_label, row
from sketchdesk.gui.gallery.details_form import DetailsForm
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.gallery.prompts import FacePrompt, SplitPrompt, move_prompt
from sketchdesk.gui.gallery.wording import dated_card, full_name
from sketchdesk.gui.session import Session


class PersonPanel(QWidget):
    def __init__(self, session: Session, history: History) -> None:
        super().__init__()
        self._session, self._history, self._editing = session, history, session.workspace.editing
        self.person: Person | None = None
        self._photos: list[Photo] = []
        self._heading, self._more = (
            loose_label(role="heading"),
            loose_label("", "muted", wrap=True),
        )
        self._more.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._grid = CardGrid("Photos of this person", session.thumbnails, several=True)
        self._grid.setFixedHeight(card_size(self.fontMetrics()).height() + 4)
        self._grid.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAsNeeded)
        self._tally = label(role="muted")
        self._grid.selection_changed.connect(self._show_selection)
        self._grid.opened.connect(self._correct)
        on_delete(self._grid, self._remove)
        self._for_one = (
            button("Use in a search", self._use_in_search, "primary"),
            button("Face points…", self._correct),
        )
        self._split = button("Split off…", self._split_off)
        self._for_any = (button("Move to…", self._move), button("Remove photo", self._remove))
        actions = column(
            *self._for_one, self._for_any[0], self._split, self._for_any[1], None, spacing=6
        )
        actions.setContentsMargins(0, 3, 0, 0)
        self._booking = loose_label(wrap=True)
        self._booking.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._form = DetailsForm(session, history)
        body, scroll = QWidget(), QScrollArea(widgetResizable=True)
        photos = row(self._grid, actions, spacing=2)
        photos.setStretch(0, 1)
        body.setLayout(column(photos, self._booking, self._form, self._more, None))
        scroll.setWidget(body)
        scroll.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        top = row(self._heading, self._tally)
        top.setStretch(0, 1)
        self.setLayout(column(top, scroll, self._form.notice, self._form.buttons, spacing=6))

    def show_person(self, person: Person | None, collections: list[str]) -> None:
        self.person = person
        self._form.show_person(person)
        photos = list(reversed(person.photos)) if person else []
        self._heading.setText(full_name(person) if person else "")
        self._tally.setText(counted(len(photos), "photo"))
        more = [f"Collections: {', '.join(collections)}"] if collections else []
        more += [f"{name}: {text}" for name, text in person.details.extra.items()] if person else []
        self._more.setText("\n".join(more))
        if photos != self._photos:
            chosen, self._photos = self._selected(), photos
            self._grid.set_cards(len(photos), [dated_card(photo) for photo in photos].__getitem__)
            places = [place for place, one in enumerate(photos) if one.key in chosen]
            self._grid.set_current(places[0] if places else 0)
            if places:
                self._grid.select(places)
        self._show_selection()

    @Slot()
    def take_focus(self) -> None:
        self._grid.setFocus()

    def forget(self) -> None:
        self._form.forget()
        self.show_person(None, [])

    @Slot()
    def _use_in_search(self) -> None:
        for key in self._selected()[:1]:
            self._session.photo_offered.emit(key)

    def _selected(self) -> list[int]:
        return [self._photos[position].key for position in self._grid.selected()]

    @Slot()
    def _show_selection(self) -> None:
        count = len(self._selected())
        number = self._photos[self._grid.selected()[0]].booking_number if count == 1 else None
        self._booking.setText(f"Booking number of this photo: {number}" if number else "")
        self._booking.setVisible(bool(number))
        for one in self._for_one:
            one.setEnabled(count == 1)
        for one in self._for_any:
            one.setEnabled(count > 0)
        self._split.setEnabled(0 < count < len(self._photos))

    @Slot()
    def _correct(self) -> None:
        for position in self._grid.selected()[:1]:
            FacePrompt(self, self._session, self._history, self._photos[position]).open()

    @Slot()
    def _move(self) -> None:
        move_prompt(self, self._session, self._history, self._selected()).open()

    @Slot()
    def _split_off(self) -> None:
        SplitPrompt(self, self._session, self._history, self._selected()).open()

    @Slot()
    def _remove(self) -> None:
        if keys := self._selected():
            self._history.edit(lambda: self._editing.remove(keys))
