import io
import shutil

import numpy as np
import pytest
from PIL import Image

from sketchdesk import Case, Filters, InputError, Policy, PolicyError, Workspace, open_tile
from sketchdesk.composites.painting import CHOICES
from sketchdesk.core.composites import FACE_SLIDERS
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.detection import find_faces
from sketchdesk.matching.cca import unit_length
from sketchdesk.matching.models.registry import main_model
from sketchdesk.services.faces.probes import examine, tile_from_bytes
from tests.crowd import crowd_workspace
from tests.support import sql

EYES, MOUTH = np.s_[178:198, 105:215], np.s_[262:300, 125:195]


@pytest.fixture(scope="module")
def crowd(enrolled_folder, sample, tmp_path_factory):
    """Shared, since its model is fitted only once. A test that changes the gallery uses `own`."""
    with crowd_workspace(enrolled_folder, sample, tmp_path_factory.mktemp("crowd") / "w") as one:
        yield one


@pytest.fixture
def own(enrolled_folder, sample, tmp_path):
    with crowd_workspace(enrolled_folder, sample, tmp_path / "own") as workspace:
        yield workspace


def apart(one, other):
    return np.abs(one.astype(float) - other).mean()


def texts(composite):
    return [step.text for step in composite.log().steps]


def test_a_screen_is_eighteen_different_faces_that_a_seed_repeats(crowd):
    faces = crowd.compose(seed=1).faces()
    assert [(face.dtype, face.shape) for face in faces] == [(np.uint8, (400, 320))] * 18
    assert all(len(find_faces(face)) == 1 for face in faces[:4])
    assert min(apart(faces[0], other) for other in faces[1:]) > 1
    assert np.array_equal(faces, crowd.compose(seed=1).faces())
    assert not np.array_equal(faces, crowd.compose().faces())


def test_a_witness_who_picks_well_leads_the_search_to_the_person(crowd, sample):
    def seen(pixels):
        return unit_length(main_model().template(pixels, find_faces(pixels)[0].points) / 1.0)

    ranks = []
    for person in ("003", "012"):
        memory = seen(to_grey(decode(sample.photo_of(person, 1).read_bytes())))
        composite = crowd.compose(seed=2)
        for _ in range(3):
            composite.choose(np.argsort([-seen(face) @ memory for face in composite.faces()])[:3])
        ranks.append(
            [one.person for one in crowd.search(composite.finish()).candidates].index(person)
        )
    assert max(ranks) < 10


@pytest.mark.parametrize("picks", [[], [18], [-1], [1, 1], ["1"], [1.5], range(18)])
def test_bad_picks_change_nothing(crowd, picks):
    composite = crowd.compose()
    with pytest.raises(InputError, match="face"):
        composite.choose(picks)
    assert texts(composite) == ["Started"]


def test_a_small_gallery_is_refused_however_many_ids_its_people_have(workspace, sample):
    with pytest.raises(InputError, match=r"at least 30 different people.* only 2\d"):
        workspace.compose()
    workspace.enroll(*(sample.photo_of("001", sitting) for sitting in range(1, 13)))
    with pytest.raises(InputError, match="at least 30 different people"):
        workspace.compose()
    assert workspace.composites.all() == []


def test_an_empty_gallery_is_refused(empty_workspace):
    with pytest.raises(InputError, match="only 0 to use"):
        empty_workspace.compose(filters=Filters(sex="M"))


def test_a_description_that_fits_one_person_does_not_show_their_face(own):
    composite = own.compose(
        filters=Filters(
            height_cm=166, height_margin_cm=0, collections=(), photo_until="2007-12-31", sex="M"
        )
    )
    assert "few people" in composite.remark
    rows = sql(own.folder, "SELECT shares FROM composite_shares")
    shares = np.array([np.frombuffer(row[0], "<f4") for row in rows])
    codes = np.array(composite.step.codes)
    assert (shares[:, 1:] @ np.vstack([np.ones(18), codes.T])).max() < 0.151


def test_the_description_counts_in_a_search_with_no_filters(crowd):
    run = crowd.search(crowd.compose(filters=Filters(sex="M")).finish())
    men, women = (
        np.mean([one.rank for one in run.candidates if int(one.person) % 2 == odd])
        for odd in (1, 0)
    )
    assert men < women - 6


def test_every_slider_and_style_changes_the_face_and_trying_is_not_logged(crowd):
    composite = crowd.compose(seed=1)
    plain = composite.picture()
    tries = [{name: amount} for name in FACE_SLIDERS for amount in (-1, 1)]
    tries += [
        {field: name} for field in ("beard", "glasses", "hair_tone") for name in CHOICES[field]
    ]
    tries += [{"hair": name} for name in ("bald", "afro", "long curls", "left parting")]
    pictures = {composite.picture(**one).tobytes() for one in tries}
    assert len(pictures - {plain.tobytes()}) == len(tries)
    assert texts(composite) == ["Started"]
    for wrong in ({"age": 2}, {"age": float("nan")}, {"hair": "wig"}, {"ears": 1}):
        with pytest.raises(InputError):
            composite.adjust(**wrong)


def test_a_locked_part_stays_while_the_others_vary(crowd):
    composite = crowd.compose(seed=1)
    before = composite.faces()
    composite.take(4, "eyes")
    after = composite.faces()
    assert (
        np.std([face[EYES] for face in after], axis=0).mean()
        < 0.8 * np.std([face[EYES] for face in before], axis=0).mean()
    )
    assert apart(after[0][MOUTH], before[0][MOUTH]) < 2
    assert np.array_equal(after[4], before[4])
    composite.unlock("eyes")
    assert np.array_equal(composite.faces(), before)


def test_a_mole_is_where_it_was_put(crowd):
    composite = crowd.compose(seed=1)
    composite.adjust(weight=1, face_length=1)
    before = composite.picture().astype(int)
    composite.add_blemish("mole", (210, 260))
    row, column = np.nonzero(before - composite.picture() > 15)
    assert np.hypot(column.mean() - 210, row.mean() - 260) < 1.5


def test_everything_is_undone_redone_and_logged(crowd):
    composite = crowd.compose(seed=1)
    changes = (
        lambda: composite.choose([3, 7, 1]), composite.skip, lambda: composite.take(2),
        lambda: composite.lock("nose"), lambda: composite.adjust(beard="goatee", age=0.5),
        lambda: composite.add_blemish("scar", (100, 220), (120, 260)),
    )  # fmt: skip
    drafts = [composite.draft]
    for change in changes:
        change()
        drafts.append(composite.draft)
    for draft in drafts[-2::-1]:
        composite.undo()
        composite.faces()
        assert composite.draft == draft
    for draft in drafts[1:]:
        composite.redo()
        assert composite.draft == draft
    assert texts(composite)[:8] == [
        "Started", "Showed screen 1", "Picked 4, 8, 2 on screen 1", "Picked none on screen 2",
        "Took face 3 on screen 3", "Locked the nose", "Beard: goatee; age: +0.50", "Added a scar",
    ]  # fmt: skip
    logged = np.array(Image.open(io.BytesIO(composite.log().pictures[1])))
    assert apart(logged[400:800, 320:640], crowd.compose(seed=1).faces()[7]) < 2


def test_it_resumes_in_another_program_and_two_cannot_both_write(crowd):
    composite = crowd.compose(seed=1)
    composite.choose([0, 1])
    with Workspace(crowd.folder) as other:
        resumed = other.composites.open(composite.key)
        faces = composite.faces()
        with pytest.raises(InputError, match="another window"):
            resumed.choose([5])
        assert apart(np.array(other.composites.open(composite.key).faces()), faces) < 0.1


def test_saving_freezes_and_files_it_and_the_file_knows_what_was_not_chosen(crowd, tmp_path):
    composite = crowd.compose(case="24/9", sought="The driver", witness="W1")
    composite.choose([3])
    with pytest.raises(InputError, match="jpg or"):
        composite.save(tmp_path / "face.gif")
    assert not composite.summary.finished
    composite.save(tmp_path / "face.jpg")
    for change in (composite.faces, composite.undo, lambda: composite.adjust(age=1)):
        with pytest.raises(InputError, match="frozen"):
            change()
    (image,) = crowd.sought.images(crowd.sought.find("24/9", "The driver").key)
    tile = open_tile(tmp_path / "face.jpg")
    assert (image.witness, image.tile.sha256) == ("W1", tile.sha256)
    assert (tile.kind, tile.edits.covered) == ("sketch", ("hair",))
    assert crowd.search(tmp_path / "face.jpg", case="24/9").sought == "The driver"
    with pytest.raises(InputError, match="another name"):
        composite.save(shutil.copy(crowd.folder / "thumbnails.bin", tmp_path / "theirs.jpg"))


@pytest.mark.parametrize("style", ["photo", "pencil"])
def test_a_bulletin_is_searchable_even_after_another_program_scales_it(crowd, tmp_path, style):
    composite = crowd.compose()
    composite.adjust(hair="bald")
    composite.save(tmp_path / "bulletin.png", style)
    composite.save(tmp_path / "bulletin.jpg", style)
    with Image.open(tmp_path / "bulletin.jpg") as image:
        assert len(image.info["exif"]) < 55_000  # a JPEG holds 65,533 bytes of it
    with Image.open(tmp_path / "bulletin.png") as image:
        image.resize((480, 633)).save(scaled := io.BytesIO(), "JPEG", exif=image.getexif())
    whole, small = open_tile(tmp_path / "bulletin.png"), tile_from_bytes(scaled.getvalue(), "small")
    assert (whole.edits.covered, small.edits.points) == ((), None)
    assert np.abs(examine(small).points / 0.75 - whole.edits.points).max() < 14
    assert len(examine(small).probe().baseline) == 8


def test_a_morph_lies_between_its_witnesses_composites(crowd):
    both = [crowd.compose(seed=1, case="24/10", witness=name) for name in "AB"]
    for face, composite in enumerate(both):
        composite.take(face)
    with pytest.raises(InputError, match="finished"):
        crowd.composites.morph([one.key for one in both])
    stranger = crowd.compose(case="24/11")
    for composite in (*both, stranger):
        composite.finish()
    with pytest.raises(InputError, match="one case"):
        crowd.composites.morph([both[0].key, stranger.key])
    morph = crowd.composites.morph([one.key for one in both])
    first, second = (one.picture() for one in both)
    assert max(apart(morph.picture(), first), apart(morph.picture(), second)) < apart(first, second)
    assert (morph.summary.witness, morph.summary.finished) == ("A, B", True)
    assert morph.step.morphed == (both[0].key, both[1].key)


def test_policy_and_closed_cases_stop_it_before_the_witness_starts(workspace):
    workspace.cases.create(Case("old", closed=True))
    with pytest.raises(InputError, match="closed"):
        workspace.compose(case="old")
    for policy in (Policy(require_case=True), Policy(forbid_sketches=True)):
        workspace.policy = policy
        with pytest.raises(PolicyError):
            workspace.compose()


def test_an_expungement_takes_the_person_out_of_new_and_open_composites(own):
    composite, frozen = own.compose(seed=1), own.compose(seed=1)
    before, picture = composite.faces(), frozen.finish().data
    ((photo,),) = sql(own.folder, "SELECT min(photo) FROM composite_shares")
    own.expunge(own.gallery.photo(photo).person, "order")
    assert 0 < apart(np.array(composite.faces()), before) < 5
    own.compose()
    assert sql(own.folder, "SELECT * FROM composite_shares WHERE photo = ?", photo) == []
    assert own.composites.open(frozen.key).finish().data == picture
    assert own.verify().ok
    sql(own.folder, "UPDATE composite_steps SET picture = x'00' WHERE composite = ?", frozen.key)
    assert "composite 2 or its log was changed" in str(own.verify().problems)
