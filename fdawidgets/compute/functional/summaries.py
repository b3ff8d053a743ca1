"""Single figures that describe curves and their components."""

from collections.abc import Generator

import numpy as np

from fdawidgets.compute.functional.components import Components
from fdawidgets.compute.functional.curves import Curves
from fdawidgets.compute.functional.smoothed import SmoothedCurves

_BLOCK_POINTS = 10_000
_PEAK_POINTS = 1001
_MOST_PLACES = 40
# In standard errors. Many pairs of runs are tried, so the first is strict.
_CLEAR_GAIN, _ALLOWED_ERRORS = 3.5, 2


def rms_gap(one: Curves, other: Curves) -> float:
    """Return the root mean square, over the domain and the curves, of a difference in one basis."""
    gaps = (one - other).coefficients
    return float(np.sqrt(max(np.vecdot(gaps @ one.basis.gram, gaps).mean(), 0) / one.basis.length))


def covariance_gap(found: Components, known: Components) -> float:
    """Return the root mean square of the difference of two covariance surfaces, over that of the second."""
    shared = found.variances @ found.components.inner(known.components) ** 2 @ known.variances
    squares = known.variances @ known.variances
    return float(np.sqrt(np.maximum(found.variances @ found.variances - 2 * shared + squares, 0) / squares))


def steepest_rise(curve: Curves, start: float, end: float, least_gain: float) -> tuple[float, float] | None:
    """Return the place and height of the first derivative's highest peak between `start` and `end`.

    A peak counts only if it stands `least_gain` above the derivative's lowest value since `start`. For a
    smoothed curve, its measurements must show that gain, a fall after it, and a slope as steep.
    """
    start, end = curve.basis.places([start, end]).tolist()
    t = np.linspace(start, end, _PEAK_POINTS)
    slope = curve(t, 1)[0]
    rises, gains = np.diff(slope), slope - np.minimum.accumulate(slope)
    peaks = np.flatnonzero((rises[:-1] >= 0) & (rises[1:] < 0) & (gains[1:-1] >= least_gain)) + 1
    runs = _Runs(curve, start) if isinstance(curve, SmoothedCurves) and len(peaks) else None
    for peak in peaks[np.argsort(-slope[peaks], kind="stable")]:
        place, height = float(t[peak]), float(slope[peak])
        if runs is None:
            return place, height
        if runs.show_peak(place, least_gain):
            # A lower peak would be no answer, where the fit overshoots the real one.
            return (place, height) if height <= runs.steepest_near(place) + least_gain else None
    return None


class _Runs:
    """The least-squares slope of each run of a curve's measurements since `start`, whatever its fit."""

    def __init__(self, curve: SmoothedCurves, start: float) -> None:
        points, values = curve.measured(0)
        places, group = np.unique(np.asarray(points)[points >= start], return_inverse=True)
        group //= 1 + len(places) // _MOST_PLACES
        counts = np.bincount(group)
        places, means = (np.bincount(group, part[points >= start]) / counts for part in (points, values))
        first, last = np.triu_indices(len(places), 1)
        self._from, self._to, self._steps = places[first], places[last], last - first
        inside = (self._from[:, None] <= places) & (places <= self._to[:, None])
        offsets = inside * (places - (inside @ places / (self._steps + 1))[:, None])
        weights = offsets / np.vecdot(offsets, offsets)[:, None]
        self._slopes, self._loadings = weights @ means, weights * (curve.noise / np.sqrt(counts))
        self._variances = np.vecdot(self._loadings, self._loadings)
        self._filled = curve.filled(0)

    def show_peak(self, place: float, least_gain: float) -> bool:
        """Return whether a run across `place` is clearly steeper than an earlier one, and than a later one.

        Each needs three measurements, so that no single step makes a peak.
        """
        if any(low < place < high for low, high in self._filled):
            return False
        runs = np.flatnonzero(self._steps > 1)
        across = runs[(self._from[runs] <= place) & (place <= self._to[runs])]
        gains = self._slopes[across, None] - self._slopes[runs]
        shared = self._loadings[across] @ self._loadings[runs].T
        variances = self._variances[across, None] + self._variances[runs] - 2 * shared
        clear = (gains > 0) & (gains**2 >= _CLEAR_GAIN**2 * variances)
        rises = clear & (gains >= least_gain) & (self._to[runs] <= self._from[across, None])
        falls = clear & (self._from[runs] >= self._to[across, None])
        return bool((rises.any(axis=1) & falls.any(axis=1)).any())

    def steepest_near(self, place: float) -> float:
        """Return the steepest slope that the measurements around `place` allow."""
        near = (self._steps <= 2) & (self._from <= place) & (place <= self._to)
        return float((self._slopes + _ALLOWED_ERRORS * np.sqrt(self._variances))[near].max())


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
