"""How well the regressions predict beside R's pfr and PLS, and what their bands and intervals cover."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.prediction.coverage import band_rows
from benchmarks.prediction.problems import Problem, problems
from benchmarks.report import table, verdict
from benchmarks.rscript import r_version
from fdawidgets import compute
from fdawidgets.core.checks import Floats

# Each model's most error over the better peer's: overall, and in any one case.
_TARGETS = {"Penalized": (1.0, 1.4), "Averaged": (1.0, 1.4), "Components": (1.1, np.inf)}
_MODELS = (*_TARGETS, "Final", "Plain average", "Best point")
_LEAST_COVERAGE = 0.9


def run() -> str:
    bands = table(
        ("Curves", "β", "Default", "GCV", "Stiff λ", "Components", "3 components", "Result"), band_rows()
    )
    if not all(map(r_version, ("refund", "pls", "fds", "fda"))):
        return f"The comparison needs R with refund, pls, fds and fda.\n\n{bands}"
    header = ("Data", "Tuned on", "pfr", "PLS", *_MODELS, "Least interval coverage")
    return f"{table(header, _error_rows())}\n\n{bands}"


def _models(curves: compute.Curves, y: Floats) -> list[compute.Regression]:
    search = compute.select_projections(curves, y)
    classical = compute.fit_penalized(curves, y), search.averaged, compute.fit_components(curves, y)
    return [*classical, search.final, search.plain_average, compute.fit_best_point(curves, y)]


def _held_out(problem: Problem) -> tuple[Floats, Floats]:
    """Return each model's mean squared error, and the share of y within its prediction intervals."""
    curves, y = compute.smooth(problem.values, problem.grid), problem.y
    errors, covered = np.zeros((2, len(_MODELS)))
    for folds in problem.splits:
        for test in folds == np.unique(folds)[:, None]:
            for k, model in enumerate(_models(curves[~test], y[~test])):
                low, high = model.prediction_interval(curves[test])
                errors[k] += np.sum((model.predict(curves[test]) - y[test]) ** 2)
                covered[k] += np.sum((low <= y[test]) & (y[test] <= high))
    return errors / problem.splits.size, covered / problem.splits.size


def _error_rows() -> Iterator[tuple[object, ...]]:
    cells = partial(map, "{:.2f}".format)
    ratios, tuned = [], []
    for problem in sorted(problems(), key=lambda problem: not problem.tuned):
        peers, (errors, covered) = problem.peer_errors(), _held_out(problem)
        ratios.append(np.array([peers["pfr"], peers["pls"], *errors]) / min(peers.values()))
        tuned.append(problem.tuned)
        coverage = f"{covered.min():.0%}, {verdict(covered.min() >= _LEAST_COVERAGE)}"
        yield problem.name, "yes" if problem.tuned else "no", *cells(ratios[-1]), coverage
    logs = np.log(ratios)
    means, worst = np.exp(logs.mean(axis=0)), np.max(ratios, axis=0)
    yield "**Geometric mean**", "no", *cells(np.exp(logs[~np.array(tuned)].mean(axis=0))), ""
    yield "**Geometric mean**", "all", *cells(means), ""
    yield "**Worst**", "all", *cells(worst), ""
    met = [
        verdict(means[k] <= mean and worst[k] <= most) for k, (mean, most) in enumerate(_TARGETS.values(), 2)
    ]
    yield "**Result**", "", "", "", *met, *[""] * (len(_MODELS) - len(met) + 1)
