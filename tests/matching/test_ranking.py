import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchdesk.matching.channels import cohort_of
from sketchdesk.matching.methods.compound import tile_factors
from sketchdesk.matching.methods.trained import TrainedChannel, train_on_templates
from sketchdesk.matching.scoring.memory_gallery import MemoryFaces
from sketchdesk.matching.scoring.pooling import pool
from sketchdesk.matching.scoring.score_normalisation import (
    FALSE_STANDOUTS,
    fit_strangers,
    spread_of,
)
from sketchdesk.matching.scoring.shortlist import Shortlister, shortlist_size
from sketchdesk.matching.scoring.whitening import Whitening

seeds = st.integers(0, 10_000)


@pytest.mark.parametrize(("photos", "share"), [(40, 0), (5000, 0.3), (70_001, 1), (120_000, 0.5)])
def test_the_shortlist_finds_the_best_allowed_codes_of_two_models(photos, share):
    rng = np.random.default_rng(photos)
    rows = {name: rng.integers(-90, 128, (photos, 21), np.int8) for name in "ab"}
    allowed, columns = rng.random(photos) < share, dict.fromkeys(rows, np.arange(21))
    exact = np.hstack([rows["a"], rows["b"]]) @ rng.standard_normal(42)
    faces = MemoryFaces(np.arange(photos), rows, columns, None, allowed)
    cohort = np.arange(min(photos, 1500))
    shortlister = Shortlister(faces, "ab", cohort)
    count = shortlist_size(allowed.sum())
    found = shortlister.best(shortlister.query(exact[cohort]), count)
    assert (allowed[found].all(), len(set(found))) == (True, min(allowed.sum(), count))
    assert set(np.flatnonzero(allowed)[np.argsort(exact[allowed])[-100:]]) <= set(found)


@pytest.mark.parametrize("photos", [2, 5, 20])
def test_a_stranger_gains_nothing_from_having_many_photos(photos):
    rng = np.random.default_rng(photos)
    owners = np.concatenate([np.arange(8000), 8000 + np.repeat(np.arange(8000), photos)])
    scores = (rng.standard_normal(16_000)[owners] + rng.standard_normal(len(owners))) / 2**0.5

    def share_of_the_top(normalised):
        return (owners[pool(scores, owners, normalised=normalised).best_rows[:400]] >= 8000).mean()

    assert share_of_the_top(False) > 0.6
    assert 0.38 < share_of_the_top(True) < 0.57


def test_a_person_with_one_photo_keeps_its_score_and_the_best_photo_stands_for_the_rest():
    pooled = pool(np.array([1.0, 5.0, 2.5, 4.0]), np.array([7, 7, 3, 7]), normalised=True)
    assert pooled.best_rows.tolist() == [1, 2]
    assert pooled.scores[1] == pytest.approx(2.5)


@given(seeds, st.sampled_from([1, 30, 1000, 10**6]), st.sampled_from(["sketch", "photo"]))
def test_fewer_strangers_reach_a_higher_score(seed, people, kind):
    best = np.sort(np.random.default_rng(seed).standard_normal(min(people, 2000)))[::-1]
    strangers = fit_strangers(best, people, [kind])
    counts = [strangers.expected_above(score) for score in np.linspace(-5, 20, 60)]
    assert counts == sorted(counts, reverse=True)
    assert counts[0] == pytest.approx(people, rel=0.01)
    assert strangers.expected_above(strangers.standout_score) == pytest.approx(FALSE_STANDOUTS)


@pytest.mark.parametrize("photos", [1000, 50_000])
def test_a_few_more_photos_leave_the_cohort_as_it_was(photos):
    before, after, later = (
        cohort_of(np.ones(photos + more, bool)) for more in (0, 3, photos // 10)
    )
    assert before.tolist() == after.tolist()
    assert later.max() > photos


def test_the_true_candidate_does_not_inflate_the_strangers_spread():
    strangers = np.random.default_rng(0).normal(0, 0.1, 200)
    assert spread_of(np.append(strangers, 3.0), 0.1) == pytest.approx(strangers.std(), rel=0.06)


def test_a_mix_rewards_either_image_and_unlike_only_takes_away():
    scores, strangers = np.array([[4.0, -1], [3, 4], [-2, -1]]), np.zeros((0, 2))

    def combined(weights, mode):
        return (scores * tile_factors(scores, strangers, np.array(weights), mode)).sum(axis=1)

    assert combined([1.0, 1], "mix") == pytest.approx([4, 5, -1])
    assert combined([1, -0.5], "same") == pytest.approx([4, 1, -2])


def test_whitening_levels_the_direction_that_a_gallery_varies_in_most():
    rng = np.random.default_rng(0)
    cohort = rng.normal(5, 1, (300, 40)).astype(np.float32) * np.append(20, np.ones(39)).astype("f")
    cohort[:, 0] -= 100
    levelled = Whitening(cohort, directions=4, prior=0).apply(cohort)
    spreads = levelled.std(axis=0)
    assert np.abs(levelled.mean(axis=0)).max() < 0.01
    assert spreads[0] < 1.5 * spreads[1:].mean()


def test_the_trained_channel_embeds_photos_as_its_ensemble_does():
    photos, sketches, others = np.random.default_rng(0).integers(-50, 50, (3, 30, 700), np.int8)
    ensemble = train_on_templates(photos, sketches)
    embedded = TrainedChannel(ensemble, 1.0).fit(others).photos(others)
    assert embedded == pytest.approx(ensemble.embed_photos(others), abs=1e-4)
