import cv2
import numpy as np
import pytest
import skimage.data

from sketchdesk import portraits
from sketchdesk.imaging.alignment import face_size, transform
from sketchdesk.imaging.decoding import decode, to_grey
from sketchdesk.imaging.detection import find_faces, has_main_face
from sketchdesk.imaging.quality import looks_drawn, warnings_about
from sketchdesk.imaging.sketching import STYLES, draw_sketch


def miss(face, points):
    return np.abs(face.points - points).max() / face_size(points)


@pytest.mark.parametrize("degrees", [0, 17, -33, 90, 180, 270, 112])
def test_a_tilted_or_sideways_page_with_a_label_and_scanner_edge(degrees):
    drawing = portraits.sketch(5)
    page = drawing.pixels.copy()
    cv2.putText(page, "CASE 24-0117", (60, 40), 0, 1, 0, 2)
    page[:, -12:] = 0
    turn = cv2.getRotationMatrix2D((210, 270), degrees, 1) + [[0, 0, 190], [0, 0, 130]]
    (face,) = find_faces(cv2.warpAffine(page, turn, (800, 800), borderValue=250))
    assert miss(face, transform(turn, drawing.points)) < 0.12


@pytest.mark.parametrize("style", STYLES, ids=lambda style: style.__name__)
def test_each_style_of_sketch(style):
    sitter = portraits.photo(9)
    sketch = draw_sketch(to_grey(sitter.pixels), sitter.points, np.random.default_rng(0), style)
    assert miss(find_faces(sketch)[0], sitter.points) < 0.12


def test_a_small_face_on_a_large_page():
    drawing, page = portraits.sketch(6), np.full((2000, 1414), 245, np.uint8)
    page[1300:1840, 100:520] = drawing.pixels
    assert miss(find_faces(page)[0], drawing.points + (100, 1300)) < 0.12


@pytest.mark.parametrize("name", ["clock", "checkerboard", "colorwheel", "microaneurysms"])
def test_a_picture_of_a_thing_has_no_face(name):
    assert find_faces(to_grey(getattr(skimage.data, name)())) == []


@pytest.mark.parametrize("shape", [(1, 1), (2, 3000), (300, 300)])
def test_noise_has_no_face(shape):
    assert find_faces(np.random.default_rng(0).integers(0, 255, shape, np.uint8)) == []


def test_two_faces_alike_have_no_main_one_but_a_bystander_does_not_matter():
    one, other = (to_grey(portraits.photo(number).pixels) for number in (1, 2))
    pair = np.hstack([one, other])
    assert len(find_faces(pair)) == 2
    assert not has_main_face(find_faces(pair), pair.shape)
    one[:125, :100] = cv2.resize(other, (100, 125), interpolation=cv2.INTER_AREA)
    faces = find_faces(one, thorough=True)
    assert len(faces) == 2
    assert has_main_face(faces, one.shape)
    assert miss(faces[0], portraits.photo(1).points) < 0.12


def test_small_and_blurred_faces_are_warned_about():
    def warnings(grey):
        return " ".join(warnings_about(grey, find_faces(grey)[0]))

    grey = portraits.sketch(3).pixels
    assert warnings(grey) == ""
    assert "too small" in warnings(cv2.resize(grey, None, fx=0.2, fy=0.2, interpolation=3))
    assert "blurred" in warnings(cv2.GaussianBlur(grey, (0, 0), 6))


def test_a_turned_head_is_warned_about(research_data):
    rows = np.loadtxt(research_data / "points.csv", str, delimiter=",", skiprows=1)
    x = rows[:, 1::2].astype(float)
    off_midline = np.abs(x[:, 2] - x[:, [0, 1, 3, 4]].mean(axis=1)) / (x[:, 1] - x[:, 0])
    for low, high, expected in ((0, 0.03, range(1)), (0.4, 0.6, range(17, 21))):
        names = rows[(off_midline >= low) & (off_midline < high), 0][:20]
        greys = [to_grey(decode((research_data / name).read_bytes())) for name in names]
        said = [" ".join(warnings_about(grey, find_faces(grey)[0])) for grey in greys]
        assert sum("turned" in text for text in said) in expected


@pytest.mark.parametrize("kind", ["photos", "sketches"])
def test_real_scans_are_found_and_told_from_photos(research_data, kind):
    paths = sorted((research_data / "cufsf/train" / kind).iterdir())[:60]
    pictures = [decode(path.read_bytes()) for path in paths]
    faces = [find_faces(to_grey(picture)) for picture in pictures]
    assert [len(found) for found in faces] == [1] * 60
    guesses = [
        looks_drawn(picture, found[0]) for picture, found in zip(pictures, faces, strict=True)
    ]
    assert guesses.count(kind == "sketches") >= 58


def test_dim_phone_shots_of_small_real_sketches_give_the_scans_points_and_kind(research_data):
    misses, drawn = [], []
    for path in sorted((research_data / "cufsf/train/sketches").iterdir())[:150]:
        scan = to_grey(decode(path.read_bytes()))
        shrink = np.array([[0.5, 0, 280], [0, 0.5, 400]])
        page = cv2.warpAffine(scan, shrink, (756, 1008), borderValue=255)
        page = (page * np.linspace(0.4, 0.8, 756)).astype(np.uint8)
        face = find_faces(page)[0]
        misses.append(miss(face, transform(shrink, find_faces(scan)[0].points)))
        drawn.append(looks_drawn(page, face))
    assert max(misses) < 0.15
    assert np.mean(drawn) > 0.93


@pytest.mark.parametrize("count", [3, 4])
def test_the_middle_of_a_row_of_equal_faces_is_not_the_main_one(count):
    row = np.hstack([to_grey(portraits.photo(number).pixels) for number in range(count)])
    assert len(find_faces(row)) == count
    assert not has_main_face(find_faces(row), row.shape)
