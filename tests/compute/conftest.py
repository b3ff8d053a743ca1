import numpy as np
import pytest

from fdawidgets import compute, datasets


@pytest.fixture(scope="session")
def canada():
    """The talk's example 2: curves and y."""
    data = datasets.canadian_weather()
    return compute.smooth(data.values, data.grid, compute.FourierBasis(5, (0, 365)), lam=0), data.y


@pytest.fixture(scope="session")
def random_curves():
    """Make seeded curves in a B-spline basis, and a y that depends on them."""

    def make(seed=0, count=40, size=9, domain=(2, 9)):
        rng = np.random.default_rng(seed)
        coefficients = 3 + rng.normal(size=(count, size)).cumsum(axis=1)
        y = coefficients @ np.sin(np.linspace(0, 6, size)) + rng.normal(size=count)
        return compute.Curves(compute.BSplineBasis(size, domain), coefficients), y

    return make
