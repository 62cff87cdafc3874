import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sketchdesk.matching.methods.cica import cica_scores, extract_components, reconstruction_scores


def correlations(rows, others):
    return np.diag(np.corrcoef(rows, others), len(rows))


def mixtures(seed):
    """Peaked and flat sources, their mixtures, and references that other sources leak into."""
    rng = np.random.default_rng(seed)
    sources = np.concatenate([rng.laplace(size=(3, 6000)), rng.uniform(size=(3, 6000))])
    sources = (sources - sources.mean(axis=1, keepdims=True)) / sources.std(axis=1, keepdims=True)
    references = sources[[0, 3]] + 0.35 * (sources[[1, 4]] - sources[[5, 2]])
    observations = rng.normal(size=(9, 6)) @ sources
    return sources[[0, 3]], observations, references + rng.normal(size=references.shape)


def projections(observations, references):
    return np.linalg.lstsq(observations.T, references.T)[0].T @ observations


def gallery(people, width):
    rng = np.random.default_rng(0)
    faces = rng.laplace(size=(people, 30)) @ rng.laplace(size=(30, width))
    return np.repeat(faces, 4, axis=0) + rng.normal(100, 3, (people * 4, width))


@pytest.mark.parametrize("seed", range(5))
def test_it_recovers_sources_that_a_projection_leaves_mixed(seed):
    sources, observations, references = mixtures(seed)
    components = extract_components(observations, references, closeness=0.8)
    assert correlations(components, sources).min() > 0.995
    assert correlations(projections(observations, references), sources).max() < 0.92


@given(st.integers(0, 1000), st.floats(0.95, 0.995))
def test_a_tight_closeness_constraint_binds_and_the_variance_is_one(seed, closeness):
    sources, observations, references = mixtures(seed)
    components = extract_components(observations, references, closeness=closeness)
    best = projections(observations, references)
    kept = correlations(components, references) / correlations(best, references)
    assert kept == pytest.approx(closeness, abs=2e-3)
    assert components.var(axis=1) == pytest.approx(1)
    assert (correlations(components, sources) > correlations(best, sources)).all()


@given(st.integers(0, 10**6), st.integers(1, 4))
def test_scores_are_the_correlations_of_equations_5_and_6(seed, count):
    rng = np.random.default_rng(seed)
    images, components = rng.normal(5, size=(7, 50)), rng.normal(size=(count, 50))
    components -= components.mean(axis=1, keepdims=True)
    rebuilt = images @ np.linalg.pinv(components) @ components
    assert reconstruction_scores(images, components) == pytest.approx(correlations(images, rebuilt))


@pytest.mark.parametrize(("people", "width"), [(10, 4096), (500, 256)])
def test_a_query_of_two_people_brings_both_first_even_with_more_images_than_pixels(people, width):
    images = gallery(people, width)
    scores = cica_scores(images[2:-2], images[[0, -1]])
    assert set(np.argsort(-scores)[:4]) == {0, 1, len(scores) - 2, len(scores) - 1}


def test_a_repeated_reference_changes_next_to_nothing():
    images = gallery(50, 256)
    once, twice = (cica_scores(images[1:], images[[0] * times]) for times in (1, 2))
    assert twice == pytest.approx(once, abs=0.1)


def test_a_lone_image_scores_by_its_likeness():
    images = gallery(2, 256)
    alike, unlike = (cica_scores(images[[index]], images[:1])[0] for index in (1, 4))
    assert alike > 0.6
    assert unlike < 0.2


def test_opposites_come_last_and_blanks_score_nothing():
    images = gallery(20, 256)
    assert cica_scores(np.vstack([images, 200 - images[0]]), images[:1]).argmin() == 80
    assert cica_scores(np.vstack([images, np.zeros(256)]), images[:1])[-1] == 0
    assert not cica_scores(images, np.zeros((1, 256))).any()
    assert cica_scores(images[:0], images[:1]).shape == (0,)
