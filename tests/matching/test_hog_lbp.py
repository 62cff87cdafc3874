import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from skimage.feature import local_binary_pattern

from sketchdesk.matching.features.hog_lbp import (
    RADII,
    feature_weights,
    gradient_histograms,
    hog_lbp,
    uniform_patterns,
)


def noise(seed):
    return np.random.default_rng(seed).integers(256, size=(160, 136), dtype=np.uint8)


@pytest.mark.parametrize("radius", RADII)
def test_patterns_are_those_of_scikit_image_under_other_numbers(radius):
    # At this contrast the margin against paper grain decides nothing.
    image = np.random.default_rng(radius).integers(10**9, size=(90, 80))
    inside = np.s_[radius:-radius, radius:-radius]
    ours = uniform_patterns(image.astype(np.float32), radius)[inside].ravel()
    theirs = local_binary_pattern(image, 8, radius, "nri_uniform")[inside].ravel()
    pairings = set(zip(ours, theirs, strict=True))
    assert len(pairings) == len(set(ours)) == len(set(theirs)) == 59
    assert (58, 58) in pairings


@pytest.mark.parametrize("direction", range(8))
def test_a_ramp_fills_the_bin_of_its_direction_over_the_whole_circle(direction):
    down, across = np.indices((36, 36))
    angle = np.radians(45 * direction + 10)
    ramp = (across * np.cos(angle) + down * np.sin(angle)).astype(np.float32)
    expected = 2 * 144 * np.eye(8)[direction]
    assert gradient_histograms(ramp)[2, 2] == pytest.approx(expected, rel=1e-4)


def test_a_head_crop_gives_244_features_for_each_half_overlapping_patch():
    features = hog_lbp(noise(0))
    assert features.shape == (21 * 25 * 244,)
    assert features.dtype == np.float32


@given(st.integers(0, 255))
def test_blank_paper_of_any_shade_has_no_gradients_and_one_pattern(shade):
    patches = hog_lbp(np.full((160, 136), shade, np.uint8)).reshape(-1, 244)
    assert patches[:, :8].max() < 0.02
    assert (np.count_nonzero(patches[:, 8:], axis=1) == len(RADII)).all()


def test_weights_fall_on_the_features_that_a_covered_region_changes():
    crop, mask = noise(1), np.ones((160, 136), np.float32)
    covered = crop.copy()
    covered[:50, :40] = mask[:50, :40] = 0
    change = np.abs(hog_lbp(covered) - hog_lbp(crop)).reshape(-1, 244).mean(axis=1)
    weights = feature_weights(mask).reshape(-1, 244).mean(axis=1)
    assert np.count_nonzero(weights == 0) == 5 * 7
    assert change[weights == 0].min() > 10 * change[weights == 1].mean()
