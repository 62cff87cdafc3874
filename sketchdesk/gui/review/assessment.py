"""What a reviewer says of one candidate: a mark, the checklist and a comment."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import get_args

from PySide6.QtCore import Qt, QTimer, Signal, Slot
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter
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

from sketchdesk.core.cases.reviews import COMPONENTS, Assessment, Likeness
from sketchdesk.gui.common.card_grid import Index
from sketchdesk.gui.common.keys import ENTER
from sketchdesk.gui.common.widgets import button, column, row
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
    """A candidate's photo and their new Assessment."""
    mark_wanted = Signal(object)
    undo_wanted = Signal()
    finished = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._photo, self._view, self._editable = 0, Assessment(), False
        self._flag = button("Flag", partial(self.mark_wanted.emit, "flagged"))
        self._exclude = button("Exclude", partial(self.mark_wanted.emit, "excluded"))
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
            row(self._flag, self._exclude, self._undo, spacing=4), self._checklist, self._comment
        )
        layout.setStretch(1, 4)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self._checklist.picked.connect(self._answer)
        self._comment.textChanged.connect(self._pause.start)
        self._comment.left.connect(self.commit)
        self._comment.finished.connect(self.finished)
        self._pause.timeout.connect(self.commit)

    def show_view(self, photo: int, view: Assessment, *, editable: bool, can_undo: bool) -> None:
        """Call `commit` first, or a comment that is being typed is dropped."""
        if photo != self._photo or self._comment.toPlainText().strip() != view.comment.strip():
            self._comment.setPlainText(view.comment)  # which also ends the last candidate's undo
        self._photo, self._view, self._editable = photo, view, editable
        for tool, mark, verb in (
            (self._flag, "flagged", "Flag"),
            (self._exclude, "excluded", "Exclude"),
        ):
            tool.setChecked(view.mark == mark)
            tool.setText(mark.capitalize() if view.mark == mark else verb)
            tool.setEnabled(editable)
        self._undo.setEnabled(can_undo)
        self._checklist.show_answers(view.checklist)
        self._comment.setReadOnly(not editable)

    @Slot()
    def commit(self) -> None:
        self._change(self._view)

    @Slot()
    def begin_comment(self) -> None:
        self._comment.setFocus()
        self._comment.moveCursor(self._comment.textCursor().MoveOperation.End)

    @Slot(str, str)
    def _answer(self, part: str, answer: Likeness) -> None:
        answers = {**self._view.checklist, part: answer}
        if answers == self._view.checklist:
            del answers[part]
        self._change(replace(self._view, checklist=answers))

    def _change(self, view: Assessment) -> None:
        if (typed := self._comment.toPlainText().strip()) != view.comment.strip():
            view = replace(view, comment=typed)
        if self._editable and view != self._view:
            self._view = view
            self.changed.emit(self._photo, view)
