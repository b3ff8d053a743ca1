"""Treat the knots as random: draw many plausible sets and average their splines."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from fdawidgets.compute.candidates import try_columns
from fdawidgets.compute.checks import Floats, frozen
from fdawidgets.compute.progress import tracked
from fdawidgets.compute.scatter import Scatter
from fdawidgets.compute.solver import gcv
from fdawidgets.compute.splines import KNOT_CHARGE, FittedCurve, SplineFit, power_basis, spline_solver

_WARM_UP, _DRAWS = 50, 250


@dataclass(frozen=True, eq=False, repr=False)
class AveragedSpline(FittedCurve):
    """The mean of many splines.

    Attributes
    ----------
    candidates, shares : (C,) arrays
        Each candidate, and the share of the draws that put a knot there. The shares add up to the mean
        number of knots.
    """

    points: Scatter
    candidates: Floats
    shares: Floats
    taylor: Floats

    @property
    def _pieces(self) -> tuple[Floats, Floats]:
        return self.taylor, self.points.to_unit(self.candidates)

    def __repr__(self) -> str:
        return f"AveragedSpline(n={self.points.n}, mean knots={self.shares.sum():.1f})"


def average_splines(points: Scatter, candidates: Floats, degree: int, seed: int) -> AveragedSpline:
    """Redraw one knot at a time, or leave it out, by the charged GCV to the power -n/2."""
    rng = np.random.default_rng(seed)
    basis = power_basis(points, candidates, degree)
    system = basis.triangle(points.rows(basis.knots))
    used, shares, mean = (
        np.zeros(len(candidates), int),
        np.zeros(len(candidates)),
        np.zeros(system.shape[1] - 1),
    )
    for draw in tracked(range(_WARM_UP + _DRAWS)):
        used[np.flatnonzero(used)[rng.integers(used.sum() + 1) :][:1]] = 0
        fit = SplineFit.from_solver(
            points, candidates[used > 0], degree, spline_solver(system, degree, used, points.n)
        )
        df, sse, _product = try_columns(fit.solver, system[:, degree + 1 : -1])
        added = np.where(used, np.inf, gcv(sse, df + KNOT_CHARGE * (used.sum() + 1), points.n))
        scores = np.clip(np.append(fit.charged_gcv, added), 1e-300, 1e300)
        choice = np.argmax(rng.gumbel(size=len(scores)) - points.n / 2 * np.log(scores))
        if choice and fit.sse:
            used[choice - 1] = 1
        if draw >= _WARM_UP:
            solver = spline_solver(system, degree, used, points.n)
            mean[np.append(np.ones(degree + 1), used) > 0] += solver.coefficients(solver.gcv_curve().best_lam)
            shares += used
    return AveragedSpline(
        points, candidates, frozen(shares / _DRAWS), basis.pieces(mean / _DRAWS, basis.knots)
    )
