"""Curves that start late, stop early or have few points."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.datasets import fertility

from fdawidgets import compute, datasets
from fdawidgets.compute import BSplineBasis, FourierBasis, IndicatorBasis, smooth
from fdawidgets.compute.functional import design
from fdawidgets.core.messages import InputError

GRID = np.linspace(0, 1, 40)
WAVES = np.array([np.ones(40), np.sin(3 * GRID), np.cos(5 * GRID) / 2])
MEAN, NOISE = 4 * GRID**2, 0.15


def simulated(pattern, count=150, seed=0):
    rng = np.random.default_rng(seed)
    truth = MEAN + rng.normal(size=(count, 3)) @ WAVES
    values = truth + rng.normal(0, NOISE, truth.shape)
    for row, curve in enumerate(values):
        if pattern == "sparse":
            curve[rng.permutation(40)[rng.integers(1, 8) :]] = np.nan
        elif pattern != "none" and row % 3 == 0:
            curve[{"late": slice(15), "early": slice(22, 40), "gap": slice(10, 30)}[pattern]] = np.nan
    return truth, values


def oracle(curve):
    seen, covariance = ~np.isnan(curve), WAVES.T @ WAVES
    own = covariance[seen][:, seen] + NOISE**2 * np.eye(seen.sum())
    return MEAN + covariance[:, seen] @ np.linalg.solve(own, (curve - MEAN)[seen])


def rms(errors):
    return np.sqrt(np.mean(errors**2))


@pytest.mark.parametrize("pattern", ["late", "early", "gap", "sparse"])
def test_holes_are_filled_nearly_as_well_as_with_the_true_covariance(pattern):
    truth, values = simulated(pattern)
    hidden, best = np.isnan(values), np.array([oracle(curve) for curve in values])
    assert rms((smooth(values, GRID)(GRID) - truth)[hidden]) < 1.25 * rms((best - truth)[hidden])


@pytest.mark.parametrize("pattern", ["none", "early", "gap", "sparse"])
def test_bands_cover_the_true_curves(pattern):
    truth, values = simulated(pattern, 60)
    curves = smooth(values, GRID)
    low, high = np.stack([curves.band(row, GRID) for row in range(60)], axis=1)
    covered = (low <= truth) & (truth <= high)
    assert covered.mean() >= 0.9
    assert pattern == "none" or covered[np.isnan(values)].mean() >= 0.9
    assert np.mean(high - low) < 10 * rms(curves(GRID) - truth)


@pytest.mark.parametrize("kind", [BSplineBasis, FourierBasis, IndicatorBasis])
@pytest.mark.parametrize("lam", [None, 0, 1e-4])
def test_a_station_without_its_first_two_months_borrows_them(kind, lam):
    weather = datasets.canadian_weather()
    values, basis = weather.values.copy(), kind(21, weather.domain)
    values[27, :61] = np.nan
    curves, whole = (
        smooth(values, weather.grid, basis).with_lam(lam),
        smooth(weather.values, weather.grid, basis),
    )
    assert np.abs(curves(weather.grid) - whole.with_lam(lam)(weather.grid)).max() < 3
    assert_allclose(curves[:27].coefficients, whole.with_lam(curves.lam)[:27].coefficients, atol=1e-8)
    assert (curves.filled(27), curves.filled(26)) == ([(0, weather.grid[61])], [])
    holed_r2, whole_r2 = (compute.fit_components(each, weather.y, 3).r2 for each in (curves, whole))
    assert holed_r2 == pytest.approx(whole_r2, abs=0.02)


@pytest.mark.parametrize("basis", [None, BSplineBasis(20, (1, 18))])
def test_a_child_measured_to_age_three_gets_a_plausible_height_and_a_wide_band(basis):
    growth = datasets.growth()
    values = growth.values.copy()
    values[2, growth.grid > 3] = np.nan
    curves = smooth(values, growth.grid, basis, names=growth.names)
    low, high = curves.band("Boy 3", [2, 18])
    assert 160 < curves["Boy 3"](18)[0] < 190
    assert low[1] < growth.values[2, -1] < high[1]
    assert high[0] - low[0] < 4 < 15 < high[1] - low[1]


@pytest.mark.parametrize("kept", [3, 54])
def test_fertility_stays_near_the_range_of_the_data(kept):
    values = fertility.load_pandas().data.loc[:, "1960":].dropna(how="all").to_numpy(copy=True)
    rng = np.random.default_rng(0)
    for row in values:
        row[rng.permutation(np.flatnonzero(~np.isnan(row)))[kept:]] = np.nan
    births = smooth(values, np.arange(1960, 2014))(np.linspace(1960, 2013, 200))
    assert 0.3 < births.min() < births.max() < 9.7


@pytest.mark.parametrize("lam", [None, 0])
def test_dropouts_leave_the_components_right(lam):
    table = pd.read_csv(Path(__file__).with_name("inputs") / "dropout.csv", index_col=0)
    curves = smooth(table, lam=lam)
    assert compute.fpca(curves).variances[0] == pytest.approx(18, rel=0.01)
    assert 19.999 < curves(curves.grid).min() < curves(curves.grid).max() < 33.501


@pytest.mark.parametrize("kind", ["bspline", "fourier", "indicator"])
@pytest.mark.parametrize("lam", [None, 0])
@pytest.mark.parametrize("count", [1, 2, 20])
def test_nothing_runs_away_where_no_curve_has_points(kind, lam, count):
    values = simulated("none", count)[1]
    values[:, :8] = values[:, 15:24] = values[:, 33:] = np.nan
    fitted = smooth(values, GRID, compute.make_basis(kind, 21, GRID), lam)(np.linspace(0, 1, 200))
    low, high = np.nanmin(values), np.nanmax(values)
    assert np.abs(fitted - (low + high) / 2).max() < 0.75 * (high - low)


@pytest.mark.parametrize(
    "values", [[[np.nan, 3, np.nan, np.nan]], [[3, np.nan, 3, 3], [np.nan, 3, 3, np.nan]]]
)
def test_one_value_gives_a_level_curve(values):
    assert_allclose(smooth(values, range(4))(np.linspace(0, 3, 7)), 3)


def test_the_units_of_the_values_and_the_order_of_the_curves_change_nothing():
    values = simulated("sparse", 50)[1]
    assert_allclose(
        smooth(values[::-1] * 1e-6 + 1, GRID)(GRID)[::-1], smooth(values, GRID)(GRID) * 1e-6 + 1, atol=1e-10
    )


@pytest.mark.parametrize("pattern", ["none", "early", "sparse"])
def test_new_measurements_are_smoothed_as_the_old_were(pattern):
    values = simulated(pattern, 40)[1]
    curves = smooth(values, GRID)
    assert_allclose(curves[5:].smooth_new(values[:4]).coefficients, curves[:4].coefficients, atol=1e-8)


def test_new_measurements_on_another_grid_borrow_from_the_old_curves():
    curves = smooth(simulated("none")[1], GRID)
    truth, t = MEAN + [1, -1, 1] @ WAVES, np.linspace(0.01, 0.6, 45)
    new = curves.smooth_new(np.interp(t, GRID, truth), t)
    assert (new.lam, new.basis) == (curves.lam, curves.basis)
    assert_allclose(new(GRID)[0], truth, atol=0.3)
    assert new.filled(0)[-1] == (0.6, 1)
    with pytest.raises(InputError, match="outside"):
        curves.smooth_new([1, 2], [0.5, 2])


def test_a_large_sample_learns_from_its_few_long_curves_in_blocks_and_shows_progress(monkeypatch):
    truth, values = simulated("none", 3000)
    values[:-40, 25:] = np.nan
    monkeypatch.setattr(design, "BLOCK_VALUES", 20_000)
    shares = []
    with compute.watch_progress(shares.append):
        curves = smooth(values, GRID)
    assert rms(curves(GRID) - truth) < 0.25
    assert max(shares) > 0.9


def test_a_band_stays_open_where_gcv_interpolates():
    doses = 10.0 ** np.arange(-3, 4)
    truth = doses / (doses + 1)
    curves = smooth(truth + np.random.default_rng(0).normal(0, 0.03, (10, 7)), doses)
    low, high = np.stack([curves.with_lam(0).band(row, doses) for row in range(10)], axis=1)
    assert np.mean((low <= truth) & (truth <= high)) >= 0.9
