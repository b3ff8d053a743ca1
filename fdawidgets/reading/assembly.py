"""The last step for curves from any source."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError, _
from fdawidgets.datasets.containers import CurveData, check_aligned
from fdawidgets.datasets.limits import check_curve_values
from fdawidgets.reading.problems import listing


def assemble_curves(
    values: Floats,
    grid: Floats,
    y: Floats | None,
    names: Sequence[str] = (),
    notices: Sequence[str] = (),
    **fields: Any,
) -> CurveData:
    """Sort the grid, and leave out the curves that have under two values or lack their response."""
    check_aligned(values, grid, y)
    check_curve_values(*values.shape)
    if (np.diff(grid) <= 0).any():
        order = np.argsort(grid)
        values, grid = values[:, order], grid[order]
        if len(repeats := grid[1:][np.diff(grid) == 0]):
            raise InputError("The grid has the point {point:g} more than once. Keep one.", point=repeats[0])
    labels = np.array([name or str(row + 1) for row, name in enumerate(names or [""] * len(values))], object)
    empty = np.isfinite(values).sum(axis=1) < 2
    unanswered = ~empty & (False if y is None else np.isnan(y))
    notices = list(notices)
    if empty.any():
        notices.append(
            _("Curves left out for having fewer than two values: {names}.", names=listing(labels[empty]))
        )
    if unanswered.any():
        notices.append(
            _("Curves left out for a missing response: {names}.", names=listing(labels[unanswered]))
        )
    kept = ~(empty | unanswered)
    if empty.all():
        raise InputError("No curve has two or more values.")
    if not kept.any():
        raise InputError("No curve has a response.")
    if not kept.all():
        values, y = values[kept], None if y is None else y[kept]
    return CurveData(values, grid, y, tuple(labels[kept]), notices=tuple(notices), **fields)
