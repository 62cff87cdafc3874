import re

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from sketchdesk import Assessment, Workspace
from sketchdesk.gui.cases.review_session import letters
from tests.gui.actions import click, click_card, control, shown_text
from tests.gui.review_user import Reviewer

Key = Qt.Key


@pytest.fixture
def user(window, run, qtbot):
    return Reviewer(window, qtbot)


def test_quick_keys_are_all_written_and_undone_in_order(workspace, run, user):
    user.open(run)
    user.press(Key.Key_X, Key.Key_Right, Key.Key_P, Key.Key_C)
    user.type("px jaw")
    user.press(Key.Key_Return, Key.Key_Right, Key.Key_P, Key.Key_X, Key.Key_Right)
    user.undo()
    user.settle()
    assert workspace.reviews.own(run.key, "Okafor").assessments == {
        1: Assessment("excluded"),
        2: Assessment("flagged", "px jaw"),
        3: Assessment("flagged"),
    }
    assert control(user.page, "Candidates").current() == 2
    assert [card.tag for card in user.cards()[:4]] == ["Excluded", "Flagged · notes", "Flagged", ""]
    for _ in range(5):
        user.undo()
    user.settle()
    assert not workspace.reviews.own(run.key, "Okafor").assessments


def test_a_half_typed_comment_survives_moving_on_and_quitting(window, workspace, run, user):
    user.open(run)
    grid = control(user.page, "Candidates")
    for position, text in ((0, "first"), (1, "half ty")):
        click_card(grid, position)
        user.press(Key.Key_C)
        user.type(text)
    window.close()
    with Workspace(workspace.folder) as reopened:
        assert reopened.reviews.own(run.key, "Okafor").assessments == {
            1: Assessment(comment="first"),
            2: Assessment(comment="half ty"),
        }


def test_the_checklist_is_answered_and_cleared_from_the_keyboard(workspace, run, user):
    user.open(run)
    control(user.page, "Checklist").setFocus(Qt.FocusReason.TabFocusReason)
    user.press(Key.Key_Space, Key.Key_Down, Key.Key_Right, Key.Key_Space)
    user.press(Key.Key_Down, Key.Key_Space, Key.Key_Space)
    user.settle()
    answers = workspace.reviews.own(run.key, "Okafor").assessments[1].checklist
    assert answers == {"outline": "similar", "hair": "different"}


def test_zoom_and_pan_move_both_faces_alike(workspace, sample, user):
    user.open(workspace.search(workspace.gallery.tile_of_person("007")))
    views = [user.faces()]
    user.press(Key.Key_Plus, Key.Key_Plus, Key.Key_Plus)
    views.append(user.faces())
    canvas = control(user.page, "Comparison")
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    QTest.mouseMove(canvas, QPoint(140, 130))
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton)
    views.append(user.faces())
    assert all(difference(*pair) < 1 for pair in views)
    assert difference(views[1][0], views[2][0]) > 10
    user.press(Key.Key_0)
    assert user.faces() == views[0]


def difference(first, second):
    spots = [(x, y) for x in range(20, 240, 11) for y in range(20, 280, 11)]
    gaps = (abs(first.pixelColor(*at).red() - second.pixelColor(*at).red()) for at in spots)
    return sum(gaps) / len(spots)


def test_overlay_and_wipe_run_from_the_photo_to_the_sketch(run, user):
    user.open(run)
    ends = []
    for view in ("Overlay", "Wipe"):
        user.press(Key.Key_Space)
        assert control(user.page, view).isChecked()
        for value in (0, 100):
            control(user.page, "How much of the query image shows").setValue(value)
            ends.append(user.faces()[0])
    assert difference(ends[0], ends[1]) > 20
    assert difference(ends[0], ends[2]) == difference(ends[1], ends[3]) == 0


def test_every_image_and_photo_can_be_compared_even_after_a_removal(workspace, sample, run, user):
    first = run.candidates[0]
    workspace.enroll(sample.photo_of(first.person, 1))
    workspace.editing.merge(workspace.people()[-1].id, into=first.person)
    workspace.editing.remove([first.photo_key])
    user.open(run)
    photos = control(user.page, "Candidate's photos")
    assert [photos.item(row).text() for row in range(photos.count())] == [
        f"{2000 + int(first.person)}-06-15\n(since removed)",
        "undated",
    ]
    assert [card.subtitle for card in user.cards()] == [one.person for one in run.candidates]
    before = user.faces()
    for key, changed in ((Key.Key_I, [True, False]), (Key.Key_N, [True, True])):
        user.press(key)
        assert [now != then for now, then in zip(user.faces(), before, strict=True)] == changed


def test_a_blind_review_gives_nothing_away(workspace, run, user):
    secrets = [run.headline, "007.png", "rank 1"]
    secrets += [text for one in run.candidates for text in (one.person, f"{one.score:z.2f}")]
    leak = rf"\b(?:{'|'.join(map(re.escape, secrets))})|Núñez|Sample|jpg"
    user.settle()
    control(user.page, "Cases").selectRow(1)
    user.settle()
    assert "Sample" not in user.everything()
    click(user.page, "Review blind")
    user.settle()
    user.begin()
    order = workspace.reviews.blind_order(run, "Okafor")
    assert [card.photo for card in user.cards()] == [
        run.candidates[rank - 1].photo_key for rank in order
    ]
    user.press(Key.Key_P)
    assert not re.findall(leak, user.everything())
    assert not any(card.badge for card in user.cards())
    user.conclude("Record a lead")
    assert not re.findall(leak, user.everything())
    review = workspace.reviews.own(run.key, "Okafor")
    assert (review.blind, review.outcome, list(review.assessments)) == (True, "lead", order[:1])
    click(user.page, "Blind")
    user.settle()
    assert all(one in user.everything() for one in ("Núñez", run.headline))


def test_a_review_is_not_blind_once_the_ranks_were_seen(workspace, run, user):
    user.open(run)
    click(user.page, "Blind")
    user.conclude("No viable candidate")
    review = workspace.reviews.own(run.key, "Okafor")
    assert (review.blind, review.outcome) == (False, "no viable candidate")


def test_a_verdict_must_fit_the_flags_is_confirmed_and_is_final(workspace, run, user):
    user.open(run)
    click(user.page, "Record a lead")
    assert "Flag the candidate who is the lead first." in shown_text(user.page)
    user.press(Key.Key_P)
    user.conclude("Record a lead", "Cancel")
    assert workspace.reviews.own(run.key, "Okafor").outcome is None
    user.conclude("Record a lead")
    user.press(Key.Key_X)
    user.undo()
    user.settle()
    review = workspace.reviews.own(run.key, "Okafor")
    assert (review.outcome, review.assessments) == ("lead", {1: Assessment("flagged")})
    assert "not saved" not in shown_text(user.page)


def test_a_second_reviewer_sees_the_first_only_after_their_own_verdict(workspace, run, user):
    workspace.reviews.assess(run.key, "Okafor", 1, Assessment("flagged", "<b>the jaw"))
    workspace.reviews.conclude(run.key, "Okafor", "lead", "quite sure")
    user.open(run, begin=False)
    assert control(user.page, "Reviewer").text() == ""
    user.declare(" ")
    assert "needs the reviewer's name" in shown_text(user.page)
    user.declare("Ruiz")
    assert not any(card.tag for card in user.cards())
    assert not any(one in user.everything() for one in ("the jaw", "quite sure", "Okafor"))
    user.conclude("No viable candidate")
    verdicts = control(user.page, "Verdicts").toPlainText()
    assert "Reviewer\nRuiz\nOkafor\nVerdict\nno viable candidate\nlead\n" in verdicts
    assert all(one in verdicts for one in ("differ", "quite sure", "Flagged\n<b>the jaw"))


def test_the_first_reviewer_confirms_a_name_that_the_second_is_not_offered(workspace, run, user):
    user.open(run, begin=False)
    assert control(user.page, "Reviewer").text() == "Okafor"
    user.declare("Ruiz")
    user.conclude("No viable candidate")
    assert workspace.reviews.own(run.key, "Ruiz").outcome == "no viable candidate"
    click(user.page, "Change reviewer")
    user.begin()
    assert "needs the reviewer's name" in shown_text(user.page)
    assert "Ruiz" not in user.everything()


def test_changing_reviewer_keeps_each_ones_work_apart(workspace, run, user):
    user.open(run)
    user.press(Key.Key_C)
    user.type("mine")
    click(user.page, "Change reviewer")
    user.declare("Ruiz")
    user.undo()
    user.press(Key.Key_X)
    user.settle()
    assert [workspace.reviews.own(run.key, name).assessments for name in ("Okafor", "Ruiz")] == [
        {1: Assessment(comment="mine")},
        {1: Assessment("excluded")},
    ]


def test_an_expunged_candidate_leaves_the_open_review(window, workspace, run, user):
    position = [one.person for one in run.candidates].index("007")
    user.open(run)
    control(user.page, "Candidates").set_current(position)
    user.press(Key.Key_C)
    user.type("007 again")
    workspace.expunge("007", "court order")
    window.session.refresh()
    user.settle()
    user.press(Key.Key_P)
    user.settle()
    assert user.cards()[position].description == f"{position + 1}, removed"
    assert "Núñez" not in user.everything()
    assert control(user.page, "Candidate's photos").count() == 0
    assert not workspace.reviews.own(run.key, "Okafor").assessments


def test_a_change_that_cannot_be_saved_is_reported(workspace, run, user):
    user.open(run)
    workspace.reviews.conclude(run.key, "Okafor", "no viable candidate")
    user.press(Key.Key_P)
    user.settle()
    assert "was not saved: Okafor has given a verdict" in shown_text(user.page)
    assert user.cards()[0].tag == ""


def test_blind_letters_continue_like_a_spreadsheets_columns():
    assert [letters(place) for place in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
