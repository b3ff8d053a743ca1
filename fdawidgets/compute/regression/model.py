"""What every regression of a number on a curve offers."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.curves import Curves, checked_curves, shown_places, table_points
from fdawidgets.compute.regression.linear import adjust
from fdawidgets.compute.regression.new_curves import hole_variances, smoothed_like
from fdawidgets.compute.regression.posterior import Posterior
from fdawidgets.compute.regression.sample import Sample
from fdawidgets.core.checks import Floats
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError, _

if TYPE_CHECKING:
    from pandas import DataFrame

_SUMMARY_POINTS = 11
_BLOCK = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Regression:
    """The model y = intercept + ∫β(t)X(t)dt + any covariates times their effects, in the data's own units.

    Attributes
    ----------
    slope : Curves
        β, as a set of one curve.
    df : float
        The trace of the hat matrix, the intercept and the covariates included. It does not count any search.
    has_band : bool
        False for a model whose functions came from a search: its β predicts, but estimates no smooth truth.
    """

    _sample: Sample
    slope: Curves
    df: float
    has_band: bool

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({len(self.y)} curves, {self._setting()}, "
            f"R²={self.r2:.4f}, adjusted R²={self.adjusted_r2:.4f})"
        )

    @property
    def curves(self) -> Curves:
        return self._sample.curves

    @property
    def y(self) -> Floats:
        return self._sample.y

    @property
    def intercept(self) -> float:
        return float(self._sample.completed(self.slope)[0][0])

    @property
    def covariate_effects(self) -> dict[str, float]:
        """Each covariate's coefficient. A text's levels are compared with its first."""
        weights = self._sample.completed(self.slope)[1][:, 0]
        return dict(zip(self._sample.coding.labels, weights.tolist(), strict=True))

    @property
    def fitted(self) -> Floats:
        return self._predict(self.curves, self._sample.covariates)

    @property
    def residuals(self) -> Floats:
        return self.y - self.fitted

    @property
    def r2(self) -> float:
        total = self._sample.total
        return 1 - float(self._sample.sse(self.slope)[0]) / total if total else 0.0

    @property
    def adjusted_r2(self) -> float:
        return float(adjust(self.r2, len(self.y), self.df))

    @property
    def statsmodels(self) -> Any:
        """The statsmodels result, or None for a model that is not least squares on a few functions."""
        return None

    def predict(
        self, curves: Curves | ArrayLike, *, grid: ArrayLike | None = None, covariates: Any = None
    ) -> Floats:
        """Return a prediction for each curve, which may be in any basis on the same domain.

        Raw measurements, with NaN for holes, are first smoothed as the model's own curves were. They stand
        on `grid`, by default the grid of those curves.
        """
        return self._predict(*self._new(curves, grid, covariates))

    def prediction_interval(
        self,
        curves: Curves | ArrayLike,
        level: float = 0.95,
        *,
        grid: ArrayLike | None = None,
        covariates: Any = None,
    ) -> tuple[Floats, Floats]:
        """Return the limits within which each new curve's y should fall. See `predict` for the rest."""
        new, scalars = self._new(curves, grid, covariates)
        specimens, posterior = self._sample.specimens, self._sample.posterior
        (intercept,), weights = specimens.completed(posterior.slope)
        expected = intercept + (new.inner(posterior.slope) + scalars @ weights)[:, 0]
        variance = hole_variances(self.curves, new, self._curve_part)
        variance += posterior.noise * (1 + 1 / len(specimens.y))
        middle = specimens.mean.inner(posterior.functions)
        for start in range(0, len(new), _BLOCK):
            rows = slice(start, start + _BLOCK)
            loadings = Curves(new.basis, new.coefficients[rows]).inner(posterior.functions) - middle
            variance[rows] += self._variance(loadings, scalars[rows] - specimens.covariate_mean)
        return _limits(self._predict(new, scalars), expected, variance, posterior, level)

    def beta(self, t: ArrayLike) -> Floats:
        """Return β at t."""
        return self.slope(t)[0]

    def band(self, t: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """Return the lower and upper pointwise limits of the true β(t). They allow for this fit's bias."""
        if not self.has_band:
            raise InputError("This model came from a search, and a band that ignores it would be too narrow.")
        posterior = self._sample.smooth_posterior
        t = self.slope.basis.places(t).reshape(np.shape(t))
        variance = posterior.variance(posterior.functions(t).T)
        return _limits(self.beta(t), posterior.slope(t)[0], variance, posterior, level)

    def product(self, curves: Curves, t: ArrayLike, *, centred: bool = False) -> Floats:
        """Return β(t)X(t) as (curves, len(t)). Its area plus the intercept is the prediction.

        With `centred`, X is taken from the mean curve, and the area adds to the mean of y instead.
        Covariates add their own part.
        """
        values = checked_curves(curves)(t)
        return self.beta(t) * (values - self._sample.mean(t) if centred else values)

    def summary(self) -> Any:
        """Return a statsmodels summary: the fit, the covariates' effects, and β at a few places."""
        from statsmodels.iolib.summary2 import Summary

        summary = Summary()
        summary.add_title(f"{type(self).__name__}: {self._setting()}")
        figures = {
            "df": self.df,
            "R²": self.r2,
            _("adjusted R²"): self.adjusted_r2,
            "intercept": self.intercept,
        }
        summary.add_dict({"n": str(len(self.y)), **figures}, float_format="%.4g")
        if self._sample.coding.labels:
            summary.add_df(self.covariate_frame().map(_as_text))
        places = np.linspace(*self.slope.domain, _SUMMARY_POINTS)
        summary.add_df(self.beta_frame(places).map(_as_text), index=False)
        summary.add_text(_("This model has no p-values. Judge it by cross-validation."))
        return summary

    def to_frame(self) -> DataFrame:
        """Return the observed, fitted and residual values, one row a curve."""
        frame = table({"observed": self.y, "fitted": self.fitted, "residual": self.residuals})
        return frame.set_axis(list(self.curves.names)) if self.curves.names else frame

    def beta_frame(self, t: ArrayLike | None = None) -> DataFrame:
        """Return β(t), with its 95% band where it has one."""
        points = table_points(self.slope.basis, t)
        limits = dict(zip(("lower", "upper"), self.band(points), strict=True)) if self.has_band else {}
        return table({"t": shown_places(self.slope.basis, points), "beta": self.beta(points), **limits})

    def covariate_frame(self) -> DataFrame:
        """Return each covariate's effect with its 95% interval, one row a covariate."""
        posterior, effects = self._sample.posterior, self.covariate_effects
        found = np.array(list(effects.values()))
        expected = self._sample.specimens.completed(posterior.slope)[1][:, 0]
        variance = self._variance(np.zeros(len(posterior.functions)), np.eye(len(found)))
        lower, upper = _limits(found, expected, variance, posterior, 0.95)
        return table({"effect": found, "lower": lower, "upper": upper}).set_axis(list(effects))

    def _new(
        self, curves: Curves | ArrayLike, grid: ArrayLike | None, covariates: Any
    ) -> tuple[Curves, Floats]:
        new = smoothed_like(self.curves, curves, grid)
        return new, self._sample.coding.numbers(covariates, len(new))

    def _predict(self, curves: Curves, covariates: Floats) -> Floats:
        intercepts, weights = self._sample.completed(self.slope)
        return intercepts + self._curve_part(curves) + covariates @ weights[:, 0]

    def _curve_part(self, curves: Curves) -> Floats:
        return curves.inner(self.slope)[:, 0]

    def _variance(self, loadings: Floats, covariates: Floats) -> Floats:
        """Return the variance of the change in y's mean as the curve and the covariates change by so much."""
        specimens, posterior = self._sample.specimens, self._sample.posterior
        leverage = np.sum((covariates @ specimens.covariate_root) ** 2, axis=1)
        own = loadings - covariates @ specimens.covariate_slopes(posterior.functions)
        return posterior.noise * leverage + posterior.variance(own)

    def _setting(self) -> str:
        return f"df={self.df:.1f}"


def _as_text(cell: object) -> str:
    return f"{cell:.4g}" if isinstance(cell, float) else str(cell)


def _limits(
    estimate: Floats, expected: Floats, variance: Floats, posterior: Posterior, level: float
) -> tuple[Floats, Floats]:
    """Return limits around any estimate: its distance from the posterior mean counts as error."""
    from scipy.special import stdtrit

    if not 0 < level < 1:
        raise InputError("level is {level}; it must lie between 0 and 1.", level=level)
    quantile, bias = stdtrit(posterior.error_df, (1 + level) / 2), np.abs(estimate - expected)
    # The first suits a small bias; the second reaches just past the posterior's own interval.
    half = np.minimum(max(quantile, 1) * np.sqrt(variance + bias**2), bias + quantile * np.sqrt(variance))
    return estimate - half, estimate + half
