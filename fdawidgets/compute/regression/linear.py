"""Centring, and the share of y that a linear model explains."""

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.checks import Floats

_ROUNDING = 1e-14


def centre(y: Floats) -> Floats:
    """Subtract the mean, leaving exact zeros where y is constant but for rounding."""
    return y - y.mean() if np.ptp(y) > _ROUNDING * np.abs(y).max() else np.zeros_like(y)


def r_squared(y: Floats, predictions: Floats) -> Floats:
    """Return 1 - SSE/SST along the last axis of `predictions`; 0 where y is constant."""
    total = np.sum(centre(y) ** 2)
    errors = np.sum((y - predictions) ** 2, axis=-1)
    return 1 - errors / total if total else np.zeros_like(errors)


def adjust(r2: ArrayLike, n: int, df: ArrayLike) -> Floats:
    """Return the adjusted R² of a model with `df` degrees of freedom, the intercept included."""
    return 1 - (1 - np.asarray(r2)) * (n - 1) / (n - np.asarray(df))
