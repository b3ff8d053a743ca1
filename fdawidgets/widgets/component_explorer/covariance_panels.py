"""The covariance surface, what the first components rebuild of it, and a slice through both."""

from __future__ import annotations

import numpy as np

from fdawidgets.charts.curves import plot_points
from fdawidgets.core.messages import _
from fdawidgets.models.components import ComponentModel, ComponentResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_click, on_drag
from fdawidgets.widgets.kit.panel import Chart


def _slice_at(model: ComponentModel, place: float) -> None:
    """Move the slice, with no more digits than a pixel is worth."""
    digits = 2 - int(np.floor(np.log10(model.functions.curve_basis.length)))
    model.update(slice_at=round(float(place), digits))


class SurfaceChart(Chart[ComponentModel]):
    """The whole covariance or, if `rebuilt`, the kept components' part, on one scale of colour."""

    def __init__(self, model: ComponentModel, *, rebuilt: bool) -> None:
        super().__init__(model, _("Covariance (click to pick a slice)"))
        self._rebuilt = rebuilt
        self.surface = self.heat_map(name=_("covariance"))
        self.cut = self.line("guide", name=_("slice"))
        on_click(self, lambda _x, y: _slice_at(model, y))

    def draw(self, result: ComponentResult) -> None:
        data, t = self.model.source.data, result.surface_points
        values = result.rebuilt_covariance if self._rebuilt else result.covariance
        reach = float(np.abs(result.covariance).max())
        for axis in (self.x, self.y):
            axis.name(data.grid_label, data.grid)
            axis.cover(result.curves.domain, pad=0)
        self.surface.fill(t, t, values, reach=reach)
        self.cut.horizontal(result.slice_at)
        if self._rebuilt:
            self.retitle(_("The covariance, rebuilt with q = {count}", count=result.n_components))
        variances = values.diagonal()
        self.description = _(
            "On the diagonal lies the variance: highest, {high}, at {where_high} and lowest, {low}, at "
            "{where_low}.",
            high=text.number(variances.max()),
            where_high=self.x.say(t[variances.argmax()]),
            low=text.number(variances.min()),
            where_low=self.x.say(t[variances.argmin()]),
        )


class SliceChart(Chart[ComponentModel]):
    """The covariance of one place with every other."""

    def __init__(self, model: ComponentModel) -> None:
        super().__init__(model, "", y_label=_("covariance"))
        self.zero = self.line("data", width=1)
        self.whole = self.line("chosen", _("all components"), width=4)
        self.rebuilt = self.line("fit", width=2.2)
        self.variance = self.markers("chosen", name=_("variance"), size=13)
        on_drag(self, self.variance, lambda _index, x, _y: _slice_at(model, x))

    def draw(self, result: ComponentResult) -> None:
        data, t = self.model.source.data, np.append(plot_points(result.curves.basis), result.slice_at)
        whole, rebuilt = result.slices(t)
        self.x.name(data.grid_label, data.grid)
        self.x.cover(result.curves.domain, pad=0.02)
        # The whole surface's range, so that the axis holds still while the slice moves.
        self.y.cover(0, result.covariance, whole, rebuilt, snap=True)
        self.zero.horizontal(0)
        self.whole.set(t[:-1], whole[:-1])
        self.rebuilt.set(t[:-1], rebuilt[:-1])
        self.rebuilt.label = f"q = {result.n_components}"
        self.variance.set(result.slice_at, whole[-1])
        place = self.x.say(result.slice_at)
        self.retitle(_("The slice at {place} (drag the dot)", place=place))
        self.description = _(
            "The variance at {place} is {variance}, of which the kept components rebuild {rebuilt}.",
            place=place,
            variance=text.number(whole[-1]),
            rebuilt=text.number(rebuilt[-1]),
        )
