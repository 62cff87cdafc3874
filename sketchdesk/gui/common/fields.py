"""Named input fields. None takes drops, so that a file dropped on one reaches the page."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Signal, Slot
from PySide6.QtWidgets import (
    QComboBox,
    QLineEdit,
    QMenu,
    QPushButton,
    QSizePolicy,
    QSpinBox,
)

from sketchdesk.gui.common.widgets import tip


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    field = QLineEdit(placeholderText=placeholder)
    field.setAccessibleName(name)
    field.setAcceptDrops(False)
    return field


def combo_box(name: str, characters: int = 8) -> QComboBox:
    """Its width does not depend on what it holds."""
    box = QComboBox(minimumContentsLength=characters)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setAccessibleName(name)
    return box


def text_field(name: str, example: str, changed: Callable[[], object]) -> QLineEdit:
    field = line_edit(name, example)
    field.setMaxLength(200)
    field.setMinimumWidth(44)
    field.editingFinished.connect(changed)
    return field


def name_box(name: str, names: Iterable[str] = ()) -> QComboBox:
    """A name is chosen, or a new one typed. Completing it would turn a new 24-1 into 24-17."""
    box = combo_box(name)
    box.setLineEdit(line_edit(""))
    box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
    box.setCompleter(None)  # type: ignore[arg-type]
    box.addItems(list(names))
    box.setCurrentIndex(-1)
    return box


def number_field(name: str, least: int, most: int, changed: Callable[[], object]) -> QSpinBox:
    field = QSpinBox(minimum=least, maximum=most)
    field.setKeyboardTracking(False)
    field.setAccessibleName(name)
    field.lineEdit().setAcceptDrops(False)
    field.valueChanged.connect(changed)
    return field


def choice(name: str, titles: Mapping[Any, str], changed: Callable[[], object]) -> QComboBox:
    """`changed` hears only of the user's choices."""
    box = QComboBox()
    box.setAccessibleName(name)
    for value, title in titles.items():
        box.addItem(title, value)
    box.activated.connect(changed)
    return box


def choose(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(max(box.findData(value), 0))


class SeveralOf(QPushButton):
    """A menu from which any number of names can be ticked."""

    changed = Signal()

    def __init__(self, name: str, names: Iterable[str], none: str = "Any") -> None:
        super().__init__()
        self._none = none
        self.setProperty("role", "choice")
        self.setAccessibleName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._menu = QMenu(self)
        self._menu.triggered.connect(self._ticked)
        self.setMenu(self._menu)
        self.offer(names)

    def chosen(self) -> tuple[str, ...]:
        return tuple(action.data() for action in self._menu.actions() if action.isChecked())

    def offer(self, names: Iterable[str]) -> None:
        self._names = list(names)
        self.tick(self.chosen())

    def tick(self, chosen: Sequence[str]) -> None:
        self._menu.clear()
        for name in dict.fromkeys((*self._names, *chosen)):
            action = self._menu.addAction(name.replace("&", "&&"))
            action.setData(name)
            action.setCheckable(True)
            action.setChecked(name in chosen)
        self.setEnabled(not self._menu.isEmpty())
        self._show_choice()

    def _show_choice(self) -> None:
        chosen = self.chosen()
        text = f"{chosen[0]} +{len(chosen) - 1}" if chosen[1:] else "".join(chosen)
        # Qt ignores the padding of a button whose menu arrow is styled.
        self.setText("\N{EN SPACE}" + (text.replace("&", "&&") or self._none))
        self.setToolTip(tip(" or ".join(chosen) or "Tick one or more"))

    @Slot()
    def _ticked(self) -> None:
        self._show_choice()
        self.changed.emit()
