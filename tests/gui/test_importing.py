import csv
import shutil
from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from sketchdesk.services.enrolment import reading
from tests.gui.actions import control, drop_files, shown_text
from tests.gui.gallery_user import User


@pytest.fixture
def user(open_window, empty_workspace, qtbot):
    return User(open_window(empty_workspace), qtbot)


@pytest.fixture
def folder(sample, tmp_path):
    (tmp_path / "drop").mkdir()
    for person in ("001", "002", "003"):
        shutil.copy(sample.photos / f"{person}.jpg", tmp_path / "drop")
    return tmp_path / "drop"


def drop(user, *paths):
    drop_files(user.page, *paths)
    user.wait()


def test_ctrl_o_asks_for_photos_on_an_empty_page(user):
    user.wait()
    QTest.keyClick(user.page.window(), "o", Qt.KeyboardModifier.ControlModifier)
    assert user.dialog().isVisible()


def rows(parent, name):
    model = control(parent, name).model()
    places = range(model.columnCount())
    headers = [model.headerData(place, Qt.Orientation.Horizontal) for place in places]
    return [
        dict(zip(headers, (model.index(line, place).data() for place in places), strict=True))
        for line in range(model.rowCount())
    ]


def choose(user, name, text):
    box = control(user.dialog(), name)
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)
    user.wait()


def test_a_plain_drop_is_enrolled_at_once_and_accounted_for(user, folder, tmp_path, monkeypatch):
    assert "The gallery is empty" in shown_text(user.page)
    shutil.copy(folder / "001.jpg", folder / "copy.jpg")
    (folder / "broken.jpg").write_bytes(b"not a picture")
    drop(user, folder)
    assert user.titles() == ["001", "002", "003"]
    assert "Enrolled: 3 · Duplicates: 1 · Skipped: 1" in shown_text(user.page)
    assert control(user.page, "Add a network…")
    user.click("See the report")
    note, copy = rows(user.page, "What was not taken in")
    assert note["File or row"].endswith("broken.jpg")
    assert copy["File or row"].endswith("copy.jpg")
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "r.csv"), ""))
    user.click("Save the report")
    with open(tmp_path / "r.csv", encoding="utf-8-sig") as file:
        outcomes = [line[1] for line in csv.reader(file) if len(line) == 4]
    assert (outcomes.count("enrolled"), outcomes.count("skipped")) == (3, 1)


@pytest.mark.parametrize(
    ("answer", "people"),
    [(None, ["Smith/001", "Smith/002", "Smith/003"]), ("Each folder is one person", ["Smith"])],
)
def test_subfolders_are_asked_about(user, folder, tmp_path, empty_workspace, answer, people):
    shutil.copytree(folder, tmp_path / "nested/Smith")
    drop(user, tmp_path / "nested")
    assert empty_workspace.imports.all() == []
    if answer:
        user.click(answer, user.dialog())
    user.type("Collection", "North", user.dialog())
    user.click("Import", user.dialog())
    assert [one.id for one in empty_workspace.people(collection="North")] == people


def test_questions_about_a_table_block_the_import(user, folder, empty_workspace):
    text = "snap;who;name;dob;unit\n001.jpg;007;Núñez;03/04/1984;K9\n002.jpg;008;Ng;;\nx.jpg;9;;;\n"
    (folder / "list.csv").write_text(text, encoding="cp1252")
    drop(user, folder)
    for question, answer in (
        ("Which encoding", "Western European (cp1252)"),
        ("Which holds the file names", "snap"),
        ("In which order", "Day, month, year"),
    ):
        assert question in shown_text(user.dialog())
        assert not control(user.dialog(), "Import").isEnabled()
        choose(user, "Answer", answer)
    choose(user, "Column for person id", "who")
    first = rows(user.dialog(), "As it will be read")[0]
    assert (first["Person id"], first["Name"], first["Born"]) == ("007", "Núñez", "3 Apr 1984")
    assert empty_workspace.imports.all() == []
    user.click("Import", user.dialog())
    assert empty_workspace.gallery.person("007").details.birth_date == date(1984, 4, 3)
    assert "Rows without a file: 1 · Files without a row: 1" in shown_text(user.page)
    assert "unit: K9" in shown_text(user.page)


def test_a_table_that_cannot_be_read_can_be_left_out(user, folder):
    (folder / "empty.csv").write_text("")
    drop(user, folder / "empty.csv")
    assert "the table is empty" in shown_text(user.dialog())
    assert not control(user.dialog(), "Import").isEnabled()
    choose(user, "Table", "No table")
    user.click("Import", user.dialog())
    assert user.titles() == ["001", "002", "003"]


def test_sources_are_chosen_and_linked(user, folder, empty_workspace, monkeypatch):
    user.click("Import")
    assert not control(user.dialog(), "Import").isEnabled()
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    user.click("Add folder", user.dialog())
    user.click("Link the originals instead of copying", user.dialog())
    user.click("Import", user.dialog())
    assert [one.photos[0].linked for one in empty_workspace.people()] == [True] * 3


def test_a_table_in_an_added_folder_is_offered(user, folder, empty_workspace, monkeypatch):
    (folder / "data").mkdir()
    (folder / "data/list.csv").write_text("file\tid\n001.jpg\tA7\n", encoding="utf-16")
    user.click("Import")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(folder))
    user.click("Add folder", user.dialog())
    choose(user, "Answer", "Unicode Text (utf-16)")
    user.click("Import", user.dialog())
    assert len(empty_workspace.gallery.person("A7").photos) == 1


def test_a_cancelled_import_is_resumed_and_undone(user, folder, empty_workspace, monkeypatch):
    read = reading.read_file

    def cancel_while_reading(path):
        for job in user.window.session.jobs.running:
            if job.title == "Importing":
                job.cancel()
        return read(path)

    with monkeypatch.context() as patch:
        patch.setattr(reading, "read_file", cancel_while_reading)
        drop(user, folder)
    assert user.titles() == ["001"]
    user.click("See the import")
    user.click("Resume")
    (line,) = rows(user.page, "Imports")
    assert (line["State"], line["Enrolled"]) == ("finished", "3")
    user.click("Undo the import")
    user.click("Undo the import", user.dialog())
    assert len(empty_workspace.people()) == 0
    user.click("Run again")
    assert [line["State"] for line in rows(user.page, "Imports")] == ["finished", "undone"]


def test_a_missing_file_is_named(user, tmp_path):
    drop(user, tmp_path / "gone.jpg")
    assert "gone.jpg: no such file" in shown_text(user.page)
