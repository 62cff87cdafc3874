import hashlib
import json
import shutil
import zipfile
from dataclasses import replace

import pytest

from sketchdesk import (
    Assessment,
    CancelledError,
    Case,
    Details,
    InputError,
    Policy,
    PolicyError,
)
from sketchdesk.core.cases.runs import DISCLAIMER
from sketchdesk.store.audit import os_user
from tests.support import At, cancel, ranked, read_csv

FLAG = Assessment("flagged", "the brows", {"brows": "similar"})
NOBODY = "no viable candidate"


@pytest.fixture
def run(workspace, sample):
    return workspace.search(sample.sketch_of("007"), case="C1", top=3)


def test_a_run_reopens_as_it_was(workspace, run):
    first = run.candidates[0]
    workspace.editing.set_details(first.person, Details("Other"), new_id="X")
    workspace.editing.remove([first.photo_key])
    workspace.imports.undo(1)
    assert workspace.cases.run(run.key) == run


def test_a_case_keeps_its_probes_and_saved_queries(workspace, sample, tmp_path):
    probe = shutil.copy(sample.sketch_of("007"), tmp_path / "probe.png")
    run = workspace.search(probe, case="C1")
    workspace.cases.save_query("c1", "Witness A", run.query)
    probe.unlink()
    query = workspace.cases.restore(workspace.cases.saved_queries("C1")["Witness A"])
    assert query.tiles[0].data == sample.sketch_of("007").read_bytes()
    assert workspace.searching.run(query).candidates == run.candidates


def test_case_numbers_are_unique_and_a_closed_case_is_fixed(workspace, sample, run):
    cases = workspace.cases
    with pytest.raises(InputError, match="already a case"):
        cases.create(Case(" c1 "))
    with pytest.raises(InputError, match="default case"):
        cases.update("Unfiled", Case("Mine"))
    cases.update("C1", Case("C2", closed=True))
    assert cases.run(run.key).case == "C2"
    with pytest.raises(InputError, match="closed"):
        workspace.search(sample.sketch_of("007"), case="C2")
    with pytest.raises(InputError, match="closed"):
        cases.move_run(run.key, "C3")
    assert [case.number for case in cases.all()] == ["Unfiled", "C2"]


def test_moving_a_run_takes_its_earlier_versions_along(workspace, sample):
    for person in ("007", "008", "007", "007"):
        workspace.search(sample.sketch_of(person))
    workspace.cases.move_run(3, "C1")
    states = [
        [(one.key, one.superseded) for one in workspace.cases.runs(case)]
        for case in ("C1", "Unfiled")
    ]
    assert states == [[(3, False), (1, True)], [(4, False), (2, False)]]


def test_run_again_shows_who_is_new_in_open_cases(workspace, sample):
    for case in ("C1", "C1", "Closed", None):
        workspace.search(sample.sketch_of("101"), case=case)
    workspace.cases.update("Closed", Case("Closed", closed=True))
    workspace.editing.set_details("001", Details(), new_id="renamed")
    workspace.editing.merge("002", into="003")
    workspace.enroll(sample.photo_of("101", 0))
    (again,) = workspace.run_again()
    assert (again.case, again.earlier, [one.person for one in again.new]) == ("C1", 2, ["101"])
    assert [one.new for one in workspace.run_again("C1")] == [()]


def test_a_second_reviewer_sees_the_first_only_after_their_own_verdict(workspace, run):
    reviews = workspace.reviews
    reviews.assess(run.key, "Ada", 1, FLAG)
    first = reviews.conclude(run.key, "Ada", "lead", "worth a visit")
    assert (first.user, first.assessments) == (os_user(), {1: FLAG})
    assert (reviews.others(run.key, "Bo"), reviews.own(run.key, "Bo").assessments) == ([], {})
    assert workspace.audit("visit") == workspace.audit("brows") == workspace.audit("lead") == []
    reviews.conclude(run.key, "Bo", NOBODY)
    assert reviews.others(run.key, "Bo") == [first]
    with pytest.raises(InputError, match="final"):
        reviews.assess(run.key, " ADA ", 2, FLAG)


def test_a_verdict_must_agree_with_the_flags(workspace, run):
    reviews = workspace.reviews
    with pytest.raises(InputError, match="flag the candidate"):
        reviews.conclude(run.key, "Ada", "lead")
    reviews.assess(run.key, "Ada", 3, FLAG)
    with pytest.raises(InputError, match="still flagged"):
        reviews.conclude(run.key, "Ada", NOBODY)
    assert reviews.assess(run.key, "Ada", 3, Assessment()).assessments == {}
    for rank, view in ((0, FLAG), (4, FLAG), (1, Assessment(checklist={"aura": "similar"}))):
        with pytest.raises(InputError):
            reviews.assess(run.key, "Ada", rank, view)


def test_a_policy_can_require_a_case(workspace, sample, run):
    workspace.policy = Policy(require_case=True)
    assert workspace.audit()[0].action == "set policy"
    for case in (None, " ", "unfiled"):
        with pytest.raises(PolicyError, match="case number"):
            workspace.search(sample.sketch_of("007"), case=case)
    with pytest.raises(PolicyError, match="case number"):
        workspace.cases.move_run(run.key, "Unfiled")
    assert workspace.search(sample.sketch_of("007"), case="C1").case == "C1"


def test_a_policy_can_forbid_sketches(workspace, sample, run):
    workspace.policy = Policy(forbid_sketches=True)
    with pytest.raises(PolicyError, match="forbids sketches"):
        workspace.search(replace(run.query.tiles[0], kind="photo"))
    assert "forbids sketches" in workspace.run_again("C1")[0].error
    assert ranked(workspace.search(sample.photo_of("007", 1)))[0] == "007"


def test_a_policy_can_require_two_verdicts(workspace, run, tmp_path):
    workspace.policy = Policy(require_second_review=True)
    steps = (
        lambda: workspace.exports.runs([run], tmp_path / "run.csv"),
        lambda: workspace.exports.case("C1", tmp_path / "case.csv"),
        lambda: workspace.cases.update("C1", Case("C1", closed=True)),
    )
    for reviewer in ("Ada", "Bo"):
        for step in steps:
            with pytest.raises(PolicyError, match="two reviewers"):
                step()
        workspace.reviews.conclude(run.key, reviewer, NOBODY)
    for step in steps:
        step()
    assert [row["person"] for row in read_csv(tmp_path / "case.csv")] == ranked(run)


def members(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize("case", ["C1", None])
def test_a_disclosure_holds_one_case_or_one_unfiled_run(workspace, sample, tmp_path, case):
    own = workspace.search(sample.sketch_of("007"), case=case, top=2)
    secret = shutil.copy(sample.sketch_of("008"), tmp_path / "SECRET.png")
    for other in ("SECRET-2", None):
        workspace.reviews.conclude(workspace.search(secret, case=other).key, "SECRET", NOBODY)
    workspace.reviews.conclude(own.key, "Ada", NOBODY)
    if case:
        workspace.exports.case(case, tmp_path / "out.zip")
    else:
        workspace.exports.runs([own], tmp_path / "out.zip")
    files = members(tmp_path / "out.zip")
    assert [name for name, data in files.items() if b"SECRET" in data] == []
    photos = [workspace.gallery.photo(one.photo_key).sha256 for one in own.candidates]
    originals = [data for name, data in files.items() if name.startswith("originals/")]
    assert [hashlib.sha256(one).hexdigest() for one in originals] == [
        own.query.tiles[0].sha256, *photos,
    ]  # fmt: skip
    actions = [entry["action"] for entry in json.loads(files["audit.json"])]
    assert actions == ["open case"] * bool(case) + ["search", "verdict"]


def test_a_disclosure_shows_that_a_run_was_moved_away(workspace, sample, run, tmp_path):
    workspace.cases.move_run(workspace.search(sample.sketch_of("008"), case="C1").key, "SECRET")
    workspace.exports.case("C1", tmp_path / "out.zip")
    texts = [entry["text"] for entry in json.loads(members(tmp_path / "out.zip")["audit.json"])]
    assert texts[-1] == "run 2 to another case"


def test_exports_that_are_refused(workspace, sample, run, tmp_path):
    other = workspace.search(sample.sketch_of("008"))
    (tmp_path / "folder.csv").mkdir()
    for runs, path, cause in (
        ([run, other], tmp_path / "a.csv", "one case"),
        ([run], tmp_path / "a.doc", "end the name with"),
        ([run], tmp_path / "absent/a.csv", "no folder"),
        ([run], tmp_path / "folder.csv", "is a folder"),
        ([run], workspace.folder / "a.csv", "outside the workspace"),
    ):
        with pytest.raises(InputError, match=cause):
            workspace.exports.runs(runs, path)
    with pytest.raises(InputError, match="unrelated searches"):
        workspace.exports.case("Unfiled", tmp_path / "a.zip")
    assert workspace.audit("export") == []


def test_a_failed_export_spares_the_older_file_and_is_on_no_receipt(workspace, run, tmp_path):
    path = tmp_path / "out/report.zip"
    path.parent.mkdir()
    path.touch()
    with pytest.raises(CancelledError):
        workspace.exports.runs([run], path, progress=At("Exporting", 0, cancel))
    assert [one.read_text() for one in path.parent.iterdir()] == [""]
    assert workspace.expunge(run.candidates[0].person, "order").copies == ()


def test_an_export_is_marked_and_keeps_names_as_text(workspace, sample, tmp_path):
    workspace.search(sample.sketch_of("007"), export=tmp_path / "list.csv")
    rows = {row["person"]: row for row in read_csv(tmp_path / "list.csv")}
    assert (rows["002"]["name"], rows["004"]["name"]) == ("'=1+1", "山田 太郎")
    assert {row["notice"] for row in rows.values()} == {DISCLAIMER}


def test_the_log_is_in_words_and_names_each_exported_run(workspace, sample, run, tmp_path):
    other = workspace.search(sample.sketch_of("008"), case="C1")
    workspace.exports.case("C1", tmp_path / "a.csv")
    workspace.policy = replace(workspace.policy, require_case=True)
    policy, *exports, search = (entry.text for entry in workspace.audit(limit=4))
    assert policy == "case number required; second review optional; sketches allowed"
    assert exports == [f"run {one.key} as csv: {tmp_path / 'a.csv'}" for one in (other, run)]
    assert search.startswith(f"run {other.key}: Best, 1 image, 24 people;")
    assert workspace.audit("open case")[0].text.startswith("case C1, open")
