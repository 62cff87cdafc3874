import shutil

import pytest

from sketchdesk import InputError
from sketchdesk.matching.methods.registry import (
    METHODS,
)
from sketchdesk.services.evaluation.charts import save_charts
from tests.support import place


@pytest.fixture
def probes(sample, tmp_path):
    """Four good sketches, a blank page, a sketch under the wrong name, and a stranger."""
    folder = tmp_path / "probes"
    folder.mkdir()
    for name, path in {
        **{one: sample.sketch_of(one) for one in ("001", "007", "012", "019", "101")},
        "002": sample.blank(),
        "003": sample.sketch_of("024"),
    }.items():
        shutil.copy(path, folder / f"{name}.png")
    return folder


def test_a_failed_probe_is_a_miss_and_a_stranger_is_not(empty_workspace, sample, probes, tmp_path):
    report = empty_workspace.evaluate.identification(sample.photos, probes)
    (result,) = report.results
    assert (report.people, report.probes, report.strangers) == (24, 6, 1)
    assert [rate.value for rate in (result.rates[1], result.rates[50])] == pytest.approx(
        [4 / 6, 5 / 6]
    )
    assert [(miss.person, miss.rank is None) for miss in report.misses["auto"]] == [
        ("002", True),
        ("003", False),
    ]
    assert empty_workspace.gallery.totals().photos == 0
    save_charts(report, tmp_path / "plots")
    assert (tmp_path / "plots/cmc.png").read_bytes().startswith(b"\x89PNG")
    save_charts(report, tmp_path / "plots")
    shutil.copy(sample.blank(), tmp_path / "plots/roc.png")
    with pytest.raises(InputError, match=r"roc\.png exists, and is not an earlier chart"):
        save_charts(report, tmp_path / "plots")
    assert "Best,1,66.6" in (tmp_path / "plots/cmc.csv").read_text()


def test_every_method_beats_chance(empty_workspace, sample, probes):
    report = empty_workspace.evaluate.identification(
        sample.photos, probes, train=sample.pairs(), methods=list(METHODS)
    )
    assert [one.method for one in report.results] == list(METHODS)
    assert min(one.rates[10].value for one in report.results if one.method != "cica") >= 4 / 6


def test_without_any_mate_it_fails(empty_workspace, sample):
    with pytest.raises(InputError, match="no probe has a mate"):
        empty_workspace.evaluate.identification(sample.photos, sample.pairs() / "sketches")


def test_a_perfect_score_from_few_probes_keeps_its_doubt(empty_workspace, sample):
    pairs = sample.pairs(range(221, 226))
    rate = (
        empty_workspace.evaluate.identification(pairs / "photos", pairs / "sketches")
        .results[0]
        .rates[10]
    )
    assert (rate.value, rate.low) == pytest.approx((1, 0.478), abs=0.001)


def test_retrieval_on_orl_improves_with_more_images(empty_workspace, research_data, tmp_path):
    for number in range(1, 13):
        shutil.copytree(
            research_data / f"orl/s{number}",
            tmp_path / f"orl/s{number}",
            copy_function=shutil.copyfile,
        )
    results = empty_workspace.evaluate.retrieval(tmp_path / "orl", methods=("cica", "auto")).results
    cica, best = (
        [one.break_even.value for one in results if one.method == name] for name in ("cica", "auto")
    )
    assert 0.65 < cica[0] < cica[1] < cica[2]
    assert min(best) > 0.9
    assert all(one.break_even_left_out.value <= one.break_even.value for one in results)


def test_copies_and_strays_are_not_people(empty_workspace, sample, tmp_path):
    files = {"1 - Copy.jpg": 1, "1.jpg": 1, "2.jpg": 2, "3.jpg": 3, "4.jpg": 3, "5.jpg": 5}
    gallery = place(sample, tmp_path / "gallery", files)
    probes = place(sample, tmp_path / "probes", {f"{one}.jpg": (one, 1) for one in (1, 2, 3, 4, 6)})
    shutil.copy(probes / "2.jpg", probes / "2 - Copy.jpg")
    for stray in (gallery / "notes.docx", gallery / "2.docx", gallery / "6.jpg", probes / "x.docx"):
        stray.write_bytes(b"no picture")
    report = empty_workspace.evaluate.identification(gallery, probes, methods=["BEST"])
    assert (report.people, report.probes, report.strangers) == (6, 5, 0)
    ranks = {miss.person: miss.rank for miss in report.misses["auto"]}
    assert (set(ranks), ranks["6"]) == ({"3", "4", "6"}, None)
    assert [note for note in report.notes if "copy" in note] == [
        f"{folder / f'{one} - Copy.jpg'} is left out: it is a copy of {folder / f'{one}.jpg'}."
        for folder, one in ((gallery, 1), (probes, 2))
    ]


def test_retrieval_refuses_a_flat_folder(empty_workspace, sample, tmp_path):
    folder = place(sample, tmp_path / "flat", {"a.jpg": 1, "b.jpg": 2, "c.jpg": 3})
    with pytest.raises(InputError, match="in a folder of their own"):
        empty_workspace.evaluate.retrieval(folder)


def test_testing_on_the_workspaces_own_training_pairs_is_pointed_out(empty_workspace, sample):
    pairs = sample.pairs()
    empty_workspace.train(pairs)
    report = empty_workspace.evaluate.identification(pairs / "photos", pairs / "sketches")
    assert any("flatters the figures" in note for note in report.notes)
