"""The penalized spline: truncated powers with a ridge penalty on the knots, and λ by GCV."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import NormalDist
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.solver import GcvCurve, RidgeSolver, gcv
from fdawidgets.compute.splines.powers import PowerBasis, evaluate_pieces
from fdawidgets.compute.splines.scatter import MAX_DEGREE, Scatter, distinct_values
from fdawidgets.core.checks import Floats, Indices, as_count, as_floats, as_lam, as_vector, frozen
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    import pandas as pd

# Degrees of freedom charged for having chosen one knot's position.
KNOT_CHARGE = 2
_MOST_FIXED_KNOTS = 35
_CHUNK = 8192


class FittedCurve(ABC):
    """A piecewise polynomial fitted to points."""

    points: Scatter

    @property
    @abstractmethod
    def _pieces(self) -> tuple[Floats, Floats]:
        """Taylor coefficients and breaks, as `evaluate_pieces` takes them."""

    @property
    def x(self) -> Floats:
        return self.points.x

    @property
    def y(self) -> Floats:
        return self.points.y

    @cached_property
    def fitted(self) -> Floats:
        """The curve at the data, (n,), in input order."""
        return frozen(self.predict(self.x))

    @cached_property
    def residuals(self) -> Floats:
        return frozen(self.y - self.fitted)

    def predict(self, x: ArrayLike) -> Floats:
        """Return the curve at `x`, (m,), or at one number. Past the data, the end pieces continue."""
        u = self.points.to_unit(as_vector(x, "x") if np.ndim(x) else as_floats(x, "x"))
        return evaluate_pieces(*self._pieces, u) + self.points.y_mean

    def to_frame(self) -> pd.DataFrame:
        """Return x, y, fitted and residual, one row a point, in input order."""
        import pandas as pd

        return pd.DataFrame({"x": self.x, "y": self.y, "fitted": self.fitted, "residual": self.residuals})


@dataclass(frozen=True, eq=False, repr=False)
class SplineFit(FittedCurve):
    """A penalized spline, as `fit_spline` returns it.

    Attributes
    ----------
    knots : (K,) array
        Sorted, in x's units. A knot that stands m times has 1/m of the penalty.
    lam : float
        The smoothing parameter, for x mapped to [0, 1].
    gcv_curve : GcvCurve
        GCV and df along log10 λ for these knots, the best λ, and whether that lies at an end of the range.
    """

    points: Scatter
    knots: Floats
    degree: int
    lam: float
    gcv_curve: GcvCurve
    solver: RidgeSolver

    @classmethod
    def from_solver(cls, points: Scatter, knots: Floats, degree: int, solver: RidgeSolver) -> SplineFit:
        """Return the fit at GCV's λ, given the `spline_solver` of these knots."""
        curve = solver.gcv_curve()
        return cls(points, knots, degree, curve.best_lam, curve, solver)

    def with_lam(self, lam: float | None) -> SplineFit:
        """Return this fit at another λ (None: GCV's choice), without going back to the data."""
        lam = self.gcv_curve.best_lam if lam is None else as_lam(lam)
        if lam == 0 and self.solver.rank >= self.points.n:
            raise InputError(
                "With lam=0 this spline passes through all {count} points. Use fewer knots or raise lam.",
                count=self.points.n,
            )
        return self if lam == self.lam else replace(self, lam=lam)

    def with_knots(self, knots: ArrayLike | None, *, lam: float | None = None) -> SplineFit:
        """Refit the same points with other knots (None: the fixed rule); quick at any n."""
        return fit_points(self.points, knots, self.degree).with_lam(lam)

    @property
    def df(self) -> float:
        """The trace of the smoother."""
        return self._df_and_sse[0]

    @property
    def sse(self) -> float:
        return self._df_and_sse[1]

    @property
    def gcv(self) -> float:
        """SSE / (1 - df/n)²."""
        return float(gcv(self.sse, self.df, self.points.n))

    @cached_property
    def charged_gcv(self) -> float:
        """GCV with two more degrees of freedom for each distinct knot; infinite once they reach n."""
        return float(gcv(self.sse, self.df + KNOT_CHARGE * len(set(self.knots.tolist())), self.points.n))

    @cached_property
    def correlation(self) -> float:
        """Pearson's correlation of the fitted values with y; 0 if either is constant."""
        penalty = self.lam * self.solver.roughness(self.lam)
        return float(correlation(self.points.total_squares, self.sse, self.sse + penalty))

    @property
    def sigma(self) -> float:
        """The estimated standard deviation of the noise, √(SSE / (n - df))."""
        return math.sqrt(self.sse / max(self.points.n - self.df, np.finfo(float).eps))

    def predict_for(self, lams: Floats, x: Floats) -> Floats:
        """Return the curve at `x` for each of `lams`, (len(lams), len(x))."""
        basis, scale = self._basis
        coefficients = scale * np.array([self.solver.coefficients(lam) for lam in lams])
        return coefficients @ basis(self.points.to_unit(x)).T + self.points.y_mean

    def standard_errors(self, x: ArrayLike | None = None) -> Floats:
        """Return the Bayesian standard error of the curve at `x` (None: the data), as mgcv's `se.fit`."""
        u = self.points.to_unit(self.x if x is None else as_vector(x, "x"))
        basis, scale = self._basis
        root = scale[:, None] * self.solver.covariance_root(self.lam)
        chunks = np.array_split(u, len(u) // _CHUNK + 1)
        return self.sigma * np.concatenate([np.linalg.norm(basis(chunk) @ root, axis=1) for chunk in chunks])

    def band(self, x: ArrayLike | None = None, *, level: float = 0.95) -> tuple[Floats, Floats]:
        """Return the lower and upper pointwise band at `x` (None: the data).

        It takes the knots and λ as given, so it is too narrow for knots that a search chose.
        """
        if not 0 < level < 1:
            raise InputError("level is {value}; it must lie between 0 and 1, such as 0.95.", value=level)
        centre = self.fitted if x is None else self.predict(x)
        half = NormalDist().inv_cdf((1 + level) / 2) * self.standard_errors(x)
        return centre - half, centre + half

    def __repr__(self) -> str:
        return (
            f"SplineFit(n={self.points.n}, degree={self.degree}, knots={len(self.knots)}, "
            f"λ={self.lam:.3g}, df={self.df:.2f}, GCV={self.gcv:.6g})"
        )

    @cached_property
    def _df_and_sse(self) -> tuple[float, float]:
        df, sse = self.solver.df_and_sse(self.lam)
        return float(df), float(sse)

    @cached_property
    def _basis(self) -> tuple[PowerBasis, Floats]:
        """The basis, and the factors by which `spline_solver` scaled its columns."""
        knots, repeats = np.unique(self.knots, return_counts=True)
        scale = np.append(np.ones(self.degree + 1), np.sqrt(repeats))
        return power_basis(self.points, knots, self.degree), scale

    @cached_property
    def _pieces(self) -> tuple[Floats, Floats]:
        basis, scale = self._basis
        return basis.pieces(scale * self.solver.coefficients(self.lam), basis.knots), basis.knots


def fit_spline(
    x: ArrayLike, y: ArrayLike, knots: ArrayLike | None = None, degree: int = 3, lam: float | None = None
) -> SplineFit:
    """Fit a penalized spline.

    Parameters
    ----------
    x, y : (n,) array_like
        The points, in any order. x may have ties.
    knots : (K,) array_like, optional
        Up to 500 positions strictly inside the range of x. By default, `fixed_knots(x)`.
    degree : {1, 2, 3}
    lam : float, optional
        The weight of the squared knot coefficients, for x mapped to [0, 1]. By default GCV chooses it.
    """
    return fit_points(Scatter(x, y), knots, degree).with_lam(lam)


def fixed_knots(x: ArrayLike) -> Floats:
    """Return the fixed rule's K = min(⌊distinct x / 4⌋, 35) knots, at the quantiles (k + 1)/(K + 2)."""
    return _fixed_rule(distinct_values(np.sort(as_vector(x, "x"))))


def fit_points(points: Scatter, knots: ArrayLike | None, degree: int) -> SplineFit:
    """Fit checked points at GCV's λ."""
    degree = as_degree(degree, points)
    knots = _fixed_rule(points.distinct) if knots is None else points.as_knots(knots)
    distinct, repeats = np.unique(knots, return_counts=True)
    basis = power_basis(points, distinct, degree)
    solver = spline_solver(basis.system(points.rows(basis.knots)), degree, repeats, points.n)
    return SplineFit.from_solver(points, knots, degree, solver)


def power_basis(points: Scatter, knots: Floats, degree: int) -> PowerBasis:
    return PowerBasis(points.to_unit(knots), degree, points.middle)


def spline_solver(system: Floats, degree: int, repeats: Indices, n: int) -> RidgeSolver:
    """Return the solver for a `PowerBasis.system` in which each knot stands `repeats` times, perhaps none."""
    return RidgeSolver(system[:, : degree + 1], knot_columns(system, degree, repeats), system[:, -1], n=n)


def knot_columns(system: Floats, degree: int, repeats: Indices) -> Floats:
    """Return the penalized columns of `spline_solver`."""
    used = repeats.nonzero()[0]
    # m equal columns under a ridge penalty act as one column times √m.
    return system[:, degree + 1 + used] * np.sqrt(repeats[used])


def correlation(total: float, sse: ArrayLike, y_dot_residual: ArrayLike) -> Floats:
    """Return the correlation of y with its fit, from y's total squares, the SSE and y'(y - fit)."""
    covariance = total - np.asarray(y_dot_residual)
    spread = np.sqrt(np.maximum(2 * covariance - total + sse, 0)) * math.sqrt(total)
    return (covariance / np.where(spread > 1e-7 * total, spread, np.inf)).clip(0, 1)


def as_degree(value: int, points: Scatter) -> int:
    """Return a degree that the points can carry."""
    degree, count = as_count(value, "degree", 1, MAX_DEGREE), len(points.distinct)
    if count >= degree + 2:
        return degree
    if degree == 3:
        raise InputError(
            "x has {count} distinct values; a cubic spline needs at least 5. Try degree=1.", count=count
        )
    raise InputError(
        "x has {count} distinct values; a quadratic spline needs at least 4. Try degree=1.", count=count
    )


def _fixed_rule(distinct: Floats) -> Floats:
    count = min(len(distinct) // 4, _MOST_FIXED_KNOTS)
    ranks = np.arange(2, count + 2) / (count + 2) * (len(distinct) - 1)
    below = ranks.astype(int)
    return frozen(distinct[below] + (ranks - below) * (distinct[below + 1] - distinct[below]))
