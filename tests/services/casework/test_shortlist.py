import random
from dataclasses import replace
from datetime import date

import pytest
from PIL import Image

from sketchdesk import Assessment, Details, Edits, InputError, open_tile
from sketchdesk.core.cases.case import NEW_SOUGHT
from tests.support import ranked


def test_one_shortlist_merges_corrections_witnesses_and_methods(case, workspace, sample):
    runs = [case.run, case.search(covered=("eyes", "hair")), case.search(witness=1)]
    runs.append(workspace.search(sample.sketch_of("007"), method="cica", case="C1", top=10))
    shortlist = workspace.reviews.case_shortlist("C1")
    assert sorted(one.person for one in shortlist) == sorted(set().union(*map(ranked, runs)))
    for entry in shortlist:
        places = {
            run.key: ranked(run).index(entry.person) + 1
            for run in runs
            if entry.person in ranked(run)
        }
        assert (shortlist.runs_of(entry), entry.best_rank) == (list(places), min(places.values()))
        assert places[entry.best_run] == entry.best_rank
    assert [one.best_rank for one in shortlist] == sorted(one.best_rank for one in shortlist)


def test_marks_and_comments_follow_the_candidate_and_are_the_reviewers_own(case):
    view = Assessment("excluded", "too old")
    case.reviews.assess(case.run.key, "Ada", 3, view)
    later = case.search(witness=1, top=24)
    assert case.reviews.own(later.key, "Ada").assessments == {
        ranked(later).index(case.id_at(3)) + 1: view
    }
    assert (case.marks("ada"), case.marks("Bo")) == ({case.id_at(3): "excluded"}, {})


def test_a_lead_stays_first_whatever_is_searched_later(case):
    lead = case.id_at(9)
    case.verdict("Ada", lead)
    with pytest.raises(InputError, match="final"):
        case.mark(lead, None)
    case.search("012", top=3)
    assert next(iter(case.entries())) == lead
    assert case.entries("Bo")[lead].lead is None
    case.mark(lead, "excluded")
    case.verdict("Ada")
    assert (next(iter(case.entries())), case.leads()) == (lead, {lead: "withdrawn"})


def test_a_verdict_on_another_run_does_not_withdraw_a_lead(case):
    case.reviews.assess(case.run.key, "Ada", 1, Assessment("flagged"))
    case.reviews.conclude(case.run.key, "Ada", "lead")
    case.reviews.conclude(case.search("012", top=24).key, "Ada", "no viable candidate")
    assert case.leads() == {case.id_at(1): "single"}


def test_a_mark_stays_with_its_photo_through_merges_splits_and_moves(case, workspace):
    editing, chance = workspace.editing, random.Random(3)
    flagged, excluded = case.run.at(1).photo_key, case.run.at(2).photo_key
    case.mark(case.id_at(1))
    case.mark(case.id_at(2), "excluded")
    photos = [one.photo_key for one in case.run.candidates[:4]]

    def owner(photo):
        return workspace.gallery.photo(photo).person

    for step in range(30):
        one, other = chance.sample(photos, 2)
        if owner(one) == owner(other):
            change = editing.split([one], f"split {step}")
        elif step % 3:
            change = editing.merge(owner(one), into=owner(other))
        else:
            change = editing.move([one], owner(other))
        if step % 4 == 0:
            editing.undo(change)
        assert case.marks() == {owner(excluded): "excluded", owner(flagged): "flagged"}


def test_a_lead_whose_photo_was_refiled_says_so(case, workspace):
    case.verdict("Ada", case.id_at(1))
    workspace.editing.set_details(case.id_at(1), Details(), new_id="renamed")
    workspace.editing.set_details(case.id_at(2), Details(), new_id=case.id_at(1))
    assert [(one.person, one.warnings) for one in case.reviews.leads(case.sought)] == [
        ("renamed", ())
    ]
    workspace.editing.merge("renamed", into=case.id_at(3))
    (lead,) = case.reviews.leads(case.sought)
    assert lead.person == case.id_at(3)
    assert "another person's record" in lead.warnings[0]


def test_two_faces_in_one_picture_are_two_people_sought(workspace, sample):
    path = sample.two_faces("003", "004")
    width, height = Image.open(path).size
    halves = (0, 0, width // 2, height), (width // 2, 0, width, height)
    for crop in (*halves, halves[0]):
        workspace.search(replace(open_tile(path), edits=Edits(crop=crop)), case="C1")
    runs = workspace.cases.runs("C1")[::-1]
    assert [(one.sought, one.superseded) for one in runs] == [(1, True), (2, False), (1, False)]
    workspace.reviews.assess(1, "Ada", 2, Assessment("excluded"))
    assert workspace.reviews.own(2, "Ada").assessments == {}


def test_an_image_keeps_its_witness_artist_and_date(case, workspace, sample):
    tile, day = open_tile(sample.sketch_of("007")), date(2026, 3, 1)
    workspace.sought.add_image("C1", tile, witness="W1", artist="Kim", made=day)
    case.search(covered=("hair",))
    (image,) = workspace.sought.images(case.sought)
    assert image.origin() == "witness W1, artist Kim, made 2026-03-01"
    assert image.tile.edits.covered == ("hair",)


def test_a_misfiled_sketch_moves_with_its_runs_and_marks_and_can_come_back(case, workspace):
    case.mark(case.id_at(1))
    stray = [case.search("012"), case.search("012", covered=("hair",))][0]
    rank = next(one.rank for one in stray.candidates if one.person != case.id_at(1))
    case.reviews.assess(stray.key, "Ada", rank, Assessment("excluded"))
    image = workspace.sought.images(case.sought)[1]
    other = workspace.sought.move_image(image.key, "C1", NEW_SOUGHT)
    assert [one.key for one in workspace.cases.runs("C1", sought=other.key)] == [3, 2]
    assert case.marks() == {case.id_at(1): "flagged"}
    assert list(case.reviews.own(stray.key, "Ada").assessments) == [rank]
    workspace.sought.join(other.key, into=case.sought)
    assert case.marks() == {case.id_at(1): "flagged", stray.at(rank).person: "excluded"}
    workspace.cases.move_run(stray.key, "C2")
    assert [len(workspace.cases.runs(one)) for one in ("C1", "C2")] == [1, 2]
    assert [
        len(workspace.sought.images(workspace.sought.find(one).key)) for one in ("C1", "C2")
    ] == [1, 1]
    assert workspace.verify().problems == []


def test_verdicts_go_with_the_last_of_their_runs(case, workspace):
    case.verdict("Ada", case.id_at(2))
    workspace.cases.move_run(case.run.key, "C2")
    assert workspace.sought.of_case("C1") == []
    assert case.reviews.own(case.run.key, "Ada").flagged == {2}
    assert workspace.verify().problems == []


def test_a_flag_in_another_case_is_noticed(case):
    case.mark(case.id_at(1))
    photos = [one.photo_key for one in case.run.candidates]
    assert case.reviews.flagged_elsewhere(photos, "C2") == {photos[0]: ("C1",)}
    assert case.reviews.flagged_elsewhere(photos, "c1") == {}
    case.mark(case.id_at(1), None)
    assert case.reviews.flagged_elsewhere(photos, "C2") == {}


def test_an_identification_needs_evidence_and_solves_the_person_sought(case, workspace, sample):
    sought = workspace.sought
    with pytest.raises(InputError, match="what confirmed it"):
        sought.identify(case.sought, "007", " ")
    assert len(sought.unsolved_images()) == 1
    sought.identify(case.sought, "007", "DNA report 12")
    (solved,) = sought.identified()
    assert (solved.person.id, solved.tiles[0].data) == ("007", sample.sketch_of("007").read_bytes())
    assert (sought.unsolved_images(), case.reviews.statuses()[1].outcome) == ([], "identified")
    sought.withdraw_identification(case.sought)
    assert sought.identified() == []


def test_an_expungement_takes_the_person_from_marks_leads_and_identifications(case, workspace):
    other = next(person for person in ranked(case.run) if person != "007")
    case.mark(other, "excluded", comment="not like José Núñez")
    case.verdict("Ada", "007")
    workspace.sought.identify(case.sought, "007", "José Núñez confessed")
    workspace.sought.update(case.sought, "José Núñez?", "may be José Núñez")
    workspace.expunge("007", "order")
    assert (case.marks(), case.leads()) == ({other: "excluded"}, {})
    assert workspace.sought.get(case.sought).identification is None
    for path in workspace.folder.glob("workspace.sqlite*"):
        assert "Núñez".encode() not in path.read_bytes()
    assert workspace.verify().problems == []
