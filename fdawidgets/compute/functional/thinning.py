"""Hide measurements on purpose, to see what sparse data cost."""

import numpy as np
from numpy.typing import ArrayLike

from fdawidgets.core.checks import Floats, Seed, as_count, as_floats, as_seed, frozen


def thin(values: ArrayLike, points: int, *, seed: Seed = 0) -> Floats:
    """Return (curves, points) values with all but `points` random measurements of each curve made NaN.

    With one seed, a larger `points` keeps what a smaller one kept.
    """
    values = np.atleast_2d(as_floats(values, "values", gaps=True))
    last = min(as_count(points, "points", 1), values.shape[1]) - 1
    turns = np.random.default_rng(as_seed(seed)).random(values.shape) + np.isnan(values)
    return frozen(np.where(turns <= np.partition(turns, last, axis=1)[:, [last]], values, np.nan))
