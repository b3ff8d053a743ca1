"""Regression with a penalty on β."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.bases import Basis, as_basis
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.regression.model import Regression
from fdawidgets.compute.regression.posterior import Posterior
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.compute.solver import GcvCurve, RidgeSolver, gcv, scan_gcv
from fdawidgets.core.checks import Floats, as_lam, check_choice
from fdawidgets.core.messages import InputError

# With fewer residual degrees of freedom than this, a fit all but interpolates.
_SPARE_DF = 0.5


@dataclass(frozen=True, eq=False, repr=False)
class PenalizedRegression(Regression):
    """A regression with a penalty on β. `gcv_curve` is infinite where df passes n/2.

    `chosen_by` is "given", "gcv", "reml", or "average" for the default, which averages over penalties and λ.
    """

    chosen_by: str
    _lam: float | None
    _problem: PenalizedProblem

    @property
    def lam(self) -> float:
        """λ. For the average, it is the λ at which the roughness penalty comes nearest to the same df."""
        return self._problem.lam_with(self.df) if self._lam is None else self._lam

    @property
    def gcv(self) -> float:
        return float(gcv(self._sample.sse(self.slope)[0], self.df, len(self.y)))

    @property
    def gcv_curve(self) -> GcvCurve:
        return self._problem.gcv_curve

    def with_lam(self, lam: float | str | None) -> PenalizedRegression:
        """Fit again with another `lam`, as in `fit_penalized`, reusing the decomposition."""
        return self._problem.fit(lam)

    def standard_errors(self, t: ArrayLike) -> Floats:
        """Return mgcv's standard errors of β(t) at `lam`. Unlike `band`, they take that λ to be right."""
        return self._problem.standard_errors(self.lam, t)

    def _setting(self) -> str:
        return f"{'averaged, λ≈' if self._lam is None else 'λ='}{self.lam:.3g}, df={self.df:.1f}"


def fit_penalized(
    curves: Curves,
    y: ArrayLike,
    basis: Basis | None = None,
    lam: float | str | None = None,
    *,
    covariates: Any = None,
) -> PenalizedRegression:
    """Regress y on the curves with a penalty on β (the talk's eq. 5 and 6).

    Parameters
    ----------
    curves : Curves
    y : (curves,)
    basis : Basis, optional
        β's basis; by default the curves' own.
    lam : float, "gcv" or "reml", optional
        The weight of the roughness penalty, for the domain mapped to [0, 1] and curves scaled to unit total
        variance. GCV chooses among fits with at most n/2 degrees of freedom. By default no one λ is chosen:
        the fit is the average over λ, and over penalties from ridge to roughness, by marginal likelihood.
    covariates : array or DataFrame, optional
        One row a curve. They have no penalty.
    """
    return PenalizedProblem(curves, y, basis, covariates=covariates).fit(lam)


class PenalizedProblem:
    """The penalized regressions at every λ, from one decomposition."""

    def __init__(self, curves: Curves, y: ArrayLike, basis: Basis | None, *, covariates: Any = None) -> None:
        self.sample = Sample.of(curves, y, covariates)
        self.basis = curves.basis if basis is None else as_basis(basis)

    @property
    def solver(self) -> RidgeSolver:
        return self._ridge[0]

    @cached_property
    def _ridge(self) -> tuple[RidgeSolver, Floats]:
        """The solver, and the matrix that takes its coefficients to β's."""
        sample, basis, n = self.sample, self.basis, len(self.sample.y)
        reduced = sample.seen_in(basis)
        loadings = reduced.loadings @ basis.orthonormalizer @ basis.gram
        free, penalized = basis.ridge_form
        # Curves that all have the same integral say nothing of β's level: keep the free directions that
        # they do see, scaled so that the solver cannot mistake rounding for one more.
        seen, sizes, turn = np.linalg.svd(loadings @ free, full_matrices=False)
        real = sizes > sample.floor * math.sqrt(basis.length)
        free, seen = free @ turn[real].T / sizes[real], seen[:, real]
        # The rows are the intercept and covariates, the dimensions that the basis sees, and the rest of y.
        base = sample.base_df
        columns = np.zeros((base + len(seen) + 1, base + seen.shape[1] + penalized.shape[1]))
        columns[:base, :base], columns[base:-1, base:] = (
            np.eye(base),
            np.hstack([seen, loadings @ penalized / sample.unit]),
        )
        response = np.concatenate([np.zeros(base), reduced.effects, [math.sqrt(reduced.outside)]])
        solver = RidgeSolver(
            columns[:, : base + seen.shape[1]], columns[:, base + seen.shape[1] :], response, n=n
        )
        if solver.free_rank >= n:
            raise InputError(
                "The part of β that has no penalty would fit any y on {count} curves exactly. "
                "Use more curves, or a Fourier or indicator basis for β.",
                count=n,
            )
        return solver, np.column_stack([np.zeros((basis.size, base)), free, penalized / sample.unit])

    @cached_property
    def gcv_curve(self) -> GcvCurve:
        n = len(self.sample.y)
        curve = self.solver.gcv_curve(max_df=max(n / 2, self.solver.free_rank + _SPARE_DF / 2))
        usable = slice(int(np.argmax(curve.df <= n - _SPARE_DF)), None)
        return replace(curve, log_lams=curve.log_lams[usable], gcv=curve.gcv[usable], df=curve.df[usable])

    def lam_with(self, df: float) -> float:
        """Return the λ of the GCV curve's range that comes nearest to so many degrees of freedom."""
        curve = self.gcv_curve
        return float(10 ** np.interp(-df, -curve.df, curve.log_lams))

    def slopes(self, lams: ArrayLike) -> Curves:
        """Return β for each λ."""
        solver, to_slope = self._ridge
        return Curves(self.basis, np.array([solver.coefficients(lam) for lam in np.ravel(lams)]) @ to_slope.T)

    def standard_errors(self, lam: float, t: ArrayLike) -> Floats:
        solver, to_slope = self._ridge
        df, sse = solver.df_and_sse(lam)
        modes = Curves(self.basis, (to_slope @ solver.covariance_root(lam)).T)
        return np.sqrt(np.sum(modes(t) ** 2, axis=0) * sse / (solver.n - df))

    def fit(self, lam: float | str | None) -> PenalizedRegression:
        sample, chosen_by = self.sample, "given"
        if lam is None:
            posterior = Posterior(sample.priors(self.basis))
            return PenalizedRegression(
                sample, posterior.slope, sample.base_df + posterior.df, True, "average", None, self
            )
        if isinstance(lam, str):
            check_choice(lam, "lam", ("gcv", "reml"))
            chosen_by, lam = lam, self.gcv_curve.best_lam if lam == "gcv" else self._lam_by_reml()
        lam = as_lam(lam)
        df = float(self.solver.df_and_sse(lam)[0])
        if df > len(sample.y) - _SPARE_DF:
            raise InputError(
                "At λ = {lam:.3g}, β would fit any y on {count} curves exactly. "
                "Raise λ, or lower the size of β's basis.",
                lam=lam,
                count=len(sample.y),
            )
        return PenalizedRegression(sample, self.slopes(lam), df, True, chosen_by, lam, self)

    def _lam_by_reml(self) -> float:
        solver, log_lams = self.solver, self.gcv_curve.log_lams

        def score(lams: Floats) -> tuple[Floats, Floats]:
            """Return df, and a falling function of the restricted likelihood at its best noise variance."""
            df, sse = solver.df_and_sse(lams)
            volume = np.log1p(solver.spectrum / lams[:, None]).sum(axis=1)
            return df, (sse + lams * solver.roughness(lams)) * np.exp(volume / (solver.n - solver.free_rank))

        return scan_gcv(score, log_lams[0], log_lams[-1]).best_lam
