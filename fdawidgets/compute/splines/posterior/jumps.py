"""A jump in the curve, whose place is known only by its chances."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fdawidgets.compute.splines.posterior.readings import Readings
from fdawidgets.core.checks import Floats

# A jump moves by at most this many distinct x, or this share of them, at a time.
_REACH, _REACH_SHARE = 6, 0.002


class Jump(NamedTuple):
    """`passed` is the chance that the jump lies before each of `places`; it rises from 0 to 1."""

    places: Floats
    passed: Floats

    @property
    def middle(self) -> float:
        return float(np.interp(0.5, self.passed, self.places))

    def step(self, u: Floats) -> Floats:
        return np.interp(u, self.places, self.passed)

    def slope(self, u: Floats) -> Floats:
        slopes = np.concatenate([[0], np.diff(self.passed) / np.diff(self.places), [0]])
        return slopes[np.searchsorted(self.places, u)]

    def relocated(self, readings: Readings, residuals: Floats, precisions: Floats, size: float) -> Jump:
        """Return the jump with the chances that the residuals of a fit with it give to the gaps nearby."""
        count = len(readings.distinct)
        centre = int(np.searchsorted(readings.distinct, self.middle))
        reach = max(_REACH, int(_REACH_SHARE * count))
        low, high = max(centre - reach, 0), min(centre + reach, count - 1)
        near = slice(readings.firsts[low], readings.firsts[high])
        without = residuals[near] + size * self.step(readings.u[near])
        gains = precisions[near] * size * (size / 2 - without)
        logs = np.add.reduceat(gains, readings.firsts[low:high] - near.start).cumsum()
        places = readings.distinct[low : high + 1]
        passed = np.append(0, np.exp(logs - logs.max()) * np.diff(places)).cumsum()
        return Jump(places, passed / passed[-1])
