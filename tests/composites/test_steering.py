import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sketchdesk.composites.frame import HALF, REFERENCE
from sketchdesk.composites.model import MOST_SHARE, AppearanceModel, Recipe
from sketchdesk.composites.steering import SCREEN, Judged, baseline_codes, believe, next_screen

EVEN = np.ones(16)
ROW = REFERENCE.size + 3 + HALF[0] * HALF[1]


def closeness(seed, slips):
    """The cosine of a memory with the composite that it leads to."""
    rng = np.random.default_rng(seed)
    memory, screens = rng.standard_normal(len(EVEN)), []
    for _ in range(8):
        codes = next_screen(believe(screens, EVEN), rng)
        picks = np.argsort(np.linalg.norm(codes - memory, axis=1))
        if slips:
            slip, other = rng.integers(3), rng.integers(3, SCREEN)
            picks[slip] = picks[other]
        screens.append(Judged(codes, picks[:3].tolist()))
    found = believe(screens, EVEN).likeness
    return found @ memory / np.linalg.norm(found) / np.linalg.norm(memory)


@pytest.mark.parametrize(("slips", "least"), [(False, 0.92), (True, 0.8)])
def test_eight_screens_find_the_memory(slips, least):
    assert np.mean([closeness(seed, slips) for seed in range(10)]) > least


def test_the_first_pick_counts_most_and_faces_passed_over_count_against():
    mean = believe([Judged(2 * np.eye(SCREEN), [3, 7])], np.ones(SCREEN)).mean
    assert mean[3] > mean[7] > 0 > np.delete(mean, [3, 7]).max()


@settings(max_examples=25)
@given(
    st.integers(7, 32),
    st.lists(st.lists(st.integers(0, 17), min_size=1, max_size=17, unique=True), max_size=4),
)
def test_any_picks_give_a_screen_of_different_faces(size, choices):
    rng, screens, salience = np.random.default_rng(0), [], 1 / np.arange(1, size + 1)
    for picks in choices:
        screens.append(Judged(next_screen(believe(screens, salience), rng), picks))
    codes = next_screen(believe(screens, salience), rng)
    apart = np.linalg.norm(codes[:, None] - codes, axis=2) + np.eye(SCREEN)
    assert apart.min() > 0.1
    assert np.abs(codes).max() < 8


@pytest.mark.parametrize(("person", "zeal"), [(0, 1), (7, 2), (29, 3)])
def test_a_code_aimed_at_one_person_is_held_back(person, zeal):
    axes = np.linalg.qr(np.random.default_rng(0).standard_normal((30, 7)))[0] / np.sqrt(30)
    shares = np.column_stack([np.full((30, 2), 1 / 30), axes])
    model = AppearanceModel(np.zeros((30, ROW), np.float32), Recipe(shares, np.ones(7)))
    aimed = zeal * 0.3 * axes[person] / (axes[person] @ axes[person])
    (code,) = model.guarded(aimed[None])
    assert (shares @ np.r_[0, 1, code]).max() <= MOST_SHARE


def test_the_baseline_leans_nowhere():
    assert np.abs(baseline_codes(20).sum(axis=0)).max() < 1e-9 < baseline_codes(20).std()
