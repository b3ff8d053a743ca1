"""The mouse on a chart: clicks, handles to drag, and pans. Each gesture is one change of the model.

Call these in the chart's `__init__`. Whatever the mouse does, a control must do too.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import bqplot
import ipywidgets
import numpy as np

from fdawidgets.charts.series import Markers
from fdawidgets.widgets.kit.canvas import Canvas, plain_scale, send
from fdawidgets.widgets.kit.making import make
from fdawidgets.widgets.kit.panel import Chart
from fdawidgets.widgets.kit.theme import styled, themed

_CLEAR = b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
_DOUBLE_CLICK_SECONDS = 0.4
# Shares of the plot: about the width of a handle, and far less than a pixel.
_SAME_PLACE, _UNMOVED = 0.04, 1e-4
_GRIP_AREA = 380
_MOST_LARGE_GRIPS = 40


def on_click(chart: Chart, act: Callable[[float, float], object]) -> None:
    """Call `act(x, y)`, in the data's units, for a click anywhere but on a handle."""
    chart.canvas.tools.append(Clicks(chart.canvas, act))
    styled(chart.box, "fda-clickable")


def on_drag(
    chart: Chart,
    markers: Markers,
    move: Callable[[int, float, float], object],
    *,
    along: Literal["x", "y", "xy"] = "x",
    press: Callable[[int], object] | None = None,
    click: Callable[[int], object] | None = None,
) -> Handles:
    """Make `markers` handles: a drag calls `move(index, x, y)` with a place inside the axes.

    `press(index)` comes first, and `click(index)` last if the mouse never moved. The index is the marker's
    when it was pressed. The markers are always drawn where the model puts them, so they can ride on a curve.
    """
    handles = Handles(chart.canvas, markers, move, along, press, click)
    chart.canvas.tools.append(handles)
    styled(chart.box, f"fda-drag-{along}")
    return handles


def on_pan(chart: Chart, act: Callable[[float, float], object]) -> None:
    """Call `act(right, up)` for each move of a drag anywhere, in shares of the plot. It ends all pointing."""
    chart.canvas.tools.append(Pan(chart.canvas, act))
    styled(chart.box, "fda-turnable")


def _click_once(canvas: Canvas, across: float, up: float, gesture: object, act: Callable[[], object]) -> None:
    """Act, unless this is the second half of a double click, which would hit something else."""
    when, x, y = canvas.last_click or (-math.inf, 0, 0)
    if time.monotonic() - when > _DOUBLE_CLICK_SECONDS or math.hypot(across - x, (up - y) / 2) > _SAME_PLACE:
        with canvas.model.interacting(gesture):
            act()
        canvas.last_click = time.monotonic(), across, up


@dataclass
class Clicks:
    canvas: Canvas
    act: Callable[[float, float], object]

    def attach(self, parts: dict[str, Any]) -> None:
        # Of bqplot's marks, only an image says where it was clicked.
        image = make(ipywidgets.Image, value=_CLEAR, format="svg+xml", layout=self.canvas.box.layout)
        sheet = bqplot.Image(image=image, scales=self.canvas.shares)
        sheet.on_element_click(
            lambda _mark, event: self.at(event["data"]["click_x"], event["data"]["click_y"])
        )
        self.canvas.spots.on_element_click(self._on_spot)
        parts["marks"].insert(parts["marks"].index(self.canvas.spots), sheet)

    def follow(self) -> None:
        pass

    def at(self, across: float, up: float) -> None:
        x, y = self.canvas.drawing.x.value_at(across), self.canvas.drawing.y.value_at(up)
        _click_once(self.canvas, across, up, object(), lambda: self.act(x, y))

    def _on_spot(self, mark: bqplot.Mark, event: dict[str, Any]) -> None:
        if event["data"]["index"]:
            self.at(event["data"]["x"], event["data"]["y"])


@dataclass(eq=False)
class _Hold:
    """One press of the mouse, which is also the key of its gesture. Places are shares of the plot."""

    index: int
    place: tuple[float, float]
    moved: bool = False


@dataclass
class Handles:
    """Pale grips over the markers, which the browser moves by itself."""

    canvas: Canvas
    markers: Markers
    move: Callable[[int, float, float], object]
    along: str
    press: Callable[[int], object] | None
    click: Callable[[int], object] | None
    _hold: _Hold | None = None
    _following: bool = False

    def attach(self, parts: dict[str, Any]) -> None:
        x, y, _points = self.canvas.drawing.track(self.markers, (1e4, 1e4))
        self.grips = bqplot.Scatter(
            x=x / 1e4,
            y=y / 1e4,
            scales=self.canvas.shares,
            colors=[themed(self.markers.role)],
            default_size=_GRIP_AREA,
            apply_clip=False,
            enable_move=True,
            update_on_move=True,
            restrict_x=self.along == "x",
            restrict_y=self.along == "y",
        )
        # The browser merges changes of a trait while the kernel is busy; its drag events would pile up.
        self.grips.observe(self._on_move, list(self.along))
        self.grips.observe(self._on_hover, "hovered_point")
        self.grips.on_drag_start(self._on_press)
        self.grips.on_drag_end(self._on_release)
        parts["marks"].append(self.grips)

    def follow(self) -> None:
        # The browser knows a held grip by its index, so the grips stay as they are until it is let go.
        if self._hold is None and not self._following:
            x, y, self._points = self.canvas.drawing.track(self.markers, (1e4, 1e4))
            self._following = True
            try:
                send(self.grips, x=x / 1e4, y=y / 1e4)
                # Many would merge into one bar.
                self.grips.default_size = _GRIP_AREA if len(x) <= _MOST_LARGE_GRIPS else _GRIP_AREA // 8
            finally:
                self._following = False

    def _on_hover(self, change: Any) -> None:
        if change.new is None or change.new >= len(self.grips.x):
            self.canvas.point()
        elif self._hold is None:
            self.canvas.point(self.grips.x[change.new], self.grips.y[change.new])

    def _on_press(self, mark: bqplot.Mark, event: dict[str, Any]) -> None:
        with self.canvas.model.lock:
            self._hold = None
            self.follow()
            index, place = event["index"], (event["point"]["x"], event["point"]["y"])
            # A page that lags can still show a handle that has since gone.
            if index < len(self._points) and math.dist(place, self._grip(index)) < _SAME_PLACE / 4:
                self._hold = _Hold(index, place)
                if self.press:
                    with self.canvas.model.interacting(self._hold):
                        self.press(int(self._points[index]))

    def _on_move(self, change: Any) -> None:
        with self.canvas.model.lock:
            if self._hold is None:
                self.follow()  # undoes a late echo of a drag that has ended
            elif self._hold.index < min(len(self.grips.x), len(self.grips.y)):
                self._go(self._hold, self._grip(self._hold.index))

    def _on_release(self, mark: bqplot.Mark, event: dict[str, Any]) -> None:
        with self.canvas.model.lock:
            if hold := self._hold:
                self._go(hold, (event["point"]["x"], event["point"]["y"]))
                point, click, self._hold = int(self._points[hold.index]), self.click, None
                if click and not hold.moved:
                    _click_once(self.canvas, *hold.place, hold, lambda: click(point))
            self.follow()

    def _grip(self, index: int) -> tuple[float, float]:
        return float(self.grips.x[index]), float(self.grips.y[index])

    def _go(self, hold: _Hold, place: tuple[float, float]) -> None:
        if math.dist(place, hold.place) > _UNMOVED:
            hold.place, hold.moved = place, True
            (across, up), drawing = np.clip(place, 0, 1), self.canvas.drawing
            with self.canvas.model.interacting(hold):
                self.move(int(self._points[hold.index]), drawing.x.value_at(across), drawing.y.value_at(up))


@dataclass(eq=False)
class Pan:
    canvas: Canvas
    act: Callable[[float, float], object]

    def attach(self, parts: dict[str, Any]) -> None:
        # Panning two scales that no mark uses gives the drag's distance.
        self.scales = {"x": plain_scale(), "y": plain_scale()}
        for scale in self.scales.values():
            scale.observe(self._on_move, "min")
        parts["interaction"] = bqplot.PanZoom(
            scales={name: [scale] for name, scale in self.scales.items()}, allow_zoom=False
        )

    def follow(self) -> None:
        pass

    def _on_move(self, change: Any) -> None:
        moved = change.old - change.new
        with self.canvas.model.interacting(self):
            self.act(*((moved, 0.0) if change.owner is self.scales["x"] else (0.0, moved)))
