"""Answers that arrive between two of the user's events on the Gallery page."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QCloseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.gui.actions import (
    click,
    click_card,
    control,
    expunge_elsewhere,
    shown_text,
    spot,
)
from tests.gui.gallery_user import User
from tests.support import place, write_table

Key, LEFT, CTRL = Qt.Key, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier


def test_undo_takes_back_the_edit_that_is_still_being_written(window, workspace, qtbot, hold):
    user = User(window, qtbot)
    user.select("003")
    user.press("People", Key.Key_Delete)
    user.select("010")
    gate, grid = hold(workspace.editing, "remove_people"), control(user.page, "People")
    QTest.keyClick(grid, Key.Key_Delete)
    QTest.keyClick(grid, Key.Key_Z, CTRL)
    gate.set()
    user.wait()
    assert ("003" in user.titles(), "010" in user.titles()) == (False, True)


def test_the_chosen_photo_stays_chosen_when_one_is_added(
    window, workspace, sample, tmp_path, qtbot
):
    def add(sitting):
        folder = place(sample, tmp_path / f"in{sitting}/005", {f"{sitting}.jpg": (5, sitting)})
        table = write_table(folder / "t.csv", ["file", "person id"], [f"{sitting}.jpg", "005"])
        workspace.enroll(folder, table=table)

    add(1)
    user = User(window, qtbot)
    user.select("005")
    grid = control(user.page, "Photos of this person")
    click_card(grid, 1)
    chosen = grid.card(1).photo
    add(2)
    user.refresh()
    user.click("Remove photo")
    assert [one.key for one in workspace.gallery.removed()] == [chosen]


def test_typed_details_outlast_anothers_expungement(window, qtbot):
    user = User(window, qtbot)
    user.select("003")
    user.type("Marks", "scar on left cheek")
    expunge_elsewhere(window, qtbot, "020")
    assert control(user.page, "Id").text() == "003"
    assert control(user.page, "Marks").text() == "scar on left cheek"


def test_an_expungement_does_not_move_the_selection(window, workspace, qtbot):
    user = User(window, qtbot)
    user.type("Find by id or name", "nunez")
    assert control(user.page, "Id").text() == "007"
    expunge_elsewhere(window, qtbot, "020")
    user.click("Remove")
    assert [one.person for one in workspace.gallery.removed()] == ["007"]


def test_thumbnails_follow_new_face_points(window, workspace, qtbot):
    user = User(window, qtbot)
    user.select("003")
    key = workspace.gallery.person("003").photos[0].key
    user.click("Face points")
    canvas = control(user.dialog(), "Image")
    at = spot(user.dialog(), canvas.points()[2])
    QTest.mousePress(canvas, LEFT, pos=at)
    QTest.mouseMove(canvas, at + QPoint(0, 40))
    QTest.mouseRelease(canvas, LEFT, pos=at + QPoint(0, 40))
    user.click("Save the points", user.dialog())
    assert "Set a photo's face." in shown_text(user.page)
    thumbnails = window.session.thumbnails
    qtbot.waitUntil(lambda: thumbnails.get(key) == thumbnails.read([key])[key])


def test_a_doubled_remove_is_undone_by_one_undo(window, workspace, qtbot):
    user = User(window, qtbot)
    user.select("003")
    click(user.page, "Remove")
    click(user.page, "Remove")
    user.wait()
    user.undo()
    assert "003" in user.titles()


def test_a_slow_read_does_not_leave_the_last_person_beside_the_selection(
    window, workspace, qtbot, hold
):
    user = User(window, qtbot)
    user.select("003")
    gate = hold(workspace.gallery, "collections_of")
    click_card(control(user.page, "People"), 9)
    qtbot.waitUntil(lambda: not control(user.page, "Id").text())
    gate.set()
    user.wait()
    assert control(user.page, "Id").text() == "010"


def test_quitting_with_unsaved_details_asks_first(window, qtbot):
    user = User(window, qtbot)
    user.select("003")
    user.type("Marks", "scar")
    QApplication.sendEvent(window.windowHandle(), QCloseEvent())
    assert "Your changes to 003, on the Gallery page, are not saved." in shown_text(window)
    click(window, "Quit anyway")
    assert not window.isVisible()


def test_unsaved_details_wait_with_their_person_until_they_are_expunged(window, qtbot):
    user = User(window, qtbot)
    for person, marks in (("003", "scar"), ("020", "tattoo"), ("004", "mole")):
        user.select(person)
        user.type("Marks", marks)
    user.click("Save details")
    expunge_elsewhere(window, qtbot, "020")
    user.select("003")
    assert control(user.page, "Marks").text() == "scar"
    assert list(window.session.unsaved_details) == ["003"]
