import csv

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from sketchdesk import Case, Workspace
from sketchdesk.core.cases.case import Policy
from sketchdesk.gui.session import remember_workspace, user_settings
from sketchdesk.gui.workspace.audit import PAGE
from sketchdesk.store.admin.receipts import read_receipts
from tests.gui.actions import click, control, expunge_elsewhere, settle, shown_text, type_into
from tests.gui.tables import choose_row, open_tab, rows_of


@pytest.fixture
def show(window, qtbot):
    def show(title):
        page = window.show_page("workspace")
        open_tab(page, "Workspace sections", title)
        settle(window, qtbot)
        return page

    return show


@pytest.fixture
def press(window, qtbot, monkeypatch):
    def press(name, answer=None):
        """`answer` is what the user gives the file dialog."""
        monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(answer), ""))
        monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(answer))
        click(window, name)
        settle(window, qtbot)

    return press


@pytest.fixture
def wanted(window):
    folders = []
    window.session.workspace_wanted.connect(folders.append)
    return folders


@pytest.fixture
def expunge(window, qtbot):
    def expunge(person):
        window.session.workspace.expunge(person, "<b>order</b> 12")
        window.session.refresh()
        settle(window, qtbot)

    return expunge


def test_other_workspaces_are_opened_and_created(
    window, show, press, wanted, workspace, empty_workspace, qtbot, tmp_path
):
    other, new = empty_workspace.folder, tmp_path / "new"
    remember_workspace(other)
    remember_workspace(workspace.folder)
    page = show("This workspace")
    press("Open another", new)
    assert "is not a workspace" in shown_text(page)
    press("Create new", other)
    assert "is a workspace already" in shown_text(page)
    assert wanted == []

    press("Open another", other)
    press("Create new", new)
    assert rows_of(page, "Recent workspaces") == [[other.name, str(other)]]
    choose_row(page, "Recent workspaces", 0)
    QTest.keyClick(control(page, "Recent workspaces"), Qt.Key.Key_Return)
    settle(window, qtbot)
    assert wanted == [other, new, other]


def test_a_policy_switch_changes_only_its_own_rule(show, press, workspace):
    page = show("This workspace")
    workspace.policy = Policy(forbid_sketches=True)  # as another program would
    press("Every search needs a case number")
    assert workspace.policy == Policy(require_case=True, forbid_sketches=True)
    assert control(page, "Searching with sketches is forbidden; photos only").isChecked()
    press("Every search needs a case number")
    assert workspace.policy == Policy(forbid_sketches=True)


def test_the_theme_is_applied_and_remembered(show, qapp):
    theme = control(show("This workspace"), "Theme")
    for key, name in ((Qt.Key.Key_End, "dark"), (Qt.Key.Key_Up, "light")):
        QTest.keyClick(theme, key)
        assert user_settings().value("theme") == name
        assert (qapp.palette().window().color().lightness() < 128) == (name == "dark")


def test_the_self_test_reports_its_checks(show, press, workspace):
    page = show("This workspace")
    press("Run self-test")
    assert "Every check passed." in shown_text(page)
    assert workspace.builtin_model in control(page, "Self-test report").toPlainText()


def test_verify_names_its_repairs_and_problems(show, press, workspace, sample, tmp_path):
    page = show("Verify")
    (workspace.folder / "thumbnails.bin").write_bytes(b"")
    press("Verify now")
    assert "The workspace is sound, after repairs." in shown_text(page)
    assert "24 photos were damaged" in control(page, "Findings").toPlainText()

    linked = tmp_path / "linked.jpg"
    linked.write_bytes(sample.photo_of("101", 0).read_bytes())
    workspace.enroll(linked, link=True)
    linked.unlink()
    press("Verify now")
    assert "could not be repaired: 1." in shown_text(page)
    assert "linked.jpg) is missing" in control(page, "Findings").toPlainText()


def test_a_restored_backup_repeats_expungements(show, press, expunge, wanted, workspace, tmp_path):
    page = show("Verify")
    press("Back up", tmp_path / "backup")
    expunge("007")
    type_into(page, "Backup file", str(tmp_path / "backup.zip"))
    for folder, error in ((tmp_path, "is not empty"), (workspace.folder / "copy", "outside")):
        type_into(page, "Empty folder to restore into", str(folder))
        press("Restore")
        assert error in shown_text(page)

    type_into(page, "Empty folder to restore into", str(tmp_path / "new"))
    press("Restore")
    assert "Later expungements repeated: 1" in shown_text(page)
    press("Open it")
    with Workspace(wanted.pop(), create=False) as restored:
        assert len(restored.people()) == 23


def test_receipts_are_listed_and_saved(show, press, expunge, workspace, tmp_path):
    page = show("Expungements")
    assert "Nobody has been expunged" in shown_text(page)
    expunge("007")
    expunge("008")
    assert [row[-1] for row in rows_of(page, "Receipts")] == ["<b>order</b> 12"] * 2
    earlier, later = workspace.expungement.receipts()
    choose_row(page, "Receipts", 1)
    assert earlier.id in control(page, "Receipt").toPlainText()
    press("Save this receipt", tmp_path / "one.json")
    press("Save all", tmp_path / "all.json")
    assert read_receipts(tmp_path / "one.json") == [earlier]
    assert read_receipts(tmp_path / "all.json") == [earlier, later]


def test_a_released_id_can_be_imported_again(show, press, expunge, workspace, sample, tmp_path):
    def enrolled():
        return workspace.enroll(tmp_path / "new.jpg", table=tmp_path / "new.csv").enrolled

    (tmp_path / "new.jpg").write_bytes(sample.photo_of("007", 1).read_bytes())
    (tmp_path / "new.csv").write_text("file,person id\nnew.jpg,007\n")
    page = show("Expungements")
    expunge("007")
    assert enrolled() == 0
    press("Release an id")
    type_into(page, "Reason", "new arrest")
    for person, answer in (("008", "is not an id or a folder that is held"), ("007", "Released")):
        type_into(page, "Id or folder", person)
        press("Release")
        assert answer in shown_text(page)
    assert enrolled() == 1


def test_the_audit_log_is_paged_from_the_newest_and_exported(
    window, show, press, workspace, qtbot, tmp_path
):
    for _ in range(PAGE):
        workspace.policy = Policy()
    page, newest = show("Audit log"), workspace.audit()[0].number
    assert len(rows_of(page, "Audit entries")) == PAGE
    control(page, "Audit entries").scrollToBottom()
    settle(window, qtbot)
    assert [int(row[0]) for row in rows_of(page, "Audit entries")] == list(range(newest, 0, -1))
    press("Export all as CSV", tmp_path / "log.csv")
    with open(tmp_path / "log.csv", encoding="utf-8-sig", newline="") as file:
        assert len(list(csv.DictReader(file))) == newest
    assert rows_of(page, "Audit entries")[0][3] == "export"


def test_the_audit_log_finds_text_and_forgets_the_expunged(window, show, expunge, qtbot):
    page = show("Audit log")
    type_into(page, "Find in the log", "007.JPG")
    qtbot.waitUntil(lambda: len(rows_of(page, "Audit entries")) == 1)
    assert "007.jpg" in control(page, "Whole entry").toPlainText()
    expunge("007")
    details = [row[4] for row in rows_of(page, "Audit entries")]
    assert "(erased by an expungement)" in details
    assert not any("007.jpg" in text for text in details)


def test_a_scrolled_audit_log_survives_an_expungement(window, workspace, qtbot):
    for number in range(230):
        workspace.cases.create(Case(f"c{number}"))
    page = window.show_page("workspace")
    open_tab(page, "Workspace sections", "Audit log")
    settle(window, qtbot)
    control(page, "Audit entries").verticalScrollBar().setValue(100)
    expunge_elsewhere(window, qtbot, "020")
    assert "receipt" in control(page, "Whole entry").toPlainText()
