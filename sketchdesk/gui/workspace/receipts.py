"""The receipts of past expungements."""

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QPlainTextEdit, QWidget

from sketchdesk.core.files import printable
from sketchdesk.gui.common.choosers import choose_destination
from sketchdesk.gui.common.task import run_task
from sketchdesk.gui.common.text_table import TextTable
from sketchdesk.gui.common.widgets import (
    EmptyState,
    Notice,
    button,
    column,
    label,
    named,
    panel,
    row,
)
from sketchdesk.gui.session import Session
from sketchdesk.services.expungement import Receipt

_ABOUT = "Keep receipts with your backups: they erase these people from an older backup too."


class ReceiptsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._receipts: list[Receipt] = []
        self._table = TextTable("Receipts", "Time", "By", "Photos", "Copies elsewhere", "Reason")
        self._words = named(QPlainTextEdit(readOnly=True), "Receipt")
        self._one = button("Save this receipt…", self._save_one)
        self._all = button("Save all…", self._save_all)
        self._empty = EmptyState(
            "Nobody has been expunged",
            "When a court orders it, find the person in the gallery and expunge them there. "
            "The receipt then appears here.",
            button("Go to the gallery", self._go_to_gallery),
        )
        top = row(label(_ABOUT, "muted", wrap=True), self._one, self._all)
        top.setStretch(0, 1)
        listing = column(top)
        listing.addWidget(self._table, 3)
        listing.addWidget(self._words, 2)
        self._listing = panel(listing)
        layout = column(self._notice)
        layout.addWidget(self._empty, 1)
        layout.addWidget(self._listing, 1)
        self.setLayout(layout)
        self._listing.hide()
        self._table.row_changed.connect(self._describe)
        session.expunged.connect(self._read)
        self._read()

    @Slot()
    def _read(self) -> None:
        expungement = self._session.workspace.expungement
        self._session.jobs.start(self, lambda _: expungement.receipts(), self._list, key="read")

    def _list(self, receipts: list[Receipt]) -> None:
        self._receipts = receipts[::-1]
        self._empty.setVisible(not receipts)
        self._listing.setVisible(bool(receipts))
        rows = [
            (
                f"{one.time.astimezone():%Y-%m-%d %H:%M}",
                one.user,
                str(one.photos),
                str(len(one.copies)),
                one.reason,
            )
            for one in self._receipts
        ]
        self._table.set_rows(rows, current=0)

    @Slot()
    def _describe(self) -> None:
        if (current := self._table.current()) is not None:
            self._words.setPlainText("\n".join(self._receipts[current].in_words()))

    @Slot()
    def _go_to_gallery(self) -> None:
        self._session.page_wanted.emit("gallery")

    @Slot()
    def _save_one(self) -> None:
        receipt = self._receipts[self._table.current() or 0]
        self._save(self._one, f"Receipt {receipt.id}", [receipt])

    @Slot()
    def _save_all(self) -> None:
        self._save(self._all, "Expungement receipts", self._receipts[::-1])

    def _save(self, control: QWidget, name: str, receipts: list[Receipt]) -> None:
        if path := choose_destination(self, "Save to", name, {".json": "Receipts"}):
            expungement, notice = self._session.workspace.expungement, self._notice
            run_task(
                self._session.jobs,
                control,
                notice,
                "Saving receipts",
                lambda _: expungement.save_receipts(receipts, path),
                lambda _: notice.inform(f"Saved {printable(path)}."),
            )
