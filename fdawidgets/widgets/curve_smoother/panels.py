"""The CurveSmoother's pictures."""

from __future__ import annotations

import numpy as np

from fdawidgets.charts.curves import plot_points
from fdawidgets.charts.series import MOST_DOTS, joined_where, thinned
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.models.smoother import SmootherModel, SmootherResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.panel import Chart

_MOST_WAVES = 25


def _drawn_points(chart: Chart, result: SmootherResult) -> tuple[Floats, Floats]:
    shown = thinned(len(result.points), MOST_DOTS)
    if len(shown) < len(result.points):
        chart.note = _(
            "Thinned: {shown} of {n} points drawn.",
            shown=text.count(len(shown)),
            n=text.count(len(result.points)),
        )
    return result.points[shown], result.values[shown]


def _dot_size(count: int) -> float:
    return 7 if count <= 60 else 4.5 if count <= 200 else 3.5


def _lay_out_argument(chart: Chart) -> None:
    chart.x.name(chart.model.data.grid_label, chart.model.data.grid)
    chart.x.cover(chart.model.data.domain, pad=0.02)


class FitChart(Chart):
    """The measurements, the weighted basis functions and their sum."""

    def __init__(self, model: SmootherModel) -> None:
        super().__init__(model, "")
        self.pieces = self.line("fit", _("basis function × coefficient"), width=1.1, faint=True)
        self.measured = self.dots("data", _("measured"), opacity=0.9)
        self.total = self.line("fit", _("their sum"))

    def draw(self, result: SmootherResult) -> None:
        model, t = self.model, plot_points(result.curve.basis)
        points, values = _drawn_points(self, result)
        total = result.curve(t)[0]
        pieces = result.curve.weighted_basis(0, t) if model.pieces else np.empty((0, len(t)))
        self.retitle(_("{name}: from measurements to a curve", name=result.name))
        _lay_out_argument(self)
        self.y.name(model.data.value_label)
        self.y.cover(values, total, pieces, snap=True, pad=0.02)
        self._draw_pieces(t, pieces)
        self.measured.set(points, values)
        self.measured.size = _dot_size(len(points))
        self.total.set(t, total)
        self.total.label = _("their sum") if model.pieces else _("smooth curve")
        self.description = _(
            "{name} has {points} measurements. The curve through them is a sum of {size} basis functions, "
            "and runs between {low} and {high}.",
            name=result.name,
            points=text.count(len(result.points)),
            size=model.size,
            low=text.number(total.min()),
            high=text.number(total.max()),
        )

    def _draw_pieces(self, t: Floats, pieces: Floats) -> None:
        if self.model.basis == "fourier" and len(pieces) > _MOST_WAVES:
            pieces = pieces[np.sort(np.argsort(-np.abs(pieces).max(axis=1))[:_MOST_WAVES])]
            self.note = self.note or _("Only the {count} largest functions are drawn.", count=_MOST_WAVES)
        # A local function is zero almost everywhere: keep where it is not, and a point to each side.
        kept = pieces != 0
        kept[:, 1:] |= pieces[:, :-1] != 0
        kept[:, :-1] |= pieces[:, 1:] != 0
        self.pieces.set(*joined_where(kept, t, pieces))


class DerivativeChart(Chart):
    """A derivative, beside the one that GCV's λ gives."""

    def __init__(self, model: SmootherModel, order: int) -> None:
        if order == 1:
            super().__init__(model, _("First derivative: how fast it changes"), y_label="X′(t)")
        else:
            super().__init__(model, _("Second derivative: how it bends"), y_label="X″(t)")
        self._order = order
        self.zero = self.line("data", width=1)
        self.best = self.line("baseline", _("at GCV's λ"), width=1.6)
        self.derivative = self.line("fit", _("at the present λ"))
        self.spurt = self.markers("chosen", _("peak of the growth spurt"), shape="diamond")
        self.absent = self.words(align="middle")

    def draw(self, result: SmootherResult) -> None:
        model, order = self.model, self._order
        _lay_out_argument(self)
        if model.dataset == "growth":
            self.y.name(_("Velocity (cm/year)") if order == 1 else _("Acceleration (cm/year²)"))
        else:
            self.y.name("X′(t)" if order == 1 else "X″(t)")
        if not model.has_derivatives:
            self._draw_nothing()
            return
        t = plot_points(result.curve.basis)
        values, best = result.curve(t, order)[0], result.best(t, order)[0]
        # Covering GCV's fit too holds the axis still while a rising λ flattens the derivative.
        self.y.cover(0, values, best, _rounding(result, order), snap=True)
        self.absent.write([], [], [])
        self.zero.horizontal(0)
        self.derivative.set(t, values)
        self.best.clear() if model.lam is None else self.best.set(t, best)
        ages = [result.spurt[0]] if result.spurt else []
        self.spurt.set(ages, result.curve(ages, order)[0] if ages else [])
        self.description = _(
            "This derivative is highest, {high}, at {where_high} and lowest, {low}, at {where_low}.",
            high=text.number(values.max()),
            where_high=text.number(t[values.argmax()]),
            low=text.number(values.min()),
            where_low=text.number(t[values.argmin()]),
        )

    def _draw_nothing(self) -> None:
        self.y.fix(-1, 1, {0.0: ""})
        for series in (self.zero, self.best, self.derivative, self.spurt):
            series.clear()
        self.description = _("A step function has no derivative at its jumps.")
        self.absent.write(np.mean(self.x.limits), 0.15, [self.description])
        self.note = _("Choose B-splines or Fourier to see one.")


class ResidualChart(Chart):
    def __init__(self, model: SmootherModel) -> None:
        super().__init__(model, _("Residuals"), y_label=_("measured − smooth"))
        self.zero = self.line("fit", width=1.4)
        self.residuals = self.dots("data", name=_("residual"), opacity=0.9)

    def draw(self, result: SmootherResult) -> None:
        points, values = _drawn_points(self, result)
        residuals = values - result.curve(points)[0]
        largest = np.abs(residuals).max()
        reach = max(largest, np.abs(values - result.best(points)[0]).max(), _rounding(result, 0))
        _lay_out_argument(self)
        self.y.cover(-reach, reach, snap=True)
        self.zero.horizontal(0)
        self.residuals.set(points, residuals)
        self.residuals.size = _dot_size(len(points))
        self.description = _(
            "The largest residual drawn has size {size}, at {where}.",
            size=text.number(largest),
            where=text.number(points[np.abs(residuals).argmax()]),
        )


def _rounding(result: SmootherResult, order: int) -> float:
    """Return the least reach of an axis, so that rounding errors are not blown up into a pattern."""
    return 1e-9 * float(np.abs(result.values).max()) / result.curve.basis.length**order
