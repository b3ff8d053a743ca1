"""The KnotStepper's pictures of the spline: the fit with knots to drag, and its residuals."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from fdawidgets.charts import calendar
from fdawidgets.charts.fits import FitPicture, curve_points, near, scatter
from fdawidgets.charts.series import Line
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_click, on_drag
from fdawidgets.widgets.kit.panel import Chart

_RAIL_HEIGHT = 0.035  # of the chart's height
_MOST_RULES, _MOST_LARGE_HANDLES, _MOST_STACKED, _MOST_NAMED = 15, 20, 40, 12
_OVERLAP = 0.008  # of the chart's width


class AlongX(Chart[KnotModel]):
    """A chart whose x axis is the data's."""

    def set_x_axis(self, result: KnotResult) -> None:
        data = self.model.source.data
        self.x.name(data.x_label, data.x)
        self.x.cover(result.fit.points.low, result.fit.points.high, pad=0.02)


class FitChart(AlongX):
    size = 430, 250

    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Fit and knots ▲ (drag to move, click to add or remove)"))
        self.rules = self.line("fit", width=0.8, faint=True)
        self.spline = FitPicture(self)
        self.truth = self.line("truth", _("true curve"))
        self.fixed = self.line("baseline", _("fixed rule"))
        self.averaged = self.line("averaged", _("recommended"), width=1.8)
        self.outliers = self.markers("averaged", _("set aside"), shape="diamond", size=9)
        self.newest = self.line("chosen", width=1.4)
        self.handles = self.markers("fit", name=_("knot"), shape="triangle-up")
        self._data: Any = None
        self._drawn: dict[Line, object] = {}
        on_click(self, lambda x, _y: model.add_knot(model.snap(x)))
        on_drag(
            self,
            self.handles,
            lambda _index, x, _y: model.move_knot(model.snap(x)),
            press=lambda index: model.select_knot(index + 1),
            click=lambda _index: model.remove_knot(),
        )

    def draw(self, result: KnotResult) -> None:
        model, data, fit, averaged = self.model, self.model.source.data, result.fit, result.averaged
        if data is not self._data:
            self._data = data
            self._drawn.clear()
            self.set_x_axis(result)
            self.y.name(data.y_label)
            low, high = data.y.min(), data.y.max()
            self.y.cover(low - 0.09 * (high - low), high, pad=0.04)
        self.spline.draw(fit, band=model.band)
        self._draw_beside(self.truth, data.truth if model.truth else None)
        self._draw_beside(self.fixed, result.fixed.predict if model.compares_with_fixed_rule else None)
        self._draw_beside(
            self.averaged, averaged.predict if averaged else None, averaged.df if averaged else 0
        )
        rows = averaged.found.outliers if averaged else np.empty(0, int)
        self.outliers.set(data.x[rows], data.y[rows])
        self._draw_knots(result)
        named = [position(model, knot) for knot in result.knots[:_MOST_NAMED]]
        self.description = _(
            "A spline with {df} degrees of freedom through {n} points. Its knots: {knots}.",
            df=text.fixed(fit.df, 1),
            n=text.count(fit.points.n),
            knots="; ".join(named + ["…"] * (len(result.knots) > _MOST_NAMED)) or text.NOTHING,
        )

    def _draw_beside(self, line: Line, curve: Callable[[Floats], Floats] | None, df: float = 0) -> None:
        """Draw a curve that seldom changes, finely enough for its degrees of freedom."""
        if curve is None:
            line.clear()
        elif curve != self._drawn.get(line):
            grid = curve_points(self._data.x, df)
            line.set(grid, near(self, curve(grid)))
        self._drawn[line] = curve

    def _draw_knots(self, result: KnotResult) -> None:
        model, places = self.model, self.model.places
        self.rules.vertical(places if len(places) <= _MOST_RULES else [])
        if model.selected > 1 or (model.by_hand and not model.steps):
            self.newest.label = _("selected")
            self.newest.vertical(places[model.selected - 1])
        elif result.step and not result.finished:
            self.newest.label = _("newest knot")
            self.newest.vertical(result.scored.placed or 0.0)
        else:
            self.newest.clear()
        # A handle that would hide its neighbour stands above it.
        levels = np.zeros(len(places))
        if len(places) <= _MOST_STACKED:
            for index in np.flatnonzero(np.diff(self.x.share(places)) < _OVERLAP):
                levels[index + 1] = (levels[index] + 1) % 3
        bottom, top = self.y.limits
        self.handles.size = 14 if len(places) <= _MOST_LARGE_HANDLES else 9
        self.handles.set(places, bottom + _RAIL_HEIGHT * (1 + 1.2 * levels) * (top - bottom))


class ResidualChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Residuals"), "", _("residual"))
        self.y.most_steps = 4
        self.zero = self.line("fit", width=1.4)
        self.points = self.dots("data", name=_("data minus fit"))

    def draw(self, result: KnotResult) -> None:
        fit, start = result.fit, result.run.path[0].fit
        # At least the scale of the noise, or in a run of the first misfit, so that the axis holds still.
        least = np.abs(start.residuals).max() if result.step and not result.finished else 0
        reach = max(np.abs(fit.residuals).max(), 4 * result.fixed.sigma, least)
        self.set_x_axis(result)
        self.y.cover(-reach, reach, snap=True)
        self.zero.horizontal(0)
        scatter(self, self.points, fit.x, fit.residuals)
        self.description = _(
            "The residuals put the noise's standard deviation at {sigma}.",
            sigma=text.number(result.fit.sigma),
        )


def position(model: KnotModel, x: float) -> str:
    """Format a place along x with the digits that its range calls for, or as a date."""
    points = model.search.points
    if points.start is not None:
        return calendar.moment(points.start, x, points.high - points.low)
    return text.fixed(x, max(0, -round(np.log10(model.grain))))
