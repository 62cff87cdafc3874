import csv
import threading
from dataclasses import replace
from datetime import date

import pytest
from PySide6.QtCore import QMimeData, QSize, Qt, QUrl
from PySide6.QtGui import QImage, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from sketchdesk import Assessment
from sketchdesk.core.cases.case import Policy
from sketchdesk.core.cases.runs import DISCLAIMER, Candidate
from sketchdesk.core.gallery.filters import Filters
from sketchdesk.gui.common.choosers import PHOTO_MIME
from sketchdesk.gui.exporting import ExportDialog
from sketchdesk.gui.search.wording import score_in_words
from sketchdesk.gui.session import user_settings
from sketchdesk.gui.window import MainWindow
from sketchdesk.services.models.model_set import ModelSet
from tests.gui.actions import click, control, drop, shown_text, type_into
from tests.gui.search_user import Desk

CONTROL = Qt.KeyboardModifier.ControlModifier


@pytest.fixture
def desk(window, qtbot):
    return Desk(window, qtbot)


@pytest.fixture
def searched(desk, sample):
    desk.drop(sample.sketch_of("007"))
    return desk


def test_a_dropped_sketch_is_searched_once_and_compared_with_its_subject(searched):
    run = searched.run()
    assert len(searched.runs()) == 1
    assert searched.people()[0] == "007"
    assert [(card.badge, card.subtitle, card.figure) for card in searched.cards()] == [
        (str(one.rank), one.person, f"{one.score:z.2f}") for one in run.candidates
    ]
    for text in (run.finding, run.advice, "1. Núñez, José", "born 1966-03-25 · 166 cm"):
        assert searched.shows(text)
    for name in ("Query image", "Candidate's photo"):
        picture = control(searched.page, name)
        searched.qtbot.waitUntil(lambda picture=picture: picture.image is not None)
    regions = control(searched.page, "Score by region").accessibleDescription()
    assert f"Eyes {run.candidates[0].region_shares['eyes']:+z.2f}" in regions
    searched.press("Candidates", Qt.Key.Key_Right)
    assert searched.shows(f"Id {run.candidates[1].person}")


def test_a_second_drop_starts_anew_unless_it_lands_on_the_strip(searched, sample):
    searched.drop(sample.sketch_of("012"))
    assert (len(searched.run().query.tiles), searched.people()[0]) == (1, "012")
    mime = QMimeData()
    mime.setUrls([QUrl.fromLocalFile(str(sample.sketch_of("012", 1)))])
    searched.drop_on("Images of the query", mime)
    assert len(searched.run().query.tiles) == 2
    searched.drop_on("Image", mime)
    assert len(searched.run().query.tiles) == 1


def test_a_picture_is_pasted_and_text_is_explained(desk, sample):
    QApplication.clipboard().setImage(QImage(str(sample.sketch_of("007"))))
    QTest.keyClick(desk.page, Qt.Key.Key_V, CONTROL)
    desk.wait()
    assert desk.people()[0] == "007"
    QApplication.clipboard().setText("some words")
    QTest.keyClick(desk.page, Qt.Key.Key_V, CONTROL)
    assert desk.shows("There is no image to paste")


def test_each_correction_searches_again_and_each_image_has_its_own_undo(desk, sample):
    desk.drop(sample.sketch_of("007"), sample.sketch_of("007", 1))
    desk.click("Leave out the hair")
    desk.press("Images of the query", Qt.Key.Key_Right)
    desk.click("Mirror")
    first, second = (tile.edits for tile in desk.run().query.tiles)
    assert (first.covered, first.mirrored) == (("hair",), False)
    assert (second.covered, second.mirrored) == ((), True)
    desk.press("Images of the query", Qt.Key.Key_Left)
    QTest.keyClick(desk.page, Qt.Key.Key_Z, CONTROL)
    desk.wait()
    first, second = (tile.edits for tile in desk.run().query.tiles)
    assert (first.covered, second.mirrored) == ((), True)


def test_a_tile_s_controls_reach_the_search(desk, sample):
    desk.drop(sample.sketch_of("007"), sample.sketch_of("012"))
    desk.press("Weight", Qt.Key.Key_Up, 2)
    desk.press("Kind of image", Qt.Key.Key_End)
    desk.press("What the images show", Qt.Key.Key_Down)
    run = desk.run()
    assert (run.query.tiles[0].weight, run.query.tiles[0].kind) == (1.5, "photo")
    assert run.query.mode == "mix"
    shares = run.candidates[control(desk.page, "Candidates").current()].tile_shares
    described = control(desk.page, "Score by image").accessibleDescription()
    assert described == f"1. 007.png {shares[0]:+z.2f}, 2. 012.png {shares[1]:+z.2f}"
    desk.click("Use this image")
    assert desk.people()[0] == "012"
    desk.click("Remove")
    assert len(desk.run().query.tiles) == 1
    desk.press("Images of the query", Qt.Key.Key_Delete)
    assert desk.shows("Drop a sketch here")
    assert not desk.has_list()


def test_a_candidate_in_the_query_is_marked_and_passed_over(searched):
    searched.click("More like this")
    assert (searched.people()[0], searched.cards()[0].tag) == ("007", "In your query")
    assert control(searched.page, "Candidates").current() == 1
    searched.click("Not like this")
    assert [tile.unlike for tile in searched.run().query.tiles] == [False, False, True]


def test_a_dragged_card_joins_only_when_dropped_on_the_query_and_only_once(searched):
    mime = QMimeData()
    mime.setData(PHOTO_MIME, str(searched.cards()[3].photo).encode())
    for target, tiles in (("Candidates", 1), ("Image", 2), ("Image", 2)):
        searched.drop_on(target, mime)
        assert len(searched.run().query.tiles) == tiles


def test_a_failed_search_leaves_no_old_results(searched, sample, tmp_path):
    searched.drop(sample.blank())
    assert searched.shows("Click the eyes and the mouth")
    assert not searched.has_list()
    assert "Núñez" not in shown_text(searched.page)
    assert not control(searched.page, "Export").isEnabled()
    searched.drop(tmp_path / "missing.png")
    assert searched.shows("missing.png")
    searched.drop(*[sample.blank()] * 17)
    assert searched.shows("at most 16 images")


def test_a_slow_search_shows_old_results_as_old_and_can_be_cancelled(searched, monkeypatch):
    def never_ends(query, *, progress, **_):
        while True:
            progress.report("Searching")
            threading.Event().wait(0.01)

    with monkeypatch.context() as patch:
        patch.setattr(searched.workspace.searching, "run", never_ends)
        QTest.keyClick(control(searched.page, "Method"), Qt.Key.Key_End)
        assert searched.shows("Refreshing")
        assert all(card.dimmed for card in searched.cards())
        assert not control(searched.page, "Review").isEnabled()
        searched.qtbot.waitUntil(lambda: "Searching" in shown_text(searched.window))
        click(searched.window, "Cancel")
        assert searched.shows("cancelled")
    assert not searched.has_list()
    searched.click("Search again")
    assert searched.run().query.method == "cica"
    assert "would score as high" not in shown_text(searched.page)
    with pytest.raises(AssertionError, match="0 visible"):
        control(searched.page, "The score among strangers")


def test_filters_apply_stay_in_sight_and_say_whom_they_removed(searched):
    searched.click("Filters")
    searched.press("Sex", Qt.Key.Key_Down)
    searched.enter("Height from", "5'5\"")
    searched.click("Filters")
    assert sorted(searched.people()) == ["001", "003", "005", "007", "009", "011", "013"]
    assert searched.shows("sex M; height 165 ± 8 cm. They removed 17 of 24 people.")
    searched.click("Clear filters")
    assert len(searched.people()) == 24
    searched.enter("Length of the list", "5")
    assert len(searched.people()) == 5


@pytest.mark.parametrize(
    ("name", "text"), [("Age from", "25-35"), ("Photo until", "03/04/2010"), ("Height to", "tall")]
)
def test_a_filter_that_cannot_be_read_is_named_and_not_ignored(searched, name, text):
    searched.click("Filters")
    searched.enter(name, text)
    assert searched.shows(f"Filter “{name}”")
    assert not searched.has_list()
    searched.enter(name, "")
    assert searched.people()[0] == "007"


def test_a_stored_query_loads_with_all_its_settings(desk, sample):
    filters = Filters(
        "M", (20, 60), 3, date(2010, 1, 2), (160, 180), 4, ("blue", "amber"), ("black",),
        ("scar",), date(2001, 1, 1), date(2020, 1, 1),
    )  # fmt: skip
    images = sample.sketch_of("007"), sample.sketch_of("013")
    first = desk.workspace.search(*images, mode="mix", top=3, filters=filters, case="24-1")
    desk.page.load_query(first.query, "24-1")
    desk.wait()
    assert len(desk.runs("24-1")) == 2
    assert desk.run("24-1").query == first.query


def test_a_search_is_moved_to_a_new_case_and_saved_there(searched):
    searched.enter("Case", "<b>24 & 7")
    assert searched.runs("<b>24 & 7") == []
    searched.click("Move this one too")
    assert (searched.runs(), len(searched.runs("<b>24 & 7"))) == ([], 1)
    assert "is filed under" not in shown_text(searched.page)
    searched.click("Save query")
    searched.enter("Name", "First witness")
    saved = searched.workspace.cases.saved_queries("<b>24 & 7")
    assert saved == {"First witness": searched.run("<b>24 & 7").query}


@pytest.mark.parametrize(("moved", "sex"), [(False, None), (True, "M")])
def test_filters_reach_another_case_only_with_their_search(searched, sample, moved, sex):
    searched.click("Filters")
    searched.press("Sex", Qt.Key.Key_Down)
    searched.enter("Case", "24-2")
    assert searched.shows("cleared for the next search")
    assert searched.runs("24-2") == []
    if moved:
        searched.click("Move this one too")
    searched.drop(sample.sketch_of("012"))
    assert searched.run("24-2").query.filters.sex == sex


def test_corrections_stay_in_their_case_and_a_move_takes_every_run_of_the_query(desk, sample):
    desk.enter("Case", "24-1")
    desk.drop(sample.sketch_of("012"))
    desk.drop(sample.sketch_of("007"))
    desk.click("More like this")
    desk.press("Images of the query", Qt.Key.Key_Left)
    desk.click("Remove")
    desk.enter("Case", "24-2")
    desk.click("Mirror")
    assert (len(desk.runs("24-1")), desk.runs("24-2")) == (5, [])
    desk.click("Move this one too")
    assert [one.title[-7:] for one in desk.runs("24-1")] == ["012.png"]
    desk.click("Mirror")
    assert len(desk.runs("24-2")) == 5


def test_a_case_chosen_on_another_page_gets_the_next_search(desk, sample):
    desk.enter("Case", "24-1")
    desk.drop(sample.sketch_of("007"))
    desk.window.session.case_chosen.emit("24-2")
    desk.drop(sample.sketch_of("012"))
    assert [len(desk.runs(case)) for case in ("24-1", "24-2")] == [1, 1]


def test_a_query_whose_search_failed_can_be_saved(desk, sample):
    assert not control(desk.page, "Save query").isEnabled()
    desk.drop(sample.blank())
    assert desk.shows("No results")
    desk.click("Save query")
    desk.click("Save")
    assert desk.shows("needs a name")
    desk.enter("Name", "Unfinished")
    (tile,) = desk.workspace.cases.saved_queries("Unfiled")["Unfinished"].tiles
    assert tile.name.endswith("blank.png")


def test_a_card_dragged_from_the_gallery_to_the_rail_joins_the_query(searched):
    page = searched.window.show_page("gallery")
    searched.wait()
    people = control(page, "People")
    drop(control(searched.window, "Search page"), people.model().mimeData([people.index_of(2)]))
    searched.wait()
    assert searched.page.isVisible()
    assert [tile.name[-7:] for tile in searched.run().query.tiles] == ["007.png", "003.jpg"]


def test_giving_the_case_that_the_policy_wants_runs_the_search(desk, sample):
    desk.workspace.policy = Policy(require_case=True)
    desk.drop(sample.sketch_of("007"))
    assert desk.shows("requires a case number")
    desk.enter("Case", "24-9")
    assert (desk.people()[0], len(desk.runs("24-9"))) == ("007", 1)


def test_the_list_is_exported_as_csv_by_default(searched, monkeypatch, tmp_path):
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(tmp_path / "list"), ""))
    searched.click("Export")
    click(searched.page.window().findChild(ExportDialog), "Save")
    searched.wait()
    text = (tmp_path / "list.csv").read_text(encoding="utf-8-sig")
    assert DISCLAIMER in text
    assert [row["person"] for row in csv.DictReader(text.splitlines())] == searched.people()


def test_space_and_show_in_gallery_hand_over_to_the_other_pages(searched):
    session, heard = searched.window.session, []
    for signal in (session.review_wanted, session.person_wanted):
        signal.disconnect()
        signal.connect(lambda *values: heard.extend(values))
    searched.press("Candidates", Qt.Key.Key_Space)
    searched.click("Show in gallery")
    assert heard == [searched.run().key, 1, "007"]


def test_an_empty_gallery_points_to_its_page_and_a_change_only_offers_a_search(
    open_window, empty_workspace, qtbot, sample
):
    desk = Desk(open_window(empty_workspace), qtbot)
    desk.drop(sample.sketch_of("007"))
    assert desk.shows("The gallery is empty")
    assert control(desk.page, "Go to the Gallery page").isEnabled()
    for runs, (person, what) in enumerate((("001", "has"), ("007", "or the models have"))):
        empty_workspace.enroll(sample.photos / f"{person}.jpg")
        desk.window.session.refresh()
        assert desk.shows(f"The gallery {what} changed")
        assert len(desk.runs()) == runs
        desk.click("Search again")
        assert len(desk.cards()) == runs + 1


def test_an_expunged_person_leaves_the_results_and_the_query(searched):
    searched.click("More like this")
    searched.workspace.expunge("007", "court order")
    searched.window.session.refresh()
    assert searched.shows("expunged")
    searched.wait()
    assert control(searched.page, "Images of the query").count() == 1
    searched.click("Search again")
    assert "007" not in searched.people()


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"strangers": 1234.0}, "About 1,234 strangers in"),
        ({"strangers": 1.2}, "About one stranger in"),
        ({"strangers": 0.3}, "in about 1 of 3 searches"),
        ({"strangers": 0.8}, "in many searches"),
        ({"strangers": 0.02}, "in about 1 of 50 searches: not enough to stand out"),
        ({"score": -0.001}, "Score 0.00."),
        ({"strangers": 1e-9}, "(under 0.01 expected)"),
        ({"strangers": 1e-9, "in_query": True}, "already in your query"),
    ],
)
def test_strangers_in_words(changes, words):
    candidate = replace(Candidate(1, "a", None, "a.jpg", 1, 2.0), **changes)
    assert words in score_in_words(candidate, stands_out=candidate.strangers == 1e-9)


def test_a_run_says_what_changed_and_keeps_its_person_sought_and_witness(desk, sample):
    desk.enter("Case", "24-1")
    desk.enter("Person sought", "The driver")
    desk.drop(sample.sketch_of("007"))
    desk.click("Mirror")
    assert desk.shows("Run 2, filed under 24-1, The driver. Changed: mirrored.")
    desk.qtbot.waitUntil(control(desk.page, "Witness…").isEnabled)
    desk.click("Witness…")
    desk.enter("Date made", "soon")
    assert desk.shows("soon")
    type_into(desk.page, "Witness", "W. One")
    desk.enter("Date made", "2026-03-25")
    (image,) = desk.workspace.sought.images(desk.workspace.sought.find("24-1").key)
    assert image.origin() == "witness W. One, made 2026-03-25"
    desk.enter("Person sought", "The passenger")
    desk.click("Move this one too")
    assert [one.label for one in desk.workspace.sought.of_case("24-1")] == ["The passenger"]
    assert desk.shows("Run 2, filed under 24-1, The passenger.")


def test_the_other_face_in_a_picture_is_another_person_sought(desk, sample):
    desk.enter("Case", "24-1")
    desk.drop(sample.two_faces("007", "012"))
    first = desk.people()[0]
    desk.qtbot.waitUntil(lambda: bool(control(desk.page, "Image").choices()))
    desk.press("Image", Qt.Key.Key_N)
    assert {first, desk.people()[0]} == {"007", "012"}
    assert desk.shows("filed under 24-1, Person 2")
    desk.enter("Case", "24-2")
    desk.click("Move this one too")
    assert (desk.runs("24-1"), len(desk.workspace.sought.of_case("24-2"))) == ([], 2)


def test_a_named_person_shows_their_rank_and_the_list_comes_back(searched):
    rank = searched.people().index("013") + 1
    searched.click("Named person")
    type_into(searched.page, "Find a person", "sample 013")
    searched.wait()
    searched.click("Compare")
    assert searched.shows(f"Compared by name: rank {rank} of 24 people.")
    assert [(card.badge, card.subtitle) for card in searched.cards()] == [(str(rank), "013")]
    assert searched.shows("Id 013")
    searched.click("Back to the list")
    assert (len(searched.cards()), len(searched.runs())) == (24, 2)


def test_other_cases_show_by_their_sketches_and_their_flags(desk, sample):
    for case, person in (("A", "012"), ("B", "007")):
        run = desk.workspace.search(sample.sketch_of(person, 1), case=case)
    desk.workspace.reviews.assess(run.key, "Ada", 1, Assessment("flagged"))
    desk.enter("Case", "C")
    desk.drop(sample.sketch_of("007"))
    assert desk.shows("Flagged in another case: B.")
    desk.click("Unsolved cases")
    found = control(desk.page, "Similar faces")
    assert [found.item(row).text()[:9] for row in range(found.count())] == [
        "1. Case B",
        "2. Case A",
    ]


def test_a_dropped_video_is_searched_with_the_chosen_person_and_frames(desk, sample):
    desk.drop(sample.video())
    assert not control(desk.page, "Search with these frames").isEnabled()
    control(desk.page, "People in the video").setCurrentRow(1)
    desk.wait()
    chosen = control(desk.page, "Chosen frames")
    chosen.setCurrentRow(0)
    desk.click("Remove frame")
    kept = chosen.count()
    desk.press("Time in the video", Qt.Key.Key_End)
    desk.click("Add this frame")
    desk.click("Search with these frames")
    tiles = desk.run().query.tiles
    assert (len(tiles), tiles[-1].frame.seconds, desk.people()[0]) == (kept + 1, 3.9, "012")
    assert all(share > 2 / len(tiles) for share in desk.run().candidates[0].tile_shares)
    desk.click("Choose other frames of the video")
    control(desk.page, "People in the video").setCurrentRow(0)
    desk.wait()
    desk.click("Search with these frames")
    assert desk.people()[0] == "007"


def test_a_recorder_s_own_file_is_explained(desk, tmp_path):
    (tmp_path / "camera.dav").write_bytes(b"DHAV" + bytes(500))
    desk.drop(tmp_path / "camera.dav")
    assert desk.shows("export it as MP4")


def test_a_photo_brings_the_offer_of_a_network_and_a_sketch_does_not(desk, sample):
    desk.drop(sample.photo_of("007", 1))
    assert desk.shows("face-recognition network")
    desk.drop(sample.sketch_of("007"))
    assert "face-recognition network" not in shown_text(desk.page)


def test_a_search_that_waits_says_for_what(searched, monkeypatch):
    gate = threading.Event()

    def waits(progress):
        progress.report("Waiting for the index")
        gate.wait(15)

    monkeypatch.setattr(ModelSet, "make_ready", lambda _, progress: waits(progress))
    click(searched.page, "Mirror")
    assert searched.shows("Waiting for the index…")
    gate.set()
    searched.wait()
    assert "Waiting" not in shown_text(searched.page)


def test_a_list_shorter_than_is_worth_reading_offers_the_rest(searched):
    searched.enter("Length of the list", "5")
    state = searched.page.state
    state.show_run(replace(state.run, standout=False, reading=((12, 0.8),)))
    assert searched.shows("Look at the first 12 candidates.")
    click(searched.page, "Show 12")
    searched.wait()
    assert len(searched.cards()) == 12


def test_on_a_small_screen_the_window_leaves_room_for_its_title_bar(themed, workspace, monkeypatch):
    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(1366, 728))
    user_settings().remove("geometry")
    window = MainWindow(workspace)
    assert max(window.height(), window.minimumSizeHint().height()) <= 728 - 40
    window.close()
    window.deleteLater()
