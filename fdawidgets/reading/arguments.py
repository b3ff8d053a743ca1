"""Turn whatever a widget's constructor was given into points or curves."""

import os
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from fdawidgets.core.checks import Floats, as_floats, as_vector
from fdawidgets.core.dates import as_axis, counted_from, start_of
from fdawidgets.core.messages import InputError
from fdawidgets.datasets.containers import Covariates, CurveData, PointData, check_paired, numbers_or_labels
from fdawidgets.datasets.limits import check_curve_values, check_points
from fdawidgets.reading.assembly import assemble_curves
from fdawidgets.reading.curves import read_curves
from fdawidgets.reading.dates import days_label
from fdawidgets.reading.loading import read_table
from fdawidgets.reading.points import read_points
from fdawidgets.reading.table import Table


def as_points(data: Any = None, x: Any = None, y: Any = None) -> PointData:
    """Return `PointData` within the limits, leaving out rows with a missing x or y.

    `data` is `PointData`, a Series (y against its index), an array of shape (n, 2), or a DataFrame or file
    whose columns `x` and `y` name. Without it they are arrays, paired by position; x may hold dates.
    """
    if isinstance(data, PointData) and x is None and y is None:
        check_points(len(data.x))
        return data
    if isinstance(data, pd.Series) and x is None and y is None:
        data, x, y = None, data.index, data
    if isinstance(data, np.ndarray | list | tuple) and x is None and y is None:
        pairs = _floats(data, "data")
        data, x, y = (None, *pairs.T) if pairs.shape[1:] == (2,) else (data, x, y)
    if (table := _table(data)) is not None and _is_name(x) and _is_name(y):
        return read_points(table, x, y)
    if data is not None or _is_name(x) or _is_name(y):
        raise InputError(
            "Give points as PointData, as a DataFrame or file with column names for x= and y=, or as two "
            "arrays x= and y=."
        )
    across, up = _column(x, "x"), _column(y, "y")
    check_paired(len(across), len(up))
    if not len(across):
        raise InputError("x and y are empty.")
    table = read_table(pd.concat([across, up], axis=1, keys=[_label(x, "x"), _label(y, "y")]))
    points = read_points(table, *table.names)
    return replace(points, x=counted_from(points.x, start_of(x)))


def as_curves(
    data: Any = None,
    values: Any = None,
    grid: Any = None,
    y: Any = None,
    *,
    groups: Any = None,
    covariates: Any = None,
) -> CurveData:
    """Return `CurveData` within the limits, leaving out curves that are empty or lack their response.

    `data` is `CurveData`, a DataFrame or a file. Without it, `values` has shape (curves, points) with NaN
    for gaps, on a `grid` of numbers or dates: by default a DataFrame's headings, or else 1, 2, 3, ...
    `y` (or a column's name), `groups` and `covariates` (a mapping, DataFrame or array) have one number or
    label a curve, paired by position. The last two join `CurveData.covariates`.
    """
    layout = "rows" if isinstance(values, pd.DataFrame) and data is None and grid is None else None
    if layout or (values is None and (isinstance(data, np.ndarray | list | tuple) or grid is not None)):
        data, values = values, data
    if (table := _table(data)) is not None and values is None:
        data, y = (
            read_curves(table, y if isinstance(y, str | int) else "", layout),
            None if _is_name(y) else y,
        )
    facts = _facts(covariates, "covariate") | _facts(groups, "group")
    if isinstance(data, CurveData) and values is None:
        check_curve_values(*data.values.shape)
        if y is None and not facts:
            return data
        fields = {name: value for name, value in vars(data).items() if name != "origin"}
    elif data is not None or values is None or isinstance(values, CurveData):
        raise InputError(
            "Give curves as CurveData, as a DataFrame or file, or as arrays values=, grid= and y=."
        )
    else:
        if len(shape := getattr(values, "shape", ())) == 2:
            check_curve_values(*shape)
        numbers = np.atleast_2d(_floats(values, "values"))
        check_curve_values(*numbers.shape[:2])
        places = np.arange(1.0, numbers.shape[1] + 1) if grid is None else as_axis(grid, "grid")
        names = [str(name) for name in values.index] if isinstance(values, pd.DataFrame) else ()
        fields = {"values": numbers, "grid": places, "y": None, "names": names, "notices": ()}
        fields |= {"covariates": {}, "grid_label": days_label(_label(grid, "t"), places)}
    if y is not None:
        fields |= {"y": numbers_or_labels(y, "y"), "y_label": _label(y, "y"), "classes": ()}
    fields["covariates"] = {**fields["covariates"], **Covariates(facts)}
    return assemble_curves(**fields)


def _facts(given: Any, default: str) -> dict[str, Any]:
    if given is None or (hasattr(given, "items") and not isinstance(given, pd.Series)):
        return {} if given is None else dict(given.items())
    if np.ndim(given) < 2:
        return {_label(given, default): given}
    return {f"{default} {place + 1}": column for place, column in pd.DataFrame(given).items()}  # type: ignore[operator]


def _table(data: Any) -> Any:
    try:
        data = pd.DataFrame(data) if isinstance(data, dict) else data
    except ValueError as error:
        raise InputError("The dictionary does not make a table ({cause}).", cause=error) from error
    return (
        data if isinstance(data, pd.DataFrame | Table | str | os.PathLike) or hasattr(data, "read") else None
    )


def _is_name(column: Any) -> bool:
    return column is None or isinstance(column, str | int)


def _label(values: Any, default: str) -> str:
    name = getattr(values, "name", None)
    return name if isinstance(name, str) and name.strip() else default


def _column(values: Any, name: str) -> "pd.Series[Any]":
    """Return dates as they are, and anything else as numbers."""
    if isinstance(values, list | tuple) or getattr(values, "ndim", 0) == 1:
        column = pd.Series(values).reset_index(drop=True)
        if pd.api.types.infer_dtype(column).startswith(("date", "time", "period", "string")):
            return column
    return pd.Series(as_vector(_floats(values, name), name, gaps=True))


def _floats(values: Any, name: str) -> Floats:
    if isinstance(values, pd.Series | pd.DataFrame) and values.isna().to_numpy().any():
        values = values.to_numpy(object, na_value=np.nan)  # numpy cannot convert pd.NA.
    return as_floats(values, name, gaps=True)
