import cv2
import numpy as np
import pytest
import skimage.data

from sketchdesk import portraits
from sketchdesk.imaging import restoring
from sketchdesk.imaging.alignment import align, face_size, upright
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.pages import find_page, straightened
from sketchdesk.imaging.restoring import restore, restored_at
from sketchdesk.imaging.ruling import without_rules
from tests.imaging import damage


def difference(one, other):
    return np.abs(one.astype(float) - other).mean()


@pytest.mark.parametrize("make", [portraits.photo, portraits.sketch])
def test_a_clean_picture_is_untouched_and_its_negative_is_inverted(make):
    for person in range(6):
        face = make(person)
        assert restore(face.pixels).pixels is face.pixels
        restored = restore(255 - face.pixels)
        assert restored.repairs == (restoring.INVERTED,)
        assert np.array_equal(restored.pixels, face.pixels)
        assert np.array_equal(restored_at(255 - face.pixels, face.points), face.pixels)


@pytest.mark.parametrize(
    "paper",
    [*({"degrees": slant} for slant in (0, 3, -14, 90)), {"squared": True}, {"darkness": 1}],
    ids=str,
)
def test_the_lines_of_the_paper_go_and_the_drawing_stays(paper):
    clean = portraits.sketch(3).pixels
    lined = damage.ruled(clean, **paper)
    restored = restore(lined)
    assert restored.repairs == (restoring.UNRULED,)
    assert difference(restored.pixels, clean) < 0.4 * difference(lined, clean)


def test_chalk_on_a_ruled_board_gets_both_repairs():
    board = 255 - damage.ruled(portraits.sketch(3).pixels)
    assert restore(board).repairs == (restoring.INVERTED, restoring.UNRULED)


def test_straight_hair_is_not_taken_for_ruled_paper():
    drawing = portraits.sketch(3).pixels.copy()
    drawing[:, 30:70:5] = 60
    assert without_rules(drawing) is drawing


@pytest.mark.parametrize("make", [portraits.photo, portraits.sketch])
@pytest.mark.parametrize("shade", [20, 190])
def test_a_mask_is_taken_for_no_negative_backlight_or_halved_frame(make, shade):
    for person in range(4):
        face = make(person)
        restored = restore(damage.wearing(face.pixels, face.points, "mask", shade)[0])
        assert restored.faces
        assert restored.repairs == ()


@pytest.mark.parametrize(
    ("stretch", "repair"), [((2, 1), restoring.WIDENED), ((1, 2), restoring.HEIGHTENED)]
)
def test_a_halved_frame_is_aligned_and_shown_as_the_whole_one(stretch, repair):
    face = portraits.photo(5)
    restored = restore(damage.halved(face.pixels, stretch))
    points, whole = restored.faces[0].points, restore(face.pixels).faces[0].points
    assert restored.repairs == (repair,)
    assert np.abs(points * stretch - face.points).max() < 0.1 * face_size(face.points)
    for crop in (align, upright):
        assert difference(crop(restored.pixels, points), crop(face.pixels, whole)) < 6


def test_the_darkest_faces_are_found_against_the_light(research_data):
    paths = sorted((research_data / "cufsf/train/photos").iterdir())[:120]
    greys = [to_grey(decode(path.read_bytes())) for path in paths]
    for grey in sorted(greys, key=lambda one: np.median(one[300:480, 190:320]))[:10]:
        restored, points = restore(damage.backlit(grey)), restore(grey).faces[0].points
        assert restored.repairs == (restoring.BRIGHTENED,)
        assert np.abs(restored.faces[0].points - points).max() < 0.2 * face_size(points)


@pytest.mark.parametrize("name", ["brick", "text", "coins", "moon", "rocket"])
def test_the_further_tries_see_no_face_in_a_picture_of_nothing(name):
    assert restore(getattr(skimage.data, name)()).faces == []


@pytest.mark.parametrize("shape", [(1, 1), (3, 700), (700, 3, 3), (64, 64), (65, 900)])
def test_pictures_of_any_shape_are_taken(shape):
    noise = np.random.default_rng(0).integers(0, 255, shape, np.uint8)
    assert restore(noise).faces == []
    assert without_rules(noise) is noise


def test_a_photographed_page_is_found_and_comes_out_as_if_scanned():
    scan = portraits.sketch(1)
    photo, corners = damage.photographed(scan.pixels)
    assert find_page(photo) == pytest.approx(corners, abs=6)
    assert find_page(scan.pixels) is None
    page = straightened(photo, corners[[2, 0, 3, 1]])
    assert difference(cv2.resize(page, scan.pixels.shape[::-1]), scan.pixels) < 7
