"""Alignment against warps that are known, and against curves that need none."""

import numpy as np
import pandas as pd
import pytest

from fdawidgets import InputError, compute, datasets

T = np.linspace(0, 1, 101)


def peaks(t, rng):
    first, second = rng.lognormal(0, 0.25, (2, len(t), 1))
    return first * np.exp(-(((t - 0.3) / 0.1) ** 2)) + second * np.exp(-(((t - 0.7) / 0.1) ** 2))


def warped(count=20, seed=0, noise=0.02):
    """Return measurements, and the warps that line them up, on the clock where those average to none."""
    rng = np.random.default_rng(seed)
    rates = rng.uniform(-1, 1, (count, 1))
    values = peaks(np.log1p(T * np.expm1(rates)) / rates, rng) + rng.normal(0, noise, (count, len(T)))
    warps = np.expm1(rates * T) / np.expm1(rates)
    return values, np.array([np.interp(T, warps.mean(axis=0), warp) for warp in warps])


def rms(values):
    return np.sqrt(np.mean(values**2))


@pytest.mark.parametrize("basis", ["bspline", "indicator", "fourier"])
def test_known_warps_are_found_in_any_basis(basis):
    values, warps = warped()
    found = compute.align(compute.smooth(values, T, basis)).warps(T)
    assert rms((found - warps)[:, 20:81]) < 0.1 * rms(warps - T)


@pytest.mark.parametrize("flexibility", [None, 0.05, 2])
def test_warps_rise_keep_the_ends_and_give_the_aligned_curves(flexibility):
    curves = compute.smooth(warped()[0], T, names=[f"c{row}" for row in range(20)])
    found, t = compute.align(curves, flexibility=flexibility), np.linspace(0, 1, 1500)
    warps = found.warps(t)
    assert (np.diff(warps) > 0).all()
    np.testing.assert_allclose(warps[:, [0, -1]], [[0, 1]] * 20, atol=1e-12)
    np.testing.assert_allclose(warps.mean(axis=0), t, atol=1e-3)
    np.testing.assert_allclose(found.aligned(t), [curves[row](warps[row])[0] for row in range(20)], atol=0.02)
    assert found.aligned.names == curves.names == tuple(found.to_frame().index)
    before, after = (each(t).var(axis=0, ddof=1).mean() for each in (curves, found.aligned))
    assert found.timing_share == pytest.approx(1 - after / before, abs=1e-3)


def test_no_curve_stays_caught_on_the_wrong_peak():
    rng = np.random.default_rng(0)
    bends = np.append(rng.normal(0, 0.03, 29), 0.11)[:, None]
    clocks = T - bends * np.sin(np.pi * T)
    heights = {0.15: 0.6, 0.33: 1.0, 0.5: 0.4, 0.66: 0.8, 0.85: 0.5}
    values = sum(height * np.exp(-(((clocks - at) / 0.04) ** 2)) for at, height in heights.items())
    aligned = compute.align(compute.smooth(values + rng.normal(0, 0.02, values.shape), T)).aligned
    assert np.ptp(compute.peak_times(aligned)) < 0.01


def test_no_flexibility_changes_nothing():
    curves = compute.smooth(warped()[0], T)
    np.testing.assert_allclose(compute.align(curves, flexibility=0).aligned(T), curves(T), atol=1e-5)


def test_units_do_not_matter():
    values = warped()[0]
    plain = compute.align(compute.smooth(values, T)).warps(T)
    scaled = compute.align(compute.smooth(1e-9 * (values + 50), 1900 + 80 * T)).warps(1900 + 80 * T)
    np.testing.assert_allclose((scaled - 1900) / 80, plain, atol=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_curves_that_differ_only_in_size_are_hardly_warped(seed):
    rng = np.random.default_rng(seed)
    values = peaks(np.tile(T, (30, 1)), rng) + rng.normal(size=(30, 1)) + rng.normal(0, 0.02, (30, 101))
    found = compute.align(compute.smooth(values, T))
    assert rms(found.warps(T) - T) < 0.003 and found.timing_share < 0.01


@pytest.mark.parametrize(
    "values", [np.zeros((3, 101)), np.outer([1, 2, 3], T**0), np.tile(np.sin(9 * T), (3, 1))]
)
def test_flat_or_equal_curves_are_left_alone(values):
    np.testing.assert_allclose(compute.align(compute.smooth(values, T)).warps(T) - T, 0, atol=1e-6)


@pytest.mark.parametrize("seed", range(3))
def test_noise_is_sharpened_only_on_request(seed):
    noise = datasets.pure_noise(seed)
    curves = compute.smooth(noise.values, noise.grid, compute.BSplineBasis(20), lam=0)
    default, forced = (compute.align(curves, flexibility=each).aligned.mean()(T) for each in (None, 1))
    assert rms(default) < 1.05 * rms(curves.mean()(T)) and rms(forced) > 1.5 * rms(default)


@pytest.mark.parametrize("sharpness", [0.01, 8])
def test_cycles_are_shifted_all_the_way_round(sharpness):
    rng, grid = np.random.default_rng(1), np.arange(48) / 48
    shifts = rng.uniform(size=(25, 1))
    values = np.exp(sharpness * np.cos(2 * np.pi * (grid - shifts)))
    curves = compute.smooth(values + rng.normal(0, 0.05 * values.std(), values.shape), grid, "fourier")
    for found in (compute.align(curves), compute.align(curves, landmarks=shifts)):
        assert found.timing_share > 0.98
        np.testing.assert_allclose(found.warps(grid + 1), found.warps(grid) + 1)


def test_landmarks_meet_exactly_and_missing_ones_are_passed_over():
    curves = compute.smooth(warped(4)[0], T)
    marks = np.array([[0.02, 0.97], [0.4, 0.41], [np.nan, 0.6], [np.nan, np.nan]])
    found, means = compute.align(curves, landmarks=marks), np.nanmean(marks, axis=0)
    np.testing.assert_allclose(found.warps(means)[~np.isnan(marks)], marks[~np.isnan(marks)])
    np.testing.assert_allclose(found.warps(T)[3], T, atol=1e-12)
    assert (np.diff(found.warps(np.linspace(0, 1, 2000))) > 0).all()
    moved = compute.align(curves[:2], landmarks=marks[:2], target=[0.3, 0.7])
    np.testing.assert_allclose(moved.warps([0.3, 0.7]), marks[:2])


def test_dates_serve_as_grid_and_as_landmarks():
    days = pd.date_range("2020-03-01", periods=101)
    curves = compute.smooth(warped(3)[0], days)
    found = compute.align(curves, landmarks=pd.Series([days[20], days[40], pd.NaT]))
    np.testing.assert_allclose(found.warps(days[30]), [20, 40, 30])
    np.testing.assert_allclose(found.aligned(days), found.aligned(np.arange(101.0)))


def test_peak_times_skip_a_high_end_and_say_when_there_is_none():
    values = [5 * np.exp(-20 * T) + np.exp(-(((T - 0.6) / 0.1) ** 2)), T]
    curves = compute.smooth(values, T)
    np.testing.assert_allclose(compute.peak_times(curves), [0.6, np.nan], atol=0.002)
    assert np.isnan(compute.peak_times(curves, between=(0.7, 1))).all()


def test_growth_spurts_come_together_and_progress_is_told():
    growth, shares = datasets.growth(), []
    speeds = compute.smooth(growth.values, growth.grid).derivative()
    with compute.watch_progress(shares.append):
        aligned = compute.align(speeds).aligned
    before, after = (np.nanstd(compute.peak_times(each, between=(8, 17))) for each in (speeds, aligned))
    assert after < before / 3
    assert len(shares) > 1 and shares == sorted(shares)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"landmarks": [0.5]}, "each of 2 curves"),
        ({"landmarks": [0.5, 1.0]}, "curve 2"),
        ({"landmarks": [[0.6, 0.3], [0.3, 0.6]]}, "rising order"),
        ({"landmarks": [np.nan, None]}, "nothing to line up"),
        ({"landmarks": ["soon", "late"]}, "real numbers"),
        ({"landmarks": [[0.2, 0.4], [0.3]]}, "real numbers"),
        ({"landmarks": [0.4, 0.5], "flexibility": 1}, "either"),
        ({"landmarks": [0.4, 0.5], "target": [0.1, 0.2, 0.3]}, "one place for each"),
        ({"target": 0.5}, "landmarks too"),
        ({"flexibility": -1}, "from 0 to 2"),
    ],
)
def test_bad_input_is_explained(options, words):
    with pytest.raises(InputError, match=words):
        compute.align(compute.smooth(warped(2)[0], T), **options)
