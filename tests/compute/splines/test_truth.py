import numpy as np
import pytest

from fdawidgets import compute, datasets


@pytest.mark.parametrize(("n", "tolerance"), [(100, 1e-12), (20_000, 0.02)])
def test_the_true_error_is_the_mean_squared_distance(n, tolerance):
    data = datasets.simulate("smooth", n=n, random_x=True)
    fit = compute.fit_spline(data.x, data.y)
    expected = np.mean((fit.fitted - data.truth(data.x)) ** 2)
    assert compute.true_error(fit, data.truth) == pytest.approx(expected, rel=tolerance)


@pytest.mark.parametrize("name", datasets.SIMULATED)
@pytest.mark.parametrize("correlation", [0, 0.7])
def test_a_fine_scan_hardly_improves_on_the_truly_best_lam(name, correlation):
    data = datasets.simulate(name, correlation=correlation)
    fit = compute.fit_spline(data.x, data.y)
    lowest = min(compute.true_error(fit.with_lam(lam), data.truth) for lam in np.logspace(-14, 2, 321))
    best = fit.with_lam(compute.truly_best_lam(fit, data.truth))
    assert compute.true_error(best, data.truth) < 1.01 * lowest
