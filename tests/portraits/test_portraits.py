import cv2
import numpy as np
import pytest
from skimage.feature import hog

from sketchdesk.imaging.alignment import Frame, align, face_size
from sketchdesk.imaging.detection import find_faces
from sketchdesk.portraits import photo, sketch

PEOPLE = range(16)
INNER_FACE = Frame(96, 112, 52, 32, 56)


def grey(portrait):
    pixels = portrait.pixels
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY) if pixels.ndim == 3 else pixels


@pytest.mark.parametrize(("make", "shape"), [(photo, (375, 300, 3)), (sketch, (540, 420))])
def test_the_same_numbers_give_the_same_portrait(make, shape):
    first, again = make(3, 1), make(3, 1)
    assert (first.pixels.shape, first.pixels.dtype) == (shape, np.uint8)
    assert np.array_equal(first.pixels, again.pixels)
    assert np.array_equal(first.points, again.points)
    assert not np.array_equal(first.pixels, make(3, 2).pixels)


@pytest.mark.parametrize("make", [photo, sketch])
@pytest.mark.parametrize("person", PEOPLE)
def test_one_face_is_found_at_the_true_points(make, person):
    portrait = make(person)
    (face,) = find_faces(grey(portrait))
    errors = np.linalg.norm(face.points - portrait.points, axis=1)
    assert errors.max() < 0.12 * face_size(portrait.points)
    assert (face.drawn > 0) == (make is sketch)


@pytest.mark.parametrize("person", [0, 3, 8])
def test_a_sketch_has_margins_of_bare_grainy_paper(person):
    margins = np.ones((540, 420), bool)
    margins[10:-10, 10:-10] = False
    paper = sketch(person).pixels[margins]
    assert paper.min() > 230
    assert paper.std() > 1


def inner_faces(portraits):
    crops = [align(grey(one), one.points, INNER_FACE) for one in portraits]
    edges = np.array([hog(crop, pixels_per_cell=(8, 8), cells_per_block=(2, 2)) for crop in crops])
    edges -= edges.mean(axis=0)
    return edges / np.linalg.norm(edges, axis=1, keepdims=True)


@pytest.mark.parametrize("make", [photo, sketch])
def test_people_are_told_apart_without_their_hair(make):
    gallery = inner_faces(photo(person) for person in PEOPLE)
    probes = inner_faces(make(person, 1) for person in PEOPLE)
    assert (probes @ gallery.T).argmax(axis=1).tolist() == list(PEOPLE)
