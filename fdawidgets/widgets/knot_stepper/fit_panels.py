"""The KnotStepper's pictures of the spline: the fit with knots to drag, and its residuals."""

from __future__ import annotations

from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import _
from fdawidgets.models.knot_run import KnotResult
from fdawidgets.models.knots import KnotModel
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.kit.series import MOST_DOTS, Dots, thinned
from fdawidgets.widgets.kit.theme import styled

_CURVE_POINTS = 300
# Shares of the chart's height and width.
_RAIL_HEIGHT, _LEAST_DRAG = 0.035, 0.004
_MOST_RULES, _MOST_LARGE_HANDLES = 15, 20


class AlongX(Chart):
    """A chart whose x axis is the data's."""

    def set_x_axis(self, result: KnotResult) -> None:
        self.x.name(self.model.data.x_label)
        self.x.cover(result.fit.points.low, result.fit.points.high, pad=0.02)

    def points_to_draw(self, dots: Dots) -> tuple[Floats, Floats]:
        data = self.model.data
        rows = thinned(len(data.x), MOST_DOTS)
        dots.mark.stroke_width = 3.5 if len(rows) > 400 else 5.5
        if len(rows) < len(data.x):
            self.note = _(
                "Thinned: {shown} of {n} points drawn.",
                shown=text.count(len(rows)),
                n=text.count(len(data.x)),
            )
        return data.x[rows], data.y[rows]


class FitChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Fit and knots ▲ (drag to move, click to add or remove)"))
        self.band = self.area("fit", _("95% band, given these knots and λ"), opacity=0.18)
        self.rules = self.line("fit", width=0.8, opacity=0.3)
        self.points = self.dots("data", _("data"), opacity=0.7)
        self.truth = self.line("truth", _("true curve"))
        self.fixed = self.line("baseline", _("fixed rule"))
        self.averaged = self.line("averaged", _("averaged"))
        self.fit = self.line("fit", _("fit"))
        self.newest = self.line("chosen", width=1.4)
        self.handles = self.markers(
            "fit",
            shape="triangle-up",
            stroke="var(--jp-layout-color0, #fff)",
            stroke_width=1,
            enable_move=True,
            update_on_move=True,
            restrict_x=True,
            drag_size=1.5,
            interactions={"click": "add"},
        )
        self._data: Any = None
        self._released_at = None
        self._drawing = self._has_moved = False
        self._held: tuple[int, float] | None = None  # the handle under the mouse, and where it stood
        self.handles.mark.observe(self._on_handles, "x")
        self.handles.mark.on_drag_start(self._on_press)
        self.handles.mark.on_drag_end(self._on_release)
        styled(self.box, "fda-editable")

    def draw(self, result: KnotResult) -> None:
        model, fit = self.model, result.fit
        if model.data is not self._data:
            self._data = model.data
            self.set_x_axis(result)
            self.y.name(model.data.y_label)
            low, high = model.data.y.min(), model.data.y.max()
            self.y.cover(low - 0.09 * (high - low), high, pad=0.04)
        self.points.set(*self.points_to_draw(self.points))
        grid = np.linspace(fit.points.low, fit.points.high, _CURVE_POINTS)
        for line, curve in (
            (self.truth, model.truth and model.data.truth),
            (self.fixed, model.fixed_rule and result.fixed.predict),
            (self.averaged, result.averaged and result.averaged.predict),
        ):
            line.set(grid, self._near(curve(grid))) if curve else line.clear()
        grid = np.union1d(grid, fit.knots)
        self.fit.set(grid, self._near(fit.predict(grid)))
        if model.band:
            self.band.between(grid, *map(self._near, fit.band(grid)))
            if model.searched:
                caution = _("The band ignores that the knots were chosen from these data: it is too narrow.")
                self.note = f"{self.note} {caution}".strip()
        else:
            self.band.clear()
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
        # The browser moves a held handle itself, and knows it by its index.
        if self._held is None:
            self._draw_handles()

    def _draw_handles(self) -> None:
        bottom, top = self.y.limits
        self.handles.mark.default_size = 130 if len(self.model.places) <= _MOST_LARGE_HANDLES else 50
        self._drawing = True
        try:
            self.handles.set(self.model.places, bottom + _RAIL_HEIGHT * (top - bottom))
        finally:
            self._drawing = False

    def _near(self, values: Floats) -> Floats:
        """Cut off what lies far outside the chart, where a fit with little penalty can shoot."""
        bottom, top = self.y.limits
        return np.clip(values, bottom - 3 * (top - bottom), top + 3 * (top - bottom))

    def _on_press(self, mark: Any, event: dict[str, Any]) -> None:
        with self.model.interacting():
            self._held, self._has_moved = (event["index"], event["point"]["x"]), False
            self.model.select_knot(event["index"] + 1)

    def _on_release(self, mark: Any, event: dict[str, Any]) -> None:
        with self.model.interacting():
            try:
                self._follow_mouse(event["point"]["x"])
            finally:
                self._held, self._released_at = None, event["point"]["x"]
            if not self._has_moved:
                self.model.remove_knot()

    def _on_handles(self, change: Any) -> None:
        with self.model.lock:
            if self._drawing:
                return
            with self.model.interacting():
                if self._held is not None:
                    self._follow_mouse(change.new[self._held[0]])
                elif len(change.new) > len(change.old) and self._clicked_beside(change):
                    self.model.add_knot(self.model.snap(change.new[-1]))

    def _clicked_beside(self, change: Any) -> bool:
        """Tell a click from the late echo of a handle that has since been removed: a click only appends."""
        return bool(np.array_equal(change.new[:-1], change.old)) and change.new[-1] != self._released_at

    def _follow_mouse(self, x: float) -> None:
        if self._held is not None:
            left, right = self.x.limits
            self._has_moved |= abs(x - self._held[1]) > _LEAST_DRAG * (right - left)
            if self._has_moved:
                self.model.move_knot(self.model.snap(x))


class ResidualChart(AlongX):
    def __init__(self, model: KnotModel) -> None:
        super().__init__(model, _("Residuals"), "", _("residual"))
        self.y.most_steps = 4
        self.zero = self.line("fit", width=1.4)
        self.points = self.dots("data", _("data minus fit"))

    def draw(self, result: KnotResult) -> None:
        x, y = self.points_to_draw(self.points)
        residuals = y - result.fit.predict(x)
        # At least the scale of the noise, so that the axis holds still once the fit is fair.
        reach = max(np.abs(residuals).max(), 4 * result.fixed.sigma)
        self.set_x_axis(result)
        self.y.cover(-reach, reach, snap=True)
        self.zero.horizontal(0)
        self.points.set(x, residuals)
        self.description = _(
            "The residuals put the noise's standard deviation at {sigma}.",
            sigma=text.number(result.fit.sigma),
        )


def position(model: KnotModel, x: float) -> str:
    """Format a place along x with the digits that its range calls for."""
    return text.fixed(x, max(0, -round(np.log10(model.grain))))
