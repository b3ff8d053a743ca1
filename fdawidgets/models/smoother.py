"""The state of the CurveSmoother."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import traitlets

from fdawidgets import compute
from fdawidgets.compute.functional.summaries import generate_rms_residual
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.core.checks import Floats
from fdawidgets.core.frames import table
from fdawidgets.models.picking import PickingModel
from fdawidgets.models.stages import Job, stage

if TYPE_CHECKING:
    import pandas as pd

# Between these ages, growth must speed up by this many cm a year to be called a spurt.
_SPURT = {"start": 7.0, "end": 17.0, "least_gain": 0.5}
# Few enough functions to tell apart, and a boy whose spurt comes at the usual age.
_GROWTH_OPENING = {"size": 12, "curve": 2}
_QUICK_SECONDS = 0.01


@dataclass(frozen=True, eq=False)
class SmootherResult:
    """All the curves at one λ, and the one that is picked out."""

    curves: compute.SmoothedCurves
    name: str
    curve: compute.Curves
    best: compute.Curves  # the same curve at GCV's λ
    points: Floats  # where it was measured
    values: Floats
    rms_residual: float | None  # None while it is computed
    spurt: tuple[float, float] | None  # age and velocity, in the growth data

    @property
    def lam(self) -> float:
        return self.curves.lam

    @property
    def df(self) -> float:
        return self.curves.df

    @property
    def gcv(self) -> float:
        return self.curves.gcv

    @property
    def gcv_curve(self) -> GcvCurve:
        return self.curves.gcv_curve

    def __repr__(self) -> str:
        return f"SmootherResult({self.name!r}, λ={self.lam:.3g}, df={self.df:.1f}, GCV={self.gcv:.4g})"


class SmootherModel(PickingModel[SmootherResult]):
    """Measurements, smoothed in a basis with one λ for all the curves."""

    WIDGET = "CurveSmoother"

    dataset = traitlets.Unicode("growth")
    lam = traitlets.Float(None, allow_none=True, min=0, help="None for GCV's choice, 0 for no penalty.")
    pieces = traitlets.Bool(True, help="Show the basis functions, weighted by their coefficients.")

    @property
    def has_derivatives(self) -> bool:
        return self.basis != "indicator"

    def _usual_settings(self) -> dict[str, Any]:
        return (
            super()._usual_settings() | {"lam": None} | (_GROWTH_OPENING if self.dataset == "growth" else {})
        )

    def _adapt(self, changed: set[str]) -> None:
        super()._adapt(changed)
        # A λ that suits one basis can be far out of another's range.
        if "basis" in changed and self.lam:
            self._follow(lam=None)

    @stage("data", "curve_basis")
    def _best(self) -> compute.SmoothedCurves:
        return compute.smooth(self.data.values, self.data.grid, self.curve_basis)

    @stage("_best", "lam")
    def _curves(self) -> compute.SmoothedCurves:
        return self._best if self.lam is None else self._best.with_lam(self.lam)

    @stage("_curves", "curve")
    def _rms_residual(self) -> Job[float]:
        return Job(partial(generate_rms_residual, self._curves, self.curve))

    def _compute(self) -> SmootherResult:
        curve = self._curves[self.curve]
        return SmootherResult(
            self._curves,
            self.curve_name,
            curve,
            self._best[self.curve],
            *self._curves.measured(self.curve),
            self._outcome(self._rms_residual, try_for=_QUICK_SECONDS),
            compute.steepest_rise(curve, **_SPURT) if self.dataset == "growth" else None,
        )

    def _code_lines(self) -> list[str]:
        lines = [
            *self._smoothing_lines(self.lam),
            "lam, df, gcv = curves.lam, curves.df, curves.gcv",
            f"curve, residuals = curves[{self.curve}], curves.residuals({self.curve})",
            "fitted = curve(data.grid)[0]",
        ]
        if self.has_derivatives:
            lines.append("first, second = curve(data.grid, 1)[0], curve(data.grid, 2)[0]")
        return lines

    def _tables(self) -> dict[str, pd.DataFrame]:
        result: SmootherResult = self.result
        t, curve, scan = result.points, result.curve, result.gcv_curve
        fitted = curve(t)[0]
        fit = {"t": t, "measured": result.values, "fitted": fitted, "residual": result.values - fitted}
        if self.has_derivatives:
            fit |= {"first_derivative": curve(t, 1)[0], "second_derivative": curve(t, 2)[0]}
        coefficients = dict(zip(curve.basis.labels, result.curves.coefficients.T, strict=True))
        return {
            "fit": table(fit),
            "coefficients": table({"name": self.data.names, **coefficients}),
            "gcv": table({"lam": 10**scan.log_lams, "df": scan.df, "gcv": scan.gcv}),
        }
