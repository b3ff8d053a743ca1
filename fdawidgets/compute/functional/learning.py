"""Learn the mean and covariance of curves from whatever points each one has."""

from __future__ import annotations

import math

import numpy as np

from fdawidgets.compute.functional.choice import make_basis
from fdawidgets.compute.functional.design import Design, evenly
from fdawidgets.compute.functional.population import Modes, Population
from fdawidgets.compute.functional.stacks import inverses, patterns, times
from fdawidgets.core.checks import Floats, Indices
from fdawidgets.core.progress import tracked

_LEAST_SIZE, _MOST_SIZE, _POINTS_A_MODE = 10, 24, 10
_LEAST_CURVES, _MOST_CURVES, _ENOUGH_VALUES = 400, 800, 20_000
_FEW_CURVES = 20
_MEMORY_VALUES = 5000
_MOST_ROUNDS, _SETTLED = 12, 0.05
_PRIOR_CURVES = 2.0
# Before any learning, the modes past this one fade as in a Matérn process, and noise has this share.
_BEND, _FIRST_NOISE = 3.0, 0.05
# Variances below this share of the values' own are rounding.
_FLOOR = 1e-9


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
        posteriors = inverses(data.grams / noise + precision[:, :, None])
        # How much of each whitened direction the curves' points reveal, summed over the curves.
        revealed = count * identity - whiten @ (posteriors @ data.copies) @ whiten.T
        information = whiten.T @ revealed @ whiten
        doubt = np.linalg.inv(information + mean_prior)
        posteriors, sums = data.for_each(posteriors), data.sums_around(detail, mean) / noise
        step = doubt @ (precision @ times(posteriors, sums).sum(axis=0) - mean_prior @ mean)
        mean = mean + step
        scores = times(posteriors, sums + precision @ step) - step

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
        size = _LEAST_SIZE + int(self.total / len(values) / _POINTS_A_MODE)
        size = min(size, _MOST_SIZE, max(len(places), 4))
        self.modes = Modes(make_basis("bspline", size, places if len(places) > 1 else places + np.arange(2)))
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
        squares = self._squares - float(np.vdot(fits, 2 * self.sums - times(self._each_gram, fits)))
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
    most = int(np.clip(_ENOUGH_VALUES * len(values) // np.count_nonzero(seen), _LEAST_CURVES, _MOST_CURVES))
    rare = seen[order[:most]].sum(axis=0) < _FEW_CURVES
    reaching = order[most:][np.count_nonzero(seen[:, rare], axis=1)[order[most:]] > 0]
    return np.append(order[:most], reaching[:most])
