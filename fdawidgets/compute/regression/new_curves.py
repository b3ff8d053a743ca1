"""New measurements as a model must see them, and what their holes cost its predictions."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.functional.smoothed import SmoothedCurves
from fdawidgets.compute.functional.smoothing import smooth
from fdawidgets.core.checks import Floats
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked

_DONORS, _CANDIDATES = 40, 400
_VALUES_AT_ONCE = 1_000_000


def smoothed_like(known: Curves, new: Curves | ArrayLike, grid: ArrayLike | None) -> Curves:
    """Return `new` as curves; raw measurements are smoothed as the `known` curves were."""
    if isinstance(new, Curves):
        if grid is not None:
            raise InputError("A grid belongs with raw measurements, and these curves are smoothed already.")
        return new
    if isinstance(known, SmoothedCurves):
        return known.smooth_new(new, grid)
    if grid is None:
        raise InputError("Say where these values were measured, by giving their grid.")
    return smooth(new, grid, known.basis)


def hole_variances(known: Curves, new: Curves, predict: Callable[[Curves], Floats]) -> Floats:
    """Return the mean squared change in known curves' predictions, were they measured as each new one."""
    variances = np.zeros(len(new))
    if not isinstance(known, SmoothedCurves) or not isinstance(new, SmoothedCurves):
        return variances
    grid, known_grid, holes = known.basis.places(new.grid), np.asarray(known.grid), np.isnan(new.values)
    rows = np.flatnonzero(holes.any(axis=1) | (not np.array_equal(grid, known_grid)))
    if not len(rows):
        return variances
    candidates = known[:: max(1, len(known) // _CANDIDATES)]
    donors = candidates[np.argsort(np.isnan(candidates.values).sum(axis=1), kind="stable")[:_DONORS]]
    # Each point gets the noise of the donor's next measurement.
    noise = np.nan_to_num(donors.values - donors(known_grid))
    order = np.argsort(known_grid)
    values = donors(grid) + noise[:, order[np.searchsorted(known_grid[order][:-1], grid)]]
    patterns, pattern = np.unique(holes[rows], axis=0, return_inverse=True)
    found, whole, step = [], predict(donors), max(1, _VALUES_AT_ONCE // values.size)
    for start in tracked(range(0, len(patterns), step)):
        holed = np.where(patterns[start : start + step, None], np.nan, values).reshape(-1, len(grid))
        changes = predict(known.smooth_new(holed, grid)).reshape(-1, len(donors)) - whole
        found.append(np.mean(changes**2, axis=1))
    variances[rows] = np.concatenate(found)[pattern.ravel()]
    return variances
