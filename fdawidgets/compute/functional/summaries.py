"""Single figures that describe curves and their components."""

from collections.abc import Generator

import numpy as np

from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.functional.smoothed import SmoothedCurves

_BLOCK_POINTS = 10_000
_PEAK_POINTS = 1001


def rms_gap(one: Curves, other: Curves) -> float:
    """Return the root mean square, over the domain, of the difference of two curves in one basis."""
    gap = one - other
    return float(np.sqrt(max(gap.inner(gap)[0, 0], 0) / one.basis.length))


def steepest_rise(curve: Curves, start: float, end: float, least_gain: float) -> tuple[float, float] | None:
    """Return the place and height of the first derivative's highest peak between `start` and `end`.

    A peak counts only if it stands `least_gain` above the derivative's lowest value since `start`.
    """
    t = np.linspace(start, end, _PEAK_POINTS)
    slope = curve(t, 1)[0]
    rises, gains = np.diff(slope), slope - np.minimum.accumulate(slope)
    peaks = np.flatnonzero((rises[:-1] >= 0) & (rises[1:] < 0) & (gains[1:-1] >= least_gain)) + 1
    if not len(peaks):
        return None
    highest = peaks[slope[peaks].argmax()]
    return float(t[highest]), float(slope[highest])


def generate_rms_residual(curves: SmoothedCurves, row: int) -> Generator[float, None, float]:
    """Yield the share done, and return the root mean square of one curve's residuals."""
    points, values = curves.measured(row)
    total = 0.0
    for start in range(0, len(points), _BLOCK_POINTS):
        if start:
            yield start / len(points)
        block = slice(start, start + _BLOCK_POINTS)
        total += np.sum((values[block] - curves[row](points[block])[0]) ** 2)
    return float(np.sqrt(total / len(points)))
