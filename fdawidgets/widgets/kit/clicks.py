"""Clicks anywhere on a chart, in the data's units."""

from collections.abc import Callable
from typing import Any

import bqplot
import ipywidgets

from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.kit.series import Series
from fdawidgets.widgets.kit.theme import styled

_CLEAR = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'


def on_click(chart: Chart, act: Callable[[float, float], object]) -> None:
    """Call `act(x, y)` as one change of the model. Call this last: it lays a clear sheet over the series."""

    def clicked(mark: bqplot.Mark, event: dict[str, Any]) -> None:
        (left, right), (bottom, top) = chart.x.limits, chart.y.limits
        across, up = event["data"]["click_x"], event["data"]["click_y"]
        with chart.model.interacting():
            act(left + across * (right - left), bottom + up * (top - bottom))

    # Of bqplot's marks, only an image says where it was clicked.
    sheet = bqplot.Image(
        image=ipywidgets.Image(value=_CLEAR, format="svg+xml"),
        scales={name: bqplot.LinearScale(min=0, max=1, allow_padding=False) for name in "xy"},
    )
    sheet.on_element_click(clicked)
    chart.series.append(Series((chart.x, chart.y), sheet, None, ""))
    styled(chart.box, "fda-clickable")
