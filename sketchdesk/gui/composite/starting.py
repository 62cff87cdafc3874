"""Start a composite, or go back to an earlier one."""

from collections.abc import Callable

from PySide6.QtCore import Slot
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QStackedWidget, QWidget

from sketchdesk.core.cases.case import DEFAULT_CASE, Case, Sought
from sketchdesk.core.composites import CompositeSummary
from sketchdesk.core.errors import InputError
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.core.progress import Progress
from sketchdesk.gui.common.fields import line_edit, name_box
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import EmptyState, Notice, button, column, label, panel, row
from sketchdesk.gui.composite.replay import ReplayDialog
from sketchdesk.gui.composite.state import CompositeState
from sketchdesk.gui.search.filter_form import FilterForm
from sketchdesk.services.composites.composite import Composite

_ABOUT = (
    "The witness picks the most alike of 18 faces, and each new screen moves towards their picks. "
    "Every face is a blend of many people in your gallery. None is a real person's."
)
_CAUTION = (
    "Making a composite can change a witness's memory, and so affect a later identification. "
    "Work with one witness at a time, before they have seen any photo."
)


class StartView(QWidget):
    def __init__(self, state: CompositeState, notice: Notice) -> None:
        super().__init__()
        self._state, self._session, self._notice = state, state.session, notice
        self._known: list[CompositeSummary] = []
        self._case, self._sought = name_box("Case"), name_box("Person sought")
        self._witness, self._filters = (
            line_edit("Witness", "name or reference"),
            FilterForm(self._session),
        )
        form = QFormLayout()
        for field in (self._case, self._sought, self._witness):
            form.addRow(field.accessibleName(), field)
        caution = Notice(closable=False)
        caution.warn(_CAUTION)
        new = column(
            label("New composite", "title"), label(_ABOUT, "muted", wrap=True), form,
            label("What the witness knows", "heading"), self._filters, None, caution,
            row(None, button("Start", self._start, "primary")),
        )  # fmt: skip
        self.table = TextTable(
            "Composites", "No.", "State", "Case", "Person sought", "Witness", "Started"
        )
        self.table.setSelectionMode(self.table.SelectionMode.ExtendedSelection)
        self._list = QStackedWidget()
        self._list.addWidget(
            EmptyState("No composites yet", "Each one is saved as you work, and is listed here.")
        )
        self._list.addWidget(self.table)
        self._for_one = button("Open", self._open), button("Replay", self._replay)
        self._for_several = button("Morph into one", self._morph)
        self._for_several.setToolTip("Hold Ctrl and click several witnesses' finished composites")
        old = column(
            label("Earlier composites", "title"),
            self._list,
            row(*self._for_one, None, self._for_several),
        )
        self.setLayout(both := row(panel(new), panel(old)))
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        self.table.activated.connect(self._open)
        self.table.selectionModel().selectionChanged.connect(self._offer_actions)
        self._case.currentTextChanged.connect(self._read_sought)
        self._session.case_chosen.connect(self._case.setEditText)
        self._session.expunged.connect(self._read)
        self._offer_actions()

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    @Slot()
    def _read(self) -> None:
        workspace, start = self._session.workspace, self._session.jobs.start
        start(self, lambda _: workspace.composites.all(), self._show_composites, key="list")
        start(self, lambda _: workspace.cases.all(), self._offer_cases, key="cases")

    def _show_composites(self, known: list[CompositeSummary]) -> None:
        self._known = known
        rows = [
            (str(one.key), "Frozen" if one.finished else "Unfinished", one.case, one.sought,
             one.witness, f"{one.started.astimezone():%Y-%m-%d %H:%M}")
            for one in known
        ]  # fmt: skip
        self.table.set_rows(rows, current=0)
        self._list.setCurrentIndex(bool(known))

    def _offer_cases(self, cases: list[Case]) -> None:
        typed = self._case.currentText() or DEFAULT_CASE
        self._case.clear()
        self._case.addItems([case.number for case in cases if not case.closed])
        self._case.setEditText(typed)

    @Slot(str)
    def _read_sought(self, case: str) -> None:
        workspace = self._session.workspace
        self._session.jobs.start(
            self, lambda _: workspace.sought.of_case(case) if workspace.cases.find(case) else [],
            self._offer_sought, key="sought",
        )  # fmt: skip

    def _offer_sought(self, sought: list[Sought]) -> None:
        typed = (
            ""
            if self._sought.findText(self._sought.currentText()) >= 0
            else self._sought.currentText()
        )
        self._sought.clear()
        self._sought.addItems([one.label for one in sought if one.case != DEFAULT_CASE])
        self._sought.setEditText(typed or self._sought.itemText(0))

    def _selected(self) -> list[int]:
        return [self._known[at.row()].key for at in self.table.selectionModel().selectedRows()]

    @Slot()
    def _offer_actions(self) -> None:
        for action in self._for_one:
            action.setEnabled(len(self._selected()) == 1)
        self._for_several.setEnabled(len(self._selected()) > 1)

    @Slot()
    def _start(self) -> None:
        try:
            filters = self._filters.filters()
        except InputError as error:
            self._notice.fail(str(error))
            return
        case, sought, witness = (
            self._case.currentText(),
            self._sought.currentText(),
            self._witness.text(),
        )
        compose = self._session.workspace.compose
        self._run(
            lambda progress: compose(
                filters=filters, case=case, sought=sought, witness=witness, progress=progress
            )
        )

    @Slot()
    def _open(self) -> None:
        if keys := self._selected():
            self._run(lambda progress: self._session.workspace.composites.open(keys[0], progress))

    @Slot()
    def _morph(self) -> None:
        keys = self._selected()
        self._run(lambda _: self._session.workspace.composites.morph(keys))

    @Slot()
    def _replay(self) -> None:
        ReplayDialog(self, self._session, self._selected()[0]).open()

    def _run(self, work: Callable[[Progress], Composite]) -> None:
        run_task(self._session.jobs, self, self._notice, "Making faces", work, self._opened)

    def _opened(self, composite: Composite) -> None:
        # The next witness must not start from this one's description.
        self._witness.clear()
        self._filters.show_filters(Filters())
        self._state.open(composite)
        self._session.cases_changed.emit()
        if composite.remark:
            self._notice.warn(composite.remark)
