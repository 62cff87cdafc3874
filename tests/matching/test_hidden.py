"""What is hidden does not count, and a photo gains nothing by being hidden."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from sketchdesk import Edits, open_tile, portraits
from sketchdesk.imaging import landmarks as marks
from sketchdesk.imaging.alignment import HEAD
from sketchdesk.imaging.detection import find_faces
from sketchdesk.imaging.parsing import mean_landmarks
from sketchdesk.matching.features.cells import CELLS
from sketchdesk.matching.features.shape import to_mean_shape
from sketchdesk.matching.features.templates import matcher_weights
from sketchdesk.matching.models import penalties
from sketchdesk.matching.models.builtin import TEMPLATE_BYTES
from tests.imaging import damage
from tests.sample import save
from tests.support import ranked


@pytest.mark.parametrize("hide", [damage.tight, damage.disguised])
def test_strangers_hidden_like_the_sketch_do_not_lead(
    empty_workspace, research_data, tmp_path, hide
):
    def hidden(path):
        grey = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
        return save(tmp_path / path.parent.name / path.name, hide(grey, find_faces(grey)[0].points))

    photos, sketches = (
        sorted((research_data / "cufsf/train" / kind).iterdir()) for kind in ("photos", "sketches")
    )
    empty_workspace.enroll(*photos[:40], *map(hidden, photos[40:45]))
    runs = {path.stem: empty_workspace.search(hidden(path)) for path in sketches[:20]}
    firsts = {person: ranked(run)[0] for person, run in runs.items()}
    assert sum(person == first for person, first in firsts.items()) >= 15
    assert sum(first in {path.stem for path in photos[40:45]} for first in firsts.values()) <= 2
    assert not any(run.standout for person, run in runs.items() if firsts[person] != person)


def test_nobody_stands_out_on_too_little_of_a_face(workspace, sample, tmp_path):
    sketch = portraits.sketch(7)
    masked = damage.wearing(damage.disguised(sketch.pixels, sketch.points), sketch.points, "mask")
    tile = open_tile(save(tmp_path / "masked.png", masked[0]))
    tile = replace(tile, edits=Edits(points=tuple(map(tuple, sketch.points.tolist()))))
    run = workspace.search(tile)
    assert (run.standout, run.standout_score) == (None, None)
    assert "too little of the face is visible" in run.headline
    assert workspace.search(tile, sample.sketch_of("007")).withheld is None


def test_a_landmark_moves_to_its_place_on_the_mean_face():
    landmarks = (mean_landmarks() - HEAD.anchors[2]) * 1.15 + HEAD.anchors[2]
    crop = np.zeros((HEAD.height, HEAD.width), np.uint8)
    place = landmarks[marks.JAW[3]].round().astype(int)
    moved = to_mean_shape(cv2.circle(crop, place.tolist(), 2, 255, -1), landmarks)
    assert np.abs(place - mean_landmarks()[marks.JAW[3]]).max() > 4
    assert np.argwhere(moved > 100).mean(axis=0)[::-1] == pytest.approx(
        mean_landmarks()[marks.JAW[3]], abs=1
    )


def test_only_a_plain_difference_of_sex_or_age_costs():
    def looking(sex, decade):
        wanted = np.array([sex, decade]) - matcher_weights()["trait_means"]
        heads = wanted @ np.linalg.pinv(matcher_weights()["trait_slopes"])
        return np.append(heads, np.full(CELLS, 100))

    photos, probe = penalties.traits(np.zeros((0, TEMPLATE_BYTES)))
    others = [looking(*one) for one in ((1, 6), (0, 5), (-1, 6), (1, 2))]
    same, doubtful, other_sex, young = photos(np.array(others)) @ probe(looking(1, 6))
    assert (same, doubtful) == pytest.approx((0, 0), abs=0.01)
    assert max(other_sex, young) < -1
