"""Light and dark colours."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from sketchdesk.core.resources import resource

THEMES = ("system", "light", "dark")
_COLOURS = {
    "window": ("#eef1f5", "#171a1f"),
    "panel": ("#ffffff", "#20242b"),
    "well": ("#e6eaf0", "#2b303a"),
    "field": ("#ffffff", "#191c22"),
    "line": ("#cfd6e0", "#3a414d"),
    "text": ("#1b2330", "#e6e9ef"),
    "muted": ("#596577", "#9ba5b5"),
    "disabled": ("#9aa3b1", "#667080"),
    "accent": ("#1f5fbf", "#6aa5f8"),
    "on_accent": ("#ffffff", "#0d1626"),
    "selected": ("#dfeafb", "#24364f"),
    "warning": ("#8a5a00", "#f0be5c"),
    "warning_back": ("#fdf3dc", "#3b3118"),
    "danger": ("#b3261e", "#f48b83"),
    "danger_back": ("#fce8e6", "#42221f"),
    "rail": ("#1c2738", "#101317"),
}
_ROLES = {
    "Window": "window",
    "WindowText": "text",
    "Base": "field",
    "AlternateBase": "window",
    "Text": "text",
    "Button": "panel",
    "ButtonText": "text",
    "Highlight": "accent",
    "HighlightedText": "on_accent",
    "Accent": "accent",
    "PlaceholderText": "muted",
    "ToolTipBase": "panel",
    "ToolTipText": "text",
    "Link": "accent",
    "Mid": "line",
}
_current: dict[str, str] = {name: pair[0] for name, pair in _COLOURS.items()}


def colour(name: str) -> QColor:
    return QColor(_current[name])


def apply_theme(app: QApplication, theme: str) -> None:
    dark = theme == "dark" or (
        theme == "system" and app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    )
    _current.update({name: pair[dark] for name, pair in _COLOURS.items()})
    palette = QPalette(colour("panel"), colour("window"))
    for role, name in _ROLES.items():
        palette.setColor(QPalette.ColorRole[role], colour(name))
    for role in ("WindowText", "Text", "ButtonText"):
        palette.setColor(QPalette.ColorGroup.Disabled, QPalette.ColorRole[role], colour("disabled"))
    app.setStyle("Fusion")
    app.setPalette(palette)
    sheet = Template(resource("styles/window.qss").read_text(encoding="utf-8"))
    app.setStyleSheet(sheet.substitute(_current, icons=resource("icons").as_posix()))
