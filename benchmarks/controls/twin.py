"""What a widget is compared with: its own panels in matplotlib, and the least that bqplot can do."""

import math
from typing import Any

import bqplot
import ipywidgets
import matplotlib.pyplot as plt
import numpy as np

from fdawidgets.models.stages import same
from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.kit.series import Area, Dots, Line, Markers, Series
from fdawidgets.widgets.kit.view import View

_DASHES = {"solid": "-", "dashed": "--", "dotted": ":", "dash_dotted": "-."}
_POINTS_A_PIXEL = 0.72


def bare_bqplot() -> ipywidgets.Widget:
    """Return a slider that moves one line of 200 points, on fixed axes."""
    x = np.linspace(0, 1, 200)
    scales = {"x": bqplot.LinearScale(min=0, max=1), "y": bqplot.LinearScale(min=-1, max=1)}
    line = bqplot.Lines(x=x, y=np.sin(9 * x), scales=scales)
    axes = [bqplot.Axis(scale=scales["x"]), bqplot.Axis(scale=scales["y"], side="left")]
    slider = ipywidgets.IntSlider(max=1000)
    slider.observe(lambda change: setattr(line, "y", np.sin(9 * x + change.new)), "value")
    return ipywidgets.VBox([slider, bqplot.Figure(marks=[line], axes=axes)])


def matplotlib_twin(widget: View, states: list[dict[str, Any]]) -> ipywidgets.Widget:
    """Return an `interact` whose slider takes the widget's model through `states`."""
    # Closed, it sends nothing and has no timers, but its panels still work out what to draw.
    widget.close()
    model = widget.model
    model.update(**states[0])

    def draw(state: int) -> None:
        with model.interacting():
            model.update(**{k: v for k, v in states[state].items() if not same(v, getattr(model, k))})
        for panel in widget.panels.values():
            panel.refresh()
        charts = [chart for chart in widget.charts() if "fda-hidden" not in chart.box._dom_classes]
        rows = math.ceil(len(charts) / 2)
        figure = plt.figure(figsize=(11, 3 * rows))
        figure.subplots_adjust(hspace=0.45)
        for number, chart in enumerate(charts, 1):
            _draw_chart(figure.add_subplot(rows, 2, number), chart)
        plt.show()
        print(repr(widget))

    return ipywidgets.interactive(draw, state=ipywidgets.IntSlider(max=len(states) - 1))


def _draw_chart(axes: plt.Axes, chart: Chart) -> None:
    for series in chart.series:
        if len(series.mark.x):
            _draw_series(axes, series)
    x, y = chart.x, chart.y
    axes.set(title=chart.title, xlabel=x.widget.label, ylabel=y.widget.label)
    axes.set(xlim=(x.scale.min, x.scale.max), ylim=(y.scale.min, y.scale.max))
    if not x.widget.visible:
        axes.set_aspect("equal")
        axes.set_axis_off()
    if axes.get_legend_handles_labels()[0]:
        axes.legend(loc="upper right", fontsize="small")


def _draw_series(axes: plt.Axes, series: Series) -> None:
    mark = series.mark
    if not isinstance(series, Area | Dots | Line | Markers):
        return
    look = {"color": mark.colors[0] if mark.colors[0].startswith("#") else "black", "label": series.label}
    if isinstance(series, Area):
        axes.fill(mark.x, mark.y, alpha=mark.fill_opacities[0], **look)
    elif isinstance(series, Line):
        width, dash = _POINTS_A_PIXEL * mark.stroke_width, _DASHES[mark.line_style]
        axes.plot(mark.x, mark.y, dash, linewidth=width, alpha=mark.opacities[0], **look)
    else:
        axes.plot(mark.x, mark.y, "o", markersize=4, **look)
