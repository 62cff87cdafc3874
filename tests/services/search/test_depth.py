import numpy as np
import pytest

from sketchdesk.services.search.depth import SEPARATION, chance_within, reading_depths


def test_the_chance_is_that_of_simulated_searches():
    rng = np.random.default_rng(0)
    ranks = 1 + (rng.normal(size=(4000, 499)) > rng.normal(SEPARATION, size=(4000, 1))).sum(axis=1)
    for depth in (5, 50, 200):
        assert chance_within(depth, 500) == pytest.approx(np.mean(ranks <= depth), abs=0.025)


def test_a_larger_gallery_is_read_further_but_not_without_end():
    depths, chances = zip(*(reading_depths(people)[0] for people in (30, 500, 10**6)), strict=True)
    assert depths[0] < depths[1] < depths[2] == 200
    assert min(chances[:2]) >= 0.8 > chances[2]


def test_a_search_says_how_far_to_read_only_where_that_was_measured(workspace, sample):
    stranger = sample.sketch_of("300")
    assert workspace.search(stranger).headline.startswith("Look at the first 5 candidates.")
    assert workspace.search(stranger, method="cica").reading == ()
