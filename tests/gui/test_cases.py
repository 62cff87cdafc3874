import csv
import zipfile
from dataclasses import replace
from datetime import date

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QFileDialog, QTabWidget

from sketchdesk import Case, Edits, Policy, Query, open_tile
from tests.gui.actions import click, control, settle, shown_text, type_into


@pytest.fixture
def page(window, workspace, qtbot):
    workspace.cases.create(Case("24/117", "<b>Robbery & theft", examiner="Okafor"))
    page = window.show_page("cases")
    settle(window, qtbot)
    return page


@pytest.fixture
def choose(window, page, qtbot):
    """Comes back from another page, as after a search, and picks a case."""

    def choose_case(number):
        window.show_page("search")
        window.show_page("cases")
        settle(window, qtbot)
        control(page, "Cases").selectRow([one[0] for one in rows(page, "Cases")].index(number))
        settle(window, qtbot)

    return choose_case


@pytest.fixture
def save_as(monkeypatch):
    return lambda path: monkeypatch.setattr(
        QFileDialog, "getSaveFileName", lambda *_: (str(path), "")
    )


def rows(page, name):
    model = control(page, name).model()
    return [
        [model.index(row, column).data() for column in range(model.columnCount())]
        for row in range(model.rowCount())
    ]


def dialog(page):
    (shown,) = (one for one in page.findChildren(QDialog) if one.isVisible())
    return shown


def test_cases_are_listed_default_first_and_found_by_any_word(window, page, qtbot):
    assert rows(page, "Cases") == [["Unfiled", ""], ["24/117", "<b>Robbery & theft"]]
    assert "No runs yet" in shown_text(page)
    type_into(page, "Find a case", "okafor THEFT")
    settle(window, qtbot)
    assert len(rows(page, "Cases")) == 1
    assert "Offence: <b>Robbery & theft · Examiner: Okafor" in shown_text(page)
    type_into(page, "Find a case", "arson")
    assert "No case has those words" in shown_text(page)


def test_a_new_case_is_refused_in_place_until_it_is_right(window, workspace, page, qtbot):
    click(page, "New case")
    form = dialog(page)
    for number, day, complaint in (
        ("24/117", "", "already a case"),
        ("25/1", "03/04/2025", "03/04/2025"),
    ):
        type_into(form, "Number", number)
        type_into(form, "Offence date", day)
        click(form, "Save")
        settle(window, qtbot)
        assert complaint in shown_text(form)
    type_into(form, "Offence date", "3 April 2025")
    type_into(form, "Notes", "Two witnesses")
    click(form, "Save")
    settle(window, qtbot)
    assert workspace.cases.get("25/1") == Case(
        "25/1", offence_date=date(2025, 4, 3), notes="Two witnesses"
    )
    assert "Date: 2025-04-03\nTwo witnesses" in shown_text(page)


def test_a_case_is_renumbered_closed_and_reopened(window, workspace, page, choose, qtbot):
    choose("24/117")
    click(page, "Edit")
    type_into(dialog(page), "Number", "24/118")
    with qtbot.waitSignal(window.session.cases_changed):
        click(dialog(page), "Save")
    settle(window, qtbot)
    click(page, "Close case")
    settle(window, qtbot)
    assert workspace.cases.get("24/118").closed
    click(page, "Reopen case")
    settle(window, qtbot)
    assert workspace.cases.get("24/118") == Case("24/118", "<b>Robbery & theft", examiner="Okafor")


def test_earlier_versions_are_folded_and_show_their_edits(
    window, workspace, sample, page, choose, qtbot
):
    tile = open_tile(sample.sketch_of("007"))
    workspace.search(replace(tile, edits=Edits(mirrored=True)), case="24/117")
    workspace.search(tile, case="24/117")
    choose("24/117")
    assert [(one[0], one[3]) for one in rows(page, "Runs")] == [("2", "007.png")]
    details = control(page, "Details of the run")
    assert tile.sha256 in details.toPlainText()
    assert "mirrored" not in details.toPlainText()
    click(page, "Show earlier versions")
    QTest.keyClick(control(page, "Runs"), Qt.Key.Key_Down)
    settle(window, qtbot)
    assert [one[2] for one in rows(page, "Runs")] == ["no verdict", "earlier version"]
    assert "mirrored" in details.toPlainText()


def test_runs_and_saved_queries_open_in_search(window, workspace, sample, page, choose, qtbot):
    workspace.search(sample.sketch_of("007"), case="24/117")
    workspace.cases.save_query("24/117", "=1+1", Query((open_tile(sample.sketch_of("008")),)))
    for tab, person in enumerate(("007", "008")):
        choose("24/117")
        page.findChild(QTabWidget).setCurrentIndex(tab)
        with qtbot.waitSignal(window.session.query_offered) as offer:
            click(page, "Open in Search")
        query, case, _ = offer.args
        assert (query.tiles[0].data, case) == (sample.sketch_of(person).read_bytes(), "24/117")


def test_a_run_moves_to_the_case_as_typed(window, workspace, sample, page, choose, qtbot):
    workspace.search(sample.sketch_of("007"))
    choose("Unfiled")
    click(page, "Move")
    control(dialog(page), "Case").setEditText("24/1")
    click(dialog(page), "Move")
    settle(window, qtbot)
    assert workspace.cases.run(1).case == "24/1"
    assert [one[0] for one in rows(page, "Runs")] == ["1"]


@pytest.mark.parametrize("action", ["Run again", "Run all open cases again"])
def test_running_again_shows_who_is_new(window, workspace, sample, page, choose, qtbot, action):
    workspace.search(sample.sketch_of("007"), case="24/117")
    workspace.enroll(sample.photo_of("301", 0))
    choose("24/117")
    click(page, action)
    settle(window, qtbot)
    rank = next(one.rank for one in workspace.cases.run(2).candidates if one.person == "301")
    assert rows(page, "Who is new") == [["24/117", "2", "007.png", str(rank), "301"]]
    for step in ("Review", "Begin review"):
        click(page, step)
        settle(window, qtbot)
    assert control(page, "Candidates").current() == rank - 1


def test_a_run_and_a_case_are_exported(
    window, workspace, sample, page, choose, save_as, tmp_path, qtbot
):
    run = workspace.search(sample.sketch_of("007"), case="24/117", top=3)
    choose("24/117")
    for action, name in (("Export run", "run.csv"), ("Export case", "case.zip")):
        save_as(tmp_path / name)
        click(page, action)
        settle(window, qtbot)
        assert f"Saved {tmp_path / name}" in shown_text(page)
    with open(tmp_path / "run.csv", encoding="utf-8-sig", newline="") as file:
        assert [one["person"] for one in csv.DictReader(file)] == [
            one.person for one in run.candidates
        ]
    with zipfile.ZipFile(tmp_path / "case.zip") as bundle:
        assert "runs/1/run.json" in bundle.namelist()


def test_the_disclosure_bundle_has_a_button_and_the_folder_is_offered_again(
    window, workspace, sample, page, choose, monkeypatch, tmp_path, qtbot
):
    offered = []

    def answer(_parent, _title, path, kinds):
        offered.append(path)
        return str(tmp_path / "bundle"), kinds.split(";;")[0]

    monkeypatch.setattr(QFileDialog, "getSaveFileName", answer)
    workspace.search(sample.sketch_of("007"), case="24/117", top=3)
    choose("24/117")
    for _ in range(2):
        click(page, "Disclosure bundle")
        settle(window, qtbot)
    assert zipfile.is_zipfile(tmp_path / "bundle.zip")
    assert offered == ["case 24-117", str(tmp_path / "case 24-117")]


def test_the_policy_refuses_an_export_in_place(
    window, workspace, sample, page, choose, save_as, tmp_path, qtbot
):
    workspace.search(sample.sketch_of("007"))
    workspace.policy = Policy(require_second_review=True)
    choose("Unfiled")
    with pytest.raises(AssertionError, match="0 visible"):
        control(page, "Export case")
    save_as(tmp_path / "run.csv")
    click(page, "Export run")
    settle(window, qtbot)
    assert "requires two reviewers' verdicts" in shown_text(page)
    assert not (tmp_path / "run.csv").exists()


def test_an_expungement_closes_open_dialogs_and_passes_over_closed_ones(window, qtbot):
    page = window.show_page("cases")
    click(page, "New case")
    closed = page.findChild(QDialog)
    with qtbot.waitSignal(closed.destroyed):
        click(closed, "Cancel")
    click(page, "New case")
    window.session.workspace.expunge("007", "order 12")
    window.session.refresh()
    settle(window, qtbot)
    assert page.findChild(QDialog) is None
