"""The two classical functional regressions: on principal components, and with a roughness penalty."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, as_basis
from fdawidgets.compute.functional.components import Components, component_labels, principal_axes
from fdawidgets.compute.functional.curves import Curves, as_response
from fdawidgets.compute.regression.linear import FunctionRegression, Regression, centre
from fdawidgets.compute.solver import GcvCurve, RidgeSolver, gcv
from fdawidgets.core.checks import Floats, as_count, as_lam, frozen
from fdawidgets.core.messages import InputError

# With fewer residual degrees of freedom than this, a fit all but interpolates.
_SPARE_DF = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class ComponentRegression(FunctionRegression):
    """A regression on the leading principal components, which are its `functions`."""

    @property
    def n_components(self) -> int:
        return len(self.functions)

    def _setting(self) -> str:
        return f"components={self.n_components}"


@dataclass(frozen=True, eq=False, repr=False)
class PenalizedRegression(Regression):
    """A regression with a roughness penalty on β. `gcv_curve` is infinite where df passes n/2."""

    lam: float
    gcv: float
    _problem: PenalizedProblem

    @property
    def gcv_curve(self) -> GcvCurve:
        return self._problem.gcv_curve

    def with_lam(self, lam: float | None) -> PenalizedRegression:
        """Fit again at another λ (None: by GCV), reusing the decomposition."""
        return self._problem.fit(lam)

    def _setting(self) -> str:
        return f"λ={self.lam:.3g}, df={self.df:.1f}"


def fit_components(curves: Curves, y: ArrayLike, n_components: int | None = None) -> ComponentRegression:
    """Regress y, (curves,), on the scores of the first principal components (the talk's eq. 7 and 8).

    By default their number minimises GCV, among models with at most n/2 degrees of freedom.
    """
    return ComponentProblem(curves, y).fit(n_components)


def fit_penalized(
    curves: Curves, y: ArrayLike, basis: Basis | None = None, lam: float | None = None
) -> PenalizedRegression:
    """Regress y on the curves with a roughness penalty on β (the talk's eq. 5 and 6).

    Parameters
    ----------
    curves : Curves
    y : (curves,)
    basis : Basis, optional
        β's basis; by default the curves' own.
    lam : float, optional
        It refers to the domain mapped to [0, 1] and to curves scaled to unit total variance. By default it
        minimises GCV, among fits with at most n/2 degrees of freedom.
    """
    return PenalizedProblem(curves, y, basis).fit(lam)


def response_shares(components: Components, y: ArrayLike) -> Floats:
    """Return the share of y's variance that each component's score explains, (k,).

    The scores are uncorrelated, so the first j shares add up to the R² of `fit_components` with j.
    """
    centred = centre(as_response(y, components.rebuild(0)))
    scores = components.scores
    effects = centred @ scores / np.linalg.norm(scores, axis=0)
    return frozen((effects / (np.linalg.norm(centred) or 1)) ** 2)


class ComponentProblem:
    """The regressions on 1, 2, ... `most` components, from one decomposition."""

    def __init__(self, curves: Curves, y: ArrayLike) -> None:
        self.curves, self.y = curves, as_response(y, curves)
        self._axes = principal_axes(curves)
        self.most = min(len(self._axes.spreads), len(curves) - 2)
        self._effects = centre(self.y) @ self._axes.unit_scores
        self._weights = self._effects / self._axes.spreads

    def slopes(self, counts: ArrayLike) -> Curves:
        """Return β for each number of components, cut down to `most`."""
        partial_sums = np.cumsum(self._weights[:, None] * self._axes.functions.coefficients, axis=0)
        return Curves(self.curves.basis, partial_sums[np.minimum(counts, self.most) - 1])

    def best_count(self) -> int:
        n = len(self.y)
        counts = np.arange(1, min(self.most, max(1, n // 2 - 1)) + 1)
        total = np.sum(centre(self.y) ** 2)
        # The floor lets an exact fit tie with larger ones, and the smallest then wins.
        sse = np.maximum(total - np.cumsum(self._effects**2)[counts - 1], 1e-13 * total)
        return int(counts[np.argmin(gcv(sse, counts + 1, n))])

    def fit(self, n_components: int | None) -> ComponentRegression:
        chosen = n_components is None
        count = self.best_count() if chosen else as_count(n_components, "n_components", 1, self.most)
        functions = self._axes.functions[:count]
        return ComponentRegression(
            self.curves,
            self.y,
            self.slopes([count]),
            count + 1,
            Curves(functions.basis, functions.coefficients / self._axes.spreads[:count, None]),
            functions,
            frozen(self._weights[:count]),
            component_labels(count),
            searched=chosen,
        )


class PenalizedProblem:
    """The penalized regressions at every λ, from one decomposition."""

    def __init__(self, curves: Curves, y: ArrayLike, basis: Basis | None) -> None:
        self.curves, self.y = curves, as_response(y, curves)
        self.basis = curves.basis if basis is None else as_basis(basis)
        axes, n = principal_axes(curves), len(curves)
        # The domain's length times the curves' standard deviation on [0, 1]: it frees λ of units.
        unit = math.sqrt(self.basis.length * np.sum(axes.spreads**2) / (n - 1))
        span, s, vt = axes.spanned_in(self.basis)
        loadings = s[:, None] * vt @ self.basis.orthonormalizer @ self.basis.gram
        free, penalized = self.basis.ridge_form
        # Curves that all have the same integral say nothing of β's level: keep the free directions that
        # they do see, scaled so that the solver cannot mistake rounding for one more.
        seen, sizes, turn = np.linalg.svd(loadings @ free, full_matrices=False)
        real = sizes > axes.floor * math.sqrt(self.basis.length)
        free, seen = free @ turn[real].T / sizes[real], seen[:, real]
        # The rows are the intercept, the dimensions that the basis sees, and the rest of y.
        response = centre(self.y)
        effects = response @ span
        columns = np.zeros((len(s) + 2, 1 + seen.shape[1] + penalized.shape[1]))
        columns[0, 0], columns[1:-1, 1:] = 1, np.hstack([seen, loadings @ penalized / unit])
        self.solver = RidgeSolver(
            columns[:, : 1 + seen.shape[1]],
            columns[:, 1 + seen.shape[1] :],
            np.array([0, *effects, np.linalg.norm(response - span @ effects)]),
            n=n,
        )
        if self.solver.free_rank >= n:
            raise InputError(
                "The part of β that has no penalty would fit any y on {count} curves exactly. "
                "Use more curves, or a Fourier or indicator basis for β.",
                count=n,
            )
        self._to_slope = np.column_stack([np.zeros(self.basis.size), free, penalized / unit])

    @cached_property
    def gcv_curve(self) -> GcvCurve:
        n = len(self.y)
        curve = self.solver.gcv_curve(max_df=max(n / 2, self.solver.free_rank + _SPARE_DF / 2))
        usable = slice(int(np.argmax(curve.df <= n - _SPARE_DF)), None)
        return replace(curve, log_lams=curve.log_lams[usable], gcv=curve.gcv[usable], df=curve.df[usable])

    def slopes(self, lams: ArrayLike) -> Curves:
        """Return β for each λ."""
        solutions = np.array([self.solver.coefficients(lam) for lam in np.ravel(lams)])
        return Curves(self.basis, solutions @ self._to_slope.T)

    def fit(self, lam: float | None) -> PenalizedRegression:
        lam = self.gcv_curve.best_lam if lam is None else as_lam(lam)
        n = len(self.y)
        df, sse = self.solver.df_and_sse(lam)
        if df > n - _SPARE_DF:
            raise InputError(
                "At λ = {lam:.3g}, β would fit any y on {count} curves exactly. "
                "Raise λ, or lower the size of β's basis.",
                lam=lam,
                count=n,
            )
        modes = Curves(self.basis, (self._to_slope @ self.solver.covariance_root(lam)).T)
        return PenalizedRegression(
            self.curves, self.y, self.slopes(lam), float(df), modes, lam, float(gcv(sse, df, n)), self
        )
