"""Measurements as callers pass them: arrays, or a DataFrame with its labels."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.curves import as_locked, as_names
from fdawidgets.core.checks import Floats
from fdawidgets.core.dates import as_axis
from fdawidgets.core.messages import InputError


class Measurements(NamedTuple):
    values: Floats
    grid: Floats
    names: tuple[Hashable, ...]


def as_measurements(values: Any, grid: Any, names: Any, usual_grid: Floats | None = None) -> Measurements:
    """Return (curves, points) values. Without `grid`, a table's labels are the grid, or else `usual_grid`."""
    labels = None
    if hasattr(values, "to_numpy") and hasattr(values, "index"):
        labels, own_names = _labels(values)
        names = own_names if names is None else names
        if any(getattr(dtype, "na_value", None) is not None for dtype in np.atleast_1d(values.dtypes)):
            values = values.astype(object).where(values.notna(), np.nan)
    points = _grid(labels, usual_grid) if grid is None else as_axis(grid, "grid")
    measured = as_locked(values, "values", gaps=True)
    if measured.shape in ((len(points),), (len(points), 1)):
        names = () if labels is not None and measured.ndim == 2 and len(names) > 1 else names
        measured = measured.reshape(1, -1)
    if measured.shape[1:] != (len(points),) or not measured.size:
        raise InputError(
            "values has shape {shape}; it needs a row for each curve and a column for each of the "
            "{points} grid points.",
            shape=measured.shape,
            points=len(points),
        )
    names = as_names(() if names is None else names, len(measured))
    if np.isnan(measured[:, 0]).any() and (empty := np.isnan(measured).all(axis=1)).any():
        row = int(empty.argmax())
        raise InputError(
            "Curve {name} has no measurements. Remove it.", name=names[row] if names else row + 1
        )
    return Measurements(measured, points, names)


def placed_in(basis: Basis, grid: Floats) -> Floats:
    """Return a grid as numbers on the basis's axis, all inside its domain."""
    points = basis.places(grid, "grid")
    low, high = basis.domain
    outside = points.min() < low - basis.slack or points.max() > high + basis.slack
    if outside and not getattr(basis, "repeats", False):
        raise InputError(
            "The grid runs from {first} to {last}, outside the basis's domain {domain}. Widen the domain.",
            first=points.min(),
            last=points.max(),
            domain=basis.domain,
        )
    return points


def _labels(table: Any) -> tuple[Any, Any]:
    """Return the labels along the grid of a DataFrame or a Series, and the names of its curves."""
    if not hasattr(table, "columns"):
        return table.index, () if table.name is None else (table.name,)
    return table.columns, () if _is_numbering(table.index) else table.index


def _grid(labels: Any, usual_grid: Floats | None) -> Floats:
    if labels is not None and not (usual_grid is not None and _is_numbering(labels)):
        try:
            return as_axis(labels, "grid")
        except InputError:
            if usual_grid is None:
                raise InputError(
                    "The table's headings are not all numbers or dates. Give the grid, or read it with "
                    "read_curves."
                ) from None
    if usual_grid is None:
        raise InputError("Give the grid: the places at which the values were measured.")
    return usual_grid


def _is_numbering(labels: Any) -> bool:
    """Return whether these are the 0, 1, 2, ... that a table has when nobody has labelled it."""
    return getattr(labels, "start", None) == 0 and getattr(labels, "step", None) == 1
