"""Facts as a page of text, which unlike a label can break a hash across lines."""

import html
from collections.abc import Iterable, Sequence

from PySide6.QtWidgets import QTextBrowser

from sketchdesk.gui.theme import colour


class Sheet(QTextBrowser):
    def __init__(self, name: str) -> None:
        super().__init__(openLinks=False)
        self.setTabChangesFocus(True)
        self.setAccessibleName(name)
        self.setStyleSheet("QTextBrowser { background: transparent; border: none; }")


def html_table(rows: Iterable[Sequence[str]], *, ruled: bool = False) -> str:
    """The first cell of a row names it. Users' text stays text."""
    rule = f"border-bottom: 1px solid {colour('line').name()}; padding: 6px;" if ruled else ""

    def cell(text: str, share: int, style: str) -> str:
        shown = html.escape(text).replace("\n", "<br>")
        return f"<td width='{share}%' style='{rule}{style}'>{shown}</td>"

    lines = (
        cell(name, 28, f"color: {colour('muted').name()}")
        + "".join(cell(value, 72 // len(values), "") for value in values)
        for name, *values in rows
    )
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f"<table width='100%' style='border-collapse: collapse'>{body}</table>"
