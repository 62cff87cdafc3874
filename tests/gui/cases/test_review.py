import re
from dataclasses import replace

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from sketchdesk import Assessment, Case, Details, Workspace
from sketchdesk.gui.review.state import Listed, letters
from sketchdesk.store.folder import Store
from tests.gui.actions import click_card, control, expunge_elsewhere, shown_text, type_into


def views(workspace, run, name="Okafor"):
    return workspace.reviews.own(run.key, name).assessments


@pytest.fixture
def long_run(workspace, run):
    """A list of 200. Each person needs a row, but not a face of their own."""
    store = Store(workspace.folder, create=False)
    with store.db.write():
        people = [store.people.add(f"X{number}") for number in range(200)]
        rows = ({"person": key, "state": "removed", "sha256": bytes(32)} for key in people)
        photos = [store.db.insert("photos", **row) for row in rows]
    store.close()
    listed = [
        replace(run.candidates[0], rank=at, photo_key=key) for at, key in enumerate(photos, 1)
    ]
    return workspace.cases.file_run(replace(run, case="Long", candidates=tuple(listed)), people, "")


@pytest.mark.parametrize("hiding", [False, True])
def test_200_candidates_are_sifted_to_5_in_under_60_keys_and_clicks(
    workspace, long_run, user, hiding
):
    user.open(long_run)
    sheet, wanted, actions = user.sheet, {"3", "40", "41", "118", "199"}, 0
    assert len(sheet.in_view()) >= 40
    assert sheet.columnWidth(0) >= 90
    if hiding:
        user.press("H")
        actions += 1
    while not all(card.tag in ("Flagged", "Excluded") for card in user.cards()):
        user.settle()
        for position in sheet.in_view():
            if (card := sheet.card(position)).badge in wanted and card.tag != "Flagged":
                click_card(sheet, position)
                user.press("P")
                actions += 2
        user.settle()
        user.press("R")
        actions += 1
        assert actions <= 17
    user.press("S")
    assert {card.badge for card in user.cards()} == wanted
    user.conclude()
    review = workspace.reviews.own(long_run.key, "Okafor")
    assert (review.flagged, len(review.assessments)) == (set(map(int, wanted)), 200)
    assert (review.looked_at, review.listed) == (200, 200)


def test_a_verdict_asks_if_most_were_not_looked_at(workspace, long_run, user):
    user.open(long_run)
    user.press("Ctrl+A", "X")
    user.click("Give verdict")
    assert "You have not looked at 1" in shown_text(user.front())
    assert not control(user.front(), "Record verdict").isEnabled()
    user.click("Cancel")
    user.conclude()
    assert workspace.reviews.own(long_run.key, "Okafor").looked_at == len(user.sheet.in_view())


def test_keys_mark_and_advance_and_are_undone_in_order(workspace, run, user):
    user.open(run)
    user.press("X", "P", "Left", "C")
    user.type("px jaw")
    user.press("Return", "Right", "Space", "Shift+Right", "Shift+Right", "X", "P", "Ctrl+Z")
    user.settle()
    excluded = dict.fromkeys((1, 3, 4, 5), Assessment("excluded"))
    assert views(workspace, run) == {**excluded, 2: Assessment("flagged", "px jaw")}
    assert [card.tag for card in user.cards()[:2]] == ["Excluded", "Flagged · note"]
    user.press("H")
    assert [card.badge for card in user.cards()[:2]] == ["2", "6"]
    user.press("F")
    assert [card.badge for card in user.cards()] == ["2"]
    user.press(*["Ctrl+Z"] * 5)
    user.settle()
    assert not views(workspace, run)


def test_a_half_typed_comment_survives_moving_on_an_expungement_and_quitting(
    window, workspace, run, user, qtbot
):
    user.open(run)
    user.press("C")
    user.type("the jaw is ")
    expunge_elsewhere(window, qtbot, run.candidates[-1].person)
    user.type("approximate")
    user.press("Return", "Right", "C")
    user.type("half ty")
    window.close()
    with Workspace(workspace.folder) as reopened:
        comments = [view.comment for view in views(reopened, run).values()]
    assert comments == ["the jaw is approximate", "half ty"]


def test_the_checklist_and_annotations_are_kept(workspace, run, user):
    user.open(run)
    user.press("Space")
    plain = user.faces()
    user.press("A")
    canvas = control(user.page, "Comparison")
    QTest.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=canvas.panes()[1].center().toPoint())
    user.type("scar px")
    user.press("Return")
    control(user.page, "Checklist").setFocus(Qt.FocusReason.TabFocusReason)
    user.press("Space", "Down", "Right", "Space", "Down", "Space", "Space")
    assert [now != then for now, then in zip(user.faces(), plain, strict=True)] == [False, True]
    view = views(workspace, run)[1]
    assert (view.mark, view.checklist) == (None, {"outline": "similar", "hair": "different"})
    (note,) = view.annotations
    assert (note.text, note.picture) == (
        "scar px",
        workspace.gallery.photo(run.at(1).photo_key).sha256,
    )
    assert (note.x, note.y) == pytest.approx((0.5, 0.5), abs=0.01)


def difference(first, second):
    spots = [(x, y) for x in range(20, 240, 11) for y in range(20, 280, 11)]
    gaps = (abs(first.pixelColor(*at).red() - second.pixelColor(*at).red()) for at in spots)
    return sum(gaps) / len(spots)


def test_the_sketch_is_unmasked_and_both_faces_zoom_and_pan_alike(workspace, user):
    tile = workspace.gallery.tile_of_person("007")
    run = workspace.search(replace(tile, edits=replace(tile.edits, covered=("eyes", "hair"))))
    user.open(run, rank=next(one.rank for one in run.candidates if one.person == "007"))
    user.press("Space")
    seen = [user.faces()]
    user.press("+", "+", "+")
    seen.append(user.faces())
    canvas = control(user.page, "Comparison")
    QTest.mousePress(canvas, Qt.MouseButton.LeftButton, pos=QPoint(100, 100))
    QTest.mouseMove(canvas, QPoint(140, 130))
    QTest.mouseRelease(canvas, Qt.MouseButton.LeftButton)
    seen.append(user.faces())
    assert all(difference(*pair) < 1 for pair in seen)
    assert difference(seen[1][0], seen[2][0]) > 10
    for name in ("Brightness", "Contrast"):
        control(user.page, name).setValue(60)
        assert [difference(*pair) > 5 for pair in zip(user.faces(), seen[2], strict=True)] == [
            False,
            True,
        ]
        control(user.page, name).setValue(0)
    user.press("0")
    assert user.faces() == seen[0]


def test_overlay_and_wipe_run_from_the_photo_to_the_sketch(run, user):
    user.open(run)
    user.press("Space")
    ends = []
    for _ in ("Overlay", "Wipe"):
        user.press("V")
        for value in (0, 100):
            control(user.page, "How much of the sketch shows").setValue(value)
            ends.append(user.faces()[0])
    assert difference(ends[0], ends[1]) > 20
    assert difference(ends[0], ends[2]) == difference(ends[1], ends[3]) == 0


def test_every_image_and_photo_can_be_compared_even_after_a_removal(workspace, sample, run, user):
    first = run.candidates[0]
    workspace.enroll(sample.photo_of(first.person, 1))
    workspace.editing.merge(workspace.people()[-1].id, into=first.person)
    workspace.editing.remove([first.photo_key])
    user.open(run)
    user.press("Space")
    before = user.faces()
    assert control(user.page, "Candidate's photos (N)").currentText().endswith("since removed")
    for key, changed in (("I", [True, False]), ("N", [True, True])):
        user.press(key)
        assert [now != then for now, then in zip(user.faces(), before, strict=True)] == changed


def test_imported_columns_show_and_filter_and_other_cases_are_noticed(
    window, workspace, sample, run, user
):
    window.session.settings.setValue("units", "imperial")
    details = Details("<b>Kim", height_cm=180, extra={"Custody": "held"})
    workspace.editing.set_details(run.at(4).person, details)
    elsewhere = workspace.search(*run.query.tiles, case="Other")
    workspace.reviews.assess(elsewhere.key, "Ruiz", 4, Assessment("flagged"))
    user.open(run)
    type_into(user.page, "Filter", "custody: held")
    control(user.page, "Show under each face").setCurrentText("Custody")
    assert [(card.badge, card.title, card.tag) for card in user.cards()] == [
        ("4", "held", "Other case")
    ]
    record = control(user.page, "Record of the candidate").toPlainText()
    assert "Flagged in another case: Other" in record
    assert re.search(r"5\D+11", record)


@pytest.mark.parametrize(
    ("wanted", "found"),
    [
        ("in custody", "Núñez Fred"), ("custody: in", "Núñez"), ("Custody:", "Núñez Fred Ingram"),
        ("precinct: 1", "Núñez"), ("red", "Ingram"), ("aliases: red", "Ingram"), ("nunez", "Núñez"),
    ],
)  # fmt: skip
def test_the_filter_reads_values_and_not_the_names_of_columns(wanted, found):
    listed = [
        Listed(1, "Núñez", facts=(("custody", "in custody"), ("precinct", "1"))),
        Listed(2, "Fred", facts=(("custody", "not in custody"), ("precinct", "12"))),
        Listed(3, "Ingram", facts=(("custody", "at large"), ("Aliases", "Slim; Red"))),
    ]
    assert [one.title for one in listed if one.fits(wanted)] == found.split()


def test_more_candidates_come_on_demand_and_marks_stay(workspace, sample, user):
    user.open(workspace.search(sample.sketch_of("007"), case="C1", top=5))
    user.press("P")
    user.click("Search deeper")
    assert (len(user.cards()), user.cards()[0].tag, user.sheet.current()) == (24, "Flagged", 5)


def test_a_blind_reviewer_passes_no_notes_or_marks(workspace, run, user):
    workspace.cases.update(run.case, Case(run.case, notes="SECRET address"))
    workspace.reviews.assess(run.key, "Okafor", 1, Assessment("flagged", "SECRET jaw"))
    workspace.reviews.conclude(run.key, "Okafor", "lead", "SECRET reason")
    leak = rf"\b(?:{'|'.join(one.person for one in run.candidates)})\b|Núñez|Sample"
    leak += "|jpg|png|SECRET|Best rank"
    passed = []
    for step in (
        lambda: user.tab("Awaiting review"), lambda: user.click("Begin"),
        lambda: user.begin("Ruiz"), lambda: user.press("P", "Left", "Space"), user.conclude,
    ):  # fmt: skip
        step()
        user.settle()
        passed.append(user.everything())
    order = workspace.reviews.blind_list(workspace.sought.of_run(run.key).key, "Ruiz")
    assert [(card.photo, card.badge) for card in user.cards()] == [(one.photo, "") for one in order]
    user.click("Back")
    assert re.findall(leak, "\n".join([*passed, user.everything()])) == []
    review = workspace.reviews.own(run.key, "Ruiz")
    assert (review.blind, review.flagged) == (True, {order[0].best_rank})


def test_a_review_is_not_blind_once_the_ranks_were_seen(workspace, run, user):
    user.open(run)
    user.click("Change reviewer")
    user.click("Blind")
    user.begin("Okafor")
    assert "not recorded as blind" in shown_text(user.page)
    user.conclude()
    review = workspace.reviews.own(run.key, "Okafor")
    assert (review.blind, review.outcome) == (False, "no viable candidate")


def test_a_second_reviewer_sees_the_first_only_after_their_own_verdict(workspace, run, user):
    user.open(run, rank=7)
    user.press("P")
    user.conclude("<b>quite sure")
    user.press("X", "Ctrl+Z")
    assert user.cards()[0].description.startswith("7")
    user.click("Change reviewer")
    user.click("Begin review")
    assert "Choose your name" in shown_text(user.page)
    user.click("Add a reviewer")
    user.fill("Add", Name="D. Okafor")
    assert "has Okafor" in shown_text(user.front())
    user.click("Cancel")
    user.begin("Ruiz")
    assert (user.sheet.current(), {card.tag for card in user.cards()}) == (0, {""})
    assert not any(one in user.everything() for one in ("quite sure", "Okafor"))
    user.conclude()
    user.click("See leads and verdicts")
    verdicts = control(user.page, "Leads and verdicts").toPlainText()
    assert all(one in verdicts for one in ("disagree", "<b>quite sure", "one system account"))
    assert views(workspace, run) == {7: Assessment("flagged")}


def test_an_expunged_candidate_leaves_the_open_review(window, workspace, run, user, qtbot):
    user.open(run, rank=next(one.rank for one in run.candidates if one.person == "007"))
    user.press("Space")
    expunge_elsewhere(window, qtbot, "007")
    assert (len(user.cards()), "Núñez" in user.everything()) == (23, False)


def test_a_change_that_cannot_be_saved_is_reported(workspace, run, user):
    user.open(run)
    workspace.reviews.conclude(run.key, "Okafor", "no viable candidate")
    user.press("P")
    user.settle()
    assert "was not saved: Okafor has given a verdict" in shown_text(user.page)
    assert user.cards()[0].tag == ""


def test_blind_letters_continue_like_a_spreadsheets_columns():
    assert [letters(place) for place in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]
