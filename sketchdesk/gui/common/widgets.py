"""Small building blocks. Every label is plain text, so that a name cannot be read as markup."""

import html
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import Qt, Slot
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QSizePolicy,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from sketchdesk.gui.common.wording import sentence

Part = QWidget | QLayout | None
"""None is a stretch."""
TextRole = Literal["title", "heading", "muted", ""]
Widget = TypeVar("Widget", bound=QWidget)


def named(widget: Widget, name: str) -> Widget:
    """With its name for screen readers."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: TextRole = "", *, wrap: bool = False) -> QLabel:
    widget = QLabel(text, wordWrap=wrap, textFormat=Qt.TextFormat.PlainText)
    widget.setProperty("role", role)
    return widget


def loose_label(text: str = "", role: TextRole = "", *, wrap: bool = False) -> QLabel:
    """A long name or path in it cannot widen its panel."""
    widget = label(text, role, wrap=wrap)
    policy = widget.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    widget.setSizePolicy(policy)
    return widget


def tip(text: str) -> str:
    """A tooltip that shows users' text as it is."""
    return f"<qt>{html.escape(text).replace(chr(10), '<br>')}</qt>"


def button(
    text: str, clicked: Callable[[], object], role: Literal["primary", "danger", ""] = ""
) -> QPushButton:
    widget = QPushButton(text, autoDefault=False)
    widget.setProperty("role", role)
    widget.setAccessibleName(text.replace("&", "").removesuffix("…"))
    widget.clicked.connect(clicked)
    return widget


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> None:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)


def row(*parts: Part, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    _filled(layout := QHBoxLayout(), parts, margin, spacing)
    return layout


def column(*parts: Part, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    _filled(layout := QVBoxLayout(), parts, margin, spacing)
    return layout


def panel(layout: QLayout) -> QFrame:
    """A raised surface for one part of a page."""
    frame = QFrame()
    frame.setProperty("role", "panel")
    layout.setContentsMargins(12, 12, 12, 12)
    frame.setLayout(layout)
    return frame


def set_role(widget: QWidget, role: str) -> None:
    if widget.property("role") != role:
        widget.setProperty("role", role)
        widget.style().polish(widget)


class Notice(QFrame):
    """A message in place, hidden while there is none. It may offer one action, such as Undo."""

    def __init__(self, *, closable: bool = True) -> None:
        super().__init__()
        self._label, self._action = label(wrap=True), button("", self._act)
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._on_action: Callable[[], object] | None = None
        close = QToolButton(autoRaise=True)
        close.setText("✕")
        close.setAccessibleName("Dismiss the message")
        close.clicked.connect(self.clear)
        layout = row(self._label, self._action, close)
        layout.setContentsMargins(10, 5, 5, 5)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        close.setVisible(closable)
        self.hide()

    def text(self) -> str:
        return self._label.text()

    def inform(
        self, text: str, action: str = "", on_action: Callable[[], object] | None = None
    ) -> None:
        self._show("info", text, action, on_action)

    def warn(
        self, text: str, action: str = "", on_action: Callable[[], object] | None = None
    ) -> None:
        self._show("warning", text, action, on_action)

    def fail(self, error: str) -> None:
        """Takes a service's error, which is a phrase, and shows it as a sentence."""
        self._show("error", sentence(error), "", None)

    @Slot()
    def clear(self) -> None:
        self._show("info", "", "", None)

    def _show(
        self, role: str, text: str, action: str, on_action: Callable[[], object] | None
    ) -> None:
        self._label.setText(text)
        self._action.setText(action)
        self._action.setAccessibleName(action)
        self._action.setVisible(bool(action))
        self._on_action = on_action
        set_role(self, role)
        self.setVisible(bool(text))

    @Slot()
    def _act(self) -> None:
        action = self._on_action
        self.clear()
        if action:
            action()


class EmptyState(QFrame):
    """Says what to do next."""

    def __init__(self, title: str, hint: str, *buttons: QWidget) -> None:
        super().__init__()
        self.setProperty("role", "empty")
        self.title, self.hint = label(title, "heading", wrap=True), label(hint, "muted", wrap=True)
        for text in (self.title, self.hint):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(
            column(
                None, self.title, self.hint, row(None, *buttons, None), None, margin=20, spacing=10
            )
        )
