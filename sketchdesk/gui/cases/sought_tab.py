"""One person sought: their images, their leads and verdicts, and what can be done next."""

import html
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Signal, Slot
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import (
    QListWidget,
    QListWidgetItem,
    QMenu,
    QPushButton,
    QStackedWidget,
)

from sketchdesk.core.casework import Case, Sought, SoughtImage
from sketchdesk.core.progress import Progress
from sketchdesk.core.queries import Query
from sketchdesk.core.review_files import REVIEW_SUFFIX
from sketchdesk.core.reviews import Lead
from sketchdesk.core.runs import Run
from sketchdesk.gui.cases.adjudication import AdjudicationDialog
from sketchdesk.gui.cases.dialogs import (
    IdentifyDialog,
    ImageDialog,
    JoinDialog,
    MoveDialog,
    SoughtDialog,
)
from sketchdesk.gui.cases.table import padded
from sketchdesk.gui.common.choosers import choose_file
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.fields import combo_box
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    label,
    named,
    panel,
    row,
    tip,
)
from sketchdesk.gui.common.wording import local_time, sentence
from sketchdesk.gui.exporting import open_export
from sketchdesk.gui.jobs import Lane
from sketchdesk.gui.review.fact_sheet import FactSheet
from sketchdesk.gui.review.verdicts import verdicts_html
from sketchdesk.gui.search.dialogs import NamedPersonDialog, UnsolvedCasesDialog
from sketchdesk.gui.session import Session
from sketchdesk.services.casework.sought import SoughtFace

_ICON = QSize(119, 140)


@dataclass(frozen=True)
class _Contents:
    faces: Sequence[tuple[SoughtFace, QImage]] = ()
    searched: bool = False
    leads: Sequence[Lead] = ()
    lead_faces: Sequence[QImage] = ()
    verdicts: str = ""


class SoughtTab(QStackedWidget):
    shortlist_wanted = Signal(int, bool)

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__()
        self._session, self._notice, self._workspace = session, notice, session.workspace
        self._case, self._contents = Case(""), _Contents()
        self._people: Sequence[Sought] = ()
        self._choice, self._text = combo_box("Person sought", 22), FactSheet("Leads and verdicts")
        self._images = named(QListWidget(), "Images")
        self._images.setWordWrap(True)
        self._images.setIconSize(_ICON)
        self._review = button("Open shortlist", self._open_shortlist, "primary")
        self._blind = button("Blind review", self._open_blind)
        self._blind.setToolTip(
            "Hand the computer to a second reviewer, who sees no names, ranks, notes or marks"
        )
        self._search = button("Search", self._open_in_search)
        self._adjudicate = button("Adjudicate…", self._settle)
        self._lead_sheet = button("Lead sheet…", self._hand_over)
        self._image_tools = (
            button("Witness and artist…", self._describe_image),
            button("Move image…", self._move_image),
        )
        self._menu = QMenu(self)
        self._menu.aboutToShow.connect(self._fill_menu)
        more = named(QPushButton("More  "), "More")
        more.setMenu(self._menu)
        tools = row(
            self._choice,
            self._review,
            self._blind,
            self._search,
            self._adjudicate,
            self._lead_sheet,
            more,
            None,
            button("Add a person sought…", self._add_person),
        )
        images = column(
            label("Images", "heading"),
            self._images,
            row(button("Add image…", self._add_image), *self._image_tools),
        )
        body = row(panel(images), panel(column(self._text)))
        body.setStretch(1, 1)
        hint = "Add a sketch or a photo of the unknown person, or search under this case's number."
        starts = (
            button("Add image…", self._add_image, "primary"),
            button("Go to Search", self._go_to_search),
        )
        self.addWidget(padded(column(EmptyState("Whom does this case seek?", hint, *starts))))
        self.addWidget(padded(column(tools, body)))
        self.setFocusProxy(self._review)
        self._choice.activated.connect(self._choose)
        self._images.itemActivated.connect(self._describe_image)

    def show_people(self, case: Case, people: Sequence[Sought], wanted: int) -> None:
        keys, before = (
            [one.key for one in people],
            self._people[self._choice.currentIndex()].key if self._people else 0,
        )
        self._case, self._people, wanted = case, people, wanted or before
        self._choice.clear()
        self._choice.addItems([one.label for one in people])
        self._choice.setCurrentIndex(keys.index(wanted) if wanted in keys else 0)
        self.setCurrentIndex(bool(people))
        if people and self._sought.key == before:
            self._read()
        elif people:
            self._choose()

    def forget(self) -> None:
        self._session.jobs.drop(self, "read")
        self.show_people(Case(""), (), 0)
        self._images.clear()
        self._text.clear()

    @property
    def _sought(self) -> Sought:
        return self._people[self._choice.currentIndex()]

    @property
    def _image(self) -> SoughtImage:
        return self._contents.faces[max(self._images.currentRow(), 0)][0].image

    @Slot()
    def _choose(self) -> None:
        self._show(None)
        self._read()

    def _read(self) -> None:
        workspace, key = self._workspace, self._sought.key

        def read(_: object) -> _Contents:
            faces, leads = workspace.sought.faces(key, 1.5), workspace.reviews.leads(key)
            return _Contents(
                [(face, to_image(face.pixels)) for face in faces],
                bool(workspace.sought.runs(key)),
                leads,
                [to_image(workspace.gallery.portrait(lead.photo, 1.5)) for lead in leads],
                verdicts_html(workspace.reviews, key, faces=True),
            )

        self._session.jobs.start(self, read, self._show, failed=self._notice.fail, key="read")

    def _show(self, read: _Contents | None) -> None:
        self._contents = contents = read or _Contents()
        chosen = max(self._images.currentRow(), 0)
        self._images.clear()
        for face, picture in contents.faces:
            icon = QIcon()
            for mode in (QIcon.Mode.Normal, QIcon.Mode.Selected):  # or Qt tints the face
                icon.addPixmap(QPixmap.fromImage(picture), mode)
            origin = sentence(face.image.origin() or "no witness, artist or date is recorded")
            lines = (
                face.image.tile.short_name,
                origin,
                *map(sentence, face.warnings),
            )
            QListWidgetItem(icon, "\n".join(lines), self._images).setToolTip(
                tip(face.image.tile.name)
            )
        self._images.setCurrentRow(min(chosen, len(contents.faces) - 1))
        for tool in (self._review, self._blind):
            tool.setEnabled(contents.searched or not read)
        for tool in (self._search, *self._image_tools):
            tool.setEnabled(bool(contents.faces))
        self._adjudicate.setVisible(any(lead.state == "disputed" for lead in contents.leads))
        self._lead_sheet.setVisible(any(lead.stands for lead in contents.leads))
        step = (
            "Open the shortlist to review the candidates."
            if contents.searched
            else "Add an image, then choose Search."
        )
        faces = {
            lead.photo: face for lead, face in zip(contents.leads, contents.lead_faces, strict=True)
        }
        self._text.show_html(
            _about(self._sought) + (contents.verdicts or f"<p>No verdict yet. {step}</p>")
            if read
            else "",
            faces,
        )

    @Slot()
    def _fill_menu(self) -> None:
        contents, is_known = self._contents, bool(self._sought.identification)
        self._menu.clear()
        for text, action, is_possible in (
            ("Compare with a named person…", self._compare_named, contents.faces),
            ("Search the unsolved cases…", self._search_unsolved, contents.faces),
            ("Save a review file for another computer…", self._send, contents.searched),
            ("Record a confirmed identification…", self._identify, not is_known),
            ("Withdraw the identification", self._withdraw, is_known),
            ("Rename or describe…", self._rename, True),
            ("Join to another person sought…", self._join, self._people[1:]),
        ):
            self._menu.addAction(text, action).setEnabled(bool(is_possible))

    def _ask(self, dialog: Form) -> None:
        dialog.saved.connect(self._changed)
        dialog.open()

    @Slot(object)
    def _changed(self, result: object) -> None:
        """A dialog that returns a person sought of this case turns to them."""
        if isinstance(result, Sought) and result.case == self._case.number:
            others = [one for one in self._people if one.key != result.key]
            self.show_people(self._case, [*others, result], result.key)
        self._session.cases_changed.emit()

    def _with_query(self, then: Callable[[Query], object]) -> None:
        key = self._sought.key
        self._session.jobs.start(
            self,
            lambda _: self._workspace.sought.query(key),
            then,
            failed=self._notice.fail,
            key="query",
        )

    @Slot()
    def _open_shortlist(self) -> None:
        self.shortlist_wanted.emit(self._sought.key, False)

    @Slot()
    def _open_blind(self) -> None:
        self.shortlist_wanted.emit(self._sought.key, True)

    @Slot()
    def _go_to_search(self) -> None:
        self._session.case_chosen.emit(self._case.number)
        self._session.page_wanted.emit("search")

    @Slot()
    def _open_in_search(self) -> None:
        sought = self._sought
        self._with_query(
            lambda query: self._session.query_offered.emit(query, sought.case, sought.label)
        )

    def _compare_named(self) -> None:
        dialog = NamedPersonDialog(self, self._session)
        dialog.chosen.connect(self._compare_with)
        dialog.open()

    @Slot(str)
    def _compare_with(self, person: str) -> None:
        workspace, sought = self._workspace, self._sought

        def compare(progress: Progress) -> Run:
            query = workspace.sought.query(sought.key)
            return workspace.searching.run(
                query, case=sought.case, sought=sought.key, person=person, progress=progress
            )

        def show(run: Run) -> None:
            opening = partial(self._session.review_wanted.emit, run.key, run.candidates[0].rank)
            self._notice.inform(f"{person}. {run.headline}", "See in the shortlist", opening)
            self._session.cases_changed.emit()

        self._session.jobs.start(
            self, compare, show, failed=self._notice.fail, lane=Lane.SEARCH, title="Comparing"
        )

    def _search_unsolved(self) -> None:
        case = self._sought.case
        self._with_query(lambda query: UnsolvedCasesDialog(self, self._session, query, case).open())

    @Slot()
    def _hand_over(self) -> None:
        case, sought = self._sought.case, self._sought.label
        open_export(self._session, self._notice, case=case, sought=sought, kind="lead")

    def _send(self) -> None:
        files, key = self._workspace.review_files, self._sought.key
        save_file(
            self._session.jobs, self._notice, "review", {REVIEW_SUFFIX: "SketchDesk review file"},
            lambda path, progress: files.write(key, path, progress),
        )  # fmt: skip

    def _identify(self) -> None:
        self._ask(IdentifyDialog(self, self._session, self._sought))

    def _withdraw(self) -> None:
        withdraw, key = self._workspace.sought.withdraw_identification, self._sought.key
        self._session.jobs.start(
            self, lambda _: withdraw(key), self._changed, failed=self._notice.fail, lane=Lane.WRITE
        )

    def _rename(self) -> None:
        self._ask(SoughtDialog(self, self._session, self._case.number, self._sought))

    def _join(self) -> None:
        self._ask(JoinDialog(self, self._session, self._sought, self._people))

    @Slot()
    def _add_person(self) -> None:
        self._ask(SoughtDialog(self, self._session, self._case.number))

    @Slot()
    def _settle(self) -> None:
        contents = self._contents
        pairs = zip(contents.leads, contents.lead_faces, strict=True)
        disputed = [(lead, face) for lead, face in pairs if lead.state == "disputed"]
        self._ask(
            AdjudicationDialog(self, self._session, [face for _, face in contents.faces], disputed)
        )

    @Slot()
    def _add_image(self) -> None:
        if path := choose_file(self, "Add an image of the person sought"):
            sought = self._sought.key if self._people else None
            self._ask(ImageDialog(self, self._session, (path, self._case.number, sought)))

    @Slot()
    def _describe_image(self) -> None:
        self._ask(ImageDialog(self, self._session, self._image))

    @Slot()
    def _move_image(self) -> None:
        move, image = self._workspace.sought.move_image, self._image
        self._ask(
            MoveDialog(
                self,
                self._session,
                image.tile.short_name,
                self._case.number,
                partial(move, image.key),
            )
        )


def _about(sought: Sought) -> str:
    text = f"<h3>{html.escape(sought.label)}</h3>"
    if sought.description:
        text += f"<p>{html.escape(sought.description)}</p>"
    if known := sought.identification:
        who = html.escape(f"{known.name} ({known.person})" if known.name else known.person)
        how = html.escape(
            f"{sentence(known.evidence)} Recorded {local_time(known.time)} by {known.user}."
        )
        text += f"<p><b>Identified as {who}.</b><br>{how}</p>"
    return text
