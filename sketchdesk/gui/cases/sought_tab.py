"""One person sought: their images, their leads and verdicts, and what can be done next."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from PySide6.QtCore import Signal, Slot
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QImage
from PySide6.QtWidgets import (
    QStackedWidget,
)

from sketchdesk.core.cases.case import NEW_SOUGHT, Case, Sought
from sketchdesk.core.cases.reviews import Lead
from sketchdesk.gui.cases.adjudication import AdjudicationDialog
from sketchdesk.gui.cases.dialogs import (
    SoughtDialog,
)
from sketchdesk.gui.cases.image_panel import SCALE, ImagePanel
from sketchdesk.gui.cases.parts import padded
from sketchdesk.gui.cases.sought_menu import SoughtMenu
from sketchdesk.gui.cases.verdicts import verdicts_html
from sketchdesk.gui.common.choosers import accept_files
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.fields import combo_box
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    panel,
    row,
    set_role,
)
from sketchdesk.gui.exporting import open_export
from sketchdesk.gui.review.fact_sheet import FactSheet
from sketchdesk.gui.session import Session
from sketchdesk.services.casework.sought import SoughtFace


@dataclass(frozen=True)
class _Contents:
    faces: Sequence[tuple[SoughtFace, QImage]] = ()
    searched: bool = False
    leads: Sequence[Lead] = ()
    lead_faces: Mapping[int, QImage] = field(default_factory=dict)
    text: str = ""
    judged: bool = False


class SoughtTab(QStackedWidget):
    shortlist_wanted = Signal(int, bool)

    def __init__(self, session: Session, notice: Notice) -> None:
        super().__init__()
        self._session, self._notice, self._workspace = session, notice, session.workspace
        self._case, self._contents = Case(""), _Contents()
        self._people: Sequence[Sought] = ()
        self._choice, self._text = combo_box("Person sought", 22), FactSheet("Leads and verdicts")
        self._images, self._more = ImagePanel(session, notice), SoughtMenu(session, notice)
        self._review = button("Open shortlist", self._open_shortlist, "primary")
        self._blind = button("Blind review", self._open_blind)
        self._blind.setToolTip(
            "Hand the computer to a second reviewer, who sees no names, ranks, notes or marks"
        )
        self._search = button("Search", self._open_in_search)
        self._adjudicate = button("Adjudicate…", self._settle)
        self._lead_sheet = button("Lead sheet…", self._hand_over)
        tools = row(
            self._choice,
            self._review,
            self._blind,
            self._search,
            self._adjudicate,
            self._lead_sheet,
            self._more,
            None,
            button("Add a person sought…", self._add_person),
        )
        body = row(self._images, panel(column(self._text)))
        body.setStretch(1, 1)
        hint = "Drop a sketch or a photo of the unknown person here, or search under this case."
        starts = (
            button("Add image…", self._images.choose_file, "primary"),
            button("Go to Search", self._go_to_search),
        )
        self.addWidget(padded(column(EmptyState("Whom does this case seek?", hint, *starts))))
        self.addWidget(padded(column(tools, body)))
        self.setFocusProxy(self._review)
        self._choice.activated.connect(self._choose)
        self._images.changed.connect(self._changed)
        self._more.changed.connect(self._changed)
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := accept_files(event):
            self._images.add_files(paths)

    def show_people(self, case: Case, people: Sequence[Sought], wanted: int) -> None:
        keys, before = [one.key for one in people], self._sought.key if self._people else 0
        self._case, self._people, wanted = case, people, wanted or before
        self._choice.clear()
        self._choice.addItems([one.label for one in people])
        self._choice.setCurrentIndex(keys.index(wanted) if wanted in keys else 0)
        self.setCurrentIndex(bool(people))
        self._images.file_under(case.number, (), NEW_SOUGHT)
        if people and self._sought.key == before:
            self._read()
        elif people:
            self._choose()

    def forget(self) -> None:
        self._session.jobs.drop(self, "read")
        self.show_people(Case(""), (), 0)
        self._images.show_faces(())
        self._text.clear()

    @property
    def _sought(self) -> Sought:
        return self._people[self._choice.currentIndex()]

    @Slot()
    def _choose(self) -> None:
        self._show(_Contents())
        self._read()

    def _read(self) -> None:
        workspace, sought, key = self._workspace, self._sought, self._sought.key
        self._images.file_under(self._case.number, self._people, key)

        def read(_: object) -> _Contents:
            faces, leads = workspace.sought.faces(key, SCALE), workspace.reviews.leads(key)
            return _Contents(
                [(face, to_image(face.pixels)) for face in faces],
                bool(workspace.sought.runs(key)),
                leads,
                {
                    one.photo: to_image(workspace.gallery.portrait(one.photo, SCALE))
                    for one in leads
                },
                verdicts_html(workspace.reviews, sought, leads),
                bool(workspace.reviews.verdicts(key)),
            )

        self._session.jobs.start(self, read, self._show, failed=self._notice.fail, key="read")

    def _show(self, contents: _Contents) -> None:
        self._contents, has_images, searched = contents, bool(contents.faces), contents.searched
        self._images.show_faces(contents.faces)
        self._more.offer(self._sought, self._people, has_images=has_images, searched=searched)
        for tool in (self._review, self._blind):
            tool.setEnabled(searched or not contents.text)
        self._search.setEnabled(has_images)
        set_role(self._search, "primary" if has_images and not searched else "")
        self._adjudicate.setVisible(any(lead.state == "disputed" for lead in contents.leads))
        self._lead_sheet.setVisible(any(lead.stands for lead in contents.leads))
        step = "Choose Search." if has_images else "Add an image, then choose Search."
        step = "Open the shortlist to review the candidates." if searched else step
        rest = f"<p>No verdict yet. {step}</p>" if contents.text and not contents.judged else ""
        self._text.show_html(contents.text + rest, contents.lead_faces)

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
        self._more.with_query(
            lambda query: self._session.query_offered.emit(query, sought.case, sought.label)
        )

    @Slot()
    def _hand_over(self) -> None:
        case, sought = self._sought.case, self._sought.label
        open_export(self._session, self._notice, case=case, sought=sought, kind="lead")

    @Slot()
    def _add_person(self) -> None:
        self._ask(SoughtDialog(self, self._session, self._case.number))

    @Slot()
    def _settle(self) -> None:
        contents = self._contents
        leads = (lead for lead in contents.leads if lead.state == "disputed")
        disputed = [(lead, contents.lead_faces[lead.photo]) for lead in leads]
        self._ask(
            AdjudicationDialog(self, self._session, [face for _, face in contents.faces], disputed)
        )
