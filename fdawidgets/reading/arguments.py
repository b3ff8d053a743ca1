"""Turn whatever a widget's constructor was given into points or curves."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fdawidgets.core.checks import Floats, as_floats, as_vector
from fdawidgets.core.messages import InputError
from fdawidgets.datasets.containers import CurveData, PointData, check_paired
from fdawidgets.datasets.limits import check_curve_values, check_points
from fdawidgets.reading.assembly import assemble_curves
from fdawidgets.reading.curves import read_curves
from fdawidgets.reading.loading import read_table
from fdawidgets.reading.points import read_points
from fdawidgets.reading.table import Table


def as_points(data: Any = None, x: Any = None, y: Any = None) -> PointData:
    """Return `PointData` within the limits, leaving out rows with a missing x or y.

    Parameters
    ----------
    data
        `PointData`, a DataFrame, a Series (y against its index), an array of shape (n, 2), a path or an open
        file; or None.
    x, y
        With a table, the names of its columns. Without `data`, arrays, lists or Series of shape (n,),
        paired by position; x may hold dates.
    """
    if isinstance(data, PointData) and x is None and y is None:
        check_points(len(data.x))
        return data
    if isinstance(data, np.ndarray | list | tuple) and x is None and y is None:
        pairs = _floats(data, "data")
        if pairs.shape[1:] == (2,):
            data, x, y = None, pairs[:, 0], pairs[:, 1]
    if isinstance(data, pd.Series):
        data = data.to_frame(data.name or "y").reset_index(names=data.index.name or "x")
    if _is_table(data) and _is_name(x) and _is_name(y):
        return read_points(_frame_or_file(data), x, y)
    if data is not None or _is_name(x) or _is_name(y):
        raise InputError(
            "Give points as PointData, as a DataFrame or file with column names for x= and y=, or as two "
            "arrays x= and y=."
        )
    across, up = _column(x, "x"), _column(y, "y")
    check_paired(len(across), len(up))
    check_points(len(across))
    if not len(across):
        raise InputError("x and y are empty.")
    frame = pd.concat([across, up], axis=1, keys=[_label(x, "x"), _label(y, "y")])
    table = read_table(frame)
    return replace(read_points(table, table.names[0], table.names[1]), origin=None)


def as_curves(data: Any = None, values: Any = None, grid: Any = None, y: Any = None) -> CurveData:
    """Return `CurveData` within the limits, leaving out curves that are empty or lack their response.

    Parameters
    ----------
    data
        `CurveData`, a DataFrame, a path or an open file; or None.
    values
        Without `data`, shape (curves, points), with NaN for gaps.
    grid
        Shape (points,), in any order. By default the headings of a DataFrame, or else 1, 2, 3, ...
    y
        Shape (curves,), paired by position; or the name of a table's column.
    """
    if values is None and (isinstance(data, np.ndarray | list | tuple) or grid is not None):
        data, values = None, data
    if isinstance(values, pd.DataFrame) and data is None and grid is None:
        return as_curves(read_curves(values, y if _is_name(y) else "", "rows"), y=None if _is_name(y) else y)
    if _is_table(data) and values is None:
        data = read_curves(_frame_or_file(data), y if _is_name(y) else "")
        y = None if _is_name(y) else y
    if isinstance(data, CurveData) and values is None:
        check_curve_values(*data.values.shape)
        if y is None:
            return data
        changes: dict[str, Any] = {"y": _vector(y, "y"), "y_label": _label(y, "y"), "origin": None}
        return assemble_curves(**vars(data) | changes)
    if data is not None or values is None or isinstance(values, CurveData):
        raise InputError(
            "Give curves as CurveData, as a DataFrame or file, or as arrays values=, grid= and y=."
        )
    if len(shape := getattr(values, "shape", ())) == 2:
        check_curve_values(*shape)
    numbers = np.atleast_2d(_floats(values, "values"))
    return assemble_curves(
        numbers,
        np.arange(1.0, numbers.shape[1] + 1) if grid is None else as_vector(grid, "grid"),
        None if y is None else _vector(y, "y"),
        [str(name) for name in values.index] if isinstance(values, pd.DataFrame) else (),
        grid_label=_label(grid, "t"),
        y_label=_label(y, "y"),
    )


def _is_table(data: Any) -> bool:
    return isinstance(data, pd.DataFrame | Table | dict | str | os.PathLike) or hasattr(data, "read")


def _frame_or_file(data: Any) -> Any:
    try:
        return pd.DataFrame(data) if isinstance(data, dict) else data
    except ValueError as error:
        raise InputError("The dictionary does not make a table ({cause}).", cause=error) from error


def _is_name(column: Any) -> bool:
    return column is None or isinstance(column, str | int)


def _label(values: Any, default: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name.strip() else default


def _column(values: Any, name: str) -> "pd.Series[Any]":
    """Return dates as they are, and anything else as numbers."""
    if (
        isinstance(values, pd.Series | pd.Index | list | tuple | np.ndarray)
        and getattr(values, "ndim", 1) == 1
    ):
        column = pd.Series(values).reset_index(drop=True)
        if pd.api.types.infer_dtype(column).startswith(("date", "time", "period", "string")):
            return column
    return pd.Series(_vector(values, name))


def _floats(values: Any, name: str) -> Floats:
    if isinstance(values, pd.Series | pd.DataFrame) and values.isna().to_numpy().any():
        values = values.to_numpy(object, na_value=np.nan)  # numpy cannot convert pd.NA.
    return as_floats(values, name, gaps=True)


def _vector(values: Any, name: str) -> Floats:
    return as_vector(_floats(values, name), name, gaps=True)
