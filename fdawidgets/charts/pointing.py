"""What a pointer can rest on in a chart, and the name and value that it finds there."""

from __future__ import annotations

import textwrap
from typing import NamedTuple

import numpy as np

from fdawidgets.charts import numbers
from fdawidgets.charts.axes import Axis
from fdawidgets.charts.drawing import Drawing, Size, Track
from fdawidgets.charts.series import Area, HeatMap, Line, Points, Series, Words
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import localize

_REACH, _LONG_SEGMENT = 9.0, 40.0
# A point wins over a line that is up to this many pixels nearer, and a line over a faint one or an area.
_HEAD_START = 2.0
_LONGEST_TITLE = 32


class Reading(NamedTuple):
    """`x` and `y` are in the data's units; `piece` is the part of the series that is pointed at."""

    series: Series
    piece: slice
    x: float
    y: float
    name: str
    values: tuple[str, ...]


def spots(drawing: Drawing, size: Size, most: int) -> tuple[Floats, Floats]:
    """Return at most `most` places, in shares of the plot, that between them lie near all there is."""
    tracks = sorted(_tracks(drawing, size).items(), key=lambda item: -_rank(item[0]))
    x: Floats = np.concatenate([[], *(track.x for _series, track in tracks)])
    y: Floats = np.concatenate([[], *(track.y for _series, track in tracks)])
    cell = 3.0
    while len(kept := np.unique(x // cell + 1j * (y // cell), return_index=True)[1]) > most:
        cell *= 1.25
    # The last lies on top.
    kept = np.sort(kept)[::-1]
    return x[kept] / size[0], y[kept] / size[1]


def read(drawing: Drawing, size: Size, across: float, up: float) -> Reading | None:
    """Return what lies nearest to a place, given in shares of the plot, if anything is near."""
    found, least = None, _REACH
    for series, track in _tracks(drawing, size).items():
        distances = np.hypot(track.x - across * size[0], track.y - up * size[1])
        nearest = int(distances.argmin())
        if (distance := distances[nearest] - _HEAD_START * _rank(series)) <= least:
            found, least = (series, track.x[nearest], track.y[nearest], track.points[nearest]), distance
    if found is None:
        return None
    series, x, y, point = found
    return _reading(drawing, size, series, x / size[0], y / size[1], int(point))


def _tracks(drawing: Drawing, size: Size) -> dict[Series, Track]:
    """Return the series that have something to say: a line without a name is only a guide to the eye."""
    telling = (
        series
        for series in drawing.visible_series()
        if not isinstance(series, Words)
        and (isinstance(series, Points | HeatMap) or series.label or series.name or series.names is not None)
    )
    return {series: track for series in telling if len((track := drawing.track(series, size)).x)}


def _said(axis: Axis, value: float) -> str:
    title = textwrap.shorten(localize(axis.label), _LONGEST_TITLE, placeholder="…")
    return f"{title}: {axis.say(value)}" if title else axis.say(value)


def _rank(series: Series) -> int:
    return 2 if isinstance(series, Points) else int(isinstance(series, Line) and not series.faint)


def _reading(drawing: Drawing, size: Size, series: Series, across: float, up: float, point: int) -> Reading:
    x, y = drawing.x.value_at(across), drawing.y.value_at(up)
    number, piece = (0, slice(0)) if isinstance(series, HeatMap) else series.piece(point)
    xs, ys = series.x[piece], series.y[piece]
    axes, extra = [drawing.x, drawing.y], []
    if isinstance(series, HeatMap):
        extra = [numbers.number(series.values.flat[point])]
    elif isinstance(series, Area) and series.is_bars:
        x, y = xs.mean(), ys[1]
    elif isinstance(series, Points):
        x, y = xs[0], ys[0]
    elif len(xs) == 2 and (xs[0] == xs[1] or ys[0] == ys[1]):
        axes = [drawing.x if xs[0] == xs[1] else drawing.y]
    else:
        ends = slice(point, point + 2)
        gaps = np.hypot(
            size[0] * (drawing.x.share(series.x[ends]) - across),
            size[1] * (drawing.y.share(series.y[ends]) - up),
        )
        if drawing.x.whole or np.nansum(gaps) < _LONG_SEGMENT:
            point += int(np.nanargmin(gaps))
            x, y = series.x[point], series.y[point]
    values = [_said(axis, float(x if axis is drawing.x else y)) for axis in axes]
    name = series.label or series.name or "" if series.names is None else series.names[number]
    return Reading(series, piece, float(x), float(y), str(localize(name)), (*extra, *values))
