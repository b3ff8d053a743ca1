"""The points in a form free of units and of row order, and the groups that stand for them in a fit."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fdawidgets.core.checks import Floats, Indices

# Rounding to this many binary digits gives the sampler the very same numbers whatever the units were.
_DIGITS = 2.0**30
_FEWEST_GROUPS, _MOST_GROUPS = 1000, 16_000
_LARGEST_Y = 1e50


class Readings:
    """Points sorted along u in [0, 1], with y = (original - `centre`) / `scale` and weights of mean 1.

    `rows` holds each one's place in the input.
    """

    def __init__(self, u: Floats, y: Floats, weights: Floats) -> None:
        self.n, self.centre = len(u), float(np.median(y))
        distances = np.abs(y - self.centre)
        self.scale = float(np.quantile(distances, 0.75) or distances.max())
        y = np.round(((y - self.centre) / (self.scale or 1)).clip(-_LARGEST_Y, _LARGEST_Y) * _DIGITS)
        u, weights = _rounded(u), _rounded(weights / weights.max())
        rows = np.argsort(u)
        same = np.diff(u[rows]) == 0
        if same.any():
            # Ties go in a scrambled order of y: a sorted one would pass for a trend.
            among = np.append(same, False) | np.append(False, same)
            tied = rows[among]
            rows[among] = tied[np.lexsort((np.sin(y[tied] + weights[tied]), u[tied]))]
        self.rows, self.u, self.y = rows, u[rows], y[rows] / _DIGITS
        self.weights = weights[rows] / weights[rows].mean()
        self.firsts = np.flatnonzero(np.diff(self.u, prepend=-1))
        self.distinct = self.u[self.firsts]

    @cached_property
    def progress(self) -> Floats:
        """Each point's place in [0, 1], half by length and half by rank."""
        ranks = np.linspace(0, 1, len(self.firsts)).repeat(np.diff(self.firsts, append=self.n))
        return (self.u + ranks) / 2

    @cached_property
    def roughness(self) -> Floats:
        """Each point's distance from the line through its neighbours, scaled to a reading of weight 1."""
        u, y, variance = self.u, self.y, 1 / self.weights
        width = u[2:] - u[:-2]
        right = np.divide(u[1:-1] - u[:-2], width, out=np.full(self.n - 2, 0.5), where=width > 0)
        left = 1 - right
        spread = np.sqrt(variance[1:-1] + left**2 * variance[:-2] + right**2 * variance[2:])
        inner = (y[1:-1] - left * y[:-2] - right * y[2:]) / spread
        return np.concatenate([inner[:1], inner, inner[-1:]])

    @cached_property
    def resolution(self) -> float:
        """The size of the usual departure in a y that keeps to a few values, as counts do; otherwise 0."""
        y, values, counts = self._tally
        # Such as rainfall, which is mostly 0.
        departure = np.quantile(np.abs(y - values[counts.argmax()]), 0.9) if 3 * counts.max() > len(y) else 0
        return float(max(self.step, 3 * departure))

    @cached_property
    def step(self) -> float:
        """The least distance between the values of a y that keeps to a few of them; otherwise 0."""
        y, values, counts = self._tally
        repeated = values[counts > 1]
        return float(np.diff(repeated).min()) if len(repeated) > 1 and 2 * len(values) < len(y) else 0.0

    @cached_property
    def _tally(self) -> tuple[Floats, Floats, Indices]:
        y = self.y[:: 1 + self.n // 5000]
        return y, *np.unique(y, return_counts=True)


@dataclass(frozen=True)
class Groups:
    """Runs of points that enter a fit as their mean: ties, or narrow bins of very many points."""

    starts: Indices
    u: Floats
    only_ties: bool

    def means(self, values: Floats, weights: Floats) -> Floats:
        return np.add.reduceat(values * weights, self.starts) / np.add.reduceat(weights, self.starts)

    def squares_within(self, values: Floats, weights: Floats) -> float:
        sizes = np.diff(self.starts, append=len(values))
        return float(weights @ (values - self.means(values, weights).repeat(sizes)) ** 2)


def group(readings: Readings, weights: Floats) -> Groups:
    """Return the fewest groups within which the points vary by no more than their noise."""
    count = _FEWEST_GROUPS
    while len(readings.distinct) > 1.5 * count:
        starts = np.unique(np.searchsorted(readings.progress, np.arange(count) / count))
        places = np.add.reduceat(readings.u, starts) / np.diff(starts, append=readings.n)
        groups = Groups(starts, places, only_ties=False)
        within = groups.squares_within(readings.y, weights) / (readings.n - len(starts))
        between_neighbours = np.mean(np.diff(readings.y) ** 2 / (1 / weights[1:] + 1 / weights[:-1]))
        if count >= _MOST_GROUPS or within <= 1.05 * between_neighbours:
            return groups
        count *= 4
    return Groups(readings.firsts, readings.distinct, only_ties=True)


def _rounded(values: Floats) -> Floats:
    fractions, exponents = np.frexp(values)
    return np.ldexp(np.round(fractions * _DIGITS) / _DIGITS, exponents)
