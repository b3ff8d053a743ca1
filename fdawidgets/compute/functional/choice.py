"""Bases that suit a grid: knots where the points are, the true period, and a size that the data call for."""

from __future__ import annotations

import math
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.functional.abstract_basis import MAX_BASIS_SIZE
from fdawidgets.compute.functional.bases import Basis, BSplineBasis, FourierBasis, IndicatorBasis
from fdawidgets.core.checks import Floats, as_count, check_choice
from fdawidgets.core.dates import as_axis, places_from, start_of
from fdawidgets.core.messages import InputError

KINDS = ("bspline", "fourier", "indicator")
# A grid from 0 to one of these holds both ends of its cycle.
_WHOLE_CYCLES = (1, 2 * math.pi, 12, 24, 360, 365)
_DAYS_A_MONTH = 365.25 / 12
_SIZES = (15, 25, 41, 65, 101)
_FEW_POINTS = 20
_UNEVEN = 3
# Past this share of the points, a basis nearly interpolates.
_CROWDED = 0.8
_WORTH_GROWING = 0.85
_CLOSE_ENOUGH = 1e-9


def make_basis(
    kind: str, size: int, grid: ArrayLike, *, period: Any = None, domain: tuple[float, float] | None = None
) -> Basis:
    """Return a "bspline", "fourier" or "indicator" basis for a grid of numbers or dates.

    Knots go where the points are. A Fourier basis has the period of the grid, which is its span and one
    step more, unless `period` gives another. `domain` counts only if it is wider than the grid.
    """
    check_choice(kind, "kind", KINDS)
    size, axis = as_count(size, "size", 1, MAX_BASIS_SIZE), as_axis(grid, "grid")
    points, start = np.unique(np.asarray(axis)), start_of(axis)
    if len(points) < 2:
        raise InputError("A curve needs a grid of at least 2 different points.")
    ends = (float(points[0]), float(points[-1]))
    wider = domain if domain is not None and tuple(domain) != ends else None
    if kind == "fourier":
        cycle = wider if wider and period is None else _cycle(points, period)
        return FourierBasis(size, cycle, start=start, repeats=period is not None)
    if period is not None:
        raise InputError("Only a Fourier basis has a period. Choose that basis, or leave the period out.")
    last, crowded = len(points) - 1, size > _CROWDED * len(points)
    if not crowded and np.ptp(steps := np.diff(points)) <= 1e-6 * steps[0]:
        return (BSplineBasis if kind == "bspline" else IndicatorBasis)(size, wider or ends, start=start)
    if kind == "indicator":
        ranks = (
            np.linspace(-0.5, last + 0.5, size + 1) if size <= last + 1 else np.linspace(0, last, size + 1)
        )
        return IndicatorBasis(size, wider or ends, start=start, knots=_at_ranks(points, ranks))
    # Interpolation is stable only if the points next to the ends are no knots.
    margin = crowded and last > 2 and size <= len(points)
    ranks = np.linspace(margin, last - margin, max(size - 2, 2))
    return BSplineBasis(size, wider or ends, start=start, knots=_at_ranks(points, ranks))


def suitable_size(kind: str, values: Floats, grid: Floats, period: Any, unseen: float) -> int:
    """Return the least size past which more functions no longer fit these complete curves clearly better.

    `unseen` is the sum of squares of the noise that filled-in values lack.
    """
    points = np.unique(grid)
    count, steps = len(points), np.diff(points)
    if kind == "bspline" and 2 < count <= _FEW_POINTS and steps.max() > _UNEVEN * steps.min():
        return count + 2  # a knot at every point
    most = max(count - 1 + count % 2, 3) if kind == "fourier" else max(count, 4 if kind == "bspline" else 2)
    if count <= _FEW_POINTS:
        return most
    centred = values - values.mean()
    total, sizes = np.vdot(centred, centred), [size for size in _SIZES if size <= _CROWDED * count]
    scores = []
    for size in sizes:
        design = make_basis(kind, size, grid, period=period)(grid)
        fitted = np.linalg.solve(design.T @ design + _CLOSE_ENOUGH * np.eye(size), (centred @ design).T)
        errors = centred - fitted.T @ design.T
        squares, room = np.vdot(errors, errors), 1 - size / len(grid)
        if squares + unseen <= _CLOSE_ENOUGH * total:
            return size
        scores.append((squares + unseen * room) / room**2)
    return sizes[int(np.argmax(_WORTH_GROWING * np.array(scores) <= min(scores)))]


def _at_ranks(points: Floats, ranks: Floats) -> tuple[float, ...]:
    return tuple(np.interp(ranks[1:-1], np.arange(len(points)), points).tolist())


def _cycle(points: Floats, period: Any) -> tuple[float, float]:
    """Return one period, with the grid in its middle if it fits there."""
    span = float(points[-1] - points[0])
    length = _own_period(points) if period is None else _as_period(period)
    low = float(points[0]) - max(length - span, 0) / 2
    return low, low + length


def _own_period(points: Floats) -> float:
    span, steps = float(points[-1] - points[0]), np.diff(points)
    if points[0] == 0 and any(math.isclose(span, cycle, rel_tol=1e-4) for cycle in _WHOLE_CYCLES):
        return span
    step = float(np.median(steps))
    months = round(step / _DAYS_A_MONTH)
    # Calendar months differ in length, so their median is no measure of the one that closes the cycle.
    if months and np.ptp(steps) > 0 and abs(step - months * _DAYS_A_MONTH) < 1.5:
        return round((round(span / _DAYS_A_MONTH) + months) * _DAYS_A_MONTH)
    return span + step


def _as_period(period: Any) -> float:
    length = period if isinstance(period, int | float) else places_from(period, "period", None)[()]
    if not isinstance(length, Real) or not 0 < float(length) < math.inf:
        raise InputError("The period is {period}; it must be a number above 0.", period=period)
    return float(length)
