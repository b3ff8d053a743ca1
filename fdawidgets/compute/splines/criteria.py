"""The criteria by which the greedy search may rank its candidates."""

from __future__ import annotations

import math

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.compute.solver import gcv
from fdawidgets.compute.splines.candidates import Trials
from fdawidgets.compute.splines.scatter import Scatter
from fdawidgets.core.checks import Floats

KNOT_CRITERIA = ("correlation", "aic", "bic", "gcv")


def score(criterion: str, points: Scatter, trials: Trials) -> Floats:
    """Return each trial's score. AIC and BIC are n·log(SSE/n) plus 2 or log n for each degree of freedom."""
    if criterion == "correlation":
        return _correlation(points.total_squares, trials.sse, trials.y_dot_residual)
    if criterion == "gcv":
        return gcv(trials.sse, trials.df, points.n)
    misfit = points.n * np.log(np.maximum(trials.sse / points.n, np.finfo(float).tiny))
    return misfit + (2 if criterion == "aic" else math.log(points.n)) * trials.df


def cost(criterion: str, scores: ArrayLike, n: int) -> Floats:
    """Return scores on a scale where the lowest wins, and where ratios do not depend on the units of y."""
    values = np.asarray(scores, dtype=float)
    return -values if criterion == "correlation" else values if criterion == "gcv" else np.exp(values / n)


def _correlation(total: float, sse: ArrayLike, y_dot_residual: ArrayLike) -> Floats:
    """Return the correlation of y with its fit, from y's total squares, the SSE and y'(y - fit)."""
    covariance = total - np.asarray(y_dot_residual)
    spread = np.sqrt(np.maximum(2 * covariance - total + sse, 0)) * math.sqrt(total)
    return (covariance / np.where(spread > 1e-7 * total, spread, np.inf)).clip(0, 1)
