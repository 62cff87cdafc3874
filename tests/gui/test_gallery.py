import json
import shutil
from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QLineEdit

from sketchdesk.core.errors import InputError
from sketchdesk.gui.common import card_grid
from sketchdesk.gui.editor.face_editor import FaceEditor
from tests.gui.actions import control, shown_text
from tests.gui.gallery_user import User
from tests.sample import PEOPLE


@pytest.fixture
def user(window, qtbot):
    return User(window, qtbot)


def test_people_are_found_as_one_types(user):
    assert user.titles() == PEOPLE
    user.type("Find by id or name", "nunez")
    assert user.titles() == ["007"]
    assert control(user.page, "Name").text() == "Núñez, José"
    user.type("Find by id or name", "nobody")
    user.click("Show everyone")
    assert user.titles() == PEOPLE


def test_a_capped_list_says_so(user, monkeypatch):
    for module in ("store.gallery.people", "gui.gallery.finder"):
        monkeypatch.setattr(f"sketchdesk.{module}.MOST_FOUND", 5)
    user.type("Find by id or name", "sample")
    assert "The first 5 found" in shown_text(user.page)


def test_details_are_parsed_refused_in_place_and_undone(user, workspace):
    user.select("005")
    user.type("Born", "03/04/1984")
    user.click("Save details")
    assert 'Born: "03/04/1984" could be 4 March 1984 or 3 April 1984' in shown_text(user.page)
    user.type("Born", "4 March 1984")
    user.type("Height", "5'11\"")
    user.type("Id", "A-5")
    user.press("Id", Qt.Key.Key_Return)
    details = workspace.gallery.person("A-5").details
    assert (details.birth_date, details.height_cm) == (date(1984, 3, 4), 180)
    assert control(user.page, "Height").text() == "180 cm"
    assert "not saved" not in shown_text(user.page)
    user.click("Undo")
    assert user.titles() == PEOPLE
    assert control(user.page, "Born").text() == "1964-03-25"


def test_typing_outlasts_a_refresh_and_another_selection(user, workspace):
    user.select("005")
    user.type("Marks", "scar")
    workspace.editing.remove_people(["001"])
    user.refresh()
    assert (control(user.page, "Id").text(), control(user.page, "Marks").text()) == ("005", "scar")
    user.select("006")
    assert control(user.page, "Marks").text() == ""
    user.click("Save them")
    assert workspace.gallery.person("005").details.marks == "scar"


def test_delete_takes_those_selected_even_after_the_list_shifts(user, workspace):
    user.select("003", "009")
    workspace.editing.remove_people(["001"])
    user.refresh()
    user.press("People", Qt.Key.Key_Delete)
    assert set(PEOPLE) - set(user.titles()) == {"001", "003", "009"}
    user.press("People", Qt.Key.Key_Delete)
    assert "004" not in user.titles()
    user.undo()
    user.undo()
    assert user.titles() == PEOPLE[1:]
    user.tab(2)
    assert user.titles("Removed photos") == ["001"]
    user.click("Restore")
    assert [person.id for person in workspace.people()] == PEOPLE


def test_move_split_and_merge(user, workspace):
    def photos(person):
        return [photo.path[-7:-4] for photo in workspace.gallery.person(person).photos]

    user.select("002")
    user.click("Move to")
    user.click("Move", user.dialog())
    assert "select them first" in shown_text(user.dialog())
    user.type("Find by id or name", "007", user.dialog())
    user.click("Move", user.dialog())
    assert photos("007") == ["002", "007"]
    user.select("007")
    assert user.titles("Photos of this person") == ["2007-06-15", "2002-06-15"]
    user.click("Split off")
    user.type("New id", "008", user.dialog())
    user.click("Split", user.dialog())
    assert "is taken" in shown_text(user.dialog())
    user.type("New id", "new", user.dialog())
    user.click("Split", user.dialog())
    assert (photos("007"), photos("new")) == (["002"], ["007"])
    user.select("new")
    user.click("Merge")
    user.type("Find by id or name", "010", user.dialog())
    user.click("Merge", user.dialog())
    assert photos("010") == ["007", "010"]
    for _ in range(3):
        user.undo()
    assert [photos(person) for person in PEOPLE] == [[person] for person in PEOPLE]


def test_undoing_a_collection_leaves_its_earlier_members(user, workspace):
    workspace.editing.set_collection("R&D", ["001"])
    user.select("001", "002")
    user.click("Collections")
    user.type("Collection", "R&D", user.dialog())
    user.click("Add to it", user.dialog())
    user.press("Collection to show", Qt.Key.Key_Down)
    assert user.titles() == ["001", "002"]
    user.undo()
    assert user.titles() == ["001"]


def test_show_person_clears_the_filter_or_says_why_not(user, workspace):
    workspace.editing.remove_people(["002"])
    user.type("Find by id or name", "001")
    user.tab(3)
    user.window.session.person_wanted.emit("023")
    user.wait()
    assert control(user.page, "Id").text() == "023"
    user.window.session.person_wanted.emit("002")
    user.wait()
    assert "'002' has no photo in searches" in shown_text(user.page)


def test_a_photo_is_offered_to_the_search(user, workspace):
    user.select("007")
    user.click("Use in a search")
    assert user.window.page("search").isVisible()
    assert [run.title[-7:] for run in workspace.cases.runs("Unfiled")] == ["007.jpg"]


def test_photos_that_need_attention_are_fixed_or_removed(user, workspace, sample):
    workspace.enroll(sample.two_faces(), sample.blank())
    user.refresh()
    user.tab(1)
    assert control(user.page, "Parts of the gallery").tabText(1) == "Needs attention (2)"
    assert "No face found." in shown_text(user.page)
    user.click("Enrol this face")
    assert "Place the points" in shown_text(user.page)
    user.click("Remove")
    points = user.page.findChild(FaceEditor).points()
    user.click("Enrol this face")
    (photo,) = workspace.gallery.person("two-101-102").photos
    assert sum(photo.points, ()) == pytest.approx(sum(points, ()), abs=0.01)
    assert "Nothing needs attention" in shown_text(user.page)


def test_a_photo_under_a_strangers_id_becomes_its_own_person(user, workspace, sample, tmp_path):
    photo = shutil.copy(sample.photo_of("101", 1), tmp_path / "new.jpg")
    table = tmp_path / "wrong.csv"
    table.write_text("file,person id,name,birth date\nnew.jpg,007,Anna Berg,1999-12-31\n")
    workspace.enroll(photo, table=table)
    user.refresh()
    user.tab(1)
    user.click("Split off")
    user.type("New id", "070", user.dialog())
    user.click("Split", user.dialog())
    assert "Nothing needs attention" in shown_text(user.page)
    names = [workspace.gallery.person(one).details.name for one in ("007", "070")]
    assert names == ["Núñez, José", "Anna Berg"]


def test_the_dialog_of_face_points_starts_from_the_stored_ones(user, workspace):
    user.select("004")
    (before,) = workspace.gallery.person("004").photos
    user.click("Face points")
    assert user.dialog().findChild(FaceEditor).points() == before.points
    user.click("Save the points", user.dialog())
    assert workspace.gallery.person("004").photos == (before,)


def test_duplicates_are_merged_only_when_asked(user, workspace, sample, tmp_path):
    workspace.enroll(shutil.copy(sample.photo_of("007", 1), tmp_path / "again.jpg"))
    workspace.editing.set_details("again", workspace.gallery.person("007").details)
    user.tab(4)
    user.click("Find duplicates")
    assert "007 · Núñez, José" in shown_text(user.page)
    assert "again · Núñez, José" in shown_text(user.page)
    assert len(workspace.people()) == 25
    user.click("Merge, keeping the left id")
    assert len(workspace.gallery.person("007").photos) == 2
    assert "now one person" in shown_text(user.page)


def test_expunging_needs_a_reason_and_the_id_and_ends_undo(user, workspace, tmp_path, monkeypatch):
    user.select("007")
    user.type("Marks", "anchor")
    user.click("Save details")
    user.click("Expunge")
    dialog = user.dialog()
    for reason, typed in (("", "007"), ("Order 12", "7")):
        user.type("Reason", reason, dialog)
        user.type("Type the id to confirm", typed, dialog)
        assert not control(dialog, "Expunge for good").isEnabled()
    user.type("Type the id to confirm", "007", dialog)
    user.click("Expunge for good", dialog)
    assert "expunged 007" in control(user.dialog(), "Receipt").toPlainText()
    for name in ("receipt.txt", "receipt.json"):
        chosen = str(tmp_path / name), ""
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, chosen=chosen: chosen)
        user.click("Save the receipt", user.dialog())
    assert "Reason: Order 12" in (tmp_path / "receipt.txt").read_text(encoding="utf-8")
    assert json.loads((tmp_path / "receipt.json").read_bytes())["photos"] == 1
    user.click("Close", user.dialog())
    assert "007" not in user.titles()
    assert not control(user.page, "Undo the last edit").isEnabled()
    assert not any("Núñez" in one.text() for one in user.page.findChildren(QLineEdit))


def test_people_out_of_the_searches_can_be_expunged(user, workspace):
    workspace.editing.remove_people(["003", "004"])
    user.tab(2)
    for start, person in (("Expunge", "004"), ("Expunge by id", "003")):
        user.click(start)
        if start == "Expunge by id":
            user.type("Id to expunge", person, user.dialog())
        user.type("Reason", "Order 13", user.dialog())
        user.type("Type the id to confirm", person, user.dialog())
        user.click("Expunge for good", user.dialog())
        user.click("Close", user.dialog())
        with pytest.raises(InputError, match="no person"):
            workspace.gallery.person(person)
    assert "Nothing has been removed" in shown_text(user.page)


def test_an_expungement_elsewhere_closes_dialogs_and_ends_undo(user, workspace):
    user.select("007")
    user.type("Marks", "anchor")
    user.click("Save details")
    user.click("Merge")
    workspace.expunge("007", "Order 14")
    user.refresh()
    assert not [one for one in user.page.findChildren(QDialog) if one.isVisible()]
    assert "Núñez" not in shown_text(user.page)
    assert not control(user.page, "Undo the last edit").isEnabled()


def test_too_large_a_selection_is_refused_in_words(user, monkeypatch):
    monkeypatch.setattr(card_grid, "MOST_SELECTED", 10)
    grid = control(user.page, "People")
    grid.select(range(10))
    assert grid.selected() == list(range(10))
    for select in (lambda: grid.select(range(11)), grid.selectAll):
        user.page.notice.clear()
        select()
        assert len(grid.selected()) == 1
        assert "cards can be selected at once" in shown_text(user.page)
