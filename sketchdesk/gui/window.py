"""The window: a rail of pages over one workspace. A page is built when it is first wanted."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, cast

from PySide6.QtCore import QByteArray, QMargins, QSize, Qt, QTimer, Slot
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QKeySequence
from PySide6.QtWidgets import (
    QButtonGroup,
    QFrame,
    QMainWindow,
    QStackedWidget,
    QToolButton,
    QWidget,
)
from shiboken6 import isValid

from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.core.queries import Query
from sketchdesk.core.resources import resource
from sketchdesk.gui.common.choosers import PHOTO_MIME, dropped_photo
from sketchdesk.gui.common.widgets import Notice, column, label, row
from sketchdesk.gui.progress_strip import ProgressStrip
from sketchdesk.gui.session import Session
from sketchdesk.services.workspace import Workspace

# A page's name is also its package under gui/, whose module `page` holds this class.
PAGES = {
    "search": "SearchPage",
    "composite": "CompositePage",
    "gallery": "GalleryPage",
    "cases": "CasesPage",
    "evaluate": "EvaluatePage",
    "workspace": "WorkspacePage",
}
_USUAL_SIZE, _ROOM_FOR_FRAME = QSize(1440, 860), QMargins(8, 48, 8, 8)


class _SearchButton(QToolButton):
    """A card that is dropped on it joins the query."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAcceptDrops(True)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(PHOTO_MIME))

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self._session.photo_offered.emit(dropped_photo(event.mimeData()))


def _page_class(name: str) -> Callable[[Session], QWidget]:
    module = import_module(f"sketchdesk.gui.{name}.page")
    return cast(type[QWidget], getattr(module, PAGES[name]))


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.session = session = Session(workspace, self)
        self._pages: dict[str, QWidget] = {}
        self._put_away: list[QWidget] = []
        self._stack, self._buttons = QStackedWidget(), QButtonGroup(self)
        self.notice, self._totals = Notice(), label(role="muted")
        footer = row(label(DISCLAIMER, "muted"), None, self._totals)
        body = column(self.notice, self._stack, ProgressStrip(session.jobs), footer, spacing=6)
        body.setContentsMargins(12, 12, 12, 6)
        body.setStretch(1, 1)
        centre = QWidget()
        self._pages_rail = self._rail()
        centre.setLayout(row(self._pages_rail, body, spacing=0))
        self.setCentralWidget(centre)
        self.setWindowTitle(f"SketchDesk — {workspace.folder}")
        session.jobs.unhandled.connect(self.notice.fail)
        session.gallery_changed.connect(self._show_totals)
        session.page_wanted.connect(self.show_page)
        session.photo_offered.connect(self._add_photo)
        session.query_offered.connect(self._load_query)
        session.review_wanted.connect(self._review)
        session.person_wanted.connect(self._show_person)
        session.witness_present.connect(self._shield_witness)
        self._show_totals()
        self.show_page("search")
        saved = session.settings.value("geometry")
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            self._fit_screen()
        QTimer.singleShot(0, session, session.maintain)
        self._unread, self._idle = list(PAGES), QTimer(self, interval=300)
        self._idle.timeout.connect(self._read_a_page)
        self._idle.start()

    def page(self, name: str) -> Any:
        if name not in self._pages:
            self._pages[name] = _page_class(name)(self.session)
            self._stack.addWidget(self._pages[name])
        return self._pages[name]

    @Slot(str)
    def show_page(self, name: str) -> Any:
        if self._pages_rail.isEnabled():
            self._stack.setCurrentWidget(self.page(name))
            self._buttons.button(list(PAGES).index(name)).setChecked(True)
        return self.page(name)

    def closeEvent(self, event: QCloseEvent) -> None:
        if event.spontaneous() and (people := ", ".join(self.session.unsaved_details)):
            warning = f"Your changes to {people}, on the Gallery page, are not saved."
            if self.notice.text() != warning:
                self.notice.warn(warning, "Quit anyway", self.close)
                event.ignore()
                return
        self.session.settings.setValue("geometry", self.saveGeometry())
        self.hide()
        self.session.close()
        event.accept()

    def _fit_screen(self) -> None:
        """The title bar is not known until the window shows, so a small screen is simply filled."""
        room = self.screen().availableSize().shrunkBy(_ROOM_FOR_FRAME)
        self.resize(room.boundedTo(_USUAL_SIZE))
        if self.size() != _USUAL_SIZE:
            self.setWindowState(Qt.WindowState.WindowMaximized)

    def _rail(self) -> QFrame:
        layout = column(margin=6, spacing=4)
        for index, name in enumerate(PAGES):
            tab = _SearchButton(self.session) if name == "search" else QToolButton()
            tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
            tab.setText(name.capitalize())
            tab.setCheckable(True)
            tab.setIcon(QIcon(str(resource(f"icons/{name}.svg"))))
            tab.setIconSize(QSize(22, 22))
            tab.setMinimumWidth(self.fontMetrics().horizontalAdvance("Workspace") + 16)
            tab.setShortcut(QKeySequence(f"Ctrl+{index + 1}"))
            tab.setToolTip(f"Ctrl+{index + 1}")
            tab.setAccessibleName(f"{name.capitalize()} page")
            self._buttons.addButton(tab, index)
            if name == "workspace":
                layout.addStretch(1)
            layout.addWidget(tab)
        self._buttons.idClicked.connect(self._page_clicked)
        rail = QFrame()
        rail.setObjectName("rail")
        rail.setLayout(layout)
        return rail

    @Slot()
    def _read_a_page(self) -> None:
        """Importing is a third of the wait at a page's first showing, so idle moments do it."""
        if not self._unread:
            self._idle.stop()
        elif not self.session.jobs.running:
            _page_class(self._unread.pop(0))

    @Slot(bool)
    def _shield_witness(self, present: bool) -> None:
        """The operator may have opened other pages or windows while the faces were being made."""
        if present and self._pages_rail.isEnabled():
            self.show_page("composite")
            self.notice.clear()
            windows = (one for one in self.findChildren(QWidget) if one.isWindow())
            self._put_away = [one for one in windows if one.isVisible()]
        self._pages_rail.setDisabled(present)
        for window in filter(isValid, self._put_away):
            window.setVisible(not present)
        if not present:
            self._put_away = []

    @Slot(int)
    def _page_clicked(self, index: int) -> None:
        self.show_page(list(PAGES)[index])

    @Slot()
    def _show_totals(self) -> None:
        totals = self.session.totals
        self._totals.setText(f"People: {totals.people:,} · Photos: {totals.photos:,}")

    @Slot(int)
    def _add_photo(self, photo: int) -> None:
        self.show_page("search").add_photo(photo)

    @Slot(object, str, str)
    def _load_query(self, query: Query, case: str, sought: str) -> None:
        self.show_page("search").load_query(query, case, sought)

    @Slot(int, int)
    def _review(self, run: int, rank: int) -> None:
        self.show_page("cases").open_run(run, rank=rank)

    @Slot(str)
    def _show_person(self, person: str) -> None:
        self.show_page("gallery").show_person(person)
