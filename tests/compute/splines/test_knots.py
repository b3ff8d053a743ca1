import numpy as np
import pytest

from fdawidgets import datasets
from fdawidgets.compute import KnotSearch, fit_spline, select_knots, stopping_step
from fdawidgets.compute.solver import RidgeSolver
from fdawidgets.compute.splines.candidates import Candidates
from fdawidgets.core.messages import InputError

METHODS = ["greedy", "adaptive"]


def bump(n=100, seed=0):
    x = np.arange(float(n))
    truth = np.sin(4 * x / n) + 2 * np.exp(-200 * (x / n - 0.6) ** 2)
    return x, truth + np.random.default_rng(seed).normal(0, 0.15, n)


@pytest.mark.parametrize("n", [60, 900])
@pytest.mark.parametrize("degree", [1, 2, 3])
@pytest.mark.parametrize(("method", "figure"), [("greedy", "correlation"), ("adaptive", "charged_gcv")])
def test_scores_equal_refitting_each_candidate(n, degree, method, figure):
    x, y = bump(n)
    search = KnotSearch(x, y, method, degree, candidates=19)
    knots = [0.333 * n, 0.52 * n, search.candidates[12]]
    step = next(search.steps(knots))
    refitted = np.array(
        [getattr(fit_spline(x, y, [*knots, c], degree, "gcv"), figure) for c in step.candidates]
    )
    if method == "adaptive":
        refitted[12] = np.inf
    np.testing.assert_allclose(step.scores, refitted, rtol=3e-4)
    assert step.winner == step.candidates[refitted.argmax() if method == "greedy" else refitted.argmin()]


@pytest.mark.parametrize("rows", [5, 30])
@pytest.mark.parametrize("lam", [1e-3, 10])
def test_swaps_equal_refitting(rows, lam):
    rng = np.random.default_rng(0)
    free, columns, y = rng.normal(size=(rows, 2)), rng.normal(size=(rows, 7)), rng.normal(size=rows)
    copies, leaving = np.array([1, 3, 1, 1]), np.array([3, 1, 0])
    solver = RidgeSolver(free, columns[:, :4] * np.sqrt(copies), y)
    trials = np.array(Candidates(solver, columns).swapped(lam, leaving, copies[leaving]))
    for row, candidate in np.ndindex(3, 7):
        used = [*np.repeat(range(4), copies), candidate]
        used.remove(leaving[row])
        design = np.hstack([free, columns[:, used]])
        hat = design @ np.linalg.solve(design.T @ design + np.diag([0, 0] + [lam] * 6), design.T)
        residual = y - hat @ y
        assert trials[:, row, candidate] == pytest.approx((hat.trace(), residual @ residual, y @ residual))


@pytest.mark.parametrize("method", METHODS)
def test_each_step_is_the_plain_fit_of_its_knots(method):
    x, y = bump()
    for count, step in enumerate(select_knots(x, y, method, max_steps=25).steps, 1):
        fit = fit_spline(x, y, step.knots, lam="gcv")
        assert len(step.knots) == count
        assert (step.df, step.gcv, step.lam) == pytest.approx((fit.df, fit.gcv, fit.lam), rel=1e-5)
        np.testing.assert_allclose(step.fit.fitted, fit.fitted, atol=1e-6)


def test_greedy_runs_as_published():
    x, y = bump()
    selection = select_knots(x, y, "greedy")
    assert len(selection.steps) == 100
    np.testing.assert_allclose(selection.steps[0].candidates, np.linspace(0, 99, 101)[1:-1])
    np.testing.assert_array_equal(selection.final.knots, np.unique([step.winner for step in selection.steps]))
    assert len(selection.final.knots) < 100


@pytest.mark.parametrize("criterion", ["aic", "bic", "gcv"])
def test_a_greedy_step_takes_the_lowest_criterion(criterion):
    x, y = bump()
    step = select_knots(x, y, "greedy", candidates=19, max_steps=1, criterion=criterion).steps[0]
    sse, df = np.array(
        [(fit.sse, fit.df) for fit in (fit_spline(x, y, [c], lam="gcv") for c in step.candidates)]
    ).T
    misfit = 100 * np.log(sse / 100)
    expected = {"aic": misfit + 2 * df, "bic": misfit + np.log(100) * df, "gcv": sse / (1 - df / 100) ** 2}[
        criterion
    ]
    np.testing.assert_allclose(step.scores, expected, rtol=1e-3)
    assert step.winner == step.candidates[expected.argmin()]


@pytest.mark.parametrize("criterion", ["correlation", "bic"])
def test_the_greedy_winner_is_fitted_as_it_was_scored(criterion):
    data = datasets.simulate("bump")
    for step in select_knots(data.x, data.y, "greedy", criterion=criterion).steps:
        best = step.scores.max() if criterion == "correlation" else step.scores.min()
        assert step.score == step.fit.score(criterion) == step.scores[step.candidates == step.winner]
        assert step.score == pytest.approx(best, rel=1e-4)


def test_a_step_says_where_its_knot_ended_up():
    data = datasets.simulate("bump")
    steps = select_knots(data.x, data.y).steps
    assert all(step.placed in step.knots for step in steps)
    assert any(step.winner not in step.knots for step in steps)


def test_a_selection_predicts_by_its_final_fit():
    selection = select_knots(*bump())
    np.testing.assert_array_equal(selection.predict([3, 50], 1), selection.final.predict([3, 50], 1))


def test_adaptive_stops_five_steps_after_its_best():
    selection = select_knots(*bump())
    assert len(selection.steps) == selection.stop + 5
    assert selection.steps[selection.stop - 1].score == min(step.score for step in selection.steps)
    assert stopping_step(selection.steps) == selection.stop - 1
    assert selection.to_frame()["charged_gcv"].idxmin() == selection.stop


def test_adaptive_finds_the_kinks_of_a_broken_line():
    x = np.linspace(0, 1, 201)
    y = np.abs(x - 0.3) - 2 * np.abs(x - 0.7) + np.random.default_rng(0).normal(0, 0.005, 201)
    knots = select_knots(x, y, degree=1).final.knots
    assert {0.3, 0.7} <= set(knots.round(9))
    assert len(knots) <= 3


@pytest.mark.parametrize("method", METHODS)
def test_a_search_resumes_from_its_own_knots(method):
    search = KnotSearch(*bump(), method)
    steps = list(search.steps(max_steps=5))
    np.testing.assert_array_equal(next(search.steps(steps[3].knots)).knots, steps[4].knots)


@pytest.mark.parametrize("method", METHODS)
def test_units_and_order_change_nothing(method):
    x, y = bump()
    order = np.random.default_rng(1).permutation(100)
    expected = select_knots(x, y, method).final
    for scale, shift, other_y in [(1e4, 0, y * 1e6), (1e-6, 0, 0.7072 + 1e-4 * y), (1, 1.7e9, y)]:
        fit = select_knots(x[order] * scale + shift, other_y[order], method).final
        np.testing.assert_allclose((fit.knots - shift) / scale, expected.knots, atol=1e-6)
        assert fit.df == pytest.approx(expected.df, rel=1e-5)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("n", [5, 40])
@pytest.mark.parametrize("cubic", [[0.1], [2, -1, 0, 5]])
def test_exact_polynomials(method, n, cubic):
    x = np.linspace(-1, 2, n)
    y = np.polyval(cubic, x)
    selection = select_knots(x, y, method, max_steps=10)
    np.testing.assert_allclose(selection.final.fitted, y, atol=1e-9)
    assert selection.stop == 0
    assert not any(np.isnan(step.scores).any() for step in selection.steps)


def test_ties_around_a_line():
    x = np.repeat(np.arange(20.0), 2)
    selection = select_knots(x, x + np.tile([-1, 1], 20))
    assert len(selection.final.knots) == 0
    np.testing.assert_allclose(selection.final.fitted, x, atol=1e-9)


def test_adaptive_candidates_reach_into_a_cluster():
    x, y = bump(300)
    fit = select_knots(np.append(x, 1e5), np.append(y, 0)).final
    assert fit.sigma < 0.17


def test_reprs_are_short():
    selection = select_knots(*bump())
    assert all(len(repr(item)) < 150 for item in (selection, selection.start, selection.steps[0]))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"method": "best"}, "choose one of 'greedy', 'adaptive'"),
        ({"method": "greedy", "criterion": "cp"}, "choose one of 'correlation'"),
        ({"criterion": "aic"}, "Only the greedy search"),
        ({"candidates": []}, "candidates is empty"),
        ({"candidates": [50, 99]}, "range of x, 0 to 99"),
        ({"candidates": 10**9}, "at most 500"),
        ({"max_steps": -1}, "max_steps is -1"),
        ({"seed": 0.5}, "seed is 0.5"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(InputError, match=message):
        select_knots(*bump(), **options)


@pytest.mark.parametrize(("name", "seed"), [("bump", 0), ("doppler", 1), ("step", 2)])
def test_units_do_not_steer_the_late_steps_of_the_greedy_search(name, seed):
    data = datasets.simulate(name, seed=seed)
    plain = select_knots(data.x, data.y, "greedy")
    scaled = select_knots(3 * data.x, 1e6 * data.y, "greedy")
    assert [step.winner / 3 for step in scaled.steps] == pytest.approx([step.winner for step in plain.steps])
