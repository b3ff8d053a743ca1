import numpy as np
import pytest

from fdawidgets import compute, datasets
from fdawidgets.compute.functional.summaries import generate_rms_residual
from fdawidgets.models.stages import Job


@pytest.fixture(scope="module")
def meat():
    data = datasets.tecator()
    return compute.smooth(data.values, data.grid, compute.BSplineBasis(25, data.domain)), data.y


def test_response_shares_are_squared_correlations_and_add_up_to_r2(meat):
    curves, y = meat
    components = compute.fpca(curves, 6)
    shares = compute.response_shares(components, y)
    assert shares == pytest.approx([np.corrcoef(score, y)[0, 1] ** 2 for score in components.scores.T])
    assert shares.sum() == pytest.approx(compute.fit_components(curves, y, 6).r2)
    assert not compute.response_shares(components, np.full(len(y), 0.1)).any()


def test_a_sine_has_its_known_size_and_steepest_rise():
    basis = compute.FourierBasis(3, (0, 10))
    sine = compute.Curves(basis, [0, -1, 0])
    assert compute.rms_gap(sine, compute.Curves(basis, [2, -1, 0])) == pytest.approx(2)
    assert compute.steepest_rise(sine, 0, 10, 1) == pytest.approx((5, np.sqrt(2) * 2 * np.pi / 10))
    assert compute.steepest_rise(sine, 0, 4, 1) is None
    assert compute.steepest_rise(sine, 0, 10, 2) is None


def test_rms_residual_of_a_long_curve():
    t = np.linspace(0, 1, 25_000)
    curves = compute.smooth(np.random.default_rng(0).normal(size=len(t)), t, compute.FourierBasis(5))
    job = Job(lambda: generate_rms_residual(curves, 0))
    job.run(np.inf)
    assert job.value == pytest.approx(np.sqrt(np.mean(curves.residuals(0) ** 2)))


@pytest.mark.parametrize("size", [12, 20, 29, 30, 31])
@pytest.mark.parametrize("lam", [None, 0])
def test_a_spurt_counts_only_if_the_measurements_show_it(size, lam):
    growth = datasets.growth()
    curves = compute.smooth(growth.values, growth.grid, compute.BSplineBasis(size, (1, 18)), lam)
    spurts = {
        row: spurt for row in range(1, 93, 3) if (spurt := compute.steepest_rise(curves[row], 7, 17, 0.5))
    }
    assert all(speed < 14 for _age, speed in spurts.values())
    assert 13 < spurts.get(34, (14, 0))[0] < 15
    assert lam == 0 or len(spurts) >= 24


def test_noise_on_a_line_has_no_steepest_rise():
    t = np.linspace(0, 10, 30)
    values = t + np.random.default_rng(0).normal(0, 0.5, (40, 30))
    curves = compute.smooth(values, t, compute.BSplineBasis(20, (0, 10)), 0)
    assert sum(compute.steepest_rise(curves[row], 0, 10, 0.1) is not None for row in range(40)) <= 4
