"""The default fits on ordinary data that send the published recipes wild."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from fdawidgets import datasets
from fdawidgets.compute import fit_spline, select_knots


def final(x, y):
    return select_knots(x, y).final


def published(x, y):
    return fit_spline(x, y, "fixed", lam="gcv")


def real(name):
    return getattr(sm.datasets, name).load_pandas().data.dropna()


def doses(seed):
    x = np.repeat(10.0 ** np.arange(-3, 4), 3)
    return x, x / (1 + x) + np.random.default_rng(seed).normal(0, 0.03, len(x))


def covered(limits, values):
    return np.mean((limits[0] <= values) & (values <= limits[1]))


both = pytest.mark.parametrize("method", [fit_spline, final])


@pytest.mark.parametrize("name", ["mcycle", *datasets.SIMULATED])
def test_a_sound_textbook_fit_is_kept(name):
    data = datasets.mcycle() if name == "mcycle" else datasets.simulate(name)
    np.testing.assert_array_equal(fit_spline(data.x, data.y).fitted, published(data.x, data.y).fitted)


@pytest.mark.parametrize("name", ["mcycle", "titanium", "bump", "doppler"])
def test_a_sound_search_is_kept(name):
    data = datasets.simulate(name) if name in datasets.SIMULATED else getattr(datasets, name)()
    selection = select_knots(data.x, data.y)
    assert selection.final is selection.steps[selection.stop - 1].fit


@both
def test_engel_stays_among_the_data(method):
    data = real("engel")
    assert method(data.income, data.foodexp).predict(4000) == pytest.approx(2000, abs=300)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "method", [fit_spline, final, lambda x, y: fit_spline(x, y, [0.01, 0.1, 1, 10, 100])]
)
def test_no_swing_between_doses(method, seed):
    grid = np.geomspace(1e-3, 1e3, 300)
    assert abs(method(*doses(seed)).predict(grid) - 0.5).max() < 0.65
    assert abs(published(*doses(seed)).predict(grid)).max() > 10


def test_a_default_fit_is_a_textbook_spline():
    fit = fit_spline(*doses(0))
    assert (fit.degree, fit.chosen_by) == (1, "reml")
    np.testing.assert_array_equal(fit_spline(*doses(0), fit.knots, fit.degree, fit.lam).fitted, fit.fitted)
    assert fit.with_lam(1).with_lam(None).lam == fit.lam


def test_lam_is_raised_when_no_degree_steadies_the_given_knots():
    x = np.append(np.linspace(0, 0.1, 40), 1)
    y = np.sin(150 * x) + np.random.default_rng(0).normal(0, 0.1, len(x))
    fit = fit_spline(x, y, 60)
    assert (len(fit.knots), fit.chosen_by) == (60, "steadiness")
    assert abs(fit.predict(np.linspace(0, 1, 200))).max() < 2
    far = fit_spline(np.append(x, 1e9), np.append(y, 0), 6)
    assert abs(far.predict(np.linspace(0, 1e9, 200))).max() < 2


@both
def test_the_sunspot_cycles_are_found(method):
    data = real("sunspots")
    assert 4 < method(data.YEAR, data.SUNACTIVITY).residuals.std() < 10


@pytest.mark.slow
def test_co2_has_its_seasons_and_goes_on_straight():
    data = real("co2")
    fit = final(data.index, data.co2)
    assert fit.residuals.std() < 0.5
    ahead = data.index[-1] + pd.to_timedelta([0, 365, 730], "D")
    assert fit.predict(ahead)[-1] == pytest.approx(374, abs=5)
    assert np.diff(fit.predict(ahead), 2) == pytest.approx(0, abs=1e-9)
    lower, upper = fit.band(ahead)
    assert (np.diff(upper - lower) > 0).all()


@both
@pytest.mark.parametrize("cycles", [30, 60])
def test_many_cycles_are_found(method, cycles):
    x = np.linspace(0, 1, 1000)
    truth = np.sin(2 * np.pi * cycles * x)
    fit = method(x, truth + np.random.default_rng(0).normal(0, 0.3, 1000))
    assert np.mean((fit.fitted - truth) ** 2) < 0.03


@pytest.mark.parametrize("seed", range(5))
def test_correlated_noise_is_not_taken_for_cycles(seed):
    data = datasets.simulate("smooth", 1000, seed=seed, correlation=0.8)
    assert len(fit_spline(data.x, data.y).knots) <= 40


@both
@pytest.mark.parametrize("row", [20, 50, 77])
def test_an_outlier_is_not_chased(method, row):
    x = np.linspace(0, 1, 100)
    y = np.sin(6 * x) + np.random.default_rng(row).normal(0, 0.1, 100) + 10 * (np.arange(100) == row)
    assert np.sqrt(np.mean((method(x, y).fitted - np.sin(6 * x)) ** 2)) < 0.35


def test_no_swing_between_evenly_spaced_points():
    data, grid = datasets.simulate("doppler", seed=6), np.linspace(0, 1, 1000)
    selection = select_knots(data.x, data.y)
    assert abs(selection.steps[selection.stop - 1].fit.predict(grid)).max() > 10
    assert abs(selection.predict(grid)).max() < 1.5


def test_a_noisy_stretch_is_not_chased():
    x = np.linspace(0, 1, 200)
    spread = 0.05 + 0.4 * (x > 0.8)
    errors = [final(x, x + np.random.default_rng(seed).normal(0, spread)).fitted - x for seed in range(10)]
    assert np.mean(np.square(errors)) < 0.1 * np.mean(spread**2)


@both
def test_five_points_near_a_line_are_not_interpolated(method):
    x = np.arange(5.0)
    fits = [method(x, x + np.random.default_rng(seed).normal(0, 0.2, 5)) for seed in range(20)]
    assert max(fit.df for fit in fits) < 4.01
    assert np.median([fit.df for fit in fits]) < 3.1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("method", "n", "correlation"), [(fit_spline, 5, 0), (fit_spline, 200, 0.8), (final, 200, 0.6)]
)
def test_bands_cover(method, n, correlation):
    shares = []
    # With a few points a band covers nearly all or nothing, so it takes more samples to tell.
    for seed in range(60 if n < 10 else 12):
        data = datasets.simulate("smooth", n, seed=seed, correlation=correlation)
        fit = method(data.x, data.x + data.y - data.truth(data.x))
        shares.append(covered(fit.band(), data.x))
    assert np.mean(shares) >= 0.9


@both
def test_the_band_on_mcycle_is_narrow_where_the_readings_are_quiet(method):
    data = datasets.mcycle()
    fit = method(data.x, data.y)
    lower, upper = fit.band([5, 35])
    assert lower[0] < -2 < upper[0]
    assert upper[0] - lower[0] < min(20, 0.7 * (upper[1] - lower[1]))


@both
def test_dates_of_any_unit_or_type_give_the_same_value(method):
    days = pd.date_range("2001-01-01", periods=60, freq="7D")
    y = np.sin(np.arange(60) / 9) + np.random.default_rng(0).normal(0, 0.1, 60)
    fit, day = method(days, y), days[17]
    for date in (
        day,
        day.date(),
        day.to_pydatetime(),
        str(day.date()),
        *(np.datetime64(day, unit) for unit in ("D", "s", "ns")),
    ):
        assert fit.predict(date) == pytest.approx(fit.fitted[17])
    assert fit.with_knots([day]).knots.tolist() == [17 * 7]
    assert fit.predict(day, 1) == pytest.approx(fit.predict(119.5) - fit.predict(118.5), rel=1e-3)
