"""The KnotStepper's pictures of the spline: the fit with knots to drag, and its residuals."""

from __future__ import annotations

from typing import Any

import numpy as np

from fdawidgets.charts.fits import CURVE_POINTS, FitPicture, near, scatter
from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_click, on_drag
from fdawidgets.widgets.kit.panel import Chart

_RAIL_HEIGHT = 0.035  # of the chart's height
_MOST_RULES, _MOST_LARGE_HANDLES = 15, 20


class AlongX(Chart):
    """A chart whose x axis is the data's."""

    def set_x_axis(self, result: KnotResult) -> None:
        self.x.name(self.model.data.x_label, self.model.data.x)
        self.x.cover(result.fit.points.low, result.fit.points.high, pad=0.02)


class FitChart(AlongX):
    size = 430, 250

    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Fit and knots ▲ (drag to move, click to add or remove)"))
        self.rules = self.line("fit", width=0.8, faint=True)
        self.spline = FitPicture(self)
        self.spline.band.label = _("95% band, given these knots and λ")
        self.truth = self.line("truth", _("true curve"))
        self.fixed = self.line("baseline", _("fixed rule"))
        self.averaged = self.line("averaged", _("averaged"))
        self.newest = self.line("chosen", width=1.4)
        self.handles = self.markers("fit", name=_("knot"), shape="triangle-up")
        self._data: Any = None
        on_click(self, lambda x, _y: model.add_knot(model.snap(x)))
        on_drag(
            self,
            self.handles,
            lambda _index, x, _y: model.move_knot(model.snap(x)),
            press=lambda index: model.select_knot(index + 1),
            click=lambda _index: model.remove_knot(),
        )

    def draw(self, result: KnotResult) -> None:
        model, fit = self.model, result.fit
        if model.data is not self._data:
            self._data = model.data
            self.set_x_axis(result)
            self.y.name(model.data.y_label)
            low, high = model.data.y.min(), model.data.y.max()
            self.y.cover(low - 0.09 * (high - low), high, pad=0.04)
        self.spline.draw(fit, band=model.band)
        grid = np.linspace(fit.points.low, fit.points.high, CURVE_POINTS)
        for line, curve in (
            (self.truth, model.truth and model.data.truth),
            (self.fixed, model.fixed_rule and result.fixed.predict),
            (self.averaged, result.averaged and result.averaged.predict),
        ):
            line.set(grid, near(self, curve(grid))) if curve else line.clear()
        if model.band and model.searched:
            caution = _("The band ignores that the knots were chosen from these data: it is too narrow.")
            self.note = f"{self.note} {caution}".strip()
        self._draw_knots(result)
        self.description = _(
            "A spline with {df} degrees of freedom through {n} points. Its knots: {knots}.",
            df=text.fixed(fit.df, 1),
            n=text.count(fit.points.n),
            knots="; ".join(position(model, knot) for knot in result.knots) or text.NOTHING,
        )

    def _draw_knots(self, result: KnotResult) -> None:
        places = self.model.places
        self.rules.vertical(places if len(places) <= _MOST_RULES else [])
        if self.model.selected > 1 or (self.model.by_hand and not self.model.steps):
            self.newest.label = _("selected")
            self.newest.vertical(places[self.model.selected - 1])
        elif result.step and not result.finished:
            self.newest.label = _("winner")
            self.newest.vertical(result.scored.winner or 0.0)
        else:
            self.newest.clear()
        bottom, top = self.y.limits
        self.handles.size = 14 if len(places) <= _MOST_LARGE_HANDLES else 9
        self.handles.set(places, bottom + _RAIL_HEIGHT * (top - bottom))


class ResidualChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Residuals"), "", _("residual"))
        self.y.most_steps = 4
        self.zero = self.line("fit", width=1.4)
        self.points = self.dots("data", name=_("data minus fit"))

    def draw(self, result: KnotResult) -> None:
        x, y = self.model.data.x, self.model.data.y
        residuals = y - result.fit.predict(x)
        # At least the scale of the noise, so that the axis holds still once the fit is fair.
        reach = max(np.abs(residuals).max(), 4 * result.fixed.sigma)
        self.set_x_axis(result)
        self.y.cover(-reach, reach, snap=True)
        self.zero.horizontal(0)
        scatter(self, self.points, x, residuals)
        self.description = _(
            "The residuals put the noise's standard deviation at {sigma}.",
            sigma=text.number(result.fit.sigma),
        )


def position(model: KnotModel, x: float) -> str:
    """Format a place along x with the digits that its range calls for."""
    return text.fixed(x, max(0, -round(np.log10(model.grain))))
