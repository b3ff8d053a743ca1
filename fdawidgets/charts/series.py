"""What a chart draws. A series is made once, and then given new numbers, in the data's units."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.charts.axes import Axis
from fdawidgets.charts.looks import LOOKS, Dash, Role, channels
from fdawidgets.core.checks import Floats

MOST_DOTS = 2000
MOST_CURVES = 100
MOST_POINTS_A_CURVE = 200

Shape = Literal["circle", "diamond", "square", "triangle-up", "triangle-down"]
Names = Sequence[str] | None


def thinned(size: int, most: int) -> np.ndarray:
    """Return at most `most` evenly spread positions out of `size`, both ends included."""
    return np.linspace(0, size - 1, min(size, most)).round().astype(int)


def joined(rows: ArrayLike) -> Floats:
    """Join rows into one path with a gap after each: one mark draws far faster than many."""
    rows = np.atleast_2d(np.asarray(rows, dtype=float))
    return np.column_stack([rows, np.full(len(rows), np.nan)]).ravel()


def joined_where(kept: np.ndarray, x: np.ndarray, rows: np.ndarray) -> tuple[Floats, Floats]:
    """Return x and y of one path through the `kept` points of `rows`, with a gap after each row."""
    sent = joined(kept) != 0
    return joined(np.broadcast_to(x, rows.shape))[sent], joined(rows)[sent]


@dataclass(eq=False)
class Series:
    """Numbers with a look. The `label` is written beside them; a `name` shows only on pointing."""

    axes: tuple[Axis, Axis]
    role: Role
    label: str | None = None
    _: KW_ONLY
    name: str | None = None
    x: Floats = field(init=False, default_factory=lambda: np.empty(0))
    y: Floats = field(init=False, default_factory=lambda: np.empty(0))
    names: Names = field(init=False, default=None)
    version: int = field(init=False, default=0)
    """Rises when the numbers change, so that what is drawn from them can be kept."""

    def set(self, x: ArrayLike, y: ArrayLike, names: Names = None) -> None:
        """Draw y against x. If either has rows, each row is a piece of its own; `names` names each."""
        x, y = np.broadcast_arrays(x, y)
        if x.ndim == 2:
            x, y = joined(x), joined(y)
        self._keep(x, y, names)

    def clear(self) -> None:
        self._keep([], [], None)

    def piece(self, index: int) -> tuple[int, slice]:
        """Return the number of the piece that holds a point, and where that piece lies in x and y."""
        ends = np.concatenate([[-1], np.flatnonzero(np.isnan(self.x)), [len(self.x)]])
        number = int(np.searchsorted(ends, index)) - 1
        return number, slice(ends[number] + 1, ends[number + 1])

    def _keep(self, x: ArrayLike, y: ArrayLike, names: Names) -> None:
        x, y = (np.array(values, dtype=float).ravel() for values in (x, y))
        self.names = names
        if x.tobytes() != self.x.tobytes() or y.tobytes() != self.y.tobytes():
            self.x, self.y, self.version = x, y, self.version + 1


@dataclass(eq=False, kw_only=True)
class Line(Series):
    """One curve, many curves, or straight rules. A `faint` line is as pale as can still be seen."""

    width: float = 0.0
    dash: Dash | None = None
    faint: bool = False

    def __post_init__(self) -> None:
        self.width = self.width or LOOKS[self.role].width

    @property
    def pattern(self) -> Dash:
        return self.dash or LOOKS[self.role].dash

    def vertical(self, x: ArrayLike) -> None:
        """Draw a rule across the chart at each x. Set the limits first."""
        self.set(np.reshape(x, (-1, 1)), self.axes[1].limits)

    def horizontal(self, y: ArrayLike) -> None:
        self.set(self.axes[0].limits, np.reshape(y, (-1, 1)))

    def set_apart(
        self, x: ArrayLike, y: ArrayLike, where: ArrayLike, other: Line, names: Names = None
    ) -> None:
        """Draw the stretches `where` with the `other` line, as for what is filled in, and the rest here."""
        x, y, where = np.broadcast_arrays(x, y, np.asarray(where, dtype=bool))
        self.set(x, np.where(where, np.nan, y), names)
        # One more point to each side, so that the two lines meet.
        wider = where.copy()
        wider[..., 1:] |= where[..., :-1]
        wider[..., :-1] |= where[..., 1:]
        other.set(x, np.where(wider, y, np.nan), names) if where.any() else other.clear()


@dataclass(eq=False, kw_only=True)
class Points(Series):
    """A series whose every point is a piece of its own."""

    size: float

    def set(self, x: ArrayLike, y: ArrayLike, names: Names = None) -> None:
        x, y = np.broadcast_arrays(x, y)
        self._keep(x, y, names)

    def piece(self, index: int) -> tuple[int, slice]:
        return index, slice(index, index + 1)


@dataclass(eq=False, kw_only=True)
class Dots(Points):
    """A cloud of points, each `size` pixels across."""

    size: float = 5.5
    opacity: float = 0.8


@dataclass(eq=False, kw_only=True)
class Markers(Points):
    """A few points with a shape, `size` pixels across, above all else. They can be made to drag."""

    size: float = 11
    shape: Shape = "circle"


@dataclass(eq=False, kw_only=True)
class Words(Points):
    """Short texts at points of the chart."""

    size: float = 12
    align: Literal["start", "middle", "end"] = "start"

    def write(self, x: ArrayLike, y: ArrayLike, words: Sequence[str]) -> None:
        self.set(x, y, words)


@dataclass(eq=False, kw_only=True)
class Area(Series):
    """Filled shapes. `set` takes their outlines; where they overlap, the colour stays even."""

    opacity: float = 0.2
    outline: float = 0.0
    is_bars: bool = field(init=False, default=False)

    def between(self, x: ArrayLike, low: ArrayLike, high: ArrayLike) -> None:
        x, low, high = np.broadcast_arrays(x, low, high)
        known = np.isfinite(low) & np.isfinite(high)
        x, low, high = x[known], low[known], high[known]
        self.set(np.concatenate([x, x[::-1]]), np.concatenate([low, high[::-1]]))
        self.is_bars = False

    def bars(
        self, x: ArrayLike, heights: ArrayLike, width: float, base: float = 0.0, names: Names = None
    ) -> None:
        corners_x = np.reshape(x, (-1, 1)) + width / 2 * np.array([-1, -1, 1, 1])
        self.set(corners_x, np.where([False, True, True, False], np.reshape(heights, (-1, 1)), base), names)
        self.is_bars = True


@dataclass(eq=False, kw_only=True)
class HeatMap(Series):
    """A surface: the role's colour above zero, and the `below` role's under it, fading out towards zero."""

    below: Role = "fit"
    values: Floats = field(init=False, default_factory=lambda: np.empty((0, 0)))
    reach: float = field(init=False, default=1.0)

    def fill(self, x: ArrayLike, y: ArrayLike, values: ArrayLike, *, reach: float | None = None) -> None:
        """Draw `values[j, i]` at evenly spaced x[i] and y[j]. The colour is full at ±`reach`."""
        self.values = np.array(values, dtype=float)
        self.reach = reach or float(np.abs(self.values[np.isfinite(self.values)]).max(initial=0)) or 1.0
        self._keep(_outer_edges(x), _outer_edges(y), None)
        self.version += 1

    def pixels(self) -> np.ndarray:
        """Return red, green, blue and opacity as bytes, the top row first."""
        strength = np.nan_to_num(self.values[::-1, :, None] / self.reach).clip(-1, 1)
        above, below = (channels(LOOKS[role].colour) for role in (self.role, self.below))
        return np.dstack([np.where(strength < 0, below, above), 255 * np.abs(strength)]).astype(np.uint8)


def _outer_edges(centres: ArrayLike) -> tuple[float, float]:
    centres = np.asarray(centres, dtype=float)
    half = np.ptp(centres) / (2 * (len(centres) - 1)) if len(centres) > 1 else 0.5
    return centres[0] - half, centres[-1] + half
