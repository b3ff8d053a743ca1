"""Pictures of fits that widgets and `plot` share. Each adds its series to a drawing, and then fills them."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from fdawidgets.charts import numbers
from fdawidgets.charts.drawing import Drawing
from fdawidgets.charts.series import MOST_DOTS, Dots, Names, thinned
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _

if TYPE_CHECKING:
    from fdawidgets.compute import Regression
    from fdawidgets.compute.solver import GcvCurve
    from fdawidgets.compute.splines.curve import FittedCurve

_CURVE_POINTS, _POINTS_A_DF = (300, 3000), 4
# GCV soars as the fit nears interpolation; cutting that off keeps its valley in sight.
MOST_RISE = 4.0


def scatter(drawing: Drawing, dots: Dots, x: Floats, y: Floats, names: Names = None) -> None:
    """Draw points at a size that suits their number. Too many are thinned, but the outermost stay."""
    rows = thinned(len(x), MOST_DOTS)
    if len(rows) < len(x):
        rows = np.union1d(rows, [x.argmin(), x.argmax(), y.argmin(), y.argmax()])
        shown, n = numbers.count(len(rows)), numbers.count(len(x))
        drawing.note = _("Thinned: {shown} of {n} points drawn.", shown=shown, n=n)
    dots.size = 7 if len(rows) <= 60 else 5.5 if len(rows) <= 400 else 3.5
    dots.set(x[rows], y[rows], None if names is None else [names[row] for row in rows])


def near(drawing: Drawing, values: Floats) -> Floats:
    """Cut off what lies far outside the chart, where a fit with little penalty can shoot."""
    bottom, top = drawing.y.limits
    return np.clip(values, bottom - 3 * (top - bottom), top + 3 * (top - bottom))


def curve_points(x: Floats, df: float = 0) -> Floats:
    """Return places across x at which straight lines give a true picture of a curve with that df."""
    return np.linspace(x.min(), x.max(), int(np.clip(_POINTS_A_DF * df, *_CURVE_POINTS)))


class FitPicture:
    """Points, a curve through them and its band. Set the limits before `draw`."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.band = drawing.area("fit", _("95% band"), opacity=0.18)
        self.points = drawing.dots("data")
        self.curve = drawing.line("fit", _("fit"))

    def draw(self, fit: FittedCurve, *, band: bool = True) -> None:
        drawing, points = self._drawing, fit.points
        scatter(drawing, self.points, points.x, points.y)
        grid = np.union1d(
            curve_points(points.distinct[[0, -1]], getattr(fit, "df", 0)), getattr(fit, "knots", [])
        )
        self.curve.set(grid, near(drawing, fit.predict(grid)))
        if band:
            low, high = fit.band(grid)
            self.band.between(grid, near(drawing, low), near(drawing, high))
        else:
            self.band.clear()


class BetaPicture:
    """β(t) of a regression, with any band. `draw` returns the values that the y axis must hold."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.band = drawing.area("fit", _("95% pointwise band"))
        self.zero = drawing.line("data")
        self.beta = drawing.line("fit", name="β(t)")

    def draw(self, fit: Regression, t: Floats, *, band: bool = True) -> Floats:
        beta = fit.beta(t)
        self.zero.horizontal(0)
        self.beta.set(t, beta)
        if band and fit.has_band:
            self.band.between(t, *fit.band(t))
        else:
            self.band.clear()
            if band:
                self._drawing.note = _("No band: it would ignore the search that chose this model.")
        self._drawing.description = _(
            "β(t) is highest, {high}, at t = {peak} and lowest, {low}, at t = {trough}.",
            high=numbers.number(beta.max()),
            peak=self._drawing.x.say(t[beta.argmax()]),
            low=numbers.number(beta.min()),
            trough=self._drawing.x.say(t[beta.argmin()]),
        )
        return np.concatenate([beta, self.band.y])


class GcvPicture:
    """GCV against λ, on a drawing with `log_x`. It sets the limits, the note and the description."""

    def __init__(self, drawing: Drawing) -> None:
        self._drawing = drawing
        self.curve = drawing.line("fit", name="GCV")
        self.best = drawing.line("guide", _("lowest GCV"))
        self.present = drawing.markers("chosen", _("present λ"))

    def draw_curve(self, curve: GcvCurve, most_rise: float = MOST_RISE) -> None:
        drawing, finite = self._drawing, curve.gcv[np.isfinite(curve.gcv)]
        lowest = finite.min() if len(finite) else 0.0
        drawing.x.cover(_whole_decades(curve), pad=0.02)
        drawing.y.cover(np.minimum(finite, most_rise * lowest or np.inf), snap=True)
        gcv = np.where(np.isinf(curve.gcv), np.nan, np.minimum(curve.gcv, drawing.y.value_at(2)))
        self.curve.set(10**curve.log_lams, gcv)
        self.best.vertical(curve.best_lam)

    def draw(self, fit: Any, most_rise: float = MOST_RISE) -> None:
        """`fit` is anything with `.gcv_curve`, `.lam`, `.gcv` and `.df`."""
        drawing, curve = self._drawing, fit.gcv_curve
        self.draw_curve(curve, most_rise)
        (low, high), (bottom, top) = lam_range(fit), drawing.y.limits
        self.present.set(np.clip(fit.lam, low, high), np.clip(fit.gcv, bottom, top))
        if fit.gcv > top:
            drawing.note = _("The present GCV is above the chart.")
        elif fit.lam == 0:
            drawing.note = _("λ = 0 is marked at the left edge.")
        drawing.description = _(
            "GCV is lowest at λ = {best}. The present λ = {lam} has GCV {gcv} and {df} degrees of freedom.",
            best=numbers.number(curve.best_lam),
            lam=numbers.number(fit.lam),
            gcv=numbers.number(fit.gcv, 4),
            df=numbers.fixed(fit.df, 1),
        )


def lam_range(fit: Any) -> tuple[float, float]:
    return _whole_decades(getattr(fit, "gcv_curve", fit))  # a classifier has its `log_lams`, but no GCV


def _whole_decades(curve: GcvCurve) -> tuple[float, float]:
    return 10.0 ** math.floor(curve.log_lams[0]), 10.0 ** math.ceil(curve.log_lams[-1])
