import zipfile
from dataclasses import replace
from datetime import date

import numpy as np
import pypdfium2
from PIL import Image
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog

from sketchdesk import Assessment, Case, Edits, Query, open_tile
from sketchdesk.gui.cases.sought_tab import SoughtTab
from sketchdesk.gui.review.file_window import ReviewFileWindow
from tests.gui.actions import (
    click,
    control,
    drop_files,
    expunge_elsewhere,
    shown_text,
    type_into,
)
from tests.reports.sample import words


def lead(workspace, run, name, rank):
    workspace.reviews.assess(run.key, name, rank, Assessment("flagged"))
    workspace.reviews.conclude(run.key, name, "lead")


def test_cases_show_status_and_outcome_and_are_found_by_any_word(workspace, run, user):
    workspace.cases.update(run.case, Case(run.case, "<b>Robbery & theft", examiner="Okafor"))
    lead(workspace, run, "Okafor", 1)
    user.open_case("Unfiled")
    user.click("Back")
    type_into(user.page, "Find a case", "okafor THEFT")
    assert user.rows("Cases") == [
        ["24/117", "awaits second review", "lead", "Okafor", "", "<b>Robbery & theft"]
    ]
    type_into(user.page, "Find a case", "arson")
    assert "No case has those words" in shown_text(user.page)


def test_a_case_is_opened_renumbered_closed_and_reopened(window, workspace, run, user, qtbot):
    user.click("New case")
    for number, day, complaint in (
        ("24/117", "", "already a case"),
        ("25/1", "03/04/2025", "03/04/2025"),
    ):
        user.fill("Save", Number=number, Offence_date=day)
        assert complaint in shown_text(user.front())
    with qtbot.waitSignal(window.session.case_chosen) as chosen:
        user.fill("Save", Offence_date="3 April 2025", Notes="Two witnesses")
    assert chosen.args == ["25/1"]
    assert "Date: 2025-04-03\nTwo witnesses" in shown_text(user.page)
    user.click("Edit")
    user.fill("Save", Number="25/2")
    user.click("Close case")
    assert workspace.cases.get("25/2").closed
    user.click("Reopen case")
    assert workspace.cases.get("25/2") == Case(
        "25/2", offence_date=date(2025, 4, 3), notes="Two witnesses"
    )


def test_images_are_added_parted_joined_and_identified(workspace, sample, run, user, answer_with):
    user.open_case(run.case)
    answer_with(sample.sketch_of("012"))
    user.click("Add image")
    user.fill("Save", Witness="W3", Date_made="1 March 2026")
    images = control(user.page, "Images")
    assert "Witness W3, made 2026-03-01" in images.item(2).text()
    images.setCurrentRow(2)
    user.click("Move image")
    user.click("Move")
    assert [
        len(workspace.sought.images(one.key)) for one in workspace.sought.of_case(run.case)
    ] == [2, 1]
    user.menu("Join")
    user.click("Join")
    assert images.count() == 3
    user.menu("Record a confirmed")
    user.fill("Record", Find="nunez", Evidence="DNA report")
    assert (
        "Identified as Núñez, José (007)" in control(user.page, "Leads and verdicts").toPlainText()
    )


def test_two_faces_in_a_dropped_picture_are_two_people_sought(workspace, sample, user, tmp_path):
    both = [np.asarray(Image.open(sample.sketch_of(one))) for one in ("007", "012")]
    Image.fromarray(np.hstack(both)).save(picture := tmp_path / "both.png")
    user.click("New case")
    user.fill("Save", Number="C1")
    drop_files(user.page.findChild(SoughtTab), picture)
    user.settle()
    user.fill("Save", Witness="W1")
    firsts = set()
    for one in workspace.sought.of_case("C1"):
        assert [image.witness for image in workspace.sought.images(one.key)] == ["W1"]
        firsts.add(workspace.search(*workspace.sought.query(one.key).tiles).at(1).person)
    assert firsts == {"007", "012"}


def test_a_wrong_image_is_removed_unless_it_was_searched(workspace, sample, run, user, answer_with):
    user.open_case(run.case)
    user.click("Remove")
    user.click("Remove")
    assert "was searched, so it stays" in shown_text(user.front())
    user.click("Cancel")
    answer_with(wrong := sample.sketch_of("012"))
    user.click("Add image")
    user.fill("Save")
    control(user.page, "Images").setCurrentRow(2)
    user.click("Remove")
    user.click("Remove")
    assert control(user.page, "Images").count() == 2
    assert not list(workspace.folder.rglob(f"*{open_tile(wrong).sha256[2:]}*"))
    assert workspace.verify().problems == []


def test_the_next_search_goes_to_a_case_that_was_just_opened(window, workspace, sample, user):
    for number, person in (("C1", "007"), ("C2", "012")):
        if number == "C2":
            window.show_page("cases")
            user.click("Back")
        user.click("New case")
        user.fill("Save", Number=number)
        drop_files(window.show_page("search"), sample.sketch_of(person))
        user.settle()
    assert [[one.key for one in workspace.cases.runs(case)] for case in ("C1", "C2")] == [[1], [2]]


def test_runs_of_one_image_are_told_apart_and_move_together(workspace, sample, user):
    tile = open_tile(sample.sketch_of("007"))
    for edits in (Edits(), Edits(covered=("hair",))):
        workspace.search(replace(tile, edits=edits))
    user.open_case("Unfiled")
    assert [one[-1] for one in user.rows("Runs")] == ["since run 1: hair left out", ""]
    assert tile.sha256 in control(user.page, "Details of the run").toPlainText()
    user.click("Move")
    control(user.front(), "Case").setEditText("24/1")
    user.click("Move")
    assert [one.key for one in workspace.cases.runs("24/1")] == [2, 1]


def test_images_runs_and_saved_queries_open_in_search(window, workspace, sample, run, user, qtbot):
    workspace.cases.save_query(run.case, "=1+1", Query((open_tile(sample.sketch_of("008")),)))
    user.open_case(run.case)
    for tab, action, person, sought in (
        ("People", "Search", "007", "Person 1"),
        ("Runs", "Open in Search", "007", "Person 1"),
        ("Saved", "Open in Search", "008", ""),
    ):
        window.show_page("cases")
        user.tab(tab)
        with qtbot.waitSignal(window.session.query_offered) as offer:
            click(user.page, action)
        query, *filing = offer.args
        assert (query.tiles[0].data, filing) == (
            sample.sketch_of(person).read_bytes(),
            [run.case, sought],
        )


def test_running_again_shows_who_is_new(workspace, sample, run, user):
    workspace.enroll(sample.photo_of("301", 0))
    user.click("Run all open cases again")
    rank = next(one.rank for one in workspace.cases.run(2).candidates if one.person == "301")
    assert [one[3:] for one in user.rows("Who is new")] == [[str(rank), "301"]]
    user.click("Review")
    user.begin("Okafor")
    assert user.sheet.card(user.sheet.current()).title == "301"


def test_a_named_person_joins_the_shortlist_as_such(workspace, sample, user):
    run = workspace.search(sample.sketch_of("007"), case="C1", top=1)
    user.open_case("C1")
    user.menu("Compare with a named")
    user.fill("Compare", Find_a_person="015")
    assert "Compared by name: rank" in shown_text(user.page)
    user.click("See in the shortlist")
    user.begin("Okafor")
    assert [card.tag for card in user.cards()] == ["", "By name"]
    assert not workspace.cases.runs(run.case)[-1].superseded


def test_a_disagreement_is_adjudicated_from_the_queue(workspace, run, user):
    lead(workspace, run, "Okafor", 1)
    lead(workspace, run, "Ruiz", 2)
    user.settle()
    user.window.session.cases_changed.emit()
    user.tab("Awaiting review")
    user.click("Begin")
    user.click("Adjudicate")
    user.choose_name("Chief")
    user.fill("Record decision", Reasons="the ears")
    assert "Decide on each lead" in shown_text(user.front())
    for rank in (1, 2):
        control(user.front(), f"Decision on {run.at(rank).person}").setCurrentIndex(2 - rank)
    user.click("Record decision")
    assert [one.state for one in workspace.reviews.leads(1)] == ["rejected", "upheld"]
    assert "Chief upheld it: the ears" in control(user.page, "Leads and verdicts").toPlainText()


def test_a_review_file_goes_out_and_its_verdict_comes_back(
    workspace, sample, user, answer_with, tmp_path, qtbot
):
    workspace.search(sample.sketch_of("007"), case="C1", top=4)
    user.open_case("C1")
    answer_with(tmp_path / "a.sdreview")
    user.menu("Save a review file")
    user.click("Back")
    user.click("Open a review file or verdict")
    there = user.page.findChild(ReviewFileWindow)
    there.activateWindow()
    qtbot.waitUntil(lambda: "of 4" in shown_text(there) and not there.jobs.running)
    QTest.keyClick(there.focusWidget(), "p")
    answer_with(tmp_path / "a.sdverdict")
    user.click("Give verdict")
    user.fill("Record verdict", Reviewer="Ruiz")
    qtbot.waitUntil(lambda: "Send this file back" in shown_text(there))
    there.close()
    user.click("Open a review file or verdict")
    user.click("Record")
    said = control(user.page, "Leads and verdicts").toPlainText()
    assert "Ruiz: flagged (blind; 4 of 4 looked at)" in said


def test_a_case_is_exported(run, user, answer_with, tmp_path):
    user.open_case(run.case)
    answer_with(tmp_path / "case.zip")
    user.click("Disclosure bundle")
    user.click("Save")
    assert zipfile.is_zipfile(tmp_path / "case.zip")


def test_a_lead_sheet_is_saved_after_seeing_what_it_holds(run, user, answer_with, tmp_path):
    reviews = user.window.session.workspace.reviews
    reviews.assess(run.key, "Ada", 1, Assessment("flagged"))
    reviews.conclude(run.key, "Ada", "lead")
    user.open_case(run.case)
    user.click("Lead sheet")
    user.click("File names and paths")
    held, _, unsaid = shown_text(user.front()).partition("It will leave out")
    assert ("•  File names" in held, "•  Case notes" in unsaid) == (True, True)
    answer_with(tmp_path / "lead.pdf")
    user.fill("Save", Agency_heading="Northbridge")
    text = words(*pypdfium2.PdfDocument(tmp_path / "lead.pdf"))
    assert ("Northbridge Lead sheet" in text, "Photo file" in text) == (True, True)


def test_an_expungement_closes_open_dialogs_and_passes_over_closed_ones(window, user, qtbot):
    user.click("New case")
    with qtbot.waitSignal(user.front().destroyed):
        user.click("Cancel")
    user.click("New case")
    expunge_elsewhere(window, qtbot, "007")
    assert user.page.findChild(QDialog) is None
