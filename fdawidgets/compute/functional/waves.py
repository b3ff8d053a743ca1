"""Cut a record of sea-surface elevation into single waves."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.checks import Floats, Indices, as_count, as_vector, frozen
from fdawidgets.core.messages import InputError
from fdawidgets.core.progress import tracked

_MAX_VALUES = 20_000_000
_BLOCK_VALUES = 500_000
_BISECTIONS = 52


@dataclass(frozen=True, eq=False, repr=False)
class Waves:
    """Waves as curves on [0, 1]: `values` is (waves, points), and the rest hold one number a wave."""

    values: Floats
    grid: Floats
    energy: Floats
    periods: Floats
    starts: Floats

    def __repr__(self) -> str:
        count, points = self.values.shape
        return f"Waves({count} of {points} points, mean period {self.periods.mean():.3g})"


def cut_waves(elevation: ArrayLike, time: ArrayLike, points: int = 101) -> Waves:
    """Cut a record at its zero down-crossings, after subtracting its mean.

    Parameters
    ----------
    elevation : (samples,)
    time : (samples,) or float
        The rising sample times, or their spacing.
    points : int
        How many equally spaced points each wave is resampled to, on a cubic spline through the record.

    Returns
    -------
    Waves
        A wave's energy is the integral of its squared elevation over real time.
    """
    from scipy.interpolate import CubicSpline

    height = as_vector(elevation, "elevation")
    times = _sample_times(time, len(height))
    points = as_count(points, "points", 2)
    height = height - height.mean() if len(height) else height
    before = np.flatnonzero((height[:-1] > 0) & (height[1:] <= 0))
    if len(before) < 2:
        raise InputError("The record holds no whole wave: it must fall through its mean at least twice.")
    as_count(points, "points", 2, _MAX_VALUES // (len(before) - 1))

    # Counting from the first sample keeps the digits that time stamps would use up.
    spline = CubicSpline(times - times[0], height)
    crossings = _crossings(spline, before)
    periods = np.diff(crossings)
    grid = np.linspace(0, 1, points)
    values, step = np.empty((len(periods), points)), 1 + _BLOCK_VALUES // points
    for start in tracked(range(0, len(periods), step)):
        block = slice(start, start + step)
        values[block] = spline(crossings[:-1][block, None] + periods[block, None] * grid)
    energy = np.diff(_squared(spline).antiderivative()(crossings))
    return Waves(*map(frozen, (values, grid, energy, periods, times[0] + crossings[:-1])))


def _sample_times(time: ArrayLike, count: int) -> Floats:
    times = as_vector(time, "time")
    if np.ndim(time) == 0:
        times = times[0] * np.arange(count)
    if len(times) != count:
        raise InputError(
            "time has {times} values and elevation has {count}; they must match.",
            times=len(times),
            count=count,
        )
    stalls = np.flatnonzero(np.diff(times) <= 0)
    if len(stalls):
        raise InputError("time must rise, and does not at position {position}.", position=stalls[0] + 1)
    return times


def _crossings(spline: Any, before: Indices) -> Floats:
    starts, cubics = spline.x[before], spline.c[:, before]
    low, high = np.zeros(len(before)), spline.x[before + 1] - starts
    for _step in range(_BISECTIONS):
        middle = (low + high) / 2
        above = np.polyval(cubics, middle) > 0
        low, high = np.where(above, middle, low), np.where(above, high, middle)
    return starts + high


def _squared(spline: Any) -> Any:
    square = np.zeros((7, spline.c.shape[1]))
    for power, row in enumerate(spline.c):
        square[power : power + 4] += row * spline.c
    return spline.construct_fast(square, spline.x)
