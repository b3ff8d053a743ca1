"""Tell from a spline's residuals whether the points hold more detail than its knots can follow."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

import numpy as np

from fdawidgets.compute.splines.scatter import MAX_KNOTS
from fdawidgets.core.checks import Floats

if TYPE_CHECKING:
    from fdawidgets.compute.splines.fit import SplineFit

USUAL_KNOTS = 40
_CORRELATIONS = 1 - np.geomspace(1, 0.005, 16)[:, None]
_BAND_EDGES = 40
# Twice the log-likelihood by which detail must beat correlated noise.
_EVIDENCE = 16
_KNOTS_PER_HALF_WAVE = 2


def leaves_pattern(fit: SplineFit) -> bool:
    """Return whether the residuals at neighbouring x are alike, beyond chance."""
    series = residual_series(fit)
    return bool(series[1:] @ series[:-1] * math.sqrt(len(series)) > series @ series)


def knots_needed(fit: SplineFit) -> int:
    """Return the usual number of knots, or more if the residuals hold finer detail.

    Correlated noise leaves a pattern too. So the residuals' spectrum is read both as AR(1) noise alone, and
    as such noise above some frequency with a curve below it. Only the second reading calls for knots.
    """
    count, first = len(fit.points.distinct), math.ceil(fit.df)
    last = min(2 * count // 3, MAX_KNOTS)
    if last <= max(first + 2, USUAL_KNOTS / _KNOTS_PER_HALF_WAVE) or not leaves_pattern(fit):
        return USUAL_KNOTS
    series = residual_series(fit)
    # Index k is k half waves. Bands of them stand for all, so that the work does not grow with n.
    power = abs(np.fft.rfft(np.append(series, series[::-1]))[:count]) ** 2
    edges = np.unique(
        np.append(np.geomspace(first, last, _BAND_EDGES), np.geomspace(last, count, _BAND_EDGES)).round()
    ).astype(int)
    sizes, energy = np.diff(edges), np.add.reduceat(power, edges[:-1]) + 1e-20 * power.sum()
    cosines = np.cos(np.pi * (edges[:-1] + edges[1:] - 1) / (2 * count))
    shapes = 1 / (1 + _CORRELATIONS**2 - 2 * _CORRELATIONS * cosines)
    above = _from_each(sizes * 1.0)
    as_noise = above * np.log(_from_each(energy / shapes) / above) + _from_each(sizes * np.log(shapes))
    # Each band of a curve has a variance of its own, at a price.
    as_curve = sizes * np.log(energy / sizes) + 3
    deviance = (np.cumsum(as_curve) - as_curve + as_noise.min(axis=0))[edges[:-1] <= last]
    best = int(deviance.argmin())
    if deviance[0] - deviance[best] < _EVIDENCE:
        return USUAL_KNOTS
    return max(min(_KNOTS_PER_HALF_WAVE * int(edges[best]), last), USUAL_KNOTS)


def _from_each(values: Floats) -> Floats:
    """Return the sums from each place to the end of the last axis."""
    return values[..., ::-1].cumsum(axis=-1)[..., ::-1]


def residual_series(fit: SplineFit) -> Floats:
    """Return one residual for each distinct x, in order, all with the same variance."""
    points, residuals = fit.points, fit.sorted_residuals
    if len(points.distinct) == points.n:
        return residuals
    starts = np.flatnonzero(np.diff(points.sorted.u, prepend=-1))
    return np.add.reduceat(residuals, starts) / np.sqrt(np.diff(starts, append=points.n))
