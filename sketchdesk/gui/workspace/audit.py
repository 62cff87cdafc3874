"""The audit log, the newest entry first, read a page at a time as it is scrolled."""

from PySide6.QtCore import Qt, QTimer, Slot
from PySide6.QtGui import QKeySequence, QShortcut, QShowEvent
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sketchdesk.core.cases.case import AuditEntry
from sketchdesk.gui.common.saving import save_file
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import Notice, button, column, label, named, panel, row
from sketchdesk.gui.session import Session

PAGE = 200
_ERASED = "(erased by an expungement)"
_TYPING_MILLISECONDS = 200
_LONGEST_CELL = 300


def _text(entry: AuditEntry) -> str:
    return _ERASED if entry.text is None else entry.text


def _cells(entry: AuditEntry) -> tuple[str, ...]:
    time = entry.time[:19].replace("T", " ")
    return str(entry.number), time, entry.user, entry.action, _text(entry)[:_LONGEST_CELL]


class AuditTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._entries: list[AuditEntry] = []
        self._may_page = False
        self._find = named(QLineEdit(clearButtonEnabled=True), "Find in the log")
        self._find.setPlaceholderText("Find a date, user, action, case or person (Ctrl+F)")
        self._count, export = label(role="muted"), button("Export all as CSV…", self._save)
        self._table = TextTable("Audit entries", "Entry", "Time (UTC)", "User", "Action", "Details")
        self._table.setTextElideMode(Qt.TextElideMode.ElideRight)
        self._entry = named(QPlainTextEdit(readOnly=True), "Whole entry")
        layout = column(row(self._find, self._count, None, export), self._notice)
        self._find.setMinimumWidth(400)
        layout.addWidget(self._table, 1)
        layout.addWidget(self._entry)
        self._entry.setFixedHeight(6 * self.fontMetrics().height())
        self.setLayout(column(panel(layout)))
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._pause.timeout.connect(self._read)
        self._find.textChanged.connect(self._typed)
        self._find.returnPressed.connect(self._read)
        self._table.row_changed.connect(self._describe)
        self._table.verticalScrollBar().valueChanged.connect(self._scrolled)
        QShortcut(QKeySequence.StandardKey.Find, self).activated.connect(self._find.setFocus)
        session.expunged.connect(self._forget)

    def showEvent(self, event: QShowEvent) -> None:
        self._read()

    @Slot()
    def _typed(self) -> None:
        self._may_page = False
        self._pause.start()

    @Slot()
    def _forget(self) -> None:
        self._find.clear()
        self._list([])
        self._read()

    @Slot()
    def _read(self) -> None:
        self._pause.stop()
        self._fetch(None)

    @Slot(int)
    def _scrolled(self, position: int) -> None:
        if self._may_page and position > self._table.verticalScrollBar().maximum() - PAGE // 4:
            self._fetch(self._entries[-1].number)

    def _fetch(self, before: int | None) -> None:
        workspace, text = self._session.workspace, self._find.text().strip()
        self._may_page = False
        self._session.jobs.start(
            self,
            lambda _: workspace.audit(text, before=before, limit=PAGE),
            self._extend if before else self._list,
            failed=self._notice.fail,
            key="read",
        )

    def _list(self, entries: list[AuditEntry]) -> None:
        self._entries, self._may_page = entries, False
        self._table.set_rows(list(map(_cells, entries)), current=0)
        self._table.setColumnWidth(3, self.fontMetrics().horizontalAdvance("n" * 20))
        self._table.scrollToTop()
        self._took(entries)

    def _extend(self, entries: list[AuditEntry]) -> None:
        self._entries += entries
        self._table.add_rows(list(map(_cells, entries)))
        self._took(entries)

    def _took(self, page: list[AuditEntry]) -> None:
        self._may_page, count = len(page) == PAGE, len(self._entries)
        if self._may_page:
            self._count.setText(f"The newest {count:,}; scroll for more")
        elif count or not self._find.text():
            self._count.setText(f"Entries: {count:,}")
        else:
            self._count.setText("No entry has that text. Try fewer words.")

    @Slot()
    def _describe(self) -> None:
        current = self._table.current()
        entry = None if current is None else self._entries[current]
        self._entry.setPlainText(f"{_text(entry)}\n\nChain hash: {entry.chain}" if entry else "")

    @Slot()
    def _save(self) -> None:
        exports = self._session.workspace.exports
        save_file(
            self._session.jobs,
            self._notice,
            "audit log",
            {".csv": "CSV"},
            lambda path, _: exports.audit_log(path),
            ended=self._read,
        )
