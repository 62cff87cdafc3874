"""Answers that arrive between two of the user's events on the Search page."""

from collections import Counter

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton, QTabWidget

from sketchdesk.gui.cases.case_view import CaseView
from sketchdesk.gui.editor import face_editor
from sketchdesk.gui.search import incoming
from tests.gui.actions import (
    click,
    click_card,
    control,
    drop_files,
    name_of,
    shown_text,
    spot,
    type_into,
)
from tests.gui.freshness import Freshness
from tests.gui.gallery_user import User
from tests.gui.search_user import Desk

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def drag_while_arriving(desk, hold, path):
    """The image arrives between the move and the release. Returns the points as they were moved."""
    gate = hold(incoming, "open_tile")
    drop_files(desk.page, path)
    canvas = control(desk.page, "Image")
    start = spot(desk.page, canvas.points()[2])
    QTest.mousePress(canvas, LEFT, pos=start)
    QTest.mouseMove(canvas, start + QPoint(0, 3))
    moved = canvas.points()
    gate.set()
    desk.wait()
    QTest.mouseRelease(canvas, LEFT, pos=start + QPoint(0, 3))
    desk.wait()
    return moved


def test_one_sketchs_points_do_not_reach_the_next(window, sample, qtbot, hold):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"))
    old = drag_while_arriving(desk, hold, sample.two_faces())
    (tile,) = desk.run().query.tiles
    assert "two-" in tile.name
    assert tile.edits.points != old


def test_a_nudge_whose_key_comes_up_elsewhere_is_not_kept_for_the_next_sketch(
    window, sample, qtbot
):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"))
    canvas = control(desk.page, "Image")
    canvas.setFocus()
    QTest.keyPress(canvas, Key.Key_Down)
    QTest.keyClick(canvas, Key.Key_Tab)
    QTest.keyRelease(window.focusWidget(), Key.Key_Down)
    old = canvas.points()
    desk.drop(sample.two_faces())
    QTest.mouseClick(canvas, LEFT, pos=QPoint(3, 3))
    desk.wait()
    assert desk.run().query.tiles[0].edits.points != old


def test_undo_in_mid_drag_on_a_faceless_image(window, sample, qtbot):
    desk = Desk(window, qtbot)
    desk.drop(sample.blank())
    canvas = control(desk.page, "Image")
    spots = [spot(desk.page, point) for point in ((80, 120), (160, 120), (120, 200))]
    for at in spots:
        QTest.mouseClick(canvas, LEFT, pos=at)
    desk.wait()
    QTest.mousePress(canvas, LEFT, pos=at)
    QTest.mouseMove(canvas, at + QPoint(0, 5))
    QTest.keyClick(canvas, Key.Key_Z, CTRL)
    QTest.mouseRelease(canvas, LEFT, pos=at)
    desk.wait()
    assert (canvas.tool, canvas.points()) == ("place", ())


def usable(page):
    return [one for one in page.findChildren(QPushButton) if one.isVisible() and one.isEnabled()]


def test_points_being_placed_outlast_the_look(window, sample, qtbot, hold):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"))
    gate = hold(face_editor, "look_at")
    click(desk.page, "Turn right")
    click(desk.page, "Place the points by hand")
    canvas = control(desk.page, "Image")
    QTest.mouseClick(canvas, LEFT)
    gate.set()
    desk.wait()
    assert (canvas.tool, len(canvas.points())) == ("place", 1)


def test_a_slow_drop_is_not_filed_under_a_case_opened_later(
    window, workspace, run, sample, qtbot, hold
):
    desk = Desk(window, qtbot)
    desk.enter("Case", "24/200")
    gate = hold(incoming, "open_tile")
    drop_files(desk.page, sample.sketch_of("012"))
    page = window.show_page("cases")
    table = control(page, "Cases")
    qtbot.waitUntil(lambda: table.model().rowCount() == 3)
    type_into(page, "Find a case", "Okafor")
    click(page, "Open case")
    qtbot.waitUntil(lambda: "Examiner: Okafor" in shown_text(page))
    page.findChild(CaseView).findChild(QTabWidget).setCurrentIndex(1)
    qtbot.waitUntil(lambda: "Open in Search" in map(name_of, usable(page)))
    click(page, "Open in Search")
    qtbot.waitUntil(lambda: len(desk.runs("24/117")) == 2)
    gate.set()
    desk.wait()
    assert not [one.title for one in desk.runs("24/117") if "012" in one.title]


def test_a_slow_addition_does_not_join_the_next_search(window, workspace, sample, qtbot, hold):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"))
    gate = hold(workspace.gallery, "tile")
    click(desk.page, "More like this")
    drop_files(desk.page, sample.sketch_of("012"))
    qtbot.waitUntil(lambda: len(desk.runs()) == 2)
    gate.set()
    desk.wait()
    assert [tile.name[-7:] for tile in desk.run().query.tiles] == ["012.png"]


def test_a_weight_being_typed_outlasts_the_search(window, workspace, sample, qtbot, hold):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"), sample.sketch_of("007", 1))
    gate = hold(workspace.searching, "run")
    click(desk.page, "Mirror")
    type_into(desk.page, "Weight", "3")
    gate.set()
    desk.wait()
    qtbot.wait(80)
    desk.wait()
    desk.press("Weight", Key.Key_Return)
    assert desk.run().query.tiles[0].weight == 3


def test_a_held_delete_takes_one_image(window, sample, qtbot):
    desk = Desk(window, qtbot)
    desk.drop(*(sample.sketch_of("007", number) for number in range(3)))
    strip = control(desk.page, "Images of the query")
    strip.setFocus()
    for repeated in (False, True, True):
        QTest.simulateEvent(
            strip, True, Key.Key_Delete, Qt.KeyboardModifier.NoModifier, "", repeated
        )
    assert strip.count() == 2


def test_a_candidate_never_shows_anothers_details(window, workspace, sample, qtbot):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"))
    user = User(window, qtbot)
    for old, new in (("007", "107"), ("008", "007")):
        user.select(old)
        user.type("Id", new)
        user.click("Save details")
    window.show_page("search")
    for position in (1, 0):
        click_card(control(desk.page, "Candidates"), position)
    assert desk.shows("born")
    text = shown_text(desk.page)
    assert "1. Núñez" in text
    assert "born 1966" in text


def test_a_faceless_image_arriving_in_mid_drag(window, sample, qtbot, hold):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"))
    drag_while_arriving(desk, hold, sample.blank())
    canvas = control(desk.page, "Image")
    assert (canvas.tool, canvas.points()) == ("place", ())


def test_leaving_the_case_during_a_search_says_that_its_filters_will_go(
    window, workspace, sample, qtbot, hold
):
    desk, freshness = Desk(window, qtbot), Freshness(window, Counter())
    desk.drop(sample.sketch_of("007"))
    desk.click("Filters")
    gate = hold(workspace.searching, "run")
    type_into(desk.page, "Words in marks", "scar\r")
    type_into(desk.page, "Case", "24/200")
    control(desk.page, "Image").setFocus()
    gate.set()
    desk.wait()
    freshness.check()
    assert desk.shows("They are cleared for the next search in the new case.")
    desk.drop(sample.sketch_of("012"))
    assert control(desk.page, "Words in marks").text() == ""
