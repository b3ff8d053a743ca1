"""The curve as the response: an effect curve for each covariate, with a band for the whole curve."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.curves import Curves, checked_curves, shown_places, table_points
from fdawidgets.compute.regression.covariates import Coding
from fdawidgets.compute.regression.groups import stretches, tested_places
from fdawidgets.compute.regression.influence import Influence, least_squares
from fdawidgets.core.checks import Floats, as_count, check_choice, frozen
from fdawidgets.core.frames import table
from fdawidgets.core.messages import InputError

if TYPE_CHECKING:
    from pandas import DataFrame

INTERCEPT = "intercept"
_ROUNDING = 1e-9


@dataclass(frozen=True, eq=False, repr=False)
class CurveEffects:
    """The model X(t) = intercept(t) + Σ covariate × effect(t) + noise(t).

    `effects` has the intercept and then one named curve for each number, and for each level of a text but
    the first, with which the others are compared. An `effect` is one of those names, or its position.
    """

    curves: Curves
    effects: Curves
    _design: Floats
    _coding: Coding
    _influence: Influence

    def __repr__(self) -> str:
        return f"CurveEffects({', '.join(self.names[1:])}; {len(self.curves)} curves, R²={self.r2:.3f})"

    @property
    def names(self) -> tuple[str, ...]:
        return (INTERCEPT, *self._coding.labels)

    @property
    def fitted(self) -> Curves:
        return Curves(self.curves.basis, self._design @ self.effects.coefficients, names=self.curves.names)

    @property
    def residuals(self) -> Curves:
        return self.curves - self.fitted

    @property
    def r2(self) -> float:
        """The share of the curves' variance, over the whole domain, that the covariates account for."""
        left, whole = (
            np.vdot(part.coefficients @ part.basis.gram, part.coefficients)
            for part in (self._influence.residuals, self.curves - self.curves.mean())
        )
        varies = whole > self._influence.rounding**2 * len(self.curves) * self.curves.basis.length
        return float(1 - left / whole) if varies else 0.0

    def predict(self, covariates: Any) -> Curves:
        """Return the mean curve for each row of new covariates."""
        covariates = _plain(covariates)
        if isinstance(covariates, dict):
            count = max(map(np.size, covariates.values()), default=1)
        else:
            is_row = np.ndim(covariates) == 1 and len(self._coding.names) > 1
            covariates = np.atleast_1d(covariates) if np.ndim(covariates) == 0 else covariates
            count = 1 if is_row else len(covariates)
        design = np.column_stack([np.ones(count), self._coding.numbers(covariates, count)])
        return Curves(self.curves.basis, design @ self.effects.coefficients)

    def band(self, effect: str | int, t: ArrayLike, level: float = 0.95) -> tuple[Floats, Floats]:
        """Return the low and high ends of a band that holds the whole true effect curve with this chance."""
        if not isinstance(level, Real) or not 0.5 <= float(level) < 1:
            raise InputError("level is {level!r}; it must be at least 0.5 and below 1.", level=level)
        row, functions = self._row(effect), self.curves.basis(t)
        below, above = self._influence.margins(row, functions, float(level))
        middle = functions @ self.effects.coefficients[row]
        return middle - below, middle + above

    def where(self, effect: str | int, level: float = 0.95) -> list[tuple[float, float]]:
        """Return the stretches of t in which an effect's band leaves out zero."""
        t = tested_places(self.curves.basis)
        low, high = self.band(effect, t, level)
        return sorted(stretches(t, low > 0) + stretches(t, high < 0))

    def to_frame(self, t: ArrayLike | None = None) -> DataFrame:
        """Return a row for each effect and t (by default 201 points across the domain), with the 95% band."""
        t = table_points(self.curves.basis, t)
        low, high = np.hstack([self.band(row, t) for row in range(len(self.names))])
        places = np.tile(shown_places(self.curves.basis, t), len(self.names))
        about = {"effect": np.repeat(self.names, len(t)), "t": places}
        return table(about | {"estimate": self.effects(t).ravel(), "lower": low, "upper": high})

    def _row(self, effect: str | int) -> int:
        if not isinstance(effect, str):
            return as_count(effect, "effect", 0, len(self.names) - 1)
        check_choice(effect, "effect", self.names)
        return self.names.index(effect)


def fit_effects(curves: Curves, covariates: Any) -> CurveEffects:
    """Regress the curves on covariates at every t.

    The bands allow for unequal spread, few curves and holes. The curves must be independent of each other.

    Parameters
    ----------
    curves : Curves
    covariates : array, mapping or DataFrame
        A row for each curve, with numbers or text.
    """
    count, covariates = len(checked_curves(curves)), _plain(covariates)
    coding = Coding.of(covariates, count)
    if INTERCEPT in coding.names:
        raise InputError("The model adds its own intercept. Leave that covariate out, or rename it.")
    design = frozen(np.column_stack([np.ones(count), coding.numbers(covariates, count)]))
    names = (INTERCEPT, *coding.labels)
    coefficients, influence = least_squares(curves, design, _inverse(design, names))
    return CurveEffects(curves, Curves(curves.basis, coefficients, names=names), design, coding, influence)


def _plain(covariates: Any) -> Any:
    """Return a mapping as a dict, with NaN for the empty text that `CurveData` has for a missing one."""
    if not isinstance(covariates, Mapping):
        return covariates
    return {
        name: np.where(column == "", None, column)  # type: ignore[call-overload]
        if isinstance(column, np.ndarray) and column.dtype.kind in "OU"
        else column
        for name, column in covariates.items()
    }


def _inverse(design: Floats, names: tuple[str, ...]) -> Floats:
    """Return the (effects, curves) weights of least squares, or say why there are none."""
    count, size = design.shape
    if size < 2:
        raise InputError("There are no covariates that vary. Give at least one.")
    if count < size + 2:
        raise InputError(
            "{effects} effects and their bands need at least {least} curves, and there are {count}.",
            effects=size,
            least=size + 2,
            count=count,
        )
    q, r = np.linalg.qr(design)
    if (repeats := np.abs(r.diagonal()) <= 1e-11 * np.linalg.norm(design, axis=0)).any():
        raise InputError(
            "The covariate {name} is constant, or follows from those before it. Leave it out.",
            name=names[repeats.argmax()],
        )
    if (alone := np.vecdot(q, q) > 1 - _ROUNDING).any():
        raise InputError(
            "Curve {row} alone decides an effect, so no band can be given. "
            "Merge its group with another, or leave that curve out.",
            row=int(alone.argmax()) + 1,
        )
    return np.linalg.solve(r, q.T).astype(float)
