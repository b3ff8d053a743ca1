"""The basis that a grid gets."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import BSpline

from fdawidgets import datasets
from fdawidgets.compute import BSplineBasis, FourierBasis, default_basis, make_basis, smooth
from fdawidgets.core.messages import InputError

HOURS = np.array([0, 0.25, 0.5, 1, 2, 3, 4, 6, 8, 12, 24, 48, 72])
MONTHS = pd.date_range("2023-01-01", periods=12, freq="MS")


def concentration(t):
    return np.exp(-0.13 * t) - np.exp(-1.4 * t)


@pytest.mark.parametrize("lam", [None, 0])
def test_a_drug_curve_is_followed_between_its_points(lam):
    t = np.linspace(0, 72, 1000)
    assert_allclose(smooth(concentration(HOURS), HOURS, lam=lam)(t)[0], concentration(t), atol=0.015)


def test_doses_in_tenfold_steps_stay_within_their_range():
    doses = 10.0 ** np.arange(-3, 4)
    values = doses / (doses + 1) + np.random.default_rng(0).normal(0, 0.03, (5, 7))
    t = np.geomspace(0.001, 1000, 300)
    assert np.abs(smooth(values, doses)(t) - t / (t + 1)).max() < 0.25


def test_uneven_knots_give_scipys_splines():
    basis, t = BSplineBasis(7, (0, 72), knots=[1, 3, 12]), np.linspace(0, 72, 50)
    reference = BSpline([0] * 4 + [1, 3, 12] + [72] * 4, np.eye(7), 3)
    for order in range(3):
        assert_allclose(basis(t, order), reference(t, order), atol=1e-10)


def test_an_even_grid_gets_even_knots_and_a_wider_domain_is_kept():
    weather = datasets.canadian_weather()
    assert make_basis("bspline", 20, range(50)) == BSplineBasis(20, (0, 49))
    assert make_basis("fourier", 5, weather.grid) == FourierBasis(5, (0, 365))
    assert make_basis("bspline", 9, weather.grid, domain=weather.domain) == BSplineBasis(9, (0, 365))


@pytest.mark.parametrize("size", [5, 13])
def test_every_indicator_holds_a_point(size):
    assert make_basis("indicator", size, HOURS)(HOURS).sum(axis=0).min() >= 1


@pytest.mark.parametrize(
    ("grid", "period"),
    [
        (range(1, 13), 12),
        (np.arange(12) + 0.5, 12),
        (range(24), 24),
        (range(25), 24),
        ([0, 1, 2, *range(4, 24)], 24),
        (np.linspace(0, 1, 101), 1),
        (MONTHS, 365),
        (MONTHS + pd.Timedelta(days=14), 365),
        (pd.date_range("2023-01-01", periods=24, freq="h"), 1),
    ],
)
def test_a_fourier_basis_gets_the_true_period(grid, period):
    assert make_basis("fourier", 3, grid).length == pytest.approx(period)


def test_january_differs_from_december_unless_the_domain_says_otherwise():
    values = pd.read_csv(Path(__file__).with_name("inputs") / "fourier.csv", index_col=0)
    months = range(1, 13)
    for basis in (None, make_basis("fourier", 3, months)):
        assert_allclose(smooth(values, months, basis, 0, period=12)["ridge"]([1, 12])[0], [14, 10], atol=1e-3)
    assert_allclose(*smooth(values, months, FourierBasis(3, (1, 12)), 0)([1, 12]).T)


def test_a_period_may_be_shorter_than_the_grid():
    t = np.arange(60.0)
    assert_allclose(smooth(np.sin(t * np.pi / 6), t, period=12)([3, 69])[0], [1, -1], atol=1e-3)


def test_the_default_size_follows_the_data_and_is_the_one_that_smooth_uses():
    t, noise = np.linspace(0, 1, 300), np.random.default_rng(0).normal(0, 0.1, (10, 300))
    for cycles, size in ((1, 15), (20, 65)):
        values = np.sin(2 * np.pi * cycles * t) + noise
        assert smooth(values, t).basis == make_basis(*default_basis(values, t), t)
        assert size <= default_basis(values, t)[1] <= 2 * size


@pytest.mark.parametrize("unit", ["D", "ns"])
def test_dates_are_days_as_a_grid_and_wherever_curves_are_evaluated(unit):
    dates = np.arange("2023-05-01", "2023-05-31", dtype="M8[D]")
    for basis in (None, BSplineBasis(6, (0, 29)), BSplineBasis(6, (dates[0], dates[-1]))):
        curves = smooth(2.0 * np.arange(30), dates.astype(f"M8[{unit}]"), basis)
        assert curves.domain == (0, 29)
        assert curves(pd.Timestamp("2023-05-10")) == pytest.approx(18)
        assert curves.derivative()("2023-05-10") == pytest.approx(2)
        assert curves.to_frame(dates[3:])["t"][0] == dates[3]
        assert curves.smooth_new([4, 6], dates[2:4]).measured(0)[0].tolist() == [2, 3]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: smooth([1, 2, 3]), "Give the grid"),
        (lambda: smooth(pd.DataFrame({"a": [1], "b": [2]})), "headings"),
        (lambda: smooth([1, 2, 3], range(3), period=0), "above 0"),
        (lambda: smooth([1, 2, 3], range(3), "bspline", period=3), "Only a Fourier"),
        (lambda: smooth([1, 2, 3], range(3), "wavelet"), "choose one of"),
        (lambda: smooth([1, 2], [5, 5]), "2 different points"),
        (lambda: smooth([[1, 2], [np.nan] * 2], [0, 1], names=["Ann", "Bo"]), "Curve Bo has no"),
        (lambda: BSplineBasis(6, knots=[0.5, 0.2]), "rising order"),
    ],
)
def test_bad_input_is_refused(call, cause):
    with pytest.raises(InputError, match=cause):
        call()
