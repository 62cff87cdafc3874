"""The receipts of past expungements, and releasing an id that one holds back."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from sketchdesk.core.gallery.receipts import Receipt
from sketchdesk.gui.common.dialog import Form
from sketchdesk.gui.common.saving import save_file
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
from sketchdesk.gui.common.wording import local_time
from sketchdesk.gui.session import Session

_ABOUT = "Keep receipts with your backups: they erase these people from an older backup too."
_RELEASE = (
    "Imports skip an expunged person's id or folder. After a new arrest, release it to admit new "
    "photos. Nothing that was erased comes back, and the release is logged."
)


class _ReleaseDialog(Form):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, session, "Release a held-back id", _RELEASE, "Release")
        self._id, self._reason = QLineEdit(), QLineEdit(placeholderText="Such as a new arrest")
        self.add("Id or folder", self._id)
        self.add("Reason", self._reason)

    def change(self) -> Callable[[], None]:
        release = self.session.workspace.expungement.release
        return partial(release, self._id.text().strip(), self._reason.text())


class ReceiptsTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._notice = session, Notice()
        self._receipts: list[Receipt] = []
        self._table = TextTable("Receipts", "Time", "By", "Photos", "Copies elsewhere", "Reason")
        self._words = named(QPlainTextEdit(readOnly=True), "Receipt")
        self._empty = EmptyState(
            "Nobody has been expunged",
            "When a court orders it, find the person in the gallery and expunge them there. "
            "The receipt then appears here.",
            button("Go to the gallery", self._go_to_gallery),
        )
        top = row(
            label(_ABOUT, "muted", wrap=True),
            button("Release an id…", self._ask_release),
            button("Save this receipt…", self._save_one),
            button("Save all…", self._save_all),
        )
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
                local_time(one.time),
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
        self._save(f"receipt {receipt.id}", [receipt])

    @Slot()
    def _save_all(self) -> None:
        self._save("expungement receipts", self._receipts[::-1])

    def _save(self, name: str, receipts: list[Receipt]) -> None:
        expungement = self._session.workspace.expungement
        save_file(
            self._session.jobs,
            self._notice,
            name,
            {".json": "Receipts"},
            lambda path, _: expungement.save_receipts(receipts, path),
        )

    @Slot()
    def _ask_release(self) -> None:
        self._notice.clear()
        dialog = _ReleaseDialog(self, self._session)
        dialog.accepted.connect(self._released)
        dialog.open()

    @Slot()
    def _released(self) -> None:
        self._notice.inform("Released: new photos can be imported. The erased ones stay held back.")
