"""The knots and the degree of a spline, from what a caller gives."""

from __future__ import annotations

from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.splines.scatter import MAX_DEGREE, MAX_KNOTS, Scatter, distinct_values
from fdawidgets.core.checks import Floats, Indices, as_count, check_choice, frozen
from fdawidgets.core.dates import as_axis
from fdawidgets.core.messages import InputError

Knots = ArrayLike | str | None
_MOST_FIXED_KNOTS = 35


def fixed_knots(x: ArrayLike) -> Floats:
    """Return the fixed rule's K = min(⌊distinct x / 4⌋, 35) knots, at the quantiles (k + 1)/(K + 2)."""
    return _fixed_rule(distinct_values(np.sort(np.asarray(as_axis(x, "x")))))


def as_knots(knots: Knots, points: Scatter) -> Floats:
    """Return sorted positions for a count, for positions, or for the fixed rule."""
    if knots is None or (isinstance(knots, str) and knots == "fixed"):
        return _fixed_rule(points.distinct)
    if isinstance(knots, Integral):
        return points.evenly(as_count(knots, "knots", 0, MAX_KNOTS))
    if isinstance(knots, str) and points.start is None:
        check_choice(knots, "knots", ("fixed",))
    return points.as_knots(knots)


def counted(knots: Floats) -> tuple[Floats, Indices]:
    """Return the distinct values of sorted `knots`, and how often each stands."""
    if (knots[1:] > knots[:-1]).all():
        return knots, np.ones(len(knots), dtype=np.intp)
    return np.unique(knots, return_counts=True)


def as_degree(value: int, points: Scatter) -> int:
    """Return a degree that the points can carry."""
    degree, count = as_count(value, "degree", 1, MAX_DEGREE), len(points.distinct)
    if count >= degree + 2:
        return degree
    if degree == 3:
        raise InputError(
            "x has {count} distinct values; a cubic spline needs at least 5. Try degree=1.", count=count
        )
    raise InputError(
        "x has {count} distinct values; a quadratic spline needs at least 4. Try degree=1.", count=count
    )


def _fixed_rule(distinct: Floats) -> Floats:
    count = min(len(distinct) // 4, _MOST_FIXED_KNOTS)
    ranks = np.arange(2, count + 2) / (count + 2) * (len(distinct) - 1)
    below = ranks.astype(int)
    return frozen(distinct[below] + (ranks - below) * (distinct[below + 1] - distinct[below]))
