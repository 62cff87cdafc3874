"""Facts as a page of text, which unlike a label can break a hash across lines."""

import html
from collections.abc import Iterable, Mapping, Sequence

from PySide6.QtCore import QUrl
from PySide6.QtGui import QImage, QTextDocument
from PySide6.QtWidgets import QTextBrowser

from sketchdesk.gui.theme import colour


class FactSheet(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setAccessibleName(name)
        self.setStyleSheet("QTextBrowser { background: transparent; border: none; }")

    def show_html(self, text: str, faces: Mapping[int, QImage]) -> None:
        """It stays scrolled as it was. `<img src='face:7'>` shows the face with the key 7."""
        scrolled, kind = self.verticalScrollBar().value(), QTextDocument.ResourceType.ImageResource
        self.clear()
        for key, face in faces.items():
            self.document().addResource(kind, QUrl(f"face:{key}"), face)
        self.setHtml(text)
        self.verticalScrollBar().setValue(scrolled)


def html_warnings(warnings: Iterable[str]) -> str:
    style = f"color: {colour('warning').name()}; margin: 2px 0"
    return "".join(f"<p style='{style}'>{html.escape(one)}</p>" for one in warnings)


def html_table(rows: Iterable[Sequence[str]], *, share: int = 28, ruled: bool = False) -> str:
    """The first cell of a row names it, in `share` percent of the width. Users' text stays text."""
    rule = f"border-bottom: 1px solid {colour('line').name()}; padding: 6px;" if ruled else ""

    def cell(text: str, width: int, style: str) -> str:
        shown = html.escape(text).replace("\n", "<br>")
        return f"<td width='{width}%' style='{rule}{style}'>{shown}</td>"

    lines = (
        cell(name, share, f"color: {colour('muted').name()}")
        + "".join(cell(value, (100 - share) // len(values), "") for value in values)
        for name, *values in rows
    )
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table width='100%' style='border-collapse: collapse'>{body}</table>"
