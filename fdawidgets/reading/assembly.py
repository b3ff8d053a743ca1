"""The last step for curves from any source."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.containers import CurveData, check_aligned
from fdawidgets.reading.problems import listing


def assemble_curves(
    values: Floats,
    grid: Floats,
    y: Any,
    names: Sequence[str],
    notices: Sequence[str],
    covariates: Mapping[str, Any],
    **fields: Any,
) -> CurveData:
    """Sort the grid, and leave out the curves that have no values or lack their response."""
    check_aligned(values, grid, y, covariates)
    if (np.diff(grid) <= 0).any():
        values, grid = values[:, order := np.argsort(np.asarray(grid))], grid[order]
        if len(repeats := grid[1:][np.diff(grid) == 0]):
            raise InputError("The grid has the point {point:g} more than once. Keep one.", point=repeats[0])
    labels = np.array([name or str(row + 1) for row, name in enumerate(names or [""] * len(values))], object)
    empty = np.isnan(values).all(axis=1)
    unanswered = ~empty & (False if y is None else (y == "") if y.dtype == object else np.isnan(y))
    notices, kept = list(notices), ~(empty | unanswered)
    if not kept.any():
        raise InputError("No curve has a value.") if empty.all() else InputError("No curve has a response.")
    if empty.any():
        notices.append(_("Curves left out for having no values: {names}.", names=listing(labels[empty])))
    if unanswered.any():
        lacking = listing(labels[unanswered])
        notices.append(_("Curves left out for a missing response: {names}.", names=lacking))
    values, y = values if kept.all() else values[kept], None if y is None else y[kept]
    fields["covariates"] = {name: column[kept] for name, column in covariates.items()}
    return CurveData(values, grid, y, tuple(labels[kept]), notices=tuple(notices), **fields)
