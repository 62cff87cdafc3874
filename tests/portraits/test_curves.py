import numpy as np
import pytest
from scipy.interpolate import PchipInterpolator, make_interp_spline

from sketchdesk.portraits.curves import monotone_cubic, quadratic_spline


@pytest.mark.parametrize("count", range(2, 8))
def test_the_curves_equal_scipys(count):
    rng, steps = np.random.default_rng(count), np.linspace(0, 1, 50)
    for _ in range(30):
        positions, values = rng.uniform(0.1, 3, count).cumsum(), rng.integers(-3, 4, count)
        at = np.interp(steps, (0, 1), positions[[0, -1]])[None]
        expected = PchipInterpolator(positions, values)(at)
        assert monotone_cubic(positions, values, at) == pytest.approx(expected, abs=1e-9)
        knots = rng.normal(size=(count + 1, 2))
        expected = make_interp_spline(np.linspace(0, 1, count + 1), knots, k=2)(steps)
        assert quadratic_spline(knots, steps) == pytest.approx(expected, abs=1e-9)
