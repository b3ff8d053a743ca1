"""How the noise varies along x, and which points are not to be trusted."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

import numpy as np

from fdawidgets.compute.splines.posterior.readings import Readings
from fdawidgets.core.checks import Floats

# Noise below this share of the spread of y is rounding, with no pattern and no outliers.
NEGLIGIBLE = 1e-4
_GRID = np.linspace(0, 1, 65)
_MOST_BINS, _LEAST_IN_BIN = 32, 4
_EQUAL_SPREAD_PRIOR = 0.85
# No variance is taken as less than this share of the mean one.
_QUIETEST = 1e-4
# Stray points follow Cauchy's law, this many standard deviations wide.
_STRAY_WIDTH = 3.0
_STRAY_SHARES = np.geomspace(1e-6, 0.3, 24)
_LEAST_FOR_OUTLIERS, _SUSPECT, _CROWD = 8, 4.5, 0.03


class Noise(NamedTuple):
    """`log_variances` is for a reading of weight 1, along `Readings.progress`. The rest is for each point."""

    log_variances: Floats
    unequal_chance: float
    variances: Floats
    trust: Floats
    # Distances from the curve of the other points, in standard deviations.
    scores: Floats

    @property
    def weights(self) -> Floats:
        precisions = self.trust / self.variances
        weights: Floats = precisions / precisions.mean()
        return weights

    def variance_at(self, progress: Floats) -> Floats:
        return np.exp(np.interp(progress, _GRID, self.log_variances))


def first_noise(readings: Readings) -> Noise:
    """Judge the noise from neighbouring points alone, before any curve is fitted."""
    rough, n = np.abs(readings.roughness), readings.n
    scores, kept = np.zeros(n), np.ones(n)
    if n >= _LEAST_FOR_OUTLIERS:
        blocks = max(n // 25, 1) if n < 800 else _MOST_BINS
        size = n // blocks
        local = np.sort(rough[: blocks * size].reshape(blocks, size))[:, size // 3] / 0.43
        local = np.interp(np.arange(n), size * (np.arange(blocks) + 0.5), np.maximum(local, np.median(local)))
        spread = np.maximum(local, _least_spread(readings))
        # A running median follows jumps and slopes, but no lone point.
        medians, own = _running_median(readings.y), spread / np.sqrt(readings.weights)
        scores = np.abs(readings.y - medians) / own
        if np.mean(scores > 2 * _SUSPECT) > max(_CROWD, 3 / n) and n > 20:
            # Where strays are common, some come three together, and only a longer median sees past them.
            medians[5:-5] = np.median(np.lib.stride_tricks.sliding_window_view(readings.y, 11), axis=1)
            scores = np.abs(readings.y - medians) / own
        kept = 1.0 * ((rough < 4 * spread) & (np.convolve(scores > _SUSPECT, np.ones(3), "same") == 0))
    trust = np.where(scores > _SUSPECT, 2 / (_STRAY_WIDTH**2 + scores**2), 1)
    # Neighbouring values of the roughness share points, so each is worth about half a reading.
    return _with_spread(readings, kept * rough**2 / 2, kept / 2, trust, scores)


def next_noise(
    readings: Readings, noise: Noise, residuals: Floats, leverages: Floats, doubts: Floats, rho: float
) -> Noise:
    """Judge the noise from a fit. `doubts` is the variance between its curves, at each point."""
    free = 1 - leverages.clip(0, 0.98)
    squares = residuals**2
    # What a leverage would be if the point were fully trusted gives the variance of the others' curve there.
    excess = (1 - free) / free / noise.trust
    left_out = squares / free**2
    expected = noise.variances * (1 + excess)
    expected *= max(
        float(np.quantile((left_out / expected)[:: 1 + readings.n // 2000], 0.8)) / 4,
        _level(left_out / expected),
    )
    # Where the curve uses up much of the freedom, its own misfit can pass for an outlier.
    least = _least_spread(readings) ** 2 / readings.weights
    scores = np.sign(residuals) * np.sqrt(left_out * free.mean() / (np.maximum(expected, least) + doubts))
    sound = _sound_chances(scores)
    trust = sound + (1 - sound) * 2 / (_STRAY_WIDTH**2 + scores**2)
    worth = sound * (1 - rho**2) / (1 + rho**2)
    return _with_spread(readings, worth * squares * readings.weights, worth * free, trust, scores)


def _level(ratios: Floats) -> float:
    """Return the mean of squared scores, leaving out those that are far too large for the normal law."""
    level = float(np.median(ratios[:: 1 + len(ratios) // 2000])) / 0.455
    for _round in range(2):
        level = float(ratios[ratios <= 12 * level].mean())
    return level


def _least_spread(readings: Readings) -> float:
    return max(NEGLIGIBLE, readings.resolution / 2)


def _running_median(y: Floats) -> Floats:
    """Return the median of each five neighbours. Past each end the values go on as they came."""
    padded = np.concatenate([[2 * y[1] - y[2], y[1]], y, [y[-2], 2 * y[-2] - y[-3]]])
    a, b, c, d, e = (padded[shift : shift + len(y)] for shift in range(5))
    low, high = np.maximum(np.minimum(a, b), np.minimum(d, e)), np.minimum(np.maximum(a, b), np.maximum(d, e))
    medians: Floats = np.clip(c, np.minimum(low, high), np.maximum(low, high))
    return medians


def _sound_chances(scores: Floats) -> Floats:
    """Return each point's chance of coming from the normal law rather than from that of the strays."""
    if len(scores) < _LEAST_FOR_OUTLIERS:
        return np.ones(len(scores))
    sizes = np.abs(scores)
    core = scores[sizes < 3]
    core = core - core.mean()
    squares = core * core
    if np.mean(squares * core) ** 2 * len(core) > 60 * np.mean(squares) ** 3:
        # Lopsided noise has a long tail of its own, and discounting it would shift the curve off the mean.
        sizes = sizes / 4
    # The share of strays is the mean of its posterior, for which a histogram of the sizes is enough.
    counts = np.bincount(np.minimum(10 * sizes, 99).astype(int), minlength=100)
    shares = _STRAY_SHARES[:, None]
    logs = np.log(shares + (1 - shares) * _normal_over_stray(np.arange(0.05, 10, 0.1))) @ counts
    share = np.average(_STRAY_SHARES, weights=np.exp(logs - logs.max()))
    chances: Floats = 1 - share / (share + (1 - share) * _normal_over_stray(sizes))
    return chances


def _normal_over_stray(sizes: Floats) -> Floats:
    squares = sizes**2
    ratios: Floats = np.exp(-np.minimum(squares / 2, 600)) * (_STRAY_WIDTH**2 + squares)
    return ratios * np.sqrt(np.pi / 2) / _STRAY_WIDTH


def _with_spread(readings: Readings, squares: Floats, counts: Floats, trust: Floats, scores: Floats) -> Noise:
    log_variances, chance = _smooth_spread(readings.progress, squares, counts)
    variances = np.exp(np.interp(readings.progress, _GRID, log_variances)) / readings.weights
    return Noise(log_variances, chance, variances, trust, scores)


def _smooth_spread(progress: Floats, squares: Floats, counts: Floats) -> tuple[Floats, float]:
    """Return the log variance on the grid, averaged over `_kernels`, and the chance that it varies."""
    from scipy.special import digamma, zeta

    total = counts.sum()
    mean = max(squares.sum() / max(total, 1e-9), 1e-30)
    constant = np.full(len(_GRID), np.log(mean))
    bins = min(int(total / _LEAST_IN_BIN), _MOST_BINS)
    if bins < 3 or mean < NEGLIGIBLE**2:
        return constant, 0.0
    starts = np.searchsorted(counts.cumsum(), np.arange(bins) * total / bins)
    sizes, sums, places = (np.add.reduceat(values, starts) for values in (counts, squares, counts * progress))
    halves = np.maximum(sizes, 1) / 2
    logs = np.log(sums / sizes / mean + _QUIETEST) - digamma(halves) + np.log(halves)
    cells = np.rint(places / sizes * (len(_GRID) - 1)).astype(int)
    kernels = _kernels()[:, :, cells]
    # Tails heavier than the normal law's make the bins vary more.
    means = np.repeat(sums / sizes + _QUIETEST * mean, np.diff(starts, append=len(counts)))
    dispersion = max(float(np.sum((squares / means - counts) ** 2 / (counts + 1e-9)) / total / 2), 1)
    covariances = kernels[:, cells] + np.diag(dispersion * zeta(2, halves) + 0.003)
    solved = np.linalg.solve(covariances, logs[:, None])
    evidence = -(np.linalg.slogdet(covariances)[1] + solved[:, :, 0] @ logs) / 2
    chances = np.exp(evidence - evidence.max())
    chances[0] *= (len(chances) - 1) * _EQUAL_SPREAD_PRIOR / (1 - _EQUAL_SPREAD_PRIOR)
    chances /= chances.sum()
    shape = chances @ (kernels @ solved)[:, :, 0]
    return constant + shape + np.log(np.sum(sums / np.exp(shape[cells])) / total / mean), float(
        1 - chances[0]
    )


@cache
def _kernels() -> Floats:
    """Return the covariances of the log variance on the grid: a constant first, then trends, then waves."""
    trend, apart = np.outer(_GRID - 0.5, _GRID - 0.5), np.abs(_GRID[:, None] - _GRID)
    waves = [
        size**2 * ((1 + apart / length) * np.exp(-apart / length) + trend)
        for size, length in ((1, 0.3), (2.5, 0.3), (1, 0.1), (2.5, 0.1))
    ]
    return 25 + np.array([0 * trend, 2 * trend, 16 * trend, *waves])
