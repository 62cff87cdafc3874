"""Whether what an idle window shows answers what it asks."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from sketchdesk.gui.editor.face_editor import FaceEditor
from sketchdesk.gui.search.filter_form import FilterForm
from tests.gui.actions import name_of, shown_text


def _named(page, name):
    """Also a control that is out of sight, but none of a dialog's."""
    found = (one for one in page.findChildren(QWidget) if one.window() is page.window())
    return next((one for one in found if name_of(one) == name), None)


class Freshness:
    def __init__(self, window, tally):
        self.window, self._tally = window, tally

    def check(self):
        self._check_search(self.window.page("search"))
        if self.window.page("gallery").isVisible():
            self._check_people(self.window.page("gallery"))
        if self.window.page("cases").isVisible():
            self._check_review(self.window.page("cases"))

    def _check_search(self, page):
        grid, strip = _named(page, "Candidates"), _named(page, "Images of the query")
        if not grid.isVisibleTo(page):
            return
        self._tally["searches checked"] += 1
        run = self.window.session.workspace.cases.run(page.state.run.key)
        query, candidates = run.query, run.candidates
        cards = [grid.card(place) for place in range(grid.count())]
        assert [(card.photo, card.figure, card.dimmed) for card in cards] == [
            (one.photo_key, f"{one.score:z.2f}", one.in_query) for one in candidates
        ]
        if not run.named:
            filters = page.findChild(FilterForm).filters()
            day = filters.offence_date or query.filters.offence_date
            assert query.filters == replace(filters, offence_date=day)
            assert query.method == _named(page, "Method").currentData()
            assert query.top == _named(page, "Length of the list").value()
        assert query.mode == _named(page, "What the images show").currentData()
        assert strip.count() == len(query.tiles)
        used, shown = query.tiles[strip.currentRow()], page.findChild(FaceEditor).tile()
        edits = replace(shown.edits, points=shown.edits.points or used.edits.points)
        assert (used.sha256, used.edits) == (shown.sha256, edits)
        assert used.weight == _named(page, "Weight").value()
        assert used.enabled == _named(page, "Use this image").isChecked()
        assert used.unlike == _named(page, "Count this image against").isChecked()
        if page.isVisible() and grid.current() is not None:
            card = cards[grid.current()]
            assert f"{card.badge}. {card.title}" in shown_text(page)

    def _check_people(self, page):
        grid = _named(page, "People")
        if not grid.isVisible():
            return
        self._tally["galleries checked"] += 1
        people = self.window.session.workspace.people(
            _named(page, "Find by id or name").text(),
            collection=_named(page, "Collection to show").currentData(),
        )
        assert grid.count() == len(people)
        if len(selected := grid.selected()) == 1:
            photos = _named(page, "Photos of this person")
            assert {photos.card(place).photo for place in range(photos.count())} == {
                photo.key for photo in people[selected[0]].photos
            }

    def _check_review(self, page):
        grid = _named(page, "Candidates")
        if grid and grid.isVisible() and grid.current() is not None:
            self._tally["reviews checked"] += 1
            card = grid.card(grid.current())
            assert card.tooltip.splitlines()[0] in shown_text(page)
