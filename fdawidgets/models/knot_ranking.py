"""Four ways to fit the same points, ranked by their error on points that they never saw."""

from __future__ import annotations

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from fdawidgets import compute, datasets
from fdawidgets.core.messages import InputError
from fdawidgets.models.stages import Job

HOLDOUTS = ("auto", "random", "blocks")
_FOLDS = 5
_FEW_POINTS = 10  # fewer than this are left out one at a time
# A block holds this many points for each that the noise remembers.
_BLOCK = 4


@dataclass(frozen=True, eq=False)
class Ranking:
    """`scores` are mean squared held-out errors by method, the best first. With none, `problem` says why."""

    folds: int
    stretches: int  # the blocks of x that were dealt to the folds in turn; 0 for single points at random
    scores: Mapping[str, float] = field(default_factory=dict)
    true_errors: Mapping[str, float] = field(default_factory=dict)  # of the fits to all points, if known
    problem: str = ""


def rank(
    data: datasets.PointData,
    recommending: Job[compute.AveragedSpline],
    degree: int,
    criterion: str,
    holdout: str,
    seed: int,
) -> Generator[float, None, Ranking]:
    """Repeat each whole method in the same folds, yielding the share done."""
    methods: dict[str, Callable[..., Any]] = {
        "fixed": partial(compute.fit_spline, knots="fixed", degree=degree, lam="gcv"),
        "greedy": lambda x, y: compute.select_knots(x, y, "greedy", degree, criterion=criterion).final,
        "adaptive": lambda x, y: compute.select_knots(x, y, degree=degree).final,
        "recommended": partial(compute.fit_curve, seed=seed),
    }
    x, y, count = data.x, data.y, len(data.x) if len(data.x) < _FEW_POINTS else _FOLDS
    curve = None if holdout == "random" else recommending.value
    correlation = max(curve.found.correlation, 0) if curve else 0
    # Correlated neighbours share a hidden point's error, and so reward a fit for chasing it. One long block
    # to a fold would instead test how a fit bridges a gap, so the blocks are only as long as they must be.
    in_blocks = holdout == "blocks" or correlation > 0
    stretches = max(int(len(x) * (1 - correlation) / _BLOCK), 2 * count) if in_blocks else 0
    scores: dict[str, float] = {}
    try:
        if in_blocks:
            folds = compute.assign_folds(x, stretches, blocks=True) % count
        else:
            folds = compute.assign_folds(x, count, seed, y=y)
        for number, (name, method) in enumerate(methods.items()):
            for so_far in compute.generate_folds(partial(_named, name, method), x, y, folds):
                scores[name] = so_far[name].mse
                yield (number + so_far[name].done / so_far[name].total) / len(methods)
    except InputError as error:
        return Ranking(count, stretches, problem=error.message)
    errors = {name: compute.true_error(fit(x, y), data.truth) for name, fit in methods.items() if data.truth}
    return Ranking(count, stretches, dict(sorted(scores.items(), key=lambda item: item[1])), errors)


def _named(name: str, method: Callable[..., Any], *points: Any) -> dict[str, Any]:
    return {name: method(*points)}
