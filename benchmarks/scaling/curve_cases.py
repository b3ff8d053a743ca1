"""Smoothing, components and regressions, at their usual sizes and at the largest."""

from collections.abc import Callable
from functools import partial
from typing import Any

from benchmarks.scaling.case import LONG_CURVES, Case
from benchmarks.scaling.inputs import DOMAIN, measured, smoothed
from fdawidgets import compute
from fdawidgets.compute import BSplineBasis, FourierBasis, IndicatorBasis


def _smooth(basis: type[compute.Basis], size: int) -> Callable[..., object]:
    return lambda values, grid, _y: compute.smooth(values, grid, basis(size, DOMAIN))


def _search(curves: compute.Curves, y: Any, **settings: Any) -> dict[str, compute.Regression]:
    search = compute.select_projections(curves, y, **settings)
    return {"final": search.final, "averaged": search.averaged}


def _analyse(values: Any, grid: Any, y: Any) -> object:
    curves = compute.smooth(values, grid, BSplineBasis(40, DOMAIN))
    return (
        compute.fpca(curves),
        compute.fit_components(curves, y),
        compute.fit_penalized(curves, y),
        _search(curves, y),
    )


USUAL = [
    Case(
        "`smooth`, B-splines, uneven grid",
        200,
        "curves",
        partial(measured, length=100),
        _smooth(BSplineBasis, 25),
    ),
    Case("`smooth`, indicators", 100, "points a curve", partial(measured, 200), _smooth(IndicatorBasis, 20)),
    Case(
        "`smooth`, Fourier, 5% gaps",
        200,
        "curves",
        partial(measured, length=100, gaps=0.05),
        _smooth(FourierBasis, 15),
    ),
    Case(
        "`smooth`",
        30,
        "B-splines",
        lambda size: (size, *measured(200, 500)[:2]),
        lambda size, values, grid: compute.smooth(values, grid, BSplineBasis(size, DOMAIN)),
    ),
    Case(
        "`smooth`, default basis, 85% gaps",
        200,
        "curves",
        partial(measured, length=100, gaps=0.85),
        lambda values, grid, _y: compute.smooth(values, grid),
    ),
    Case("Evaluate second derivatives", 200, "curves", smoothed, lambda curves, _y: curves(curves.grid, 2)),
    Case("`fpca`", 200, "curves", smoothed, lambda curves, _y: compute.fpca(curves)),
    Case("`fit_components`", 200, "curves", smoothed, lambda *data: compute.fit_components(*data).r2),
    Case(
        "`fit_penalized`, Fourier β",
        200,
        "curves",
        smoothed,
        lambda curves, y: compute.fit_penalized(curves, y, FourierBasis(11, DOMAIN)).r2,
    ),
    Case(
        "`fit_functions`",
        200,
        "curves",
        smoothed,
        lambda curves, y: compute.fit_functions(curves, y, curves[:5]).r2,
    ),
    Case(
        "`fit_classifier`",
        200,
        "curves",
        smoothed,
        lambda curves, y: compute.fit_classifier(curves, y > y.mean()),
    ),
    Case("`eliminate`", 10, "predictors", lambda count: measured(300, count)[::2], compute.eliminate),
    Case("`select_projections`", 200, "curves", smoothed, _search),
    Case(
        "`select_projections`, indicators, significance",
        1_000,
        "subsets",
        lambda count: (*smoothed(200), count),
        lambda curves, y, count: _search(
            curves, y, basis=IndicatorBasis(16, DOMAIN), rule="significance", subsets=count
        ),
    ),
    Case(
        "`generate_projections`",
        20,
        "B-splines",
        lambda size: smoothed(300, size, 400),
        lambda *data: [search.final for search in compute.generate_projections(*data)],
    ),
    Case("`assign_folds`", 200, "curves", smoothed, lambda curves, _y: compute.assign_folds(curves)),
    Case(
        "`cross_validate`, penalized",
        200,
        "curves",
        smoothed,
        partial(compute.cross_validate, compute.fit_penalized),
    ),
    Case(
        "`cross_validate_many` (`generate_folds`), projections",
        200,
        "curves",
        smoothed,
        partial(compute.cross_validate_many, _search),
    ),
    Case("`component_path`", 200, "curves", smoothed, compute.component_path),
    Case("`penalized_path`", 200, "curves", smoothed, compute.penalized_path),
    Case(
        "`shuffled`, `response_shares`",
        200,
        "curves",
        smoothed,
        lambda curves, y: compute.response_shares(compute.fpca(curves), compute.shuffled(y)),
    ),
    Case(
        "`rms_gap`, `steepest_rise`",
        25,
        "B-splines",
        lambda size: smoothed(2, size, 500),
        lambda curves, _y: (
            compute.rms_gap(curves[0], curves[1]),
            compute.steepest_rise(curves[0], *DOMAIN, least_gain=0.1),
        ),
    ),
]
LARGEST = [
    Case(
        "`smooth`, `fpca` and the three regressions",
        10_000,
        LONG_CURVES,
        partial(measured, length=1_000),
        _analyse,
    ),
    Case(
        "`smooth`, 5% gaps",
        10_000,
        LONG_CURVES,
        partial(measured, length=1_000, gaps=0.05),
        _smooth(BSplineBasis, 25),
    ),
    Case(
        "`smooth`, default basis, 20% gaps",
        1_000_000,
        "curves of 20 points",
        partial(measured, length=20, gaps=0.2),
        lambda values, grid, _y: compute.smooth(values, grid),
    ),
    Case(
        "`cross_validate_many`, projections",
        10_000,
        LONG_CURVES,
        partial(smoothed, size=40, length=1_000),
        partial(compute.cross_validate_many, _search),
    ),
]
