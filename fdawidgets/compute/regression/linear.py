"""What every regression of a number on a curve offers, and least squares on given functions."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.components import PrincipalAxes, principal_axes
from fdawidgets.compute.functional.curves import Curves, as_response, checked_curves, table_points
from fdawidgets.core.checks import Floats, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError, _

if TYPE_CHECKING:
    from pandas import DataFrame

_ROUNDING = 1e-14


@dataclass(frozen=True, eq=False, repr=False)
class Regression:
    """The model y = intercept + ∫β(t)X(t)dt, in the data's own units.

    Attributes
    ----------
    curves : Curves
    y : (curves,)
    slope : Curves
        β, as a set of one curve.
    df : float
        The trace of the hat matrix, the intercept included. It does not count any search.
    """

    curves: Curves
    y: Floats
    slope: Curves
    df: float
    # Functions whose squares, summed and times the noise variance, give the variance of β(t).
    _error_modes: Curves | None

    def __repr__(self) -> str:
        return (
            f"{type(self).__name__}({len(self.y)} curves, {self._setting()}, "
            f"R²={self.r2:.4f}, adjusted R²={self.adjusted_r2:.4f})"
        )

    @property
    def intercept(self) -> float:
        return float(self.y.mean() - self.curves.mean().inner(self.slope)[0, 0])

    @property
    def fitted(self) -> Floats:
        return self.predict(self.curves)

    @property
    def residuals(self) -> Floats:
        return self.y - self.fitted

    @property
    def r2(self) -> float:
        return float(r_squared(self.y, self.fitted))

    @property
    def adjusted_r2(self) -> float:
        return float(adjust(self.r2, len(self.y), self.df))

    @property
    def has_band(self) -> bool:
        """False for the models of a projection search, whose bands would ignore that search."""
        return self._error_modes is not None

    def predict(self, curves: Curves) -> Floats:
        """Return a prediction for each curve, which may be in any basis on the same domain."""
        return self.intercept + checked_curves(curves).inner(self.slope)[:, 0]

    def beta(self, t: ArrayLike) -> Floats:
        """Return β at t."""
        return self.slope(t)[0]

    def band(self, t: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """Return the lower and upper pointwise limits of β(t), given λ or the functions of the model."""
        from scipy.special import stdtrit

        if self._error_modes is None:
            raise InputError("This model came from a search, and a band that ignores it would be too narrow.")
        if not 0 < level < 1:
            raise InputError("level is {level}; it must lie between 0 and 1.", level=level)
        spare = len(self.y) - self.df
        noise = np.linalg.norm(self.residuals) / math.sqrt(spare)
        half = stdtrit(spare, (1 + level) / 2) * noise * np.linalg.norm(self._error_modes(t), axis=0)
        return self.beta(t) - half, self.beta(t) + half

    def product(self, curves: Curves, t: ArrayLike, *, centred: bool = False) -> Floats:
        """Return β(t)X(t) as (curves, len(t)). Its area plus the intercept is the prediction.

        With `centred`, X is taken from the mean curve, and the area adds to the mean of y instead.
        """
        values = checked_curves(curves)(t)
        return self.beta(t) * (values - self.curves.mean()(t) if centred else values)

    def summary(self) -> Any:
        """Return the statsmodels table, for a model that is least squares on a few functions."""
        raise InputError(
            "Only least squares on a few functions has a table of p-values: "
            "use a search's final model, or fit_components."
        )

    def to_frame(self) -> DataFrame:
        """Return the observed, fitted and residual values, one row a curve."""
        return table({"observed": self.y, "fitted": self.fitted, "residual": self.residuals})

    def beta_frame(self, t: ArrayLike | None = None) -> DataFrame:
        """Return β(t), with its 95% band where it has one."""
        points = table_points(self.slope.basis, t)
        limits = dict(zip(("lower", "upper"), self.band(points), strict=True)) if self.has_band else {}
        return table({"t": points, "beta": self.beta(points), **limits})

    def _setting(self) -> str:
        return f"df={self.df:.1f}"


@dataclass(frozen=True, eq=False, repr=False)
class FunctionRegression(Regression):
    """Least squares on the curves' projections onto `functions`; β is their sum, weighted by `weights`."""

    functions: Curves
    weights: Floats
    labels: tuple[str, ...]
    searched: bool  # y had a part in choosing the functions

    def summary(self) -> Any:
        """Return the statsmodels table, with a warning where y had a part in choosing the functions."""
        from statsmodels.regression.linear_model import OLS

        design = np.column_stack([np.ones(len(self.y)), self.curves.inner(self.functions)])
        summary = OLS(self.y, design).fit().summary(yname="y", xname=["intercept", *self.labels], slim=True)
        if self.searched:
            warning = _(
                "These functions were chosen by a search on the same data, so the p-values are too small "
                "and the intervals too narrow. Judge the model by cross-validation."
            )
            summary.add_extra_txt([summary.extra_txt or "", warning])
        return summary

    def _setting(self) -> str:
        return f"functions={len(self.functions)}"


def fit_functions(
    curves: Curves,
    y: ArrayLike,
    functions: Curves,
    *,
    labels: Sequence[str] | None = None,
    searched: bool = False,
) -> FunctionRegression:
    """Regress y on the curves' inner products with `functions` (the talk's eq. 9).

    Degrees of freedom follow the rank, so dependent functions cost nothing. With no function the model is
    the mean. Say `searched=True` when y had a part in choosing them: the model then has no band.
    """
    response = as_response(y, curves)
    return least_squares(
        principal_axes(curves), curves, response, checked_curves(functions), labels, searched
    )


def least_squares(
    axes: PrincipalAxes,
    curves: Curves,
    y: Floats,
    functions: Curves,
    labels: Sequence[str] | None,
    searched: bool,
) -> FunctionRegression:
    """Do `fit_functions` with the curves' axes at hand."""
    basis, coefficients = functions.basis, functions.coefficients
    sizes = np.sqrt(np.einsum("fk,fk->f", coefficients @ basis.gram, coefficients))
    sizes[sizes == 0] = 1
    span, s, vt = axes.seen_by(Curves(basis, coefficients / sizes[:, None]))
    rank = len(s)
    if rank > len(y) - 2:
        raise InputError(
            "So many functions would fit any y on {count} curves exactly. Use at most {most}.",
            count=len(y),
            most=len(y) - 2,
        )
    root = vt / s[:, None] / sizes
    weights = centre(y) @ span @ root
    return FunctionRegression(
        curves,
        y,
        Curves(basis, weights @ coefficients),
        rank + 1,
        None if searched else Curves(basis, root @ coefficients),
        functions,
        frozen(weights),
        tuple(f"f{k + 1}" for k in range(len(functions))) if labels is None else tuple(labels),
        searched,
    )


def centre(y: Floats) -> Floats:
    """Subtract the mean, leaving exact zeros where y is constant but for rounding."""
    return y - y.mean() if np.ptp(y) > _ROUNDING * np.abs(y).max() else np.zeros_like(y)


def r_squared(y: Floats, predictions: Floats) -> Floats:
    """Return 1 - SSE/SST along the last axis of `predictions`; 0 where y is constant."""
    total = np.sum(centre(y) ** 2)
    errors = np.sum((y - predictions) ** 2, axis=-1)
    return 1 - errors / total if total else np.zeros_like(errors)


def adjust(r2: ArrayLike, n: int, df: ArrayLike) -> Floats:
    """Return the adjusted R² of a model with `df` degrees of freedom, the intercept included."""
    return 1 - (1 - np.asarray(r2)) * (n - 1) / (n - np.asarray(df))
