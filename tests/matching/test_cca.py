import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.cross_decomposition import CCA
from sklearn.decomposition import PCA

from sketchdesk.matching.cca import canonical_directions, principal_components


def principal(samples):
    return principal_components(samples @ samples.T, np.ones(len(samples)), len(samples))[0]


def related(seed):
    rng = np.random.default_rng(seed)
    shared = rng.normal(size=(120, 3)) * (4, 1.5, 0.7)
    return [shared @ rng.normal(size=(3, n)) + rng.normal(size=(120, n)) for n in (6, 5)]


@given(st.integers(0, 10**6))
def test_pca_with_counts_is_pca_of_the_repeated_samples(seed):
    rng = np.random.default_rng(seed)
    samples, counts = rng.normal(3, size=(12, 40)), rng.integers(1, 4, size=12)
    expected = PCA(5, svd_solver="full").fit(np.repeat(samples, counts, axis=0))
    coordinates, axes = principal_components(samples @ samples.T, counts, 5)
    assert np.abs(expected.components_ @ samples.T @ axes) == pytest.approx(np.eye(5), abs=1e-6)
    assert np.linalg.norm(coordinates, axis=0) == pytest.approx(expected.singular_values_)


@pytest.mark.parametrize("seed", range(5))
def test_canonical_variables_are_those_of_scikit_learn(seed):
    x, y = related(seed)
    their_x, their_y = CCA(3, max_iter=10_000, tol=1e-14).fit_transform(x, y)
    x, y = principal(x), principal(y)
    x_directions, y_directions, correlations = canonical_directions(x, y, ridge=0)
    for ours, theirs in ((x @ x_directions, their_x), (y @ y_directions, their_y)):
        agreement = np.corrcoef(ours[:, :3].T, theirs.T)[:3, 3:]
        assert np.abs(agreement) == pytest.approx(np.eye(3), abs=1e-4)
    assert correlations[:3] == pytest.approx(np.diag(np.corrcoef(their_x.T, their_y.T), 3))


@given(st.integers(0, 10**6), st.floats(0, 3))
def test_directions_solve_the_papers_eigenproblem_with_a_ridge(seed, ridge):
    x, y = map(principal, related(seed))
    xx, yy = (s + ridge * np.trace(s) / len(s) * np.eye(len(s)) for s in (x.T @ x, y.T @ y))
    matrix = np.linalg.solve(xx, x.T @ y) @ np.linalg.solve(yy, y.T @ x)
    directions, _, correlations = canonical_directions(x, y, ridge)
    assert matrix @ directions == pytest.approx(directions * correlations**2, abs=1e-9)
