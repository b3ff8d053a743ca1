"""The CurveAligner's pictures."""

import numpy as np

from fdawidgets.charts.curves import Cloud, plot_points, simplified
from fdawidgets.charts.results.alignment import AlignedPicture
from fdawidgets.charts.series import MOST_CURVES, thinned
from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.messages import _
from fdawidgets.models.aligner import AlignerModel, AlignerResult
from fdawidgets.widgets.kit import text
from fdawidgets.widgets.kit.clicks import on_drag
from fdawidgets.widgets.kit.panel import Chart

_MOST_HANDLES = 12
_WARP_POINTS = 65
# Of the height from the lowest value to the highest peak: the room kept above that peak.
_HEADROOM = 0.3


class TimeChart(Chart[AlignerModel]):
    size = 430, 250

    def frame_time(self, result: AlignerResult) -> None:
        data = self.model.source.data
        self.x.name(data.grid_label, data.grid)
        self.x.cover(result.curves.domain, pad=0.02)

    def frame_curves(self, result: AlignerResult) -> None:
        """Set both axes. A steep start, such as a baby's growth, may run off the top."""

        def extent() -> list[Floats]:
            values, peaks = result.curves(plot_points(result.curves.basis, 200)), result.peaks.heights
            low, top = values.min(), np.fmax.reduce(peaks)
            return [np.array([low, np.fmin(values.max(), top + _HEADROOM * (top - low))])]

        self.frame_time(result)
        label = self.model.source.data.value_label
        self.y.name(_("Rate of change of {label}", label=label) if self.model.slopes else label)
        self.y.hold(result.curves, extent)


class AlignedChart(TimeChart):
    def __init__(self, model: AlignerModel) -> None:
        super().__init__(model, _("The curves on a common clock"))
        self.picture = AlignedPicture(self)
        self.picked = self.line("chosen", width=1.8)
        self.handles = self.markers("chosen", size=12)
        on_drag(self, self.handles, self._move)

    def _move(self, index: int, x: float, y: float) -> None:
        result = self.model.result
        self.model.move_peak(result.rows[self._handled(result)[index]], x)

    def draw(self, result: AlignerResult) -> None:
        self.frame_curves(result)
        self.picture.draw(result.curves, result.aligned)
        t = plot_points(result.aligned.basis, 300)
        self.picked.label = result.name
        self.picked.set(t, result.aligned[result.curve](t)[0])
        rows = self._handled(result)
        if result.places is None:
            self.handles.clear()
        else:
            places = result.places if result.alignment else result.peaks.times
            names = [str(result.curves.names[row]) for row in rows]
            self.handles.set(places[rows], result.peaks.heights[rows], names)
        self.description = _(
            "The curves and their mean. Peak of the mean: {now}. Before lining up: {before}.",
            now=text.number(result.mean_peak),
            before=text.number(result.mean_peak_before),
        )

    @staticmethod
    def _handled(result: AlignerResult) -> Indices:
        """Return the rows whose peaks can be dragged: among many curves, only the picked one's."""
        count = len(result.curves)
        rows = np.arange(count) if count <= _MOST_HANDLES else np.array([result.curve])
        return rows[~np.isnan(result.peaks.times[rows])]


class WarpChart(TimeChart):
    def __init__(self, model: AlignerModel) -> None:
        super().__init__(model, _("The warps: who runs late, and when"), y_label=_("Delay, h(t) − t"))
        self.warps = self.line("data", name=_("warp"), width=1, faint=True)
        self.on_time = self.line("guide", _("on time"))
        self.picked = self.line("chosen")

    def draw(self, result: AlignerResult) -> None:
        self.frame_time(result)
        curves, t = result.curves, np.linspace(*result.curves.domain, _WARP_POINTS)
        delays = result.alignment.warps(t) - t if result.alignment else np.zeros((len(curves), len(t)))
        rows, reach = thinned(len(curves), MOST_CURVES), curves.basis.length / 6
        self.y.cover([-reach, reach], delays, -delays, snap=True)
        self.warps.set(*simplified(t, delays[rows]), [str(curves.names[row]) for row in rows])
        self.on_time.horizontal(0)
        self.picked.label = result.name
        self.picked.set(t, delays[result.curve])
        self.description = _(
            "One warp a curve: above zero it runs late, and below zero early. The mean delay of {name} is "
            "{delay}.",
            name=result.name,
            delay=text.number(result.delay),
        )


class BeforeChart(TimeChart):
    size = 345, 170

    def __init__(self, model: AlignerModel) -> None:
        super().__init__(model, _("The curves on their own clocks"))
        self.cloud = Cloud(self)
        self.mean = self.line("baseline", _("mean before"))

    def draw(self, result: AlignerResult) -> None:
        self.frame_curves(result)
        self.cloud.draw(result.curves)
        t = plot_points(result.curves.basis)
        self.mean.set(t, result.curves.mean()(t)[0])
        self.description = _(
            "The curves before lining up. Peak of their mean: {height}.",
            height=text.number(result.mean_peak_before),
        )
