"""Dialogs that ask one thing before an edit: a person, an id, a collection or a face's points."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QWidget

from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.people import Photo
from sketchdesk.core.words import counted
from sketchdesk.gui.common.dialog import Dialog
from sketchdesk.gui.common.fields import line_edit, name_box
from sketchdesk.gui.common.widgets import button, label, row
from sketchdesk.gui.gallery.finder import Finder
from sketchdesk.gui.gallery.fixer import Fixer
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.session import Session
from sketchdesk.services.gallery.editing import Change


class PersonPrompt(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        history: History,
        words: tuple[str, str, str],
        edit: Callable[[str], Change],
    ) -> None:
        """`words` are the title, the explanation and the action. `edit` takes the chosen id."""
        super().__init__(parent, session, words[0], words[2])
        self._history, self._edit = history, edit
        self._finder = finder = Finder(session, self)
        finder.grid.setSelectionMode(finder.grid.SelectionMode.SingleSelection)
        finder.grid.opened.connect(self.act)
        finder.grid.loaded.connect(self._leave_the_choice)
        self.fill(
            label(words[1], wrap=True),
            row(finder.text, finder.collection),
            finder.grid,
            finder.tally,
        )
        self.resize(760, 600)
        finder.reload()

    @Slot()
    def _leave_the_choice(self) -> None:
        """Or else Enter would pick whoever happens to come first."""
        if self._finder.grid.count() > 1:
            self._finder.grid.clearSelection()

    @Slot()
    def act(self) -> None:
        if self._finder.grid.loading:  # Enter came before the people who were typed for
            return
        read = self._finder.grid.reader()

        def edit() -> Change:
            if not (people := read()):
                raise InputError("find a person and select them first")
            return self._edit(people[0].id)

        self.begin()
        self._history.edit(edit, done=self.accept, failed=self.fail)


def move_prompt(
    parent: QWidget, session: Session, history: History, photos: Sequence[int]
) -> PersonPrompt:
    words = f"Move {counted(len(photos), 'photo')}", "Choose the person who is shown.", "Move"
    move = session.workspace.editing.move
    return PersonPrompt(parent, session, history, words, lambda person: move(photos, person))


class SplitPrompt(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, history: History, photos: Sequence[int]
    ) -> None:
        super().__init__(parent, session, "Split to a new person", "Split")
        self._history, self._photos, self._id = history, photos, line_edit("New id")
        hint = "The selected photos become a person of their own."
        self.fill(label(hint), row(label("New id"), self._id))

    @Slot()
    def act(self) -> None:
        editing, new_id = self.session.workspace.editing, self._id.text()
        self.begin()
        self._history.edit(
            lambda: editing.split(self._photos, new_id), done=self.accept, failed=self.fail
        )


class CollectionPrompt(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        history: History,
        names: Sequence[str],
        people: Callable[[], Sequence[str]],
    ) -> None:
        super().__init__(parent, session, "Collections", "Add to it")
        self._history, self._people = history, people
        self._name = name_box("Collection", names)
        self.extra.addWidget(button("Take out of it", self._take_out))
        hint = "Choose a collection for the selected people, or type a new name."
        self.fill(label(hint), self._name)

    @Slot()
    def act(self) -> None:
        self._set(member=True)

    @Slot()
    def _take_out(self) -> None:
        self._set(member=False)

    def _set(self, *, member: bool) -> None:
        self.begin()
        self._history.set_collection(
            self._name.currentText(),
            self._people,
            member=member,
            done=self.accept,
            failed=self.fail,
        )


class FacePrompt(Dialog):
    def __init__(self, parent: QWidget, session: Session, history: History, photo: Photo) -> None:
        super().__init__(parent, session, "Correct the face points", "Save the points")
        self._fixer = Fixer(session, history)
        self.fill(self._fixer)
        self.resize(760, 640)
        self._fixer.show_photo(photo)

    @Slot()
    def act(self) -> None:
        self.begin()
        self._fixer.save(done=self.accept, failed=self.fail)
