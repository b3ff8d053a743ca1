"""The state of the CurveSmoother."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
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
# A fit that leaves the range of its measurements by this share of that range has run wild.
_WILD_SHARE = 0.25
_PLACES_A_FUNCTION = 8


@dataclass(frozen=True, eq=False)
class SmootherResult:
    """All the curves at one λ, and the one that is picked out."""

    curves: compute.SmoothedCurves
    name: str
    curve: compute.SmoothedCurves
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

    @cached_property
    def filled(self) -> list[tuple[float, float]]:
        """The stretches in which the curve borrows from the others."""
        return self.curve.filled(0)

    @cached_property
    def swing(self) -> tuple[float, float] | None:
        """The place and height of the fit's widest swing between its measurements, if that is far out."""
        t = np.linspace(self.points[0], self.points[-1], _PLACES_A_FUNCTION * self.curve.basis.size)
        # A stiff fit can overshoot too, but it does so at the measurements as well.
        some = np.append(self.points[:: 1 + len(self.points) // len(t)], self.points[-1])
        fitted, anchors = self.curve(t)[0], np.append(self.values, self.curve(some))
        low, high = anchors.min(), anchors.max()
        beyond = np.maximum(fitted - high, low - fitted)
        for start, end in self.filled:
            beyond[(start <= t) & (t <= end)] = 0
        widest = beyond.argmax()
        return (t[widest], fitted[widest]) if beyond[widest] > _WILD_SHARE * (high - low) > 0 else None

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
    band = traitlets.Bool(None, allow_none=True, help="Show the 95% band. None: if the curve is filled in.")

    @property
    def shows_band(self) -> bool:
        return bool(self.result.filled) if self.band is None else self.band

    @property
    def has_derivatives(self) -> bool:
        return self.functions.basis != "indicator"

    def settle(self, change: Change) -> None:
        # A λ that suits one basis can be far out of another's range. One with no control must stay.
        if change.touches("basis") and self.lam and "lam" not in self.source.pinned:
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
        result = SmootherResult(
            self.curves,
            self.pick.curve_name,
            curve,
            self.best[row],
            *self.curves.measured(row),
            self.rms_residual.value,
            compute.steepest_rise(curve, **_SPURT) if self.source.dataset == "growth" else None,
        )
        # The peaks of a fit that runs wild are no more to be trusted than its swings.
        return replace(result, spurt=None) if result.spurt and result.swing else result
