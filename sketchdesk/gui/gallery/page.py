"""The Gallery page: its tabs, what is dropped on it, and undo."""

from PySide6.QtCore import Slot
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from sketchdesk.gui.common.choosers import accept_files
from sketchdesk.gui.common.tabs import LazyTabs
from sketchdesk.gui.common.widgets import Notice, button, column, row, tip
from sketchdesk.gui.evaluate.offer import NetworkOffer
from sketchdesk.gui.gallery.duplicates_tab import DuplicatesTab
from sketchdesk.gui.gallery.expunging import ExpungeDialog
from sketchdesk.gui.gallery.history import History
from sketchdesk.gui.gallery.importer import Importer
from sketchdesk.gui.gallery.imports_tab import ImportsTab
from sketchdesk.gui.gallery.people_tab import PeopleTab
from sketchdesk.gui.gallery.set_aside import AttentionTab, RemovedTab
from sketchdesk.gui.session import Session

_PEOPLE, _ATTENTION, _IMPORTS = 0, 1, 3


class GalleryPage(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self.notice = session, Notice()
        self._offer, self._was_empty = NetworkOffer(session), not session.totals.people
        self._history = history = History(session, self.notice, self)
        self._importer = importer = Importer(self, session, self.notice)
        self._people = PeopleTab(session, history, importer.choose)
        self._tabs = LazyTabs(
            "Parts of the gallery",
            session,
            {
                "People": lambda _: self._people,
                "Needs attention": lambda _: AttentionTab(session, history),
                "Removed": lambda _: RemovedTab(session, history),
                "Imports": lambda _: ImportsTab(session, importer, self.notice),
                "Duplicates": lambda _: DuplicatesTab(session, history),
            },
        )
        self._undo = button("Undo", history.undo)
        self._undo.setAccessibleName("Undo the last edit")
        expunge = button("Expunge by id…", self._expunge)
        corner = QWidget()
        corner.setLayout(row(self._undo, expunge, button("Import…", importer.choose, "primary")))
        self._tabs.setCornerWidget(corner)
        # The notice comes last, so that the cards do not move under the pointer when it appears.
        self.setLayout(layout := column(self._tabs, self.notice, self._offer))
        layout.setStretch(0, 1)
        self.setAcceptDrops(True)
        # These work while the page shows, also when nothing on it has the focus.
        QShortcut(QKeySequence.StandardKey.Open, self).activated.connect(importer.choose)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._find)
        history.changed.connect(self._offer_undo)
        importer.report_wanted.connect(self._show_report)
        session.gallery_changed.connect(self._count)
        self._offer_undo()
        self._count()

    def show_person(self, person: str) -> None:
        self._tabs.setCurrentIndex(_PEOPLE)
        self._people.show_person(person)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        accept_files(event)

    def dropEvent(self, event: QDropEvent) -> None:
        if paths := accept_files(event):
            self._importer.take(paths)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Not a shortcut, so that a text field or the face editor keeps its own undo."""
        if event.matches(QKeySequence.StandardKey.Undo):
            self._history.undo()
        else:
            super().keyPressEvent(event)

    @Slot()
    def _find(self) -> None:
        self._tabs.setCurrentIndex(_PEOPLE)
        self._people.start_finding()

    @Slot()
    def _count(self) -> None:
        self._offer.offer(self._was_empty and self._session.totals.people > 0)
        waiting = self._session.totals.attention
        self._tabs.setTabText(
            _ATTENTION, "Needs attention" + (f" ({waiting:,})" if waiting else "")
        )

    @Slot()
    def _offer_undo(self) -> None:
        latest = self._history.latest
        self._undo.setEnabled(latest is not None)
        self._undo.setToolTip(tip(f"Undo: {latest} (Ctrl+Z)") if latest else "")

    @Slot()
    def _show_report(self) -> None:
        self._tabs.setCurrentIndex(_IMPORTS)

    @Slot()
    def _expunge(self) -> None:
        ExpungeDialog(self, self._session, self._history).open()
