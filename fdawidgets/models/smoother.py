"""The state of the CurveSmoother."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial
from typing import Any

import traitlets

from fdawidgets import compute, datasets
from fdawidgets.compute.functional.summaries import generate_rms_residual
from fdawidgets.compute.solver import GcvCurve
from fdawidgets.core.checks import Floats
from fdawidgets.models.base import Model
from fdawidgets.models.change import Change
from fdawidgets.models.parts.pick import Pick
from fdawidgets.models.parts.smoothing import (
    CURVE_EXAMPLES,
    CurveBasis,
    usual_basis,
)
from fdawidgets.models.parts.source import SUITS_DATA, Source
from fdawidgets.models.stages import Job, stage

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


def _usual(model: Any) -> dict[str, Any]:
    return usual_basis(model) | (_GROWTH_OPENING if model.dataset == "growth" else {})


class SmootherModel(Model[SmootherResult]):
    """Measurements, smoothed in a basis with one λ for all the curves."""

    source = Source(datasets.CurveData, CURVE_EXAMPLES, "growth", usual=_usual)
    functions = CurveBasis()
    pick = Pick()

    lam = traitlets.Float(None, allow_none=True, min=0, help="None chooses it; 0 is none.").tag(**SUITS_DATA)
    pieces = traitlets.Bool(True, help="Show the basis functions, weighted by their coefficients.")

    @property
    def has_derivatives(self) -> bool:
        return self.functions.basis != "indicator"

    def settle(self, change: Change) -> None:
        # A λ that suits one basis can be far out of another's range.
        if change.touches("basis") and self.lam:
            change.reset("lam")

    @stage
    @staticmethod
    def best(data: datasets.CurveData, curve_basis: compute.Basis) -> compute.SmoothedCurves:
        return compute.smooth(data.values, data.grid, curve_basis, names=data.names)

    @stage
    @staticmethod
    def curves(best: compute.SmoothedCurves, lam: float | None) -> compute.SmoothedCurves:
        return best if lam is None else best.with_lam(lam)

    @stage
    @staticmethod
    def rms_residual(curves: compute.SmoothedCurves, curve: int) -> Job[float]:
        return Job(partial(generate_rms_residual, curves, curve), patience=_QUICK_SECONDS)

    def compute(self) -> SmootherResult:
        row = self.pick.curve
        curve = self.curves[row]
        return SmootherResult(
            self.curves,
            self.pick.curve_name,
            curve,
            self.best[row],
            *self.curves.measured(row),
            self.rms_residual.value,
            compute.steepest_rise(curve, **_SPURT) if self.source.dataset == "growth" else None,
        )
