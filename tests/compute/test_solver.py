import numpy as np
import pytest

from fdawidgets.compute.solver import RidgeSolver, gcv, ridge_form, scan_gcv


def problem(rows, size, responses=()):
    rng = np.random.default_rng(size)
    free, penalized = rng.normal(size=(rows, 2)), rng.normal(size=(rows, size))
    return (
        free,
        penalized,
        penalized @ rng.normal(size=(size, *responses)) + rng.normal(size=(rows, *responses)),
    )


@pytest.mark.parametrize("responses", [(), (3,)])
@pytest.mark.parametrize("size", [0, 5, 30])
def test_agrees_with_the_normal_equations(size, responses):
    free, penalized, y = problem(20, size, responses)
    design = np.hstack([free, penalized])
    inverse = np.linalg.inv(design.T @ design + np.diag([0, 0] + [0.7] * size))
    hat = design @ inverse @ design.T
    solver = RidgeSolver(free, penalized, y)
    root = solver.covariance_root(0.7)
    np.testing.assert_allclose(solver.coefficients(0.7), inverse @ design.T @ y, atol=1e-10)
    np.testing.assert_allclose(root @ root.T, inverse, atol=1e-10)
    assert solver.df_and_sse(0.7) == pytest.approx((np.trace(hat), ((y - hat @ y) ** 2).sum()))


def test_an_r_factor_stands_for_its_rows():
    free, penalized, y = problem(50, 6)
    r = np.linalg.qr(np.column_stack([free, penalized, y]), mode="r")
    whole, reduced = RidgeSolver(free, penalized, y), RidgeSolver(r[:, :2], r[:, 2:-1], r[:, -1], n=50)
    assert reduced.gcv_curve().best_lam == pytest.approx(whole.gcv_curve().best_lam, rel=1e-6)


def test_dependent_columns_add_no_rank():
    free, penalized, y = problem(20, 4)
    solver = RidgeSolver(np.hstack([free, free]), np.hstack([penalized, penalized, free]), y)
    assert solver.rank == 6
    assert solver.df_and_sse(0) == pytest.approx(RidgeSolver(free, penalized, y).df_and_sse(0))


def test_max_df_bounds_the_choice():
    solver = RidgeSolver(*problem(40, 15))
    curve = solver.gcv_curve(max_df=6)
    assert 5 < solver.df_and_sse(curve.best_lam)[0] <= 6
    assert curve.at_end


def test_scan_takes_the_lower_of_two_minima():
    def score(lams):
        return lams, np.minimum((np.log10(lams) + 4.321) ** 2, (np.log10(lams) - 1) ** 2 + 0.1)

    curve = scan_gcv(score, -6, 3)
    assert curve.best_lam == pytest.approx(10**-4.321)
    assert not curve.at_end


def test_gcv_is_infinite_once_df_reaches_n():
    assert gcv(3, [5, 10, 11], 10).tolist() == [12, np.inf, np.inf]


def test_ridge_form_turns_a_penalty_into_a_sum_of_squares():
    differences = np.diff(np.eye(7), 2, axis=0)
    free, penalized = ridge_form(differences.T @ differences, 2)
    np.testing.assert_allclose(differences @ free, 0, atol=1e-12)
    np.testing.assert_allclose((differences @ penalized).T @ differences @ penalized, np.eye(5), atol=1e-12)
