import csv
import shutil

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog, QLabel, QToolTip

from sketchdesk.gui.evaluate.offer import NetworkOffer
from sketchdesk.gui.theme import apply_theme, colour
from sketchdesk.services.models.training import Training
from tests.gui.actions import click, control, drop_files, settle, shown_text, type_into
from tests.gui.tables import choose_row, open_tab, rows_of
from tests.networks import dlib_file, write_identity_model
from tests.support import identify


@pytest.fixture
def page(window, qtbot):
    page = window.show_page("evaluate")
    settle(window, qtbot)
    return page


@pytest.fixture
def press(window, page, qtbot):
    def press(name):
        click(page, name)
        settle(window, qtbot)

    return press


def drop_on(page, field, path):
    drop_files(control(page, field).parentWidget(), path)


@pytest.fixture
def ready(page, sample, tmp_path):
    """Of four probes, 003 is really the photo of 004 and 005 is blank; 300 is a stranger."""
    probes = tmp_path / "probes"
    probes.mkdir()
    for name, person in (("001", "001"), ("002", "002"), ("003", "004")):
        shutil.copy(sample.photos / f"{person}.jpg", probes / f"{name}.jpg")
    shutil.copy(sample.blank(), probes / "005.png")
    shutil.copy(sample.sketch_of("300"), probes)
    drop_on(page, "Gallery folder", sample.photos)
    type_into(page, "Probes folder", f'"{probes}" ')


def test_identification_shows_figures_curves_and_misses(window, page, ready, press, qtbot):
    click(page, "cICA")
    press("Run evaluation")
    assert "4 probes, and 1 of absent people, against 24 people" in shown_text(page)
    best, cica = rows_of(page, "Figures")
    assert [cell.split()[0] for cell in (best[0], best[1], best[3])] == ["Best", "50.0", "75.0"]
    assert (cica[0], cica[4], cica[5]) == ("cICA", "too few people", "not calibrated")

    plot = control(page, "Found by rank (CMC)")
    QTest.keyClick(plot, Qt.Key.Key_Right)
    assert plot.accessibleDescription() == "Rank: 1\nBest: 50.0%\ncICA: 50.0%"
    assert QToolTip.text() == plot.accessibleDescription()
    click(page, "Show cICA")
    QTest.mouseMove(plot.viewport(), QPoint(plot.width() - 3, 40))
    qtbot.waitUntil(lambda: plot.accessibleDescription() == "Rank: 24\nBest: 75.0%")

    open_tab(page, "Results", "Misses")
    blank, wrong = rows_of(page, "Misses, the worst first")
    assert (blank, wrong[1]) == (["no face", "005.png"], "003.jpg")
    choose_row(page, "Misses, the worst first", 1)
    settle(window, qtbot)
    assert f"Rank {wrong[0]}: 003" in shown_text(page)
    assert "Rank 1: 004" in shown_text(page)
    own, first = (control(page, one).image for one in ("The person's own photo", "First candidate"))
    assert own.size() == first.size() == control(page, "Probe").image.size()
    assert own != first

    open_tab(page, "Results", "Skipped files")
    [(path, reason)] = rows_of(page, "Skipped files")
    assert (path[-7:], reason) == ("005.png", "no face found")


def test_results_are_exported_follow_the_theme_and_go_on_an_expungement(
    window, page, ready, press, qapp, qtbot, tmp_path, monkeypatch
):
    press("Run evaluation")
    monkeypatch.setattr(QFileDialog, "getExistingDirectory", lambda *_: str(tmp_path / "plots"))
    press("Export PNG and CSV")
    with open(tmp_path / "plots/cmc.csv", encoding="utf-8-sig", newline="") as file:
        assert list(csv.reader(file))[1] == ["Best", "1", "50.0"]
    with Image.open(tmp_path / "plots/roc.png") as picture:
        assert picture.size == (1350, 750)

    plot = control(page, "Verification (ROC)")
    for theme in ("dark", "light"):
        apply_theme(qapp, theme)
        settle(window, qtbot)
        assert plot.backgroundBrush().color() == colour("panel")

    window.session.workspace.expunge("004", "order 1")
    window.session.refresh()
    settle(window, qtbot)
    assert "4 probes" not in shown_text(page)


def test_retrieval_has_a_plot_for_each_size_of_query(page, press, sample, tmp_path, monkeypatch):
    monkeypatch.setattr("sketchdesk.services.evaluation.evaluating.QUERIES", 3)
    for person in ("001", "002", "003"):
        (tmp_path / "faces" / person).mkdir(parents=True)
        for sitting in range(3):
            shutil.copy(
                sample.photo_of(person, sitting), tmp_path / f"faces/{person}/{sitting}.jpg"
            )
    QTest.keyClick(control(page, "Test"), Qt.Key.Key_Down)
    drop_on(page, "Gallery folder", tmp_path / "faces")
    click(page, "cICA")
    press("Run evaluation")
    assert "9 photos of 3 people" in shown_text(page)
    listed = [" ".join(row[:2]) for row in rows_of(page, "Figures")]
    assert listed == ["Best 1", "Best 2", "cICA 1", "cICA 2"]
    QTest.keyClick(sizes := control(page, "Size of the queries"), Qt.Key.Key_Down)
    assert sizes.currentText() == "Queries of 2 images"
    plot = control(page, "By length of the list")
    for _ in range(9):
        QTest.keyClick(plot, Qt.Key.Key_Right)
    assert "Best: precision: 33.3%\nBest: recall: 100.0%" in plot.accessibleDescription()


def test_a_form_that_cannot_run_says_why(page, press, sample):
    press("Run evaluation")
    assert "Choose the gallery folder first." in shown_text(page)
    drop_on(page, "Gallery folder", sample.photos)
    drop_on(page, "Probes folder", sample.pairs() / "sketches")
    press("Run evaluation")
    assert "No probe has a mate" in shown_text(page)
    click(page, "Best")
    press("Run evaluation")
    assert "Tick at least one method." in shown_text(page)


def test_a_cancelled_evaluation_shows_nothing_and_can_run_again(window, page, ready, qtbot):
    click(page, "Run evaluation")
    assert not control(page, "Run evaluation").isEnabled()
    [job] = [one for one in window.session.jobs.running if one.title == "Evaluating"]
    job.cancel()
    settle(window, qtbot)
    assert "4 probes" not in shown_text(page)
    assert control(page, "Run evaluation").isEnabled()


def test_the_gain_is_shown_before_adopting_and_training_can_be_undone(
    page, press, workspace, sample, tmp_path
):
    pairs = shutil.copytree(sample.pairs(), tmp_path / "pairs")
    (pairs / "sketches/201.png").unlink()
    open_tab(page, "Evaluate sections", "Train")
    drop_on(page, "Folder of solved pairs", pairs)
    press("Measure the gain")
    assert "Not adopted yet: 13 pairs of 13 people" in shown_text(page)
    unpaired = ["no sketch has this name", str(pairs / "photos/201.jpg")]
    assert rows_of(page, "Files not used") == [unpaired]
    shown = rows_of(page, "Gain")
    assert workspace.trainings.all() == []

    press("Adopt this model")
    found = workspace.trainings.active().validation
    assert [row[:3] for row in shown] == [
        [name, f"{gain.before:.1%}", f"{gain.after:.1%}"]
        for name, gain in (("Best", found.best), ("MCCA", found.mcca))
    ]
    for row, active, states in ((1, False, ["", "In use"]), (0, True, ["In use", ""])):
        choose_row(page, "Trained models", row)
        press("Use this model")
        assert workspace.trainings.all()[0].active is active
        assert [cells[1] for cells in rows_of(page, "Trained models")] == states


def test_a_discarded_trial_keeps_nothing(page, press, workspace, sample):
    open_tab(page, "Evaluate sections", "Train")
    drop_on(page, "Folder of solved pairs", sample.photos)
    press("Measure the gain")
    assert "needs two folders in it" in shown_text(page)
    drop_on(page, "Folder of solved pairs", sample.pairs(range(201, 204)))
    press("Measure the gain")
    assert "too few people to tell" in shown_text(page)
    press("Discard")
    assert "Not adopted yet" not in shown_text(page)
    assert workspace.trainings.all() == []


def test_only_a_recommended_model_is_urged(page, press, sample, monkeypatch):
    open_tab(page, "Evaluate sections", "Train")
    drop_on(page, "Folder of solved pairs", sample.pairs(range(201, 204)))
    for recommended, roles in ((True, ["primary", "info"]), (False, ["", "warning"])):
        monkeypatch.setattr(Training, "recommended", recommended)
        press("Measure the gain")
        (verdict,) = (one for one in page.findChildren(QLabel) if "If you adopt" in one.text())
        parts = control(page, "Adopt this model"), verdict.parent()
        assert [one.property("role") for one in parts] == roles


def test_a_network_is_added_calibrated_and_removed(page, press, workspace, tmp_path):
    open_tab(page, "Evaluate sections", "Models")
    drop_on(page, "Model", write_identity_model(tmp_path / "model").parent)
    press("Add model")
    [added] = workspace.models.all()
    assert added.calibration.photos == 24
    assert rows_of(page, "Models")[1] == ["pixels", "not stated", added.status]
    press("Recalibrate")
    assert len(workspace.audit("calibrate model")) == 2

    assert not control(page, "Remove").isEnabled()
    choose_row(page, "Models", 1)
    press("Remove")
    assert len(workspace.models.all()) == 1
    press("Remove it")
    assert workspace.models.all() == []
    assert [row[0] for row in rows_of(page, "Models")] == ["Built-in"]


def test_a_network_that_cannot_be_added_says_why(page, press, workspace, tmp_path):
    open_tab(page, "Evaluate sections", "Models")
    assert "contacts huggingface.co" in shown_text(page)
    press("Download SFace")
    assert "SKETCHDESK_OFFLINE forbids downloads" in shown_text(page)
    manifest = write_identity_model(tmp_path / "model", "constant")
    drop_on(page, "Model", manifest)
    press("Add model")
    assert "failed its self-test" in shown_text(page)
    drop_on(page, "Model", manifest.with_suffix(".onnx"))
    QTest.keyClick(control(page, "Preset"), Qt.Key.Key_Down)
    press("Add model")
    assert "arcface failed to run" in shown_text(page)
    assert workspace.models.all() == []


def test_dlibs_file_is_chosen_and_the_offer_then_goes(page, press, tmp_path, monkeypatch, qtbot):
    offer = NetworkOffer(page.window().session)
    qtbot.addWidget(offer)
    offer.offer()
    qtbot.waitUntil(lambda: "dlib or SFace" in offer.text())
    control(offer, "Add a network…").click()
    (path := tmp_path / "small.dat").write_bytes(dlib_file())
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_, **__: (str(path), ""))
    qtbot.wait(1)
    press("Choose dlib's file")
    assert rows_of(page, "Models")[1][0] == "dlib"
    qtbot.waitUntil(offer.isHidden)


def test_identified_cases_are_evaluated_and_learned_from(page, press, workspace, sample):
    identify(workspace, sample, ["001", "002", "003"])
    click(page, "Use the enrolled gallery")
    click(page, "Use the identified cases as probes")
    press("Run evaluation")
    assert "3 probes against 24 people" in shown_text(page)
    open_tab(page, "Results", "Groups")
    assert [row[1:4] for row in rows_of(page, "Groups")][:2] == [
        ["sex", "F", "1"],
        ["sex", "M", "2"],
    ]
    open_tab(page, "Evaluate sections", "Train")
    press("Measure the gain")
    assert "Not adopted yet: 3 pairs of 3 people" in shown_text(page)
