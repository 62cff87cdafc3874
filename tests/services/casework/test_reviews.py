import json
import os
import zipfile

import pytest

from sketchdesk import Assessment, InputError, Policy, PolicyError
from sketchdesk.core.cases.reviewers import may_be_one
from sketchdesk.core.cases.reviews import Annotation
from sketchdesk.services.casework import candidate_lists
from sketchdesk.services.casework.review_files import OpenedReviewFile


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("Reyes", "D. Reyes", True), ("Reyes, Dana", "dana reyes", True),
        ("D Reyes", "Det. Dana Reyés", True), ("O'Neil", "ONeil", True),
        ("D. Reyes", "J. Reyes", False), ("Dana Reyes", "Dana Okafor", False),
        ("Reviewer A", "Reviewer B", False), ("examiner", "second examiner", False),
        ("a", "b", False), ("A", "Ada", False),
    ],
)  # fmt: skip
def test_names_that_may_be_one_reviewer(first, second, alike):
    assert may_be_one(first, second) == may_be_one(second, first) == alike


def test_another_spelling_is_no_second_reviewer_unless_a_user_says_so(case):
    case.verdict("Reyes", case.id_at(1))
    with pytest.raises(InputError, match="has Reyes"):
        case.verdict("D. Reyes")
    case.reviews.reviewers.add("D. Reyes", another=True)
    case.verdict("D. Reyes", case.id_at(1))
    (lead,) = case.reviews.leads(case.sought)
    assert lead.state == "agreed"
    assert "Reyes and D. Reyes came from one system account" in lead.warnings[0]


def test_a_verdict_counts_who_was_looked_at(case):
    case.reviews.look(case.run.key, "Ada", [1, 2, 3])
    assert case.verdict("Ada", case.id_at(7)).coverage() == "4 of 10 looked at"


def test_a_verdict_does_not_cover_a_search_that_the_reviewer_was_not_shown(case):
    case.search(witness=1)
    with pytest.raises(InputError, match="meanwhile"):
        case.reviews.give_verdict(case.sought, "Ada", "no viable candidate", runs=[case.run.key])


def test_a_blind_list_is_shuffled_and_holds_a_deep_lead_without_showing_it(case, monkeypatch):
    def listed(reviewer):
        return case.reviews.blind_list(case.sought, reviewer)

    assert listed("Bo") == listed("bo") != listed("Cy")
    case.verdict("Ada", case.id_at(10))
    monkeypatch.setattr(candidate_lists, "BLIND_LIST", 4)
    assert {one.best_rank for one in listed("Bo")} == {1, 2, 3, 10}
    assert not any(one.lead or one.assessment for one in listed("Bo"))


def test_a_review_is_blind_only_if_every_step_was(case):
    flag = Assessment("flagged")
    steps = [case.reviews.assess(1, "Ada", 1, flag, blind=one) for one in (True, False, True)]
    assert [step.blind for step in steps] == [True, False, False]


def test_the_queue_leads_from_first_review_to_adjudication(case):
    def awaited(reviewer=None):
        return [one.awaits for one in case.reviews.queue(reviewer)]

    first, second = case.id_at(1), case.id_at(2)
    assert awaited() == ["first review"]
    case.verdict("Ada", first)
    assert (awaited("Ada"), awaited("Bo")) == ([], ["second review"])
    case.verdict("Bo", second)
    assert (awaited("Bo"), awaited("Cy")) == ([], ["adjudication"])
    assert case.reviews.statuses()[1].outcome == "disputed lead"
    with pytest.raises(InputError, match="third person"):
        case.reviews.adjudicate(case.sought, "Ada", [first], "I am right")
    case.reviews.adjudicate(case.sought, "Cy", [second], "the ears differ")
    assert (case.leads(), awaited()) == ({first: "rejected", second: "upheld"}, [])
    case.search(witness=1)
    assert awaited("Ada") == ["first review"]
    case.verdict("Ada", first)
    assert case.leads() == {first: "rejected", second: "upheld"}


def test_running_again_awaits_review_only_if_someone_is_new(case, workspace, sample):
    for name in ("Ada", "Bo"):
        case.verdict(name)
    workspace.run_again()
    assert case.reviews.queue() == []
    workspace.enroll(sample.photo_of("007", 1))
    workspace.run_again()
    assert [one.awaits for one in case.reviews.queue()] == ["first review"]
    workspace.sought.identify(case.sought, "007", "DNA")
    assert (workspace.run_again(), len(workspace.run_again("C1"))) == ([], 1)


def test_the_policy_covers_a_lead_on_a_superseded_run(case, workspace, tmp_path):
    workspace.policy = Policy(require_second_review=True)
    case.verdict("Ada", case.id_at(10))
    later = case.search(top=2)
    for reviewer in ("Ada", "Bo"):
        case.reviews.conclude(later.key, reviewer, "no viable candidate")
    workspace.exports.runs([later], tmp_path / "later.csv")
    with pytest.raises(PolicyError, match="each flagged candidate"):
        workspace.exports.case("C1", tmp_path / "case.csv")
    with pytest.raises(PolicyError, match="each flagged candidate"):
        case.reviews.check_second_review(leads=case.reviews.leads(case.sought))
    case.verdict("Bo", case.id_at(10))
    workspace.exports.case("C1", tmp_path / "case.csv")


@pytest.fixture
def sent(case, workspace, tmp_path):
    case.mark(case.id_at(1), comment="SECRET")
    case.verdict("Ada", case.id_at(1))
    workspace.review_files.write(case.sought, tmp_path / "a.sdreview")
    return OpenedReviewFile(tmp_path / "a.sdreview")


def answered(sent, views=None):
    path = sent.path.with_suffix(".sdverdict")
    sent.answer(path, "Bo", "lead" if views else "no viable candidate", "", views or {}, range(8))
    return path


def test_a_review_file_holds_faces_only_and_its_verdict_comes_back(case, workspace, sent):
    with zipfile.ZipFile(sent.path) as archive:
        index = json.loads(archive.read(archive.namelist()[0]))
    assert (index.keys(), len(index["candidates"])) == (
        {"token", "runs_hash", "images", "candidates"},
        10,
    )
    assert not any(word in sent.path.read_bytes() for word in (b"SECRET", b"Sample", b"007.png"))
    assert os.name == "nt" or sent.path.stat().st_mode & 0o077 == 0
    face = workspace.gallery.portrait(case.run.at(1).photo_key, 4).astype(int)
    place = min(
        range(10), key=lambda at: abs(sent.picture(sent.index.candidates[at][0]) - face).mean()
    )
    note = Annotation(sent.index.candidates[place][0], 0.5, 0.5, "scar")
    path = answered(sent, {place: Assessment("flagged", annotations=(note,))})
    verdict = workspace.review_files.take_answer(path)
    assert (verdict.blind, verdict.looked_at) == (True, len({*range(8), place}))
    assert case.leads() == {case.id_at(1): "agreed"}
    entry = case.entries("Bo")[case.id_at(1)]
    assert entry.assessment.annotations[0].picture == workspace.gallery.photo(entry.photo).sha256
    with pytest.raises(InputError, match="recorded already"):
        workspace.review_files.take_answer(path, "Cy")
    assert workspace.verify().problems == []


def test_an_answer_is_refused_if_anything_changed(case, workspace, sent):
    path, take = answered(sent), workspace.review_files.take_answer
    whole = path.read_text()
    path.write_text(whole.replace('"Bo"', '"Cy"'))
    with pytest.raises(InputError, match="changed or damaged"):
        take(path)
    with pytest.raises(InputError, match="not a verdict file"):
        take(sent.path)
    with pytest.raises(InputError, match="not a review file"):
        OpenedReviewFile(path)
    with zipfile.ZipFile(sent.path, "a") as archive:
        archive.writestr("more", "")
    with pytest.raises(InputError, match="had been changed"):
        take(answered(OpenedReviewFile(sent.path)))
    path.write_text(whole)
    receipt = workspace.expunge(case.id_at(5), "order")
    assert [copy.path for copy in receipt.copies] == [str(sent.path)]
    with pytest.raises(InputError, match="expunged since"):
        take(path)


def test_review_files_replace_no_other_file(case, workspace, sent, tmp_path):
    (other := tmp_path / "notes.sdverdict").write_text("mine")
    with pytest.raises(InputError, match="choose another name"):
        workspace.review_files.write(case.sought, other)
    with pytest.raises(InputError, match="choose another name"):
        sent.answer(other, "Bo", "no viable candidate", "", {}, ())
    workspace.review_files.write(case.sought, sent.path)
    assert other.read_text() == "mine"


def test_the_reasons_for_one_lead_are_not_quoted_on_another(case, workspace):
    run = workspace.sought.runs(case.sought)[0]
    for rank, name in enumerate(("Ada", "Bo"), 1):
        case.reviews.assess(run, name, rank, Assessment("flagged", "Jaw"))
        case.reviews.conclude(run, name, "lead", "Same ears")
    first, second = (one.in_words() for one in case.reviews.leads(case.sought)[0].opinions)
    assert (first.endswith("Jaw. Same ears."), "ears" in second) == (True, False)
