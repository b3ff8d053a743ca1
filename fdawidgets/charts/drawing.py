"""A chart as a plain description: axes, series and words, with no toolkit."""

from __future__ import annotations

from typing import Any, NamedTuple, TypeVar

import numpy as np

from fdawidgets.charts.axes import Axis
from fdawidgets.charts.looks import Role
from fdawidgets.charts.series import Area, Dots, HeatMap, Line, Markers, Points, Series, Words, thinned
from fdawidgets.core.checks import Floats, Indices

S = TypeVar("S", bound=Series)
Size = tuple[float, float]

_TRACK_STEP, _LONGEST_TRACK = 5.0, 4000
_MOST_CELLS_A_SIDE = 24


class Track(NamedTuple):
    """Where a series shows: pixels rightwards and upwards, each with the last point at or before it."""

    x: Floats
    y: Floats
    points: Indices


class Drawing:
    """Make the series once; then set the limits, and give the series their numbers.

    `description` is the picture in words, for screen readers. `note` is a visible remark, such as that the
    picture is thinned. A `square` drawing has equal scales and no axes.
    """

    def __init__(
        self,
        title: str = "",
        x_label: str = "",
        y_label: str = "",
        *,
        log_x: bool = False,
        log_y: bool = False,
        square: bool = False,
    ) -> None:
        self.title, self.square = title, square
        self.x, self.y = Axis(x_label, log=log_x), Axis(y_label, log=log_y, upright=True)
        self.series: list[Series] = []
        self.note = self.description = ""
        self._tracks: dict[Series, tuple[object, Track]] = {}

    def line(self, role: Role, label: str | None = None, **look: Any) -> Line:
        return self._add(Line((self.x, self.y), role, label, **look))

    def dots(self, role: Role, label: str | None = None, **look: Any) -> Dots:
        return self._add(Dots((self.x, self.y), role, label, **look))

    def area(self, role: Role, label: str | None = None, **look: Any) -> Area:
        return self._add(Area((self.x, self.y), role, label, **look))

    def markers(self, role: Role, label: str | None = None, **look: Any) -> Markers:
        return self._add(Markers((self.x, self.y), role, label, **look))

    def words(self, role: Role = "guide", **look: Any) -> Words:
        return self._add(Words((self.x, self.y), role, **look))

    def heat_map(self, label: str | None = None, role: Role = "chosen", **look: Any) -> HeatMap:
        return self._add(HeatMap((self.x, self.y), role, label, **look))

    def visible_series(self) -> list[Series]:
        """Return the series that have something to draw, from the back to the front."""
        return [series for series in self.series if len(series.x)]

    def track(self, series: Series, size: Size) -> Track:
        """Return places a few pixels apart along what shows of `series`, in a plot of `size` pixels."""
        key = series.version, self.x.ends, self.x.log, self.y.ends, self.y.log, size
        if series not in self._tracks or self._tracks[series][0] != key:
            x, y, points = _track(series, size[0] * self.x.share(series.x), size[1] * self.y.share(series.y))
            inside = (x >= -1) & (x <= size[0] + 1) & (y >= -1) & (y <= size[1] + 1)
            self._tracks[series] = key, Track(x[inside], y[inside], points[inside])
        return self._tracks[series][1]

    def _add(self, series: S) -> S:
        self.series.append(series)
        return series


def _track(series: Series, x: Floats, y: Floats) -> Track:
    if isinstance(series, Points):
        return Track(x, y, np.arange(len(x)))
    if isinstance(series, HeatMap):
        height, width = series.values.shape
        rows, columns = (part.ravel() for part in np.meshgrid(*map(_cells, (height, width))))
        across, up = (columns + 0.5) / width, (rows + 0.5) / height
        return Track(x[0] + across * (x[1] - x[0]), y[0] + up * (y[1] - y[0]), rows * width + columns)
    # What shoots far out of the chart would otherwise take up all the places.
    y = y.clip(-1000, 1500)
    across, up = x[1:] - x[:-1], y[1:] - y[:-1]
    lengths = np.fmax(np.hypot(across, up), 0)
    reached = lengths.cumsum()
    if not len(reached) or not reached[-1]:
        return Track(x, y, np.arange(len(x)))
    step = max(min(_TRACK_STEP, reached[-1]), reached[-1] / _LONGEST_TRACK)
    stops = np.arange(step / 2, reached[-1], step)
    points = np.searchsorted(reached, stops)
    along = 1 - (reached[points] - stops) / lengths[points]
    return Track(x[points] + along * across[points], y[points] + along * up[points], points)


def _cells(count: int) -> Indices:
    return thinned(count, _MOST_CELLS_A_SIDE)
