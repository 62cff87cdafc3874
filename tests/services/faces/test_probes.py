from dataclasses import replace

import cv2
import numpy as np
import pytest

from sketchdesk import Edits, InputError, Stroke, portraits
from sketchdesk.core.edits import REGIONS, SLIDERS
from sketchdesk.core.serialisation import from_json, to_json
from sketchdesk.imaging.alignment import BLANK, HEAD, transform
from sketchdesk.imaging.decoding import to_grey
from sketchdesk.imaging.parsing import Part, mean_landmarks
from sketchdesk.imaging.reshaping import reshaped
from sketchdesk.matching.features.regions import region_map
from sketchdesk.services.faces.probes import before_and_after, examine, tile_from_bytes
from tests.imaging import damage

SKETCH = portraits.sketch(7)


def tile(pixels=SKETCH.pixels, **edits):
    data = cv2.imencode(".png", pixels if pixels.ndim == 2 else pixels[..., ::-1])[1].tobytes()
    return replace(tile_from_bytes(data, "face.png"), edits=Edits(**edits))


def looked(pixels=SKETCH.pixels, **edits):
    return examine(tile(pixels, **edits))


def wearer(part):
    """The first generated person who clearly has this part."""
    found = (looked(portraits.photo(person).pixels) for person in range(60))
    return next(one for one in found if (one.parsed.parts == part).sum() > 1200)


def test_the_crop_tool_leaves_out_what_it_cuts_off():
    x, y = SKETCH.points[:2].mean(axis=0).round().astype(int).tolist()
    cropped = looked(crop=(x - 90, y - 60, x + 90, y + 150), uncovered=((68, 5, 20),))
    assert not cropped.probe().keep[:25].any()
    assert cropped.keep[50:130, 35:100].all()
    assert (cropped.aligned()[:25] == BLANK).all()
    assert (cropped.portrait(1)[:20] == BLANK).all()


def test_a_hat_is_left_out_unless_the_user_disagrees():
    hatted, _ = damage.wearing(SKETCH.pixels, SKETCH.points, "hat")
    assert not looked(hatted).keep[20:40, 40:96].any()
    assert looked(hatted).automatic_steps() == ["left out: headwear"]
    assert looked(hatted, auto_hide=False).keep.all()
    keep = looked(hatted, uncovered=((68, 30, 8),), brush=((68, 30, 2),)).keep
    assert (keep[30, 68], keep[30, 74], keep[30, 85]) == (0, 1, 0)


def test_brush_marks_lie_in_the_frame_of_the_first_release():
    assert HEAD.anchors.tolist() == [[46.5, 68], [88.5, 68], [67.5, 114]]
    down, across = np.nonzero(looked(brush=((40, 100, 9),)).keep == 0)
    assert (across.min(), across.max(), down.min(), down.max()) == (31, 49, 91, 109)


@pytest.mark.parametrize("mirrored", [False, True])
def test_the_aligned_face_maps_back_to_the_picture(mirrored):
    examined = looked(mirrored=mirrored, crop=(20, 30, 400, 520))
    eye = transform(examined.aligned_to_page(), HEAD.anchors)[0]
    assert eye == pytest.approx(SKETCH.points[int(mirrored)], abs=5)


def test_regions_follow_the_face():
    low_mouth = reshaped(mean_landmarks(), {"mouth_height": -1}) + (0, 6)
    usual, lower = (
        np.nonzero(region_map(face) == REGIONS.index("mouth"))[0].mean()
        for face in (None, low_mouth)
    )
    assert lower - usual == pytest.approx(9, abs=1)


@pytest.mark.parametrize(
    ("name", "hidden", "kept"),
    [
        ("headwear", (20, 68), (68, 46)),
        ("glasses", (80, 40), (68, 46)),
        ("beard", (132, 68), (114, 68)),
    ],
)
def test_one_word_leaves_out_the_usual_place_of_a_thing_that_was_not_found(name, hidden, kept):
    keep = looked(covered=name).keep
    assert (keep[hidden], keep[kept]) == (0, 1)


@pytest.mark.parametrize(("name", "part"), [("glasses", Part.GLASSES), ("beard", Part.BEARD)])
def test_an_erased_thing_is_gone_and_the_forehead_is_untouched(name, part):
    before = wearer(part)
    after = before.with_tile(replace(before.tile, edits=Edits(erased=name)))
    assert (after.parsed.parts == part).sum() < 0.3 * (before.parsed.parts == part).sum()
    assert np.array_equal(after.aligned()[:40], before.aligned()[:40])


def test_a_slider_moves_its_feature_and_not_the_page():
    def width(amount):
        examined = looked(sliders={"mouth_width": amount})
        assert np.array_equal(examined.pixels[:20], SKETCH.pixels[:20])
        darkest = to_grey(examined.aligned())[110:119, 42:94].min(axis=0)
        return np.sum(darkest < (int(darkest.min()) + int(darkest.max())) / 2)

    assert width(1) > 1.25 * width(-1)


@pytest.mark.parametrize("name", SLIDERS)
def test_each_slider_moves_landmarks_alike_at_any_size_and_tilt(name):
    face, view = mean_landmarks(), cv2.getRotationMatrix2D((9, 9), 70, 3)
    moved = reshaped(face, {name: 1})
    assert 0.7 < np.abs(moved - face).max() < 12
    assert reshaped(transform(view, face), {name: 1}) == pytest.approx(transform(view, moved))


def test_older_skin_has_more_lines_and_younger_fewer():
    def roughness(age):
        cheeks = to_grey(looked(sliders={"age": age}).aligned(2))[160:200, 70:110].astype(float)
        return np.abs(cheeks - cv2.blur(cheeks, (9, 9))).mean()

    assert roughness(-1) < roughness(0) < roughness(1)


def test_a_line_is_drawn_where_it_was_put_and_can_be_rubbed_out():
    line, crop = Stroke(((150, 280), (180, 280)), 3, 0), (40, 50, 400, 520)
    assert looked(strokes=(line,), crop=crop).pixels[280, 165] == 0
    rubbed = looked(strokes=(line, replace(line, width=9, shade=None)), crop=crop)
    assert rubbed.pixels[280, 165] > 150
    assert np.array_equal(rubbed.original, SKETCH.pixels)


def test_before_and_after_show_only_a_changed_picture():
    assert before_and_after(tile(covered="hair", mirrored=True, crop=(9, 9, 400, 500))) is None
    before, after = before_and_after(tile(255 - SKETCH.pixels))
    assert np.array_equal(255 - before, after)
    assert before_and_after(tile(255 - SKETCH.pixels, auto_repair=False)) is None


def test_a_run_keeps_every_retouch_and_gives_the_same_list_again(workspace):
    photo, corners = damage.photographed(SKETCH.pixels)
    stroke = Stroke(((200.0, 300.0),), 4.0)
    run = workspace.search(
        tile(photo, page="auto", sliders={"age": 0.3}, erased="beard", strokes=(stroke,))
    )
    edits = run.query.tiles[0].edits
    assert np.array(edits.page) == pytest.approx(corners, abs=6)
    assert from_json(Edits, to_json(edits)) == edits
    assert edits.in_words() == [
        "page straightened", "erased: beard", "age +0.3", "lines drawn or rubbed out: 1",
    ]  # fmt: skip
    assert workspace.search(replace(tile(photo), edits=edits)).candidates == run.candidates


def test_too_small_is_measured_on_the_original():
    page = np.full((7000, 5000), 246, np.uint8)
    small = cv2.resize(SKETCH.pixels, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
    page[: len(small), : small.shape[1]] = small
    scale = looked(page, crop=(0, 0, 200, 200)).scale
    points = tuple(map(tuple, SKETCH.points * 0.6 / scale))
    assert np.hypot(*np.subtract(*points[:2])) < 24
    assert "too small" not in " ".join(
        looked(page, points=points, crop=(0, 0, 200, 200)).warnings()
    )


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ({"covered": "hat"}, "not a region"),
        ({"erased": "hair"}, "not a thing to erase"),
        ({"sliders": {"ears": 1}}, "not a slider"),
        ({"sliders": {"age": float("nan")}}, "from -1 to 1"),
        ({"brush": ((1, 1, -3),)}, "radius"),
        ({"strokes": (Stroke((), 2),)}, "needs points"),
        ({"strokes": (Stroke(((1, 1),), 2, 300),)}, "shade"),
        ({"page": ((0, 0), (9, 9))}, "four corners"),
        ({"page": ((0, 0), (99, 99), (200, 200), (300, 300))}, "not the corners"),
        ({"page": "auto"}, "edges of the page"),
    ],
)
def test_a_bad_edit_is_refused_with_its_cause(edits, cause):
    with pytest.raises(InputError, match=cause):
        looked(**edits)
