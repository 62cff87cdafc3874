"""What a reviewer says of one candidate: a mark, the checklist and a comment."""

from collections.abc import Mapping
from dataclasses import replace
from typing import get_args

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QHeaderView,
    QPlainTextEdit,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from sketchdesk.core.reviews import COMPONENTS, Assessment, Likeness, Mark
from sketchdesk.gui.cases.review_session import ReviewSession
from sketchdesk.gui.common.card_grid import Index
from sketchdesk.gui.common.keys import ENTER
from sketchdesk.gui.common.widgets import button, column, loose_label, row
from sketchdesk.gui.theme import colour

_ANSWERS: tuple[Likeness, ...] = get_args(Likeness)
_INKS = ("accent", "danger", "muted")
_CHOSEN = Qt.ItemDataRole.UserRole
_PAUSE_MILLISECONDS = 3000


class _Dots(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        chosen = index.data(_CHOSEN)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(colour(_INKS[index.column()] if chosen else "disabled"))
        painter.setBrush(colour(_INKS[index.column()] if chosen else "panel"))
        painter.drawEllipse(option.rect.toRectF().center(), 5.5, 5.5)
        painter.restore()


class _Checklist(QTableWidget):
    """One tab stop, where radio buttons would make fifteen and could not be cleared."""

    picked = Signal(str, str)

    def __init__(self) -> None:
        super().__init__(len(COMPONENTS), len(_ANSWERS))
        self.setAccessibleName("Checklist")
        self.setItemDelegate(_Dots(self))
        self.setHorizontalHeaderLabels([answer.capitalize() for answer in _ANSWERS])
        self.setVerticalHeaderLabels([part.capitalize() for part in COMPONENTS])
        self.setStyleSheet(
            "QTableView { border: none; }"
            "QHeaderView::section { border: none; padding: 0 2px; }"
            "QTableCornerButton::section { background: transparent; border: none; }"
        )
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setMinimumSectionSize(self.fontMetrics().height() + 2)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.horizontalHeader().setSectionResizeMode(2, QHeaderView.ResizeMode.ResizeToContents)
        self.cellClicked.connect(self._pick)

    def show_answers(self, answers: Mapping[str, Likeness]) -> None:
        for line, part in enumerate(COMPONENTS):
            for place, answer in enumerate(_ANSWERS):
                if (item := self.item(line, place)) is None:
                    self.setItem(line, place, item := QTableWidgetItem())
                chosen = answers.get(part) == answer
                item.setData(_CHOSEN, chosen)
                spoken = f"{part} {answer}, {'chosen' if chosen else 'not chosen'}"
                item.setData(Qt.ItemDataRole.AccessibleTextRole, spoken)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Space, *ENTER) and self.currentRow() >= 0:
            self._pick(self.currentRow(), self.currentColumn())
        else:
            super().keyPressEvent(event)

    @Slot(int, int)
    def _pick(self, line: int, place: int) -> None:
        self.picked.emit(COMPONENTS[line], _ANSWERS[place])


class _Comment(QPlainTextEdit):
    left = Signal()
    finished = Signal()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self.left.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shifted = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
        if event.key() in (Qt.Key.Key_Escape, *ENTER) and not shifted:
            self.finished.emit()
        else:
            super().keyPressEvent(event)


class AssessmentPanel(QWidget):
    changed = Signal(int, object)
    """A rank and its new Assessment."""
    undo_wanted = Signal()
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._rank: int | None = None
        """None while there is nobody who can be assessed."""
        self._view = Assessment()
        self._title, self._facts = loose_label(role="heading"), loose_label(role="muted", wrap=True)
        self._flag, self._exclude = button("Flag", self.flag), button("Exclude", self.exclude)
        self._undo = button("Undo", self.undo_wanted.emit)
        for tool, key in ((self._flag, "P"), (self._exclude, "X"), (self._undo, "Ctrl+Z")):
            tool.setCheckable(tool is not self._undo)
            tool.setFocusPolicy(Qt.FocusPolicy.TabFocus)
            tool.setToolTip(key)
        self._checklist = _Checklist()
        self._comment = _Comment(tabChangesFocus=True, placeholderText="Comment (C)")
        self._comment.setAccessibleName("Comment")
        self._comment.setMinimumHeight(2 * self.fontMetrics().height() + 20)
        self._comment.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MILLISECONDS)
        layout = column(
            column(self._title, self._facts, spacing=0),
            row(self._flag, self._exclude, self._undo, spacing=4),
            self._checklist,
            self._comment,
        )
        layout.setStretch(2, 5)
        layout.setStretch(3, 1)
        self.setLayout(layout)
        self._checklist.picked.connect(self._answer)
        self._comment.textChanged.connect(self._pause.start)
        self._comment.left.connect(self.commit)
        self._comment.finished.connect(self.finished)
        self._pause.timeout.connect(self.commit)

    def show_candidate(self, sitting: ReviewSession, rank: int) -> None:
        """Call `commit` first, or a comment that is being typed is dropped."""
        if rank != self._rank:
            self._comment.clear()  # and with it, the last candidate's undo
        self._rank = rank if sitting.can_assess(rank) else None
        self._title.setText(sitting.title(rank))
        self._facts.setText(sitting.facts(rank))
        self._undo.setEnabled(sitting.can_undo)
        if self._comment.toPlainText().strip() != (comment := sitting.assessment(rank).comment):
            self._comment.setPlainText(comment)
        self._show(sitting.assessment(rank))

    def clear(self) -> None:
        self._rank = None
        for text in (self._title, self._facts, self._comment):
            text.clear()
        self._undo.setEnabled(False)
        self._show(Assessment())

    @Slot()
    def commit(self) -> None:
        self._change(self._view)

    @Slot()
    def flag(self) -> None:
        self._toggle("flagged")

    @Slot()
    def exclude(self) -> None:
        self._toggle("excluded")

    @Slot()
    def begin_comment(self) -> None:
        self._comment.setFocus()
        self._comment.moveCursor(self._comment.textCursor().MoveOperation.End)

    def hideEvent(self, event: QHideEvent) -> None:
        """The window hides before it closes its jobs, so this also saves on quitting."""
        self.commit()

    def _toggle(self, mark: Mark) -> None:
        self._change(replace(self._view, mark=None if self._view.mark == mark else mark))

    @Slot(str, str)
    def _answer(self, part: str, answer: Likeness) -> None:
        answers = {**self._view.checklist, part: answer}
        if answers == self._view.checklist:
            del answers[part]
        self._change(replace(self._view, checklist=answers))

    def _change(self, view: Assessment) -> None:
        if (typed := self._comment.toPlainText().strip()) != view.comment.strip():
            view = replace(view, comment=typed)
        if self._rank is not None and view != self._view:
            self._show(view)
            self._undo.setEnabled(True)
            self.changed.emit(self._rank, view)

    def _show(self, view: Assessment) -> None:
        self._view, editable = view, self._rank is not None
        self._flag.setChecked(view.mark == "flagged")
        self._exclude.setChecked(view.mark == "excluded")
        self._flag.setText("Flagged" if self._flag.isChecked() else "Flag")
        self._exclude.setText("Excluded" if self._exclude.isChecked() else "Exclude")
        self._checklist.show_answers(view.checklist)
        self._flag.setEnabled(editable)
        self._exclude.setEnabled(editable)
        self._comment.setReadOnly(not editable)
