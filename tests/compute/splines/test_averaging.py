from itertools import combinations_with_replacement
from math import factorial, prod

import numpy as np
import pytest
from scipy.interpolate import BSpline

from fdawidgets import datasets
from fdawidgets.compute import KnotSearch, fit_spline, select_knots, watch_progress
from fdawidgets.compute.splines import averaging, knot_chain
from fdawidgets.compute.splines.powers import PowerBasis


def error(fit, data):
    return np.mean((fit.fitted - data.truth(data.x)) ** 2)


@pytest.mark.parametrize("name", ["bump", "doppler", "step"])
def test_beats_the_fixed_rule_on_uneven_curves(name):
    data = datasets.simulate(name, n=500, random_x=True)
    assert error(KnotSearch(data.x, data.y).average(), data) < 0.7 * error(fit_spline(data.x, data.y), data)


@pytest.mark.parametrize(("name", "place"), [("step", 0.5), ("kink", 0.4)])
def test_shares_peak_where_the_curve_breaks(name, place):
    data = datasets.simulate(name, n=300, noise=0.02)
    averaged = KnotSearch(data.x, data.y).average()
    assert averaged.candidates[averaged.shares.argmax()] == pytest.approx(place)
    assert 0 <= averaged.shares.min() <= np.median(averaged.shares) < 0.1
    assert 0.8 < averaged.shares.max() <= 1


def test_a_little_at_a_time_gives_the_same_curve_and_progress():
    data = datasets.simulate("bump")
    search, watched, yielded = KnotSearch(data.x, data.y, candidates=19), [], []
    with watch_progress(watched.append):
        whole = search.average(seed=2)
    work = search.averaging(seed=2)
    with pytest.raises(StopIteration) as stop:
        while True:
            yielded.append(next(work))
    np.testing.assert_array_equal(stop.value.value.fitted, whole.fitted)
    assert yielded == watched == sorted(watched)
    assert np.diff([0, *watched, 1]).max() < 0.02


@pytest.mark.parametrize(("x_scale", "x_shift", "y_scale"), [(1e-6, 0, 1e6), (1, 1.7e9, 1)])
def test_tied_shuffled_points_in_other_units(x_scale, x_shift, y_scale):
    data = datasets.simulate("kink", n=200, random_x=True)
    x, order = np.round(data.x * 64), np.random.default_rng(0).permutation(200)
    expected = KnotSearch(x, data.y, candidates=29).average()
    moved = KnotSearch(x[order] * x_scale + x_shift, data.y[order] * y_scale, candidates=29).average()
    np.testing.assert_allclose(moved.fitted / y_scale, expected.fitted[order], atol=1e-6)
    np.testing.assert_allclose(moved.shares, expected.shares, atol=1e-5)


@pytest.mark.parametrize(("end", "outward"), [(0, -1), (1, 1)])
def test_the_end_pieces_continue_past_the_data(end, outward):
    data = datasets.simulate("step")
    averaged = KnotSearch(data.x, data.y, candidates=19).average()
    steps = outward * np.linspace(0, 0.04, 6)
    piece = np.polyfit(-steps, averaged.predict(end - steps), 3)
    np.testing.assert_allclose(averaged.predict(end + steps), np.polyval(piece, steps), atol=1e-8)


def test_only_the_seed_matters_not_units_or_order():
    data = datasets.simulate("bump")
    averaged = select_knots(data.x, data.y, seed=3).averaged
    moved = KnotSearch(1e4 * data.x[::-1], 0.7072 + 1e-4 * data.y[::-1]).average(seed=3)
    np.testing.assert_allclose((moved.fitted[::-1] - 0.7072) * 1e4, averaged.fitted, atol=1e-4)
    np.testing.assert_array_equal(averaged.predict(data.x), averaged.fitted)
    assert 1e-4 < np.abs(KnotSearch(data.x, data.y).average(seed=4).fitted - averaged.fitted).max() < 0.1


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_noiseless_data_are_followed(degree):
    data = datasets.simulate("bump", n=3000, noise=0)
    assert error(KnotSearch(data.x, data.y, degree=degree).average(), data) < 1e-5


def test_candidates_that_differ_only_by_rounding():
    x = np.linspace(-1e3, 1, 30)
    averaged = KnotSearch(x, x**2, candidates=[0, 1e-20, 2e-20]).average()
    np.testing.assert_allclose(averaged.fitted, x**2, atol=1e-6)


def test_smallest_problem():
    averaged = KnotSearch([0, 1, 2], [0, 1, 0], degree=1, candidates=1).average()
    assert 1 / 3 < averaged.predict(1) <= 1


@pytest.mark.parametrize("degree", [1, 2, 3])
def test_bumps_are_b_splines(degree):
    knots, u = np.sort(np.random.default_rng(0).uniform(0.1, 0.9, 15)), np.linspace(0, 1, 200)
    basis = PowerBasis(knots, degree, 0.5)
    values = basis(u)
    weights = averaging._bumps(basis, 2)[:, 7]
    bump = values[:, degree + 1 :] @ weights * (-1) ** (degree + 1)
    difference = bump - np.nan_to_num(BSpline.basis_element(knots[weights != 0], extrapolate=False)(u))
    np.testing.assert_allclose(np.polyval(np.polyfit(u, difference, degree), u), difference, atol=1e-9)


def test_feature_draws_reach_the_exact_posterior_mean():
    rng = np.random.default_rng(0)
    n, ridge = 12, 0.5
    features = rng.normal(size=(n, 2)) + rng.normal(size=(n, 1))
    y = features[:, 0] * 0.6 + rng.normal(size=n)
    total, mean = 0, np.zeros(2)
    for count in range(16):
        for chosen in combinations_with_replacement(range(2), count):
            repeats = np.bincount(chosen, minlength=2) if chosen else np.zeros(2, int)
            covariance = np.eye(n) + features * repeats / ridge @ features.T
            solved = np.linalg.solve(covariance, y)
            prior = (knot_chain._FEATURE_ODDS / 2) ** count * factorial(count) / prod(map(factorial, repeats))
            weight = prior * np.linalg.det(covariance) ** -0.5 * (y @ solved) ** (-n / 2)
            total, mean = total + weight, mean + weight * repeats / ridge * (features.T @ solved)

    columns = np.column_stack([np.zeros(n), features, y])
    chain = knot_chain.KnotChain(
        columns, np.full(4, 1e-20), np.full((1, 2), ridge), np.zeros(2, int), 3, n, 0
    )
    drawn = np.mean([chain._move_features(np.zeros((1, 3)))[0] for _round in range(600)], axis=0)
    assert drawn == pytest.approx(mean / total, abs=0.015)
