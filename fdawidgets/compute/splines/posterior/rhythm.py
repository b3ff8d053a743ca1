"""Look for one strong period. A chain would seldom hit on so narrow a peak by itself."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from fdawidgets.core.checks import Floats

_FEWEST_CYCLES, _OVERSAMPLING = 5, 8
# The peak's power over its surroundings' must pass the logarithm of the number of points by this much.
_MARGIN, _OVERTONE = 5.0, 10.0


class Rhythm(NamedTuple):
    """The cycles across [0, 1] of the periodogram's clear peak, and of its highest strong overtone; or 0."""

    cycles: float = 0.0
    overtone: float = 0.0


def find_rhythm(u: Floats, values: Floats) -> Rhythm:
    highest = len(u) // 3
    if highest < 2 * _FEWEST_CYCLES:
        return Rhythm()
    cells = 2 ** int(np.ceil(np.log2(2 * len(u))))
    binned = np.bincount(np.rint(u * cells).astype(int), values)
    power = np.abs(np.fft.rfft(binned, _OVERSAMPLING * cells)[: _OVERSAMPLING * len(u) // 2]) ** 2
    # Correlated noise has most power at few cycles, so each octave and its neighbours set their own level.
    centres = (_OVERSAMPLING * np.geomspace(_FEWEST_CYCLES, highest, 8)).astype(int)
    reaches = np.maximum(centres // 2, 10 * _OVERSAMPLING)
    around = [power[max(at - reach, 0) : at + reach : 4] for at, reach in zip(centres, reaches, strict=True)]
    levels = np.log([np.sort(part)[len(part) // 2] / np.log(2) + 1e-300 for part in around])
    tried = np.arange(centres[0], centres[-1])
    ratios = power[tried] / np.exp(np.interp(np.log(tried), np.log(centres), levels))
    clear = ratios > np.log(len(u)) + _MARGIN
    if not clear.any():
        return Rhythm()
    peak = int(tried[(power[tried] * clear).argmax()])
    cycles, overtone = peak / _OVERSAMPLING, 0.0
    for multiple in (2, 3):
        # Following an overtone adds variance in proportion to the cycles, so it must outweigh that.
        if (
            ratios[np.abs(tried - multiple * peak) <= _OVERSAMPLING].max(initial=0)
            > _OVERTONE + multiple * cycles
        ):
            overtone = multiple * cycles
    return Rhythm(cycles, overtone)
