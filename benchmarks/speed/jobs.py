"""The jobs: their data, our call, the peers that do the same, and how much faster we aim to be."""

from collections.abc import Callable, Iterator
from types import SimpleNamespace as Data
from typing import Any, NamedTuple

import numpy as np

from benchmarks.speed import python_peers as python
from fdawidgets import compute, datasets
from fdawidgets.core.checks import Floats

SIZE = 21


class Peer(NamedTuple):
    """`call` is a function of python_peers.py, or a name in peers.R.

    `tolerance` bounds the largest difference from our answer, as a share of that answer's largest value.
    It is None for a peer with another method.
    """

    package: str
    usage: str
    call: Callable[[Data], python.Call] | str
    tolerance: float | None = None
    target: float = 2


class Job(NamedTuple):
    name: str
    ours: python.Call
    data: dict[str, Any]
    peers: list[Peer]
    truth: Floats | None = None


def all_jobs() -> Iterator[Job]:
    waves = datasets.waves()
    # With measurement noise, GCV has a minimum to find.
    values = waves.values + np.random.default_rng(0).normal(0, 0.05, waves.values.shape)
    curves = compute.smooth(values, waves.grid, compute.FourierBasis(SIZE))
    yield _search(curves, np.asarray(waves.y))
    yield from _smoothing(curves)
    yield from _regressions(curves, np.asarray(waves.y))
    yield from (_classes(curves[:count], np.asarray(waves.y)[:count]) for count in (100, len(curves)))
    yield from (_spline(100, target=10), _spline(10_000, target=4))
    yield from (_greedy("One greedy step", 1), _greedy("Ten greedy steps", 10))
    yield _adaptive(100, target=2)
    yield _adaptive(10_000, target=5)
    yield _recommended(100, bam_target=2)
    yield _recommended(10_000, bam_target=1)


def _search(curves: compute.Curves, y: Floats) -> Job:
    def ours() -> Floats:
        search = compute.select_projections(curves, y, subset_size=10)
        _models = search.final, search.averaged  # both are made on first use
        return search.subset_scores

    drawn = compute.select_projections(curves, y, subset_size=10)
    functions = drawn.pool.functions(np.arange(drawn.examined)).coefficients
    return Job(
        "Projection search, 865 curves, 1,000 subsets of 10",
        ours,
        {"coefficients": curves.coefficients, "y": y, "functions": functions, "members": drawn.members},
        [
            Peer("leaps", "backward, in a loop", "leaps", 1e-6, 40),
            Peer("statsmodels", "`OLS` in a loop", python.statsmodels_search, 1e-6, 150),
        ],
    )


def _smoothing(curves: compute.SmoothedCurves) -> Iterator[Job]:
    values, grid = curves.values, curves.grid
    data = {"values": values, "grid": grid, "size": SIZE}
    yield Job(
        "Smooth 865 × 101, λ by GCV",
        lambda: compute.smooth(values, grid, compute.FourierBasis(SIZE)).coefficients,
        # Our λ is among the 40, so a peer with the same criterion must choose it.
        data | {"lams": curves.lam * 10 ** (np.arange(-20, 20) / 5)},
        [
            Peer("fda", "`smooth.basis`, 40 λ", "fda_smooth", 1e-6, 50),
            Peer("scikit-fda", "`SmoothingParameterSearch`, 40 λ", python.skfda_smooth),
        ],
    )
    yield Job(
        "Smooth 865 × 101, B-splines, no penalty",
        lambda: compute.smooth(values, grid, compute.BSplineBasis(SIZE), lam=0).coefficients,
        data,
        [
            Peer("fda", "`smooth.basis`", "fda_least_squares", 1e-6),
            Peer("scikit-fda", "`to_basis`", python.skfda_least_squares, 1e-6),
            Peer("scipy", "`make_lsq_spline`", python.scipy_least_squares, 1e-6),
        ],
    )


def _regressions(curves: compute.Curves, y: Floats) -> Iterator[Job]:
    count, lam = 4, 1e-4
    data = {"coefficients": curves.coefficients, "size": SIZE, "y": y, "count": count}
    yield Job(
        "Four principal components of 865 curves",
        lambda: compute.fpca(curves, count).variance_ratio,
        data,
        [
            Peer("fda", "`pca.fd`", "fda_components", 1e-6, 10),
            Peer("scikit-fda", "`FPCA`", python.skfda_components, 1e-6),
        ],
    )
    yield Job(
        "Regression on four components",
        lambda: compute.fit_components(curves, y, count).fitted,
        data,
        [
            # fda integrates numerically, to a relative error of 1e-4 in each inner product.
            Peer("fda", "`pca.fd`, `lm.fit`", "fda_component_regression", 1e-3),
            Peer("scikit-fda", "`FPCARegression`", python.skfda_component_regression, 1e-6),
        ],
    )
    # Our λ refers to curves of unit total variance.
    variance = curves.coefficients.var(axis=0, ddof=1).sum()
    yield Job(
        "Penalized regression, λ given",
        lambda: compute.fit_penalized(curves, y, lam=lam).fitted,
        data | {"lam": lam * variance, "penalty": curves.basis.penalty},
        [
            Peer("fda", "`fRegress`", "fda_penalized", 1e-6),
            Peer("mgcv", "`gam`, `paraPen`", "mgcv_penalized", 1e-6),
            Peer("scikit-fda", "`LinearRegression`", python.skfda_penalized, 1e-6),
        ],
    )


def _points(n: int) -> tuple[Floats, Floats, Floats]:
    points = datasets.simulate("bump", n)
    assert points.truth
    return points.x, points.y, points.truth(points.x)


def _spline(n: int, target: float) -> Job:
    x, y, truth = _points(n)
    knots = compute.fixed_knots(x)
    return Job(
        f"Spline with GCV, n = {n:,}",
        lambda: compute.fit_spline(x, y).fitted,
        {"x": x, "y": y, "knots": knots, "size": len(knots) + 4},
        [
            Peer("mgcv", "`gam`, our basis", "gam_powers", 1e-5, target),
            Peer("mgcv", '`gam`, `bs="cr"`', "gam", None, target),
            Peer("mgcv", "`bam`, discrete", "bam", None, target),
            Peer("pygam", "`gridsearch`", python.pygam_spline),
            Peer("scipy", "`make_smoothing_spline`", python.scipy_spline),
            Peer("statsmodels", "`GLMGam`", python.statsmodels_spline),
        ],
        truth,
    )


def _greedy(name: str, steps: int) -> Job:
    x, y, _truth = _points(100)
    return Job(
        f"{name}, 99 candidates × 65 λ",
        lambda: compute.select_knots(x, y, "greedy", max_steps=steps).steps[-1].scores,
        {
            "x": x,
            "y": y,
            "steps": steps,
            "candidates": np.arange(1, 100) / 100,
            "lams": np.logspace(-12, 4, 65),
        },
        # We refine λ between the 65 values, and the published procedure does not.
        [Peer("numpy", "refitting each, as published", python.published_greedy, 1e-2, 300)],
    )


def _adaptive(n: int, target: float) -> Job:
    x, y, truth = _points(n)
    return Job(
        f"Adaptive knots, `.final`, n = {n:,}",
        lambda: compute.select_knots(x, y).final.fitted,
        {"x": x, "y": y},
        [
            Peer("mgcv", '`gam`, `bs="ad"`', "gam_adaptive", None, target),
            Peer("mgcv", '`bam`, `bs="ad"`, discrete', "bam_adaptive", None, target),
            Peer("scipy", "`splrep`, noise estimated", python.scipy_adaptive),
        ],
        truth,
    )


def _classes(curves: compute.Curves, energy: Floats) -> Job:
    large = (energy > np.median(energy)).astype(float)
    return Job(
        f"`fit_classifier`, {len(curves)} curves",
        lambda: compute.fit_classifier(curves, large).probabilities[:, 1],
        {"coefficients": curves.coefficients, "y": large, "penalty": curves.basis.penalty},
        [Peer("mgcv", "`gam`, binomial, REML", "mgcv_logistic")],
    )


def _recommended(n: int, bam_target: float) -> Job:
    x, y, truth = _points(n)
    return Job(
        f"`fit_curve`, n = {n:,}",
        lambda: compute.fit_curve(x, y).fitted,
        {"x": x, "y": y},
        [
            Peer("mgcv", '`gam`, `bs="ad"`', "gam_adaptive"),
            Peer("mgcv", '`bam`, `bs="ad"`, discrete', "bam_adaptive", None, bam_target),
        ],
        truth,
    )
