import numpy as np
import pytest

from sketchdesk import portraits
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import HEAD, align, face_size, mirror
from sketchdesk.imaging.decoding import decode
from sketchdesk.imaging.parsing import Part, mean_landmarks, parse_face
from sketchdesk.imaging.restoring import restore
from sketchdesk.imaging.warping import thin_plate, warp_by_points
from tests.imaging.damage import wearing

KINDS = (portraits.photo, portraits.sketch)


@pytest.mark.parametrize("make", KINDS)
def test_clean_faces_are_whole_and_their_landmarks_lie_on_the_features(make):
    for person in range(8):
        face = make(person)
        parsed = parse_face(face.pixels, face.points + (2, -2))
        assert parsed.hiding == []
        groups = (marks.LEFT_EYE, marks.RIGHT_EYE, marks.INNER_LIPS)
        centres = np.array([parsed.landmarks[group].mean(axis=0) for group in groups])
        assert np.abs(centres - face.points).max() < 0.08 * face_size(face.points)


def test_landmarks_go_part_of_the_way_with_a_longer_chin():
    """They lean towards the average face: see the model card."""
    moves = []
    for face in map(portraits.photo, range(6)):
        before = parse_face(face.pixels, face.points).landmarks
        after = before.copy()
        after[marks.JAW[6:-6], 1] += 9
        found = parse_face(warp_by_points(face.pixels, before, after), face.points).landmarks
        moves.append(found[marks.CHIN, 1] - before[marks.CHIN, 1])
    assert np.mean(moves) > 1.5


def test_the_mirror_order_pairs_each_landmark_with_its_twin():
    mean = mean_landmarks()
    assert np.abs(mean[marks.MIRRORED] * (-1, 1) + (HEAD.width - 1, 0) - mean).max() < 1
    assert np.all(mean[marks.LEFT_EYE, 0] < mean[marks.RIGHT_EYE, 0])
    face = portraits.photo(4)
    straight, flipped = (
        parse_face(face.pixels, face.points),
        parse_face(*mirror(face.pixels, face.points)),
    )
    assert np.mean(straight.parts == flipped.parts[:, ::-1]) > 0.9


@pytest.mark.parametrize("make", KINDS)
@pytest.mark.parametrize(
    ("thing", "shade", "name"),
    [("hat", 25, "headwear"), ("sunglasses", 25, "sunglasses"), ("mask", 90, "a mask")],
)
def test_a_worn_thing_is_hidden_and_little_else(make, thing, shade, name):
    face = make(6)
    dressed, mask = wearing(face.pixels, face.points, thing, shade)
    parsed, there = parse_face(dressed, face.points), align(mask * 255, face.points) > 127
    assert parsed.hiding == [name]
    assert parsed.visible[there].mean() < 0.15
    assert parsed.visible[~there].mean() > 0.9


def test_what_lies_beyond_a_tight_crop_is_outside():
    face = portraits.sketch(2)
    crop = align(face.pixels, face.points)[30:145, 20:116]
    parsed = parse_face(crop, HEAD.anchors - (20, 30))
    assert parsed.visible[31:144, 21:115].all()
    assert (parsed.parts[:29] == Part.OUTSIDE).all()
    assert (parsed.parts[:, 117:] == Part.OUTSIDE).all()


def test_real_faces_of_an_unseen_set_are_seldom_hidden(research_data):
    hidden = 0
    for kind in ("photos", "sketches"):
        for path in sorted((research_data / "cufsf/train" / kind).iterdir())[:30]:
            restored = restore(decode(path.read_bytes()))
            assert restored.repairs == ()
            hidden += bool(parse_face(restored.pixels, restored.faces[0].points).hiding)
    assert hidden <= 2


@pytest.mark.parametrize("seed", range(3))
def test_the_spline_meets_its_points_and_keeps_straight_maps_straight(seed):
    rng = np.random.default_rng(seed)
    source, others = rng.uniform(0, 300, (2, 12, 2))
    target, matrix = source + rng.normal(0, 5, source.shape), rng.normal(0, 1, (2, 2))
    assert thin_plate(source, target)(source) == pytest.approx(target, abs=0.5)
    assert thin_plate(source, source @ matrix)(others) == pytest.approx(others @ matrix, abs=1e-3)
    image = rng.integers(0, 255, (333, 250), np.uint8)
    assert np.array_equal(warp_by_points(image, source, source + (3, 0))[:, 3:], image[:, :-3])
