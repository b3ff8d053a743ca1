"""A normal model of the population that curves come from, and what it says of their missing values."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.design import Design
from fdawidgets.compute.functional.stacks import inverses, patterns, times
from fdawidgets.core.checks import Floats, Indices

_TAILS = 2
_LEAST_WORTH = 0.25
_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Population:
    """A measurement is the mean at its place, plus a smooth normal deviation, plus a residual.

    The deviation has coefficients with the inverse covariance `precision`. `doubt` is the covariance of the
    mean's own. Residuals have the variance `noise`, and the correlation `memory` between neighbours.
    """

    modes: Modes
    grid: Floats
    mean: Floats
    detail: Floats  # the part of the mean, on the grid, that is too fine for the modes
    precision: Floats
    doubt: Floats
    noise: float
    memory: float
    variance: float  # of all the measurements


class Modes:
    """B-splines combined into cosine-like waves, from the slowest up, and constant past the ends."""

    def __init__(self, basis: Basis) -> None:
        self.size, self.domain, self._basis = basis.size, basis.domain, basis
        self._waves = np.cos(np.outer(np.arange(self.size) + 0.5, np.arange(self.size)) * (np.pi / self.size))

    def __call__(self, t: Floats) -> Floats:
        return self._basis(np.clip(t, *self.domain)) @ self._waves


class Guesser:
    """Conditional means and variances on a rising grid, for curves from a population."""

    def __init__(self, population: Population, grid: Floats) -> None:
        self._population, self._design = population, Design(population.modes, population.modes.size, grid)
        detail = np.interp(grid, population.grid, population.detail)
        self._mean = self._design.curves(population.mean[None])[0] + detail
        self._ranks = np.interp(grid, population.grid, np.arange(len(population.grid)))

    def means(self, values: Floats) -> Floats:
        """Return what each curve is expected to be at every point, with its residuals left out."""
        seen = ~np.isnan(values)
        firsts, pattern = patterns(seen)
        scores = times(self._covariances(seen[firsts]).take(pattern, axis=2), self._sums(values, seen))
        return self._mean + self._design.curves(scores)

    def unrevealed(self, values: Floats) -> Floats:
        """Return the mean covariance, in the modes, of the curves around their conditional means."""
        return np.asarray(self._covariances(~np.isnan(values)).mean(axis=2))

    def carried(self, residuals: Floats, gaps: Gaps) -> Floats:
        """Return, for each gap, what lingers there of the residuals at the nearest points on both sides."""
        left, right = self._lingering(gaps)
        before = residuals[gaps.rows, np.maximum(gaps.before, 0)]
        after = residuals[gaps.rows, np.minimum(gaps.after, residuals.shape[1] - 1)]
        pulls = np.nan_to_num(left * (1 - right**2) * before) + np.nan_to_num(right * (1 - left**2) * after)
        return pulls / (1 - (left * right) ** 2 + _TINY)

    def variances(self, values: Floats) -> Floats:
        """Return the variance of a new measurement of one curve at every point."""
        population, seen = self._population, ~np.isnan(values)
        # Residuals that agree with their neighbours tell less than independent ones would.
        worth = max((1 - population.memory) / (1 + population.memory), _LEAST_WORTH)
        own = self._covariances(worth * seen[None])[:, :, 0]
        borrowed = own @ population.precision
        spread = self._design.variances(own + borrowed @ population.doubt @ borrowed.T)
        # As under a t distribution, a curve that is unusual where it was measured is less certain elsewhere.
        scores = worth * own @ self._sums(values[None], seen[None])[0]
        revealed = len(own) - np.trace(borrowed)
        spread *= max((_TAILS + scores @ population.precision @ scores) / (_TAILS + revealed), 1)
        # Past the last measurement of any curve, the means stay level and the truth drifts away.
        low, high = population.modes.domain
        past = np.abs(self._design.grid - np.clip(self._design.grid, low, high)) / (high - low)
        return spread + population.noise + population.variance * past * (1 + past)

    def _sums(self, values: Floats, seen: np.typing.NDArray[np.bool_]) -> Floats:
        return self._design.sums(np.where(seen, values - self._mean, 0)) / self._population.noise

    def _covariances(self, weights: np.typing.NDArray[np.bool_] | Floats) -> Floats:
        grams = self._design.grams(weights / self._population.noise)
        return inverses(grams + self._population.precision[:, :, None])

    def _lingering(self, gaps: Gaps) -> tuple[Floats, Floats]:
        ranks = np.append(self._ranks, np.inf)
        here = ranks[gaps.columns]
        left, right = (
            self._population.memory ** np.abs(ranks[side] - here) for side in (gaps.before, gaps.after)
        )
        return left, right


class Gaps:
    """Missing values. `before` and `after` are the nearest measured columns, or lie past the end."""

    def __init__(self, missing: np.typing.NDArray[np.bool_]) -> None:
        self._width = missing.shape[1]
        self.rows, self.columns = np.nonzero(missing)
        opens = np.ones(len(self.rows) + 1, dtype=bool)
        opens[1:-1] = (np.diff(self.columns) != 1) | (np.diff(self.rows) != 0)
        self._edges = np.flatnonzero(opens)

    @cached_property
    def before(self) -> Indices:
        return np.repeat(self.columns[self._edges[:-1]] - 1, np.diff(self._edges))

    @cached_property
    def after(self) -> Indices:
        return np.repeat(self.columns[self._edges[1:] - 1] + 1, np.diff(self._edges))
