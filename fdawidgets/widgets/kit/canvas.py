"""A drawing on the page, in as few messages as can be.

bqplot draws the lines, dots and areas: one mark each, which is sent only when its numbers change. All the
rest (titles, ticks, labels, markers) is two pieces of HTML, as each would cost bqplot a message.
"""

from __future__ import annotations

import time
from typing import Any, Protocol

import bqplot
import ipywidgets
import numpy as np

from fdawidgets.charts import pointing
from fdawidgets.charts.drawing import Drawing, Size
from fdawidgets.charts.series import Area, Dots, Line, Series, joined
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import localize, speaking
from fdawidgets.widgets.kit import overlay
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.theme import themed

_MOST_SPOTS = 700
_SPOT_AREA = 150
_SECONDS_BETWEEN_SPOTS = 1.0


class Tool(Protocol):
    """Something that lets the mouse act on a chart."""

    def attach(self, parts: dict[str, Any]) -> None:
        """Add to the arguments of the figure, which is about to be made."""

    def follow(self) -> None:
        """Catch up with the drawing."""


def plain_scale(low: float = 0, high: float = 1) -> bqplot.LinearScale:
    return bqplot.LinearScale(min=low, max=high, allow_padding=False)


def send(mark: bqplot.Mark, **traits: Any) -> None:
    """Send, as one message, those of `traits` that differ. bqplot itself takes a gap for a change."""
    with mark.hold_sync():
        for name, value in traits.items():
            if np.asarray(getattr(mark, name), float).tobytes() != np.asarray(value, float).tobytes():
                setattr(mark, name, value)


class Canvas:
    def __init__(self, drawing: Drawing, model: Any) -> None:
        self.drawing, self.model = drawing, model
        self.tools: list[Tool] = []
        self.marks: dict[Series, bqplot.Mark] = {}
        self.figure: bqplot.Figure | None = None
        self.last_click: tuple[float, float, float] | None = None
        self._frame = make(ipywidgets.HTML, "fda-frame")
        self._over = make(ipywidgets.HTML, "fda-layer", "fda-over")
        shape = ["fda-square"] if drawing.square else []
        self.box = make(ipywidgets.Box, "fda-panel", "fda-chart", *shape, children=[self._frame, self._over])
        self._sent: dict[Series, object] = {}
        self._spotted: object = None
        self._spotted_at = 0.0

    def paint(self, size: Size) -> None:
        self.size = (size[1], size[1]) if self.drawing.square else size
        margins = overlay.margins(self.drawing)
        if self.figure is None:
            self._build(margins)
        else:
            self.figure.fig_margin = margins
            for name, axis in (("x", self.drawing.x), ("y", self.drawing.y)):
                send(self._scales[name], min=axis.ends[0], max=axis.ends[1])
            for series, mark in self.marks.items():
                if self._sent[series] != self._state(series):
                    send(mark, **self._numbers(series))
            self._name_axes()
        for tool in self.tools:
            tool.follow()
        self._frame.value, self._html = overlay.html(self.drawing, self.size)
        self._over.value = self._html

    def with_axes(self) -> bqplot.Figure:
        """Return the figure with bqplot's own axes, which the widget hides, for use on its own."""
        if self.figure is not None and not self.figure.axes and not self.drawing.square:
            self.figure.axes = [
                bqplot.Axis(scale=self._scales[name], side=side, grid_lines="none")
                for name, side in (("x", "bottom"), ("y", "left"))
            ]
            self._name_axes()
        return self.figure

    def point(self, across: float | None = None, up: float = 0.0) -> None:
        """Show the name and value of what lies at a place, in shares of the plot; with no place, nothing."""
        with self.model.lock, speaking(self.model.language):
            reading = None if across is None else pointing.read(self.drawing, self.size, across, up)
            self._over.value = self._html + (overlay.tip(self.drawing, reading) if reading else "")

    def _lay_spots(self) -> None:
        """Put clear spots over all that can be pointed at. This waits for the pointer: redraws are free."""
        with self.model.lock:
            state = self.drawing.x.ends, self.drawing.y.ends, [one.version for one in self.drawing.series]
            if state != self._spotted:
                self._spotted, self._spotted_at = state, time.monotonic()
                x, y = pointing.spots(self.drawing, self.size, _MOST_SPOTS)
                send(self.spots, x=np.append(0.5, x), y=np.append(0.5, y))

    def _build(self, margins: dict[str, int]) -> None:
        self._scales = {"x": plain_scale(*self.drawing.x.ends), "y": plain_scale(*self.drawing.y.ends)}
        self.shares = dict.fromkeys("xy", plain_scale())
        self.marks = {
            series: bqplot.Lines(scales=self._scales, **_look(series), **self._numbers(series))
            for series in self.drawing.series
            if isinstance(series, Line | Dots | Area)
        }
        # The style sheet spreads the first spot over the figure until the pointer has come in.
        self.spots = bqplot.Scatter(
            x=[0.5],
            y=[0.5],
            scales=self.shares,
            colors=["transparent"],
            default_size=_SPOT_AREA,
            apply_clip=False,
        )
        self.spots.observe(self._on_spot, "hovered_point")
        parts: dict[str, Any] = {"marks": [*self.marks.values(), self.spots]}
        for tool in self.tools:
            tool.attach(parts)
        self.figure = make(
            bqplot.Figure,
            scale_x=self._scales["x"],
            scale_y=self._scales["y"],
            padding_y=0,
            display_toolbar=False,
            fig_margin=margins,
            layout=self.box.layout,
            **parts,
        )
        self.box.children = self._frame, self._over, self.figure

    def _on_spot(self, change: Any) -> None:
        if change.new and change.new < len(self.spots.x):
            self.point(self.spots.x[change.new], self.spots.y[change.new])
        else:
            self.point()
        # New spots cost the browser dearly, so a chart that plays under the pointer gets few.
        if change.new == 0 or time.monotonic() - self._spotted_at > _SECONDS_BETWEEN_SPOTS:
            self._lay_spots()

    def _name_axes(self) -> None:
        own = self.figure.axes if self.figure else ()
        for widget, axis in zip(own, (self.drawing.x, self.drawing.y), strict=False):
            widget.label = ("log₁₀ " if axis.log else "") + localize(axis.label)

    def _state(self, series: Series) -> object:
        return series.version, self.drawing.x.log, self.drawing.y.log, _stroke_width(series)

    def _numbers(self, series: Series) -> dict[str, Floats | float]:
        self._sent[series] = self._state(series)
        x, y = self.drawing.x.place(series.x), self.drawing.y.place(series.y)
        if isinstance(series, Dots):
            # Round-capped strokes of no length are many times faster than a Scatter.
            x, y = joined(x[:, None]), joined(y[:, None])
        # bqplot sees a gap only in y.
        return {"x": x, "y": np.where(np.isnan(x), np.nan, y), "stroke_width": _stroke_width(series)}


def _stroke_width(series: Series) -> float:
    if isinstance(series, Area):
        return series.outline
    return series.size if isinstance(series, Dots) else series.width if isinstance(series, Line) else 0


def _look(series: Line | Dots | Area) -> dict[str, Any]:
    if isinstance(series, Line):
        return {
            "colors": [themed(series.role, "faint" if series.faint else "full")],
            "line_style": series.pattern,
        }
    colours = [themed(series.role)]
    if isinstance(series, Dots):
        return {"colors": colours, "opacities": [series.opacity]}
    return {"colors": colours, "fill": "inside", "fill_colors": colours, "fill_opacities": [series.opacity]}
