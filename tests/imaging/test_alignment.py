import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.transform import SimilarityTransform

from sketchdesk.imaging.alignment import HEAD, align, similarity_between, transform, warp


@given(st.integers(0, 10_000))
def test_the_similarity_is_the_one_scikit_image_finds(seed):
    source = HEAD.anchors + np.random.default_rng(seed).normal(0, 6, (3, 2))
    expected = SimilarityTransform.from_estimate(source, HEAD.anchors).params[:2]
    assert similarity_between(source, HEAD.anchors) == pytest.approx(expected, abs=1e-6)


@given(st.floats(0.6, 7), st.floats(-3.1, 3.1))
def test_the_three_points_land_on_their_anchors_at_any_size_and_angle(scale, angle):
    turn = scale * np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0]])
    points = transform(turn, HEAD.anchors - HEAD.anchors.mean(axis=0)) + 300
    y, x = np.indices((600, 600))
    spots = sum(np.exp(-((x - px) ** 2 + (y - py) ** 2) / (18 * scale**2)) for px, py in points)
    crop = align((250 * spots).astype(np.uint8), points).astype(float)
    y, x = np.indices(crop.shape)
    for anchor in HEAD.anchors:
        near = crop * (np.hypot(x - anchor[0], y - anchor[1]) < 15)
        assert [(near * x).sum(), (near * y).sum()] / near.sum() == pytest.approx(anchor, abs=0.25)


def test_fine_hatching_shrinks_to_grey_and_not_to_stripes():
    hatching = np.tile(np.array([0, 255], np.uint8), (600, 300))
    small = warp(hatching, np.array([[0.21, 0, 0], [0, 0.21, 0]]), (100, 100))
    assert np.abs(small[5:, 5:].astype(int) - 128).max() < 8
