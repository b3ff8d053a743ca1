import tracemalloc

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.interpolate import CubicSpline

from fdawidgets import datasets
from fdawidgets.compute import BSplineBasis, FourierBasis, IndicatorBasis, smooth
from fdawidgets.compute.functional import design
from fdawidgets.compute.functional.roughness import DataRoughness
from fdawidgets.core.messages import InputError

KINDS = [FourierBasis, BSplineBasis, IndicatorBasis]
GRID = np.sort(np.random.default_rng(0).uniform(size=40))
SPLINES = BSplineBasis(9, (0, 1))


def noisy(seed=1, gaps=0.0):
    rng = np.random.default_rng(seed)
    values = np.sin(2 * np.pi * GRID + rng.uniform(0, 3, (6, 1))) + rng.normal(0, 0.3, (6, 40))
    return np.where(rng.uniform(size=values.shape) < gaps, np.nan, values)


def naive(values, basis, lam):
    coefficients, dfs, score = [], [], 0
    for row in values:
        seen = ~np.isnan(row)
        design = basis(GRID[seen])
        solve = np.linalg.solve(design.T @ design + lam * basis.penalty, design.T)
        coefficients.append(solve @ row[seen])
        dfs.append(np.trace(design @ solve))
        score += np.sum((row[seen] - design @ coefficients[-1]) ** 2) / (1 - dfs[-1] / seen.sum()) ** 2
    return coefficients, np.mean(dfs), score


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("gaps", [0, 1])
def test_smoothing_matches_the_normal_equations_at_the_lowest_summed_gcv(kind, gaps):
    values, basis = noisy(), kind(5, (0, 1))
    values[range(5 * gaps), range(10, 10 + 20 * gaps, 4)] = np.nan
    curves = smooth(values, GRID, basis)
    coefficients, df, score = naive(values, basis, curves.lam)
    assert_allclose(curves.coefficients, coefficients, atol=1e-9)
    assert_allclose([curves.df, curves.gcv], [df, score])
    assert score <= min(naive(values, basis, lam)[2] for lam in np.logspace(-9, 3, 49))
    assert curves.gcv <= curves.gcv_curve.gcv.min()


def test_small_blocks_give_the_same_curves(monkeypatch):
    values = noisy(gaps=0.2)
    expected = smooth(values, GRID, SPLINES)
    monkeypatch.setattr(design, "BLOCK_VALUES", 1)
    assert_allclose(smooth(values, GRID, SPLINES).coefficients, expected.coefficients, atol=1e-7)


def test_another_lam_equals_a_fresh_fit():
    again = smooth(noisy(), GRID, SPLINES).with_lam(0.01)
    assert_allclose(again.coefficients, smooth(noisy(), GRID, SPLINES, lam=0.01).coefficients)
    assert again.with_lam(None).lam == again.gcv_curve.best_lam


def test_weighted_basis_functions_and_residuals_add_up_to_the_measurements():
    curves = smooth(noisy(gaps=0.3), GRID, SPLINES)
    points, values = curves.measured(2)
    assert len(points) < len(GRID)
    assert_allclose(curves.weighted_basis(2, points).sum(axis=0) + curves.residuals(2), values)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(("scale", "shift"), [(1e4, 0), (1e-6, 0), (1e3, 1.7e9)])
def test_the_units_of_the_grid_change_nothing(kind, scale, shift):
    plain = smooth(noisy(), GRID, kind(9, (0, 1)))
    moved = smooth(noisy(), GRID * scale + shift, kind(9, (shift, scale + shift)))
    assert_allclose([moved.lam, moved.df], [plain.lam, plain.df], rtol=1e-5)
    assert_allclose(moved(moved.grid), plain(GRID), atol=1e-6)


@pytest.mark.parametrize(("scale", "shift"), [(1e6, 0), (1e-4, 0.7072)])
def test_the_units_of_the_values_change_nothing(scale, shift):
    assert smooth(noisy() * scale + shift, GRID, SPLINES).df == pytest.approx(
        smooth(noisy(), GRID, SPLINES).df
    )


def test_a_shuffled_grid_gives_the_same_curves():
    order = np.random.default_rng(0).permutation(40)
    shuffled = smooth(noisy()[:, order], GRID[order], SPLINES)
    assert_allclose(shuffled(GRID), smooth(noisy(), GRID, SPLINES)(GRID), atol=1e-7)


def test_every_point_twice_gives_the_line_between():
    curves = smooth(np.append(GRID - 1, GRID + 1), np.tile(GRID, 2), SPLINES)
    assert_allclose(curves(GRID)[0], GRID, atol=1e-10)


@pytest.mark.parametrize("polynomial", [[0], [3], [1, -2], [2, -1, 0.5, 3]])
@pytest.mark.parametrize("size", [4, 12])
def test_a_polynomial_comes_back_and_continues_past_the_ends(polynomial, size):
    curves = smooth(np.polyval(polynomial, GRID), GRID, BSplineBasis(size, (0, 1)))
    t = [-0.01, 0.4, 1.01]
    assert_allclose(curves(t)[0], np.polyval(polynomial, t), atol=1e-8)


def test_lists_series_and_columns_are_read_as_float_arrays():
    values, grid, basis = np.array([3, 1, 4, 1, 5, 9, 2, 6]), np.arange(8), BSplineBasis(5, (0, 7))
    expected = smooth(values.astype(float), grid.astype(float), basis).coefficients
    for form in (values.tolist(), values, values[:, None], pd.Series(values, index=grid[::-1])):
        assert_allclose(smooth(form, pd.Series(grid, index=values), basis).coefficients, expected)
    assert values.flags.writeable


@pytest.mark.slow
def test_curves_on_their_own_points_take_memory_in_step_with_the_input(monkeypatch):
    monkeypatch.setattr(design, "BLOCK_VALUES", 50_000)
    rng = np.random.default_rng(0)
    grid = rng.uniform(size=200 * 25)
    values = np.full((200, len(grid)), np.nan)
    values[np.arange(len(grid)) // 25, np.arange(len(grid))] = np.sin(4 * grid) + rng.normal(
        0, 0.02, len(grid)
    )
    tracemalloc.start()
    curves = smooth(values, grid, SPLINES)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 4 * values.nbytes
    assert_allclose(curves(0.5), np.sin(2), atol=0.1)


def test_a_curve_of_two_points_leaves_lam_alone():
    values = np.vstack([noisy(), np.full(40, np.nan)])
    values[-1, [3, 30]] = GRID[[3, 30]]
    curves = smooth(values, GRID, SPLINES)
    assert curves.lam == pytest.approx(smooth(noisy(), GRID, SPLINES).lam, rel=1e-3)


def test_the_growth_spurt_shows_in_the_first_derivative():
    growth = datasets.growth()
    curves = smooth(growth.values, growth.grid, BSplineBasis(15, (1, 18)))
    ages = np.linspace(9, 18, 91)
    assert 11 < np.median(ages[curves(ages, derivative=1).argmax(axis=1)]) < 14


@pytest.mark.parametrize("size", range(5, 45))
def test_no_basis_size_makes_children_grow_and_shrink_between_visits(size):
    growth = datasets.growth()
    ages = np.linspace(1, 18, 400)
    heights = smooth(growth.values, growth.grid, BSplineBasis(size, (1, 18)))(ages)
    straight = np.array([np.interp(ages, growth.grid, row) for row in growth.values])
    assert np.abs(heights - straight).max() < (3.5 if size > 15 else 10)


@pytest.mark.parametrize("kind", KINDS[:2])
@pytest.mark.parametrize("gaps", [0, 0.1])
@pytest.mark.parametrize("seed", range(3))
def test_gcv_picks_no_wild_curves_on_an_uneven_shuffled_and_tied_grid(kind, gaps, seed):
    rng = np.random.default_rng(seed)
    steps = np.repeat([3, 1], [9, 16]) * rng.uniform(0.8, 1.2, 25)
    grid = np.append(0, steps.cumsum() / steps.sum())
    grid = rng.permutation(np.append(grid, grid[-5:-3]))
    values = np.exp(2 * np.sin(2 * np.pi * grid + rng.uniform(0, 6, (8, 1))) - 2)
    values += rng.normal(0, 0.003, values.shape)
    values[(rng.uniform(size=values.shape) < gaps) & (grid > 0.7) & (grid < 0.95)] = np.nan
    for size in range(9, 41, 2):
        fitted = smooth(values, grid, kind(size))(np.linspace(0, 1, 200))
        assert -0.2 < fitted.min() < fitted.max() < 1.2


@pytest.mark.parametrize(("kind", "ends"), [(BSplineBasis, "natural"), (FourierBasis, "periodic")])
@pytest.mark.parametrize("seed", range(5))
def test_the_spline_through_the_data_is_one_to_three_times_as_rough_as_they_are(kind, ends, seed):
    rng = np.random.default_rng(seed)
    grid = np.append(0, rng.uniform(0.3, 1, 12).cumsum())
    values = rng.normal(size=(3, 13))
    values[:, -1] = values[:, 0]
    t = np.linspace(0, 1, 20_001)
    bends = CubicSpline(grid / grid[-1], values, axis=1, bc_type=ends)(t, 2)
    roughness = np.trapezoid(bends**2, t).sum()
    rough = DataRoughness(values, grid, kind(41, (0, grid[-1]))).of(np.arange(3))
    assert rough <= roughness <= 3 * rough


@pytest.mark.parametrize(
    "basis", [FourierBasis(15), *(BSplineBasis(15, degree=d) for d in (2, 3, 7))], ids=repr
)
def test_the_limit_lets_every_basis_function_come_back(basis):
    grid = np.linspace(0, 1, 500)
    for coefficients in np.eye(basis.size):
        assert_allclose(
            smooth(basis(grid) @ coefficients, grid, basis).coefficients[0], coefficients, atol=1e-6
        )


def test_curves_index_print_and_tabulate():
    curves = smooth(noisy(), GRID, SPLINES)
    assert [len(curves[rows]) for rows in (0, [1, 2], slice(3), np.arange(6) > 1)] == [1, 2, 3, 4]
    assert_allclose(curves.to_frame(GRID)["curve 2"], curves(GRID)[1])
    assert repr(curves).startswith("SmoothedCurves(6 in BSplineBasis(size=9")
    assert not curves.coefficients.flags.writeable


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((noisy().T, GRID, SPLINES), "a row for each curve"),
        ((noisy(), GRID + 1, SPLINES), "Widen the domain"),
        ((noisy(), GRID, 9), "BSplineBasis"),
        ((noisy(), GRID, SPLINES, -1), "0 or more"),
        ((noisy(), GRID, BSplineBasis(41), 0), "Lower the basis size"),
        (([[1, 2], [np.nan, np.nan]], [0, 1], SPLINES), "Curve 2 has no measurements"),
        (([[1, 2], [np.inf, 1]], [0, 1], SPLINES), r"values\[1, 0\] is inf"),
        (([1, 2], [0, np.nan], SPLINES), r"grid\[1\] is nan"),
    ],
)
def test_bad_input_is_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        smooth(*arguments)
