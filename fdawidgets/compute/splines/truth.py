"""Judge a fit against the curve behind simulated points."""

from collections.abc import Callable

import numpy as np

from fdawidgets.compute.splines.curve import FittedCurve
from fdawidgets.compute.splines.fit import SplineFit
from fdawidgets.core.checks import Floats

_MOST_PLACES = 1000
_SCAN_POINTS, _ZOOM_POINTS = 21, 11


def true_error(fit: FittedCurve, truth: Callable[[Floats], Floats]) -> float:
    """Return the mean squared distance from `fit` to `truth`, over the distinct x.

    Of more than 1,000 distinct x, 1,000 of evenly spread ranks stand for all.
    """
    x = _places(fit)
    return float(np.mean((fit.predict(x) - truth(x)) ** 2))


def truly_best_lam(fit: SplineFit, truth: Callable[[Floats], Floats]) -> float:
    """Return the λ with the lowest `true_error` on `fit`'s knots, to about a tenth of a decade."""
    x = _places(fit)
    target = truth(x)
    low, high = fit.gcv_curve.log_lams[[0, -1]]
    for count in (_SCAN_POINTS, _ZOOM_POINTS):
        grid = np.linspace(low, high, count)
        best = int(np.sum((fit.predict_for(10**grid, x) - target) ** 2, axis=1).argmin())
        low, high = grid[max(best - 1, 0)], grid[min(best + 1, count - 1)]
    return float(10 ** grid[best])


def _places(fit: FittedCurve) -> Floats:
    x = fit.points.distinct
    return x[np.linspace(0, len(x) - 1, min(len(x), _MOST_PLACES)).round().astype(int)]
