"""A normal model of the population that some curves come from, learnt from whatever points each one has."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fdawidgets.compute.functional.bases import Basis
from fdawidgets.compute.functional.choice import make_basis
from fdawidgets.compute.functional.design import Design
from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.progress import tracked

_LEAST_SIZE, _MOST_SIZE = 10, 20
_LEAST_CURVES, _MOST_CURVES, _MOST_VALUES = 400, 1000, 20_000
_FEW_CURVES = 20
_MEMORY_VALUES = 5000
_MOST_ROUNDS = 12
_SETTLED = 0.03
_PRIOR_CURVES = 2.0
_BEND = 3.0
_FIRST_NOISE = 0.05
# Variances below this share of the values' own are rounding.
_FLOOR = 1e-9
_CACHED_VALUES = 60_000


@dataclass(frozen=True, eq=False)
class Population:
    """A measurement is the mean at its place, plus a smooth normal deviation, plus a residual.

    The deviation has coefficients with the inverse covariance `precision`. `doubt` is the covariance of the
    mean's own. Residuals have the variance `noise`, and the correlation `memory` between neighbours.
    """

    modes: _Modes
    grid: Floats
    mean: Floats
    detail: Floats  # the part of the mean, on the grid, that is too fine for the modes
    precision: Floats
    doubt: Floats
    noise: float
    memory: float
    variance: float  # of all the measurements

    def on(self, grid: Floats) -> Guesser:
        return Guesser(self, grid)


class _Modes:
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
        sums = self._design.sums(np.where(seen, values - self._mean, 0)) / self._population.noise
        firsts, pattern = patterns(seen)
        scores = _times(self._covariances(seen[firsts]).take(pattern, axis=2), sums)
        return self._mean + self._design.curves(scores)

    def carried(self, residuals: Floats, gaps: Gaps) -> Floats:
        """Return, for each gap, what lingers there of the residuals at the nearest points on both sides."""
        left, right = self._lingering(gaps)
        before = residuals[gaps.rows, np.maximum(gaps.before, 0)]
        after = residuals[gaps.rows, np.minimum(gaps.after, residuals.shape[1] - 1)]
        pulls = np.nan_to_num(left * (1 - right**2) * before) + np.nan_to_num(right * (1 - left**2) * after)
        return pulls / (1 - (left * right) ** 2 + _FLOOR)

    def variances(self, values: Floats) -> Floats:
        """Return the variance of a new measurement of one curve at every point."""
        population, seen = self._population, ~np.isnan(values)
        own = self._covariances(seen[None])[:, :, 0]
        borrowed = own @ population.precision
        spread = self._design.variances(own + borrowed @ population.doubt @ borrowed.T)
        # Past the last measurement of any curve, the means stay level and the truth drifts away.
        low, high = population.modes.domain
        past = np.abs(self._design.grid - np.clip(self._design.grid, low, high)) / (high - low)
        return spread + population.noise + population.variance * past * (1 + past)

    def _covariances(self, seen: np.typing.NDArray[np.bool_]) -> Floats:
        grams = self._design.grams(seen / self._population.noise)
        return _inverses(grams + self._population.precision[:, :, None])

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


def learn(values: Floats, grid: Floats) -> Population:
    """Fit the model to curves on a rising grid, by restricted likelihood with a weak prior."""
    data = _Evidence(values, grid)
    count, identity = len(data.seen), np.eye(data.modes.size)
    spectrum = (1 + (np.arange(len(identity)) / _BEND) ** 2) ** -2
    spectrum /= spectrum.sum() / 2
    mean_prior = np.diag(1 / spectrum)
    mean = np.linalg.solve(data.grams @ data.copies + _FIRST_NOISE * mean_prior, data.sums.sum(axis=0))
    detail, _df, squares = data.leftovers(np.tile(mean, (count, 1)), None)
    spread = squares / data.total + _FLOOR
    covariance, noise = np.diag(spread * spectrum), _FIRST_NOISE * spread

    for done in tracked(range(_MOST_ROUNDS)):
        root = np.linalg.cholesky(covariance + _FLOOR * identity)
        whiten = np.linalg.inv(root)
        precision = whiten.T @ whiten
        posteriors = _inverses(data.grams / noise + precision[:, :, None])
        # How much of each whitened direction the curves' points reveal, summed over the curves.
        revealed = count * identity - whiten @ (posteriors @ data.copies) @ whiten.T
        information = whiten.T @ revealed @ whiten
        doubt = np.linalg.inv(information + mean_prior)
        posteriors, sums = data.for_each(posteriors), data.sums_around(detail, mean) / noise
        step = doubt @ (precision @ _times(posteriors, sums).sum(axis=0) - mean_prior @ mean)
        mean = mean + step
        scores = _times(posteriors, sums + precision @ step) - step

        detail, detail_df, squares = data.leftovers(mean + scores, noise)
        lost_to_mean = revealed @ whiten @ doubt @ whiten.T @ revealed / count
        df = np.trace(revealed - lost_to_mean) + np.vdot(doubt, information) + detail_df
        before, noise = noise, float(squares + noise) / (max(data.total - df, 0) + 1) + _FLOOR

        # MacKay's update has the fixed point of EM, and gets there in a few rounds where EM takes hundreds.
        prior = np.maximum.accumulate(np.diag(covariance)[::-1])[::-1]
        white = scores @ whiten.T
        found = white.T @ white + lost_to_mean + _PRIOR_CURVES * (whiten * prior) @ whiten.T
        shares, axes = np.linalg.eigh(revealed + _PRIOR_CURVES * identity)
        stretch = root @ (axes / np.sqrt(shares)) @ axes.T
        covariance = stretch @ found @ stretch.T
        if done and abs(noise - before) < _SETTLED * before:
            break

    return Population(
        data.modes,
        grid,
        data.scale * mean + data.level * identity[0],
        data.scale * detail,
        np.linalg.inv(covariance + _FLOOR * identity) / data.scale**2,
        doubt * data.scale**2,
        noise * data.scale**2,
        data.memory(mean + scores, detail, noise),
        data.scale**2,
    )


class _Evidence:
    """The sums that learning needs, from standardised measurements."""

    def __init__(self, values: Floats, grid: Floats) -> None:
        values = values.take(_enough_rows(values), axis=0)
        missing = np.isnan(values)
        self._counts = len(values) - missing.sum(axis=0, dtype=float)
        self.total = float(self._counts.sum())
        values[missing] = 0
        self.level = float(values.sum()) / self.total
        values -= self.level
        values[missing] = 0
        self.scale = math.sqrt(np.vdot(values, values) / self.total) or 1.0
        values /= self.scale

        measured = np.flatnonzero(self._counts)
        places = np.unique(grid[measured[0] : measured[-1] + 1])
        size = min(int(np.clip(self.total / len(values), _LEAST_SIZE, _MOST_SIZE)), max(len(places), 4))
        self.modes = _Modes(make_basis("bspline", size, places if len(places) > 1 else places + np.arange(2)))
        self._design = Design(self.modes, size, grid)
        self.sums, self._column_sums = self._design.sums(values), values.sum(axis=0)
        self._squares = float(np.vdot(values, values))
        self._some = evenly(len(values), 1 + _MEMORY_VALUES // len(grid))
        self._some_values = values[self._some]
        self.seen = np.logical_not(missing, out=values)  # as numbers, in memory that is no longer needed
        firsts, self._pattern = patterns(missing)
        self.copies = np.bincount(self._pattern).astype(float)
        self.grams = self._design.grams(self.seen if len(firsts) == len(values) else self.seen[firsts])
        self._each_gram = self.for_each(self.grams)

    def for_each(self, matrices: Floats) -> Floats:
        """Return a matrix for each curve, given one for each pattern of gaps."""
        return matrices if len(self.copies) == len(self._pattern) else matrices.take(self._pattern, axis=2)

    def sums_around(self, detail: Floats, mean: Floats) -> Floats:
        return self.sums - self._design.sums(self.seen, detail + self._design.curves(mean[None])[0])

    def leftovers(self, fits: Floats, noise: float | None) -> tuple[Floats, float, float]:
        """Return the residuals' mean at each point, its degrees of freedom, and the squares left after it.

        The means are shrunk by how far different curves agree on them.
        """
        counts, sums = self._counts, self._column_sums - self._design.column_sums(fits, self.seen)
        squares = self._squares - float(np.vdot(fits, 2 * self.sums - _times(self._each_gram, fits)))
        agreement = max(float(sums @ sums) - squares, 0) / max(float(counts @ (counts - 1)), 1)
        weights = agreement / (counts * agreement + (noise or max(squares, 0) / self.total) + _FLOOR)
        means = weights * sums
        return means, float(weights @ counts), max(squares - float(means @ (2 * sums - counts * means)), 0)

    def memory(self, fits: Floats, detail: Floats, noise: float) -> float:
        """Return the correlation of neighbouring residuals, or 0 if it is negative."""
        rows = self._some
        seen = self.seen[rows]
        residuals = (self._some_values - detail - self._design.curves(fits[rows])) * seen
        squares = residuals**2
        paired = np.vdot(seen[:, 1:], squares[:, :-1]) + np.vdot(seen[:, :-1], squares[:, 1:])
        return max(float(np.vdot(residuals[:, 1:], residuals[:, :-1]) / (paired / 2 + noise)), 0)


def _enough_rows(values: Floats) -> Indices:
    """Return a fixed random choice among many curves, and more of those that reach where few of them do."""
    if len(values) <= _LEAST_CURVES:
        return np.arange(len(values))
    seen, order = ~np.isnan(values), np.random.default_rng(0).permutation(len(values))
    most = int(np.clip(_MOST_VALUES * len(values) // np.count_nonzero(seen), _LEAST_CURVES, _MOST_CURVES))
    rare = seen[order[:most]].sum(axis=0) < _FEW_CURVES
    reaching = order[most:][np.count_nonzero(seen[:, rare], axis=1)[order[most:]] > 0]
    return np.append(order[:most], reaching[:most])


def patterns(missing: np.typing.NDArray[np.bool_]) -> tuple[Indices, Indices]:
    """Return the first row with each pattern of gaps, and each row's pattern, in order of appearance."""
    packed = np.packbits(missing, axis=1)
    keys = np.ascontiguousarray(packed).view(f"V{packed.shape[1]}")[:, 0]
    _keys, firsts, pattern = np.unique(keys, return_index=True, return_inverse=True)
    return np.sort(firsts), np.argsort(np.argsort(firsts))[pattern]


def _times(matrices: Floats, vectors: Floats) -> Floats:
    """Return each of (size, size, count) matrices times its own row of `vectors`."""
    products: Floats = np.einsum("jkc,kc->jc", matrices, np.ascontiguousarray(vectors.T))
    return products.T


def evenly(count: int, most: int) -> Indices:
    """Return at most `most` of `count` positions, spread across them all."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def _inverses(matrices: Floats) -> Floats:
    """Invert positive definite (size, size, count) matrices in place. LAPACK would take one at a time."""
    size, step = len(matrices), 1 + _CACHED_VALUES // len(matrices) ** 2
    for first in range(0, matrices.shape[2], step):
        part = np.ascontiguousarray(matrices[:, :, first : first + step])
        products = np.empty_like(part)
        for k in range(size):
            pivot = 1 / part[k, k]
            row = part[k] * pivot
            part -= np.multiply(part[k][:, None], row, out=products)
            part[k] = part[:, k] = row
            part[k, k] = -pivot
        np.negative(part, out=matrices[:, :, first : first + step])
    return matrices
