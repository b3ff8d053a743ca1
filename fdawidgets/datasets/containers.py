"""The two kinds of data that widgets take: points, and curves on a shared grid."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fdawidgets.core.checks import Floats, as_floats, as_vector, frozen
from fdawidgets.core.dates import as_axis
from fdawidgets.core.messages import InputError
from fdawidgets.datasets.notices import Notice, with_keywords

Data = TypeVar("Data", "PointData", "CurveData")


@dataclass(frozen=True)
class Origin:
    """Where data was read from, and how. Only a reader sets it, so a changed copy of the data has none.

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


class Covariates(Mapping[str, NDArray[Any]]):
    """Read-only columns by name: floats with NaN for a missing value, or text with "" for one."""

    def __init__(self, columns: Mapping[str, Any]) -> None:
        self._columns = {str(name): numbers_or_labels(values, name) for name, values in columns.items()}

    def __getitem__(self, name: str) -> NDArray[Any]:
        return self._columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __repr__(self) -> str:
        return repr(self._columns)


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
    origin: Origin | None = field(default=None, init=False)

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
    A response of text labels becomes the codes 0, 1, ... of `classes`, which is otherwise empty.
    `covariates` maps the name of each further fact about the curves to one number or text a curve.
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
    classes: tuple[str, ...] = field(default=(), kw_only=True)
    covariates: Mapping[str, NDArray[Any]] = field(default_factory=dict, kw_only=True)
    origin: Origin | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        values, grid = as_floats(self.values, "values", gaps=True), as_axis(self.grid, "grid")
        y, classes = _coded(self.y, tuple(self.classes))
        covariates = self.covariates
        if not isinstance(covariates, Covariates):
            covariates = Covariates(covariates)
        elif any(column.shape != values.shape[:1] for column in covariates.values()):
            covariates = Covariates({})  # Carried over by `replace` from other curves.
        check_aligned(values, grid, y, covariates)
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
            classes=classes,
            covariates=covariates,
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


def check_aligned(values: Floats, grid: Floats, y: Floats | None, covariates: Mapping[str, Any]) -> None:
    if values.ndim != 2 or values.shape[1] != len(grid):
        raise InputError(
            "values has shape {shape}; it needs one row a curve and {points} columns, one a grid point.",
            shape=values.shape,
            points=len(grid),
        )
    for name, column in [("y", y), *covariates.items()]:
        if column is not None and len(column) != len(values):
            raise InputError(
                "{name} has {count} values for {curves} curves.",
                name=name,
                count=len(column),
                curves=len(values),
            )


def numbers_or_labels(values: Any, name: str) -> NDArray[Any]:
    """Return a read-only column: floats if every value is a number or missing, and otherwise text."""
    if np.asarray(values).dtype.kind not in "OUTM":
        return as_vector(values, name, gaps=True)
    import pandas as pd

    cells = pd.Series(np.ravel(np.asarray(values, dtype=object)))
    known = cells.notna() & ~cells.isin([""])
    if not any(isinstance(cell, str) or not hasattr(cell, "__float__") for cell in cells[known]):
        return as_vector(cells.where(known, np.nan).to_numpy(), name, gaps=True)
    return frozen(cells.map(str).where(known, "").to_numpy(object))


def read_from(origin: Origin, data: Data) -> Data:
    """Mark data that a reader has just made."""
    vars(data)["origin"] = origin
    return data


def _coded(response: Any, classes: tuple[str, ...]) -> tuple[Floats | None, tuple[str, ...]]:
    """Return the response as numbers, and the labels that they stand for."""
    if response is None:
        return None, ()
    y = numbers_or_labels(response, "y")
    if y.dtype == object:
        try:
            y = np.where(y == "", np.nan, y).astype(float)
        except ValueError:
            labels, codes = np.unique(y, return_inverse=True)
            y, classes = np.where(y == "", np.nan, codes), tuple(labels)
    return as_vector(y, "y"), classes if np.isin(y, range(len(classes))).all() else ()


def _describe(data: PointData | CurveData, summary: str) -> str:
    title = f" {data.title!r}" if data.title else ""
    notices = [
        with_keywords(notice, notice.arguments, notice.choices) if isinstance(notice, Notice) else notice
        for notice in data.notices
    ]
    return "\n  ".join([f"<{type(data).__name__}{title}: {summary}>", *notices])
