"""`fit_curve` on ordinary, awkward points."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter
from statsmodels.datasets import co2, engel, nile, sunspots

from fdawidgets import datasets
from fdawidgets.compute import fit_curve
from fdawidgets.core.messages import InputError, Message

X = np.linspace(0, 1, 200)
WAVE = np.sin(6 * X)


def noise(n=200, seed=0):
    return np.random.default_rng(seed).normal(size=n)


def rms(values):
    return np.sqrt(np.mean(np.square(values)))


def covered(limits, truth):
    return np.mean((limits[0] <= truth) & (truth <= limits[1]))


def width(limits):
    return limits[1] - limits[0]


@pytest.fixture(scope="module")
def carbon():
    series = co2.load_pandas().data.co2.dropna()
    return fit_curve(series.index, series)


def test_engel_stays_with_the_data_where_they_are_sparse():
    data = engel.load_pandas().data
    fit = fit_curve(data.income, data.foodexp)
    low, high = fit.band(4000)
    assert 1600 < fit.predict(4000) < 2300
    assert low < 2000 < high
    assert (np.diff(fit.predict(np.linspace(400, 4900, 100))) > 0).all()
    assert fit.found.skewed_x and fit.found.unequal_spread


@pytest.mark.parametrize("direction", [1, -1])
def test_no_swing_between_tenfold_doses(direction):
    doses = np.repeat(10.0 ** np.arange(-3, 4), 3)
    fit = fit_curve(direction * doses, doses / (1 + doses) + 0.03 * noise(21))
    between = np.geomspace(1e-3, 1e3, 500)
    assert np.abs(fit.predict(direction * between) - between / (1 + between)).max() < 0.12
    assert fit.found.skewed_x and not len(fit.found.gaps)


def test_sunspots_keep_their_cycles():
    data = sunspots.load_pandas().data
    fit = fit_curve(data.YEAR, data.SUNACTIVITY)
    assert 5 < fit.residuals.std() < 11
    assert 26 <= fit.found.cycles <= 29


def test_the_nile_jumps_after_1898():
    data = nile.load_pandas().data
    fit = fit_curve(data.year, data.volume)
    assert fit.found.jumps == pytest.approx([1898.5], abs=1)
    assert fit.predict(1896) - fit.predict(1900) > 150


def test_carbon_dioxide_has_a_cycle_a_year(carbon):
    assert carbon.found.cycles in (43, 44)
    assert not len(carbon.found.jumps)
    assert carbon.residuals.std() < 0.45


def test_carbon_dioxide_goes_on_along_its_trend_with_a_band_that_widens(carbon):
    later = carbon.x.max() + np.array([0, 365, 730])
    values = carbon.predict(later)
    assert 372 < values[2] < 378
    assert values[1] == pytest.approx(values[[0, 2]].mean())
    assert (np.diff(width(carbon.band(later))) > 0).all()


def test_dates_of_any_type_or_unit(carbon):
    day = pd.Timestamp("1990-01-06")
    for date in (day, day.date(), "1990-01-06", np.datetime64(day, "s"), np.datetime64(day, "ns")):
        assert carbon.predict(date) == pytest.approx(353.5, abs=0.5)


@pytest.mark.parametrize(("cycles", "n"), [(10, 60), (30, 1000), (60, 1000), (150, 1000)])
def test_many_cycles_are_not_taken_for_noise(cycles, n):
    x = np.linspace(0, 1, n)
    truth = np.sin(2 * np.pi * cycles * x)
    fit = fit_curve(x, truth + 0.25 * noise(n))
    assert rms(fit.fitted - truth) < 0.18
    assert fit.found.cycles == cycles
    assert not fit.found.correlation


@pytest.mark.parametrize(("row", "size"), [(40, 10), (0, 10), (99, -10), (40, 1e9)])
def test_an_outlier_is_set_aside_and_named(row, size):
    order = np.random.default_rng(1).permutation(100)
    x = np.linspace(0, 1, 100)[order]
    fit = fit_curve(x, np.sin(6 * x) + 0.1 * noise(100) + size * (order == row))
    assert rms(fit.fitted - np.sin(6 * x)) < 0.05
    assert order[fit.found.outliers].tolist() == [row]
    assert f"number {fit.found.outliers[0] + 1} " in fit.found.sentences()[0]


@pytest.mark.slow
@pytest.mark.parametrize(("rho", "truth"), [(0.6, WAVE), (0.8, 0 * X)])
def test_bands_cover_under_correlated_noise(rho, truth):
    fits = [fit_curve(X, truth + 0.2 * lfilter([1], [1, -rho], noise(250, seed))[50:]) for seed in range(12)]
    assert np.mean([covered(fit.band(), truth) for fit in fits]) > 0.88
    assert np.mean([fit.found.correlation for fit in fits]) == pytest.approx(rho, abs=0.1)
    assert np.mean([fit.df for fit in fits]) < 8


@pytest.mark.slow
@pytest.mark.parametrize("even", [True, False])
def test_bands_cover_on_a_short_series_whose_noise_can_pass_for_the_curve(even):
    held = []
    for seed in range(16):
        x = np.linspace(0, 1, 80) if even else np.sort(np.random.default_rng(100 + seed).random(80))
        truth = x + 2 * np.exp(-((16 * (x - 0.5)) ** 2))
        fit = fit_curve(x, truth + 0.09 * lfilter([1], [1, -0.8], noise(130, seed))[50:])
        held.append(covered(fit.band(), truth))
    assert np.mean(held) > 0.9


@pytest.mark.slow
def test_bands_cover_the_mean_of_rare_counts():
    truth = 0.1 + 0.4 * X
    fits = [fit_curve(X, np.random.default_rng(seed).poisson(truth)) for seed in range(16)]
    assert np.mean([covered(fit.band(), truth) for fit in fits]) > 0.9


def test_plainly_independent_noise_pays_little_for_the_doubt_about_correlation():
    fit = fit_curve(X, WAVE + 0.2 * noise())
    low, high = fit.band()
    # Least squares with as many degrees of freedom has this mean variance.
    assert rms(high - low) / 2 < 1.3 * 1.96 * 0.2 * np.sqrt(fit.df / len(X))


@pytest.mark.slow
@pytest.mark.parametrize("n", [5, 8])
def test_a_few_points_near_a_line_give_a_near_line(n):
    x = np.linspace(0, 1, n)
    fits = [fit_curve(x, 2 * x + 0.2 * noise(n, seed)) for seed in range(50)]
    assert np.mean([fit.df for fit in fits]) < 3.3
    assert np.mean([covered(fit.band(X), 2 * X) for fit in fits]) > 0.9
    assert fits[0].found.few_points


def test_the_motorcycle_band_is_narrow_before_the_impact():
    data = datasets.mcycle()
    fit = fit_curve(data.x, data.y)
    early, late = width(fit.band([5, 35]))
    assert early < 5 and late > 25
    assert width(fit.prediction_interval(5)) < 12
    assert 0.92 < covered(fit.prediction_interval(), data.y) < 1
    assert fit.found.spread_ratio > 10


def test_a_gap_is_named_and_widens_the_band():
    x = X[np.abs(X - 0.5) > 0.15]
    fit = fit_curve(x, np.sin(6 * x) + 0.1 * noise(len(x)))
    np.testing.assert_allclose(fit.found.gaps, [[0.35, 0.65]], atol=0.01)
    assert width(fit.band(0.5)) > 1.5 * width(fit.band(0.2))


def test_detail_within_far_clusters():
    x = np.append(X[::2], 1000 + X[::2])
    assert rms(fit_curve(x, np.sin(6 * x) + 0.1 * noise()).fitted - np.sin(6 * x)) < 0.06


def test_plain_points_give_no_findings():
    assert fit_curve(X, WAVE + 0.2 * noise()).found.sentences() == []


def test_sentences_are_translatable_and_give_dates():
    days = pd.date_range("2020-01-01", periods=200)
    (sentence,) = fit_curve(days, X + (np.arange(200) >= 100) + 0.05 * noise()).found.sentences()
    assert isinstance(sentence, Message)
    assert sentence == "The curve jumps near 2020-04-09."


def test_values_that_are_mostly_zero_keep_their_mean():
    rng = np.random.default_rng(0)
    y = (rng.random(1000) < 0.3) * rng.exponential(size=1000)
    assert fit_curve(np.arange(1000), y).fitted.mean() == pytest.approx(y.mean(), rel=0.15)


def test_very_many_points_keep_their_jump_and_their_outlier():
    x = np.random.default_rng(0).random(30_000)
    truth = np.sin(6 * x) + (x > 0.3337)
    fit = fit_curve(x, truth + 0.1 * noise(len(x), 1) + 5 * (np.arange(len(x)) == 7))
    assert np.median(np.abs(fit.fitted - truth)) < 0.003
    assert fit.found.jumps == pytest.approx([0.3337], abs=2e-4)
    assert 7 in fit.found.outliers and len(fit.found.outliers) < 4
    assert covered(fit.prediction_interval(), fit.y) == pytest.approx(0.95, abs=0.01)


@pytest.mark.parametrize("truth", [0 * X + 3, 2 * X, WAVE, np.abs(X - 0.4), 1.0 * (X > 0.4)])
def test_exact_values_are_followed(truth):
    fit = fit_curve(X, truth)
    assert rms(fit.residuals) < 1e-3
    assert not len(fit.found.outliers)
    assert np.isfinite([*fit.band([-1, 0.5, 2]), *fit.prediction_interval([-1, 0.5, 2])]).all()


def test_three_points():
    fit = fit_curve([0, 1, 2], [0, 1, 0])
    assert 1 / 3 < fit.predict(1) < 1
    assert width(fit.band(1)) > 2


@pytest.mark.parametrize(("x_scale", "x_shift", "y_scale"), [(1e-6, 0, 1e6), (1, 1.7e9, 1e-9)])
def test_tied_shuffled_points_in_other_units(x_scale, x_shift, y_scale):
    data = datasets.simulate("kink", n=200, random_x=True)
    x, order = np.round(data.x * 64), np.random.default_rng(0).permutation(200)
    expected = fit_curve(x, data.y)
    moved = fit_curve(x[order] * x_scale + x_shift, (data.y[order] + 7) * y_scale)
    np.testing.assert_allclose(moved.fitted / y_scale - 7, expected.fitted[order], atol=1e-8)
    np.testing.assert_allclose(width(moved.band()) / y_scale, width(expected.band())[order], atol=1e-8)


def test_the_seed_moves_the_curve_by_a_small_part_of_its_band():
    first, second = (fit_curve(X, WAVE + 0.2 * noise(), seed=seed) for seed in (1, 2))
    assert 0 < rms((first.fitted - second.fitted) / width(first.band())) < 0.08


def test_derivatives():
    fit = fit_curve(10 * X, WAVE + 0.01 * noise())
    assert rms(fit.predict(10 * X, 1) - 0.6 * np.cos(6 * X)) < 0.02
    assert rms(fit.predict(10 * X, 2) + 0.36 * WAVE) < 0.05


def test_a_weight_of_zero_is_the_same_as_leaving_the_point_out():
    y, weights = WAVE + 0.1 * noise() + 9 * (X[50] == X), 1.0 * ((X > 0.1) & (X < 0.9))
    fit, without = fit_curve(X, y, weights=5 * weights), fit_curve(X[weights > 0], y[weights > 0])
    np.testing.assert_allclose(fit.fitted, without.predict(X))
    np.testing.assert_allclose(fit.band(), without.band(X))
    assert fit.found.outliers.tolist() == [50]
    assert len(fit.to_frame()) == 200


def test_weights_favour_the_precise_points():
    spread = np.where(np.arange(200) % 2, 1, 0.02)
    fit = fit_curve(X, WAVE + spread * noise(), weights=spread**-2)
    assert rms(fit.fitted - WAVE) < 0.012
    assert fit.found.sentences() == []


@pytest.mark.parametrize(
    ("weights", "words"),
    [([1, 1], "2 weights for 4"), ([1, -1, 1, 1], "number 2 is -1"), ([0, 0, 1, 1], "there are 2")],
)
def test_bad_weights(weights, words):
    with pytest.raises(InputError, match=words):
        fit_curve([1, 2, 3, 4], [1, 3, 2, 4], weights=weights)


@pytest.mark.parametrize(("name", "place"), [("step", 0.5), ("kink", 0.4), ("bump", 0.5)])
def test_shares_peak_where_the_curve_needs_its_freedom(name, place):
    data = datasets.simulate(name, n=300, noise=0.05)
    fit = fit_curve(data.x, data.y)
    assert fit.candidates[fit.shares.argmax()] == pytest.approx(place, abs=0.05)
    assert fit.shares.min() >= 0
    assert fit.shares.sum() == pytest.approx(fit.df - 2)
    assert np.abs(np.diff(fit.shares, 2)).max() < 0.5 * fit.shares.max()


def test_a_season_keeps_its_overtone():
    x = np.arange(240) / 12
    truth = x / 5 + np.sin(2 * np.pi * x) + 0.5 * np.cos(4 * np.pi * x)
    assert rms(fit_curve(x, truth + 0.15 * noise(240)).fitted - truth) < 0.15
