"""The CurveSmoother's pictures."""

from __future__ import annotations

import numpy as np

from fdawidgets.charts.curves import PickedCurve, filled_in, plot_points
from fdawidgets.charts.fits import scatter
from fdawidgets.charts.series import MOST_DOTS, joined_where, thinned
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _, plural
from fdawidgets.models.smoother import SmootherModel, SmootherResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.panel import Chart

_MOST_WAVES = 25
_MOST_PLACES = 1000
_MAIN_SIZE = 400, 250


def _lay_out(chart: Chart[SmootherModel]) -> Floats:
    """Set up the x axis, and return where to draw: across the basis, or all the cycles that the data have."""
    data, basis = chart.model.source.data, chart.model.functions.curve_basis
    t, cycles = plot_points(basis), np.ptp(data.domain) / basis.length
    if cycles > 1 + 1e-9:
        t = np.linspace(*data.domain, min(round(len(t) * cycles), _MOST_PLACES))
    chart.x.name(data.grid_label, data.grid)
    chart.x.cover(data.domain, basis.domain, pad=0.02)
    return t


class FitChart(Chart[SmootherModel]):
    """The measurements, the weighted basis functions and their sum."""

    size = _MAIN_SIZE

    def __init__(self, model: SmootherModel) -> None:
        super().__init__(model, "")
        self.pieces = self.line("fit", _("basis function × coefficient"), width=1.1, faint=True)
        self.measured = self.dots("data", name=_("measured"), opacity=0.9)
        self.picked = PickedCurve(self, "fit")
        self.total = self.picked.line

    def draw(self, result: SmootherResult) -> None:
        model, t = self.model, _lay_out(self)
        drawn = self.picked.draw(result.curve, t, band=model.shows_band)
        pieces = result.curve.weighted_basis(0, t) if model.pieces else np.empty((0, len(t)))
        self.retitle(_("{name}: from measurements to a curve", name=result.name))
        self.y.name(model.source.data.value_label)
        self.y.cover(result.values, drawn, pieces, snap=True, pad=0.02)
        scatter(self, self.measured, result.points, result.values)
        self._draw_pieces(t, pieces)
        self.total.label = _("their sum") if model.pieces else _("smooth curve")
        self.description = plural(
            "{name} has {count} measurement. Its curve is a sum of {size} basis functions, and runs between "
            "{low} and {high}.",
            "{name} has {count} measurements. Its curve is a sum of {size} basis functions, and runs between "
            "{low} and {high}.",
            count=len(result.points),
            name=result.name,
            size=model.functions.size,
            low=text.number(drawn[0].min()),
            high=text.number(drawn[0].max()),
        )

    def _draw_pieces(self, t: Floats, pieces: Floats) -> None:
        if self.model.functions.basis == "fourier" and len(pieces) > _MOST_WAVES:
            pieces = pieces[np.sort(np.argsort(-np.abs(pieces).max(axis=1))[:_MOST_WAVES])]
            self.note = self.note or _("Only the {count} largest functions are drawn.", count=_MOST_WAVES)
        # A local function is zero almost everywhere: keep where it is not, and a point to each side.
        kept = pieces != 0
        kept[:, 1:] |= pieces[:, :-1] != 0
        kept[:, :-1] |= pieces[:, 1:] != 0
        self.pieces.set(*joined_where(kept, t, pieces))


class DerivativeChart(Chart[SmootherModel]):
    """A derivative, beside the one that GCV's λ gives."""

    size = _MAIN_SIZE

    def __init__(self, model: SmootherModel, order: int) -> None:
        if order == 1:
            super().__init__(model, _("First derivative: how fast it changes"), y_label="X′(t)")
        else:
            super().__init__(model, _("Second derivative: how it bends"), y_label="X″(t)")
        self._order = order
        self.zero = self.line("data", width=1)
        self.best = self.line("baseline", _("at GCV's λ"), width=1.6)
        self.derivative = self.line("fit", name=self.title)
        self.filled = self.line("fit", _("filled in"), width=1.8, dash="dashed")
        self.spurt = self.markers("chosen", _("spurt"), shape="diamond")
        self.absent = self.words(align="middle")

    def draw(self, result: SmootherResult) -> None:
        model, order, t = self.model, self._order, _lay_out(self)
        if model.source.dataset == "growth":
            self.y.name(_("Velocity (cm/year)") if order == 1 else _("Acceleration (cm/year²)"))
        else:
            self.y.name("X′(t)" if order == 1 else "X″(t)")
        if not model.has_derivatives:
            self._draw_nothing()
            return
        values, best = result.curve(t, order)[0], result.best(t, order)[0]
        # Covering GCV's fit too holds the axis still while a rising λ flattens the derivative.
        self.y.cover(0, values, best, _rounding(result, order), snap=True)
        self.absent.write([], [], [])
        self.zero.horizontal(0)
        self.derivative.set_apart(t, values, filled_in(result.curve, t)[0], self.filled)
        self.derivative.label = None if model.lam is None else _("this fit")
        self.best.clear() if model.lam is None else self.best.set(t, best)
        ages = [result.spurt[0]] if result.spurt else []
        self.spurt.set(ages, result.curve(ages, order)[0] if ages else [])
        self.description = _(
            "The fit's derivative is highest, {high}, at {where_high} and lowest, {low}, at {where_low}.",
            high=text.number(values.max()),
            where_high=self.x.say(t[values.argmax()]),
            low=text.number(values.min()),
            where_low=self.x.say(t[values.argmin()]),
        )

    def _draw_nothing(self) -> None:
        self.y.fix(-1, 1, {0.0: ""})
        for series in (self.zero, self.best, self.derivative, self.filled, self.spurt):
            series.clear()
        self.description = _("A step function has no derivative at its jumps.")
        self.absent.write(np.mean(self.x.limits), 0.15, [self.description])
        self.note = _("Choose B-splines or Fourier to see one.")


class ResidualChart(Chart[SmootherModel]):
    def __init__(self, model: SmootherModel) -> None:
        super().__init__(model, _("Residuals"), y_label=_("measured − smooth"))
        self.zero = self.line("fit", width=1.4)
        self.residuals = self.dots("data", name=_("residual"), opacity=0.9)

    def draw(self, result: SmootherResult) -> None:
        shown = thinned(len(result.points), MOST_DOTS)
        points, values = result.points[shown], result.values[shown]
        residuals = values - result.curve(points)[0]
        largest = np.abs(residuals).max()
        reach = max(largest, np.abs(values - result.best(points)[0]).max(), _rounding(result, 0))
        _lay_out(self)
        self.y.cover(-reach, reach, snap=True)
        self.zero.horizontal(0)
        scatter(self, self.residuals, points, residuals)
        if len(shown) < len(result.points):
            total = text.count(len(result.points))
            self.note = _("Thinned: {shown} of {n} points drawn.", shown=text.count(len(shown)), n=total)
        self.description = _(
            "The largest residual drawn has size {size}, at {where}.",
            size=text.number(largest),
            where=self.x.say(points[np.abs(residuals).argmax()]),
        )


def _rounding(result: SmootherResult, order: int) -> float:
    """Return the least reach of an axis, so that rounding errors are not blown up into a pattern."""
    return 1e-9 * float(np.abs(result.values).max()) / result.curve.basis.length**order
