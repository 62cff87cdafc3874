"""What changes under a review, or between two, moves and loses nothing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from sketchdesk import Assessment, Case, Query, Workspace, open_tile
from tests.gui.actions import click, click_card, control, expunge_elsewhere, settle, shown_text
from tests.gui.review_user import Reviewer
from tests.gui.search_user import Desk
from tests.gui.tables import open_tab

Key = Qt.Key


def review_blind(window, qtbot, name="Okafor"):
    user = Reviewer(window, qtbot)
    user.settle()
    control(user.page, "Cases").selectRow(1)
    user.settle()
    click(user.page, "Review blind")
    user.settle()
    user.declare(name)
    return user


def test_second_reviewer_does_not_start_on_the_firsts_lead(window, run, qtbot):
    user = Reviewer(window, qtbot)
    user.open(run)
    click_card(control(user.page, "Candidates"), 6)
    user.press(Key.Key_P)
    user.conclude("Record a lead")
    click(user.page, "Change reviewer")
    user.declare("Bob")
    assert control(user.page, "Candidates").current() == 0


def test_a_comment_outlasts_anothers_expungement(window, workspace, run, qtbot):
    user = Reviewer(window, qtbot)
    user.open(run)
    user.press(Key.Key_C)
    user.type("the jaw is ")
    expunge_elsewhere(window, qtbot, run.candidates[-1].person)
    user.type("approximate")
    user.press(Key.Key_Return)
    user.settle()
    assert workspace.reviews.own(run.key, "Okafor").assessments == {
        1: Assessment(comment="the jaw is approximate")
    }


def test_a_blind_review_stays_on_its_candidate_at_an_expungement(window, workspace, run, qtbot):
    user = review_blind(window, qtbot)
    order = workspace.reviews.blind_order(run, "Okafor")
    click_card(control(user.page, "Candidates"), 5)
    expunge_elsewhere(window, qtbot, run.candidates[order[-1] - 1].person)
    user.press(Key.Key_P)
    user.settle()
    assert list(workspace.reviews.own(run.key, "Okafor").assessments) == [order[5]]


def test_seen_ranks_are_remembered_after_a_restart(open_window, workspace, run, qtbot):
    first = open_window(workspace)
    user = review_blind(first, qtbot)
    user.press(Key.Key_X)
    click(user.page, "Blind")
    assert "rank" in shown_text(user.page)
    assert user.cards()[0].badge == "1"
    user.settle()
    first.close()
    again = Workspace(workspace.folder)
    user = review_blind(open_window(again), qtbot)
    user.conclude("No viable candidate")
    assert not again.reviews.own(run.key, "Okafor").blind


def test_review_opens_on_the_compared_candidate(window, sample, qtbot):
    desk = Desk(window, qtbot)
    desk.drop(sample.sketch_of("007"))
    click_card(control(desk.page, "Candidates"), 4)
    desk.click("Review")
    user = Reviewer(window, qtbot)
    user.begin()
    assert control(user.page, "Candidates").current() == 4


def test_the_chosen_saved_query_outlasts_a_refresh(window, workspace, run, sample, qtbot):
    for name, person in (("a", "001"), ("b", "002")):
        workspace.cases.save_query("24/117", name, Query((open_tile(sample.sketch_of(person)),)))
    user = Reviewer(window, qtbot)
    user.settle()
    control(user.page, "Cases").selectRow(1)
    user.settle()
    user.page.findChild(QTabWidget).setCurrentIndex(1)
    control(user.page, "Saved queries").selectRow(1)
    window.show_page("search")
    window.show_page("cases")
    user.settle()
    assert control(user.page, "Saved queries").current() == 1


def test_a_scrolled_audit_log_survives_an_expungement(window, workspace, qtbot):
    for number in range(230):
        workspace.cases.create(Case(f"c{number}"))
    page = window.show_page("workspace")
    open_tab(page, "Workspace sections", "Audit log")
    settle(window, qtbot)
    control(page, "Audit entries").verticalScrollBar().setValue(100)
    expunge_elsewhere(window, qtbot, "020")
    assert "receipt" in control(page, "Whole entry").toPlainText()
