"""The two kinds of data that widgets take: points, and curves on a shared grid."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.checks import Floats, as_floats, as_vector
from fdawidgets.core.dates import as_axis
from fdawidgets.core.messages import InputError


@dataclass(frozen=True)
class Origin:
    """Where data was read from, and how.

    Attributes
    ----------
    source
        The path, or the name of the open file. None for a DataFrame or a nameless file.
    arguments
        The keywords that the reader was given: `reader(source, **arguments)` gives the same data.
    understood
        The value of each of the reader's keywords in the end, whether given or worked out.
    """

    source: str | None
    arguments: Mapping[str, Any]
    understood: Mapping[str, Any]


@dataclass(frozen=True, eq=False, repr=False)
class PointData:
    """Measurements `y` of shape (n,) at the places `x` of shape (n,), in any order.

    `truth` is the curve behind simulated data, and `notices` says what was left out or assumed in reading.
    The arrays are read-only copies. Instances are equal, and hashed, by identity.
    """

    x: Floats
    y: Floats
    x_label: str = "x"
    y_label: str = "y"
    title: str = ""
    truth: Callable[[ArrayLike], Floats] | None = None
    notices: tuple[str, ...] = ()
    origin: Origin | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        x, y = as_axis(self.x, "x"), as_vector(self.y, "y")
        check_paired(len(x), len(y))
        vars(self).update(x=x, y=y, notices=tuple(self.notices))

    def __repr__(self) -> str:
        span = f" from {self.x.min():g} to {self.x.max():g}" if len(self.x) else ""
        return _describe(self, f"{len(self.x):,} points, {self.y_label} against {self.x_label}{span}")


@dataclass(frozen=True, eq=False, repr=False)
class CurveData:
    """Curves `values` of shape (curves, points), with NaN for gaps, on a rising `grid` of shape (points,).

    `y` is the response, of shape (curves,), or None. `names` defaults to "1", "2", ... and `domain`, the
    curves' interval, to the grid's range. `notices` says what was left out or assumed in reading.
    The arrays are read-only copies. Instances are equal, and hashed, by identity.
    """

    values: Floats
    grid: Floats
    y: Floats | None = None
    names: tuple[str, ...] = ()
    grid_label: str = "t"
    value_label: str = "X(t)"
    y_label: str = "y"
    title: str = ""
    periodic: bool = False
    notices: tuple[str, ...] = ()
    domain: tuple[float, float] = field(default=(-np.inf, np.inf), kw_only=True)
    origin: Origin | None = field(default=None, kw_only=True)

    def __post_init__(self) -> None:
        values, grid = as_floats(self.values, "values", gaps=True), as_axis(self.grid, "grid")
        y = None if self.y is None else as_vector(self.y, "y")
        check_aligned(values, grid, y)
        if len(grid) < 2 or (np.diff(grid) <= 0).any():
            raise InputError("The grid must have at least 2 points, each greater than the one before.")
        names = tuple(self.names) or tuple(str(row + 1) for row in range(len(values)))
        if len(names) != len(values):
            raise InputError(
                "There are {names} names for {curves} curves.", names=len(names), curves=len(values)
            )
        low, high = self.domain if np.isfinite(self.domain).all() else (grid[0], grid[-1])
        if low > grid[0] or high < grid[-1]:
            raise InputError(
                "The domain, {low:g} to {high:g}, does not hold the whole grid.", low=low, high=high
            )
        vars(self).update(
            values=values,
            grid=grid,
            y=y,
            names=names,
            notices=tuple(self.notices),
            domain=(float(low), float(high)),
        )

    def __repr__(self) -> str:
        curves, points = self.values.shape
        response = "no response" if self.y is None else f"response {self.y_label}"
        span = f"{self.grid_label} from {self.grid[0]:g} to {self.grid[-1]:g}"
        return _describe(self, f"{curves:,} curves of {points:,} points, {span}, {response}")


def check_paired(x_count: int, y_count: int) -> None:
    if x_count != y_count:
        raise InputError("x has {x} values and y has {y}; they must pair up.", x=x_count, y=y_count)


def check_aligned(values: Floats, grid: Floats, y: Floats | None) -> None:
    if values.ndim != 2 or values.shape[1] != len(grid):
        raise InputError(
            "values has shape {shape}; it needs one row a curve and {points} columns, one a grid point.",
            shape=values.shape,
            points=len(grid),
        )
    if y is not None and len(y) != len(values):
        raise InputError("y has {count} values for {curves} curves.", count=len(y), curves=len(values))


def _describe(data: PointData | CurveData, summary: str) -> str:
    title = f" {data.title!r}" if data.title else ""
    return "\n  ".join([f"<{type(data).__name__}{title}: {summary}>", *data.notices])
