"""Above the faces: which view, which candidates, and what stands under each face."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from enum import IntEnum

from PySide6.QtCore import QStringListModel, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QCompleter, QTabBar, QWidget

from sketchdesk.gui.common.fields import combo_box, line_edit
from sketchdesk.gui.common.widgets import button, label, named, row
from sketchdesk.gui.review.state import Listed, Loaded

_MOST_OFFERED = 12
"""A column with more values than this, such as a date, is typed rather than picked."""


class Pane(IntEnum):
    SHEET = 0
    FINALISTS = 1
    COMPARE = 2


class ViewBar(QWidget):
    sifted = Signal()
    done = Signal()
    """The keys belong to the faces again."""

    def __init__(self, exclude_rest: Callable[[], object], more: Callable[[], object]) -> None:
        super().__init__()
        self.tabs = named(
            QTabBar(expanding=False, drawBase=False, usesScrollButtons=False), "Views"
        )
        for title in ("Contact sheet", "Finalists", "Compare"):
            self.tabs.addTab(title)
        self.hide_excluded, self.flagged_only = (
            QCheckBox("Hide excluded"),
            QCheckBox("Flagged only"),
        )
        self.filter, self._offers = (
            line_edit("Filter", "Filter by name or detail"),
            QStringListModel(self),
        )
        self.filter.setToolTip("Type a name or an alias, or a column and its value: “custody: yes”")
        self.filter.setClearButtonEnabled(True)
        self.filter.setMinimumWidth(
            self.fontMetrics().horizontalAdvance(self.filter.placeholderText()) + 44
        )
        self.filter.setCompleter(completer := QCompleter(self._offers, self))
        completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        self._show, self.caption = label("Show", "muted"), combo_box("Show under each face", 8)
        self.more, self._rest = button("More", more), button("Exclude the rest", exclude_rest)
        self._rest.setToolTip("Exclude every unmarked face on this screen, and go to the next (R)")
        boxes = self.hide_excluded, self.flagged_only
        self.setLayout(
            row(
                self.tabs,
                None,
                self.filter,
                self._show,
                self.caption,
                *boxes,
                self._rest,
                self.more,
            )
        )
        self.filter.textChanged.connect(self.sifted)
        self.filter.returnPressed.connect(self.done)
        for box, key in zip(boxes, "HF", strict=True):
            box.setToolTip(key)
            box.toggled.connect(self.sifted)
            box.clicked.connect(self.done)

    @property
    def tab(self) -> Pane:
        return Pane(self.tabs.currentIndex())

    def take(self, loaded: Loaded) -> None:
        columns, chosen = _columns(loaded.candidates), self.caption.currentText()
        self.caption.clear()
        self.caption.addItems(["Name", *columns])
        self.caption.setCurrentText(chosen)
        few = {name: values for name, values in columns.items() if len(values) <= _MOST_OFFERED}
        self._offers.setStringList([f"{name}: {one}" for name in few for one in sorted(few[name])])
        self.more.setText(loaded.more)
        self.more.setAccessibleName(loaded.more)

    def arrange(self, loaded: Loaded, *, finalists: bool) -> None:
        has_details = self.caption.count() > 1  # a blind review has none
        self.filter.setVisible(has_details)
        for tool in (self._show, self.caption):
            tool.setVisible(has_details and self.tab != Pane.COMPARE)
        for box in (self.hide_excluded, self.flagged_only):
            box.setVisible(not finalists)
        self._rest.setVisible(self.tab == Pane.SHEET and not loaded.finished)
        self.more.setVisible(self.tab == Pane.SHEET and bool(loaded.more))

    def caption_of(self, one: Listed) -> str:
        if self.caption.currentIndex() > 0:
            return dict(one.facts).get(self.caption.currentText(), "–")
        return one.title


def _columns(candidates: Sequence[Listed]) -> dict[str, set[str]]:
    columns = defaultdict(set)
    for one in candidates:
        for name, value in one.facts:
            columns[name].add(value)
    return columns
