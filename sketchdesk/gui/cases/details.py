"""What a run or a saved query was made from."""

from collections.abc import Callable
from typing import TypeAlias

from PySide6.QtGui import QImage

from sketchdesk.core.queries import Query
from sketchdesk.gui.common.pictures import to_image
from sketchdesk.gui.review.fact_sheet import FactSheet, html_table
from sketchdesk.gui.session import Session
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.reports.wording import Facts, tile_facts

_Found: TypeAlias = tuple[Query, Facts, list[QImage]]


class DetailsSheet(FactSheet):
    def __init__(self, name: str, session: Session) -> None:
        super().__init__(name)
        self._session = session

    def forget(self) -> None:
        self._session.jobs.drop(self, "read")
        self.clear()

    def read(self, source: Callable[[], tuple[Query, Facts]]) -> None:
        """`source` is called on another thread."""
        cases = self._session.workspace.cases

        def read(_: object) -> _Found:
            query, facts = source()
            return query, facts, list(map(to_image, cases.portraits(query, 1.5)))

        self._session.jobs.start(self, read, self._show, failed=self.setPlainText, key="read")

    def _show(self, found: _Found) -> None:
        (query, facts, faces), parts = found, []
        for index, face in enumerate(faces):
            if not face.isNull():
                size = f"width={HEAD.width * 3 // 4} height={HEAD.height * 3 // 4}"
                parts.append(f"<img src='face:{index}' {size}> ")
        for number, tile in enumerate(query.tiles, 1):
            parts.append(_section(f"Image {number}", tile_facts(tile)))
        self.show_html("".join(parts) + _section("Search", facts), dict(enumerate(faces)))


def _section(title: str, facts: Facts) -> str:
    return f"<h4 style='margin: 8px 0 2px'>{title}</h4>{html_table(facts)}"
