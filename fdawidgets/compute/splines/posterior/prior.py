"""The prior on curves: curvature is a damped random oscillation, whose size changes along x.

A *state* is one row of settings for it. The functions here take a stack of states.
"""

from __future__ import annotations

import numpy as np

from fdawidgets.core.checks import Floats

# DETAIL and PITCH are logarithms of a number of half waves across the range: the finest that stand out from
# the noise, and those of the oscillation. From RINGING to BEND the prior is the standard normal.
DETAIL, PITCH, RINGING, FLOOR, TILT, PACE, BEND, CORRELATION, LAYOUT = range(9)
# A burst is a stretch of greater curvature, or a kink if it is narrow: a switch, and three standard normals.
BURSTS, BURST_SIZE = 4, 4
FIRST_BURST = 9
# The rest of a state is one switch for each candidate jump.
FIRST_JUMP = FIRST_BURST + BURSTS * BURST_SIZE

# CORRELATION is uniform between these, and counts as 0 where it is negative.
CORRELATION_RANGE = (-3.0, 0.98)
_BURST_LOG_ODDS = -1.5
# An innovation of the process takes in this many coefficients.
_WIDTH = 5
# Below about this many distinct x, ringing is unlikely.
_FEW, _STRETCHED_RINGING = 12, 1.5
# In radians a knot. A slower oscillation would cost the Cholesky factor too many digits.
_LOWEST_PITCH = 0.08
_RINGING_SCALE, _LONG_RINGING = 0.9, 1.6
# A burst's standard deviation, as a share of half the range.
_NARROWEST, _WIDEST = 0.006, 0.5
# Exponentials and cosines are several times faster in single precision, and a prior needs no more.
_QUICK = np.float32


def bursts(states: Floats) -> Floats:
    """Return a view, (states, BURSTS, BURST_SIZE)."""
    return states[:, FIRST_BURST:FIRST_JUMP].reshape(len(states), BURSTS, BURST_SIZE)


def correlations(states: Floats) -> Floats:
    return np.maximum(states[:, CORRELATION], 0)


def log_prior(states: Floats, distinct: int, stretched: Floats | float = 0.0) -> Floats:
    """Return the log density of DETAIL, PITCH and the bursts' switches. The sampler's moves keep the rest."""
    detail = states[:, DETAIL]
    beyond = 2 * np.maximum(-0.3 - detail, 0) + 3 * np.maximum(detail - np.log(distinct / 2), 0)
    # The pitch lies near the finest detail, unless the curve rings long enough to stand out by that alone.
    leeway = np.where(states[:, RINGING] > _LONG_RINGING, 3, 1)
    pitch = ((states[:, PITCH] - detail + 0.15) / (0.8 * leeway)) ** 2 / 2 + np.log(leeway)
    # A curve that rings would swing between a few x, or in the sparse tail of a `stretched` axis.
    ringing = ((_FEW / distinct) ** 2 + _STRETCHED_RINGING * stretched) * states[:, RINGING] ** 2
    switches = states[:, FIRST_BURST:FIRST_JUMP:BURST_SIZE].sum(axis=1)
    density: Floats = _BURST_LOG_ODDS * switches - beyond - pitch - ringing
    return density


def penalties(states: Floats, intervals: int, weight: float, stiffest: float) -> tuple[Floats, Floats]:
    """Return the prior precisions of the B-spline coefficients, as a stack, and half their log determinants.

    `weight` is that of the data in one interval. No second difference weighs more than `stiffest` times it.
    """
    cutoff, pitch = np.exp(states[:, [DETAIL, PITCH]].T[:, :, None]) * (np.pi / intervals)
    damping = np.exp(-_RINGING_SCALE * states[:, RINGING, None] ** 2).clip(0.001)
    profiles = _profiles(states, intervals)
    # Where the curvature is greater it may also turn faster. The last column is for a profile of 1.
    pace = np.ones((len(states), intervals + 2), _QUICK)
    pace[:, :-1] = np.exp(np.log(profiles) * (0.3 + 0.2 * states[:, PACE, None]).clip(0, 0.7).astype(_QUICK))
    one_back, two_back, spread = _autoregression(pitch.astype(_QUICK) * pace, damping.astype(_QUICK))
    turn = np.exp(1j * np.minimum(cutoff, np.pi))
    size = cutoff**2 * np.abs(1 - one_back[:, -1:] * turn - two_back[:, -1:] * turn**2) / spread[:, -1:]
    one_back, two_back, spread = one_back[:, :-1], two_back[:, :-1], spread[:, :-1]
    standardize = np.sqrt(weight) / (size * profiles + stiffest**-0.5 / spread)
    # The process starts in its stationary law.
    one_back[:, 1] /= 1 - two_back[:, 1]
    spread[:, 0], spread[:, 1] = 1, np.sqrt(1 - one_back[:, 1] ** 2)

    # Each row makes one innovation of the process from three second differences.
    last, before = np.zeros((2, *spread.shape))
    inverse = standardize / spread
    last[:, 1:] = (-one_back / spread)[:, 1:] * standardize[:, :-1]
    before[:, 2:] = (-two_back / spread)[:, 2:] * standardize[:, :-2]
    rows = np.array([before, last - 2 * before, inverse - 2 * last + before, last - 2 * inverse, inverse])
    bands = np.zeros((_WIDTH, len(states), intervals + _WIDTH))
    for place in range(_WIDTH):
        bands[: _WIDTH - place, :, place : place + intervals + 1] += rows[place] * rows[place:]
    # A flat prior on the rise across the whole range, not across one interval, makes bases comparable.
    return bands[:, :, 2:].transpose(1, 2, 0), np.log(inverse).sum(axis=1) + np.log(intervals)


def _autoregression(pitch: Floats, damping: Floats) -> tuple[Floats, Floats, Floats]:
    """Return the two coefficients of an AR(2) process of variance 1, and the size of its innovations."""
    pitch = np.maximum(pitch, _LOWEST_PITCH)
    radius = np.exp(-damping * pitch).astype(float)
    one_back = 2 * radius * np.cos(np.minimum(pitch * np.sqrt(1 - damping**2), 2.5))
    two_back = -(radius**2)
    return one_back, two_back, np.sqrt((1 - two_back**2) * (1 - (one_back / (1 - two_back)) ** 2))


def _profiles(states: Floats, intervals: int) -> Floats:
    """Return the relative size of the curvature at each knot."""
    from scipy.special import ndtr

    along = np.arange(intervals + 1) * (2 / intervals) - 1
    floor, tilt, bend = states[:, [FLOOR, TILT, BEND]].T
    shape = np.array([-1.5 * floor**2, 1.2 * tilt, 1.1 * bend * np.abs(bend)])
    profiles: Floats = np.exp(
        (shape.T @ np.array([along**0, along, along**2 - 1 / 3])).clip(-60, 60), dtype=_QUICK
    )
    owner, slot = np.nonzero(bursts(states)[:, :, 0])
    if len(owner):
        centre, width, height = bursts(states)[owner, slot, 1:].T
        width = np.maximum(_NARROWEST * (_WIDEST / _NARROWEST) ** ndtr(width), 0.6 / intervals)
        distances = (along - (2 * ndtr(centre) - 1)[:, None]) / width[:, None]
        # A narrow burst must be taller to turn the curve as far.
        heights = np.exp(0.9 * height) / width**0.7
        added = np.zeros((len(states), len(owner)), _QUICK)
        added[owner, np.arange(len(owner))] = heights
        profiles += added @ np.exp(-np.minimum(distances**2 / 2, 50), dtype=_QUICK)
    return profiles
