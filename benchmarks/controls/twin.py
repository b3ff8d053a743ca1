"""What a widget is compared with: its own panels in matplotlib, and the least that bqplot can do."""

from typing import Any

import bqplot
import ipywidgets
import matplotlib.pyplot as plt
import numpy as np

from fdawidgets.export.figures import figure_of
from fdawidgets.models.stages import same
from fdawidgets.widgets.kit.view import View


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
            panel.describe()
        figure = figure_of(widget.charts(), plt.figure())
        # Fitting the margins to the words would double matplotlib's time, and flatter us.
        figure.set_layout_engine("none")
        plt.show()
        print(repr(widget))

    return ipywidgets.interactive(draw, state=ipywidgets.IntSlider(max=len(states) - 1))
