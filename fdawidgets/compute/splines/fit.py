"""The penalized spline: truncated powers with a ridge penalty on the knots, and λ by GCV."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.solver import GcvCurve, RidgeSolver, gcv
from fdawidgets.compute.splines.averaging import AveragedSpline, generate_curve
from fdawidgets.compute.splines.candidates import Trials
from fdawidgets.compute.splines.criteria import KNOT_CRITERIA, score
from fdawidgets.compute.splines.curve import FittedCurve
from fdawidgets.compute.splines.guard import safe_fit, safe_on_its_knots
from fdawidgets.compute.splines.knots import Knots, as_degree, as_knots, counted
from fdawidgets.compute.splines.powers import PowerBasis, evaluate_pieces
from fdawidgets.compute.splines.scatter import Scatter
from fdawidgets.core.checks import Floats, Indices, as_lam, check_choice, frozen
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import complete

# Degrees of freedom charged for having chosen one knot's position.
KNOT_CHARGE = 2
# A curve with more degrees of freedom turns so often that its tangent says nothing of what lies ahead.
_MANY_DF = 30
_END_STRETCH = np.linspace(0, 0.25, 500)
_CHUNK = 8192


Lam = float | str | None


class Choice(NamedTuple):
    """A λ, and the rule that chose it."""

    lam: float
    rule: str


@dataclass(frozen=True, eq=False, repr=False)
class SplineFit(FittedCurve):
    """A penalized spline, as `fit_spline` returns it.

    Attributes
    ----------
    knots : (K,) array
        Sorted, in x's units. A knot that stands m times has 1/m of the penalty.
    lam : float
        The smoothing parameter, for x mapped to [0, 1].
    degree : int
        The degree asked for, or a lower one if a default fit of that degree would have swung.
    gcv_curve : GcvCurve
        GCV and df along log10 λ for these knots, the best λ, and whether that lies at an end of the range.
    """

    points: Scatter
    knots: Floats
    degree: int
    lam: float
    gcv_curve: GcvCurve
    solver: RidgeSolver
    choice: Choice | None

    @classmethod
    def from_solver(cls, points: Scatter, knots: Floats, degree: int, solver: RidgeSolver) -> SplineFit:
        """Return the fit at GCV's λ, given the `spline_solver` of these knots."""
        curve = solver.gcv_curve()
        return cls(points, knots, degree, curve.best_lam, curve, solver, Choice(curve.best_lam, "gcv"))

    @property
    def chosen_by(self) -> str:
        """How λ was chosen: "gcv", "reml", "steadiness" (raised until the curve did not swing) or "hand"."""
        return self.choice.rule if self.choice and self.choice.lam == self.lam else "hand"

    def with_lam(self, lam: Lam) -> SplineFit:
        """Return this fit at another λ, or at "gcv"'s, without going back to the data.

        None goes back to the λ that was chosen for this fit or, if none was, to the default for its knots.
        """
        if lam is None:
            return self.chosen(*self.choice) if self.choice else safe_on_its_knots(self.with_lam("gcv"))
        if isinstance(lam, str):
            check_choice(lam, "lam", ("gcv",))
            return self.chosen(self.gcv_curve.best_lam, lam)
        lam = as_lam(lam)
        if lam == 0 and self.solver.rank >= self.points.n:
            raise InputError(
                "With lam=0 this spline passes through all {count} points. Use fewer knots or raise lam.",
                count=self.points.n,
            )
        return self if lam == self.lam else replace(self, lam=lam)

    def with_knots(self, knots: Knots, *, lam: Lam = None) -> SplineFit:
        """Refit the same points with other `knots`, as `fit_spline` takes them; quick at any n."""
        return fit_as_asked(self.points, knots, self.degree, lam)

    def refit(self, knots: Floats, degree: int) -> SplineFit:
        return fit_points(self.points, knots, degree)

    def by_likelihood(self) -> SplineFit:
        return self.chosen(self.solver.likeliest_lam(), "reml")

    def chosen(self, lam: float, rule: str) -> SplineFit:
        choice = Choice(lam, rule)
        return self if (lam, choice) == (self.lam, self.choice) else replace(self, lam=lam, choice=choice)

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
        return self.score("correlation")

    def score(self, criterion: str) -> float:
        """Return the fit's "correlation", "aic", "bic" or "gcv"."""
        check_choice(criterion, "criterion", KNOT_CRITERIA)
        df, sse = self.solver.df_and_sse(self.lam)
        return float(
            score(criterion, self.points, Trials(df, sse, sse + self.lam * self.solver.roughness(self.lam)))
        )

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
        """Return the Bayesian standard error at `x` (None: the data), as mgcv's `se.fit`.

        It takes the knots and λ as given and the noise as independent, which `band` does not.
        """
        u = self.points.unit_places(self.x if x is None else x)
        chunks = np.array_split(u, len(u) // _CHUNK + 1)
        return np.sqrt(np.concatenate([self.with_variance(chunk)[1] for chunk in chunks]))

    def with_variance(self, u: Floats) -> tuple[Floats, Floats]:
        """Return the curve at each u, and its squared `standard_errors`."""
        basis, scale = self._basis
        spread = basis.continued(u) @ (scale[:, None] * self.solver.covariance_root(self.lam))
        return self._along(u), self.sigma**2 * np.einsum("ij,ij->i", spread, spread)

    @cached_property
    def sorted_residuals(self) -> Floats:
        """The residuals in order of x."""
        return self.points.sorted.y - self._inside(self.points.sorted.u, 0)

    @cached_property
    def fitted(self) -> Floats:
        """The curve at the data, (n,), in input order."""
        residuals = np.empty(self.points.n)
        residuals[self.points.order] = self.sorted_residuals
        return frozen(self.y - residuals)

    def _inside(self, u: Floats, derivative: int) -> Floats:
        return evaluate_pieces(*self._pieces, u, derivative)

    @cached_property
    def _end_slopes(self) -> Floats:
        if self.df <= _MANY_DF:
            return self._inside(np.array([0.0, 1.0]), 1)
        taper = np.hanning(len(_END_STRETCH))
        return np.array(
            [np.polyfit(u, self._inside(u, 0), 1, w=taper)[0] for u in (_END_STRETCH, 1 - _END_STRETCH)]
        )

    @property
    def _recommended(self) -> AveragedSpline:
        """The fit whose posterior gives the bands. All splines of these points share it."""
        if self.points.recommended is None:
            self.points.recommended = complete(generate_curve(self.points))
        return self.points.recommended

    def _centres(self, u: Floats) -> tuple[Floats, Floats]:
        """Stretch the posterior's limits by as far as this curve lies from its mean, on that side."""
        curves = self._along(u), self._recommended._along(u)
        return np.minimum(*curves), np.maximum(*curves)

    def _variance(self, u: Floats) -> Floats:
        return self._recommended._variance(u)

    def _noise_variance(self, u: Floats) -> Floats:
        return self._recommended._noise_variance(u)

    @property
    def _error_df(self) -> float:
        return self._recommended._error_df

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
        knots, repeats = counted(self.knots)
        scale = np.append(np.ones(self.degree + 1), np.sqrt(repeats))
        return power_basis(self.points, knots, self.degree), scale

    @cached_property
    def _pieces(self) -> tuple[Floats, Floats]:
        basis, scale = self._basis
        return basis.pieces(scale * self.solver.coefficients(self.lam), basis.knots), basis.knots


def fit_spline(
    x: ArrayLike, y: ArrayLike, knots: Knots = None, degree: int = 3, lam: Lam = None
) -> SplineFit:
    """Fit a penalized spline. `knots="fixed", lam="gcv"` is the published recipe.

    The default is that recipe wherever it is sound. Where it would swing between the points, interpolate
    them or miss their detail, it takes another λ, a lower degree or, unless they are given, other knots.

    Parameters
    ----------
    x, y : (n,) array_like
        The points, in any order. x may have ties, and may be dates.
    knots : int, (K,) array_like or "fixed", optional
        A number of knots to spread evenly, up to 500 positions strictly inside the range of x, or
        `fixed_knots(x)`. With a `lam`, the default is "fixed".
    degree : {1, 2, 3}
    lam : float or "gcv", optional
        The weight of the squared knot coefficients, for x mapped to [0, 1].
    """
    return fit_as_asked(Scatter(x, y), knots, degree, lam)


def fit_as_asked(points: Scatter, knots: Knots, degree: int, lam: Lam) -> SplineFit:
    """Return `fit_spline` of checked points."""
    fit = fit_points(points, knots, degree)
    if lam is None:
        return safe_fit(fit) if knots is None else safe_on_its_knots(fit)
    return fit.with_lam(lam) if isinstance(lam, str) else replace(fit.with_lam(lam), choice=None)


def fit_points(points: Scatter, knots: Knots, degree: int) -> SplineFit:
    """Fit checked points at GCV's λ."""
    degree, knots = as_degree(degree, points), as_knots(knots, points)
    distinct, repeats = counted(knots)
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
