from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.stats import binom

from sketchdesk import Edits, Failure, Filters, InputError, NoFaceError, open_tile, portraits
from sketchdesk.core.edits import REGIONS
from sketchdesk.matching.methods import best
from sketchdesk.services.faces.probes import examine, tile_from_bytes
from sketchdesk.services.models import model_set
from sketchdesk.services.search import frequent, targets
from tests.sample import save


def people(run):
    return [candidate.person for candidate in run.candidates]


def scores(run):
    return {candidate.person: candidate.score for candidate in run.candidates}


def drawn(pixels, **edits):
    tile = tile_from_bytes(cv2.imencode(".png", pixels)[1].tobytes(), "drawn.png")
    return replace(tile, edits=Edits(**edits), kind="sketch")


@pytest.mark.parametrize("method", ["auto", "mcca"])
def test_sketches_find_their_people(workspace, sample, method):
    wanted = ["001", "007", "012", "019"]
    assert [
        people(workspace.search(sample.sketch_of(one), method=method))[0] for one in wanted
    ] == wanted


def test_cica_finds_a_person_from_two_other_photos(workspace, sample):
    run = workspace.search(sample.photo_of("007", 1), sample.photo_of("007", 2), method="cica")
    assert people(run)[0] == "007"
    assert run.standout is None


@pytest.mark.parametrize("size", [1, 2, 3])
@pytest.mark.parametrize("method", ["auto", "mcca", "cica"])
def test_a_gallery_of_a_few_photos_gives_finite_scores(empty_workspace, sample, size, method):
    empty_workspace.enroll(*(sample.photos / f"{one}.jpg" for one in ("007", "008", "009")[:size]))
    run = empty_workspace.search(sample.photo_of("007", 1), method=method)
    assert people(run)[0] == "007"
    assert len(run.candidates) == size
    assert np.isfinite(list(scores(run).values())).all()


def test_with_one_photo_the_right_sketch_scores_above_strangers(empty_workspace, sample):
    empty_workspace.enroll(sample.photos / "007.jpg")
    right, *wrong = (
        empty_workspace.search(sample.sketch_of(one)) for one in ("007", "101", "102", "103")
    )
    assert scores(right)["007"] > max(scores(run)["007"] for run in wrong) + 1
    assert right.standout is None


def test_an_empty_gallery_and_a_blank_page_are_named(empty_workspace, workspace, sample):
    with pytest.raises(InputError, match="gallery is empty"):
        empty_workspace.search(sample.sketch_of("007"))
    with pytest.raises(NoFaceError):
        workspace.search(sample.blank())
    with pytest.raises(InputError, match=r"blank\.png: no face found"):
        workspace.search(sample.sketch_of("007"), sample.blank())


def test_mirroring_undoes_a_mirrored_scan(workspace):
    pixels = portraits.sketch(7).pixels
    plain, flipped = (
        workspace.search(drawn(pixels)),
        workspace.search(drawn(pixels[:, ::-1], mirrored=True)),
    )
    assert scores(flipped) == pytest.approx(scores(plain), abs=0.5)


def test_a_crop_picks_one_of_two_faces(workspace):
    both = np.hstack([portraits.sketch(number).pixels for number in (7, 12)])
    assert "shows 2 faces" in workspace.search(drawn(both)).notes[0]
    crops = (0, 0, 420, 540), (420, 0, 840, 540)
    assert [people(workspace.search(drawn(both, crop=crop)))[0] for crop in crops] == ["007", "012"]


@pytest.mark.parametrize("method", ["auto", "mcca", "cica"])
def test_what_is_covered_does_not_count_at_all(workspace, method):
    sketch = portraits.sketch(7)
    scribbled = cv2.circle(sketch.pixels.copy(), sketch.points[2].astype(int), 14, 0, -1)
    points = tuple(map(tuple, sketch.points.tolist()))

    def scored(pixels, *brush):
        tile = drawn(pixels, points=points, brush=brush, auto_hide=False)
        return scores(workspace.search(tile, method=method))

    assert scored(scribbled, (68, 114, 16)) == scored(sketch.pixels, (68, 114, 16))
    assert scored(scribbled) != scored(sketch.pixels)


def test_the_regions_add_up_to_the_score_and_a_covered_one_gives_nothing(workspace):
    for candidate in workspace.search(
        drawn(portraits.sketch(7).pixels, covered=("hair",))
    ).candidates:
        assert sum(candidate.region_shares.values()) == pytest.approx(candidate.score, abs=0.01)
        assert set(candidate.region_shares) <= {*REGIONS, "whole face"} - {"hair"}


def test_covering_everything_is_refused(workspace):
    with pytest.raises(InputError, match="whole face is marked as covered"):
        workspace.search(drawn(portraits.sketch(7).pixels, covered=REGIONS))


@pytest.mark.parametrize(
    "points", [((9, 9),) * 3, ((0, 0), (50, 0), (25, 1)), ((0, 0), (1, float("nan")), (5, 9))]
)
def test_points_that_make_no_face_are_refused(workspace, points):
    with pytest.raises(InputError, match="points"):
        workspace.search(drawn(portraits.sketch(7).pixels, points=points))


def test_a_mix_finds_both_people_and_says_which_image_did(workspace, sample):
    run = workspace.search(sample.sketch_of("007"), sample.sketch_of("012"), mode="mix")
    shares = {one.person: one.tile_shares for one in run.candidates[:2]}
    assert {person: np.argmax(own) for person, own in shares.items()} == {"007": 0, "012": 1}
    assert sum(shares["007"]) == pytest.approx(scores(run)["007"], abs=0.01)
    assert run.standout is None


def test_weights_and_switches_decide_between_images(workspace, sample):
    seven, twelve = (open_tile(sample.sketch_of(one)) for one in ("007", "012"))
    assert people(workspace.search(replace(seven, weight=4), twelve))[0] == "007"
    assert people(workspace.search(seven, replace(twelve, weight=4)))[0] == "012"
    run = workspace.search(replace(seven, enabled=False), twelve)
    assert scores(run) == scores(workspace.search(twelve))
    assert run.candidates[0].tile_shares[0] == 0


@pytest.mark.parametrize("method", ["auto", "mcca", "cica"])
def test_not_like_this_lowers_that_person(workspace, sample, method):
    sketch = sample.sketch_of("007")
    before = workspace.search(sketch, method=method)
    rival = people(before)[1]
    unlike = replace(workspace.gallery.tile_of_person(rival), unlike=True)
    assert people(workspace.search(sketch, unlike, method=method)).index(rival) > 3


def test_a_gallery_photo_in_the_query_is_no_find(workspace, sample):
    run = workspace.search(sample.photos / "007.jpg")
    assert [one.person for one in run.candidates if one.in_query] == ["007"]
    assert run.candidates[0].score > run.standout_score
    assert run.standout is False


def test_the_shortlist_agrees_with_scoring_everyone(workspace, sample):
    references = workspace.searching.gallery(Filters()).references
    probes = [examine(open_tile(sample.sketch_of("007"))).probe()]
    whole, short = (
        best.Scorer(references.faces, references.fusion, size).best(probes, "same")
        for size in (None, 8)
    )
    assert len(short.keys) == 8
    assert short.total == pytest.approx(
        whole.total[np.searchsorted(whole.keys, short.keys)], abs=1e-4
    )
    assert set(whole.keys[np.argsort(-whole.total)[:3]]) <= set(short.keys)


@pytest.mark.parametrize("method", ["mcca", "cica"])
def test_the_papers_methods_say_when_they_used_a_shortlist(workspace, sample, monkeypatch, method):
    monkeypatch.setattr(model_set, "shortlist_size", lambda photos: 8)
    monkeypatch.setattr(best, "SLOW_SHORTLIST", 6)
    run = workspace.search(sample.photo_of("007", 1), method=method, top=1)
    assert people(run) == ["007"]
    assert "only a shortlist: the 6 of 24 photos" in run.notes[-1]


def test_each_goes_on_past_a_bad_image(workspace, tmp_path):
    save(tmp_path / "in/a.png", portraits.sketch(7).pixels)
    (tmp_path / "in/b.png").write_bytes(b"not a picture")
    save(tmp_path / "in/c.png", portraits.sketch(12).pixels)
    first, bad, last = workspace.search_each(tmp_path / "in")
    assert (people(first)[0], people(last)[0]) == ("007", "012")
    assert isinstance(bad, Failure)


def test_a_folder_scores_as_the_same_photos_enrolled(workspace, sample):
    direct = workspace.search(sample.sketch_of("007"), gallery=sample.photos)
    assert scores(direct) == pytest.approx(
        scores(workspace.search(sample.sketch_of("007"))), abs=1e-3
    )


def test_real_scans_find_their_photos_and_absent_people_do_not_stand_out(
    empty_workspace, research_data
):
    photos, sketches = (
        sorted((research_data / "cufsf/train" / kind).iterdir()) for kind in ("photos", "sketches")
    )
    empty_workspace.enroll(*photos[:200])
    present, absent = (
        list(empty_workspace.search_each(*some)) for some in (sketches[:100], sketches[200:])
    )
    right = [people(run)[0] == path.stem for run, path in zip(present, sketches, strict=False)]
    assert sum(right) >= 96
    assert sum(run.standout for run in present) >= 70
    assert sum(run.standout for run in absent) <= 5


def test_an_empty_file_cannot_join_a_query_even_switched_off(tmp_path):
    (tmp_path / "empty.png").touch()
    with pytest.raises(InputError, match=r"empty\.png: the file is empty"):
        open_tile(tmp_path / "empty.png")


def test_a_named_person_gets_the_rank_and_score_of_the_full_list(workspace, sample, monkeypatch):
    sketch = sample.sketch_of("007")
    listed = workspace.search(sketch).candidates[16]
    monkeypatch.setattr(targets, "_BLOCK", 5)
    run = workspace.compare(sketch, person=listed.person)
    (one,) = workspace.cases.run(run.key).candidates
    assert (one.rank, one.person) == (17, listed.person)
    assert one.score == pytest.approx(listed.score, abs=1e-3)
    assert run.standout is False
    assert "rank 17 of 24" in run.headline
    assert "named person, who has rank 17" in workspace.audit(limit=1)[0].text


def test_a_named_person_must_be_there_and_pass_the_filters(workspace, sample):
    sketch = sample.sketch_of("007")
    for person, cause in (("nobody", "no person with"), ("", "no person"), ("008", "filters")):
        with pytest.raises(InputError, match=cause):
            workspace.compare(sketch, person=person, filters=Filters(sex="M"))
    assert workspace.cases.runs("Unfiled") == []


def test_who_is_new_leaves_out_whoever_only_moved_up(workspace, sample):
    first = workspace.search(sample.sketch_of("101"), top=5, case="C1")
    workspace.editing.remove([one.photo_key for one in first.candidates[:2]])
    workspace.enroll(sample.photo_of("101", 0))
    (again,) = workspace.run_again("C1")
    assert len(set(people(again.run)) - set(people(first))) == 2
    assert [one.person for one in again.new] == ["101"]
    workspace.editing.restore([first.candidates[0].photo_key])
    assert [one.person for one in workspace.run_again("C1")[0].new] == people(first)[:1]
    assert workspace.run_again("C1")[0].new == ()


def test_a_person_on_many_unrelated_lists_is_marked(workspace, sample, monkeypatch):
    monkeypatch.setattr(frequent, "_DEPTH", 1)
    for witness in range(4):
        related = workspace.search(sample.sketch_of("007", witness), case="one case")
    assert not any(one.other_lists for one in related.candidates)
    for witness in range(4, 7):
        run = workspace.search(sample.sketch_of("007", witness), case=f"C{witness}")
    assert {one.person: one.other_lists for one in run.candidates if one.other_lists} == {"007": 3}
    assert run.notes[-1].startswith("Often listed: rank 1.")


@pytest.mark.parametrize(("lists", "chance"), [(0, 0.1), (5, 1.0), (40, 0.01), (300, 0.4)])
def test_the_count_that_chance_does_not_explain(lists, chance):
    count = frequent._unlikely_count(lists, chance)
    assert binom.sf(count - 1, lists, chance) < 0.001 <= binom.sf(count - 2, lists, chance)


def test_an_expungement_takes_a_named_person_out_of_their_run(workspace, sample):
    run = workspace.compare(sample.sketch_of("007"), person="013")
    workspace.expunge("013", "order 1")
    (one,) = workspace.cases.run(run.key).candidates
    assert (one.expunged, one.name, one.rank) == (True, None, run.candidates[0].rank)
    assert workspace.verify().ok
