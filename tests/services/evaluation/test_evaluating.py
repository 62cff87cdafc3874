import shutil

import numpy as np
import pytest

from sketchdesk import Details, InputError, Policy, PolicyError
from sketchdesk.core.gallery.people import Booking
from sketchdesk.matching.methods.registry import (
    METHODS,
)
from sketchdesk.services.evaluation import sources
from sketchdesk.services.evaluation.charts import save_charts
from sketchdesk.services.evaluation.groups import columns_of
from tests.sample import PEOPLE
from tests.support import identify, place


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


def test_no_method_learns_from_the_people_it_is_tested_on(empty_workspace, sample):
    def roc(**options):
        report = empty_workspace.evaluate.identification(
            pairs / "photos", pairs / "sketches", methods=["mcca"], **options
        )
        return report.results[0].roc[1].tolist(), " ".join(report.notes)

    pairs = sample.pairs(range(221, 226))
    untrained, _ = roc()
    empty_workspace.train(pairs)
    for figures, notes in (roc(), roc(train=pairs)):
        assert figures == untrained
        assert "5 of the 5 training pairs show a person who is tested here" in notes
        assert "MCCA used pairs made from" in notes


def grouped(report):
    return {(one.column, one.value): (one.probes, one.rates[1].value) for one in report.groups}


def test_the_enrolled_gallery_is_evaluated_by_recorded_sex_and_age(workspace, sample, probes):
    enrolled = workspace.evaluate.identification(probes=probes, by=["Eyes"])
    folder = workspace.evaluate.identification(
        sample.photos, probes, table=sample.table, by=["eyes"]
    )
    assert np.array_equal(enrolled.results[0].ranks, folder.results[0].ranks, equal_nan=True)
    assert grouped(enrolled) == grouped(folder) == {
        ("sex", "F"): (2, 0.5), ("sex", "M"): (4, 0.75), ("age", "35 to 49"): (6, 4 / 6),
        ("eyes", "blue"): (3, 1), ("eyes", "brown"): (2, 0.5), ("eyes", "not recorded"): (1, 0),
    }  # fmt: skip
    assert all(one is not None for one in enrolled.misses["auto"][1].pictures())
    assert "7 probes from" in workspace.audit("evaluate gallery")[0].text
    with pytest.raises(InputError, match="a value for “precinct”: choose from sex"):
        workspace.evaluate.identification(probes=probes, by=["precinct"])


def test_columns_of_few_values_are_reported_unasked_and_numbers_in_quarters():
    def record(number):
        extra = {"Camera": ("old", "Old", "new")[number % 3], "Year": str(1950 + number)}
        return Booking(details=Details(extra=extra))

    records = [*map(record, range(16)), None]
    assert list(columns_of(records, [])) == ["camera"]
    columns = columns_of(records, ["year"])
    assert set(columns["camera"]) == {"Old", "new", "not recorded"}
    assert columns["year"][3:5] == ["1950 to 1953", "1954 to 1957"]


def test_a_large_gallery_is_sampled_with_every_mate_in_it(workspace, probes, monkeypatch):
    monkeypatch.setattr(sources, "MOST_PEOPLE", 10)
    report = workspace.evaluate.identification(probes=probes)
    assert (report.people, report.probes) == (10, 6)
    assert "a sample of 10 of the 24 enrolled people" in report.notes[-1]


@pytest.mark.parametrize("rule", ["require_case", "forbid_sketches"])
def test_evaluating_the_enrolled_gallery_is_under_the_policy(workspace, probes, rule):
    workspace.policy = Policy(**{rule: True})
    with pytest.raises(PolicyError):
        workspace.evaluate.identification(probes=probes)


def test_confirmed_identifications_feed_training_and_evaluation(workspace, sample):
    for work in (workspace.train, workspace.evaluate.identification):
        with pytest.raises(InputError, match="confirmed identification"):
            work()
    identify(workspace, sample, PEOPLE[:12])
    report = workspace.evaluate.identification()
    assert (report.people, report.probes, report.results[0].rates[10].value) == (24, 12, 1)
    training = workspace.train()
    # A fold's four people, and the twelve enrolled people who are in no pair.
    assert (training.pairs, training.validation.best.people, training.validation.mcca.people) == (
        12,
        16,
        16,
    )
    assert "12 of the 12 training pairs" in workspace.evaluate.identification().notes[0]
    workspace.expunge("003", "court order")
    assert workspace.trainings.active().pairs == workspace.evaluate.identification().probes == 11
